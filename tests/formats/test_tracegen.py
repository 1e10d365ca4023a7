import pytest
from corpus import ROOT

from mmsat.errors import InputError
from mmsat.formats import read, read_chunks
from mmsat.formats.writer import to_text

RESERVE = ["0: load-reserve-req 0x8 #0 @1", "0: resp 0 #0 @2", "0: store-cond-req 5 0x8 #0 @3"]
READER = ["1: load-req 0x8 #0 @4", "1: resp 5 #0 @5"]


def events(*lines):
    [outcome] = read_chunks([f"{line}\n".encode() for line in lines], "f", "tracegen")
    if isinstance(outcome, InputError):
        raise outcome
    return to_text(outcome).splitlines()


def test_events_are_in_request_order_and_labelled_with_their_requests_line():
    [trace] = read(ROOT / "tests/data/formats/sample.tracegen")
    assert list(trace.line) == [2, 3, 4, 9, 12]
    assert to_text(trace).splitlines() == [
        "0: M[0x80000008] := 5 @ 10:",
        "1: M[0x80000008] == 5 @ 11:22",
        "1: { M[0x80000010] == 0; M[0x80000010] := 6 } @ 12:20",
        "0: sync @ 24:25",
        "0: { M[0x80000010] == 6; M[0x80000010] := 7 } @ 27:",
    ]


def test_numbers_may_be_padded_and_addresses_are_always_hexadecimal():
    assert events("  0: load-req 10 #  3 @   1", "  0: resp    7 #  3 @   2") == [
        "0: M[0x10] == 7 @ 1:2"
    ]


def test_the_simulators_other_lines_are_skipped():
    assert events(
        "This emulator compiled with JTAG Remote Bitbang client. To enable, use +jtag=1.",
        "[UART] UART0 is here (stdin/stdout).",
        "C0:         19 [1] pc=[0000000000010040] W[r10=0000000000010040][1] inst=[00000517]",
        "12: cores are responding",
        "2030-01-01 10:00:00 started",
        "          0: store-req 5 0x8 #0 @1",
        "no newline here 1: load-req 0x8 #0 @4",
        "[sim]  1 : resp 5 #0 @5",
        "- TestHarness.v:158: Verilog $finish",
        "*** PASSED *** Completed after 21 cycles",
    ) == ["0: M[0x8] := 5 @ 1:", "1: M[0x8] == 5 @ 4:5"]


def test_a_failed_store_conditional_leaves_its_load():
    assert events(*RESERVE, "0: resp 1 #0 @4") == ["0: M[0x8] == 0 @ 1:2"]


def test_a_store_conditional_may_be_answered_before_its_load():
    lines = [RESERVE[0], "0: store-cond-req 5 0x8 #1 @2", "0: resp 0 #1 @3", "0: resp 4 #0 @4"]
    assert events(*lines) == ["0: { M[0x8] == 4; M[0x8] := 5 } @ 1:4"]


def test_of_unanswered_requests_only_the_writes_remain():
    lines = ["0: load-req 0x8 #0 @1", "0: store-req 5 0x8 #1 @2", "0: swap-req 6 0x8 #2 @3"]
    assert events(*lines, "0: fence-req @4") == ["0: M[0x8] := 5 @ 2:", "0: M[0x8] := 6 @ 3:"]


def test_an_unanswered_store_conditional_succeeded_if_its_value_was_read():
    assert events(*RESERVE) == ["0: M[0x8] == 0 @ 1:2"]
    assert events(*RESERVE, *READER)[0] == "0: { M[0x8] == 0; M[0x8] := 5 } @ 1:2"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["0: resp 0 #0 @1"], "f:1:1: found a response"),
        ([*READER, READER[1]], "f:3:1: found a response"),
        (["0: fence-resp @1"], "f:1:1: found a response"),
        (["0: store-cond-req 5 0x8 #0 @3", "0: resp 0 #0 @4"], "f:1:1: found a store-conditional"),
        ([*RESERVE, *READER, "2: store-req 5 0x8 #0 @1"], "f:3:1: found a store-conditional with"),
        (["0: flush-req 0x8 #0 @1"], "f:1:4: found 'flush-req'"),
        (["0: load-req 0x8 @1"], "f:1:17: found '@', expected '#'"),
        (["0: load-req 0x8 #0 @1"], "f:1:1: found an empty trace"),
        (["0: amo-add 1 0x8 #0 @1"], "f:1:4: found 'amo-add'"),
        (["0: load-req 0x8 #0 @1 and more"], "f:1:23: found 'and'"),
        (["Assertion failed"], "f:1:1: found an empty trace"),
    ],
)
def test_a_broken_log_is_refused(lines, message):
    with pytest.raises(InputError) as error:
        events(*lines)
    assert str(error.value).startswith(message)

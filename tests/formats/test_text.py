import pytest
from corpus import atomics, axe_traces, verdicts
from hypothesis import given
from hypothesis import strategies as st

from mmsat import kinds
from mmsat.checking import check
from mmsat.errors import InputError
from mmsat.formats import parse, read_chunks
from mmsat.formats.writer import to_text
from mmsat.kinds import FENCE, NOTIFY, READ, UNCERTAIN, WRITE


def batch(text, first_line=1):
    outcomes = read_chunks([text.encode()], "f", "trace", first_line)
    return [str(one) if isinstance(one, InputError) else list(one.line) for one in outcomes]


@pytest.mark.parametrize(
    ("operation", "kind", "loaded", "stored"),
    [
        ("x := 7", WRITE, 0, 7),
        ("x==0XfF", READ, 255, 0),
        ("x := -0x10", WRITE, 0, -16),
        ("x := 18446744073709551615", WRITE, 0, -1),
        ("x := -9223372036854775808", WRITE, 0, -(2**63)),
        ("{ x == 1; x := 2 }", READ | WRITE, 1, 2),
        ("<v1==1;m[ 1 ]:=2>", READ | WRITE, 1, 2),
        ("SYNC", FENCE, 0, 0),
        ("fence", FENCE, 0, 0),
        ("mfence", FENCE, 0, 0),
        ("Add x 1->41", READ | WRITE, 41, 42),
        ("cmpxchg64 x 3 4 -> 3", READ | WRITE, 3, 4),
        ("cmpxchg x 3 4 -> 5", READ, 5, 4),
        ("wait x 1 -> ok", READ | FENCE | kinds.WOKEN, 1, 0),
        ("wait x 1 -> Not-Equal", READ | FENCE | kinds.DIFFERS, 1, 0),
        ("wait x 1 -> timed-out", READ | FENCE, 1, 0),
        ("wait x 1 -> blocked", READ | FENCE | kinds.BLOCKED, 1, 0),
        ("wait32 x -1 -> timed-out", READ | FENCE, 2**32 - 1, 0),
        ("wait64 x -1 -> timed-out", READ | FENCE, -1, 0),
        ("W(x)7", WRITE, 0, 7),
        ("r12( M[3] , 0x10 )", READ, 16, 0),
        ("notify x 3 -> 2", NOTIFY | FENCE, 2, 3),
        ("maybe x := 1", WRITE | UNCERTAIN, 0, 1),
        ("[a] maybe { x == 1; x := 2 }", READ | WRITE | UNCERTAIN, 1, 2),
        ("maybe [a] xchg x 2 -> 1", READ | WRITE | UNCERTAIN, 1, 2),
    ],
)
def test_each_operation_fills_its_columns(operation, kind, loaded, stored):
    trace = parse(f"0: {operation}")
    assert (trace.kind[0], trace.loaded[0], trace.stored[0]) == (kind, loaded, stored)
    assert trace.waits == operation.startswith(("wait", "notify"))


def test_spellings_of_an_address_are_one_location_and_names_keep_their_case():
    places = ["M[0x10]", "m[16]", "v16", "v016", "V16", "x", "X", "m", "größe"]
    trace = parse("\n".join(f"0: {place} := 1" for place in places))
    assert list(trace.location) == [0, 0, 0, 0, 1, 2, 3, 4, 5]
    assert trace.locations == ["M[0x10]", "V16", "x", "X", "m", "größe"]


def test_threads_are_numbers_or_names():
    trace = parse("7: sync\n007: sync\nP1: sync\np1: sync\nworker-1: sync\n1a: sync")
    assert trace.threads == ["7", "P1", "p1", "worker-1", "1a"]


@pytest.mark.parametrize("word", ["sync", "wait", "add", "maybe", "nil", "check", "init", "final"])
def test_a_keyword_can_name_a_thread_and_a_location(word):
    trace = parse(f"{word}: {word} := 1\n{word}: wait {word} 1 -> ok")
    assert (trace.threads, trace.locations, len(trace)) == ([word], [word], 2)


def test_either_stamp_may_be_absent():
    trace = parse("0: sync\n0: sync @ 1:2\n0: sync @3 :\n0: sync @ :-4\n0: sync @:\n0: sync")
    none, never = kinds.NO_BEGIN, kinds.NO_END
    assert list(trace.begin) == [none, 1, 3, none, none, none]
    assert list(trace.end) == [never, 2, never, -4, never, never]


def test_the_opening_comment_is_the_name():
    assert parse("\n#\n#  größe \n# more\n0: sync").name == "größe"
    assert parse("0: sync # no\n# nor this").name is None


def test_a_pin_may_come_before_its_labels():
    trace = parse("w -> r\ninit -> 1\n0: [r] x == 1\n1: [w] x := 1\n2: [1] x == 0")
    assert list(trace.pin) == [1, kinds.NO_SOURCE, kinds.INITIAL]
    assert trace.pin_lines == {0: 1, 2: 2}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "1:1: found an empty trace, expected at least one operation"),
        ("# nothing\nfinal x == 0\n", "2:1: found an empty trace"),
        ("0: x = 1", "1:6: found '=', expected ':=' or '=='"),
        ("0: x := ", "1:9: found the end of the line, expected a value"),
        ("0: x := 1.5", "1:9: found '1.5', expected a value"),
        ("0: x := 0x", "1:9: found '0x', expected a value"),
        ("0: é := 1 2", "1:11: found '2', expected the end of the line"),
        ("0: x := 18446744073709551616", "1:9: found '18446744073709551616', expected a number fr"),
        ("0: x := -9223372036854775809", "1:9: found '-9223372036854775809', expected a number fr"),
        ("0: x := 0x10000000000000000", "1:9: found '0x10000000000000000', expected a number fro"),
        ("0: M[-1] := 1", "1:6: found '-1', expected an address"),
        ("0: 16 := 1", "1:4: found '16', expected a location"),
        ("0 x := 1", "1:3: found 'x', expected ':' after a thread"),
        ("0: add128 x 1 -> 0", "1:4: found 'add128', expected an operation"),
        ("0: { x == 0; y := 1 }", "1:14: found 'y', expected the location that was read, x"),
        ("0: { x == 0; x := 1 >", "1:21: found '>', expected '}'"),
        ("0: wait x 0 -> done", "1:16: found 'done', expected 'ok'"),
        ("P1: F(x)a", "1:5: found 'F', expected 'R' or 'W'"),
        ("P1: R(x) W(y)a", "1:10: found 'W', expected a value"),
        ("P1: W(x)a b", "1:11: found 'b', expected an operation"),
        ("P1: W(x)a\nP2: add8 x 1 -> 0", "2:1: found 8 bits, expected 64"),
        ("0: x := a", "1:9: found 'a', expected a value"),
        ("0: x := 1; y := 1", "1:10: found ';', expected the end of the line"),
        ("0: notify x 1 -> -1", "1:18: found '-1', expected the number of threads woken"),
        ("0: sync @ 5", "1:12: found the end of the line, expected ':'"),
        ("0: sync @ 9223372036854775808:", "1:11: found '9223372036854775808', expected a stamp"),
        ("0: sync\n0: M[0] := 1 @", "2:15: found the end of the"),
        ("0: sync @ 5:4", "1:1: found the end stamp 4"),
        ("0: x\u00a0:= 1", "1:5: found '\\xa0', expected a letter, a digit or a plain space"),
        ("0: x\u200b := 1", "1:5: found '\\u200b'"),
        ("0: [a] sync\n0: [a] sync", "2:5: found 'a', expected a label that is not repeated"),
        ("0: [init] x := 1", "1:5: found 'init', expected a label other than"),
        ("0: [r] x == 0\nw -> r", "2:1: found the unknown label 'w'"),
        ("0: sync\ncheck\n0: sync", "3:1: found a second trace"),
    ],
)
def test_an_error_says_where_what_was_found_and_what_was_expected(text, message):
    with pytest.raises(InputError) as error:
        parse(text)
    assert str(error.value).startswith(message)


def test_a_batch_goes_on_after_each_sort_of_bad_trace():
    text = "0: x\n0: y\ncheckx\n CHECK # one\n0: sync\ncheck\ncheck\n0: sync\ncheck it\n0: sync\n"
    bad_line, good, empty, bad_check, last = batch(text)
    assert (good, last) == ([5], [10])
    assert [error[:4] for error in (bad_line, empty, bad_check)] == ["f:1:", "f:7:", "f:9:"]


def test_comments_after_the_last_check_are_no_trace():
    assert batch("0: sync\ncheck\n\n# done\n") == [[1]]
    assert batch("# done\n", first_line=9) == []
    assert batch("0: sync\n", first_line=9) == [[9]]


def test_a_trace_is_yielded_before_anything_after_its_check_is_asked_for():
    def pipe():
        yield b"0: x := 1\nche"
        yield b"ck\n"
        pytest.fail("this read would block")

    assert len(next(read_chunks(pipe(), "-"))) == 1


NUMBERS = st.integers(0, 3) | st.integers(10**17, 2**64 + 2)


STAMPS = st.sampled_from(["", " @ 3:3", " @ 0:17", " @ 5:4", " @ 5:", " @ :5", " @ x", " @ 1:2x"])


@given(st.lists(st.tuples(NUMBERS, NUMBERS, st.sampled_from([":=", "==", ";="]), NUMBERS, STAMPS)))
def test_the_shortcut_for_plain_lines_agrees_with_the_grammar(rows):
    def outcome(ending):
        lines = ["{}: M[{}] {} {}{}".format(*row) + ending for row in rows]
        try:
            trace = parse("0: sync\n" + "".join(lines))
        except InputError as error:
            return str(error)
        return to_text(trace), list(trace.line), list(trace.loaded), list(trace.stored)

    assert outcome("\n") == outcome(" \n")


def test_many_names_addresses_and_labels_stay_distinct():
    count = 20_000
    lines = [f"t{n}: [w{n}] place_number_{n} := {n}" for n in range(count)]
    lines += [f"{n}: M[{n << 40}] := 1" for n in range(count)]
    lines += [f"t{n}: [r{n}] place_number_{n} == {n} @ {n}:\nw{n} -> r{n}" for n in range(count)]
    trace = parse("\n".join(lines))
    assert list(trace.location) == list(trace.thread) == [*range(2 * count), *range(count)]
    assert list(trace.pin)[2 * count :] == list(trace.begin)[2 * count :] == list(range(count))


def test_written_text_reads_back_the_same():
    for case in verdicts() + atomics():
        again = parse(to_text(case.trace))
        for column in ("kind", "thread", "loaded", "stored", "operand"):
            assert list(getattr(again, column)) == list(getattr(case.trace, column))
        assert to_text(again) == to_text(case.trace)


def test_axes_files_are_read_unchanged():
    assert [len(axe_traces(suite)) for suite in ("litmus", "random")] == [199, 10_000]
    assert axe_traces("litmus")[0].name == "2+2W+sync+po"


def test_a_line_may_hold_several_events_as_in_axe():
    trace = parse("0: v0 := 1  0: v1 == 0 @ 1:2 1: v1 := 1\n1: sync 1: v0 == 0")
    assert list(trace.thread) == [0, 0, 1, 1, 1]
    assert list(trace.line) == [1, 1, 1, 2, 2]


def test_a_textbooks_row_holds_a_threads_events_and_a_name_equals_no_number():
    trace = parse("P1: W(x)a W(x)1, W(y)b; R(x)a\nP2: R(y)b  R(x)3 # done")
    assert list(trace.line) == [1, 1, 1, 1, 2, 2]
    assert to_text(trace).splitlines() == [
        "P1: x := 5  # 5 is a",
        "P1: x := 1",
        "P1: y := 6  # 6 is b",
        "P1: x == 5  # 5 is a",
        "P2: y == 6  # 6 is b",
        "P2: x == 3",
    ]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("P1: W(x)a\nP2: R(x)NIL R(x)a R(y)0", "consistent"),
        ("P1: W(x)a\nP2: R(x)a R(x)NIL", "inconsistent"),
        ("init x := 1\nP2: R(x)NIL", "inconsistent"),
        ("P2: x == nil", "inconsistent"),
    ],
)
def test_a_textbooks_nil_is_the_initial_value(text, verdict):
    assert check(parse(text)).verdict == verdict

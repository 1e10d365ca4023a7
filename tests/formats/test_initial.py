"""What locations start as, and the model that a trace is checked under, unless the user says."""

import pytest
from commands import command, write
from corpus import ROOT

import mmsat
from mmsat.errors import InputError
from mmsat.formats import read_chunks
from mmsat.formats.writer import to_text

REPORTS = ROOT / "tests" / "data" / "reports"
STALE, ZERO = REPORTS / "stale-read-default-model.edn", REPORTS / "starts-at-zero.edn"


def verdict(text, format, initial=None):
    [outcome] = read_chunks([text.replace("; ", "\n").encode()], "f", format, initial=initial)
    return str(outcome) if isinstance(outcome, InputError) else mmsat.check(outcome).verdict


READS_0 = "1 :invoke :read nil; 1 :ok :read 0"
WRITES_0 = "0 :invoke :write 0; 0 :ok :write 0"


@pytest.mark.parametrize(
    ("log", "answer"),
    [
        (READS_0, "--initial 0"),
        (f"{READS_0}; {WRITES_0}", "--initial 0"),
        (f"0 :invoke :write 0; 0 :fail :write 0; {READS_0}", "--initial 0"),
        ("0 :invoke :cas [0 0]; 0 :ok :cas [0 0]", "--initial 0"),
        ("0 :ok :write [:a 0]; 0 :ok :read [:b 0]", "--initial 0"),
        ("0 :ok :read 0; 0 :ok :write 0", "--initial 0"),
        ('0 :ok :read ""', """--initial '""'"""),
        ('0 :ok :read "0"', """--initial '"0"'"""),
        (f"{WRITES_0}; {READS_0}", "consistent"),
        ("1 :invoke :read nil; 0 :invoke :write 0; 1 :ok :read 0", "consistent"),
        ("0 :ok :read 0; 0 :ok :write 0; 1 :ok :write 0", "consistent"),
        ("0 :invoke :cas [0 1]; 0 :info :cas [0 1]", "consistent"),
        (f"{READS_0}; 2 :invoke :read nil; 2 :ok :read nil", "inconsistent"),
        ("1 :invoke :read nil; 1 :ok :read 7", "inconsistent"),
    ],
)
def test_a_history_that_seems_to_start_at_zero_is_refused(log, answer):
    found = verdict(log, "log")
    assert f"expected {answer} if" in found if answer.startswith("--") else found == answer


@pytest.mark.parametrize(
    ("format", "text", "initial", "allowed"),
    [
        ("log", READS_0, 0, True),
        ("log", READS_0, "0", True),
        ("log", READS_0, "nil", False),
        ("log", "0 :ok :read nil", 0, False),
        ("log", '0 :ok :read ""', "", True),
        ("log", '0 :ok :read ""', '""', True),
        ("log", '0 :ok :read "off"', "off", True),
        ("log", "0 :ok :read :off", ":off", True),
        ("log", "0 :ok :read :off", "off", False),
        ("log", "0 :ok :read false", "false", True),
        ("log", '0 :ok :read "1"', 1, False),
        ("log", "0 :ok :read 18446744073709551615", 2**64 - 1, True),
        ("trace", "init y := 1; 0: x == 255; 0: y == 1", "0xff", True),
        ("trace", "0: x == 0", 5, False),
        ("trace", "0: x == nil", "nil", True),
        ("trace", "0: add8 x 1 -> 255", -1, True),
        ("trace", "P1: R(x)z W(x)a", "z", True),
        ("trace", "P1: R(x)a W(x)a", 1, False),
        ("jsonl", '{"thread": 0, "op": "read", "location": "x", "value": 5}', 5, True),
        ("tracegen", "0: load-req 0x8 #0 @1; 0: resp 5 #0 @2", 5, True),
    ],
)
def test_locations_start_as_the_user_says(format, text, initial, allowed):
    assert verdict(text, format, initial) == ("consistent" if allowed else "inconsistent")


def test_a_word_is_no_initial_value_for_a_trace_of_numbers():
    assert "found --initial 'O', expected a 64-bit number" in verdict("0: x == 0", "trace", "O")


def test_the_initial_value_is_written_out():
    assert to_text(mmsat.parse("0: x == 5", initial=5)) == "init x := 5\n0: x == 5\n"


@pytest.mark.parametrize(
    "words", [["check"], ["check", "-j1"], ["classify"], ["convert", "--to=trace"], ["encode"]]
)
def test_each_command_takes_the_initial_value(words):
    assert command(*words, ZERO).status == 2
    assert command(*words, ZERO, "--initial", 0).status == 0


def test_the_library_takes_the_initial_value():
    assert mmsat.check(next(mmsat.read(ZERO, initial=0)))
    assert [each["verdict"] for each in mmsat.check_files(ZERO, initial=0)] == ["consistent"]
    assert {each["verdict"] for each in mmsat.classify_files(ZERO, initial=0)} == {"consistent"}


@pytest.mark.parametrize("jobs", [None, 1])
def test_each_file_is_checked_under_its_own_default_model(jobs, tmp_path):
    files = [STALE, ROOT / "examples" / "store-buffering.trace", write(tmp_path / "a.log", "")]
    records = mmsat.check_files(files, jobs=jobs)
    assert [(each["model"], each["verdict"]) for each in records] == [
        ("linearizable", "inconsistent"),
        ("sc", "inconsistent"),
        ("linearizable", "error"),
    ]


def test_a_historys_default_model_holds_in_every_call():
    [trace] = mmsat.read(STALE)
    assert (bool(mmsat.check(trace)), bool(mmsat.check(trace, "sc"))) == (False, True)
    with pytest.raises(AssertionError, match="under linearizable"):
        mmsat.assert_consistent(trace)
    assert "the model linearizable" in command("encode", STALE).out

import pytest
from corpus import ROOT, public

from mmsat.checking import check
from mmsat.errors import InputError
from mmsat.formats import parse, read, read_chunks
from mmsat.formats.writer import to_text

SAMPLES = ROOT / "tests" / "data" / "formats"


def history(format, *lines):
    [outcome] = read_chunks([f"{line}\n".encode() for line in lines], "f", format)
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def events(format, *lines):
    return [line for line in to_text(history(format, *lines)).splitlines() if "init" not in line]


@pytest.mark.parametrize("sample", ["sample.edn", "sample.log"])
def test_failures_vanish_and_unknown_outcomes_are_uncertain(sample):
    [trace] = read(SAMPLES / sample)
    assert list(trace.line) == [2, 1, 6, 10]
    assert to_text(trace).splitlines() == [
        "init register := nil",
        "1: register == nil @ 2:4",
        "0: register := 1 @ 1:5",
        "0: maybe { register == 1; register := 2 } @ 6:",
        "1: register == 2 @ 10:11",
    ]


def test_an_operation_that_never_completes_is_uncertain():
    assert events("log", "0 :invoke :write 1", "1 :invoke :read nil") == [
        "0: maybe register := 1 @ 1:"
    ]


def test_a_process_that_goes_on_after_an_unknown_outcome_is_a_new_thread():
    lines = ["0 :invoke :write 1", "0 :info :write 1", "0 :invoke :read nil", "0 :ok :read 1"]
    assert history("log", *lines).threads == ["0", "0.1"]


def test_each_key_is_a_register_of_its_own():
    lines = ["0 :invoke :cas [7 [nil 1]]", "0 :ok :cas [7 [nil 1]]"]
    for key in ("7", '"7"', ":a", '"a b"', '"a_b"'):
        lines += [f"0 :invoke :read [{key} nil]", f"0 :ok :read [{key} 1]"]
    trace = history("log", *lines)
    assert trace.locations == ["key.7", "key.7.1", "key.a", "key.a_b", "key.a_b.4"]
    assert list(trace.location) == [0, 0, 1, 2, 3, 4]
    assert list(trace.initial) == [trace.nil] * 5


def test_a_history_whose_operations_all_failed_is_consistent_even_when_converted():
    trace = history("log", "0 :invoke :write 1", "0 :fail :write 1")
    assert len(trace) == 0
    for model in ("linearizable", "sc", "causal"):
        assert check(trace, model).verdict == "consistent"
        assert check(parse(to_text(trace)), model).verdict == "consistent"


def test_entries_on_one_line_keep_their_order():
    line = "({:process 0 :type :invoke :f :write :value 1} {:process 0 :type :ok :f :write})"
    assert events("edn", line) == ["0: register := 1 @ 1:2"]


def test_tags_comments_discards_and_other_fields_are_ignored():
    trace = history(
        "edn",
        "; {:process 9}",
        "#jepsen.history.Op{:index 0, :time 5, :type :invoke, :process 0, :f :read, :value nil}",
        "#_{:process 9} #_[{:process 9}]",
        '{:error #object[Object 0x1f "a\n} b"], :exception {:via [{:at 1.5}]},',
        " :type :ok, :process 0, :f :read, :value #_ 3 4N}",
    )
    assert to_text(trace).splitlines()[1:] == ["0: register == 4 @ 2:4"]


def test_a_log_is_read_among_its_other_messages():
    assert events(
        "log",
        "2024-05-01 10:00:00,000{GMT}\tINFO\t[jepsen test runner] jepsen.core: 5 nodes",
        "2024-05-01 10:00:01,000{GMT}\tINFO\t[jepsen worker 0] jepsen.print: 0\t:invoke\t:write\t1",
        "INFO [2024-05-01 10:00:02,000] jepsen worker 0 - jepsen.util 0\t:ok\t:write\t1",
        "Linearizable prefix was:",
        "0\t:invoke\t:write\t1",
    ) == ["0: register := 1 @ 2:3"]


@pytest.mark.parametrize(
    ("format", "lines", "message"),
    [
        ("log", ["0 :ok :read 1"], "f:1:1: found ':ok', expected an :invoke of :read"),
        ("log", ["0 :invoke :read nil"] * 2, "f:2:1: found ':invoke', expected the completion"),
        ("log", ["0 :invoke :write 1", "0 :ok :write 2"], "f:2:1: found 2, expected line 1's"),
        ("log", ["0 :invoke :txn [[:r 1 nil]]"], "f:1:1: found ':txn', expected a register's"),
        ("log", ["0 :begin :read nil"], "f:1:1: found ':begin', expected the type"),
        ("log", ['0 :invoke :write "a"'], "f:1:1: found 'a', expected an integer or nil"),
        ("log", ["0 :invoke :cas 1"], "f:1:1: found 1, expected [old new]"),
        ("log", ["0 :invoke :cas [1 2"], "f:1:20: found the end, expected ']'"),
        ("log", ["0 :invoke :write 1", "1 :invoke :write [1 2]"], "f:2:1: found [1, 2], expected"),
        ("log", ["INFO jepsen.core - starting"], "f:1:1: found an empty history"),
        ("edn", ["[]"], "f:1:1: found an empty history"),
        ("edn", ["[", " {:process 0 :f :read}]"], "f:2:2: found a map without :type"),
        ("edn", ["{:process 0 :type :invoke :f :write :value 007}"], "f:1:1: found a malformed"),
        ("edn", ["[{:a 1]"], "f:1:7: found ']', expected '}'"),
        ("edn", ["[" * 101], "f:1:101: found more than 100 levels"),
        ("edn", ["{:value 1/0}"], "f:1:"),
    ],
)
def test_a_broken_history_is_refused(format, lines, message):
    with pytest.raises(InputError) as error:
        history(format, *lines)
    assert str(error.value).startswith(message)


def test_public_histories_get_their_known_verdicts():
    folder = public("jepsen")
    known = dict(map(str.split, (folder / "linearizable.txt").read_text().splitlines()))
    found = {name: check(next(read(folder / name)), "linearizable").verdict for name in known}
    assert len(known) > 100
    assert found == known

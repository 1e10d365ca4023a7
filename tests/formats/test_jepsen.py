import pytest
from corpus import ROOT, public

from mmsat.checking import check
from mmsat.errors import InputError
from mmsat.formats import parse, read, read_chunks
from mmsat.formats.writer import operation_text, to_text

SAMPLES = ROOT / "tests" / "data" / "formats"


def history(format, *lines, initial=None):
    [outcome] = read_chunks([f"{line}\n".encode() for line in lines], "f", format, initial=initial)
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def events(format, *lines):
    return [line for line in to_text(history(format, *lines)).splitlines() if "init" not in line]


@pytest.mark.parametrize("sample", ["sample.edn", "sample.json", "sample.log"])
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


def test_a_whole_log_may_hold_anything_between_its_entries():
    assert events(
        "log",
        "INFO [2030-01-01] jepsen test runner - jepsen.core Running test:",
        "{:keys (0",
        "        1 :a",
        "        2)}",
        "jepsen.control | INFO jepsen.util: [ 10 ] 0\t:invoke\t:write\t1",
        "WARN jepsen.generator.interpreter: Process 0 crashed",
        "\tat jepsen.util$timeout.invoke(util.clj:1) ~[jepsen.jar:na]",
        'INFO jepsen.util: [ 20 ] 0\t:info\t:write\t1\tindeterminate: {"',
        "5",
        "INFO jepsen.util: :nemesis\t:info\t:start\tnil",
        "INFO jepsen.util: 3 retries left",
    ) == ["0: maybe register := 1 @ 5:"]


def test_each_test_in_a_log_is_a_trace():
    run = b"INFO jepsen.core - Running test:\nINFO jepsen.util - 0 :invoke :write 1\n"
    assert [list(trace.line) for trace in read_chunks([run * 2], "f", "log")] == [[2], [4]]


def done(*operations):
    """Entries for operations such as `:f :write, :value 1`, which follow one another."""
    types = ("invoke", "ok")
    return [f"{{:process 0, :type :{type}, {each}}}" for each in operations for type in types]


@pytest.mark.parametrize(
    ("operation", "text"),
    [
        (":f :put, :key 7, :value 1", "key.7 := 1"),
        (":f :get, :key :größe, :value nil", "key.größe == nil"),
        (":f :write, :key nil, :value 1", "register := 1"),
        (":f :write, :key 7, :value [7 1]", "key.7 := 1"),
        (":f :cas, :key 7, :value [1 2]", "{ key.7 == 1; key.7 := 2 }"),
        (":f :cas, :value (7 1 2)", "{ key.7 == 1; key.7 := 2 }"),
        (':f :write, :value [nil "a b"]', 'key.nil := "a b"'),
        (':f :write, :value [#uuid "f-0" :up]', "key.f_0 := :up"),
        (":f :write, :value [1.5 true]", "key.1_5 := true"),
        (":f :write, :value 18446744073709551615N", "register := 18446744073709551615"),
        (":f :txn, :value [[:w :x 1]]", "key.x := 1"),
        (":f :txn, :value [[:read :x 1]]", "key.x == 1"),
        (":f :read, :value [[:r :x 1]]", "key.x == 1"),
        (":value [[:w :x 1]]", "key.x := 1"),
        (":f :acquire", "{ lock == free; lock := held }"),
        (":f :release, :value [3 nil]", "{ lock.3 == held; lock.3 := free }"),
        (":f :release, :key 3", "{ lock.3 == held; lock.3 := free }"),
    ],
)
def test_each_form_of_an_operation_is_understood(operation, text):
    assert operation_text(history("edn", *done(operation)), 0) == text


@pytest.mark.parametrize(
    ("written", "seen", "equal"),
    [
        ('"é"', '"\\u00e9"', True),
        ('"😀"', '"\\ud83d\\ude00"', True),
        (r'"\"\\\n\t\r"', r'"\u0022\\\u000a\t\u000d"', True),
        ("16", "+16N", True),
        ("1.50", "15e-1", True),
        ('#uuid "a"', '#uuid  "a"', True),
        ('#uuid "a"', '"a"', False),
        ('"a"', ":a", False),
        ('"a"', "a", False),
        ('"a"', "\\a", False),
        ('"1"', "1", False),
        ("1", "1.0", False),
        ("1", "true", False),
        ('"nil"', "nil", False),
        ("-1", "18446744073709551615", False),
    ],
)
def test_scalars_are_equal_as_in_clojure(written, seen, equal):
    values = done(f":f :write, :value {written}", f":f :read, :value {seen}")
    assert bool(check(history("edn", *values))) == equal
    keys = done(f":f :write, :value [{written} 5]", f":f :read, :value [{seen} 5]")
    trace = history("edn", *keys)
    assert bool(check(trace)) == bool(check(parse(to_text(trace)), "linearizable")) == equal


def test_a_completion_may_leave_out_the_key_field_and_a_lock_may_return_a_token():
    assert (
        events(
            "edn",
            "{:process 0, :type :invoke, :f :get, :key 1}",
            "{:process 0, :type :ok, :f :get, :value 5}",
            "{:process 0, :type :invoke, :f :acquire}",
            "{:process 0, :type :ok, :f :acquire, :value 991}",
        )[0]
        == "0: key.1 == 5 @ 1:2"
    )


@pytest.mark.parametrize(
    ("functions", "allowed"),
    [("acquire release acquire", True), ("acquire acquire", False), ("release", False)],
)
@pytest.mark.parametrize("initial", [None, 1])
def test_a_mutex_starts_free_and_alternates(functions, allowed, initial):
    trace = history("edn", *done(*[f":f :{each}" for each in functions.split()]), initial=initial)
    assert bool(check(trace)) == bool(check(parse(to_text(trace)))) == allowed


def test_a_history_of_completions_has_no_stamps_and_defaults_to_sc():
    lines = ["0 :ok :write 1", "1 :fail :write 2", "1 :info :write 3", "2 :ok :read nil"]
    assert events("log", *lines) == [
        "0: register := 1",
        "1: maybe register := 3",
        "2: register == nil",
    ]
    assert check(history("log", *lines)).model.name == "sc"


@pytest.mark.parametrize(
    "printed",
    [
        ":op'",
        "{:a/b/c 1, ...}",
        '#"[\\"(]"',
        "#'clojure.core/inc",
        '[\\( \\" \\; \\\\ \\formfeed \\, \\}]',
        "[##NaN ##-Inf 1/0 0x1f 2r101 1e5M 007]",
        '#object[java.lang.Object 0x5f "a\n} b"]',
        '#error {:cause "x", :trace [[a.B$c <init> "B.java" -2]]}',
        "#<Atom@5f: {:a #<Ref 1>, :b (1 -> 2>",
        "#:a{:b #::{:c #}}",
        '#=(java.lang.Long. "1")',
        "^{:type :x} (@a 'b `c ~d #(e %))",
        ":connection refused after 5 s",
        "<-(1 2)-<",
    ],
)
def test_whatever_clojure_prints_may_stand_in_a_field_that_is_ignored(printed):
    lines = done(f":error {printed}, :f :write, :more {printed}, :value 1")
    assert operation_text(history("edn", *lines), 0) == "register := 1"


def test_a_history_on_one_line_is_read_a_block_at_a_time():
    pair = b'{"process":0,"type":"invoke","f":"write","value":1},'
    pair += pair.replace(b"invoke", b"ok")

    def pipe():
        yield b"[" + pair * 20_000 + b'{"process":0,"type":"done","f":"read"},' + pair
        pytest.fail("the fault should have been found by now")

    [error] = read_chunks(pipe(), "-", "json")
    assert (error.line, error.column) == (1, len(pair) * 20_000 + 22)


CALL = "{:process 0, :type :invoke, :f %s}"
OK = "{:process 0, :type :ok, :f %s}"


@pytest.mark.parametrize(
    ("format", "lines", "message"),
    [
        ("log", ["0 :ok :read 1", "0 :invoke :read 1"], "f:1:3: found ':ok', expected its process"),
        ("log", ["0 :invoke :read nil", "0 :ok :write 1"], "f:2:3: found ':ok', expected its pro"),
        ("log", ["0 :invoke :read nil"] * 2, "f:2:3: found ':invoke', expected the completion"),
        ("log", ["0 :invoke :write 1", "0 :ok :write 2"], "f:2:14: found '2', expected line 1's"),
        ("log", ["0 :invoke :read [1 nil]", "0 :ok :read [2 1]"], "f:2:13: found '[2 1]', expect"),
        ("log", ["0 :invoke :add 1"], "f:1:11: found ':add', expected :read, :get"),
        ("log", ["0 :ok :read #{1 2}"], "f:1:13: found '#{1 2}', expected a scalar"),
        ("log", ["0 :ok :read [[1 2] 3]"], "f:1:14: found '[1 2]', expected a scalar"),
        ("log", ['0 :invoke :acquire "a"'], "f:1:20: found '\"a\"', expected nil or [key nil]"),
        ("log", ["0 :ok :read 1", "0 :begin :read nil"], "f:2:3: found ':begin', expected the ty"),
        ("log", ["0 :invoke :write k 1"], "f:1:20: found '1', expected the end of the line"),
        ("log", ["0 :invoke :write"], "f:1:17: found the end, expected a type, a function and a"),
        ("log", ["0 :invoke :cas 1"], "f:1:16: found '1', expected [old new]"),
        ("log", ["0 :invoke :cas [1 2", "]"], "f:1:20: found the end, expected ']'"),
        ("log", ["0 :invoke :write 1", "1 :invoke :write [1 2]"], "f:2:18: found '[1 2]', expect"),
        ("log", ["INFO jepsen.core - starting"], "f:1:1: found an empty history"),
        ("edn", ["{:process 0, :type :ok, :value 1}"], "f:1:1: found a map without :f"),
        ("edn", ["[]"], "f:1:1: found an empty history"),
        ("edn", ["[", " {:process 0 :f :read}]"], "f:2:2: found a map without :type"),
        ("edn", [CALL % ":write, :value 007"], "f:1:47: found '007', expected a scalar"),
        ("edn", [CALL % ":write, :value 1/0"], "f:1:47: found '1/0', expected a scalar"),
        ("edn", [CALL % ":write, :value 1 2"], "f:1:49: found '2', expected the name of a field"),
        ("edn", [CALL % ":write, :val 1"], "f:1:1: found a map without :value"),
        ("edn", [CALL % ":read, :e :a :b, :key 1"], "f:1:45: found ':b', expected it to have a"),
        ("edn", [CALL % ":read, :key 1, :key 2"], "f:1:47: found ':key', expected each field"),
        ("edn", [CALL % ":put, :key 1, :value [2 3]"], "f:1:53: found '[2 3]', expected a scalar"),
        ("edn", [CALL % ":get, :key 1", OK % ":get, :key 2"], "f:2:39: found '2', expected the k"),
        ("edn", [CALL % ":acquire", OK % ":acquire, :key 2"], "f:2:43: found '2', expected no key"),
        ("edn", [CALL % ":get, :index 5", OK % ":get, :index 4"], "f:2:41: found '4', expected an"),
        ("edn", [*done(":f :get, :key 1"), *done(":f :get")], "f:4:1: found '{:process 0"),
        ("edn", ["[{:a 1]"], "f:1:7: found ']', expected '}'"),
        ("edn", [CALL % ":get", "#jepsen.hist"], "f:2:13: found the end, expected a value: it may"),
        ("edn", ["[" * 101], "f:1:101: found more than 100 levels"),
        ("edn", ["#_" * 101], "f:1:201: found more than 100 levels"),
        ("json", ['[{"process": 0, "type": "ok", "f": "read", "value": None}]'], "f:1:53: found"),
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

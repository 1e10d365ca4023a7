import json
import pickle

import pytest

from mmsat import InputError
from mmsat.formats import read_chunks
from mmsat.formats.writer import to_text


def read(text, format="edn", **options):
    [outcome] = read_chunks([text.encode()], "f", format, **options)
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def history(*entries, **options):
    """Each entry is a type and steps, with the process 0 unless it starts with another."""
    lines = []
    for entry in entries:
        process, kind, steps = (entry if entry[0].isdigit() else f"0 {entry}").split(" ", 2)
        lines.append(f"{{:process {process}, :type :{kind}, :f :txn, :value {steps}}}\n")
    return read("".join(lines), **options)


def statements(trace):
    return [line.partition(": ")[2] or line for line in to_text(trace).splitlines()]


def test_each_completion_ends_a_transaction_its_own_way():
    trace = history(
        "0 invoke [[:r :x nil] [:w :x 1]]",
        "1 invoke [[:w :x 2] [:r :x nil]]",
        "0 ok [[:r :x nil] [:w :x 1]]",
        "1 fail [[:w :x 2] [:r :x nil]]",
        "1 invoke [[:r :x nil] [:w :x 3]]",
        "1 info nil",
        "1 invoke [[:w :x 4]]",
    )
    assert to_text(trace).splitlines()[1:] == [
        *("0: begin @ 1:", "0: key.x == nil", "0: key.x := 1", "0: commit @ :3"),
        *("1: begin @ 2:", "1: key.x := 2", "1: abort @ :4"),
        *("1: begin @ 5:", "1: key.x := 3", "1: maybe commit"),
        *("1.1: begin @ 7:", "1.1: key.x := 4", "1.1: maybe commit"),
    ]
    assert (list(trace.line), trace.default_model) == ([1, 1, 2, 5, 7], "strict-serializable")


def test_transactions_of_one_step_are_a_registers_operations():
    trace = history("invoke [[:w 1 1]]", "ok [[:w 1 1]]")
    assert (trace.transactional, trace.default_model) == (False, "linearizable")


def test_completions_alone_have_no_real_time():
    assert history("ok [[:w 1 1] [:w 2 1]]").default_model == "strong-session-serializable"


def test_json_and_logs_say_the_same_as_edn():
    steps = [["append", 1, 5], ["r", 1, [5]]]
    as_json = read(json.dumps([{"process": 0, "type": "ok", "f": "txn", "value": steps}]), "json")
    logged = read("0 :ok :txn [[:append 1 5] [:r 1 [5]]]\n", "log")
    assert to_text(as_json) == to_text(logged) == to_text(history("ok [[:append 1 5] [:r 1 [5]]]"))


def test_a_read_of_a_list_pins_the_last_append_of_each_transaction():
    trace = history(
        "ok [[:append 1 1] [:append 1 2]]",
        "ok [[:append 1 -3] [:r 1 [1 2 -3]] [:append 1 :d]]",
        "ok [[:append 1 5]]",
        "ok [[:r 1 []] [:r 1 [1 2]]]",
    )
    assert [each.split("  #")[0] for each in statements(trace)] == [
        "init key.1 := nil",
        *("begin", "key.1 := 1", "[e1] key.1 := 2", "commit"),
        *("begin", "key.1 == 2", "key.1 := -3", "key.1 == -3", "[e5] key.1 := 3", "commit"),
        "key.1 := 5",
        *("begin", "key.1 == nil", "key.1 == 2", "commit"),
        *("init -> e1", "e1 -> e5"),
    ]
    wording = pickle.loads(pickle.dumps(trace)).wording
    assert [wording.pinned_by(write) for write in (1, 5, 6)] == [2, 2, 0]


def test_a_list_may_be_the_first_sign_of_transactions():
    trace = history("0 invoke [[:r 1 nil]]", "0 ok [[:r 1 [7]]]", "1 invoke [[:append 1 7]]")
    assert [(event.loaded, event.stored) for event in trace] == [(7, None), (None, 7)]


def test_lists_start_empty_whatever_registers_do():
    trace = history("ok [[:r 1 nil] [:append 1 1] [:r 2 0]]", initial=0)
    assert list(trace.initial) == [trace.nil, 0]


@pytest.mark.parametrize(
    ("result", "loaded", "objection"),
    [
        ("[1 2 3]", 3, ""),
        ("[1 2 9 3]", 9, ""),
        ("[1 2 8 3]", 8, ""),
        ("[1 2 3 3]", "[1 2 3 3]", "it has 3 twice"),
        ("[1 3 2]", "[1 3 ...]", "line 1 appended 1 and then 2 in one transaction"),
        ("[3 2]", "[3 2]", "line 1 appended 1 and then 2 in one transaction"),
    ],
)
def test_a_list_that_can_not_be_is_a_read_of_what_nobody_wrote(result, loaded, objection):
    appends = "ok [[:append 1 1] [:append 1 2]]", "ok [[:append 1 3]]", "fail [[:append 1 8]]"
    trace = history(*appends, f"ok [[:r 1 {result}]]")
    assert trace[-1].loaded == loaded
    assert trace.wording.objection(trace.size - 1).partition(",")[0] == objection


def test_lists_in_two_orders_name_each_other():
    trace = history(
        "ok [[:append 1 1]]", "ok [[:append 1 2]]", "ok [[:r 1 [1 2]]]", "ok [[:r 1 [2 1]]]"
    )
    assert trace[3].loaded == "[2 ...]"
    assert trace.wording.objection(3) == "line 3 read [1 ...], in another order"


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        (["ok [[:w 1 1] [:cas 1 1]]"], "f:1:.*found ':cas', expected :r, :w or :append"),
        (["ok [[:w 1 1] [:w 1]]"], "f:1:.*expected \\[:r key value\\]"),
        (["ok [[:r 1 [1 nil]]]"], "f:1:.*found 'nil', expected a scalar"),
        (["ok [[:r 1 [[1] 2]]]"], "f:1:.*found '\\[1\\]', expected a scalar"),
        (["ok [[:r 1 #{1}] [:r 2 1]]"], "f:1:.*expected a scalar"),
        (["ok [[:append 1 1]]"] * 2, "f:2:.*only the append on line 1"),
        (["ok [[:w 1 1]]", "ok [[:append 1 2]]"], "f:1:.*key.1 used as a register"),
        (["ok [[:append 1 2]]", "ok [[:r 1 2]]"], "f:2:.*key.1 used as a register"),
        (["invoke [[:append 1 1]]", "ok [[:append 1 2]]"], "f:2:.*the step that line 1 has"),
        (["invoke [[:r 1 nil]]", "ok [[:r 2 []]]"], "f:2:.*the step that line 1 has"),
        (["invoke [[:r 1 nil] [:r 2 nil]]", "ok [[:r 1 1]]"], "f:2:.*as many steps"),
        (["invoke [[:r 1 nil] [:r 2 nil]]", "ok nil"], "f:2:.*the steps of line 1"),
    ],
)
def test_what_has_no_meaning_is_refused(entries, message):
    with pytest.raises(InputError, match=message):
        history(*entries)

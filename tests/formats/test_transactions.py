import pickle

import pytest
from corpus import ROOT

from mmsat import Builder, InputError, parse
from mmsat.formats import read_chunks, write
from mmsat.formats.writer import to_text
from mmsat.kinds import INITIAL, NO_SOURCE, UNCERTAIN
from mmsat.trace.parts import select
from mmsat.trace.preparing import prepare

MIXED = (ROOT / "tests" / "data" / "formats" / "transactions.trace").read_text()


def lines(*statements):
    return "\n".join(f"0: {each}" for each in statements)


def test_a_transaction_is_a_group_with_its_stamps_and_outcome():
    trace = pickle.loads(pickle.dumps(parse(MIXED)))
    assert trace.transactional
    assert list(trace.group) == [0, 1, 0, 0, 0, 5, 6, 6]
    assert list(trace.aborted) == [0, 1, 0, 0, 0, 0, 0, 0]
    assert [kind & UNCERTAIN != 0 for kind in trace.kind] == [False] * 6 + [True] * 2
    assert [(each.begin, each.end) for each in trace][4:7] == [(1, 4), (5, 6), (7, None)]


def test_the_default_model_has_real_time_if_the_trace_does():
    assert parse(MIXED).default_model == "strict-serializable"
    assert parse(lines("begin", "x := 1", "commit")).default_model == "strong-session-serializable"


@pytest.mark.parametrize("format", ["trace", "jsonl"])
def test_transactions_are_written_and_read_back(format):
    [again] = read_chunks(["".join(write([parse(MIXED)], format)).encode()], "f", format)
    assert to_text(again) == MIXED


def test_transactions_of_one_access_stay_transactions_when_written():
    trace = parse(lines("begin", "x := 1", "commit"))
    assert not len(trace.group)
    assert parse(to_text(trace)).transactional


def test_an_empty_transaction_is_left_out():
    empty = ("begin @ 3:", "commit @ :4", "begin", "commit", "begin @ 9:", "abort @ :9")
    trace = parse(lines("x := 1 @ 1:2", *empty, "x == 1 @ 5:6", "begin @ 0:", "maybe commit"))
    assert [(each.begin, each.end) for each in trace] == [(1, 2), (5, 6)]


def test_the_builder_makes_transactions():
    builder = Builder()
    builder.begin(0, 1)
    builder.write(0, "x", 1)
    builder.abort(0, 2)
    builder.begin(0)
    builder.write(0, "x", 2)
    builder.commit(0, maybe=True)
    expected = lines("begin @ 1:", "x := 1", "abort @ :2", "begin", "x := 2", "maybe commit")
    assert to_text(builder.build()).strip() == expected


def test_backends_see_external_reads_and_last_writes():
    made, origins = prepare(parse(MIXED), 0, False)
    assert (list(origins), list(made.group)) == ([0, 4, 5, 7], [0, 0, 2, 3])
    assert list(made.pin) == [NO_SOURCE, INITIAL, 1, NO_SOURCE]
    assert not len(made.aborted)
    assert prepare(made, 0, False) is None


@pytest.mark.parametrize(
    "text",
    [
        lines("x := 2", "begin", "x := 1", "x == 2", "commit"),
        lines("begin", "x := 1", "x == 7", "commit") + "\ninit ?",
        lines("[w] x := 1", "begin", "x := 1", "[r] x == 1", "commit") + "\nw -> r",
        lines("x := 1", "begin", "[w] x := 1", "abort", "[r] x == ?") + "\nw -> r",
    ],
)
def test_a_read_that_breaks_its_transaction_is_left_with_no_source(text):
    made = prepare(parse(text), 0, False).trace
    assert made[-1].op == "read"
    assert made[-1].loaded not in {"?", *made.stored, *made.initial}
    assert not len(made.unknown_initial)
    assert set(made.pin) <= {NO_SOURCE}


def test_a_part_keeps_the_order_of_the_writes_that_it_has():
    assert list(select(parse(MIXED), [5]).pin) == [INITIAL]


ORDERED = lines("begin", "[a] x := 1", "[b] x := 2", "commit", "[c] x := 3", "[d] x := 4", "")[:-3]


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        (lines("begin", "x := 1"), 1, "the end of the trace"),
        (lines("begin", "x := 1", "begin"), 3, "from line 1"),
        (lines("x := 1", "commit"), 2, "'0: begin' first"),
        (lines("begin", "fence", "commit"), 2, "only '==' and ':='"),
        (lines("begin", "maybe x := 1", "commit"), 2, "only '==' and ':='"),
        (lines("begin", "x := 1 @ 1:2", "commit"), 2, "on 'begin' and 'commit'"),
        (lines("begin @ 2:", "x := 1", "commit @ :1"), 3, "before the begin stamp"),
        (lines("begin @ 1:2", "x := 1", "commit"), 1, "the end of the line"),
        (lines("begin", "x := 1", "maybe commit @ :1"), 3, "never learned"),
        (lines("begin", "x := 1", "maybe commit", "x == 1"), 4, "none after"),
        (lines("begin", "x := 1", "maybe commit", "begin", "commit"), 4, "none after"),
        (lines("begin", "x := 1", "maybe abort"), 3, "'commit' or a write"),
        (lines("[a] begin", "x := 1", "commit"), 1, "after a label"),
        (lines("x := 1 @ 1:4", "begin @ 2:", "commit @ :3"), 2, "to end no sooner"),
        (lines("x := 1", "begin @ 2:", "commit @ :3"), 2, "to end no sooner"),
        (lines("begin @ 2:", "commit @ :3", "begin", "abort", "x := 1 @ 1:4"), 1, "no later"),
        (ORDERED + "a -> c", 7, "last writes"),
        (ORDERED + "b -> c\nb -> d", 8, "a second write"),
        (ORDERED + "c -> d\nd -> c", 8, "a cycle"),
    ],
)
def test_what_has_no_meaning_is_refused(text, line, reason):
    with pytest.raises(InputError, match=reason) as caught:
        parse(text)
    assert caught.value.line == line

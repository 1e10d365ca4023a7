"""The verifier trusts nothing in a witness, and says what is wrong with it."""

import numpy as np
import pytest

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.errors import OutOfTimeError
from mmsat.evidence import Witness
from mmsat.formats import parse
from mmsat.kinds import INITIAL, NO_SOURCE, READ
from mmsat.model.catalogue import load_model, parse_model
from mmsat.trace.parts import select
from mmsat.verify import find_flaw

NO = NO_SOURCE
PASSING = "0: x := 1\n0: y := 1\n1: y == 1\n1: x == 1\n2: maybe x := 2"
SOURCES = [NO, NO, 1, 0, NO]
ORDER = [0, 1, 2, 3, 4]


def flaw(text, model, sources, *orders, omitted=()):
    loaded = parse_model(model) if " " in model else load_model(model)
    witness = Witness(buffers.ints_of(sources), list(map(buffers.ints_of, orders)), omitted)
    return find_flaw(parse(text), loaded, witness, Budget())


def test_a_valid_witness_has_no_flaw():
    assert flaw(PASSING, "sc", SOURCES, ORDER) is None
    assert flaw(PASSING, "sc", SOURCES, ORDER[:4], omitted=(4,)) is None


@pytest.mark.parametrize(
    ("sources", "orders", "omitted", "expected"),
    [
        (SOURCES[:4], [ORDER], (), "4 sources for 5 events"),
        ([*SOURCES, NO], [ORDER], (), "6 sources for 5 events"),
        ([NO, NO, 2**31 - 1, 0, NO], [ORDER], (), "line 3 can't have the source"),
        ([NO, NO, -(2**31), 0, NO], [ORDER], (), "line 3 can't have the source"),
        ([NO, NO, 0, 0, NO], [ORDER], (), "line 3 can't have the source"),
        ([NO, NO, NO, 0, NO], [ORDER], (), "line 3 can't have the source"),
        ([NO, NO, 1, INITIAL, NO], [ORDER], (), "line 4 can't have the source"),
        ([1, NO, 1, 0, NO], [ORDER], (), "line 1 can't have the source"),
        (SOURCES, [], (), "0 orders for 1 views"),
        (SOURCES, [ORDER, ORDER], (), "2 orders for 1 views"),
        (SOURCES, [ORDER[:4]], (), "4 events, and its view has 5"),
        (SOURCES, [[0, 1, 2, 3, 3]], (), "event 3 twice"),
        (SOURCES, [[0, 1, 2, 3, 5]], (), "event 5 twice, or outside"),
        (SOURCES, [[0, 1, 2, 3, -1]], (), "event -1 twice, or outside"),
        (SOURCES, [[0, 1, 2, 4]], (4,), "event 4 twice, or outside"),
        (SOURCES, [ORDER[:3]], (4, 4), "line 5 is omitted, but"),
        (SOURCES, [[0, 1, 2, 4]], (3,), "line 4 is omitted, but"),
        (SOURCES, [ORDER[:4]], (-1,), "event -1, which does not exist"),
        (SOURCES, [ORDER[:4]], (2**40,), "which does not exist"),
        (SOURCES, [[0, 1, 2, 4, 3]], (), "line 4 would not read from its source"),
        (SOURCES, [[1, 0, 2, 3, 4]], (), "line 1 is out of place for program order"),
    ],
)
def test_a_tampered_witness_is_rejected(sources, orders, omitted, expected):
    assert expected in flaw(PASSING, "sc", sources, *orders, omitted=omitted)


@pytest.mark.parametrize("order", [None, ORDER, np.arange(5), np.arange(10, dtype=np.int32)[::2]])
def test_an_order_that_is_no_array_of_ints_is_never_read(order):
    witness = Witness(buffers.ints_of(SOURCES), [order])
    with pytest.raises((TypeError, ValueError)):
        find_flaw(parse(PASSING), load_model("sc"), witness, Budget())


def test_a_pin_binds_the_source():
    text = "0: [a] x := 1\n0: x := 1\n1: [r] x == 1\na -> r"
    assert flaw(text, "sc", [NO, NO, 0], [0, 2, 1]) is None
    assert "line 3" in flaw(text, "sc", [NO, NO, 1], [0, 1, 2])


def test_views_that_need_not_agree_may_end_with_different_writes_of_the_final_value():
    text = "0: x := 1\n1: x := 1\nfinal x == 1"
    assert flaw(text, "pram", [NO, NO], [0, 1], [1, 0]) is None
    assert "different views" in flaw(text, "pc", [NO, NO], [0, 1], [1, 0])


def test_a_final_value_is_checked_even_without_events():
    trace = select(parse("0: x := 1\nfinal x == 1"), [])
    witness = Witness(buffers.ints(0, 0), [buffers.ints(0, 0)] * trace.thread_count)
    assert "final value of line 2" in find_flaw(trace, load_model("pram"), witness, Budget())


def test_only_a_plain_read_is_forwarded():
    model = "serialize all forwarding"
    assert flaw("0: x := 1\n0: x == 1", model, [NO, 0], [1, 0]) is None
    assert "line 2" in flaw("0: x := 1\n0: { x == 1; x := 2 }", model, [NO, 0], [1, 0])


def test_a_cycle_counts_only_if_it_passes_through_a_member():
    text = "0: x == 0 @ 5:6\n0: y == 0 @ 1:2\n1: x := 1"
    sources = [INITIAL, INITIAL, NO]
    assert flaw(text, "serialize W respecting (po | rt)+", sources, [2]) is None
    assert "out of place" in flaw(text, "serialize all respecting (po | rt)+", sources, [0, 1, 2])


def test_a_path_to_an_initial_write_is_a_flaw():
    model = "serialize W respecting (po-loc | superseded)+"
    assert "line 1" in flaw("0: x := 1\n0: x == 0", model, [NO, INITIAL], [0])


def test_a_thread_runs_only_after_it_is_woken():
    text, sources = "0: wait x 0 -> ok\n0: y := 1\n1: notify x 1 -> 1", [INITIAL, NO, NO]
    assert flaw(text, "sc", sources, [0, 2, 1]) is None
    assert "line 2 runs while its thread is waiting" in flaw(text, "sc", sources, [0, 1, 2])
    assert "line 3 would wake 0" in flaw(text, "sc", sources, [2, 0, 1])


@pytest.fixture(scope="module")
def large():
    """Enough views and events to use threads: each thread writes, and reads its last write."""
    threads, rounds = 64, 300
    lines = (f"{t}: x{t} := {n}\n{t}: x{t} == {n}\n" for n in range(rounds) for t in range(threads))
    trace = parse("".join(lines))
    events = np.arange(trace.size, dtype=np.int32)
    reads, thread = np.asarray(trace.kind) == READ, np.asarray(trace.thread)
    orders = [events[~reads | (thread == t)] for t in range(threads)]
    return trace, Witness(np.where(reads, events - 1, NO).astype(np.int32), orders)


@pytest.mark.parametrize("model", ["pc", "causal", "gpo+gdo+gwo"])
@pytest.mark.parametrize("view", [0, 1, 31, 63])
def test_a_flaw_in_any_one_of_many_large_views_is_found(large, model, view):
    trace, witness = large
    assert find_flaw(trace, load_model(model), witness, Budget()) is None
    orders = list(witness.orders)
    orders[view] = orders[view].copy()
    first, second = np.flatnonzero(np.asarray(trace.thread)[orders[view]] == 40)[:2]
    orders[view][[first, second]] = orders[view][[second, first]]
    assert find_flaw(trace, load_model(model), witness._replace(orders=orders), Budget())


def test_a_large_witness_honours_the_budget(large):
    trace, witness = large
    with pytest.raises(OutOfTimeError):
        find_flaw(trace, load_model("causal"), witness, Budget(0))

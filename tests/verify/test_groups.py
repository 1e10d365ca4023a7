"""The verifier on groups, pins on writes, unrecorded values and unknown memory."""

import itertools
import random

import pytest

from mmsat import buffers, load_model, parse
from mmsat.backends.solvers import resolve
from mmsat.budget import Budget
from mmsat.evidence import Count, Cycle, Reason, Refutation, Tally, Witness
from mmsat.kinds import DIFFERS, INITIAL, NO_SOURCE
from mmsat.verify import find_flaw, find_gap

NO = NO_SOURCE
SC = load_model("sc")
(VIEW,) = SC.views(2)
TORN = "0: x := 1\n0: y := 1\n1: x == 1\n1: y == 0"


def made(text, group=(), pin=(), unknown=False, unrecorded=()):
    trace = parse(text)
    trace.group, trace.pin = buffers.ints_of(group), buffers.ints_of(pin)
    trace.unknown_initial = bytearray([1] * trace.location_count * unknown)
    for read in unrecorded:
        trace.kind[read] |= DIFFERS
    return trace


def flaw(trace, sources, order, omitted=(), model=SC):
    witness = Witness(buffers.ints_of(sources), [buffers.ints_of(order)], omitted)
    return find_flaw(trace, model, witness, Budget())


def gap(trace, *lemmas):
    return find_gap(trace, SC, Refutation([*lemmas], resolve), Budget())


def test_a_group_takes_one_place_and_keeps_its_order():
    trace = made("0: x := 1\n0: y := 1\n1: z := 1\n1: w := 1", [0, 0, 2, 2])
    orders = itertools.permutations(range(4))
    valid = [order for order in orders if not flaw(trace, [NO] * 4, order, (), load_model("wmo"))]
    assert valid == [(0, 1, 2, 3), (2, 3, 0, 1)]


def test_a_group_is_omitted_whole_or_not_at_all():
    trace = made("0: x := 1\n0: maybe y := 1", [0, 0])
    trace.kind[0] = trace.kind[1]
    assert flaw(trace, [NO, NO], [], (0, 1)) is None
    assert "partly omitted" in flaw(trace, [NO, NO], [0], (1,))


def test_a_pinned_write_directly_follows_its_pin():
    trace = made("0: x := 1\n1: x := 2\n2: x := 3", pin=[NO, 0, NO])
    valid = [
        order for order in itertools.permutations(range(3)) if not flaw(trace, [NO] * 3, order)
    ]
    assert valid == [(0, 1, 2), (2, 0, 1)]


@pytest.mark.parametrize(
    ("text", "unrecorded", "is_valid"),
    [
        ("0: x == 5\n1: x == 5", (), True),
        ("0: x == 5\n1: x == 6", (), False),
        ("0: x == 5\n1: x == 5", (0,), True),
        ("0: x == 5\n1: x == 6\nfinal x == 6", (0,), True),
        ("0: x == 5\n1: x == 5\nfinal x == 6", (), False),
        ("0: x == 0\n1: x == 0\nfinal x == 7", (0, 1), True),
    ],
)
def test_all_that_see_unknown_memory_agree(text, unrecorded, is_valid):
    trace = made(text, unknown=True, unrecorded=unrecorded)
    assert (flaw(trace, [INITIAL] * 2, [0, 1]) is None) == is_valid
    assert (gap(trace, Count(Tally.SOURCES, [0, 1]), Count(Tally.FINALS, ())) is None) != is_valid


def test_updates_of_unrecorded_values_are_not_lost():
    trace = made("0: { x == 9; x := 1 }\n1: { x == 9; x := 2 }", unrecorded=(0, 1))
    assert flaw(trace, [INITIAL, 0], [0, 1]) is None
    assert "enough writes" in gap(trace, Count(Tally.UPDATES, [0, 1]))


def test_edges_meet_in_a_group():
    edges = [(Reason.SOURCE, (0, 2)), (Reason.OVERWRITTEN, (3, INITIAL, 1))]
    lemma = Cycle(VIEW, edges, {2: 0, 3: INITIAL})
    assert gap(made(TORN, [0, 0, 2, 2]), lemma) is None
    assert "breaks off" in gap(made(TORN, [0, 1, 2, 2]), lemma)


def test_random_cycles_refute_no_consistent_trace_with_groups():
    trace = made("0: x == 0\n0: x := 1\n0: y := 1\n1: x == 1\n1: y == 1", [0, 0, 0, 3, 3])
    rng, lemmas = random.Random(0), []
    reasons = [Reason.RULE, Reason.SOURCE, Reason.OVERWRITTEN, Reason.ASSUMED]
    for _ in range(3000):
        paths = [rng.choices(range(-1, 5), k=rng.randint(2, 3)) for _ in range(rng.randint(1, 2))]
        edges = [(rng.choice(reasons), (*path,)) for path in paths]
        lemma = Cycle(VIEW, edges, {0: INITIAL, 3: 1, 4: 2})
        lemmas += [lemma] * ("contradict" in gap(trace, lemma))
    assert len(lemmas) > 20
    assert gap(trace, *lemmas)

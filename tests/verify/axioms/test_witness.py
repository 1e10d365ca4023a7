"""The dense check accepts exactly the executions that satisfy the axioms."""

import random
from collections import Counter

import pytest
from candidates import Candidate, tiny_case
from hypothesis import settings
from random_cats import random_cat

import mmsat
from mmsat.budget import Budget
from mmsat.buffers import ints_of
from mmsat.errors import OutOfTimeError
from mmsat.evidence import Witness
from mmsat.kinds import INITIAL, NO_SOURCE
from mmsat.verify import find_flaw, raised_flags
from mmsat.verify.axioms.bounds import MAX_EVENTS
from mmsat.verify.axioms.witness import AxiomCheck
from mmsat.verify.flaw import FlawError

SC = mmsat.parse_model("acyclic po | rf | co | fr as sc")
N = NO_SOURCE


def flaw(text, sources, *orders, omitted=(), form=None, model=SC):
    witness = Witness(ints_of(sources), [*map(ints_of, orders)], omitted, form)
    return find_flaw(mmsat.parse(text), model, witness, Budget())


def passes(check, witness):
    try:
        check.check(witness)
    except FlawError:
        return False
    return True


@pytest.mark.parametrize("grouped", [False, True])
def test_it_agrees_with_sets_of_pairs_on_every_candidate_of_random_cases(grouped):
    rng, seen = random.Random(1), Counter()
    for _ in range(5 * settings().max_examples):
        text, trace, model, candidates = tiny_case(rng, grouped=grouped)
        check = AxiomCheck(trace, model, Budget())
        for candidate in candidates:
            expected = candidate.ends_right() and not candidate.broken(model)
            assert passes(check, candidate.witness()) == expected, text
            seen[expected] += 1
    assert min(seen[True], seen[False]) > 500


def sequential_run(rng, size):
    """Event `n` writes the value `n + 1`, or reads the latest write."""
    lines, sources, orders = [], {}, {0: [], 1: []}
    for event in range(size):
        x = event if event < 2 else rng.randrange(2)
        if event < 2 or rng.random() < 0.5:
            orders[x].append(event)
        else:
            sources[event] = orders[x][-1]
        operator = "==" if event in sources else ":="
        lines.append(f"{rng.randrange(8)}: x{x} {operator} {orders[x][-1] + 1}")
    return Candidate(mmsat.parse("\n".join(lines)), (), sources, orders)


@pytest.mark.parametrize("events", [61, 62, 63, 126])
def test_rows_may_take_several_words(events):
    rng, seen = random.Random(events), set()
    candidate = sequential_run(rng, events)
    trace = candidate.trace
    for _ in range(15):
        model = mmsat.parse_model(random_cat(rng))
        is_right = not candidate.broken(model)
        assert passes(AxiomCheck(trace, model, Budget()), candidate.witness()) == is_right
        seen.add(is_right)
    assert seen == {True, False}


def test_a_flag_is_raised_if_its_condition_holds_and_its_pair_shows_that():
    rng, seen = random.Random(2), Counter()
    while seen["pair"] < settings().max_examples // 3:
        text, trace, model, candidates = tiny_case(rng)
        for candidate in filter(Candidate.ends_right, candidates[:3] if model.flags else ()):
            relations = candidate.relations
            raised = raised_flags(trace, model, candidate.witness(), Budget())
            expected = [flag for flag in model.flags if relations.satisfies(flag.condition)]
            assert [flag for flag, _ in raised] == expected, text
            for flag, pair in raised:
                pairs = relations.of(flag.condition.relation)
                assert bool(pair) == flag.condition.negated
                assert not pair or pair in {(max(a, INITIAL), max(b, INITIAL)) for a, b in pairs}
                seen["pair"] += bool(pair)
            seen[bool(raised)] += 1
    assert min(seen[True], seen[False]) > 20


@pytest.mark.parametrize(
    ("text", "sources", "orders", "omitted", "expected"),
    [
        ("0: x := 1\n0: x == 0", [N, INITIAL], [[0]], (), "axiom 'sc' from line 1 to line 2"),
        ("0: x := 1\n0: x == 0", [N, 0], [[0]], (), "line 2 can't have the source"),
        ("0: { x == 1; x := 1 }", [0], [[0]], (), "line 1 can't have the source"),
        ("0: x := 0\n1: [a] x == 0\ninit -> a", [N, 0], [[0]], (), "line 2 can't have the source"),
        ("0: x := 1", [], [[0]], (), "0 sources for 1 events"),
        ("0: x := 1", [N], [], (), "0 orders"),
        ("0: x := 1", [N], [[0], [0]], (), "2 orders"),
        ("0: x := 1", [N], [[]], (), "line 1 is missing"),
        ("0: x := 1", [N], [[0, 0]], (), "line 1 is in the order twice"),
        ("0: x := 1", [N], [[0, 1]], (), "does not exist"),
        ("0: x := 1", [N], [[-1, 0]], (), "does not exist"),
        ("0: x := 1", [N], [[]], (0,), "is certain"),
        ("0: maybe x := 1", [N], [[0]], (0,), "though it is omitted"),
        ("0: maybe x := 1\n1: x == 1", [N, 0], [[]], (0,), "line 2 can't have the source"),
        ("0: x := 1\n1: x := 2\nfinal x == 1", [N, N], [[0, 1]], (), "final value of line 3"),
        ("0: maybe x := 1\nfinal x == 1", [N], [[]], (0,), "final value of line 2"),
    ],
)
def test_a_flaw_is_named(text, sources, orders, omitted, expected):
    assert expected in flaw(text, sources, *orders, omitted=omitted)


def test_of_the_orders_of_a_linear_form_only_the_writes_in_the_first_matter():
    text, form = "0: x := 1\n0: x == 1\n0: x := 2", mmsat.load_model("sc")
    assert flaw(text, [N, 0, N], [1, 0, 2], [2, 1], form=form) is None
    assert "axiom" in flaw(text, [N, 0, N], [2, 0, 1], [0, 1, 2], form=form)


def test_real_time_orders_what_ended_before_what_began():
    model = mmsat.parse_model("acyclic rt | fr")
    assert flaw("0: x := 1 @ 1:2\n1: x == 0 @ 2:4", [N, INITIAL], [0], model=model) is None
    assert flaw("0: x := 1 @ 1:2\n1: x == 0 @ 3:4", [N, INITIAL], [0], model=model)


def test_a_long_trace_runs_out_of_time_and_a_longer_one_is_not_tried():
    for size, error in ((500, OutOfTimeError), (MAX_EVENTS + 1, mmsat.UndecidedError)):
        witness = Witness(ints_of([N] * size), [ints_of(range(size))])
        with pytest.raises(error, match="timed out" if size == 500 else "at most 6,000 events"):
            find_flaw(mmsat.parse("0: x := 1\n" * size), SC, witness, Budget(0))

"""The engine on sized accesses, transactions and pins on writes, against the axioms themselves."""

import random
from collections import Counter

import pytest
from hypothesis import settings

from mmsat import buffers, load_model, parse, parse_model
from mmsat.backends import find_backend
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.order import engine
from mmsat.backends.lazy.order.engine import order_writes
from mmsat.backends.lazy.order.strategies import Strategy
from mmsat.backends.solvers import DEFAULT_SOLVER, resolve
from mmsat.budget import Budget
from mmsat.evidence import Refutation, Witness
from mmsat.kinds import ACCESS, INITIAL, NO_SOURCE, WRITE
from mmsat.model.catalogue import built_in_models
from mmsat.model.forms import linear_form, views_for
from mmsat.relations.sparse import causality
from mmsat.verify import find_flaw, find_gap

THOROUGHNESS = max(settings().max_examples // 400, 1)
SAT = find_backend("sat")
USERS_LEVELS = [
    "acyclic so | ww",
    "acyclic wr | ww\nirreflexive wr ; rw",
    "acyclic so | wr | ww\nirreflexive so ; rw",
    "acyclic wr | ww\nirreflexive so ; rw",
    "acyclic so | wr | ww\nirreflexive wr ; so? ; rw",
    "acyclic so | wr | ww\nirreflexive wr+ ; rw",
    "acyclic (so | wr) ; rw? | ww",
    "acyclic wr | ww | wr ; rw | ww ; rw",
    "acyclic (rt | wr | ww) ; rw?",
    "acyclic wr | ww | rw\nacyclic so | ww",
    "acyclic wr | ww\nacyclic so | wr | ww | rw",
    "acyclic (po | rf | co | fr) ; si",
    "irreflexive (so | wr | ww)+",
]
LEVELS = [
    *built_in_models(transactional=True).values(),
    *(parse_model(f"Transactions\n{axioms}") for axioms in USERS_LEVELS),
]
SIZED = [
    *map(load_model, ["sc", "tso", "pso", "wmo", "linearizable", "rvwmo"]),
    parse_model("serialize all respecting (po | rf)+"),
]


def history(rng, count, transactional, locations=3, staleness=0.2, longest=3):
    """Groups that run one at a time, but whose reads may be stale, and whose writes may be late."""
    rows, writes = [], {location: [INITIAL] for location in range(locations)}
    for time in range(count):
        thread, first = rng.randrange(2 + count // 8), len(rows)
        stamps = f" @ {10 * time}:{10 * time + rng.choice([5, 35])}"

        def some():
            return sorted(rng.sample(range(locations), rng.randint(1, min(longest, locations))))

        def read(location):
            older = rng.randint(0, 2) * (rng.random() < staleness)
            return writes[location][max(len(writes[location]) - 1 - older, 0)] + 1

        kind = rng.choice(["r", "w", "rw"] if transactional else ["r", "r", "w", "w", "u", "f"])
        mark = "" if transactional else rng.choice(["", "", "", " acq_rel"])
        lines = ["fence"] * (kind == "f")
        for x in some() + some()[: transactional and rng.random() < 0.2] if "r" in kind else ():
            lines.append(f"x{x} == {read(x)}")
        for x in some() if "w" in kind or kind == "u" else ():
            event, old = first + len(lines), writes[x][-1] + 1
            lines.append(f"x{x} := {event + 1}")
            lines[-1] = f"{{ x{x} == {old}; {lines[-1]} }}{mark}" if kind == "u" else lines[-1]
            late = len(writes[x]) > 1 and rng.random() < staleness / 2
            writes[x].insert(len(writes[x]) - late, event)
        rows += [(f"{thread}: {line}{stamps}", first) for line in lines]
    finals = [f"final x{x} == {w[-1] + 1}" for x, w in writes.items() if rng.random() < 0.1]
    trace = parse("\n".join([*(line for line, _ in rows), *finals]))
    trace.group, trace.transactional = buffers.ints_of([g for _, g in rows]), transactional
    if rng.random() < 0.4:
        trace.pin = buffers.ints(trace.size, NO_SOURCE)
        for order in writes.values():
            for at in range(rng.choice([1, 1, 2]), rng.randint(0, len(order))):
                if trace.kind[order[at]] & ACCESS == WRITE:
                    trace.pin[order[at]] = order[at - 1]
    return trace


def is_consistent(trace, model):
    """By the engine, whose evidence the verifier must accept."""
    form = views_for(model, trace)
    answer = order_writes(trace, form, Candidates(trace).sources, Budget(), DEFAULT_SOLVER)
    if isinstance(answer, Witness):
        assert find_flaw(trace, form, answer, Budget()) is None
        assert find_flaw(trace, model, answer._replace(form=form), Budget()) is None
    else:
        assert find_gap(trace, model, Refutation(answer.lemmas(), resolve), Budget()) is None
    return isinstance(answer, Witness)


@pytest.mark.parametrize("model", LEVELS + SIZED, ids=range(len(LEVELS + SIZED)))
def test_the_engine_agrees_with_the_whole_formula(model):
    rng, outcomes = random.Random(model.text), Counter()
    for _ in range(40 * THOROUGHNESS):
        trace = history(rng, rng.randint(3, 12), model in LEVELS, staleness=rng.random() / 2)
        expected = isinstance(SAT(trace, model, Budget()), Witness)
        assert is_consistent(trace, model) == expected
        outcomes[expected] += 1
    assert len(outcomes) == 2


@pytest.mark.parametrize("model", LEVELS[:8] + SIZED[:2], ids=lambda model: model.name)
def test_longer_searches_leave_evidence(model):
    rng = random.Random(model.text)
    for staleness in [0, 0.002, 0.02] * THOROUGHNESS:
        trace = history(rng, 300, model in LEVELS, rng.choice([4, 30]), staleness)
        assert is_consistent(trace, model) or staleness


@pytest.mark.parametrize("name", ["read-atomic", "transactional-causal"])
def test_the_verifier_takes_just_the_commit_orders_that_the_axioms_do(name):
    rng, model, outcomes = random.Random(name), load_model(name), Counter()
    weaker = parse_model("Transactions\nacyclic so | wr | ww")
    for round_ in range(200 * THOROUGHNESS):
        shape = (4, 90, 0.01, 90) if round_ % 20 == 0 else (rng.choice([5, 30]), 3, 0.1, 2)
        trace = history(rng, shape[0], True, *shape[1:])
        sources, form = Candidates(trace).sources, linear_form(model, trace)
        witness = order_writes(trace, views_for(weaker, trace), sources, Budget(), DEFAULT_SOLVER)
        if isinstance(witness, Witness) and trace.size <= 256:
            is_valid = find_flaw(trace, model, witness._replace(form=form), Budget()) is None
            assert (find_flaw(trace, form, witness, Budget()) is None) == is_valid
            assert is_consistent(trace, model) or not is_valid
            outcomes[is_valid] += 1
    assert min(outcomes[True], outcomes[False]) >= 10


def test_an_order_that_may_tear_a_group_is_no_view():
    model = parse_model("acyclic po | rf | co | fr as torn\nacyclic (rf | co) ; si")
    assert "torn" in linear_form(model, history(random.Random(0), 9, False))


@pytest.mark.parametrize("name", ["serializable", "snapshot-isolation"])
def test_trying_sessions_changes_no_verdict(name, monkeypatch):
    rng, model, outcomes = random.Random(name), load_model(name), Counter()
    for _ in range(60 * THOROUGHNESS):
        trace = history(rng, 16, True, 6, rng.random() / 4, 2)
        expected = is_consistent(trace, model)
        with monkeypatch.context() as patch:
            patch.setattr(
                engine, "strategies_for", lambda *_: (Strategy(sessions=True), Strategy())
            )
            assert is_consistent(trace, model) == expected
        outcomes[expected, is_consistent(trace, load_model(f"strong-session-{name}"))] += 1
    assert len(outcomes) == 3


@pytest.mark.parametrize("name", ["rvwmo", "armv8"])
def test_writes_alone_are_not_torn(name):
    halves = "0: x := 1\n0: y := 1\n1: x := 2\n1: y := 2\nfinal x == 1\nfinal y == 2\n"
    trace = parse(halves + "".join(f"2: z := {value}\n" for value in range(1, 2000)))
    assert is_consistent(trace, load_model(name))
    trace.group = buffers.ints_of([0, 0, 2, 2, *range(4, trace.size)])
    assert not is_consistent(trace, load_model(name))


@pytest.mark.parametrize("model", LEVELS[:8], ids=lambda model: model.name)
def test_a_form_serves_a_part_that_has_no_groups_left(model):
    rng = random.Random(model.name)
    form = linear_form(model, history(rng, 9, True))
    for _ in range(20 * THOROUGHNESS):
        trace = history(rng, 6, True, longest=2)
        trace.group = buffers.ints(0, 0)
        answer = order_writes(trace, form, Candidates(trace).sources, Budget(), DEFAULT_SOLVER)
        assert isinstance(answer, Witness) == is_consistent(trace, model)
        if isinstance(answer, Witness):
            assert find_flaw(trace, form, answer, Budget()) is None
        else:
            assert find_gap(trace, form, Refutation(answer.lemmas(), resolve), Budget()) is None


def test_causal_clocks_that_stop_early_change_no_verdict(monkeypatch):
    rng, model, outcomes = random.Random(0), load_model("transactional-causal"), Counter()
    for _ in range(12 * THOROUGHNESS):
        trace = history(rng, 900, True, rng.choice([100, 300]), rng.choice([0.002, 0.02]), 2)
        for event in range(trace.size):  # short sessions
            trace.thread[event] = trace.group[event] * trace.thread_count // trace.size
        stopped = is_consistent(trace, model)
        with monkeypatch.context() as patch:
            patch.setattr(causality, "_FEW_SESSIONS", trace.size)
            assert is_consistent(trace, model) == stopped
        outcomes[stopped] += 1
    assert len(outcomes) == 2

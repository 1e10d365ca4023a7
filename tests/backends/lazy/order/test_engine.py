import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from corpus import MODELS

import mmsat
from mmsat.backends import find_backend
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.order import engine
from mmsat.backends.lazy.order.strategies import strategies_for
from mmsat.backends.solvers import DEFAULT_SOLVER, Solver
from mmsat.budget import Budget
from mmsat.errors import TangledError
from mmsat.evidence import Conflict, Witness
from mmsat.explain.piece import around
from mmsat.kinds import NO_SOURCE, READ, WRITE
from mmsat.trace.parts import select
from mmsat.trace.written import hash_of
from mmsat.workloads.machines import Shape, simulate


def near_miss(machine, seed, **shape):
    """A machine's trace in which one read returns another write to its location."""
    lines = simulate(machine, Shape(seed=seed, **shape)).splitlines()
    rng = random.Random(seed)
    reads = [at for at, line in enumerate(lines) if " == " in line and "{" not in line]
    at = rng.choice(reads)
    head, _, value = lines[at].partition(" == ")
    location = head.split()[-1]
    values = [line.split()[-1] for line in lines if f": {location} := " in line]
    nearby = sorted(values, key=lambda other: abs(int(other) - int(value)))[:4]
    lines[at] = f"{head} == {rng.choice(nearby or [value])}"
    return mmsat.parse("\n".join(lines))


def order_writes(trace, model, sources=None):
    sources = Candidates(trace).sources if sources is None else sources
    return engine.order_writes(trace, mmsat.load_model(model), sources, Budget(), DEFAULT_SOLVER)


@pytest.mark.parametrize("model", ["sc", "tso", "causal", "pc", "ra", "sra", "gpo+gdo+gwo"])
def test_every_strategy_gives_the_verdict_of_smt(model, monkeypatch):
    verdicts = set()
    for seed in range(10):
        trace = near_miss("sc", seed, ops=70, threads=5, locations=3, rmws=0.1)
        expected = mmsat.check(trace, model, backend="smt").verdict
        verdicts.add(expected)
        loaded = mmsat.load_model(model)
        for strategy in strategies_for(loaded.families[0], loaded.agreeing, False, True):
            monkeypatch.setattr(engine, "strategies_for", lambda *_, only=strategy: (only,))
            assert mmsat.check(trace, model).verdict == expected, (seed, strategy)
    assert verdicts == {"consistent", "inconsistent"}


@pytest.mark.parametrize(
    "shape",
    [
        {"threads": 128, "locations": 500},
        {"threads": 128, "locations": 2},
        {"threads": 16, "locations": 16, "burst": 1000},
        {"threads": 32, "locations": 200, "skew": 50, "rmws": 0.2, "fences": 0.1},
    ],
    ids=str,
)
def test_shapes_that_mislead_the_first_guess_are_decided_both_ways(shape):
    for bug, verdict in [(False, "consistent"), (True, "inconsistent")]:
        trace = mmsat.parse(simulate("sc", Shape(ops=40_000, bug=bug, **shape)))
        assert mmsat.check(trace, "sc").verdict == verdict


def test_the_solver_repairs_what_no_single_flip_can(monkeypatch):
    calls = []
    solve = Solver.solve
    monkeypatch.setattr(Solver, "solve", lambda *args: calls.append(solve(*args)) or calls[-1])
    trace = mmsat.parse(simulate("sc", Shape(ops=20_000, threads=64, locations=32)))
    assert mmsat.check(trace, "sc").verdict == "consistent"
    assert True in calls


def test_the_solver_refutes_what_no_forced_order_does():
    # Whichever way the two writes to x and the two to y go, the four readers close a cycle.
    lines = []
    for location in "xy":
        other = "y" if location == "x" else "x"
        for value in (1, 2):
            lines += [f"w{location}{value}: {location} := {value}"]
            lines += [f"w{location}{value}: {location}{value}done := 1"]
            lines += [f"r{location}{value}: {other}{v}done == 1" for v in (1, 2)]
            lines += [f"r{location}{value}: {location} == {value}"]
    trace = mmsat.parse("\n".join(lines))
    assert mmsat.check(trace, "sc", backend="reference").verdict == "inconsistent"
    assert sorted(order_writes(trace, "sc").suspects()) == list(range(len(trace)))


@pytest.mark.parametrize("model", MODELS)
def test_suspects_and_their_sources_are_inconsistent_alone(model):
    trace = mmsat.parse(simulate("sc", Shape(ops=20_000, locations=40, misread=True)))
    piece = around(trace, order_writes(trace, model).suspects())
    assert len(piece.items) < len(trace) // 10
    assert mmsat.check(piece.subtrace(), model).verdict == "inconsistent"


def test_a_read_without_a_source_is_unconstrained():
    trace = mmsat.parse("0: x := 1\n0: x := 2\n1: x == 2\n1: x == 1")
    sources = Candidates(trace).sources
    assert isinstance(order_writes(trace, "sc", sources), Conflict)
    sources[3] = NO_SOURCE
    assert not isinstance(order_writes(trace, "sc", sources), Conflict)


def test_each_view_may_end_with_its_own_write_of_the_final_value():
    text = "0: x := 1\n0: x := 2\n1: x := 1\n2: x := 1\n2: x := 3\nfinal x == 1\n"
    assert mmsat.check(mmsat.parse(text), "sc").verdict == "consistent"
    assert mmsat.check(mmsat.parse(text + "1: x := 4"), "sc").verdict == "inconsistent"


def test_a_cycle_outside_the_view_is_no_conflict():
    model = mmsat.parse_model("serialize all respecting [F] ; (po | rf)+ ; [F]")
    trace = mmsat.parse("0: x == 1\n0: y := 1\n0: sync\n1: y == 1\n1: x := 1")
    with pytest.raises(TangledError):
        order_writes(trace, model)
    assert mmsat.check(trace, model).verdict == "consistent"


def test_values_are_told_apart_by_location_and_by_all_64_bits():
    values = [1 << bit for bit in range(64)]
    writes = [f"0: {location} := {value}" for location in "xy" for value in values]
    trace = mmsat.parse("\n".join(writes + [line.replace(":=", "==") for line in writes]))
    candidates = Candidates(trace)
    reads = [event for event in range(len(trace)) if trace.kind[event] & (READ | WRITE) == READ]
    assert [candidates.sources[read] for read in reads] == list(range(len(writes)))


@pytest.mark.parametrize("stride", [1, 1 << 32, 1 << 32 | 1, 0x0001_0001_0001_0001])
def test_patterned_values_spread_over_a_table(stride):
    assert len({hash_of(0, index * stride) >> 52 for index in range(1024)}) > 700


@pytest.mark.parametrize("model", ["sc", "tso", "cache"])
def test_a_run_of_writes_moves_before_a_much_read_one_in_a_few_conflicts(model):
    lines = ["0: x := 1", *["1: x == 1"] * 500, *(f"2: x := {n}" for n in range(2, 500))]
    trace = mmsat.parse("\n".join([*lines, "2: x == 1"]))
    budget = Budget()
    assert isinstance(find_backend("lazy")(trace, mmsat.load_model(model), budget), Witness)
    assert budget.clauses <= 4


def test_a_cancelled_budget_stops_a_large_search():
    trace = mmsat.parse(simulate("sc", Shape(ops=100_000)))
    budget = Budget(progress=lambda done: setattr(budget, "cancelled", True))
    with pytest.raises(mmsat.UndecidedError, match="cancelled"):
        find_backend("lazy")(trace, mmsat.load_model("pram"), budget)


@pytest.mark.parametrize("model", ["pram", "pc"])
def test_many_short_views_watch_the_clock(model):
    trace = mmsat.parse("\n".join(f"t{thread}: x := {thread + 1}" for thread in range(1000)))
    with pytest.raises(mmsat.UndecidedError, match="timed out"):
        find_backend("lazy")(trace, mmsat.load_model(model), Budget(0))


def test_the_c_stack_does_not_grow_with_the_agreeing_views():
    trace = mmsat.parse("\n".join(f"t{thread}: x := {thread + 1}" for thread in range(20_000)))
    usual = threading.stack_size(1 << 18)
    try:
        with ThreadPoolExecutor(1) as pool:
            witness = pool.submit(order_writes, select(trace, [0, 1]), "pc").result()
    finally:
        threading.stack_size(usual)
    assert [list(order) for order in witness.orders] == [[0, 1]] * 20_000


@pytest.mark.parametrize("model", ["sc", "tso", "pso", "wmo", "causal", "pc", "ra", "gdo"])
def test_a_write_that_its_thread_overwrites_is_never_tried_as_the_final_one(model):
    text = "0: x := 1\n" * 200 + "0: x := 2\nfinal x == 1\n"
    for more, answer in [("", Conflict), ("1: x := 1", Witness)]:
        budget = Budget()
        found = find_backend("lazy")(mmsat.parse(text + more), mmsat.load_model(model), budget)
        assert isinstance(found, answer)
        assert budget.clauses <= 4


@pytest.mark.parametrize("rule", ["[R] ; po", "po ; [R & W]", "(po ; rf)+", "po ; po"])
def test_an_overwritten_write_may_be_final_where_writes_may_swap(rule):
    model = mmsat.parse_model(f"serialize all respecting {rule}")
    trace = mmsat.parse("0: x := 1\n0: x := 1\n0: x := 2\nfinal x == 1")
    assert mmsat.check(trace, model).verdict == "consistent"


def test_too_many_views_of_too_many_events_are_unknown_at_once():
    trace = mmsat.parse("\n".join(f"{thread}: x := {thread + 1}" for thread in range(40_000)))
    assert "40,000 views of 40,000 events" in mmsat.check(trace, "pc").reason

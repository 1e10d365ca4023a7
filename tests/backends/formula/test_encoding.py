import random

import pytest
from strategies import ALL_FEATURES, random_model, random_trace

from mmsat.backends import encoding_of, find_backend, sat
from mmsat.backends.formula import clauses, elimination
from mmsat.backends.formula.clauses import Clauses
from mmsat.backends.formula.encoding import Formula
from mmsat.backends.formula.exports import AS_CLAUSES
from mmsat.backends.solvers import DEFAULT_SOLVER, Solver
from mmsat.budget import Budget
from mmsat.decide import decide, refusal
from mmsat.errors import InputError, UndecidedError
from mmsat.formats import parse
from mmsat.model.catalogue import load_model, parse_model
from mmsat.workloads.machines import simulate
from mmsat.workloads.shape import Shape


def encoded(trace, model, encoding, simplify=True):
    return AS_CLAUSES[encoding](Formula(trace, model, Budget(), simplify))


def unsimplified(encoding):
    def backend(trace, model, budget):
        return sat.solve(encoded(trace, model, encoding, simplify=False), DEFAULT_SOLVER, budget)

    return backend


def simulated(machine, **shape):
    return parse(simulate(machine, Shape(**shape)))


@pytest.mark.parametrize("encoding", AS_CLAUSES)
def test_the_formula_is_exact_with_and_without_fixed_pairs(encoding):
    rng, seen = random.Random(encoding), set()
    backends = find_backend("reference"), find_backend(f"sat-{encoding}"), unsimplified(encoding)
    for _ in range(300):
        trace = parse(random_trace(rng, ALL_FEATURES))
        model = parse_model(random_model(rng, one_view=trace.waits))
        if not refusal(trace, model):
            (verdict,) = {decide(trace, model, each, Budget()).verdict for each in backends}
            seen.add(verdict)
    assert seen == {"consistent", "inconsistent"}


def test_fixing_pairs_leaves_a_small_share_of_the_variables():
    trace, model = simulated("sc", ops=100), load_model("sc")
    small, full = (encoded(trace, model, "triples", simplify) for simplify in (True, False))
    assert full.variable_count == 100 * 99 // 2
    assert small.variable_count < full.variable_count / 4


def test_elimination_takes_a_few_clauses_for_each_event_of_a_long_run():
    trace = simulated("sc", ops=3000, threads=8, locations=16)
    assert encoded(trace, load_model("sc"), "elimination").clause_count < 20 * trace.size
    assert decide(trace, load_model("sc"), find_backend("sat"), Budget()).verdict == "consistent"


@pytest.mark.parametrize("encoding", AS_CLAUSES)
@pytest.mark.parametrize("model", ["sc", "pc", "gdo", "sra"])
def test_the_counts_are_those_of_the_clauses(model, encoding):
    cnf = encoded(simulated("sc", ops=30, values=3), load_model(model), encoding)
    stated = list(cnf.clauses())
    assert len(stated) == cnf.clause_count
    assert max(abs(literal) for clause in stated for literal in clause) <= cnf.variable_count


@pytest.mark.parametrize(
    ("model", "shape", "things"),
    [
        ("sc", {"ops": 21_000}, "events"),
        ("pram", {"ops": 2000, "threads": 200}, "events in all views"),
        ("sc", {"ops": 1500, "values": 2, "locations": 1}, "clauses"),
        ("causal", {"ops": 1500, "values": 2}, "clauses"),
        ("sc", {"ops": 2000, "threads": 200, "locations": 2000}, "pairs"),
        ("sc", {"ops": 600, "threads": 100, "locations": 600}, "transitivity"),
    ],
)
def test_too_large_a_formula_is_refused_with_its_size(model, shape, things):
    with pytest.raises(UndecidedError, match=f"too large to encode up front: [0-9,]+ {things}"):
        encoded(simulated("sc", **shape), load_model(model), "triples")


def test_elimination_stops_at_its_limit(monkeypatch):
    monkeypatch.setattr(elimination, "MAX_SHORTCUTS", 100)
    with pytest.raises(UndecidedError, match=r"too large .* transitivity"):
        encoded(simulated("sc", ops=100, values=3), load_model("sc"), "elimination")


def test_a_backends_name_chooses_its_encoding():
    names = "sat", "SAT-triples:minisat22", "dimacs:my-solver", "smt", "lazy-lazy", "reference"
    found = ["elimination", "triples", "elimination", "difference", "lazy", None]
    assert [*map(encoding_of, names)] == found
    with pytest.raises(InputError, match="expected one of: smt, smt-difference"):
        find_backend("smt-triples")


def test_clauses_that_no_estimate_foresaw_meet_the_limit_too(monkeypatch):
    monkeypatch.setattr(clauses, "MAX_CLAUSES", 1000)
    with pytest.raises(UndecidedError, match="too large"):
        Clauses(Budget()).at_most(50, range(1, 200))


@pytest.mark.parametrize("limit", range(5))
def test_the_counter_allows_exactly_the_sets_within_its_limit(limit):
    stated = Clauses(Budget())
    literals = [stated.variable("any") for _ in range(4)]
    stated.at_most(limit, literals)
    with Solver(DEFAULT_SOLVER, Budget()) as solver:
        solver.add(stated.stated)
        for chosen in range(16):
            values = [v if chosen >> v - 1 & 1 else -v for v in literals]
            assert solver.solve(values) == (chosen.bit_count() <= limit)

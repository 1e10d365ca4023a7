import random
from collections import Counter

import corpus
import pytest
from random_cats import EVERY_ARCHITECTURE, random_cat, realistic_cat
from strategies import random_trace

from mmsat.backends import find_backend, sat
from mmsat.backends.formula.encoding import Formula
from mmsat.backends.formula.exports import AS_CLAUSES
from mmsat.backends.solvers import DEFAULT_SOLVER
from mmsat.budget import Budget
from mmsat.decide import refusal
from mmsat.errors import UndecidedError
from mmsat.evidence import Conflict
from mmsat.formats import parse
from mmsat.model.catalogue import load_model, parse_model
from mmsat.trace.preparing import prepare
from mmsat.verify import find_flaw
from mmsat.workloads.machines import simulate
from mmsat.workloads.shape import Shape

TSO = """
acyclic (po \\ W * R) | fencerel(F) | rfe | co | fr
acyclic po-loc | rf | co | fr
"""


def unsimplified(trace, model, budget):
    cnf = AS_CLAUSES["elimination"](Formula(trace, model, budget, simplify=False))
    return sat.solve(cnf, DEFAULT_SOLVER, budget)


SAT, SMT, REFERENCE = map(find_backend, ("sat", "smt", "reference"))


def verdict(backend, trace, model):
    """The backend's own word, which nothing but a check of its witness follows."""
    prepared = prepare(trace, model.architecture.ignored, model.architecture.splits)
    trace = prepared.trace if prepared else trace
    answer = backend(trace, model, Budget())
    if isinstance(answer, Conflict):
        return "inconsistent"
    return find_flaw(trace, model, answer, Budget()) or "consistent"


@pytest.mark.parametrize("cat", [random_cat, realistic_cat])
def test_the_formula_is_exact_for_random_axioms(cat):
    rng, seen = random.Random(1), Counter()
    for number in range(500):
        model = parse_model(cat(rng, rng.choice(EVERY_ARCHITECTURE)))
        trace = parse(text := random_trace(rng, events=6, locations=2))
        if not refusal(trace, model):
            backends = [REFERENCE, SAT, unsimplified] + [SMT] * (number % 10 == 0)
            found = {verdict(backend, trace, model) for backend in backends}
            assert len(found) == 1, model.text + text
            seen.update(found)
    assert min(seen["consistent"], seen["inconsistent"]) > 30


@pytest.mark.parametrize("backend", [SAT, unsimplified, SMT], ids=["sat", "unsimplified", "smt"])
@pytest.mark.parametrize(
    "recursion",
    [
        "let r = (rf | both)+",
        "let rec r = rf | s ; both and s = r",
        "let rec r = rf | (all \\ (all \\ r)) ; both",
        "let rec r = rf | all \\ (all \\ (r ; both))+",
        "let rec r = all \\ (all \\ s | both)+ and s = rf | s ; both | r",
    ],
)
def test_a_recursion_that_must_hold_is_its_least_solution(backend, recursion):
    """The reads lead to each other, so each would be a fine reason for the other."""
    trace = parse("0: x := 1\n1: x := 1\n2: x == 1\n2: x == 1")
    given = f"let both = po | po^-1 and all = (W \\ IW) * R\n{recursion}\nempty all \\ r\n"
    one_source = "empty po \\ (rf^-1 ; rf)"
    assert verdict(backend, trace, parse_model(given)) == "consistent"
    assert verdict(backend, trace, parse_model(given + one_source)) == "inconsistent"


def test_a_read_has_one_source_where_more_would_help():
    trace, model = parse("0: x := 1\n1: x := 1\n2: x == 1"), "empty (W \\ IW) * R \\ rf"
    assert verdict(SAT, trace, parse_model(model)) == "inconsistent"


@pytest.mark.parametrize(("name", "file"), [("rvwmo", "riscv"), ("power", "ppc"), ("rc11", "rc11")])
@pytest.mark.parametrize("backend", ["sat", "smt"])
def test_herd_s_models_give_herd_s_verdicts(backend, name, file):
    model = load_model(corpus.public(f"cat/{file}.cat"))
    cases = [case for case in corpus.marked() if case.model == name]
    assert cases
    for case in cases:
        assert verdict(find_backend(backend), case.trace, model) == case.verdict, case.text


def test_longer_runs_get_the_verdicts_of_the_same_model_as_views():
    """Long enough for several words to a row, and for orders that are only chordal."""
    axioms, views, seen = parse_model(TSO), load_model("tso"), set()
    for seed in range(24):
        shape = Shape(ops=90, threads=4, locations=4, values=seed % 2 * 12, fences=0.1, seed=seed)
        trace = parse(simulate("pso", shape))
        seen.add(expected := verdict(find_backend("lazy"), trace, views))
        assert verdict(SAT, trace, axioms) == expected, seed
    assert seen == {"consistent", "inconsistent"}


def test_propagation_leaves_a_small_share_of_the_clauses():
    trace, model = parse(simulate("tso", Shape(ops=100))), parse_model(TSO)
    small, full = (Formula(trace, model, Budget(), simplify) for simplify in (True, False))
    assert len(small.clauses.stated) < len(full.clauses.stated) / 4


def test_too_many_terms_on_too_many_events_are_refused():
    model = parse_model("acyclic " + " ; ".join(f"(po{' ; rf' * n})+" for n in range(110)))
    with pytest.raises(UndecidedError, match="bits of relations"):
        Formula(parse(simulate("sc", Shape(ops=4900))), model, Budget())

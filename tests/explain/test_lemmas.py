"""The prover under axioms, on whole traces, held against the verifier."""

import random

import pytest
from candidates import tiny_case
from confront import taken
from corpus import marked

from mmsat import load_model
from mmsat.backends.solvers import resolve
from mmsat.budget import Budget
from mmsat.errors import ConsistentError
from mmsat.evidence import Refutation
from mmsat.explain.lemmas import lemmas_of
from mmsat.explain.prover import prove
from mmsat.formats import parse
from mmsat.model.catalogue import parse_model
from mmsat.verify import find_gap


def is_refuted(trace, model):
    """By lemmas that the verifier accepts."""
    try:
        proof = prove(trace, model, Budget())
    except ConsistentError:
        return False
    refutation = Refutation(lemmas_of(proof, trace, model), resolve)
    assert find_gap(trace, model, refutation, Budget()) is None
    return True


def test_the_prover_refutes_just_what_herd_does():
    for case in marked():
        model = load_model(case.model)
        refuted = is_refuted(taken(case.trace, model), model)
        assert refuted == (case.verdict == "inconsistent"), case.text


def test_under_random_axioms_it_refutes_just_the_traces_that_have_no_execution():
    rng = random.Random(11)
    for _ in range(400):
        text, trace, model, every = tiny_case(rng)
        allowed = any(each.ends_right() and not each.broken(model) for each in every)
        assert is_refuted(trace, model) != allowed, text


@pytest.mark.parametrize(
    ("axioms", "text"),
    [
        ("~empty W \\ IW\nempty W \\ IW", "0: x == 0\n0: maybe x := 1"),
        ("~acyclic co", "0: x := 1\n1: maybe x := 2"),
        ("empty co \\ (co ; co) \\ IW * _", "0: x := 1\n1: x := 2\n2: x := 3"),
        ("empty 0", "0: x := 1\n1: x := 2\nfinal x == 1\nfinal x == 2"),
    ],
)
def test_what_an_execution_lacks_can_be_what_refutes_it(axioms, text):
    assert is_refuted(parse(text), parse_model(axioms))


def test_a_derivation_that_doubles_at_each_name_is_given_up():
    names = [f"let r{n + 1} = r{n} ; r{n}" for n in range(40)]
    model = parse_model("\n".join(["let r0 = loc", *names, "irreflexive r40"]))
    assert prove(parse("0: x := 1"), model, Budget()) is None

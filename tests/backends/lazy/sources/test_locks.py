"""The lock lemma: found by the search, and checked by the verifier."""

import random
from collections import Counter

import pytest
from strategies import random_model

from mmsat import check, parse
from mmsat.backends import find_backend
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.sources.locks import refute_by_locks
from mmsat.backends.lazy.sources.meter import Meter
from mmsat.backends.lazy.sources.problem import Problem
from mmsat.backends.solvers import resolve
from mmsat.budget import Budget
from mmsat.evidence import Conflict, Count, Refutation, Tally
from mmsat.model.catalogue import built_in_models, load_model, parse_model
from mmsat.verify import find_gap
from mmsat.workloads import programs
from mmsat.workloads.shape import Shape

KEEP_WRITES_IN_ORDER = {"sc", "tso", "pc", "pram", "causal", "ra", "sra", "gpo"} | {
    name for name in built_in_models() if name.startswith("gpo+")
}


def section(thread, *accesses):
    lines = ("{ l == 0; l := 1 }", *accesses, "l := 0")
    return "".join(f"{thread}: {line}\n" for line in lines)


LOST_UPDATE = section(0, "n == 0", "n := 1") + section(1, "n == 0", "n := 2") + section(2)


def refutation(text, model):
    trace = parse(text)
    problem = Problem(trace, model, Candidates(trace), Budget(), "glucose4", Meter())
    return refute_by_locks(problem)


@pytest.mark.parametrize("name", sorted(built_in_models().keys() - {"linearizable"}))
@pytest.mark.parametrize("interleaved", [False, True])
def test_a_broken_lock_is_decided_under_every_model(name, interleaved):
    text = programs.simulate("lock", Shape(ops=1200, bug=True, interleaved=interleaved))
    result = check(parse(text), name, timeout=20)
    assert result.verdict == ("inconsistent" if name in KEEP_WRITES_IN_ORDER else "consistent")
    assert result.checked


@pytest.mark.parametrize(
    ("change", "flaw"),
    [
        (LOST_UPDATE + "3: l := 0\n", "frees a lock that it does not hold"),
        (LOST_UPDATE + "3: l := 1\n", "takes a lock without an update"),
        (LOST_UPDATE.replace("2: l := 0", "2: maybe l := 0"), "uncertain"),
        (LOST_UPDATE.replace("1: { l == 0; l := 1 }", "1: { l == 0; l := 0 }"), "does not hold"),
    ],
)
def test_the_lemma_is_refused_where_the_location_is_no_lock(change, flaw):
    model = load_model("sc")
    proof = Refutation(refutation(LOST_UPDATE, model).lemmas(), resolve)
    assert find_gap(parse(LOST_UPDATE), model, proof, Budget()) is None
    assert flaw in find_gap(parse(change), model, proof, Budget())


def test_a_rule_that_holds_of_one_handover_proves_nothing_of_a_chain():
    model = parse_model(
        "for each location x\n serialize x\n respecting po\n respecting po ; rf ; po\nagreeing"
    )
    assert check(parse(LOST_UPDATE.removesuffix(section(2))), model).verdict == "inconsistent"
    assert check(parse(LOST_UPDATE), model, backend="reference").verdict == "consistent"
    assert refutation(LOST_UPDATE, model) is None


def test_a_rule_cannot_overlook_a_read_of_the_lock():
    model = parse_model(
        "let next = po-loc \\ (po-loc ; [R] ; po-loc)\n"
        "acyclic po-loc | rf | co | fr\n"
        "acyclic (po ; [W] ; next ; [W] ; po) | rfe | co | fr"
    )
    start = "0: x := 1\n" + section(0) + "0: y := 1\n1: y == 1\n"
    elsewhere, looks = (parse(start + section(1, r) + "1: x == 0") for r in ("z == 0", "l == 1"))
    assert check(looks, model, backend="sat").verdict == "consistent"
    lemmas = [*find_backend("lazy")(elsewhere, model, Budget()).lemmas(), Count(Tally.LOCK, [1, 5])]
    assert find_gap(elsewhere, model, Refutation(lemmas, resolve), Budget()) is None
    assert "rest of a lock" in find_gap(looks, model, Refutation(lemmas, resolve), Budget())


def test_whatever_it_refutes_is_inconsistent():
    rng, found = random.Random(0), Counter()
    views = [m for m in built_in_models().values() if not m.axioms and m.name != "linearizable"]
    for _ in range(400):
        text = ""
        for value in range(1, 5):
            reads = rng.sample([f"{x} == {rng.randrange(value)}" for x in "ab"], rng.randrange(2))
            writes = [f"a := {value}", f"b := {value}"]
            text += section(rng.randrange(3), *reads, *writes)
        model = rng.choice(views) if rng.random() < 0.5 else parse_model(random_model(rng))
        if "rt" not in model.text and refutation(text, model):
            found[type(find_backend("sat")(parse(text), model, Budget()))] += 1
    assert found.keys() == {Conflict}
    assert found[Conflict] >= 10

from itertools import combinations, product

import pytest

import mmsat.checking
from mmsat.bench.reduction import three_sat_trace
from mmsat.bench.suites import SUITES, litmus_trace
from mmsat.formats import parse


def verdict(text, model="sc"):
    return mmsat.checking.check(parse(text), model, backend="sat").verdict


@pytest.mark.parametrize("name", SUITES)
def test_the_seed_alone_decides_a_suite(name):
    first, again, other = ([case.digest for case in SUITES[name](seed)] for seed in (1, 1, 2))
    assert first == again != other


def test_the_reduction_is_consistent_exactly_when_the_clauses_are_satisfiable():
    pool = [[1, 2], [1, -2], [-1, 2], [-1, -2], [1], [-2]]
    for clauses in [*combinations(pool, 3), *combinations(pool, 4)]:
        assignments = map(set, product((1, -1), (2, -2)))
        holds = any(all(true & set(clause) for clause in clauses) for true in assignments)
        assert (verdict(three_sat_trace(2, clauses)) == "consistent") == holds


def test_every_litmus_cycle_is_forbidden_and_only_just():
    for links in product(("rf", "fr", "co"), repeat=3):
        text = litmus_trace(links, [False] * 3)
        assert (verdict(text), verdict(text, "cache")) == ("inconsistent", "consistent")

import random
from itertools import product

import pytest

from mmsat.relations.dense.masks import bits, cover, mask_of
from mmsat.relations.dense.matrix import from_rows

SIZES = pytest.mark.parametrize("size", [0, 1, 9, 63, 64, 65, 128, 150])


def matrix(size, pairs):
    return from_rows([mask_of(b for a, b in pairs if a == node) for node in range(size)])


def pairs_of(matrix):
    return {(a, b) for a, row in enumerate(matrix.rows()) for b in bits(row)}


def some_pairs(rng, size):
    count = int(size * rng.choice([0.5, 1, 1.5]))
    return {
        (rng.randrange(size), rng.choice([rng.randrange(size), size - 1])) for _ in range(count)
    }


@SIZES
def test_each_operator_is_that_of_sets_of_pairs(size):
    rng = random.Random(size)
    for _ in range(10):
        p, q = some_pairs(rng, size), some_pairs(rng, size)
        starts, ends = {a for a, _ in p}, {a for a, _ in q}
        left, right = matrix(size, p), matrix(size, q)
        assert pairs_of(left.union(right)) == p | q
        assert pairs_of(left.intersection(right)) == p & q
        assert pairs_of(left.difference(right)) == p - q
        assert pairs_of(left.inverse()) == {(b, a) for a, b in p}
        assert pairs_of(left.then(right)) == {(a, d) for a, b in p for c, d in q if b == c}
        assert pairs_of(left.ending_in(right.domain())) == {(a, b) for a, b in p if b in ends}
        assert pairs_of(left.domain().times(right.domain())) == set(product(starts, ends))
        assert left.leading_to(mask_of(ends)) == mask_of({a for a, b in p if b in ends})
        assert left.is_irreflexive() == all(a != b for a, b in p)
        assert (left.is_empty(), left.equals(right)) == (not p, p == q)


@SIZES
def test_closures_and_covers_keep_every_path_even_through_cycles(size):
    rng = random.Random(size)
    for _ in range(30):
        graph = matrix(size, some_pairs(rng, size))
        rows, closed = graph.rows(), graph.closure().rows()
        for node in range(size):
            reached = list(bits(rows[node]))
            for step in reached:
                reached += [target for target in bits(rows[step]) if target not in reached]
            assert closed[node] == mask_of(reached)
        few = from_rows([mask_of(cover(closed, node)) for node in range(size)])
        assert few.closure().rows() == closed

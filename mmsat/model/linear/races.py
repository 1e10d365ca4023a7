"""Recognises a flag for data races, however it is spelled."""

from collections import defaultdict
from functools import cache, lru_cache, reduce
from itertools import product
from operator import or_
from typing import NamedTuple

from mmsat.model.linear.factoring import Factoring
from mmsat.model.linear.rewriting import Rewriter, irregular_term
from mmsat.model.regular import ON_WRITE_ORDER, trimmed
from mmsat.model.relations import (
    NOTHING,
    At,
    Closure,
    Difference,
    Intersection,
    Inverse,
    Named,
    Product,
    Relation,
    Step,
    Union,
    branches,
    steps,
)
from mmsat.model.syntax import Axiom, Test
from mmsat.sorts import ACCESSES, INITIAL_WRITE

_ROW = 64  # a set of pairs of sorts has the bit `first * _ROW + second`
_EVERY_PAIR = (1 << _ROW * _ROW) - 1


class Race(NamedTuple):
    """The pairs of accesses to one location, by two threads, that `closure` does not relate.

    `conflicts` pairs sets of sorts with the sorts that they race with.
    """

    closure: Closure
    conflicts: tuple[tuple[int, int], ...]


class _Facts(NamedTuple):
    """About a pair of events."""

    one_location: bool
    two_threads: bool
    before: bool
    after: bool


class _OtherShapeError(Exception):
    pass


@lru_cache(maxsize=64)
def race_in(condition: Axiom, sorts: int) -> Race | None:
    """None unless the condition is that there is a race, among events of these sorts."""
    if condition.test is not Test.EMPTY or not condition.negated:
        return None
    rewriter = Rewriter(sorts, coherent=False)
    if rewriter.rewritten(condition.relation) is NOTHING:
        return Race(Closure(Step.PO), ())
    closures: set[Closure] = set()
    try:
        tables = {
            facts: _pairs_of_sorts(condition.relation, facts, rewriter, closures)
            for facts in map(_Facts._make, product((True, False), repeat=4))
        }
    except _OtherShapeError:
        return None
    present = _product(rewriter.sorts, rewriter.sorts)
    racing = tables.pop(_Facts(True, True, False, False)) & present
    initial = _product(1 << INITIAL_WRITE, rewriter.sorts) | _product(sorts, 1 << INITIAL_WRITE)
    if len(closures) != 1 or racing & initial or reduce(or_, tables.values()) & present:
        return None
    body = trimmed(closures.pop().body, rewriter.sorts, rewriter.sorts, rewriter.sorts)
    return Race(
        Closure(Factoring(rewriter.sorts).factored(body)), _conflicts(racing, sorts & ACCESSES)
    )


def _pairs_of_sorts(
    relation: Relation, facts: _Facts, rewriter: Rewriter, closures: set[Closure]
) -> int:
    """Those that it has, of the pairs of events with these facts. Notes the closures in it."""
    truth = {Step.LOC: facts.one_location, Step.EXT: facts.two_threads}

    @cache
    def pairs(term: Relation) -> int:
        match term:
            case Named(_, _, body):
                return pairs(body)
            case Union(options):
                return reduce(or_, map(pairs, options))
            case Intersection(left, right):
                return pairs(left) & pairs(right)
            case Difference(left, right):
                return pairs(left) & ~pairs(right)
            case Step() if term in truth:
                return _EVERY_PAIR * truth[term]
        match rewriter.rewritten(term):
            case Product(At(firsts), At(seconds)):
                return _product(firsts.own, seconds.own)
            case Closure() as closure if _is_happens_before(closure):
                closures.add(closure)
                return _EVERY_PAIR * facts.before
            case Inverse(Closure() as closure) if _is_happens_before(closure):
                closures.add(closure)
                return _EVERY_PAIR * facts.after
            case other if other is NOTHING:
                return 0
        raise _OtherShapeError

    return pairs(relation)


def _is_happens_before(closure: Closure) -> bool:
    is_static = not irregular_term(closure) and steps(closure).isdisjoint(ON_WRITE_ORDER)
    return is_static and Step.PO in branches(closure.body)


def _product(firsts: int, seconds: int) -> int:
    return sum(seconds << first * _ROW for first in range(_ROW) if firsts >> first & 1)


def _conflicts(pairs: int, sorts: int) -> tuple[tuple[int, int], ...]:
    numbers = [sort for sort in range(_ROW) if sorts >> sort & 1]
    by_rivals: dict[int, int] = defaultdict(int)
    for one in numbers:
        either_way = (
            pairs >> one * _ROW + other | pairs >> other * _ROW + one for other in numbers
        )
        rivals = sum((bits & 1) << other for bits, other in zip(either_way, numbers, strict=True))
        by_rivals[rivals] |= 1 << one
    return tuple((each, rivals) for rivals, each in by_rivals.items() if rivals)

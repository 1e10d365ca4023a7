"""Makes an order transitive by a clause against each cycle of three that could still form."""

from collections.abc import Iterator, Set

from mmsat.backends.formula.clauses import require_at_most
from mmsat.backends.formula.encoding import Formula
from mmsat.backends.formula.order import TotalOrder
from mmsat.relations.dense.masks import bits

MAX_PAIRS = 500_000
MAX_TRIPLES = 10_000_000


class Triples:
    """Every pair that is not fixed gets a variable. Raises `UndecidedError` if that is too much."""

    def __init__(self, formula: Formula) -> None:
        self._budget = formula.clauses.budget
        self._free = {
            order: {event: order.free(event) for event in bits(order.leaders)}
            for order in formula.orders
        }
        pairs = sum(mask.bit_count() for free in self._free.values() for mask in free.values())
        require_at_most(pairs // 2, MAX_PAIRS, "pairs to order")
        self.clause_count = 0
        for order in formula.orders:
            for _, _, fixed, loose in self._corners(order):
                self.clause_count += fixed.bit_count() + loose.bit_count()
                require_at_most(self.clause_count, MAX_TRIPLES, "transitivity clauses or more")
        self._literals = {
            order: {a: {b: order.precedes(a, b) for b in bits(mask)} for a, mask in free.items()}
            for order, free in self._free.items()
        }

    def clauses(self) -> Iterator[tuple[int, ...]]:
        for order, first in self._literals.items():
            for middle, last, fixed, loose in self._corners(order):
                from_middle, back = first[middle], first[last][middle]
                for start in bits(fixed):
                    yield from_middle[start], back
                for start in bits(loose):
                    yield from_middle[start], back, first[start][last]

    def chosen(self, order: TotalOrder, true: Set[int]) -> Iterator[tuple[int, int]]:
        return (pair if v in true else pair[::-1] for pair, v in order.variables.items())

    def _corners(self, order: TotalOrder) -> Iterator[tuple[int, int, int, int]]:
        """Each cycle `start < middle < last < start` once, as `(middle, last, starts, starts)`.

        The fixed pairs are closed, so at most one of the three is fixed: let it be the third.
        The first mask is for that case. In the second none is, and `middle` is the lowest index.
        """
        free = self._free[order]
        for middle, others in free.items():
            self._budget.tick()
            higher = others & -2 << middle
            for last in bits(others):
                loose = higher & free[last] if last > middle else 0
                yield middle, last, others & order.after[last], loose

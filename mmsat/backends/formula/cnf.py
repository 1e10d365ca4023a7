"""A formula as plain clauses, with transitivity spelled out for triples; and as DIMACS."""

import re
from collections.abc import Iterable, Iterator

from mmsat.backends.formula.clauses import require_at_most
from mmsat.backends.formula.encoding import Formula
from mmsat.backends.formula.order import TotalOrder
from mmsat.errors import UndecidedError
from mmsat.evidence import Conflict, Witness
from mmsat.relations.dense.masks import bits

MAX_PAIRS = 500_000
MAX_TRIPLES = 10_000_000


class Cnf:
    """Raises `UndecidedError` if it would be too large."""

    comment = "c"
    suffix = ".cnf"

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self._budget = formula.clauses.budget
        self._free = [order.pairs_to_order() for order in formula.orders]
        pairs = sum(mask.bit_count() for free in self._free for mask in free.values()) // 2
        require_at_most(pairs, MAX_PAIRS, "pairs to order")
        triples = 0
        for order, free in zip(formula.orders, self._free, strict=True):
            for _, _, fixed, loose in self._corners(order, free):
                triples += fixed.bit_count() + loose.bit_count()
                require_at_most(triples, MAX_TRIPLES, "transitivity clauses or more")
        self._literals = [
            {a: {b: order.precedes(a, b) for b in bits(mask)} for a, mask in free.items()}
            for order, free in zip(formula.orders, self._free, strict=True)
        ]
        self.variable_count = formula.clauses.variable_count
        self.clause_count = len(formula.clauses.stated) + triples

    def clauses(self) -> Iterator[tuple[int, ...]]:
        """The formula's clauses, and one against each cycle of three that could still form."""
        yield from self.formula.clauses.stated
        for order, free, first in zip(self.formula.orders, self._free, self._literals, strict=True):
            for middle, last, fixed, loose in self._corners(order, free):
                from_middle, back = first[middle], first[last][middle]
                for start in bits(fixed):
                    yield from_middle[start], back
                for start in bits(loose):
                    yield from_middle[start], back, first[start][last]

    def lines(self) -> Iterator[str]:
        yield f"p cnf {self.variable_count} {self.clause_count}\n"
        for clause in self.clauses():
            yield " ".join(map(str, (*clause, "0\n")))

    def witness(self, model: Iterable[int]) -> Witness:
        """Variables that `model` leaves out are false."""
        true = {literal for literal in model if literal > 0}

        def places(order: TotalOrder) -> dict[int, int]:
            place = {event: earlier.bit_count() for event, earlier in order.before.items()}
            for (first, second), variable in order.variables.items():
                place[second if variable in true else first] += 1
            return place

        return self.formula.witness(true, places)

    def decode(self, output: str) -> Witness | Conflict:
        """Read what a solver printed, in the SAT competition's format or in MiniSat's."""
        status = re.search(r"^(?:s +)?(UNSAT|SAT)(?:ISFIABLE)?\s*$", output, re.MULTILINE)
        if not status:
            raise UndecidedError("found no line 's SATISFIABLE' or 's UNSATISFIABLE'")
        if status[1] == "UNSAT":
            return Conflict()
        rows = re.findall(r"^v?[-\d \t]+\r?$", output[status.end() :], re.MULTILINE)
        model = [int(literal) for literal in re.findall(r"-?\d{1,18}", " ".join(rows))]
        if self.variable_count and 0 not in model:
            raise UndecidedError("found 's SATISFIABLE' without 'v' lines that end in 0")
        return self.witness(model)

    def _corners(
        self, order: TotalOrder, free: dict[int, int]
    ) -> Iterator[tuple[int, int, int, int]]:
        """Each cycle `start < middle < last < start` once, as `(middle, last, starts, starts)`.

        The fixed pairs are closed, so at most one of the three is fixed: let it be the third.
        The first mask is for that case. In the second none is, and `middle` is the lowest index.
        """
        for middle, others in free.items():
            self._budget.tick()
            higher = others & -2 << middle
            for last in bits(others):
                loose = higher & free[last] if last > middle else 0
                yield middle, last, others & order.after[last], loose

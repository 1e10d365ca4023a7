"""A formula as plain clauses, transitivity included; and as DIMACS."""

import re
from collections.abc import Callable, Iterable, Iterator, Set
from itertools import chain
from typing import Protocol

from mmsat.backends.formula.encoding import Formula
from mmsat.backends.formula.order import TotalOrder
from mmsat.errors import UndecidedError
from mmsat.evidence import Conflict, Witness


class Transitivity(Protocol):
    """The clauses that make a formula's orders transitive."""

    @property
    def clause_count(self) -> int: ...

    def clauses(self) -> Iterator[tuple[int, ...]]: ...

    def chosen(self, order: TotalOrder, true: Set[int]) -> Iterator[tuple[int, int]]:
        """The pairs that the order has to keep, given the variables that hold."""


class Cnf:
    """Raises `UndecidedError` if it would be too large."""

    comment = "c"
    suffix = ".cnf"

    def __init__(self, formula: Formula, transitivity: Callable[[Formula], Transitivity]) -> None:
        self.formula = formula
        self._transitivity = transitivity(formula)
        self.variable_count = formula.clauses.variable_count
        self.clause_count = len(formula.clauses.stated) + self._transitivity.clause_count

    def clauses(self) -> Iterator[tuple[int, ...]]:
        return chain(self.formula.clauses.stated, self._transitivity.clauses())

    def lines(self) -> Iterator[str]:
        yield f"p cnf {self.variable_count} {self.clause_count}\n"
        for clause in self.clauses():
            yield " ".join(map(str, (*clause, "0\n")))

    def witness(self, model: Iterable[int]) -> Witness:
        """Variables that `model` leaves out are false."""
        true = {literal for literal in model if literal > 0}
        return self.formula.witness(true, lambda order: self._transitivity.chosen(order, true))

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

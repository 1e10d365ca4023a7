"""Asks the SAT solver for a new assignment when no single flip satisfies the newest clause."""

from collections.abc import Iterable
from contextlib import suppress

from mmsat.backends.lazy.order.formula import Formula
from mmsat.backends.solvers import Solver
from mmsat.budget import Budget
from mmsat.errors import OutOfTimeError
from mmsat.kinds import NONE

_CORE_SECONDS = 0.5


class Reassignment:
    """Shows the solver only the clauses around the newest one, and more as it turns out to need.

    Variables are freed a few at a time. The solver gets the clauses that their change could break,
    and assumes the present values of the other variables in those.

    Attributes:
        numbers: for each variable that the solver knows, its number there.
        present: by that number less one, the variable's literal that holds now.
        freed: the numbers of the variables that may change.
        clauses: the clauses that the solver has.
    """

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.numbers: dict[int, int] = {}
        self.present: list[int] = []
        self.freed: set[int] = set()
        self.clauses: set[int] = set()

    def run(self, solver_name: str, budget: Budget) -> bool:
        """Change the assignment to satisfy every clause. False if `clauses` allow none."""
        with Solver(solver_name, budget) as solver:
            solver.add(self._take([self.formula.clause_count() - 1]))
            to_free = list(range(1, len(self.present) + 1))
            while to_free:
                self.freed.update(to_free)
                for number in to_free:
                    solver.add(self._take(self.formula.clauses_with(self.present[number - 1])))
                known = range(1, len(self.present) + 1)
                solver.prefer(list(known))
                if solver.solve([number for number in known if number not in self.freed]):
                    for value in solver.model():
                        if value < 0:
                            self.formula.assign(self.present[-value - 1] ^ 1)
                    return True
                to_free = solver.core()
        return False

    def core(self, solver_name: str) -> list[int]:
        """After a failed run, some of `clauses` that still allow no assignment."""
        clauses = sorted(self.clauses)
        first = len(self.present) + 1
        with suppress(OutOfTimeError), Solver(solver_name, Budget(_CORE_SECONDS)) as solver:
            solver.add([[*self._translate(c), -first - i] for i, c in enumerate(clauses)])
            solver.solve(range(first, first + len(clauses)))
            return [clauses[selector - first] for selector in solver.core()]
        return clauses

    def _take(self, clauses: Iterable[int]) -> list[list[int]]:
        fresh = [clause for clause in clauses if clause not in self.clauses]
        self.clauses.update(fresh)
        return [self._translate(clause) for clause in fresh]

    def _translate(self, clause: int) -> list[int]:
        """In the solver's numbers, where a positive literal is one that holds now."""
        translated = []
        for literal in self.formula.clause(clause):
            holds = self.formula.holds.items[literal]
            if not holds and self.formula.is_ruled_out(literal):
                continue
            number = self.numbers.get(literal >> 1)
            if number is None:
                self.present.append(literal if holds else literal ^ 1)
                number = self.numbers[literal >> 1] = len(self.present)
            translated.append(number if holds else -number)
        return translated


def with_reasons(formula: Formula, clauses: list[int]) -> set[int]:
    """`clauses`, and those that rule out their literals."""
    found = set(clauses)
    pending = list(clauses)
    while pending:
        for literal in formula.clause(pending.pop()):
            reason = formula.reasons.items[literal ^ 1]
            if reason != NONE and reason not in found:
                found.add(reason)
                pending.append(reason)
    return found

"""The SAT solvers that PySAT ships, behind one class that honours a budget and Ctrl-C."""

from collections.abc import Iterable, Iterator
from typing import IO, Self

from mmsat.backends.solvers.catalogue import DEFAULT_SOLVER, SOLVERS, installed_solvers, solver_name
from mmsat.backends.solvers.isolated import Isolated
from mmsat.backends.solvers.native import Answer, Clause, Native
from mmsat.budget import Budget
from mmsat.memory import needs_isolation

__all__ = [
    "DEFAULT_SOLVER",
    "SOLVERS",
    "Clause",
    "Solver",
    "installed_solvers",
    "resolve",
    "solver_name",
]

_CLAUSES_PER_TICK = 10_000


class Solver:
    """One growing formula. Use it in a `with` block, and from one thread at a time.

    A solver that is not `incremental` takes one call of `solve`. A lack of memory raises
    `MemoryError`, or `UndecidedError` if the solver died of it.

    Args:
        name: a key of `SOLVERS`.
        proof: a real file to write a DRUP proof to, for a solver that `proves`.
    """

    def __init__(self, name: str, budget: Budget, proof: IO[bytes] | None = None) -> None:
        self._budget = budget
        harmless = SOLVERS[name].resumable and not needs_isolation()
        self._search = Native(name, budget, proof) if harmless else Isolated(name, budget, proof)
        self._answer = Answer(False, [])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._search.close()

    def add(self, clauses: Iterable[Clause]) -> None:
        add = self._search.add
        for count, clause in enumerate(clauses, 1):
            add(clause)
            if not count % _CLAUSES_PER_TICK:
                self._budget.tick()

    def prefer(self, literals: Iterable[int]) -> None:
        """Try these values first. It is a hint, which some solvers ignore."""
        self._search.prefer(list(literals))

    def solve(self, assumptions: Iterable[int] = ()) -> bool:
        """Whether the clauses and `assumptions` can all hold. Raises `OutOfTimeError`."""
        self._budget.tick()
        self._answer = self._search.solve(list(assumptions))
        return self._answer.satisfiable

    def model(self) -> list[int]:
        """After a solve that succeeded: `v` or `-v` at index `v - 1`, to the last variable used."""
        return self._answer.literals

    def core(self) -> list[int]:
        """After one that failed: assumptions that can't all hold; none if the clauses can't."""
        return self._answer.literals


def resolve(clauses: list[Clause], budget: Budget) -> Iterator[Clause]:
    """A SAT solver's DRUP proof that the clauses can't all hold."""
    from tempfile import TemporaryFile

    with TemporaryFile() as proof:
        with Solver(DEFAULT_SOLVER, budget, proof) as solver:
            solver.add(clauses)
            solver.solve()
        proof.seek(0)
        for line in proof:
            if not line.startswith(b"d"):
                yield [int(literal) for literal in line.split()[:-1]]

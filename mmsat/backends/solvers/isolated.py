"""A PySAT solver in another process: one that only a kill can stop, or that might abort."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import IO, TYPE_CHECKING, TypeVar

from mmsat.backends.solvers.native import Answer, Clause, Native
from mmsat.budget import Budget
from mmsat.memory import require_room

if TYPE_CHECKING:
    from mmsat.processes.workers import Worker

T = TypeVar("T")

_TINY_CLAUSES = 200  # no formula this small keeps a solver for long,
_TINY_BYTES = 20_000_000  # or makes it take this much
_CLAUSES_PER_TRIP = 10_000


class Isolated:
    """A formula is solved here while it is tiny. Then a worker takes it from the start.

    Attributes:
        clauses: those that no worker has been sent. The solver here has `taken` of them.
    """

    def __init__(self, name: str, budget: Budget, proof: IO[bytes] | None) -> None:
        self.name = name
        self.budget = budget
        self.proof = proof
        self.proof_start = proof.tell() if proof else 0
        self.clauses: list[Clause] = []
        self.phases: list[int] = []
        self.taken = 0
        self.here: Native | None = None
        self.worker: Worker | None = None
        self.loan = ExitStack()

    def close(self) -> None:
        if self.here:
            self.here.close()
        with self.loan:
            if self.worker and not self.worker.stopped:
                steps = self.worker.call(_Guest.close, Budget())
                if self.proof:
                    self.proof.seek(self.proof_start)  # over what the solver here wrote
                    self.proof.write(steps)
                    self.proof.truncate()

    def add(self, clause: Clause) -> None:
        self.clauses.append(tuple(clause))
        if len(self.clauses) >= _CLAUSES_PER_TRIP:
            self._send(_Guest.take)

    def prefer(self, literals: list[int]) -> None:
        self.phases += literals

    def solve(self, assumptions: list[int]) -> Answer:
        if self.worker or len(self.clauses) > _TINY_CLAUSES:
            return self._send(partial(_Guest.solve, assumptions))
        require_room(_TINY_BYTES)
        self.here = self.here or Native(self.name, self.budget, self.proof)
        _give(self.here, self.clauses[self.taken :], self.phases)
        self.taken, self.phases = len(self.clauses), []
        return self.here.solve(assumptions)

    def _send(self, step: Callable[[list[Clause], list[int]], T]) -> T:
        from mmsat.processes.workers import SHARED_POOL

        if not self.worker:
            self.worker = self.loan.enter_context(SHARED_POOL.lend())
            self.worker.call(partial(_Guest.start, self.name, bool(self.proof)), self.budget)
        call = partial(step, self.clauses, self.phases)
        self.clauses, self.phases = [], []
        return self.worker.call(call, self.budget)


class _Guest:
    """The one solver in a worker."""

    solver: Native
    proof: IO[bytes] | None

    @classmethod
    def start(cls, name: str, proving: bool) -> None:
        from tempfile import TemporaryFile

        cls.proof = TemporaryFile() if proving else None  # noqa: SIM115
        cls.solver = Native(name, Budget(), cls.proof)

    @classmethod
    def take(cls, clauses: list[Clause], phases: list[int]) -> None:
        _give(cls.solver, clauses, phases)

    @classmethod
    def solve(cls, assumptions: list[int], clauses: list[Clause], phases: list[int]) -> Answer:
        cls.take(clauses, phases)
        return cls.solver.solve(assumptions)

    @classmethod
    def close(cls) -> bytes:
        """Gives the steps of the proof."""
        cls.solver.close()
        if not cls.proof:
            return b""
        with cls.proof as proof:
            proof.seek(0)
            return proof.read()


def _give(solver: Native, clauses: list[Clause], phases: list[int]) -> None:
    for clause in clauses:
        solver.add(clause)
    if phases:
        solver.prefer(phases)

"""A PySAT solver in this process.

This calls PySAT's extension module, not `pysat.solvers`. That wrapper answers Ctrl-C by jumping
out of the solver, which leaves SIGINT blocked and the heap in any state, and it takes seven times
as long to import. Here a search runs in short slices, and Python handles signals between them.
"""

from collections.abc import Sequence
from functools import cache
from time import monotonic
from types import SimpleNamespace
from typing import IO, NamedTuple

from mmsat.backends.solvers.catalogue import SOLVERS, Lineage
from mmsat.budget import Budget

Clause = Sequence[int]
"""Literals as in DIMACS, and as Python integers: NumPy's are refused."""

_SLICE_SECONDS = 0.1
_FIRST_SLICE_CONFLICTS = 100
_NO_LIMIT = -1


class Answer(NamedTuple):
    satisfiable: bool
    literals: list[int]  # the model, or else the core


@cache
def _functions(name: str) -> SimpleNamespace:
    """The solver's part of the extension module, without the prefix."""
    import pysolvers

    prefix = f"{SOLVERS[name].prefix}_"
    own = {key.removeprefix(prefix): value for key, value in vars(pysolvers).items()}
    return SimpleNamespace(**own, delete=own["del"])


class Native:
    """Every `0` passed below tells PySAT to leave SIGINT alone."""

    def __init__(self, name: str, budget: Budget, proof: IO[bytes] | None) -> None:
        self.budget = budget
        self.lineage = SOLVERS[name].lineage
        self.resumable = SOLVERS[name].resumable
        self.call = _functions(name)
        self.handle = self.call.new()
        for option in SOLVERS[name].disabled:
            self.call.set(self.handle, option, 0)
        self.proof = self.call.tracepr(self.handle, proof) if proof else None
        self.empty = True
        self.searched = False

    def close(self) -> None:
        handle, self.handle = self.handle, None
        if self.proof:
            self.call.flushpr(self.proof)
        if self.lineage in (Lineage.ERGO, Lineage.CADICAL, Lineage.LINGELING):
            self.call.delete(handle, None)
        else:
            self.call.delete(handle)

    def add(self, clause: Clause) -> None:
        self.empty = False
        self.call.add_cl(self.handle, clause)

    def prefer(self, literals: list[int]) -> None:
        if not hasattr(self.call, "setphases"):
            return
        if self.lineage is Lineage.CADICAL:
            self.call.set(self.handle, "lucky", 0)  # or it tries all-true and all-false first
        hard = (False,) if self.lineage is Lineage.ERGO else ()
        self.call.setphases(self.handle, literals, *hard)

    def solve(self, assumptions: list[int]) -> Answer:
        if self.empty and not assumptions:
            return Answer(True, [])  # MapleSAT would crash
        conflicts = _FIRST_SLICE_CONFLICTS if self.resumable else _NO_LIMIT
        start = monotonic()
        while (satisfiable := self._slice(assumptions, conflicts)) is None:
            self.budget.tick()
            seconds, start = monotonic() - start, monotonic()
            conflicts = int(conflicts * _SLICE_SECONDS / max(seconds, _SLICE_SECONDS / 2)) + 1
        # Read at once: CaDiCaL aborts the process if it is asked after another clause.
        if satisfiable:
            return Answer(True, self.call.model(self.handle) or [])
        return Answer(False, self._core(assumptions) if assumptions else [])

    def _slice(self, assumptions: list[int], conflicts: int) -> bool | None:
        """Search for about that many conflicts, or to the end if the solver is not resumable."""
        match self.lineage:
            case Lineage.MINISAT | Lineage.ERGO:
                self.call.cbudget(self.handle, conflicts)
                answer: bool | None = self.call.solve_lim(self.handle, assumptions, 0, 0)
                return answer
            case Lineage.CADICAL:
                self.call.cbudget(self.handle, conflicts)
                status: int = self.call.solve_lim(self.handle, assumptions, 0)
                return status > 0 if status else None
            case Lineage.LINGELING:
                return bool(self.call.solve(self.handle, assumptions, 0))
            case Lineage.KISSAT:
                assert not self.searched, "a second search would abort the process"
                self.searched = True
                for literal in assumptions:
                    self.add([literal])
                return bool(self.call.solve(self.handle, 0))

    def _core(self, assumptions: list[int]) -> list[int]:
        match self.lineage:
            case Lineage.MINISAT | Lineage.ERGO:
                return self.call.core(self.handle) or []
            case Lineage.KISSAT:
                return assumptions
            case _:
                return self.call.core(self.handle, assumptions) or []

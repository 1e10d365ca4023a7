"""The SAT solvers that PySAT ships, behind one class that honours a budget and Ctrl-C.

This calls PySAT's extension module, not `pysat.solvers`. That wrapper answers Ctrl-C by jumping
out of the solver, which leaves SIGINT blocked and the heap in any state, and it takes seven times
as long to import. Here a search runs in short slices, and Python handles signals between them.
"""

import mmap
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cache
from time import monotonic
from types import SimpleNamespace
from typing import IO, NamedTuple, Self

from mmsat.budget import Budget
from mmsat.errors import InputError

Clause = Sequence[int]
"""Literals as in DIMACS, and as Python integers: NumPy's are refused."""


class Lineage(Enum):
    """Solvers of one lineage take the same arguments."""

    MINISAT = auto()
    ERGO = auto()
    CADICAL = auto()
    KISSAT = auto()
    LINGELING = auto()


class Kind(NamedTuple):
    prefix: str  # of its functions in the extension module
    lineage: Lineage
    proves: bool = False  # can write a DRUP proof as text
    resumable: bool = True  # stops soon after some conflicts, and goes on from there
    disabled: tuple[str, ...] = ()  # options to switch off

    @property
    def incremental(self) -> bool:
        return self.lineage is not Lineage.KISSAT


SOLVERS = {
    "cadical103": Kind("cadical103", Lineage.CADICAL),
    "cadical153": Kind("cadical153", Lineage.CADICAL),
    "cadical195": Kind("cadical195", Lineage.CADICAL),
    # Factoring makes variables of its own, and reading a model that has some aborts the process.
    # Its preprocessing heeds no limit on conflicts.
    "cadical300": Kind("cadical300", Lineage.CADICAL, disabled=("factor", "preprocesslight")),
    "ergo": Kind("ergo", Lineage.ERGO),
    "gluecard3": Kind("gluecard3", Lineage.MINISAT, proves=True),
    "gluecard4": Kind("gluecard41", Lineage.MINISAT, proves=True),
    "glucose3": Kind("glucose3", Lineage.MINISAT, proves=True),
    "glucose4": Kind("glucose41", Lineage.MINISAT, proves=True),
    "glucose42": Kind("glucose421", Lineage.MINISAT, proves=True),
    "kissat404": Kind("kissat404", Lineage.KISSAT, resumable=False),
    "lingeling": Kind("lingeling", Lineage.LINGELING, resumable=False),
    "maplechrono": Kind("maplechrono", Lineage.MINISAT),
    "maplecm": Kind("maplecm", Lineage.MINISAT, resumable=False),  # simplifies for seconds first
    "maplesat": Kind("maplesat", Lineage.MINISAT),
    "mergesat3": Kind("mergesat3", Lineage.MINISAT),
    "minicard": Kind("minicard", Lineage.MINISAT),
    "minisat22": Kind("minisat22", Lineage.MINISAT),
    "minisatep": Kind("minisatep", Lineage.MINISAT),
}
DEFAULT_SOLVER = "glucose4"

_SLICE_SECONDS = 0.1
_FIRST_SLICE_CONFLICTS = 100
_NO_LIMIT = -1
_CLAUSES_PER_TICK = 10_000
_BYTES_PER_CLAUSE = 150
_INSTANT_CLAUSES = 200  # no formula this small keeps a solver for long


def solver_name(name: str | None, incremental: bool) -> str:
    """The key in `SOLVERS` for `name`, or the default. Raises `InputError` if there is none."""
    key = (name or DEFAULT_SOLVER).lower()
    names = [key for key, kind in SOLVERS.items() if kind.incremental or not incremental]
    if key in names:
        return key
    found = "is not incremental, which this backend needs" if key in SOLVERS else "is unknown"
    raise InputError(f"the solver {name!r} {found}; expected one of: {', '.join(names)}")


def require_room(size: int) -> None:
    """Raise `MemoryError` unless so many bytes are free: a solver that runs out may abort."""
    try:
        mmap.mmap(-1, size, access=mmap.ACCESS_COPY).close()
    except OSError as error:
        raise MemoryError from error


class Solver:
    """One growing formula. Use it in a `with` block, and from one thread at a time.

    Args:
        name: a key of `SOLVERS`.
        proof: a real file to write a DRUP proof to, for a solver that `proves`.
    """

    def __init__(self, name: str, budget: Budget, proof: IO[bytes] | None = None) -> None:
        self._budget = budget
        self._search = _Native(name, proof) if SOLVERS[name].resumable else _Restarting(name)
        self._answer = _Answer(False, [])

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
                require_room(count * _BYTES_PER_CLAUSE)

    def prefer(self, literals: Iterable[int]) -> None:
        """Try these values first. It is a hint, which some solvers ignore."""
        self._search.prefer(list(literals))

    def solve(self, assumptions: Iterable[int] = ()) -> bool:
        """Whether the clauses and `assumptions` can all hold. Raises `OutOfTimeError`."""
        self._budget.tick()
        self._answer = self._search.solve(list(assumptions), self._budget)
        return self._answer.satisfiable

    def model(self) -> list[int]:
        """After a solve that succeeded: `v` or `-v` at index `v - 1`, to the last variable used."""
        return self._answer.literals

    def core(self) -> list[int]:
        """After one that failed: assumptions that can't all hold; none if the clauses can't."""
        return self._answer.literals


class _Answer(NamedTuple):
    satisfiable: bool
    literals: list[int]  # the model, or else the core


@cache
def _functions(name: str) -> SimpleNamespace:
    """The solver's part of the extension module, without the prefix."""
    import pysolvers

    prefix = f"{SOLVERS[name].prefix}_"
    own = {key.removeprefix(prefix): value for key, value in vars(pysolvers).items()}
    return SimpleNamespace(**own, delete=own["del"])


class _Native:
    """A solver in this process. Every `0` passed below tells PySAT to leave SIGINT alone."""

    def __init__(self, name: str, proof: IO[bytes] | None = None) -> None:
        self.lineage = SOLVERS[name].lineage
        self.resumable = SOLVERS[name].resumable
        self.call = _functions(name)
        self.handle = self.call.new()
        for option in SOLVERS[name].disabled:
            self.call.set(self.handle, option, 0)
        self.proof = self.call.tracepr(self.handle, proof) if proof else None
        self.empty = True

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

    def solve(self, assumptions: list[int], budget: Budget) -> _Answer:
        if self.empty and not assumptions:
            return _Answer(True, [])  # MapleSAT would crash
        conflicts = _FIRST_SLICE_CONFLICTS if self.resumable else _NO_LIMIT
        start = monotonic()
        while (satisfiable := self._slice(assumptions, conflicts)) is None:
            budget.tick()
            seconds, start = monotonic() - start, monotonic()
            conflicts = int(conflicts * _SLICE_SECONDS / max(seconds, _SLICE_SECONDS / 2)) + 1
        # Read at once: CaDiCaL aborts the process if it is asked after another clause.
        if satisfiable:
            return _Answer(True, self.call.model(self.handle) or [])
        return _Answer(False, self._core(assumptions) if assumptions else [])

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


class _Restarting:
    """A solver that only a kill can stop: each search starts anew, in a process of its own."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.clauses: list[Clause] = []
        self.phases: list[int] = []

    def close(self) -> None:
        self.clauses = []

    def add(self, clause: Clause) -> None:
        self.clauses.append(tuple(clause))

    def prefer(self, literals: list[int]) -> None:
        self.phases += literals

    def solve(self, assumptions: list[int], budget: Budget) -> _Answer:
        problem = (self.name, self.clauses, self.phases, assumptions)
        if len(self.clauses) <= _INSTANT_CLAUSES:
            return _solve_once(*problem)
        from mmsat.backends.processes import call_in_process

        return call_in_process(_solve_once, problem, budget)


def _solve_once(
    name: str, clauses: list[Clause], phases: list[int], assumptions: list[int]
) -> _Answer:
    search = _Native(name)
    try:
        for clause in clauses:
            search.add(clause)
        search.prefer(phases)
        return search.solve(assumptions, Budget())
    finally:
        search.close()

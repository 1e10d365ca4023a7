"""The ways to decide a trace, behind one interface."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import NamedTuple, Protocol

from mmsat.budget import Budget
from mmsat.errors import InputError
from mmsat.evidence import Conflict, Witness
from mmsat.model.syntax import Model
from mmsat.trace import Trace

Backend = Callable[[Trace, Model, Budget], Witness | Conflict]
"""Decides a trace, or raises `UndecidedError`. Its witness has yet to be verified."""


class Provider(Protocol):
    """What a backend's module offers."""

    def backend(self, solver: str | None, *encoding: str) -> Backend:
        """The backend on the solver named after the colon. Raises `InputError` for a bad name.

        It is told its encoding only if it has several.
        """


class Entry(NamedTuple):
    """`encodings` are its ways to keep orders transitive. The first is the default."""

    module: str
    summary: str
    encodings: tuple[str, ...] = ()


_CLAUSES, _POSITIONS = ("elimination", "triples"), ("difference",)

# Modules are named, not imported, so that a check pays only for the solver that it uses.
BACKENDS = {
    "lazy": Entry(
        "mmsat.backends.lazy", "ordering variables and transitivity on demand", ("lazy",)
    ),
    "sat": Entry("mmsat.backends.sat", "the whole formula as clauses, on a PySAT solver", _CLAUSES),
    "smt": Entry(
        "mmsat.backends.smt", "a position for each event, in difference logic, on Z3", _POSITIONS
    ),
    "reference": Entry("mmsat.backends.reference", "plain backtracking over schedules"),
    "dimacs": Entry(
        "mmsat.backends.external.dimacs", "an outside SAT solver, as dimacs:COMMAND", _CLAUSES
    ),
    "smtlib": Entry(
        "mmsat.backends.external.smtlib", "an outside SMT solver, as smtlib:COMMAND", _POSITIONS
    ),
}
DEFAULT_BACKEND = "lazy"


@cache
def find_backend(name: str) -> Backend:
    """The backend that `kind`, `kind:solver` or `kind-encoding:solver` stands for."""
    entry, encoding, solver = _parts(name)
    provider: Provider = import_module(entry.module)
    return provider.backend(solver, *[encoding] if encoding and entry.encodings[1:] else [])


def encoding_of(name: str) -> str | None:
    """The encoding that the backend of this name uses, if any."""
    return _parts(name)[1]


def _parts(name: str) -> tuple[Entry, str | None, str | None]:
    head, _, solver = name.partition(":")
    kind, hyphen, encoding = head.lower().partition("-")
    if kind not in BACKENDS:
        expected = f"expected one of: {', '.join(BACKENDS)}; name a solver as in sat:cadical195"
        raise InputError(f"found the backend {head!r}, {expected}")
    entry = BACKENDS[kind]
    if hyphen and encoding not in entry.encodings:
        names = ", ".join([kind, *(f"{kind}-{each}" for each in entry.encodings)])
        raise InputError(f"found the backend {head!r}, expected one of: {names}")
    return entry, encoding or next(iter(entry.encodings), None), solver or None

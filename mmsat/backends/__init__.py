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

    def backend(self, solver: str | None) -> Backend:
        """The backend on the solver named after the colon. Raises `InputError` for a bad name."""


class Entry(NamedTuple):
    module: str
    summary: str


# Modules are named, not imported, so that a check pays only for the solver that it uses.
BACKENDS = {
    "lazy": Entry("mmsat.backends.lazy", "ordering variables and transitivity on demand"),
    "sat": Entry("mmsat.backends.sat", "every ordering variable and triple, on a PySAT solver"),
    "smt": Entry("mmsat.backends.smt", "a position for each event, in difference logic, on Z3"),
    "reference": Entry("mmsat.backends.reference", "plain backtracking over schedules"),
    "dimacs": Entry("mmsat.backends.external.dimacs", "an outside SAT solver, as dimacs:COMMAND"),
    "smtlib": Entry("mmsat.backends.external.smtlib", "an outside SMT solver, as smtlib:COMMAND"),
}
DEFAULT_BACKEND = "lazy"


@cache
def find_backend(name: str) -> Backend:
    """The backend that `name` or `name:solver` stands for."""
    kind, _, solver = name.partition(":")
    if kind.lower() not in BACKENDS:
        raise InputError(f"found the backend {kind!r}, expected one of: {', '.join(BACKENDS)}")
    provider: Provider = import_module(BACKENDS[kind.lower()].module)
    return provider.backend(solver or None)

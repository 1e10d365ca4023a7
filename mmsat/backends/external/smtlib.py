"""The `smtlib:COMMAND` backend, for a solver that keeps the SMT competition's conventions."""

from mmsat.backends import Backend
from mmsat.backends.external import command_backend


def backend(solver: str | None) -> Backend:
    return command_backend("difference", solver)

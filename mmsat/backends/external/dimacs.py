"""The `dimacs:COMMAND` backend, for a solver that keeps the SAT competition's conventions."""

from mmsat.backends import Backend
from mmsat.backends.external import command_backend


def backend(solver: str | None, encoding: str) -> Backend:
    return command_backend(encoding, solver)

"""The `dimacs:COMMAND` backend, for a solver that keeps the SAT competition's conventions."""

from mmsat.backends import Backend
from mmsat.backends.external import command_backend
from mmsat.backends.formula.cnf import Cnf


def backend(solver: str | None) -> Backend:
    return command_backend(Cnf, solver)

"""The plain backtracking sequentializer: slow, and short enough to hold against the definitions."""

from mmsat.backends import Backend
from mmsat.backends.reference.search import decide
from mmsat.errors import InputError


def backend(solver: str | None) -> Backend:
    if solver is not None:
        raise InputError(f"found the solver {solver!r}, but the reference backend uses none")
    return decide

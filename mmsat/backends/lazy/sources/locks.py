"""Refutes a trace by what is known of it."""

from mmsat.backends.lazy.sources.problem import Problem
from mmsat.evidence import Conflict


def refute_by_locks(problem: Problem) -> Conflict | None:
    outline = problem.outline()
    return outline if isinstance(outline, Conflict) else None

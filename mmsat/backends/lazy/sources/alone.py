"""Refutes a read by the writes to its location alone, as when a thread misses its own store.

Nothing here is trusted, as the verifier has the last word before a conflict is returned.
"""

from mmsat.backends.lazy.sources import subsets
from mmsat.backends.lazy.sources.cases import by_cases
from mmsat.backends.lazy.sources.problem import Problem
from mmsat.backends.solvers import resolve
from mmsat.buffers import to_list
from mmsat.evidence import Conflict, Refutation, lifted
from mmsat.trace.parts import subset
from mmsat.verify import find_gap

_PASSES = 300  # of the engine, on one location
_MOST_EVENTS = 50_000  # over all of them


def refute_alone(problem: Problem, read: int) -> Conflict | None:
    trace = problem.trace
    problem.meter.add_work(trace.size)
    kept = subsets.with_rival_writes(trace, read)
    if len(kept) > _MOST_EVENTS:
        return None
    part = subset(trace, kept, set(to_list(kept)) - {read})
    part.finals = ()
    answer = by_cases(problem.about(part, problem.model), min(_PASSES, _MOST_EVENTS // part.size))
    if not isinstance(answer, Conflict):
        return None
    conflict = lifted(answer, kept)
    refutation = Refutation(conflict.lemmas() if conflict.lemmas else [], resolve)
    return None if find_gap(trace, problem.model, refutation, problem.budget) else conflict

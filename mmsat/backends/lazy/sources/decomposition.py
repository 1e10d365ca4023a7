"""Decomposition: decide parts alone. That refutes the trace, or gives sources to try on it all."""

from collections.abc import Callable

from mmsat import buffers
from mmsat.backends.lazy.sources import subsets
from mmsat.backends.lazy.sources.problem import Method, Problem
from mmsat.backends.lazy.sources.refinement import refine
from mmsat.backends.lazy.sources.schedule import within
from mmsat.buffers import Ints
from mmsat.evidence import Witness, lifted
from mmsat.relations.sparse import grouping
from mmsat.trace import Final
from mmsat.trace.parts import subset

_LITTLE = 0.03

Solve = Callable[[Problem], Method]


def by_locations(solve: Solve, problem: Problem) -> Method:
    """Leaving out other locations takes no source away, so it only loosens a model."""
    trace = problem.trace
    parts = _by_parts(solve, problem, grouping.indices(trace.location_count), False)
    # Getting through them says little, as their sources seldom fit together.
    answer = yield from within(parts, 0.0, _LITTLE)
    if not isinstance(answer, Witness):
        return answer
    if trace.waits:
        return None
    return problem.confirm(answer) or (yield from refine(problem, answer.sources))


def by_threads(solve: Solve, problem: Problem) -> Method:
    """Where the threads fall into sets that share no location."""
    answer = yield from _by_parts(solve, problem, subsets.components(problem.trace), True)
    return problem.confirm(answer) if isinstance(answer, Witness) else answer


def _by_parts(solve: Solve, problem: Problem, part_of: Ints, whole_threads: bool) -> Method:
    """`part_of` is by location. A witness has no orders yet."""
    trace = problem.trace
    parts = subsets.partition(trace, part_of, whole_threads)
    finals: dict[int, list[Final]] = {}
    for final in trace.finals:
        finals.setdefault(part_of[final.location], []).append(final)
    sources = buffers.copy(problem.known)
    omitted: list[int] = []
    for number in subsets.parts_with_choices(trace, parts, problem.known):
        kept = parts.items[parts.start[number] : parts.start[number + 1]]
        if len(kept) == trace.size:
            return None
        part = subsets.without_unused_locations(subset(trace, kept, ()), finals.get(number, ()))
        method = solve(problem.about(part, problem.model))
        answer = yield from within(method, parts.start[number] / trace.size, len(kept) / trace.size)
        if not isinstance(answer, Witness):
            return answer and lifted(answer, kept)
        subsets.copy_sources_back(answer.sources, kept, sources)
        omitted += (kept[event] for event in answer.omitted)
    return Witness(sources, [], tuple(omitted))

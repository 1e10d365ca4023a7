"""Decides each location alone. That refutes the trace, or gives sources to try on all of it."""

from mmsat import buffers
from mmsat.backends.lazy.sources import subsets
from mmsat.backends.lazy.sources.problem import Method, Problem, Solve
from mmsat.backends.lazy.sources.proposals import repair
from mmsat.backends.lazy.sources.race import within
from mmsat.evidence import Witness, lifted
from mmsat.trace import Final
from mmsat.trace.parts import select


def location_by_location(problem: Problem, solve: Solve) -> Method:
    trace = problem.trace
    groups = subsets.by_location(trace)
    finals: dict[int, list[Final]] = {}
    for final in trace.finals:
        finals.setdefault(final.location, []).append(final._replace(location=0))
    sources = buffers.copy(problem.known)
    omitted: list[int] = []
    for location in range(trace.location_count):
        kept = groups.items[groups.start[location] : groups.start[location + 1]]
        if not len(kept):
            continue
        part = subsets.without_unused_locations(select(trace, buffers.to_list(kept)))
        part.finals = tuple(finals.get(location, ()))
        method = solve(problem.about(part))
        answer = yield from within(method, location, trace.location_count)
        if not isinstance(answer, Witness):
            return answer and lifted(answer, kept)
        subsets.copy_sources_back(answer.sources, kept, sources)
        omitted += (kept[event] for event in answer.omitted)
    if trace.waits:
        return None
    witness = problem.confirm(Witness(sources, [], tuple(omitted)))
    return witness or (yield from repair(problem, sources))

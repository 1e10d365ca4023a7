"""Decides each location alone. That refutes the trace, or gives sources to try on all of it."""

from collections.abc import Callable

from mmsat import buffers
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.repeats import presence
from mmsat.backends.lazy.repeats.question import Answer, Method, Question, lifted
from mmsat.evidence import Conflict
from mmsat.subtrace import select
from mmsat.trace import Final, Trace


def location_by_location(question: Question, solve: Callable[[Question], Method]) -> Method:
    trace = question.trace
    groups = presence.by_location(trace)
    finals: dict[int, list[Final]] = {}
    for final in trace.finals:
        finals.setdefault(final.location, []).append(final._replace(location=0))
    sources = buffers.copy(question.known)
    omitted: list[int] = []
    for location in range(trace.location_count):
        kept = groups.items[groups.start[location] : groups.start[location + 1]]
        part = _on_its_own(select(trace, buffers.to_list(kept)), location)
        part.finals = tuple(finals.get(location, ()))
        method = solve(
            Question(part, question.model, Candidates(part), question.budget, question.solver)
        )
        answer = yield from _scaled(method, location, trace.location_count)
        if answer is None:
            return None
        if isinstance(answer, Conflict):
            return lifted(answer, kept)
        presence.copy_sources_back(answer.sources, kept, sources)
        omitted += (kept[event] for event in answer.omitted)
        yield (location + 1) / trace.location_count
    return None if trace.waits else question.confirm(sources, omitted)


def _on_its_own(part: Trace, location: int) -> Trace:
    """As a trace with one location, so that nothing in its search grows with the others."""
    locations = buffers.ints(part.size, 0)
    alone = Trace(
        part.kind, part.thread, locations, part.loaded, part.stored, part.line, part.threads, ("",)
    )
    alone.begin, alone.end, alone.pin = part.begin, part.end, part.pin
    alone.initial[0] = part.initial[location]
    return alone


def _scaled(method: Method, index: int, count: int) -> Method:
    try:
        while True:
            yield (index + next(method)) / count
    except StopIteration as stop:
        answer: Answer | None = stop.value
        return answer

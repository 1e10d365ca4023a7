"""Decides parts of a trace on their own. That refutes it, or gives sources to try on all of it."""

from collections.abc import Callable, Generator, Iterator

from mmsat import buffers
from mmsat.backends.lazy.repeats import subsets
from mmsat.backends.lazy.repeats.question import Answer, Method, Question, lifted
from mmsat.backends.lazy.repeats.reading import Nearest
from mmsat.buffers import Ints
from mmsat.evidence import Conflict, Witness
from mmsat.subtrace import select
from mmsat.trace import Final
from mmsat.views import grouping

Solve = Callable[[Question], Method]

_MARGIN = 32  # events for each thread, on each side of a window's open reads
_SPAN = 4  # the margins that those reads may span
_RIVALS = 4  # a read with so few possible sources brings them all into its window
_STEPS = 300  # after which a window keeps its guesses


def location_by_location(question: Question, solve: Solve) -> Method:
    trace = question.trace
    groups = subsets.by_location(trace)
    finals: dict[int, list[Final]] = {}
    for final in trace.finals:
        finals.setdefault(final.location, []).append(final._replace(location=0))
    sources = buffers.copy(question.known)
    omitted: list[int] = []
    for location in range(trace.location_count):
        kept = groups.items[groups.start[location] : groups.start[location + 1]]
        if not len(kept):
            continue
        part = subsets.without_unused_locations(select(trace, buffers.to_list(kept)))
        part.finals = tuple(finals.get(location, ()))
        method = solve(question.about(part))
        answer = yield from _within(method, location, trace.location_count)
        if not isinstance(answer, Witness):
            return answer and lifted(answer, kept)
        subsets.copy_sources_back(answer.sources, kept, sources)
        omitted += (kept[event] for event in answer.omitted)
    return None if trace.waits else question.confirm(Witness(sources, [], tuple(omitted)))


def mend_guesses(
    question: Question, nearest: Nearest, guesses: Ints, solve: Solve
) -> Generator[float, None, Conflict | None]:
    """Choose again within each window of time that has open reads.

    A wrong guess then costs a search of its window, where it would cost one of the whole trace.
    """
    trace = question.trace
    margin = _MARGIN * trace.thread_count
    if trace.size < 2 * (_SPAN + 2) * margin or trace.waits:
        return None
    events = grouping.sorted_by(grouping.indices(trace.size), nearest.times, trace.size)
    places = subsets.open_places(trace, question.presence.status, question.known, events)
    settled = buffers.copy(question.candidates.sources)
    marks = buffers.octets(trace.size)
    for run in _runs(places, margin):
        window = events[max(run[0] - margin, 0) : min(run[-1] + margin, trace.size)]
        reads = [events[place] for place in run]
        inside = buffers.to_list(window)
        outside = {
            *subsets.sources_outside(window, guesses, marks),
            *_rivals(question, nearest, reads),
        }
        outside.difference_update(inside)
        kept = buffers.ints_of(sorted([*inside, *outside]))
        if 2 * len(kept) > trace.size:
            continue
        part = subsets.without_unused_locations(select(trace, buffers.to_list(kept), outside, ()))
        part.pin = subsets.sources_within(settled, kept)
        smaller = question.about(part)
        answer = yield from _within(solve(smaller), run[0], trace.size, _STEPS)
        if isinstance(answer, Witness):
            subsets.copy_sources_back(answer.sources, kept, guesses)
            for read in reads:
                settled[read] = guesses[read]
        elif answer and subsets.keeps_every_choice(question.candidates, smaller.candidates, kept):
            return lifted(answer, kept)
    return None


def _runs(places: list[int], margin: int) -> Iterator[list[int]]:
    run: list[int] = []
    for place in places:
        if run and (place - run[-1] > margin or place - run[0] > _SPAN * margin):
            yield run
            run = []
        run.append(place)
    if run:
        yield run


def _rivals(question: Question, nearest: Nearest, reads: list[int]) -> Iterator[int]:
    writers, values = question.candidates.writers, question.candidates.read
    for read in reads:
        if writers[values[read]] <= _RIVALS:
            yield from (write for write in nearest.ranked(read) if write >= 0)


def _within(method: Method, index: int, count: int, steps: int = -1) -> Method:
    """Run it as part `index` of `count`, for at most that many steps if they are given."""
    yield index / count
    try:
        while steps:
            steps -= 1
            yield (index + next(method)) / count
    except StopIteration as stop:
        answer: Answer | None = stop.value
        return answer
    finally:
        method.close()
    return None

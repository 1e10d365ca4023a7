"""Mends guessed sources one window of time at a time, where a wrong guess costs little."""

from collections.abc import Generator, Iterator

from mmsat import buffers
from mmsat.backends.lazy.sources import subsets
from mmsat.backends.lazy.sources.problem import Answer, Method, Problem, Solve
from mmsat.backends.lazy.sources.race import within
from mmsat.backends.lazy.sources.reading import Nearest
from mmsat.buffers import Ints
from mmsat.evidence import Conflict, Witness, lifted
from mmsat.relations.sparse import grouping
from mmsat.trace import Trace
from mmsat.trace.parts import select

_MARGIN = 32  # events for each thread, on each side of a window's open reads
_SPAN = 4  # the margins that those reads may span
_RIVALS = 4  # a read with so few possible sources may bring them all into its window
_STEPS = 300  # after which a window keeps its guesses


def mend_guesses(
    problem: Problem, nearest: Nearest, guesses: Ints, solve: Solve
) -> Generator[float, None, Conflict | None]:
    """Change `guesses` in place. Ends in a conflict if some window refutes the whole trace."""
    trace = problem.trace
    margin = _MARGIN * trace.thread_count
    if trace.size < 2 * (_SPAN + 2) * margin or trace.waits:
        return None
    events = grouping.sorted_by(grouping.indices(trace.size), nearest.times, trace.size)
    places = subsets.open_places(trace, problem.presence.status, problem.known, events)
    mender = _Mender(problem, nearest, guesses, solve)
    for run in _runs(places, margin):
        window = events[max(run[0] - margin, 0) : min(run[-1] + margin, trace.size)]
        method = mender.mend(window, [events[place] for place in run])
        answer = yield from within(method, run[0], trace.size, _STEPS)
        if isinstance(answer, Conflict):
            return answer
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


class _Mender:
    """A window's part of the trace has its events and, as plain writes, sources from outside."""

    def __init__(self, problem: Problem, nearest: Nearest, guesses: Ints, solve: Solve) -> None:
        self.problem = problem
        self.nearest = nearest
        self.guesses = guesses
        self.solve = solve
        self.settled = buffers.copy(problem.candidates.sources)  # and those of earlier windows
        self.marks = buffers.octets(problem.trace.size)

    def mend(self, window: Ints, reads: list[int]) -> Method:
        problem = self.problem
        outside = subsets.sources_outside(window, self.guesses, self.marks)
        kept, part = self._part(window, outside)
        guessed = subsets.sources_within(self.guesses, kept, part)
        answer: Answer | None = problem.order_part(part, guessed)
        # Little in the window holds a write from afar in its place, so those come last.
        for extra in (iter(()), self._rivals(reads)):
            if isinstance(answer, Witness):
                break
            kept, part = self._part(window, [*outside, *extra])
            if 2 * part.size > problem.trace.size:
                return None
            part.pin = subsets.sources_within(self.settled, kept, part)
            smaller = problem.about(part)
            answer = yield from self.solve(smaller)
            if isinstance(answer, Witness):
                subsets.copy_sources_back(answer.sources, kept, self.guesses)
            elif (
                answer
                and not problem.model.derived
                and subsets.keeps_every_choice(problem.candidates, smaller.candidates, kept)
            ):
                return lifted(answer, kept)
        for read in reads if isinstance(answer, Witness) else ():
            self.settled[read] = self.guesses[read]
        return None

    def _part(self, window: Ints, outside: list[int]) -> tuple[Ints, Trace]:
        inside = buffers.to_list(window)
        relaxed = {*outside, *self.problem.own_writes(inside)}.difference(inside)
        events = sorted([*inside, *relaxed])
        part = select(self.problem.trace, events, relaxed, ())
        return buffers.ints_of(events), subsets.without_unused_locations(part)

    def _rivals(self, reads: list[int]) -> Iterator[int]:
        candidates = self.problem.candidates
        for read in reads:
            if candidates.writers[candidates.read[read]] <= _RIVALS:
                yield from (write for write in self.nearest.ranked(read) if write >= 0)

"""Splits on one read's source at a time, with backjumping. It leaves a proof."""

from typing import NamedTuple

from mmsat import buffers
from mmsat.backends.lazy.sources.problem import Answer, Problem, readers_of
from mmsat.backends.lazy.sources.reading import Nearest
from mmsat.buffers import Ints
from mmsat.evidence import Conflict, Count, Lemma, Tally, Witness, events_in, reads_in
from mmsat.kinds import NO_SOURCE, READ

_MAX_DEPTH = 200


class _Refuted(NamedTuple):
    """No witness has the sources that `reads` have now."""

    lemmas: list[Lemma]
    reads: set[int]
    suspects: set[int]


class _TooLongError(Exception):
    pass


def by_cases(problem: Problem, passes: int) -> Answer | None:
    """None if that takes more than so many passes of the engine, which knows nothing of queues."""
    try:
        answer = _Cases(problem, passes).split_on_finals(problem.optional_finals(), set(), 0)
    except _TooLongError:
        return None
    return (
        answer
        if isinstance(answer, Witness)
        else Conflict(answer.suspects.copy, answer.lemmas.copy)
    )


class _Cases:
    """The reads that were in the latest conflicts go first, as they are likely to fail again."""

    def __init__(self, problem: Problem, passes: int) -> None:
        self.problem = problem
        self.passes = passes
        trace, links = problem.trace, problem.links
        self.nearest = Nearest(trace, links, problem.candidates, problem.times_in_step())
        known = buffers.to_list(problem.candidates.sources)
        kinds = enumerate(buffers.to_list(trace.kind))
        reads = (e for e, kind in kinds if kind & READ and known[e] == NO_SOURCE)
        writers, values = problem.candidates.writers, problem.candidates.read
        self.queue = sorted(reads, key=lambda read: writers[max(values[read], 0)])

    def split_on_finals(self, given: list[int], sure: set[int], depth: int) -> Witness | _Refuted:
        """Let the `given` writes happen. Leave one out only if a refutation rests on it."""
        whole = self.split(buffers.copy(self.problem.candidates.sources), given, depth)
        if isinstance(whole, Witness):
            return whole
        involved = given if len(self.problem.trace.group) else whole.suspects
        for write in [write for write in given if write in involved and write not in sure]:
            case = self.split_on_finals(
                [other for other in given if other != write], sure, depth + 1
            )
            if isinstance(case, Witness):
                return case
            whole.lemmas.extend(case.lemmas)
            whole.suspects.update(case.suspects)
            sure = sure | {write}
        return whole

    def split(self, chosen: Ints, given: list[int], depth: int) -> Witness | _Refuted:
        """`given` are the optional writes of final values that happen even if unread."""
        self.passes -= 1
        if self.passes < 0 or depth > _MAX_DEPTH:
            raise _TooLongError
        self.problem.budget.tick()
        _, reasons, answer = self.problem.attempt(chosen, given)
        if isinstance(answer, Conflict):
            return _refuted_by(answer, reasons)
        omitted = set(answer.omitted)
        read = next((r for r in self.queue if chosen[r] == NO_SOURCE and r not in omitted), None)
        if read is None:
            return answer
        readers = readers_of({read}, reasons)
        whole = _Refuted([Count(Tally.SOURCES, [read, *readers])], readers, {read, *readers})
        for source in self.nearest.ranked(read):
            chosen[read] = source
            case = self.split(chosen, given, depth + 1)
            if isinstance(case, Witness):
                return case
            chosen[read] = NO_SOURCE
            if read not in case.reads:
                return case
            whole.lemmas.extend(case.lemmas)
            whole.reads.update(case.reads)
            whole.suspects.update(case.suspects)
        self.queue.remove(read)
        self.queue.insert(0, read)
        whole.reads.discard(read)
        return whole


def _refuted_by(conflict: Conflict, reasons: dict[int, int]) -> _Refuted:
    lemmas = conflict.lemmas() if conflict.lemmas else []
    suspects = events_in(lemmas)
    reads = reads_in(lemmas)
    # A reader may be a final write, and `split_on_finals` leaves out only suspects.
    if readers := readers_of(suspects, reasons):
        lemmas.append(Count(Tally.SOURCES, [*readers]))
    return _Refuted(lemmas, reads | readers, suspects | readers)

"""Splits on one read's source at a time, with backjumping. Unlike a sweep, it leaves a proof."""

from itertools import combinations
from typing import NamedTuple

from mmsat import buffers
from mmsat.backends.lazy.repeats.question import Answer, Question
from mmsat.backends.lazy.repeats.reading import Nearest, times_in_step
from mmsat.buffers import Ints
from mmsat.evidence import Conflict, Count, Lemma, Tally, Witness
from mmsat.kinds import DIFFERS, INITIAL, NO_SOURCE, READ

_MAX_DEPTH = 200


class _Refuted(NamedTuple):
    """No witness has the sources that `reads` have now."""

    lemmas: list[Lemma]
    reads: set[int]
    suspects: set[int]


class _TooLongError(Exception):
    pass


def by_cases(question: Question, passes: int) -> Answer | None:
    """None if that takes more than so many passes of the engine, which knows nothing of queues."""
    cases = _Cases(question, passes)
    whole = _Refuted([], set(), set())
    finals = question.optional_finals()
    try:
        for count in range(len(finals) + 1):
            for given in combinations(finals, count):
                answer = cases.split(buffers.copy(question.candidates.sources), list(given), 0)
                if isinstance(answer, Witness):
                    return answer
                whole.lemmas.extend(answer.lemmas)
                whole.suspects.update(answer.suspects)
    except _TooLongError:
        return None
    return Conflict(whole.suspects.copy, whole.lemmas.copy)


class _Cases:
    """The reads that were in the latest conflicts go first, as they are likely to fail again."""

    def __init__(self, question: Question, passes: int) -> None:
        self.question = question
        self.passes = passes
        trace, links = question.trace, question.links
        self.nearest = Nearest(trace, links, question.candidates, times_in_step(trace, links))
        known = buffers.to_list(question.candidates.sources)
        kinds = enumerate(buffers.to_list(trace.kind))
        reads = (
            e for e, kind in kinds if kind & (READ | DIFFERS) == READ and known[e] == NO_SOURCE
        )
        writers, values = question.candidates.writers, question.candidates.read
        self.queue = sorted(reads, key=lambda read: writers[max(values[read], 0)])

    def split(self, chosen: Ints, given: list[int], depth: int) -> Witness | _Refuted:
        """`given` are the optional writes of final values that happen even if unread."""
        self.passes -= 1
        if self.passes < 0 or depth > _MAX_DEPTH:
            raise _TooLongError
        self.question.budget.tick()
        _, reasons, answer = self.question.attempt(chosen, given)
        if isinstance(answer, Conflict):
            return _refuted_by(answer, reasons)
        omitted = set(answer.omitted)
        read = next((r for r in self.queue if chosen[r] == NO_SOURCE and r not in omitted), None)
        if read is None:
            return answer
        whole = _Refuted([Count(Tally.SOURCES, [read])], _readers({read}, reasons), {read})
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
    reads: set[int] = set()
    suspects: set[int] = set()
    for lemma in lemmas:
        if isinstance(lemma, Count):
            suspects.update(lemma.events)
        else:
            reads.update(lemma.sources)
            suspects.update(lemma.sources, *[events for _, events in lemma.edges])
    suspects.discard(INITIAL)
    return _Refuted(lemmas, reads | _readers(suspects, reasons), suspects)


def _readers(events: set[int], reasons: dict[int, int]) -> set[int]:
    """The reads whose sources make the uncertain ones among these events happen."""
    found: set[int] = set()
    for event in events:
        while event in reasons and reasons[event] not in found:
            event = reasons[event]
            found.add(event)
    return found

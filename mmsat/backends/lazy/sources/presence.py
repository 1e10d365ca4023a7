"""Settles the uncertain events that need no search, and tells which others happen."""

from mmsat import buffers
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.sources.codes import CERTAIN, IDLE, OPTIONAL
from mmsat.buffers import Bytes, Ints
from mmsat.kinds import DIFFERS, NO_SOURCE, NONE, READ, UNCERTAIN
from mmsat.trace.columns import Trace


class Presence:
    """An uncertain event is its thread's last and has no end stamp: only a reader can need it.

    Attributes:
        status: by event. An uncertain event is CERTAIN if it is the one source of a certain read,
            and IDLE if nothing could read it or it could read nothing. The rest are OPTIONAL.
        optional, idle: the events with that status.
        sources: as in `Candidates`, but for certain reads only.
        needed_by: for an uncertain event that is CERTAIN, a read that has no other source.
        sourceless: the uncertain events that read a value which nothing wrote.
        unwritten: a certain read that has no possible source, or NONE.
    """

    def __init__(self, trace: Trace, candidates: Candidates) -> None:
        self.status = buffers.octets(trace.size)
        self.sources = candidates.sources
        self.optional: list[int] = []
        self.idle: list[int] = []
        self.needed_by: dict[int, int] = {}
        self.sourceless: list[int] = []
        self.unwritten = NONE
        if trace.kinds & UNCERTAIN:
            self._settle(trace, candidates)

    def reasons(self, sources: Ints, given: list[int]) -> dict[int, int]:
        """The uncertain events that happen with these sources, each with a read that needs it.

        Those that are `given` happen anyway, and have NONE.
        """
        reasons = dict.fromkeys(given, NONE)
        for event in given:
            self._note_reasons(sources, event, reasons)
        for event in range(len(sources) if self.optional or self.idle else 0):
            if self.status[event] == CERTAIN:
                self._note_reasons(sources, event, reasons)
        return reasons

    def _note_reasons(self, sources: Ints, read: int, reasons: dict[int, int]) -> None:
        while sources[read] >= 0 and self.status[sources[read]] != CERTAIN:
            if sources[read] in reasons:
                return
            reasons[sources[read]] = read
            read = sources[read]

    def _settle(self, trace: Trace, candidates: Candidates) -> None:
        uncertain = [event for event in range(trace.size) if trace.kind[event] & UNCERTAIN]
        for event in uncertain:
            self.status[event] = IDLE
            if trace.kind[event] & READ and candidates.read[event] == NONE:
                self.sourceless.append(event)
        self._follow_sources(trace, candidates)
        self._find_optional(trace, candidates, uncertain)
        self.sources = buffers.copy(self.sources)
        for event in uncertain:
            if self.status[event] != CERTAIN:
                self.sources[event] = NO_SOURCE
                (self.idle if self.status[event] == IDLE else self.optional).append(event)

    def _follow_sources(self, trace: Trace, candidates: Candidates) -> None:
        for read in range(trace.size):
            source = NO_SOURCE if trace.kind[read] & UNCERTAIN else self.sources[read]
            reader = read
            while source >= 0 and self.status[source] != CERTAIN:
                self.status[source] = CERTAIN
                self.needed_by[source], reader = reader, source
                if trace.kind[source] & READ and candidates.read[source] == NONE:
                    self.unwritten = source
                source = self.sources[source]

    def _find_optional(self, trace: Trace, candidates: Candidates, uncertain: list[int]) -> None:
        unread: dict[int, list[int]] = {}
        for event in uncertain:
            possible = not trace.kind[event] & READ or candidates.read[event] != NONE
            if possible and self.status[event] == IDLE:
                unread.setdefault(candidates.wrote[event], []).append(event)
        wanted = _wanted_values(trace, candidates, self.status)
        values = [value for value in unread if wanted[value]]
        while values:
            for event in unread.pop(values.pop(), ()):
                self.status[event] = OPTIONAL
                if trace.kind[event] & READ:
                    values.append(candidates.read[event])


def _wanted_values(trace: Trace, candidates: Candidates, status: Bytes) -> Bytes:
    """By value, whether a certain read that has no source yet, or a final value, may want it."""
    wanted = buffers.octets(candidates.value_count)
    watched = buffers.octets(trace.location_count)
    for event in range(trace.size):
        if trace.kind[event] & DIFFERS:
            watched[trace.location[event]] = True
        elif trace.kind[event] & READ and status[event] == CERTAIN:
            value = candidates.read[event]
            if candidates.sources[event] == NO_SOURCE and value != NONE:
                wanted[value] = True
    for event in range(trace.size if trace.kinds & DIFFERS else 0):
        if status[event] != CERTAIN and watched[trace.location[event]]:
            wanted[candidates.wrote[event]] = True
    for final in trace.finals:
        wanted[candidates.number(final.location, final.value)] = True
    return wanted

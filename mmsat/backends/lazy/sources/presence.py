"""Settles the uncertain events that need no search, and tells which others happen."""

from mmsat import buffers
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.sources.codes import CERTAIN, IDLE, OPTIONAL
from mmsat.buffers import Bytes, Ints
from mmsat.kinds import DIFFERS, NO_SOURCE, NONE, READ, UNCERTAIN
from mmsat.relations.sparse.links import Links
from mmsat.trace.columns import Trace


class Presence:
    """An uncertain event is its thread's last and has no end stamp: only a reader can need it.

    Or else it is one write of such a transaction, which happens whole, and a pin may need it too.

    Attributes:
        status: by event. An uncertain event is CERTAIN if it is the one source of a certain read,
            and IDLE if nothing could read it or it could read nothing. The rest are OPTIONAL.
        optional, idle: the events with that status.
        sources: as in `Candidates`, but for certain reads only.
        needed_by: for an uncertain event that is CERTAIN, the event whose source or pin it is.
        sourceless: the uncertain events that read a value which nothing wrote.
        unwritten: a certain read that has no possible source, or NONE.
    """

    def __init__(self, candidates: Candidates, links: Links) -> None:
        self.candidates = candidates
        self.trace = self.candidates.trace
        self.links = links
        self.status = buffers.octets(self.trace.size)
        self.sources = self.candidates.sources
        self.optional: list[int] = []
        self.idle: list[int] = []
        self.needed_by: dict[int, int] = {}
        self.sourceless: list[int] = []
        self.unwritten = NONE
        if self.trace.kinds & UNCERTAIN:
            self._settle()

    def may_read(self, read: int) -> bool:
        return self.candidates.read[read] != NONE or self.trace.kind[read] & DIFFERS != 0

    def reasons(self, sources: Ints, given: list[int]) -> dict[int, int]:
        """The uncertain events that happen with these sources, each with an event that needs it.

        Those that are `given` happen anyway, and have NONE.
        """
        reasons: dict[int, int] = {}
        for event in given:
            self._need(event, NONE, sources, reasons)
        for event in range(len(sources) if self.trace.kinds & UNCERTAIN else 0):
            source = self._follows(event, sources)
            if self.status[event] == CERTAIN and source >= 0 and self.status[source] != CERTAIN:
                self._need(source, event, sources, reasons)
        return reasons

    def _follows(self, event: int, sources: Ints) -> int:
        """Its source, or the write that it is pinned behind."""
        is_pinned = len(self.trace.pin) > 0 and not self.trace.kind[event] & READ
        return self.trace.pin[event] if is_pinned else sources[event]

    def _need(self, event: int, reason: int, sources: Ints, reasons: dict[int, int]) -> None:
        """It happens, and with it its group, and whatever those follow."""
        pending = [(event, reason)]
        while pending:
            event, reason = pending.pop()
            while event >= 0 and self.status[event] != CERTAIN and event not in reasons:
                reasons[event] = reason
                pending.append((self._follows(event, sources), event))
                event = self.links.around[event] if len(self.links.around) else event

    def _settle(self) -> None:
        trace = self.trace
        uncertain = [event for event in range(trace.size) if trace.kind[event] & UNCERTAIN]
        for event in uncertain:
            self.status[event] = IDLE
            if trace.kind[event] & READ and not self.may_read(event):
                self.sourceless.append(event)
        self.needed_by = self.reasons(self.sources, [])
        for event in self.needed_by:
            self.status[event] = CERTAIN
            if trace.kind[event] & READ and not self.may_read(event):
                self.unwritten = event
        self._find_optional(uncertain)
        self.sources = buffers.copy(self.sources)
        for event in uncertain:
            if self.status[event] != CERTAIN:
                self.sources[event] = NO_SOURCE
                (self.idle if self.status[event] == IDLE else self.optional).append(event)

    def _find_optional(self, uncertain: list[int]) -> None:
        trace, candidates = self.trace, self.candidates
        unread: dict[int, list[int]] = {}
        for event in uncertain:
            if (not trace.kind[event] & READ or self.may_read(event)) and self.status[
                event
            ] == IDLE:
                unread.setdefault(candidates.wrote[event], []).append(event)
        wanted = _wanted_values(trace, candidates, self.status)
        values = [value for value in unread if wanted[value]]
        optional: dict[int, int] = {}
        while values:
            for event in unread.pop(values.pop(), ()):
                self._need(event, NONE, self.sources, optional)
                if trace.kind[event] & READ:
                    values.append(candidates.read[event])
        for event in optional:
            if not trace.kind[event] & READ or self.may_read(event):
                self.status[event] = OPTIONAL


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

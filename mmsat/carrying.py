"""Carries events, sources and orders from one way of taking a trace to another."""

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import NO_SOURCE, NONE, READ
from mmsat.model.syntax import View
from mmsat.relations.sparse import grouping
from mmsat.trace.columns import Trace
from mmsat.trace.preparing import Prepared


class Carrier:
    """From `given` to `taken`, which were prepared from one trace of `size` events.

    Attributes:
        first, last: by event of `given`, those of `taken` with its origin, or NONE.
        counterpart: by event of `taken`, the last of `given` with its origin, or NONE.
    """

    def __init__(self, given: Prepared, taken: Prepared, size: int) -> None:
        self.trace: Trace = taken.trace
        self.first = buffers.gather(_by_origin(taken.origins, size, False), given.origins)
        self.last = buffers.gather(_by_origin(taken.origins, size, True), given.origins)
        self.counterpart = buffers.gather(_by_origin(given.origins, size, True), taken.origins)

    def events(self, events: list[int]) -> list[int]:
        halves = {self.first[e] for e in events} | {self.last[e] for e in events}
        return sorted(halves - {NONE})

    def sources(self, sources: Ints) -> Ints:
        carried = buffers.ints(self.trace.size, NO_SOURCE)
        for read in range(len(sources)):
            source = sources[read]
            if source != NO_SOURCE and self.trace.kind[self.first[read]] & READ:
                carried[self.first[read]] = self.last[source] if source >= 0 else source
        return carried

    def order(self, order: Ints) -> Ints:
        """An event that `given` lacks goes right after the one before it in its thread."""
        positions = buffers.ints(len(self.first), NONE)
        for index in range(len(order)):
            positions[order[index]] = index + 1
        events, keys = buffers.Stack(self.trace.size), buffers.Stack(self.trace.size)
        latest = buffers.ints(self.trace.thread_count, 0)
        for event in range(self.trace.size):
            known, thread = self.counterpart[event], self.trace.thread[event]
            position = positions[known] if known != NONE else latest[thread]
            if position != NONE:
                events.push(event)
                keys.push(position)
                latest[thread] = position
        return grouping.group(events.used(), keys.used(), len(order) + 1).items


def view_of(trace: Trace, order: Ints, view: View) -> Ints:
    """Its members, in that order."""
    own, other = view.family.members
    thread = view.thread
    if not trace.sorts & ~other:
        return order
    kept = buffers.ints(len(order), 0)
    count = 0
    for index in range(len(order)):
        event = kept[count] = order[index]
        members = own if trace.thread[event] == thread else other
        count += members >> trace.sort[event] & 1
    return kept[:count]


def _by_origin(origins: Ints, size: int, last: bool) -> Ints:
    events = buffers.ints(size, NONE)
    for event in range(len(origins)):
        if last or events[origins[event]] == NONE:
            events[origins[event]] = event
    return events

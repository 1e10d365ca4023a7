"""What a small trace says outright, with sets of events as bit masks."""

from collections import defaultdict
from collections.abc import Iterator

from mmsat.buffers import to_list
from mmsat.explain.proof import NOBODY, ViewId
from mmsat.explain.taken import starts_unknown
from mmsat.kinds import ACCESS, DIFFERS, INITIAL, NO_SOURCE, READ, WRITE
from mmsat.model.relations import Events
from mmsat.model.syntax import Model
from mmsat.relations.dense.masks import bits
from mmsat.trace import Trace


class Facts:
    """A trace's columns as lists, and its events by thread, location, kind and group.

    The initial writes are one extra event, `INITIAL`. Its row is the last of a list, where its
    index of -1 finds it, and `bit` gives its bit.
    """

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.size = trace.size
        self.kind = to_list(trace.kind)
        self.thread = to_list(trace.thread)
        self.location = to_list(trace.location)
        self.loaded = to_list(trace.loaded)
        self.stored = to_list(trace.stored)
        self.in_thread: dict[int, int] = defaultdict(int)
        self.at_location: dict[int, int] = defaultdict(int)
        for event in range(self.size):
            self.in_thread[self.thread[event]] |= 1 << event
            self.at_location[self.location[event]] |= 1 << event
        groups: dict[int, int] = defaultdict(int)
        firsts = to_list(trace.group) or range(self.size)
        for event, first in enumerate(firsts):
            groups[first] |= 1 << event
        self.group = [*(groups[first] for first in firsts), 1 << self.size]
        self.reads = self.having(READ)
        self.writes = self.having(WRITE)

    def bit(self, event: int) -> int:
        return 1 << (self.size if event == INITIAL else event)

    def events(self, mask: int) -> Iterator[int]:
        return (INITIAL if index == self.size else index for index in bits(mask))

    def whole_groups(self, mask: int) -> int:
        for event in self.events(mask) if len(self.trace.group) else ():
            mask |= self.group[event]
        return mask

    def pin_of_write(self, event: int) -> int:
        """The write that it directly follows, if it is a plain write and pinned; or `NO_SOURCE`."""
        is_plain = self.kind[event] & ACCESS == WRITE
        return self.trace.pin[event] if is_plain and len(self.trace.pin) else NO_SOURCE

    def having(self, kinds: int) -> int:
        return sum(1 << event for event, kind in enumerate(self.kind) if kind & kinds)

    def within(self, events: Events, thread_of: int) -> int:
        own = None if thread_of == NOBODY else self.thread[thread_of]
        return sum(
            1 << event
            for event, sort in enumerate(to_list(self.trace.sort))
            if events.has(sort, self.thread[event] == own)
        )

    def later(self, event: int) -> int:
        """The events that follow `event` in its thread."""
        return self.in_thread[self.thread[event]] >> event + 1 << event + 1

    def writes_beside(self, event: int) -> int:
        """The other writes to the location of `event`."""
        return self.writes & self.at_location[self.location[event]] & ~(1 << event)

    def own_write(self, read: int) -> int:
        """The thread's latest earlier write to the location, or `NOBODY`."""
        earlier = self.writes_beside(read) & self.in_thread[self.thread[read]] & (1 << read) - 1
        return earlier.bit_length() - 1 if earlier else NOBODY

    def writers(self, location: int, value: int, equal: bool = True) -> list[int]:
        """The writes that give `location` this value, or else any other; `INITIAL` first."""
        writes = bits(self.writes & self.at_location.get(location, 0))
        fits = (self.trace.initial[location] == value) == equal
        initial = [INITIAL] * (fits or starts_unknown(self.trace, location))
        return initial + [write for write in writes if (self.stored[write] == value) == equal]

    def possible_sources(self, read: int) -> list[int]:
        if len(self.trace.pin) and self.trace.pin[read] != NO_SOURCE:
            writers = [self.trace.pin[read]]
        else:
            equal = not self.kind[read] & DIFFERS
            writers = self.writers(self.location[read], self.loaded[read], equal)
        return [write for write in writers if write != read]

    def views(self, model: Model) -> dict[ViewId, int]:
        """The members of each view that has any."""
        accesses = self.having(ACCESS)
        threads = [next(bits(events)) for events in self.in_thread.values()]
        places = {next(bits(events)): events & accesses for events in self.at_location.values()}
        views = {}
        for number, family in enumerate(model.families):
            for thread_of in threads if family.per_thread else [NOBODY]:
                members = self.within(family.members, thread_of)
                for location_of, here in (places if family.per_location else {NOBODY: -1}).items():
                    if members & here:
                        views[ViewId(number, thread_of, location_of)] = members & here
        return views

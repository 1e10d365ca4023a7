"""Sets some events of a long trace on their own, each read with the sources that it has left."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mmsat import buffers
from mmsat.explain.scenes.locks import Section
from mmsat.explain.scenes.sources import MAX_LEFT, Dismissal, Ground, Sorted, Sources
from mmsat.kinds import DIFFERS, INITIAL, NONE, NOTIFY, READ, UNCERTAIN, WOKEN, WRITE
from mmsat.trace import Trace
from mmsat.trace.parts import select


class Cast(NamedTuple):
    """A part of the trace, and for each of its events, the one of the whole trace."""

    trace: Trace
    events: list[int]


class Stage:
    """The `leads` of a cast are events as they happened. The others are there as writes."""

    def __init__(self, sources: Sources, locks: dict[int, dict[int, int]]) -> None:
        self.trace = sources.writes.trace
        self.sources = sources
        self.locks = locks

    def can_lead(self, event: int) -> bool:
        """Wake-ups need one another, and of a lock's accesses only the acquires tell anything."""
        trace = self.trace
        kind, location = trace.kind[event], trace.location[event]
        if location in self.locks:
            return event in self.locks[location]
        if kind & DIFFERS:
            return bool(kind & WRITE)
        if kind & WOKEN or (kind & NOTIFY and trace.loaded[event]):
            return False
        return not kind & READ or len(self.sources.of(event, event).left) <= MAX_LEFT

    def sections(self, leads: Iterable[int]) -> list[Section]:
        locks, location = self.locks, self.trace.location
        return [Section(e, locks[location[e]][e]) for e in leads if location[e] in locks]

    def reads(self, leads: Iterable[int]) -> dict[int, Sorted]:
        """With their sources. An uncertain update matters only until the last read ends."""
        trace, clock = self.trace, self.sources.clock
        reads = [e for e in leads if trace.kind[e] & (READ | DIFFERS) == READ]
        reads = [read for read in reads if trace.location[read] not in self.locks]
        certain = {read for read in reads if not trace.kind[read] & UNCERTAIN}
        last = max(certain, key=clock.end.__getitem__) if clock and certain else None
        return {e: self.sources.of(e, e if e in certain or last is None else last) for e in reads}

    def cast(self, leads: list[int], each: int = MAX_LEFT) -> Cast:
        """With the nearest `each` of every read's sources."""
        trace, sections = self.trace, self.sections(leads)
        writes = {section.release for section in sections}
        reads = self.reads(leads)
        unseen = {trace.location[read] for read in reads}
        for read, (left, dismissals) in reads.items():
            writes.update(left[:each])
            writes.update(d.by for d in dismissals if d.ground is not Ground.FAR)
            if INITIAL in left:
                unseen.discard(trace.location[read])
        writes.update(self._between(reads))
        writes.difference_update(leads, (NONE, INITIAL))
        writes.update(event for event in leads if trace.kind[event] & DIFFERS)
        events = sorted({*leads, *writes})
        part = select(trace, events, writes, ())
        taken = {*buffers.to_list(part.loaded), *buffers.to_list(part.stored)}
        initials = dict.fromkeys(unseen, min(set(range(len(taken) + 1)) - taken))
        _start_with(part, initials | {trace.location[e]: trace.loaded[e] for e, _ in sections})
        return Cast(part, events)

    def _between(self, reads: Iterable[int]) -> Iterator[int]:
        """A thread's write between two of its reads. An axiom may order those only without one."""
        trace = self.trace
        previous: dict[tuple[int, int], int] = {}
        for read in sorted(reads):
            key = trace.location[read], trace.thread[read]
            if key in previous and (own := self.sources.writes.own(read)) > previous[key]:
                yield own
            previous[key] = read

    def dismissals(self, leads: list[int], cast: Cast) -> list[Dismissal]:
        """Of the sources that are not in the cast."""
        found: list[Dismissal] = []
        for read, (left, dismissals) in sorted(self.reads(leads).items()):
            found += (each for each in dismissals if each.ground is not Ground.FAR)
            far = sum(each.writes for each in dismissals if each.ground is Ground.FAR)
            far += len(set(left).difference(cast.events, [INITIAL]))
            found += [Dismissal(read, Ground.FAR, far)] * bool(far)
        return found


def _start_with(part: Trace, initials: dict[int, int]) -> None:
    """On copies of its columns, which it shares with the whole trace."""
    values, unknown = buffers.longs(part.location_count), buffers.octets(len(part.unknown_initial))
    memoryview(values)[:] = memoryview(part.initial)
    if len(unknown):
        memoryview(unknown)[:] = memoryview(part.unknown_initial)
    for location, value in initials.items():
        values[location] = value
        if len(unknown):
            unknown[location] = False
    part.initial, part.unknown_initial, part.initial_lines = values, unknown, {}

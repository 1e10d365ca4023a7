"""Takes sources from an order of events: exactly, or as the best guess that it suggests."""

from mmsat import buffers
from mmsat.backends.lazy.candidates import Candidates
from mmsat.buffers import Ints
from mmsat.kinds import INITIAL, NO_SOURCE, NONE, READ, WRITE
from mmsat.trace import Trace
from mmsat.views import grouping
from mmsat.views.links import Links

_FAR = 1 << 32


def read_off(trace: Trace, links: Links, order: Ints, forwarding: bool, sources: Ints) -> None:
    """Give each read in `order` the source that it sees there."""
    latest = buffers.ints(trace.location_count, INITIAL)
    placed = buffers.octets(trace.size)
    for index in range(len(order)):
        event = order[index]
        if trace.kind[event] & READ:
            write = links.own_write[event]
            forwarded = forwarding and write != NONE and not placed[write]
            sources[event] = write if forwarded else latest[trace.location[event]]
        if trace.kind[event] & WRITE:
            latest[trace.location[event]] = event
            placed[event] = True


def absent_from(order: Ints, events: list[int], size: int) -> list[int]:
    present = buffers.octets(size)
    for index in range(len(order) if events else 0):
        present[order[index]] = True
    return [event for event in events if not present[event]]


class Nearest:
    """The possible sources of each read, by how far they are from it in `order`."""

    def __init__(self, trace: Trace, links: Links, candidates: Candidates, order: Ints) -> None:
        self.trace = trace
        self.links = links
        self.candidates = candidates
        self._sort_writes(order)

    def _sort_writes(self, order: Ints) -> None:
        trace, links, candidates = self.trace, self.links, self.candidates
        self.time = buffers.ints(trace.size, NONE)
        for index in range(len(order)):
            self.time[order[index]] = index
        writes = buffers.Stack(trace.size)
        for event in range(trace.size):
            if self.time[event] == NONE:
                previous = links.previous[event]
                self.time[event] = self.time[previous] if previous != NONE else 0
            if trace.kind[event] & WRITE:
                writes.push(event)
        by_time = grouping.sorted_by(writes.used(), self.time, trace.size + 1)
        values = buffers.ints(len(by_time), 0)
        for index in range(len(by_time)):
            values[index] = candidates.wrote[by_time[index]]
        self.writes = grouping.group(by_time, values, candidates.value_count)

    def guess(self, sources: Ints) -> None:
        """Give a source to each read that has none, if any is possible."""
        for event in range(self.trace.size):
            if self.trace.kind[event] & READ and sources[event] == NO_SOURCE:
                sources[event] = self._best(event)

    def ranked(self, read: int) -> list[int]:
        """All its possible sources; `guess` takes the first."""
        if self.candidates.sources[read] != NO_SOURCE:
            return [self.candidates.sources[read]]
        value = self.candidates.read[read]
        writes = buffers.to_list(
            self.writes.items[self.writes.start[value] : self.writes.start[value + 1]]
        )
        if value >= self.trace.size:
            writes.append(INITIAL)
        best = self._best(read)
        ranks = [(write != best, self._distance(read, write), write) for write in writes]
        return [write for _, _, write in sorted(ranks) if write != read]

    def _best(self, read: int) -> int:
        value = self.candidates.read[read]
        if value == NONE or self.candidates.sources[read] != NO_SOURCE:
            return self.candidates.sources[read]
        first = low = self.writes.start[value]
        end = high = self.writes.start[value + 1]
        while low < high:
            middle = (low + high) // 2
            if self.time[self.writes.items[middle]] < self.time[read]:
                low = middle + 1
            else:
                high = middle
        best = INITIAL if value >= self.trace.size else NO_SOURCE
        for index in range(max(low - 2, first), min(low + 2, end)):
            write = self.writes.items[index]
            if write != read and (
                best == NO_SOURCE or self._distance(read, write) < self._distance(read, best)
            ):
                best = write
        return best

    def _distance(self, read: int, write: int) -> int:
        """Few models let a thread read its own future, or past its own latest write."""
        own_write = self.links.own_write[read]
        if write == INITIAL:
            return self.time[read] + 1 + _FAR * (own_write != NONE)
        distance = self.time[read] - self.time[write]
        unlikely = self.trace.thread[write] == self.trace.thread[read] and write != own_write
        return max(distance, -2 * distance) + _FAR * unlikely

"""Takes sources from the times of events: exactly, or as the best guess that they suggest."""

from mmsat import buffers
from mmsat.backends.lazy.candidates import Candidates
from mmsat.buffers import Ints, Stack
from mmsat.kinds import DIFFERS, INITIAL, NO_SOURCE, NONE, READ, WRITE
from mmsat.relations.sparse import grouping
from mmsat.relations.sparse.links import Links
from mmsat.trace.columns import Trace

_UNLIKELY = 1 << 32  # farther than any two times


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


def times_in_step(trace: Trace, links: Links) -> Ints:
    """Times below `trace.size`, as if every thread ran at a steady pace from start to end."""
    times = buffers.ints(trace.size, 0)
    threads = links.threads
    for thread in range(trace.thread_count):
        first = threads.start[thread]
        length = threads.start[thread + 1] - first
        for index in range(length):
            times[threads.items[first + index]] = (2 * index + 1) * trace.size // (2 * length)
    return times


def times_in(order: Ints, links: Links) -> Ints:
    """Places in `order`. An event that is not there has the time of the one before it."""
    times = buffers.ints(len(links.previous), NONE)
    for index in range(len(order)):
        times[order[index]] = index
    for event in range(len(times)):
        if times[event] == NONE:
            times[event] = times[links.previous[event]] if links.previous[event] != NONE else 0
    return times


class Nearest:
    """The possible sources of each read, by how far it is from the time that they were current."""

    def __init__(self, trace: Trace, links: Links, candidates: Candidates, times: Ints) -> None:
        self.trace = trace
        self.links = links
        self.candidates = candidates
        self.times = times
        self._sort_writes()

    def _sort_writes(self) -> None:
        trace, candidates = self.trace, self.candidates
        writes = Stack(trace.size)
        for event in range(trace.size):
            if trace.kind[event] & WRITE:
                writes.push(event)
        by_time = grouping.sorted_by(writes.used(), self.times, trace.size)
        self.replaced = buffers.ints(trace.size, 0)  # by write, the time of its location's next
        self.first_written = buffers.ints(trace.location_count, trace.size)
        for index in range(len(by_time) - 1, -1, -1):
            write = by_time[index]
            self.replaced[write] = self.first_written[trace.location[write]]
            self.first_written[trace.location[write]] = self.times[write]
        writes.size = 0
        for index in range(len(by_time)):
            if candidates.writers[candidates.wrote[by_time[index]]] > 1:
                writes.push(by_time[index])
        by_time = writes.used()
        values = buffers.ints(len(by_time), 0)
        for index in range(len(by_time)):
            values[index] = candidates.wrote[by_time[index]]
        self.writes = grouping.group(by_time, values, candidates.value_count)

    def guesses(self) -> Ints:
        """The nearest source of each read. A wait that may read almost anything gets none."""
        sources = buffers.copy(self.candidates.sources)
        for event in range(self.trace.size):
            if self.trace.kind[event] & (READ | DIFFERS) == READ and sources[event] == NO_SOURCE:
                sources[event] = self._nearest(event)
        return sources

    def ranked(self, read: int) -> list[int]:
        """All its possible sources."""
        if self.candidates.sources[read] != NO_SOURCE:
            return [self.candidates.sources[read]]
        value = self.candidates.read[read]
        first, end = self.writes.start[value], self.writes.start[value + 1]
        writes = buffers.to_list(self.writes.items[first:end])
        if value >= self.trace.size:
            writes.append(INITIAL)
        ranks = sorted([(self._distance(read, write), write) for write in writes if write != read])
        return [write for _, write in ranks]

    def _nearest(self, read: int) -> int:
        value = self.candidates.read[read]
        if value == NONE:
            return NO_SOURCE
        first = low = self.writes.start[value]
        end = high = self.writes.start[value + 1]
        while low < high:
            middle = (low + high) // 2
            if self.times[self.writes.items[middle]] < self.times[read]:
                low = middle + 1
            else:
                high = middle
        best = INITIAL if value >= self.trace.size else read
        for index in range(max(low - 2, first), min(low + 2, end)):
            write = self.writes.items[index]
            if self._distance(read, write) < self._distance(read, best):
                best = write
        return best

    def _distance(self, read: int, write: int) -> int:
        """Few models let a thread read its own future, or past its own latest write."""
        own_write = self.links.own_write[read]
        time = self.times[read]
        if write == read:
            return 2 * _UNLIKELY
        if write == INITIAL:
            late = time - self.first_written[self.trace.location[read]]
            return max(late, 0) + (0 if own_write == NONE else _UNLIKELY)
        unlikely = self.trace.thread[write] == self.trace.thread[read] and write != own_write
        distance = max(self.times[write] - time, time - self.replaced[write], 0)
        return distance + (_UNLIKELY if unlikely else 0)

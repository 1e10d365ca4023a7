"""Takes sources from the times of events: exactly, or as the best guess that they suggest."""

from mmsat import buffers
from mmsat.backends.lazy.candidates import Candidates
from mmsat.buffers import Ints, Stack
from mmsat.kinds import DIFFERS, INITIAL, NO_SOURCE, NONE, READ, WRITE
from mmsat.relations.sparse import grouping
from mmsat.relations.sparse.links import Links
from mmsat.trace.columns import Trace

_UNLIKELY = 1 << 32  # farther than any two times
_IMPOSSIBLE = 1 << 34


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


def explains(candidates: Candidates, order: Ints) -> bool:
    """Whether each read returns the latest write in `order`, and memory ends as it should."""
    trace = candidates.trace
    latest = buffers.ints(trace.location_count, INITIAL)
    for index in range(len(order)):
        event = order[index]
        if trace.kind[event] & READ and not candidates.serves(latest[trace.location[event]], event):
            return False
        if trace.kind[event] & WRITE:
            latest[trace.location[event]] = event
    for location, value, _ in trace.finals:
        if candidates.value_of(latest[location], location) != candidates.number(location, value):
            return False
    return True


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
        keys = buffers.ints(len(by_time), 0)
        for index in range(len(by_time)):
            keys[index] = candidates.wrote[by_time[index]]
        self.by_value = grouping.group(by_time, keys, candidates.value_count)
        by_time = by_time if trace.kinds & DIFFERS else buffers.ints(0, 0)
        locations = buffers.gather(trace.location, by_time)
        self.by_location = grouping.group(by_time, locations, trace.location_count)

    def guesses(self) -> Ints:
        """The nearest source of each read."""
        sources = buffers.copy(self.candidates.sources)
        for event in range(self.trace.size):
            if self.trace.kind[event] & READ and sources[event] == NO_SOURCE:
                sources[event] = self._nearest(event)
        return sources

    def ranked(self, read: int) -> list[int]:
        """All its possible sources."""
        if self.candidates.sources[read] != NO_SOURCE:
            return [self.candidates.sources[read]]
        writes = [INITIAL, *buffers.to_list(self._writes_for(read))]
        ranks = sorted([(self._distance(read, write), write) for write in writes])
        return [write for distance, write in ranks if distance < _IMPOSSIBLE]

    def _writes_for(self, read: int) -> Ints:
        """By time; they include all that may be its source."""
        differs = self.trace.kind[read] & DIFFERS
        writes = self.by_location if differs else self.by_value
        key = self.trace.location[read] if differs else self.candidates.read[read]
        return writes.items[writes.start[max(key, 0)] : writes.start[key + 1]]

    def _nearest(self, read: int) -> int:
        writes = self._writes_for(read)
        low, high = 0, len(writes)
        while low < high:
            middle = (low + high) // 2
            if self.times[writes[middle]] < self.times[read]:
                low = middle + 1
            else:
                high = middle
        best = INITIAL
        for index in range(max(low - 2, 0), min(low + 2, len(writes))):
            if self._distance(read, writes[index]) < self._distance(read, best):
                best = writes[index]
        if self._distance(read, best) < _IMPOSSIBLE:
            return best
        return (self.ranked(read) or [NO_SOURCE])[0]

    def _distance(self, read: int, write: int) -> int:
        """Few models let a thread read its own future, or past its own latest write."""
        own_write = self.links.own_write[read]
        time = self.times[read]
        if write == read or not self.candidates.serves(write, read):
            return _IMPOSSIBLE
        if write == INITIAL:
            late = time - self.first_written[self.trace.location[read]]
            return max(late, 0) + (0 if own_write == NONE else _UNLIKELY)
        unlikely = self.trace.thread[write] == self.trace.thread[read] and write != own_write
        distance = max(self.times[write] - time, time - self.replaced[write], 0)
        return distance + (_UNLIKELY if unlikely else 0)

"""A trace with a witness's sources: the facts that every view shares."""

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.kinds import (
    ACCESS,
    DIFFERS,
    FENCE,
    INITIAL,
    NO_END,
    NO_SOURCE,
    READ,
    SORT,
    UNCERTAIN,
    WRITE,
)
from mmsat.trace.columns import Trace
from mmsat.verify.circuits import NOBODY, OWN
from mmsat.verify.flaw import FlawError

_KINDS = 8
_SLOW_ENOUGH_TO_TIME = 1 << 10  # events


class Execution:
    """Raises `FlawError` unless the sources and the omitted events are possible.

    The tables are made when first asked for. Threads may race to make one, which is harmless.

    Attributes:
        kind: each event's `kind & SORT`; 0 if it was omitted.
        initial: each location's initial value. An unknown one is what the witness takes it to be.
        pins_writes: whether a write that reads nothing has a pin.
        census: the number of events of each kind, at `thread * _KINDS + kind`, and then in all.
    """

    def __init__(
        self, trace: Trace, sources: Ints, omitted: tuple[int, ...], budget: Budget
    ) -> None:
        self.budget = budget
        self.trace = trace
        self.size = self.trace.size
        if len(sources) != self.size:
            raise FlawError(f"it has {len(sources)} sources for {self.size} events")
        self.source = sources
        self.kind = buffers.octets(self.size)
        self.census = buffers.ints((self.trace.thread_count + 1) * _KINDS, 0)
        self.track_count = 0
        self._has_tracks = self._has_own_writes = self._has_releases = False
        self._take_census()
        for event in omitted:
            self._omit(event)
        if omitted and len(self.trace.group):
            self._check_whole_groups()
        self.initial, self._is_open = self.trace.initial, self.trace.unknown_initial
        if len(self._is_open):
            self._settle_initial_values()
        read = self._find_bad_source()
        if read != NOBODY:
            raise self.flaw(read, "can't have the source that it is given")

    def tick(self) -> None:
        """Call this before each pass over the events."""
        if self.size >= _SLOW_ENOUGH_TO_TIME:
            self.budget.tick()

    def flaw(self, event: int, what: str) -> FlawError:
        return FlawError(f"line {self.trace.line[event]} {what}")

    def count(self, members: bytes, thread: int) -> int:
        """The size of the view of `thread`. Membership never depends on a mark."""
        total = 0
        for kind in range(1, _KINDS):
            own = self.census[thread * _KINDS + kind] if thread != NOBODY else 0
            others = self.census[self.trace.thread_count * _KINDS + kind] - own
            total += members[kind] * others + members[kind + OWN] * own
        return total

    def role(self, event: int, thread: int) -> int:
        """The index of an event in a set's table, in the view of `thread`."""
        sort = self.trace.sort[event] if self.kind[event] else 0
        return sort + OWN * (self.trace.thread[event] == thread)

    def _take_census(self) -> None:
        kind, thread, census = self.kind, self.trace.thread, self.census
        for event in range(self.size):
            kind[event] = self.trace.kind[event] & SORT
            census[thread[event] * _KINDS + kind[event]] += 1
        totals = self.trace.thread_count * _KINDS
        for entry in range(totals):
            census[totals + entry % _KINDS] += census[entry]

    def _omit(self, label: int) -> None:
        if not 0 <= label < self.size:
            raise FlawError(f"it omits event {label}, which does not exist")
        event = label
        if not self.trace.kind[event] & UNCERTAIN or not self.kind[event]:
            raise self.flaw(event, "is omitted, but is certain or omitted already")
        self.census[self.trace.thread[event] * _KINDS + self.kind[event]] -= 1
        self.census[self.trace.thread_count * _KINDS + self.kind[event]] -= 1
        self.kind[event] = 0

    def _check_whole_groups(self) -> None:
        for event in range(self.size):
            if (self.kind[event] == 0) != (self.kind[self.trace.group[event]] == 0):
                raise self.flaw(event, "is in a group that is partly omitted")

    def _settle_initial_values(self) -> None:
        """By the first that needs one. The others are then held to it, as to a known value."""
        trace = self.trace
        self.initial = buffers.longs(trace.location_count)
        self._is_open = buffers.octets(trace.location_count)
        for location in range(trace.location_count):
            self.initial[location] = trace.initial[location]
            self._is_open[location] = trace.unknown_initial[location]
        is_written = buffers.octets(trace.location_count)
        for event in range(self.size):
            if self.kind[event] & WRITE:
                is_written[trace.location[event]] = True
            reads_it = self.kind[event] & READ != 0 and self.source[event] == INITIAL
            if reads_it and not trace.kind[event] & DIFFERS:
                self._settle(trace.location[event], trace.loaded[event])
        for location, value, _ in trace.finals:
            if not is_written[location]:
                self._settle(location, value)

    def _settle(self, location: int, value: int) -> None:
        if self._is_open[location]:
            self.initial[location], self._is_open[location] = value, False

    def _takes_any_initial(self, read: int) -> bool:
        """Whether it is `?` on unknown memory, or a not-equal wait on a value still open."""
        trace, location = self.trace, self.trace.location[read]
        if not (trace.kind[read] & DIFFERS and len(self._is_open)):
            return False
        if trace.kind[read] & FENCE:
            return self._is_open[location] != 0
        return trace.unknown_initial[location] != 0

    def _find_bad_source(self) -> int:
        trace = self.trace
        pinned, self.pins_writes = len(trace.pin) > 0, False
        for event in range(self.size):
            source = self.source[event]
            if not self.kind[event] & READ:
                if source != NO_SOURCE:
                    return event
                self.pins_writes |= pinned and trace.pin[event] != NO_SOURCE
                continue
            if pinned and trace.pin[event] != NO_SOURCE and trace.pin[event] != source:
                return event
            if source == INITIAL:
                if self._takes_any_initial(event):
                    continue
                value = self.initial[trace.location[event]]
            elif 0 <= source < self.size and self._can_feed(source, event):
                value = trace.stored[source]
            else:
                return event
            if (value != trace.loaded[event]) != (trace.kind[event] & DIFFERS != 0):
                return event
        return NOBODY

    def _can_feed(self, write: int, read: int) -> bool:
        if write == read or not self.kind[write] & WRITE:
            return False
        return self.trace.location[write] == self.trace.location[read]

    def tracks(self) -> Ints:
        """For each access, a number below `track_count` for its track: its thread and location."""
        if not self._has_tracks:
            trace = self.trace
            track = buffers.ints(self.size, 0)
            pairs = trace.thread_count
            pairs *= trace.location_count
            if pairs <= self.size + 64:
                thread, location, locations = trace.thread, trace.location, trace.location_count
                for event in range(self.size):
                    track[event] = thread[event] * locations + max(location[event], 0)
                self.track_count = max(pairs, 1)
            else:
                self.track_count = self._number_tracks(track)
            self._track = track
            self._has_tracks = True
        return self._track

    def _number_tracks(self, track: Ints) -> int:
        """Number only the pairs in use, a thread at a time."""
        trace, by_thread = self.trace, self.by_thread()
        owner = buffers.ints(trace.location_count, NOBODY)
        number = buffers.ints(trace.location_count, 0)
        count = 1
        for index in range(self.size):
            event = by_thread[index]
            if trace.kind[event] & ACCESS:
                location = trace.location[event]
                if owner[location] != trace.thread[event]:
                    owner[location] = trace.thread[event]
                    number[location] = count
                    count += 1
                track[event] = number[location]
        return count

    def by_thread(self) -> Ints:
        """The events of each thread in turn."""
        place, events = self.thread_starts(), buffers.ints(self.size, 0)
        for event in range(self.size):
            events[place[self.trace.thread[event]]] = event
            place[self.trace.thread[event]] += 1
        return events

    def thread_starts(self) -> Ints:
        """Where each thread would start if the events were sorted by thread."""
        start = buffers.ints(self.trace.thread_count + 1, 0)
        for event in range(self.size):
            start[self.trace.thread[event] + 1] += 1
        for thread in range(self.trace.thread_count):
            start[thread + 1] += start[thread]
        return start

    def own_writes(self) -> Ints:
        """For each access, its thread's latest earlier write to the location, or `NOBODY`."""
        if not self._has_own_writes:
            track, kind = self.tracks(), self.kind
            latest = buffers.ints(self.track_count, NOBODY)
            own_write = buffers.ints(self.size, 0)
            for event in range(self.size):
                write = latest[track[event]]
                own_write[event] = write
                latest[track[event]] = write + (event - write) * (kind[event] & WRITE != 0)
            self._own_write = own_write
            self._has_own_writes = True
        return self._own_write

    def releases(self) -> Ints:
        """For each event, the first later one in its thread to begin after it ended, or `size`."""
        if not self._has_releases:
            release = buffers.ints(self.size, self.size)
            if len(self.trace.begin):
                self._find_releases(release)
            self._release = release
            self._has_releases = True
        return self._release

    def _find_releases(self, release: Ints) -> None:
        # Each thread stacks the later events that began after all those before them did.
        trace = self.trace
        bottom, top = self.thread_starts(), self.thread_starts()
        stack = buffers.ints(self.size, 0)
        for event in range(self.size - 1, -1, -1):
            if not self.kind[event]:
                continue
            thread = trace.thread[event]
            low, high = bottom[thread], top[thread]
            if trace.end[event] != NO_END:
                release[event] = self._nearest_begun(stack, low, high, trace.end[event])
            while high > low and trace.begin[stack[high - 1]] <= trace.begin[event]:
                high -= 1
            stack[high] = event
            top[thread] = high + 1

    def _nearest_begun(self, stack: Ints, bottom: int, top: int, time: int) -> int:
        """The last of `stack[bottom:top]` to begin after `time`. It is seldom far from the top."""
        low, high, stride = top - 1, top, 1
        while low >= bottom and self.trace.begin[stack[low]] <= time:
            low, high, stride = max(low - stride, bottom - 1), low, 2 * stride
        while high - low > 1:
            middle = low + (high - low) // 2
            if self.trace.begin[stack[middle]] > time:
                low = middle
            else:
                high = middle
        return stack[low] if low >= bottom else self.size

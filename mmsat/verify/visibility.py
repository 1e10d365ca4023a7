"""Checks that no read's source comes before a write to its location that it must have seen.

The order respects the steps of the visibility, or the family's rules reject it. So such a write
lies between the source and the read, and only the reads that have one there, the stale ones, count.
"""

from mmsat import buffers
from mmsat.buffers import Ints, Stack
from mmsat.kinds import INITIAL, READ, WRITE
from mmsat.model.relations import Closure, Step, steps, terms
from mmsat.model.syntax import Rule
from mmsat.verify.circuits import NOBODY
from mmsat.verify.orders import LoadedOrder

_NEVER = 2**31 - 1


def check_visibility(order: LoadedOrder, visibility: Rule) -> None:
    """For `po`, `rf`, their union or its closure, between the groups of an order of all events."""
    taken = steps(visibility.relation)
    if not taken:
        return
    check = _Check(order)
    if Closure in map(type, terms(visibility.relation)):
        read = check.find_by_clocks()
    else:
        read = check.find_by_session() if Step.PO in taken else NOBODY
        read = check.find_by_sources() if Step.RF in taken and read == NOBODY else read
    if read != NOBODY:
        raise order.execution.flaw(read, f"misses a write, against {visibility.label}")


class _Check:
    """Each search returns a read that misses a write, or `NOBODY`. Positions count from 1.

    Attributes:
        starts: where each group starts in the order, and then the order's size.
        number: by event, the index of its group there.
        stale: the stale reads, in the order. By group, `first_stale` starts them.
        following, first: by position and by location, the next write there from `begin` on.
    """

    def __init__(self, order: LoadedOrder) -> None:
        self.order = order
        self.execution = self.order.execution
        self.trace = self.execution.trace
        self.position = buffers.ints(self.trace.size, 0)
        self.number = buffers.ints(self.trace.size, 0)
        self.starts, self.stale = Stack(self.order.size + 1), Stack(self.order.size)
        self.first_stale = buffers.ints(self.order.size + 1, 0)
        self.following = buffers.ints(self.order.size + 1, 0)
        self.first = buffers.ints(self.trace.location_count, _NEVER)
        self.begin = 0
        self._survey()

    def _survey(self) -> None:
        trace, order = self.trace, self.order
        memory = buffers.ints(trace.location_count, INITIAL)
        for index in range(order.size):
            event = order.events[index]
            if not order.is_grouped or trace.group[event] == event:
                self.first_stale[self.starts.push(index)] = self.stale.size
            self.position[event], self.number[event] = index + 1, self.starts.size - 1
            current = memory[trace.location[event]]
            reads, writes = order.kind[index] & READ != 0, order.kind[index] & WRITE != 0
            if reads & (self.execution.source[event] != current):
                self.stale.push(event)
            memory[trace.location[event]] = event if writes else current
        self.first_stale[self.starts.push(order.size)] = self.stale.size

    def _source_position(self, read: int) -> int:
        source = self.execution.source[read]
        return 0 if source == INITIAL else self.position[source]

    def find_by_session(self) -> int:
        own_write = self.execution.own_writes()
        for index in range(self.stale.size):
            read = self.stale.items[index]
            write = own_write[read]
            if write != NOBODY and self.position[write] > self._source_position(read):
                return read
        return NOBODY

    def find_by_sources(self) -> int:
        """For each stale read, try the writes that it missed or, if many, its group's sources."""
        self._link_writes(NOBODY, 0, self.order.size)
        read_by = buffers.ints(self.starts.size, NOBODY)  # by group, the last that read from it
        written: dict[tuple[int, int], int] = {}
        origins = Stack(16)
        reader = NOBODY
        for index in range(self.stale.size):
            read = self.stale.items[index]
            if self.number[read] != reader:
                reader = self.number[read]
                self._list_origins(reader, read_by, origins)
            position, tries = self._first_missed(read), 8 * origins.size
            while tries and position <= self.starts.items[reader]:
                if read_by[self.number[self.order.events[position - 1]]] == reader:
                    return read
                position, tries = self.following[position], tries - 1
            if not tries and origins.size and self._misses_any(read, origins, written):
                return read
        return NOBODY

    def _list_origins(self, reader: int, read_by: Ints, origins: Stack) -> int:
        origins.size = 0
        for index in range(self.starts.items[reader], self.starts.items[reader + 1]):
            source = self.execution.source[self.order.events[index]]
            if source >= 0 and read_by[self.number[source]] != reader:
                read_by[self.number[source]] = reader
                origins.push(self.number[source])
        return 0

    def _misses_any(self, read: int, origins: Stack, written: dict[tuple[int, int], int]) -> bool:
        """`written` keeps where some groups write each location, and has NOBODY for each such."""
        for each in range(origins.size):
            origin = origins.items[each]
            if self.starts.items[origin + 1] <= self._source_position(read):
                continue
            if (origin, NOBODY) not in written:
                written[origin, NOBODY] = 0
                for index in range(self.starts.items[origin], self.starts.items[origin + 1]):
                    if self.order.kind[index] & WRITE:
                        written[origin, self.trace.location[self.order.events[index]]] = index + 1
            if written.get((origin, self.trace.location[read]), 0) > self._source_position(read):
                return True
        return False

    def _link_writes(self, session: int, begin: int, end: int) -> None:
        """Set `following` and `first` to the writes of the session, or of anybody, in that part."""
        trace, order = self.trace, self.order
        self.begin = begin
        for index in range(end - 1, begin - 1, -1):
            event = order.events[index]
            later = self.following[index + 1] = self.first[trace.location[event]]
            is_own = (session == NOBODY) | (trace.thread[event] == session)
            counts = is_own & (order.kind[index] & WRITE != 0)
            self.first[trace.location[event]] = index + 1 if counts else later

    def _unlink_writes(self, end: int) -> None:
        for index in range(self.begin, end):
            self.first[self.trace.location[self.order.events[index]]] = _NEVER

    def _first_missed(self, read: int) -> int:
        position = self._source_position(read)
        if position > self.begin:
            return self.following[position]
        return self.first[self.trace.location[read]]

    def find_by_clocks(self) -> int:
        """If it sees any write of a session that is after its source, it sees the first."""
        self._list_steps()
        opening, horizon = self._find_spans()
        for session in range(self.trace.thread_count):
            if opening[session] < horizon[session]:
                self.execution.tick()
                read = self._find_missing(session, opening[session], horizon[session])
                if read != NOBODY:
                    return read
        return NOBODY

    def _find_spans(self) -> tuple[Ints, Ints]:
        """By session, the groups from the first write that a read misses to the last such read."""
        trace = self.trace
        until = buffers.ints(self.order.size + 1, 0)  # by a source's position
        older = buffers.ints(trace.location_count, 0)  # the same, of all the writes there so far
        for index in range(self.stale.size):
            read = self.stale.items[index]
            until[self._source_position(read)] = self.number[read] + 1
            if self.execution.source[read] == INITIAL:
                older[trace.location[read]] = self.number[read] + 1
        opening = buffers.ints(trace.thread_count, _NEVER)
        horizon = buffers.ints(trace.thread_count, 0)
        for index in range(self.order.size):
            event = self.order.events[index]
            location, session = trace.location[event], trace.thread[event]
            if self.order.kind[index] & WRITE and older[location] > self.number[event]:
                opening[session] = min(opening[session], self.number[event])
                horizon[session] = max(horizon[session], older[location])
            older[location] = max(older[location], until[index + 1])
        return opening, horizon

    def _find_missing(self, session: int, opening: int, horizon: int) -> int:
        """`clock` has, by group, the session's last position that is in it or leads to it."""
        starts, clock, found = self.starts.items, self.clock, NOBODY
        self._link_writes(session, starts[opening], starts[horizon])
        for group in range(opening, horizon):
            seen = 0
            for step in range(self.ends[group], self.ends[group + 1]):
                seen = max(seen, clock[self.origins[step]])
            for index in range(self.first_stale[group], self.first_stale[group + 1]):
                if self._first_missed(self.stale.items[index]) <= seen:
                    found = self.stale.items[index]
            is_own = self.trace.thread[self.order.events[starts[group]]] == session
            clock[group] = starts[group + 1] if is_own else seen
        buffers.refill(clock[opening:horizon], 0)
        self._unlink_writes(starts[horizon])
        return found

    def _list_steps(self) -> None:
        """The groups that lead to each by `po` or `rf` are `origins[ends[g] : ends[g + 1]]`."""
        trace, groups = self.trace, self.starts.size - 1
        ends, origins = buffers.ints(groups + 1, 0), buffers.ints(self.order.size + groups, 0)
        latest, count = buffers.ints(trace.thread_count, NOBODY), 0
        for group in range(groups):
            session = trace.thread[self.order.events[self.starts.items[group]]]
            origins[count], latest[session] = latest[session], group
            count += origins[count] != NOBODY
            for index in range(self.starts.items[group], self.starts.items[group + 1]):
                source = self.execution.source[self.order.events[index]]
                origins[count] = self.number[max(source, 0)]
                count += source >= 0
            ends[group + 1] = count
        self.ends, self.origins, self.clock = ends, origins, buffers.ints(groups, 0)

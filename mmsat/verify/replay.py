"""Runs an order against memory, to check its members, its reads and how it ends."""

import cython

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import INITIAL, READ, WRITE
from mmsat.verify.execution import Execution, FlawError
from mmsat.verify.plan import NOBODY


class Replay:
    """Checks one order after another; each thread needs its own.

    Attributes:
        agreed: if the views must agree, the write that each write overwrites; otherwise empty.
    """

    def __init__(self, execution: Execution, agreed: Ints) -> None:
        self.execution = execution
        self.agreed = agreed
        self.placed = buffers.octets(self.execution.size)
        # The latest write to each location, after one spare entry for the fences.
        self.memory = buffers.ints(self.execution.trace.location_count + 1, INITIAL)

    def check_members(self, order: Ints, members: int, thread: int) -> None:
        """Raise `FlawError` unless `order` has each member once. All other checks rely on this."""
        expected = self.execution.count(members, thread)
        if len(order) != expected:
            raise FlawError(f"an order has {len(order)} events, and its view has {expected}")
        with cython.nogil:
            index = self._find_stranger(order, members, thread)
        if index != NOBODY:
            raise FlawError(f"an order has event {order[index]} twice, or outside its view")

    def _find_stranger(self, order: Ints, members: int, thread: int) -> int:
        self._clear()
        for index in range(len(order)):
            event = order[index]
            if not 0 <= event < self.execution.size or self.placed[event]:
                return index
            if not self.execution.holds(members, thread, event):
                return index
            self.placed[event] = True
        return NOBODY

    def _clear(self) -> None:
        placed = self.placed
        for event in range(len(placed)):
            placed[event] = False

    def check_reads(self, order: Ints, forwarding: bool) -> None:
        own_write = self.execution.own_writes() if forwarding else self.agreed
        with cython.nogil:
            read = self._find_stale_read(order, forwarding, own_write)
        if read != NOBODY:
            raise self.execution.flaw(read, "would not read from its source")
        self.check_finals()

    def _find_stale_read(self, order: Ints, forwarding: bool, own_write: Ints) -> int:
        sort, source, placed = self.execution.sort, self.execution.source, self.placed
        location, memory = self.execution.trace.location, self.memory
        buffers.refill(memory, INITIAL)
        if forwarding:
            self._clear()
        # Reads and writes come at random, so arithmetic is much faster here than branches.
        for index in range(len(order)):
            event = order[index]
            writes = sort[event] & WRITE != 0
            seen = current = memory[location[event] + 1]
            stale = False
            if forwarding:
                own = own_write[event]
                pending = (own != NOBODY) & (placed[max(own, 0)] == 0)
                seen += (own - current) * pending
                stale = pending & writes
                placed[event] = True
            if (sort[event] & READ != 0) & (stale | (seen != source[event])):
                return event
            memory[location[event] + 1] = current + (event - current) * writes
        return NOBODY

    def check_finals(self) -> None:
        trace = self.execution.trace
        for location, value, line in trace.finals:
            write = self.memory[location + 1]
            if value != (trace.initial[location] if write == INITIAL else trace.stored[write]):
                raise FlawError(f"an order does not end with the final value of line {line}")

    def check_agreement(self, order: Ints, first: bool) -> None:
        """The `first` order sets the order of each location's writes, and the others keep to it."""
        with cython.nogil:
            write = self._find_dissent(order, first)
        if write != NOBODY:
            raise self.execution.flaw(write, "overwrites different writes in different views")

    def _find_dissent(self, order: Ints, first: bool) -> int:
        location, memory = self.execution.trace.location, self.memory
        buffers.refill(memory, INITIAL)
        for index in range(len(order)):
            event = order[index]
            if self.execution.sort[event] & WRITE:
                if first:
                    self.agreed[event] = memory[location[event] + 1]
                elif self.agreed[event] != memory[location[event] + 1]:
                    return event
                memory[location[event] + 1] = event
        return NOBODY

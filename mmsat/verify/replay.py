"""Runs an order against memory, to check its reads, its order of writes and how it ends."""

import cython

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import INITIAL, NO_SOURCE, READ, WRITE, Dependency
from mmsat.verify.circuits import NOBODY
from mmsat.verify.execution import Execution
from mmsat.verify.flaw import FlawError
from mmsat.verify.orders import LoadedOrder

_RMW = Dependency.RMW


class Replay:
    """Checks one order after another; each thread needs its own.

    Attributes:
        agreed: the write that each write overwrites; empty if no two orders need share that.
        memory: the latest write to each location, after one spare entry for the fences.
    """

    def __init__(self, execution: Execution, agreed: Ints) -> None:
        self.execution = execution
        self.agreed = agreed
        self.memory = buffers.ints(self.execution.trace.location_count + 1, INITIAL)

    def check(self, order: LoadedOrder, forwarding: bool, first: bool) -> None:
        """The `first` order sets `agreed`, and the others are held to it."""
        own_write = self.execution.own_writes() if forwarding else buffers.ints(0, 0)
        with cython.nogil:
            read = self._find_stale_read(order, own_write)
            write = self._find_dissent(order, first) if len(self.agreed) else NOBODY
        if read != NOBODY:
            raise self.execution.flaw(read, "would not read from its source")
        if write != NOBODY:
            raise self.execution.flaw(write, "overwrites different writes in different views")
        if self.execution.pins_writes:
            self.check_writes(order)
        else:
            self.check_finals()

    def _find_stale_read(self, order: LoadedOrder, own_write: Ints) -> int:
        events, kind, unplaced = order.events, order.kind, order.unplaced
        location, source, memory = self.execution.trace.location, self.execution.source, self.memory
        buffers.refill(memory, INITIAL)
        # Reads and writes come at random, so arithmetic is much faster here than branches.
        for index in range(order.size):
            event = events[index]
            reads, writes = kind[index] & READ != 0, kind[index] & WRITE != 0
            seen = current = memory[location[event] + 1]
            forwarded = False
            if len(own_write):
                own = own_write[event]
                forwarded = (own != NOBODY) & (unplaced[max(own, 0)] != 0)
                seen += (own - current) * forwarded
                unplaced[event] = False
            if reads * ((seen != source[event]) + forwarded * writes):
                return event
            memory[location[event] + 1] = current + (event - current) * writes
        return NOBODY

    def _find_dissent(self, order: LoadedOrder, first: bool) -> int:
        location, memory = self.execution.trace.location, self.memory
        buffers.refill(memory, INITIAL)
        for index in range(order.size):
            if order.kind[index] & WRITE:
                event = order.events[index]
                if first:
                    self.agreed[event] = memory[location[event] + 1]
                elif self.agreed[event] != memory[location[event] + 1]:
                    return event
                memory[location[event] + 1] = event
        return NOBODY

    def check_writes(self, order: LoadedOrder) -> None:
        """Their pins, and the final values."""
        if not (self.execution.pins_writes or self.execution.trace.finals):
            return
        trace, memory = self.execution.trace, self.memory
        buffers.refill(memory, INITIAL)
        for index in range(order.size):
            if order.kind[index] & WRITE:
                event = order.events[index]
                pin = trace.pin[event] if len(trace.pin) else NO_SOURCE
                if pin not in (NO_SOURCE, memory[trace.location[event] + 1]):
                    raise self.execution.flaw(event, "does not directly follow its pin")
                memory[trace.location[event] + 1] = event
        self.check_finals()

    def check_reservations(self) -> None:
        """Only its own thread writes between a store-conditional and what its load had read."""
        execution, trace = self.execution, self.execution.trace
        for row in range(len(trace.dependency)):
            load, store = trace.dependency_read[row], trace.dependency_event[row]
            write = store if trace.dependency[row] == _RMW and execution.kind[store] else NOBODY
            while write != NOBODY and self.agreed[write] != execution.source[load]:
                write = self.agreed[write]
                if write == INITIAL or trace.thread[write] != trace.thread[store]:
                    raise execution.flaw(store, "has lost its reservation")

    def check_finals(self) -> None:
        trace, initial = self.execution.trace, self.execution.initial
        for location, value, line in trace.finals:
            write = self.memory[location + 1]
            if value != (initial[location] if write == INITIAL else trace.stored[write]):
                raise FlawError(f"an order does not end with the final value of line {line}")

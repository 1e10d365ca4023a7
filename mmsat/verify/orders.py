"""An order that is known to hold each member of its view once, so that it is safe to index by."""

import cython

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.verify.execution import Execution
from mmsat.verify.flaw import FlawError
from mmsat.verify.plan import NOBODY, OWN


class Order:
    """Takes one order after another, in the same memory.

    Attributes:
        thread: the view's thread, or `NOBODY`.
        role: for each position, the bit that stands for its event in a set's mask.
        unplaced: for each event, 1 if it is in the order. A replay may clear these as it goes.
    """

    def __init__(self, execution: Execution) -> None:
        self.execution = execution
        self.role = buffers.octets(self.execution.size)
        self.unplaced = buffers.octets(self.execution.size)

    def load(self, events: Ints, members: int, thread: int) -> None:
        """Raises `FlawError` unless `events` has just the `members` of the view of `thread`."""
        self.size = self.execution.count(members, thread)
        if len(events) != self.size:
            raise FlawError(f"an order has {len(events)} events, and its view has {self.size}")
        self.events = events
        self.thread = thread
        with cython.nogil:
            index = self._find_stranger(members)
        if index != NOBODY:
            raise FlawError(f"an order has event {events[index]} twice, or outside its view")

    def _find_stranger(self, members: int) -> int:
        events, role, present, observer = self.events, self.role, self.unplaced, self.thread
        size, sort, thread = self.execution.size, self.execution.sort, self.execution.trace.thread
        for event in range(size):
            present[event] = False
        for index in range(self.size):
            event = events[index]
            if not 0 <= event < size or present[event]:
                return index
            present[event] = True
            role[index] = sort[event] + OWN * (observer != NOBODY and thread[event] == observer)
            if not members >> role[index] & 1:
                return index
        return NOBODY

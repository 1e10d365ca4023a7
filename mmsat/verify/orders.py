"""An order that is known to hold each member of its view once, so that it is safe to index by."""

import cython

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.verify.circuits import NOBODY, OWN
from mmsat.verify.execution import Execution
from mmsat.verify.flaw import FlawError


class LoadedOrder:
    """Takes one order after another, in the same memory.

    Attributes:
        thread: the view's thread, or `NOBODY`.
        is_grouped: whether each group takes one place in it.
        role: for each position, the index of its event in a set's table.
        kind: for each position, its event's kind.
        unplaced: for each event, 1 if it is in the order. A replay may clear these as it goes.
    """

    def __init__(self, execution: Execution) -> None:
        self.execution = execution
        self.role = buffers.octets(self.execution.size)
        self.kind = buffers.octets(self.execution.size)
        self.members = buffers.octets(2 * OWN)
        self.unplaced = buffers.octets(self.execution.size)

    def load(self, events: Ints, members: bytes, thread: int) -> None:
        """Raises `FlawError` unless `events` has just the `members` of the view of `thread`."""
        self.size = self.execution.count(members, thread)
        if len(events) != self.size:
            raise FlawError(f"an order has {len(events)} events, and its view has {self.size}")
        self.events = events
        self.thread = thread
        self.is_grouped = False
        buffers.load(self.members, members)
        with cython.nogil:
            index = self._find_stranger()
        if index != NOBODY:
            raise FlawError(f"an order has event {events[index]} twice, or outside its view")

    def check_groups(self) -> None:
        """In an order of all events, each of a group's but the first follows an earlier one."""
        events, group = self.events, self.execution.trace.group
        previous = 0
        for index in range(self.size):
            event = events[index]
            follows = (index > 0) & (group[previous] == group[event]) & (previous < event)
            if (group[event] != event) & (not follows):
                raise self.execution.flaw(event, "is apart from its group")
            previous = event
        self.is_grouped = True

    def positions(self) -> Ints:
        """By event, from 1; or 0."""
        positions = buffers.ints(self.execution.size, 0)
        for index in range(self.size):
            positions[self.events[index]] = index + 1
        return positions

    def _find_stranger(self) -> int:
        events, role, present, observer = self.events, self.role, self.unplaced, self.thread
        size, kind = self.execution.size, self.execution.kind
        sort, thread = self.execution.trace.sort, self.execution.trace.thread
        for event in range(size):
            present[event] = False
        for index in range(self.size):
            event = events[index]
            if not 0 <= event < size or present[event] or not kind[event]:
                return index
            present[event] = True
            self.kind[index] = kind[event]
            role[index] = sort[event] + OWN * (observer != NOBODY and thread[event] == observer)
            if not self.members[role[index]]:
                return index
        return NOBODY

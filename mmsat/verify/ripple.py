"""A flood that goes breadth first, so that it can stop early and be undone at no more cost."""

from mmsat import buffers
from mmsat.buffers import Stack
from mmsat.verify.circuits import NOBODY
from mmsat.verify.flood import Flood


class Ripple:
    """Has the loaded `flood` to itself, whose `pending` is the queue: an event and a state each.

    Attributes:
        taken, queued: the two ends of the queue.
        parents: for each entry of the queue, the one that led to it, or `NOBODY`.
        shortcuts: by event and state, one more than another such pair that it leads to; or 0.
    """

    def __init__(self, flood: Flood) -> None:
        self.flood = flood
        self.taken = self.queued = self.next_tick = 0
        self.parents = Stack(64)
        self.shortcuts = buffers.ints(len(self.flood.visited), 0)

    def add_origin(self, origin: int) -> int:
        self.queued = self.flood.push(self.queued, origin, 0)
        return self.parents.push(NOBODY)

    def next_reached(self, horizon: int) -> int:
        """`NOBODY` once the origins lead to no more. The horizon is as in `Flood.pour`."""
        flood = self.flood
        while self.taken < self.queued:
            event, state = flood.pending.items[self.taken], flood.pending.items[self.taken + 1]
            self.queued = flood.push_moves(self.queued, event, state, horizon)
            far = self.shortcuts[event * flood.width + state] - 1
            if far != NOBODY and flood.visits(far // flood.width, far % flood.width):
                self.queued = flood.push(self.queued, far // flood.width, far % flood.width)
            while 2 * self.parents.size < self.queued:
                self.parents.push(self.taken // 2)
            self.taken += 2
            if flood.arrives(event, state):
                return event
        return NOBODY

    def compress_path(self) -> None:
        """Let a later search that joins the path to the event just reached go straight there."""
        last = self.taken // 2 - 1
        entry = self.parents.items[last]
        while entry != NOBODY:
            self.shortcuts[self._pair(entry)] = self._pair(last) + 1
            entry = self.parents.items[entry]

    def _pair(self, entry: int) -> int:
        queue = self.flood.pending
        return queue.items[2 * entry] * self.flood.width + queue.items[2 * entry + 1]

    def reset(self) -> None:
        """Forget the origins, and what they reached."""
        flood = self.flood
        for entry in range(self.parents.size):
            flood.visited[self._pair(entry)] = 0
            flood.visited[(flood.pending.items[2 * entry] + 1) * flood.width - 1] = 0
        self.taken = self.queued = self.parents.size = 0
        if flood.work > self.next_tick:
            self.next_tick = flood.work + flood.execution.size
            flood.execution.tick()

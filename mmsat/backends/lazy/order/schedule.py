"""One view's schedule: the nodes placed so far, and what each location holds after them."""

from mmsat import buffers
from mmsat.backends.lazy.order.codes import PLACED, UNDECIDED, WAITING
from mmsat.backends.lazy.order.write_order import WriteOrder
from mmsat.buffers import Ints, Stack
from mmsat.kinds import NONE, WRITE
from mmsat.model.relations import EVERY_EVENT
from mmsat.relations.sparse.graph import Graph
from mmsat.trace.columns import Trace

EVERY_SORT = EVERY_EVENT.other


class Schedule:
    """Events that are not in the view count as placed from the start, so nothing waits for them.

    Attributes:
        state: by node, WAITING, PLACING or PLACED.
        current: by location, the slot of its last placed write.
        trail: the placed nodes, in order; `~write` for one that was passed over.
        peaks: where in the trail each head stands that was decided after all the heads before it.
        left, right: schedules that must agree with this one. They form a tree, as without the GIL
            only recursion can visit them, and a list of many threads would overflow the C stack.
    """

    def __init__(self, trace: Trace, graph: Graph, thread: int, order: WriteOrder) -> None:
        self.trace = trace
        self.graph = graph
        self.thread = thread
        self.order = order
        self.state = buffers.octets(graph.size)
        self.current = buffers.ints(self.trace.location_count, 0)
        self.trail = Stack(graph.size)
        self.peaks = Stack(self.trace.size)
        self.first_passed = UNDECIDED
        self.number = 0
        self.left: Schedule | None = None
        self.right: Schedule | None = None
        for location in range(self.trace.location_count):
            self.current[location] = self.trace.size + location
        if graph.other != EVERY_SORT:
            self._leave_out_others()

    def _leave_out_others(self) -> None:
        for event in range(self.trace.size):
            self.state[event] = WAITING if self.graph.is_member(event, self.thread) else PLACED

    def place(self, node: int) -> int:
        self.state[node] = PLACED
        if node < self.trace.size and self.trace.kind[node] & WRITE:
            location = self.trace.location[node]
            self.order.displaced[node] = self.current[location]
            self.current[location] = node
        return self.trail.push(node)

    def place_head(self, head: int) -> int:
        if self.order.rank(head) > self._peak_rank():
            self.peaks.push(self.trail.size)
        return self.place(head)

    def pass_over(self, write: int) -> int:
        """Let nothing wait for a write that belongs further back, until the next undo."""
        self.state[write] = PLACED
        self.first_passed = min(self.first_passed, self.trail.size)
        return self.trail.push(~write)

    def undo(self, rank: int) -> None:
        """Go back to before every write passed over, and every head decided at `rank` or later."""
        keep = min(self.trail.size, self.first_passed)
        self.first_passed = UNDECIDED
        while self._last_peak() >= keep or self._peak_rank() >= rank:
            keep = min(keep, self.peaks.pop())
        while self.trail.size > keep:
            node = self.trail.pop()
            self.state[node if node >= 0 else ~node] = WAITING
            if 0 <= node < self.trace.size and self.trace.kind[node] & WRITE:
                self.current[self.trace.location[node]] = self.order.displaced[node]
        if self.left is not None:
            self.left.undo(rank)
        if self.right is not None:
            self.right.undo(rank)

    def _last_peak(self) -> int:
        return self.peaks.items[self.peaks.size - 1] if self.peaks.size else NONE

    def _peak_rank(self) -> int:
        return self.order.rank(self.trail.items[self._last_peak()]) if self.peaks.size else NONE

    def events(self) -> Ints:
        """The placed events, in order."""
        events = buffers.ints(min(self.trace.size, self.trail.size), 0)
        count = 0
        for index in range(self.trail.size):
            if self.trail.items[index] < self.trace.size:
                events[count] = self.trail.items[index]
                count += 1
        return events[:count]

"""One view's schedule: the nodes placed so far, and what each location holds after them."""

from mmsat import buffers
from mmsat.backends.lazy.order.codes import PLACED, UNDECIDED, WAITING
from mmsat.backends.lazy.order.write_order import WriteOrder
from mmsat.buffers import Ints, Stack
from mmsat.kinds import NONE, WRITE
from mmsat.model.relations import EVERY_EVENT
from mmsat.relations.sparse.blocks import Blocks
from mmsat.relations.sparse.graph import Graph

EVERY_SORT = EVERY_EVENT.other


class Schedule:
    """Events that are not in the view count as placed from the start, so nothing waits for them.

    Attributes:
        state: by node, WAITING, PLACING or PLACED.
        current: by location, the slot of its last placed write.
        trail: the placed nodes, in order; `~write` for one that was passed over.
        peaks: pairs, for each node that rests on a later decision than all before it: where it
            stands in the trail, and that decision's rank.
        in_memory: the nodes below this read and write; in a bare family, none do.
        in_groups: the nodes below this are placed with their groups; see `Links.around`.
        left, right: schedules that must agree with this one. They form a tree, as without the GIL
            only recursion can visit them, and a list of many threads would overflow the C stack.
    """

    def __init__(self, blocks: Blocks, graph: Graph, thread: int, order: WriteOrder) -> None:
        self.trace = blocks.trace
        self.blocks = blocks
        self.in_memory = 0 if graph.bare else self.trace.size
        self.in_groups = self.trace.size if graph.grouped else 0
        self.graph = graph
        self.around = self.graph.links.around
        self.thread = thread
        self.order = order
        self.state = buffers.octets(graph.size)
        self.current = buffers.ints(self.trace.location_count, 0)
        self.trail = Stack(graph.size)
        self.peaks = Stack(2 * self.trace.size + 2)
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

    def is_head(self, node: int) -> bool:
        return node < self.in_memory and self.blocks.starts_block(node)

    def mark(self, node: int, state: int) -> None:
        """With its group."""
        self.state[node] = state
        member = self.around[node] if node < self.in_groups else node
        while member != node:
            self.state[member] = state
            member = self.around[member]

    def place_of(self, node: int) -> int:
        return self.trace.group[node] if node < self.in_groups else node

    def follows_one_passed_over(self, node: int) -> bool:
        if node >= self.in_memory or self.blocks.head[node] == NONE:
            return False
        write = self.blocks.follows[node]
        return write >= 0 and write != self.current[self.trace.location[node]]

    def place(self, node: int) -> int:
        self.state[node] = PLACED
        if node < self.in_memory and self.trace.kind[node] & WRITE:
            location = self.trace.location[node]
            self.order.displaced[node] = self.current[location]
            self.current[location] = node
        return _append(self.trail, node)

    def rest_on(self, rank: int) -> None:
        """What is placed from now on must be undone with this decision."""
        if rank > self._peak_rank():
            _append(self.peaks, self.trail.size)
            _append(self.peaks, rank)

    def pass_over(self, write: int) -> int:
        """Let nothing wait for a write that belongs further back, until the next undo."""
        self.state[write] = PLACED
        self.first_passed = min(self.first_passed, self.trail.size)
        return self.trail.push(~write)

    def undo(self, rank: int) -> None:
        """Go back to before every write passed over, and all that rests on `rank` or later."""
        keep = min(self.trail.size, self.first_passed)
        self.first_passed = UNDECIDED
        while self._last_peak() >= keep or self._peak_rank() >= rank:
            keep = min(keep, self._last_peak())
            self.peaks.size -= 2
        while self.trail.size > keep:
            node = self.trail.pop()
            self.state[node if node >= 0 else ~node] = WAITING
            if 0 <= node < self.in_memory and self.trace.kind[node] & WRITE:
                self.current[self.trace.location[node]] = self.order.displaced[node]
        if self.left is not None:
            self.left.undo(rank)
        if self.right is not None:
            self.right.undo(rank)

    def _last_peak(self) -> int:
        return self.peaks.items[self.peaks.size - 2] if self.peaks.size else NONE

    def _peak_rank(self) -> int:
        return self.peaks.items[self.peaks.size - 1] if self.peaks.size else NONE

    def events(self) -> Ints:
        """The placed events, in order."""
        events = buffers.ints(min(self.trace.size, self.trail.size), 0)
        count = 0
        for index in range(self.trail.size):
            if self.trail.items[index] < self.trace.size:
                events[count] = self.trail.items[index]
                count += 1
        return events[:count]


def _append(stack: Stack, value: int) -> int:
    """To a stack that has room. A call of `push` for each node would be a tenth of a search."""
    stack.items[stack.size] = value
    stack.size += 1
    return 0

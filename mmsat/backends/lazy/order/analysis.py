"""Conflict analysis: turns a cycle of waits into a clause, as in lazy clause generation.

A wait with a cause rests on one block being before another. Not all of those on a cycle can be, and
that is the clause. Every other wait is an edge of the graph, which holds in any case.
"""

from mmsat import buffers
from mmsat.backends.lazy.order.codes import REPAIRED, SAME_GROUP, TANGLED, WAITING
from mmsat.backends.lazy.order.cycles import Cycles
from mmsat.backends.lazy.order.formula import Formula
from mmsat.backends.lazy.order.schedule import Schedule
from mmsat.backends.lazy.order.waits import Waits
from mmsat.kinds import NONE
from mmsat.relations.sparse.blocks import Blocks


class Analysis:
    """Each method takes the cycle from the node `first` up to the index `top`, and empties the
    stack down to `bottom`.

    Attributes:
        shortcuts: by location, the index of the cycle's last wait for a reader there; else 0.
        dropped: how many waits the last cycle lost by being cut short.
    """

    def __init__(self, blocks: Blocks, formula: Formula, waits: Waits) -> None:
        self.trace = blocks.trace
        self.blocks = blocks
        self.formula = formula
        self.waits = waits
        self.cycles = Cycles()
        self.shortcuts = buffers.ints(self.trace.location_count, 0)
        self.dropped = 0

    def abandon(self, schedule: Schedule, bottom: int, top: int) -> None:
        for at in range(bottom, top + 1):
            schedule.mark(self.waits.nodes[at], WAITING)
            if self.waits.readers[at] != NONE:
                self.shortcuts[self.trace.location[self.waits.nodes[at]]] = 0

    def learn_in_view(self, schedule: Schedule, bottom: int, top: int, first: int) -> int:
        at = self._find_shortcuts(schedule, top, first)
        last = self._cut_short(at, top)
        self.dropped = top - last
        has_member = False
        self.cycles.begin(schedule.number)
        while at <= last:
            node = self.waits.nodes[at]
            has_member |= node < self.trace.size
            self._link_entry(schedule, at)
            if schedule.is_head(node):
                shortcut = self.shortcuts[self.trace.location[node]]
                if at < shortcut <= last and self._may_wait_like(node, shortcut):
                    at = shortcut
            cause = self.waits.causes[at]
            self.cycles.link(node, cause)
            if cause != NONE:
                self.formula.deny(self.blocks.head[cause], node)
            at += 1
        self.abandon(schedule, bottom, top)
        return self.formula.close_clause() if has_member else TANGLED

    def _link_entry(self, schedule: Schedule, at: int) -> int:
        node = self.waits.nodes[at]
        if node < schedule.in_groups and self.waits.entries[at] != node:
            self.cycles.link(self.waits.entries[at], SAME_GROUP)
        return 0

    def _closes_at(self, schedule: Schedule, at: int, first: int) -> bool:
        """Whether `first` is here on the stack. If so, that is where the cycle enters its group."""
        if schedule.place_of(self.waits.nodes[at]) != schedule.place_of(first):
            return False
        self.waits.entries[at] = first
        return True

    def _find_shortcuts(self, schedule: Schedule, top: int, first: int) -> int:
        """Fill in `shortcuts`, and return where `first` is on the stack.

        Every head on the stack is still to be placed, so it follows its location's current write,
        and all the readers of that. An earlier head can therefore skip to the last such wait.
        """
        at = top + 1
        while at > top or not self._closes_at(schedule, at, first):
            at -= 1
            if self.waits.readers[at] != NONE:
                location = self.trace.location[self.waits.nodes[at]]
                self.shortcuts[location] = max(self.shortcuts[location], at)
        return at

    def _may_wait_like(self, head: int, at: int) -> bool:
        """Unless the assignment already puts it first, which would make the clause true."""
        return not self.formula.puts_before(head, self.waits.causes[at])

    def _cut_short(self, at: int, top: int) -> int:
        """Shorten the cycle that starts at `at`, if that waits for a reader, and return its end.

        Say that head `a` waits for the reader `r`, `r` for the head `b` of the same location, and
        `b` for `a`. As `b` would wait for `r` too, those two are a cycle already. Learning that one
        moves `b` and all that it waits for, which would otherwise take a conflict each. So `a` and
        `b` swap nodes, and the wait stays. The stack is emptied next, in whatever order it is.
        """
        nodes = self.waits.nodes
        if self.waits.readers[at] == NONE:
            return top
        location = self.trace.location[nodes[at]]
        for above in range(at + 1, top + 1 if self.shortcuts[location] == at else 0):
            head = nodes[above]
            is_head = head < self.trace.size and self.blocks.starts_block(head)
            is_rival = is_head and self.trace.location[head] == location
            if is_rival and self._may_wait_like(head, at):
                self.waits.entries[at] = self.waits.entries[above]
                nodes[above] = nodes[at]
                nodes[at] = head
                return above - 1
        return top

    def learn_in_bare(self, schedule: Schedule, bottom: int, top: int, first: int) -> int:
        start, member = top + 1, NONE
        while start > top or not self._closes_at(schedule, start, first):
            start -= 1
            member = start if self.waits.nodes[start] < self.trace.size else member
        self.dropped = 0
        self.abandon(schedule, bottom, top)
        if member == NONE:
            return TANGLED
        self._join_runs(start, top, member)
        for at in range(start, top + 1):
            gate, cause = self.waits.nodes[at], self.waits.causes[at]
            if cause != NONE and self.formula.puts_before(self._head_at(schedule, gate), cause):
                schedule.pass_over(gate)  # this is learned already, and an undo is on its way
                return REPAIRED
        self.cycles.begin(schedule.number)
        for at in range(start, top + 1):
            gate, cause = self.waits.nodes[at], self.waits.causes[at]
            self._link_entry(schedule, at)
            self.cycles.link(gate, cause)
            if cause != NONE and self.blocks.is_open_order(cause, schedule.graph.event_at(gate)):
                self.formula.deny(self.blocks.head[cause], self._head_at(schedule, gate))
        return self.formula.close_clause()

    def _head_at(self, schedule: Schedule, gate: int) -> int:
        return self.blocks.head[schedule.graph.event_at(gate)]

    def _join_runs(self, start: int, top: int, member: int) -> None:
        """Where a cycle passes several writes in one channel, only the two at the ends matter.

        The first gate of such a run gets the cause of the last, and the others lose theirs.
        """
        nodes, causes, length = self.waits.nodes, self.waits.causes, top + 1 - start
        opening = NONE
        for turn in range(member - start, member - start + length):
            at = start + turn % length
            cause, causes[at] = causes[at], NONE
            if cause != NONE:
                opening = at if opening == NONE else opening
                exit_, awaited = (
                    nodes[start + (turn + 1) % length],
                    nodes[start + (turn + 2) % length],
                )
                if awaited != exit_ - 1:  # the exit waits for a port, and not for its own gate
                    causes[opening], opening = cause, NONE

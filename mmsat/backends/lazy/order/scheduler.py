"""The theory solver: places events as the assignment says, and turns each cycle into a clause."""

from mmsat import buffers
from mmsat.backends.lazy.order.codes import (
    DONE,
    PAUSED,
    PLACED,
    PLACING,
    REPAIRED,
    TANGLED,
    UNDECIDED,
    WAITING,
)
from mmsat.backends.lazy.order.cycles import Cycles
from mmsat.backends.lazy.order.formula import Formula
from mmsat.backends.lazy.order.guess import Guess
from mmsat.backends.lazy.order.schedule import Schedule
from mmsat.backends.lazy.order.write_order import WriteOrder
from mmsat.budget import Budget
from mmsat.kinds import NONE
from mmsat.relations.sparse.blocks import Blocks
from mmsat.relations.sparse.graph import Graph
from mmsat.trace.columns import Trace

_STEPS_BETWEEN_PAUSES = 1 << 17
_TOO_LATE = -2  # in place of what a head waits for: it belongs before a block that is placed


class Scheduler:
    """Places each goal, in every schedule, by depth-first search on what must come before it.

    `views` holds the graph and the thread of each schedule.

    Attributes:
        goal: the index of the goal at hand. After the goals of the guess comes every event.
        steps: the work done so far.
        sound_goal, sound_decisions: how far the schedule had come when it last kept the assignment.
        nodes: the search's stack of nodes, each of which waits for the next.
        edges: for each of them, the next of its edges to look at.
        causes: the write whose place before it makes it wait, or NONE if an edge does.
        readers: the reader of that write which it waits for; NONE if it waits for the write itself.
    """

    def __init__(
        self,
        trace: Trace,
        blocks: Blocks,
        views: list[tuple[Graph, int]],
        guess: Guess,
        budget: Budget,
    ) -> None:
        self.trace = trace
        self.blocks = blocks
        self.guess = guess
        self.goal = self.steps = self.sound_goal = self.sound_decisions = 0
        self.goal_count = len(self.guess.goals) + self.trace.size
        self.order = WriteOrder(trace)
        self.formula = Formula(self.order, guess)
        self.cycles = Cycles()
        self.schedules: list[Schedule] = []
        depth = self._open_schedules(views, budget)
        self.first_schedule = self._link_schedules(0, len(self.schedules))
        self.nodes = buffers.ints(depth, 0)
        self.edges = buffers.ints(depth, 0)
        self.causes = buffers.ints(depth, 0)
        self.readers = buffers.ints(depth, 0)
        self.shortcuts = buffers.ints(self.trace.location_count, 0)

    def _open_schedules(self, views: list[tuple[Graph, int]], budget: Budget) -> int:
        """Returns the most nodes that any has."""
        depth = 0
        for graph, thread in views:
            if len(self.schedules) * graph.size > _STEPS_BETWEEN_PAUSES:
                budget.tick()
            schedule = Schedule(self.trace, graph, thread, self.order)
            schedule.number = len(self.schedules)
            self.schedules.append(schedule)
            depth = max(depth, graph.size)
        return depth

    def _link_schedules(self, first: int, end: int) -> Schedule:
        """The root of a balanced tree that has these schedules in preorder."""
        schedule = self.schedules[first]
        middle = (first + end) // 2 + 1
        if first + 1 < middle:
            schedule.left = self._link_schedules(first + 1, middle)
        if middle < end:
            schedule.right = self._link_schedules(middle, end)
        return schedule

    def advance(self) -> int:
        """Schedule for a millisecond or so, and say how that ended."""
        pause = self.steps + _STEPS_BETWEEN_PAUSES
        while self.steps < pause:
            self._undo_when_due()
            if self.goal == self.goal_count:
                return DONE
            ending = self._place_in_all(self.first_schedule, self._goal_event())
            if ending == DONE:
                self.goal += 1
            elif ending != REPAIRED:
                return ending
        return PAUSED

    def _undo_when_due(self) -> None:
        """Go on for as far as the undo will go back, so that one undo serves many conflicts."""
        rank = self.formula.contradicted
        if rank != UNDECIDED:
            is_due = self.goal - self.sound_goal >= self.sound_decisions - rank
            if not is_due and self.goal < self.goal_count:
                return
            self.first_schedule.undo(rank)
            self.goal = self.order.undo(rank)
            self.formula.contradicted = UNDECIDED
        self.sound_goal = self.goal
        self.sound_decisions = self.order.decided.size

    def _goal_event(self) -> int:
        rest = self.goal - len(self.guess.goals)
        return self.guess.goals[self.goal] if rest < 0 else rest

    def _place_in_all(self, schedule: Schedule, event: int) -> int:
        self.steps += 1
        ending = DONE if schedule.state[event] == PLACED else self._place(schedule, event)
        if ending != DONE or schedule.left is None:
            return ending
        ending = self._place_in_all(schedule.left, event)
        if ending != DONE or schedule.right is None:
            return ending
        return self._place_in_all(schedule.right, event)

    def _place(self, schedule: Schedule, event: int) -> int:
        top = 0
        self._enter(schedule, top, event)
        while top >= 0:
            self.steps += 1
            node = self.nodes[top]
            awaited = self._awaited_by_edge(schedule, top)
            is_head = awaited == NONE and self._is_head(node)
            if is_head:
                awaited = self._awaited_by_order(schedule, top)
            if awaited == NONE:
                self._commit(schedule, node, is_head)
                top -= 1
            elif awaited == _TOO_LATE:
                schedule.pass_over(node)
                top -= 1
            elif schedule.state[awaited] == PLACING:
                return self._learn(schedule, top, awaited)
            else:
                top += 1
                self._enter(schedule, top, awaited)
        return DONE

    def _is_head(self, node: int) -> bool:
        return node < self.trace.size and self.blocks.starts_block(node)

    def _enter(self, schedule: Schedule, top: int, node: int) -> None:
        schedule.state[node] = PLACING
        self.nodes[top] = node
        self.edges[top] = schedule.graph.start[node]
        self.causes[top] = self.readers[top] = NONE

    def _commit(self, schedule: Schedule, node: int, is_head: bool) -> int:
        if not is_head:
            strays = schedule.first_passed != UNDECIDED and self._follows_one_passed_over(
                schedule, node
            )
            return schedule.pass_over(node) if strays else schedule.place(node)
        if self.order.rank(node) == UNDECIDED:
            self.order.decide(schedule.current[self.trace.location[node]], node, self.goal)
        return schedule.place_head(node)

    def _follows_one_passed_over(self, schedule: Schedule, node: int) -> bool:
        if node >= self.trace.size or self.blocks.head[node] == NONE:
            return False
        source = self.blocks.sources[node]
        return source >= 0 and source != schedule.current[self.trace.location[node]]

    def _awaited_by_edge(self, schedule: Schedule, top: int) -> int:
        node = self.nodes[top]
        for edge in range(self.edges[top], schedule.graph.start[node + 1]):
            earlier = schedule.graph.before[edge]
            if earlier < 0:
                if self.trace.thread[schedule.graph.event_at(node)] != schedule.thread:
                    continue
                earlier = ~earlier
            if schedule.state[earlier] != PLACED:
                self.edges[top] = edge + 1
                return earlier
        self.edges[top] = schedule.graph.start[node + 1]
        return NONE

    def _awaited_by_order(self, schedule: Schedule, top: int) -> int:
        """What a head waits for because another block comes first, by a variable or by a guess."""
        head = self.nodes[top]
        earlier = self._assigned_before(schedule, head)
        if earlier == NONE and len(self.guess.rivals):
            earlier = self._rival(schedule, head)
        if earlier == NONE:
            slot = schedule.current[self.trace.location[head]]
            if self._belongs_before(head, slot):
                return _TOO_LATE
            if self._waits_for_reader(schedule, top, slot):
                return self.readers[top]
            earlier = self._decided_before(schedule, head, slot)
        self.causes[top] = earlier
        self.readers[top] = NONE
        return earlier

    def _waits_for_reader(self, schedule: Schedule, top: int, slot: int) -> bool:
        resumed = self.readers[top] != NONE and self.causes[top] == slot
        reader = self.readers[top] if resumed else self.blocks.first_reader[slot]
        while reader != NONE and schedule.state[reader] == PLACED:
            reader = self.blocks.next_reader[reader]
        self.causes[top] = slot
        self.readers[top] = reader
        return reader != NONE

    def _decided_before(self, schedule: Schedule, head: int, slot: int) -> int:
        """The head that a schedule which must agree has put after `slot`, unless that is `head`."""
        following = self.order.following(slot)
        if following == NONE:
            return NONE if self.order.rank(head) == UNDECIDED else _TOO_LATE
        if schedule.state[following] == PLACED or self._belongs_before(head, following):
            return _TOO_LATE
        return NONE if following == head else following

    def _belongs_before(self, head: int, slot: int) -> bool:
        """Whether the assignment puts `head` before the block of `slot`, against the schedule."""
        if self.formula.contradicted == UNDECIDED or slot >= self.trace.size:
            return False
        literal = self.formula.literal(head, self.blocks.head[slot])
        return literal != NONE and self.formula.holds.items[literal] != 0

    def _assigned_before(self, schedule: Schedule, head: int) -> int:
        literal = self.formula.first_into(head)
        while literal != NONE:
            earlier = self.formula.earlier.items[literal]
            if self.formula.holds.items[literal] and schedule.state[earlier] != PLACED:
                return earlier
            literal = self.formula.next_into.items[literal]
        return NONE

    def _rival(self, schedule: Schedule, head: int) -> int:
        """A write that is needed early would hold its location; let those due before it pass."""
        if self.blocks.first_reader[head] == NONE or self.order.rank(head) != UNDECIDED:
            return NONE
        now = self.guess.keys[self._goal_event()]
        rival = self.guess.rivals[head]
        while rival != NONE and self.guess.keys[rival] >= now:
            self.steps += 1
            if schedule.state[rival] != PLACED and self.formula.literal(rival, head) == NONE:
                return rival
            rival = self.guess.rivals[rival]
        return NONE

    def _learn(self, schedule: Schedule, top: int, first: int) -> int:
        """The stack from `first` up is a cycle: one of the orders that it rests on is wrong."""
        at = self._find_shortcuts(top, first)
        last = self._cut_short(at, top)
        self.sound_goal -= top - last  # going on would walk the part cut off again, so undo sooner
        has_member = False
        self.cycles.begin(schedule.number)
        while at <= last:
            node = self.nodes[at]
            has_member |= node < self.trace.size
            if self._is_head(node):
                shortcut = self.shortcuts[self.trace.location[node]]
                if at < shortcut <= last and not self._belongs_before(node, self.causes[shortcut]):
                    at = shortcut
            self.cycles.link(node, self.causes[at])
            if self.causes[at] != NONE:
                self.formula.deny(self.blocks.head[self.causes[at]], node)
            at += 1
        for at in range(top + 1):
            schedule.state[self.nodes[at]] = WAITING
            if self.readers[at] != NONE:
                self.shortcuts[self.trace.location[self.nodes[at]]] = 0
        return self.formula.close_clause() if has_member else TANGLED

    def _cut_short(self, at: int, top: int) -> int:
        """Shorten the cycle that starts at `at`, if that waits for a reader, and return its end.

        The next head of that location up the stack would wait for the same reader, so it takes the
        place at `at`. Moving it moves all that it waits for, which would take a conflict each.
        """
        if self.readers[at] == NONE:
            return top
        location = self.trace.location[self.nodes[at]]
        for above in range(at + 1, top + 1 if self.shortcuts[location] == at else 0):
            head = self.nodes[above]
            is_rival = self._is_head(head) and self.trace.location[head] == location
            if is_rival and not self._belongs_before(head, self.causes[at]):
                self.nodes[above] = self.nodes[at]
                self.nodes[at] = head
                return above - 1
        return top

    def _find_shortcuts(self, top: int, first: int) -> int:
        """Note each location's last wait for a reader, and return where `first` is on the stack.

        Any earlier head there would wait for the same reader, and that cycle is shorter.
        """
        at = top + 1
        while at > top or self.nodes[at] != first:
            at -= 1
            if self.readers[at] != NONE:
                location = self.trace.location[self.nodes[at]]
                self.shortcuts[location] = max(self.shortcuts[location], at)
        return at

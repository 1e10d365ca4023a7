"""The theory solver: a topological sort that chooses the order of writes as it goes.

To place a node, first place all that it waits for. In a view, the head of a block also waits for
the heads that the assignment puts before it, and for the readers of its location's current write.
Once placed, it is the next block there: that is a decision. A bare family decides nothing. Each of
its gates has the first view place its write, and then waits for the exit of the write before that.

A group waits for all that any of its events does, and is then placed at once.

Meeting a node that is itself waiting closes a cycle, which `Analysis` turns into a clause.
"""

from mmsat.backends.lazy.order.analysis import Analysis
from mmsat.backends.lazy.order.codes import DONE, PAUSED, PLACED, PLACING, REPAIRED, UNDECIDED
from mmsat.backends.lazy.order.formula import Formula
from mmsat.backends.lazy.order.guess import Guess
from mmsat.backends.lazy.order.schedule import Schedule
from mmsat.backends.lazy.order.waits import Waits
from mmsat.backends.lazy.order.write_order import WriteOrder
from mmsat.budget import Budget
from mmsat.kinds import NO_SOURCE, NONE
from mmsat.relations.sparse.blocks import Blocks
from mmsat.relations.sparse.graph import Graph

_STEPS_BETWEEN_PAUSES = 1 << 17
# In place of what a node waits for.
_TOO_LATE = -2  # it belongs before a block that is placed
_AT_A_GATE = -3


class Scheduler:
    """Places each goal in every schedule. `views` holds the graph and the thread of each.

    Attributes:
        goal: the index of the goal at hand. After the goals of the guess comes every event.
        steps: the work done so far.
        sound_goal, sound_decisions: how far the schedule had come when it last kept the assignment.
    """

    def __init__(
        self, blocks: Blocks, views: list[tuple[Graph, int]], guess: Guess, budget: Budget
    ) -> None:
        self.trace = blocks.trace
        self.blocks = blocks
        self.guess = guess
        self.goal = self.steps = self.sound_goal = self.sound_decisions = 0
        self.goal_count = len(self.guess.goals) + self.trace.size
        self.order = WriteOrder(self.trace)
        self.formula = Formula(blocks, self.order, guess)
        self.schedules: list[Schedule] = []
        self.has_channels = self.prepares = False
        self.waits = Waits(self._open_schedules(views, budget))
        self.first_schedule = self._link_schedules(0, len(self.schedules))
        self.analysis = Analysis(blocks, self.formula, self.waits)

    def _open_schedules(self, views: list[tuple[Graph, int]], budget: Budget) -> int:
        """Returns how deep the stack can get. At a gate, the first view's search goes on top."""
        depth = 0
        for graph, thread in views:
            if len(self.schedules) * graph.size > _STEPS_BETWEEN_PAUSES:
                budget.tick()
            schedule = Schedule(self.blocks, graph, thread, self.order)
            schedule.number = len(self.schedules)
            self.schedules.append(schedule)
            self.has_channels |= graph.channels.firsts.size > 0
            self.prepares |= graph.channels.firsts.size > 0 and not graph.grouped
            depth = max(depth, graph.size)
        return 2 * depth if self.has_channels else depth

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
            ending, event = DONE, self._goal_event()
            if self.prepares and self.goal < len(self.guess.goals) and not self._is_early(event):
                ending = self._prepare_in_all(self.first_schedule, event)
            if ending == DONE:
                ending = self._place_in_all(self.first_schedule, event)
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

    def _is_early(self, goal: int) -> bool:
        """Whether it is a write whose readers, which lead to its exits, are not yet due."""
        return self.guess.moments[goal] < self.guess.keys[goal]

    def _place_in_all(self, schedule: Schedule, event: int) -> int:
        self.steps += 1
        ending = DONE if schedule.state[event] == PLACED else self._place(schedule, event, 0)
        if ending != DONE or schedule.left is None:
            return ending
        ending = self._place_in_all(schedule.left, event)
        if ending != DONE or schedule.right is None:
            return ending
        return self._place_in_all(schedule.right, event)

    def _prepare_in_all(self, schedule: Schedule, write: int) -> int:
        """Place what leads to the write's exits. A write whose gate does is then decided first."""
        ending = DONE
        for channel in range(schedule.graph.channels.firsts.size):
            if ending == DONE:
                ending = self._place_ports(schedule, channel, write)
        if ending == DONE and schedule.left is not None:
            ending = self._prepare_in_all(schedule.left, write)
        if ending == DONE and schedule.right is not None:
            ending = self._prepare_in_all(schedule.right, write)
        return ending

    def _place_ports(self, schedule: Schedule, channel: int, write: int) -> int:
        exit_ = schedule.graph.channels.exit_of(channel, write)
        for edge in range(schedule.graph.start[exit_], schedule.graph.start[exit_ + 1] - 1):
            port = schedule.graph.before[edge]
            ending = DONE if schedule.state[port] == PLACED else self._place(schedule, port, 0)
            if ending != DONE:
                return ending
        return DONE

    def _place(self, schedule: Schedule, goal: int, bottom: int) -> int:
        """Uses the stack from `bottom` up."""
        top = bottom
        self._enter(schedule, top, goal)
        while top >= bottom:
            self.steps += 1
            node = self.waits.nodes[top]
            is_group = node < schedule.in_groups and schedule.around[node] != node
            if is_group:
                awaited = self._awaited_by_group(schedule, top)
            else:
                awaited = self._awaited(schedule, top)
            if awaited == _AT_A_GATE:
                ending = self._decide(schedule.graph.event_at(node), top + 1)
                if ending != DONE:
                    self.analysis.abandon(schedule, bottom, top)
                    return ending
                awaited = self._awaited_by_gate(schedule, top)
            if is_group and awaited < 0:
                self._commit_group(schedule, self.trace.group[node], awaited == _TOO_LATE)
                top -= 1
            elif awaited == NONE:
                self._commit(schedule, top)
                top -= 1
            elif awaited == _TOO_LATE:
                schedule.pass_over(node)
                top -= 1
            elif schedule.state[awaited] == PLACING:
                return self._learn(schedule, bottom, top, awaited)
            else:
                top += 1
                self._enter(schedule, top, awaited)
        return DONE

    def _decide(self, write: int, bottom: int) -> int:
        if self.first_schedule.state[write] == PLACED:
            return DONE
        return self._place(self.first_schedule, write, bottom)

    def _learn(self, schedule: Schedule, bottom: int, top: int, first: int) -> int:
        if schedule.graph.bare:
            return self.analysis.learn_in_bare(schedule, bottom, top, first)
        ending = self.analysis.learn_in_view(schedule, bottom, top, first)
        self.sound_goal -= self.analysis.dropped  # going on would walk those again, so undo sooner
        return ending

    def _enter(self, schedule: Schedule, top: int, node: int) -> None:
        if node < schedule.in_groups:
            schedule.mark(node, PLACING)
            self.waits.entries[top] = node
        schedule.state[node] = PLACING
        self._turn_to(schedule, top, node)

    def _turn_to(self, schedule: Schedule, top: int, node: int) -> None:
        self.waits.nodes[top] = node
        self.waits.edges[top] = schedule.graph.start[node]
        self.waits.causes[top] = self.waits.readers[top] = NONE

    def _commit(self, schedule: Schedule, top: int) -> int:
        node = self.waits.nodes[top]
        if self._is_head(schedule, node):
            self._make_next(schedule, node)
        elif self.waits.causes[top] != NONE:
            write = schedule.graph.event_at(node)
            if self.blocks.starts_block(write):
                schedule.rest_on(self.order.rank(write))
        elif schedule.first_passed != UNDECIDED and schedule.follows_one_passed_over(node):
            return schedule.pass_over(node)
        return schedule.place(node)

    def _commit_group(self, schedule: Schedule, first: int, strays: bool) -> int:
        """Its decisions come before any of its events, so that no undo cuts it."""
        event = first
        while event != NONE and schedule.first_passed != UNDECIDED:
            strays = strays or schedule.follows_one_passed_over(event)
            event = self._next_member(schedule, event)
        event = NONE if strays else first
        while event != NONE:
            if self._is_head(schedule, event):
                self._make_next(schedule, event)
            event = self._next_member(schedule, event)
        event = first
        while event != NONE:
            if strays:
                schedule.pass_over(event)
            else:
                schedule.place(event)
            event = self._next_member(schedule, event)
        return 0

    def _next_member(self, schedule: Schedule, event: int) -> int:
        return schedule.around[event] if schedule.around[event] > event else NONE

    def _is_head(self, schedule: Schedule, node: int) -> bool:
        """As `Schedule.is_head`, which can't be inlined here."""
        is_first = node < schedule.in_memory and self.blocks.head[node] == node
        return is_first and self.blocks.follows[node] == NO_SOURCE

    def _make_next(self, schedule: Schedule, head: int) -> int:
        if self.order.rank(head) == UNDECIDED:
            self.order.decide(schedule.current[self.trace.location[head]], head, self.goal)
        schedule.rest_on(self.order.rank(head))
        return 0

    def _awaited(self, schedule: Schedule, top: int) -> int:
        awaited = self._awaited_by_edge(schedule, top)
        if awaited == NONE and self._is_head(schedule, self.waits.nodes[top]):
            return self._awaited_by_order(schedule, top)
        return awaited

    def _awaited_by_group(self, schedule: Schedule, top: int) -> int:
        """Go round it. A wait may bring any location a new write, so it takes one clear round."""
        start = event = self.waits.nodes[top]
        while True:
            awaited = self._awaited(schedule, top)
            event = schedule.around[event]
            if awaited != NONE or event == start:
                return awaited
            self.steps += 1
            self._turn_to(schedule, top, event)

    def _awaited_by_edge(self, schedule: Schedule, top: int) -> int:
        node = self.waits.nodes[top]
        for edge in range(self.waits.edges[top], schedule.graph.start[node + 1]):
            earlier = schedule.graph.before[edge]
            if earlier < 0:
                if schedule.graph.bare:
                    return _AT_A_GATE
                if self.trace.thread[schedule.graph.event_at(node)] != schedule.thread:
                    continue
                earlier = ~earlier
            if schedule.state[earlier] != PLACED:
                self.waits.edges[top] = edge + 1
                return earlier
        self.waits.edges[top] = schedule.graph.start[node + 1]
        return NONE

    def _awaited_by_gate(self, schedule: Schedule, top: int) -> int:
        gate = self.waits.nodes[top]
        write = schedule.graph.event_at(gate)
        if not self.blocks.starts_block(write):
            slot = self.blocks.followed_slot(write)
        elif self.order.rank(write) != UNDECIDED:
            slot = self.order.displaced[write]
        else:
            return _TOO_LATE
        self.waits.causes[top] = slot
        exit_ = schedule.graph.channels.exit_before(gate, write, slot)
        return NONE if schedule.state[exit_] == PLACED else exit_

    def _awaited_by_order(self, schedule: Schedule, top: int) -> int:
        """What a head waits for because another block comes first, by a variable or by a guess."""
        head = self.waits.nodes[top]
        earlier = self._assigned_before(schedule, head)
        if earlier == NONE and len(self.guess.rivals):
            earlier = self._rival(schedule, head)
        if earlier == NONE:
            slot = schedule.current[self.trace.location[head]]
            if self.formula.puts_before(head, slot):
                return _TOO_LATE
            if self._waits_for_reader(schedule, top, slot):
                return self.waits.readers[top]
            earlier = self._decided_before(schedule, head, slot)
        self.waits.causes[top] = earlier
        self.waits.readers[top] = NONE
        return earlier

    def _waits_for_reader(self, schedule: Schedule, top: int, slot: int) -> bool:
        resumed = self.waits.readers[top] != NONE and self.waits.causes[top] == slot
        reader = self.waits.readers[top] if resumed else self.blocks.first_reader[slot]
        while reader != NONE and schedule.state[reader] == PLACED:
            reader = self.blocks.next_reader[reader]
        if reader != NONE and not self.blocks.is_open_order(slot, self.waits.nodes[top]):
            reader = NONE  # the graph sees to an initial block, unless a group was passed over
        self.waits.causes[top] = slot
        self.waits.readers[top] = reader
        return reader != NONE

    def _decided_before(self, schedule: Schedule, head: int, slot: int) -> int:
        """The head that a schedule which must agree has put after `slot`, unless that is `head`."""
        following = self.order.following(slot)
        if following == NONE:
            return NONE if self.order.rank(head) == UNDECIDED else _TOO_LATE
        if schedule.state[following] == PLACED or self.formula.puts_before(head, following):
            return _TOO_LATE
        return NONE if following == head else following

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
        now = self.guess.moments[self._goal_event()]
        rival = self.guess.rivals[head]
        while rival != NONE and self.guess.keys[rival] >= now:
            self.steps += 1
            if schedule.state[rival] != PLACED and self.formula.literal(rival, head) == NONE:
                return rival
            rival = self.guess.rivals[rival]
        return NONE

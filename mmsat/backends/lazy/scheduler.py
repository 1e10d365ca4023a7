"""The theory solver: places events as the assignment says, and turns each cycle into a clause."""

from mmsat import buffers
from mmsat.backends.lazy.codes import (
    DONE,
    PAUSED,
    PLACED,
    PLACING,
    REFUTED,
    REPAIRED,
    STUCK,
    TANGLED,
    UNDECIDED,
    WAITING,
)
from mmsat.backends.lazy.formula import Formula
from mmsat.backends.lazy.lane import Lane
from mmsat.backends.lazy.write_order import WriteOrder
from mmsat.buffers import Ints, Stack
from mmsat.kinds import NONE
from mmsat.trace import Trace
from mmsat.views.blocks import Blocks
from mmsat.views.graph import Graph

# A frame of the search is a node that waits, and how far it has looked for what to wait for.
_NODE = 0
_EDGE = 1  # the next of its edges
_SLOT = 2  # the write that was current at its location
_READER = 3  # the next of that write's readers
_CAUSE = 4  # the write whose place before it makes it wait, or NONE if an edge does
_FRAME = 5

_STEPS_BETWEEN_PAUSES = 1 << 18


class Scheduler:
    """Places each goal, in every lane, by depth-first search on what must come before it.

    Attributes:
        goal: the index of the goal at hand; after `goals` comes every event.
        cycles: for each clause, from `cycle_starts`, the lane's number, then the node and the cause
            of each frame on its cycle. A clause on a final value has NONE, then pairs of writes.
    """

    def __init__(self, trace: Trace, blocks: Blocks, goals: Ints) -> None:
        self.trace = trace
        self.blocks = blocks
        self.goals = goals
        self.goal = 0
        self.steps = 0
        self.order = WriteOrder(trace)
        self.formula = Formula(trace.size, self.order)
        self.cycles = Stack(64)
        self.cycle_starts = Stack(16)

    def start(self, lanes: list[Lane]) -> None:
        nodes = 0
        self.lanes = None
        for lane in reversed(lanes):
            lane.next = self.lanes
            self.lanes = lane
            nodes = max(nodes, lane.graph.size)
        self.frames = buffers.ints(_FRAME * nodes, 0)

    def advance(self) -> int:
        """Schedule for some milliseconds, and say how that ended."""
        assert self.lanes is not None
        self.steps = 0
        while self.steps < _STEPS_BETWEEN_PAUSES:
            if self.formula.contradicted != UNDECIDED:
                self.lanes.undo(self.formula.contradicted)
                self.goal = self.order.undo(self.formula.contradicted)
                self.formula.contradicted = UNDECIDED
            if self.goal == len(self.goals) + self.trace.size:
                return DONE
            rest = self.goal - len(self.goals)
            ending = self._place_in_all(self.lanes, 0, self.goals[self.goal] if rest < 0 else rest)
            if ending == DONE:
                self.goal += 1
            elif ending != REPAIRED:
                return ending
        return PAUSED

    def _place_in_all(self, lane: Lane, number: int, goal: int) -> int:
        self.steps += 1
        ending = DONE if lane.state[goal] == PLACED else self._place(lane, number, goal)
        if ending != DONE or lane.next is None:
            return ending
        return self._place_in_all(lane.next, number + 1, goal)

    def _place(self, lane: Lane, number: int, goal: int) -> int:
        top = 0
        self._enter(lane, top, goal)
        while top >= 0:
            self.steps += 1
            node = self.frames[top + _NODE]
            awaited = self._awaited_by_edge(lane, top)
            is_head = node < self.trace.size and self.blocks.starts_block(node)
            if awaited == NONE and is_head:
                awaited = self._awaited_by_order(lane, top)
            if awaited == NONE:
                self._commit(lane, node, is_head)
                top -= _FRAME
            elif lane.state[awaited] == PLACING:
                return self._learn(lane, number, top, awaited)
            else:
                top += _FRAME
                self._enter(lane, top, awaited)
        return DONE

    def _enter(self, lane: Lane, top: int, node: int) -> None:
        lane.state[node] = PLACING
        self.frames[top + _NODE] = node
        self.frames[top + _EDGE] = lane.graph.start[node]
        self.frames[top + _SLOT] = NONE
        self.frames[top + _CAUSE] = NONE

    def _commit(self, lane: Lane, node: int, is_head: bool) -> int:
        if not is_head:
            return lane.place(node)
        if self.order.rank(node) == UNDECIDED:
            self.order.decide(lane.current[self.trace.location[node]], node, self.goal)
        return lane.place_head(node)

    def _awaited_by_edge(self, lane: Lane, top: int) -> int:
        node = self.frames[top + _NODE]
        for edge in range(self.frames[top + _EDGE], lane.graph.start[node + 1]):
            earlier = lane.graph.before[edge]
            if earlier < 0:
                if self.trace.thread[lane.graph.event_at(node)] != lane.thread:
                    continue
                earlier = ~earlier
            if lane.state[earlier] != PLACED:
                self.frames[top + _EDGE] = edge + 1
                return earlier
        self.frames[top + _EDGE] = lane.graph.start[node + 1]
        return NONE

    def _awaited_by_order(self, lane: Lane, top: int) -> int:
        """What a head waits for because another block comes first, by a variable or by a guess."""
        head = self.frames[top + _NODE]
        literal = self.formula.first_into(head)
        while literal != NONE:
            earlier = self.formula.earlier.items[literal]
            if self.formula.holds.items[literal] and lane.state[earlier] != PLACED:
                self.frames[top + _CAUSE] = earlier
                return earlier
            literal = self.formula.next_into.items[literal]
        slot = lane.current[self.trace.location[head]]
        same = slot == self.frames[top + _SLOT]
        reader = self.frames[top + _READER] if same else self.blocks.first_reader[slot]
        while reader != NONE and lane.state[reader] == PLACED:
            reader = self.blocks.next_reader[reader]
        self.frames[top + _SLOT] = slot
        self.frames[top + _READER] = reader
        if reader != NONE:
            self.frames[top + _CAUSE] = slot
            return reader
        following = self.order.following(slot)  # as a lane that agrees has already decided
        self.frames[top + _CAUSE] = following
        return NONE if following == head else following

    def _learn(self, lane: Lane, number: int, top: int, first: int) -> int:
        """The frames from `first` up are a cycle: one of the orders that it rests on is wrong."""
        self.cycle_starts.push(self.cycles.push(number))
        on_cycle = True
        has_member = False
        while top >= 0:
            node = self.frames[top + _NODE]
            cause = self.frames[top + _CAUSE]
            lane.state[node] = WAITING
            if on_cycle:
                has_member |= node < self.trace.size
                self.cycles.push(node)
                self.cycles.push(cause)
                if cause != NONE:
                    self.formula.deny(self.blocks.head[cause], node)
            on_cycle = on_cycle and node != first
            top -= _FRAME
        return self._satisfy_new_clause() if has_member else TANGLED

    def end_with_finals(self) -> int:
        """After the last goal, demand a better last block wherever the final value is wrong."""
        assert self.lanes is not None
        ending = DONE
        for location, writes in self.blocks.final_writes.items():
            last = self.lanes.current[location]
            if last >= self.trace.size or last in writes:
                continue
            self.cycle_starts.push(self.cycles.push(NONE))
            for write in (last, *writes):
                overwritten = self.blocks.successor[write] != NONE
                self.cycles.push(write)
                self.cycles.push(self.blocks.successor[write])
                head = self.blocks.head[write]
                if write != last and not overwritten and self.blocks.starts_block(head):
                    self.formula.deny(head, self.blocks.head[last])
            ending = self._satisfy_new_clause()
            if ending != REPAIRED:
                return ending
        return DONE if ending == DONE else PAUSED

    def events_of(self, clause: int, graphs: list[Graph]) -> set[int]:
        """The events that a clause rests on. `graphs` are those of the lanes."""
        start = self.cycle_starts.items[clause]
        is_last = clause + 1 == self.cycle_starts.size
        stop = self.cycles.size if is_last else self.cycle_starts.items[clause + 1]
        number, *frames = buffers.to_list(self.cycles.items[start:stop])
        nodes, causes = frames[::2], frames[1::2]
        events = {cause for cause in causes if cause != NONE}
        if number == NONE:
            return events.union(nodes)
        graph = graphs[number]
        for index, node in enumerate(nodes):
            events.add(graph.event_at(node))
            if causes[index] == NONE:
                events.update(graph.events_behind(nodes[(index or len(nodes)) - 1], node))
        return events

    def _satisfy_new_clause(self) -> int:
        if not self.formula.close_clause():
            return REFUTED
        return REPAIRED if self.formula.flip_cheapest() else STUCK

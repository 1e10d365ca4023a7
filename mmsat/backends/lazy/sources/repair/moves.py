"""Keeps the timeline a topological order as literals add edges, and finds their cycles."""

from mmsat import buffers
from mmsat.backends.lazy.sources.codes import ALWAYS, CYCLE, NEVER
from mmsat.backends.lazy.sources.repair.learning import Learner
from mmsat.backends.lazy.sources.repair.precedence import Precedence
from mmsat.backends.lazy.sources.repair.slots import Slots
from mmsat.buffers import Stack
from mmsat.kinds import NONE, WRITE

_UNUSUAL = 4  # machines delay writes and hoist reads, so the opposite counts this many times
_NO_LIMIT = 1 << 30


class Moves:
    """To put `a` before `b`, pull `a` with its ancestors or push `b` with its descendants.

    Attributes:
        anchor: no node up to this one moves, and none moves before it.
        tail: by literal, the node that it puts first; its negation's is the other. NONE if the
            literal is no order.
        first_literal: by node, one whose tail it is, or 0; `next_literal` leads on to the rest.
        reached: the nodes of the latest search, which are `marked`, each reached from its
            `parent` by the literal `via`.
        log: for each move, the node and the one that it came after.
        marks: by place in the trail, the size of `log` before that literal was enforced.
    """

    def __init__(self, precedence: Precedence, slots: Slots, learner: Learner) -> None:
        self.precedence = precedence
        self.slots = slots
        self.timeline = self.slots.timeline
        self.learner = learner
        self.anchor = self.timeline.start
        self.tail, self.next_literal, self.log, self.marks = Stack(0), Stack(0), Stack(0), Stack(0)
        self.reached, self.parent, self.via, self.deferred = Stack(0), Stack(0), Stack(0), Stack(0)
        self.first_literal = buffers.ints(self.precedence.size, 0)
        self.marked = buffers.octets(self.precedence.size)

    def reset(self, anchor: int) -> int:
        for literal in range(self.tail.size):
            if self.tail.items[literal] != NONE:
                self.first_literal[self.tail.items[literal]] = 0
        self.tail.size = self.next_literal.size = self.log.size = self.marks.size = 0
        self.marks.push(0)
        self.anchor = anchor
        self.learner.reset()
        return self._note(NONE, NONE)

    def new_literal(self, first: int, second: int) -> int:
        self._note(first, second)
        return self.learner.new_literal()

    def _note(self, first: int, second: int) -> int:
        for side in range(2):
            node = second if side else first
            literal = self.tail.push(node)
            self.next_literal.push(self.first_literal[node] if node != NONE else 0)
            if node != NONE:
                self.first_literal[node] = literal
        return 0

    def order(self, first_slot: int, second_slot: int) -> int:
        """The literal that puts the one before the other. Either may be INITIAL."""
        slots = self.slots
        one, other = slots.time(first_slot), slots.time(second_slot)
        is_fixed = min(one, other) <= self.timeline.label[self.anchor] or one == other
        if is_fixed or max(first_slot, second_slot) >= slots.size:
            return ALWAYS if one < other or (one == other and first_slot < second_slot) else NEVER
        first, second = slots.node[first_slot], slots.node[second_slot]
        literal = self.first_literal[first]
        while literal and self.tail.items[literal ^ 1] != second:
            literal = self.next_literal.items[literal]
        return literal if literal else self.new_literal(first, second)

    def cost(self, literal: int) -> int:
        """How many accesses it would move; or CYCLE, and the learner's draft forbids that."""
        first, second = self.tail.items[literal], self.tail.items[literal ^ 1]
        pulled = self._search(first, second, False, _NO_LIMIT)
        if pulled == CYCLE:
            self.learner.draft.size = 0
            self.learner.draft.push(literal ^ 1)
            index = self.reached.size - 1
            while index:
                if self.via.items[index] != ALWAYS:
                    self.learner.draft.push(self.via.items[index] ^ 1)
                index = self.parent.items[index]
            return CYCLE
        pushed = self._search(second, first, True, pulled)
        self.pushing = pushed <= pulled
        return min(pulled, pushed)

    def enforce(self, literal: int) -> bool:
        """False if that makes a cycle, as `cost` says."""
        timeline = self.timeline
        self.marks.push(self.log.size)
        first, second = self.tail.items[literal], self.tail.items[literal ^ 1]
        if first == NONE or timeline.label[first] < timeline.label[second]:
            return True
        if self.cost(literal) == CYCLE:
            return False
        if not self.pushing:
            self._search(first, second, False, _NO_LIMIT)
        # Walking the timeline meets the marked nodes in order, and they keep it.
        node, place = (second, first) if self.pushing else (first, timeline.earlier[second])
        for _ in range(self.reached.size):
            while not self.marked[node]:
                node = timeline.later[node] if self.pushing else timeline.earlier[node]
                self.learner.work += 1
            moving, node = node, timeline.later[node] if self.pushing else timeline.earlier[node]
            self.log.push(moving)
            self.log.push(timeline.earlier[moving])
            self._move(moving, place)
            place = moving if self.pushing else place
        return True

    def retract(self, kept: int) -> int:
        """Undo the moves of all but the first literals that were enforced.

        Left where they are, those nodes would make more and more slots wrong for no reason.
        """
        size = self.log.size if kept >= self.marks.size else self.marks.items[kept]
        self.marks.size = min(self.marks.size, kept)
        while self.log.size > size:
            after = self.log.pop()
            self._move(self.log.pop(), after)
        return 0

    def _move(self, node: int, after: int) -> int:
        self.timeline.remove(node)
        self.timeline.insert(node, after)
        return self.slots.moved(node)

    def _search(self, origin: int, goal: int, forwards: bool, limit: int) -> int:
        """Mark the nodes between the two that `origin` leads to, up to `limit` accesses.

        Fixed edges go first, so that a cycle has the fewest literals.
        """
        edges = self.precedence.after if forwards else self.precedence.before
        for index in range(self.reached.size):
            self.marked[self.reached.items[index]] = False
        self.reached.size = self.parent.size = self.via.size = self.deferred.size = 0
        self._reach(origin, 0, ALWAYS, goal, forwards)
        index = taken = accesses = 0
        while index < self.reached.size or taken < self.deferred.size:
            if index == self.reached.size:
                parent, literal = self.deferred.items[taken], self.deferred.items[taken + 1]
                taken += 2
                if self._reach(
                    self.tail.items[literal ^ forwards], parent, literal, goal, forwards
                ):
                    return CYCLE
                continue
            node = self.reached.items[index]
            if node < self.slots.size:
                writes = self.slots.trace.kind[node] & WRITE != 0
                accesses += 1 if writes == forwards else _UNUSUAL
            if accesses > limit:
                break
            for edge in range(edges.start[node], edges.start[node + 1]):
                if self._reach(edges.items[edge], index, ALWAYS, goal, forwards):
                    return CYCLE
            literal = self.first_literal[node]
            while literal:
                if self.learner.is_propagated(literal ^ (not forwards)):
                    self.deferred.push(index)
                    self.deferred.push(literal ^ (not forwards))
                literal = self.next_literal.items[literal]
            index += 1
        return accesses

    def _reach(self, node: int, parent: int, literal: int, goal: int, forwards: bool) -> bool:
        """Whether it is the goal."""
        label, bound = self.timeline.label[node], self.timeline.label[goal]
        self.learner.work += 1
        if self.marked[node] or not label or (label > bound if forwards else label < bound):
            return False
        self.marked[node] = True
        self.reached.push(node)
        self.parent.push(parent)
        self.via.push(literal)
        return node == goal

"""The order in which blocks have been scheduled so far, which agreeing views share."""

from mmsat import buffers
from mmsat.backends.lazy.order.codes import UNDECIDED
from mmsat.buffers import Stack
from mmsat.trace.columns import Trace


class WriteOrder:
    """A decision puts one block, named by its head, next in its location's order.

    Attributes:
        decided: the heads, in the order of their decisions.
        goals: for each decision, the goal that was being placed.
        displaced: for a placed write, the slot of the write before it.
    """

    def __init__(self, trace: Trace) -> None:
        self.decided = Stack(trace.size)
        self.goals = buffers.ints(trace.size, 0)
        self.displaced = buffers.ints(trace.size, 0)
        # Both hold one more than they mean, so that fresh memory says "none".
        self._ranks = buffers.ints(trace.size, 0)
        self._following = buffers.ints(trace.size + trace.location_count, 0)

    def rank(self, head: int) -> int:
        """The number of the decision on `head`, or UNDECIDED."""
        return self._ranks[head] - 1 if self._ranks[head] else UNDECIDED

    def following(self, slot: int) -> int:
        """The head that was decided to come right after the write in `slot`, or -1."""
        return self._following[slot] - 1

    def decide(self, slot: int, head: int, goal: int) -> int:
        self._following[slot] = head + 1
        rank = self.decided.size
        self.decided.items[rank], self.goals[rank] = head, goal
        self._ranks[head] = self.decided.size = rank + 1
        return rank

    def undo(self, rank: int) -> int:
        """Forget the decisions from `rank` on, and return the goal at which to resume."""
        while self.decided.size > rank:
            head = self.decided.pop()
            self._ranks[head] = 0
            self._following[self.displaced[head]] = 0
        return self.goals[rank]

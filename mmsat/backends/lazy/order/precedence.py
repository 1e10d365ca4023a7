"""A growing graph in rough order of time, which knows each node's recent ancestors."""

from mmsat import buffers
from mmsat.backends.lazy.order import guess
from mmsat.buffers import Ints, Stack
from mmsat.relations.sparse import grouping

_WORDS = 16  # of 64 ancestors


class Precedence:
    """An edge that would close a cycle is passed over.

    Attributes:
        order, rank: the nodes midway between their earliest and latest times, and the inverse.
        ancestors: `_WORDS` words for each rank. The bit of rank `r` is `r % 64` of the word
            `r // 64 % _WORDS`, so those of all nodes line up, and older ones are dropped.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self.tails, self.heads = Stack(8 * self.size), Stack(8 * self.size)
        self.order = self.rank = grouping.indices(self.size)
        self.ancestors = buffers.longs(_WORDS * len(self.order))

    def add(self, tail: int, head: int) -> int:
        if tail != head:
            self.tails.push(tail)
            self.heads.push(head)
        return 0

    def sort(self) -> None:
        self.after = grouping.group(self.heads.used(), self.tails.used(), self.size)
        after, order = self.after, self._topological_order()
        self._take(order)
        depths, heights = buffers.ints(self.size, 0), buffers.ints(self.size, 0)
        for index in range(self.size):
            node = order[index]
            for edge in range(after.start[node], after.start[node + 1]):
                if self.rank[after.items[edge]] > index:
                    depths[after.items[edge]] = max(depths[after.items[edge]], depths[node] + 1)
        for index in range(self.size - 1, -1, -1):
            node = order[index]
            for edge in range(after.start[node], after.start[node + 1]):
                if self.rank[after.items[edge]] > index:
                    heights[node] = max(heights[node], heights[after.items[edge]] + 1)
            depths[node] += self.size - heights[node]
        self._take(guess.in_order(depths))

    def _take(self, order: Ints) -> None:
        self.order, self.rank = order, buffers.ints(self.size, 0)
        for index in range(self.size):
            self.rank[order[index]] = index

    def _topological_order(self) -> Ints:
        """Kahn's. Where all wait, the first in the present order goes ahead."""
        waits, order = buffers.ints(self.size, 0), buffers.ints(self.size, 0)
        for edge in range(self.heads.size):
            waits[self.heads.items[edge]] += 1
        count = oldest = 0
        for node in range(self.size):
            if not waits[node]:
                order[count] = node
                count += 1
        for taken in range(self.size):
            while taken == count:
                node, oldest = self.order[oldest], oldest + 1
                if waits[node] > 0:
                    order[count], waits[node] = node, 0
                    count += 1
            node = order[taken]
            for edge in range(self.after.start[node], self.after.start[node + 1]):
                head = self.after.items[edge]
                waits[head] -= 1
                if not waits[head]:
                    order[count] = head
                    count += 1
        return order

    def find_ancestors(self) -> None:
        ancestors, after, one = self.ancestors, self.after, 1
        for index in range(len(ancestors)):
            ancestors[index] = 0
        for rank in range(self.size):
            node, word = self.order[rank], rank >> 6
            for edge in range(after.start[node], after.start[node + 1]):
                later = self.rank[after.items[edge]]
                if later > rank and (later >> 6) - word < _WORDS:
                    for each in range(max((later >> 6) - _WORDS + 1, 0), word + 1):
                        ancestors[_at(later, each)] |= ancestors[_at(rank, each)]
                    ancestors[_at(later, word)] |= one << (rank & 63)

    def leads(self, first: int, second: int) -> bool:
        """As of `find_ancestors`. True of any two that are far apart."""
        rank, later = self.rank[first], self.rank[second]
        if rank >= later or (later >> 6) - (rank >> 6) >= _WORDS:
            return rank < later
        return self.ancestors[_at(later, rank >> 6)] >> (rank & 63) & 1 != 0


def _at(rank: int, word: int) -> int:
    return rank * _WORDS + (word & (_WORDS - 1))

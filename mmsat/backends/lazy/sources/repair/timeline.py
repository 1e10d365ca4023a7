"""A list whose nodes compare in constant time: order maintenance, after Dietz and Sleator."""

from mmsat import buffers

_GAP = 1 << 31  # between the labels of nodes that are added at the end
_LAST_LABEL = 1 << 62


class Timeline:
    """Nodes between `start` and `end`, whose labels rise. One that was never inserted has 0."""

    def __init__(self, size: int) -> None:
        self.start, self.end = size, size + 1
        self.label = buffers.longs(size + 2)
        self.earlier = buffers.ints(size + 2, 0)
        self.later = buffers.ints(size + 2, 0)
        self.label[self.start], self.label[self.end] = 1, _LAST_LABEL
        self.later[self.start], self.earlier[self.end] = self.end, self.start

    def insert(self, node: int, after: int) -> None:
        following = self.later[after]
        if self.label[following] - self.label[after] < 2:
            self._make_room(after)
        room = self.label[following] - self.label[after]
        self.label[node] = self.label[after] + min(room // 2, _GAP)
        self.earlier[node], self.later[node] = after, following
        self.later[after] = self.earlier[following] = node

    def remove(self, node: int) -> None:
        self.later[self.earlier[node]] = self.later[node]
        self.earlier[self.later[node]] = self.earlier[node]

    def _make_room(self, after: int) -> None:
        """Spread out the shortest run after it whose labels span more than its length squared."""
        base, count, bound = self.label[after], 1, self.later[after]
        while self.label[bound] - base <= 64 * count * count:
            count, bound = count + 1, self.later[bound]
        step = min((self.label[bound] - base) // count, _GAP)
        node = self.later[after]
        while node != bound:
            self.label[node] = base = base + step
            node = self.later[node]

"""Remembers the cycle behind each clause, so that a refutation can be checked."""

from mmsat.buffers import Stack
from mmsat.kinds import NONE


class Cycles:
    """A cycle is a list of links: a node that waits for the next, and the write that makes it wait.

    That write is NONE where an edge of the graph does, and SAME_GROUP where the two take one place.
    """

    def __init__(self) -> None:
        self.links = Stack(64)
        self.starts = Stack(16)
        self.schedules = Stack(16)

    def begin(self, schedule: int) -> int:
        """Start the cycle of the next clause."""
        self.schedules.push(schedule)
        return self.starts.push(self.links.size)

    def link(self, node: int, cause: int) -> int:
        self.links.push(node)
        return self.links.push(cause)

    def add_final(self, head: int) -> int:
        """The next clause has no cycle. It says that a final value is written after this block."""
        self.begin(NONE)
        return self.link(head, NONE)

    def is_about_a_final(self, clause: int) -> bool:
        return self.schedules.items[clause] == NONE

    def nodes_and_causes(self, clause: int) -> tuple[list[int], list[int]]:
        """The links of a clause, turned round so that each node waits for the one before it."""
        start = self.starts.items[clause]
        stop = self.starts.items[clause + 1] if clause + 1 < self.starts.size else self.links.size
        nodes, causes = [], []
        for index in range(stop - 2, start - 1, -2):
            nodes.append(self.links.items[index])
            causes.append(self.links.items[index + 1])
        return nodes, causes

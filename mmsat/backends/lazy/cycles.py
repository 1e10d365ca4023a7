"""Remembers the cycle behind each clause, so that a refutation can name its events."""

from mmsat.buffers import Stack
from mmsat.kinds import NONE
from mmsat.views.graph import Graph


class Cycles:
    """A cycle is a list of links: a node that waits for the next, and the write that makes it wait.

    That write is NONE where an edge of the graph does.
    """

    def __init__(self) -> None:
        self.links = Stack(64)
        self.starts = Stack(16)
        self.lanes = Stack(16)

    def begin(self, lane: int) -> int:
        """Start the cycle of the next clause. With a lane of NONE, its links are just events."""
        self.lanes.push(lane)
        return self.starts.push(self.links.size)

    def link(self, node: int, cause: int) -> int:
        self.links.push(node)
        return self.links.push(cause)

    def collect(self, clause: int, graphs: list[Graph], events: set[int]) -> None:
        """Add the events that a clause rests on. `graphs` are those of the lanes."""
        start = self.starts.items[clause]
        stop = self.starts.items[clause + 1] if clause + 1 < self.starts.size else self.links.size
        lane = self.lanes.items[clause]
        graph = graphs[max(lane, 0)]
        for index in range(start, stop, 2):
            node = self.links.items[index]
            cause = self.links.items[index + 1]
            events.add(graph.event_at(node))
            if cause != NONE:
                events.add(cause)
            elif lane != NONE:
                awaited = self.links.items[index + 2 if index + 2 < stop else start]
                events.update(graph.events_behind(awaited, node))

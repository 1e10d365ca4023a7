"""The stack of the scheduler's depth-first search."""

from mmsat import buffers


class Waits:
    """Each node on it waits for the next.

    Attributes:
        entries: the node that was waited for. In a group, `nodes` has the event at hand instead.
        edges: for each node, the next of its edges to look at.
        causes: the write whose place before it makes it wait, or NONE if an edge does.
        readers: the reader of that write which it waits for; NONE if it waits for the write itself.
    """

    def __init__(self, depth: int) -> None:
        self.nodes = buffers.ints(depth, 0)
        self.entries = buffers.ints(depth, 0)
        self.edges = buffers.ints(depth, 0)
        self.causes = buffers.ints(depth, 0)
        self.readers = buffers.ints(depth, 0)

"""Sets of events as the bits of an integer, and graphs as one such set for each event."""

from collections.abc import Iterable, Iterator

from mmsat.budget import Budget

Graph = dict[int, int]
"""Each node's successors. Every successor is itself a key."""


def mask_of(events: Iterable[int]) -> int:
    return sum(1 << event for event in events)


def lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def bits(mask: int) -> Iterator[int]:
    while mask:
        yield lowest(mask)
        mask &= mask - 1


def closure(graph: Graph, budget: Budget) -> Graph:
    """The nodes that each reaches in one step or more."""
    closed: Graph = {}
    for node in _postorder(graph):
        budget.tick()
        reached, expanded = graph[node], 0
        while pending := reached & ~expanded:
            step = lowest(pending)
            reached |= closed.get(step, graph[step])  # only a cycle leads to an open node
            expanded |= closed.get(step, 0) | 1 << step
        closed[node] = reached
    return closed


def cover(closed: Graph, node: int) -> Iterator[int]:
    """A few successors of `node` in a closed graph. Those of all nodes have the same closure."""
    pending = closed[node]
    on_cycle = pending >> node & 1
    while pending:
        step = lowest(pending)
        yield step
        pending &= ~(1 << step if on_cycle else 1 << step | closed[step])


def _postorder(graph: Graph) -> Iterator[int]:
    unseen = mask_of(graph)
    stack: list[int] = []
    while stack or unseen:
        if pending := (graph[stack[-1]] & unseen if stack else unseen):
            stack.append(lowest(pending))
            unseen ^= 1 << stack[-1]
        else:
            yield stack.pop()

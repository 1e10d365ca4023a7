"""A closure of basic steps on the whole trace, as a graph with every event a member."""

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import ACCESS, INITIAL, NONE
from mmsat.model.relations import EVERY_EVENT
from mmsat.relations.sparse import grouping
from mmsat.relations.sparse.edges import Edges
from mmsat.relations.sparse.links import Links
from mmsat.relations.sparse.paths import Paths
from mmsat.relations.sparse.plan import Branch
from mmsat.trace.columns import Trace


class WholeClosure:
    """Its only relay is the initial write of `superseded`, and that is always on a cycle.

    Attributes:
        order: the events in a breadth-first topological order, which is roughly that of time.
        looping: a read or write that is related to itself, or NONE. If so, `order` is incomplete.
    """

    def __init__(self, trace: Trace, links: Links, sources: Ints, strand: Branch) -> None:
        self.trace = trace
        self.sources = sources
        self.edges = Edges(trace.size)
        every = EVERY_EVENT.own
        whole = strand._replace(starts=every, ends=every, members=EVERY_EVENT)
        self.paths = Paths(trace, links, sources, self.edges)
        self.paths.add(whole, NONE)
        self.size = self.edges.node_count()
        self.after = grouping.group(self.edges.targets.used(), self.edges.sources.used(), self.size)
        self._sort()

    def _sort(self) -> None:
        waits = buffers.ints(self.size, 0)
        for edge in range(self.edges.targets.size):
            waits[self.edges.targets.items[edge]] += 1
        self.order = buffers.ints(self.size, 0)
        taken = count = 0
        for node in range(self.size):
            if not waits[node]:
                self.order[count] = node
                count += 1
        while taken < count:
            node = self.order[taken]
            taken += 1
            for edge in range(self.after.start[node], self.after.start[node + 1]):
                successor = self.after.items[edge]
                waits[successor] -= 1
                if not waits[successor]:
                    self.order[count] = successor
                    count += 1
        self.looping = NONE if count == self.size else self._access_on_a_cycle(waits)

    def _access_on_a_cycle(self, waits: Ints) -> int:
        """Going back through the nodes that still wait ends on a cycle, and each has an access."""
        before = buffers.ints(self.size, 0)
        node = NONE
        for edge in range(self.edges.targets.size):
            if waits[self.edges.sources.items[edge]]:
                node = self.edges.targets.items[edge]
                before[node] = self.edges.sources.items[edge]
        for _ in range(self.size):
            node = before[node]
        while node >= self.trace.size or not self.trace.kind[node] & ACCESS:
            node = before[node]
        return node

    def events_between(self, first: int, last: int) -> list[int]:
        """The events inside a shortest path from `first` to `last`; none if there is no path."""
        if self.trace.thread[first] == self.trace.thread[last] and first < last:
            return []
        parents = buffers.ints(self.size, 0)  # one more than they mean, so that 0 is none
        queue = buffers.ints(self.size + 1, 0)
        queue[0] = first
        taken = 0
        count = 1
        while taken < count and not parents[last]:
            node = queue[taken]
            taken += 1
            for edge in range(self.after.start[node], self.after.start[node + 1]):
                successor = self.after.items[edge]
                if not parents[successor]:
                    parents[successor] = node + 1
                    queue[count] = successor
                    count += 1
        events = []
        node = parents[last] - 1
        while node != NONE and node != first:
            events.append(node if node < self.trace.size else INITIAL)
            node = parents[node] - 1
        events.reverse()
        return events

"""What must come before what whatever the sources are, and an order near a hint that keeps it."""

from dataclasses import replace

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.buffers import Ints, Stack
from mmsat.kinds import ACCESS, NO_SOURCE, NONE, READ
from mmsat.model.syntax import Family
from mmsat.relations.sparse import grouping
from mmsat.relations.sparse.blocks import Blocks
from mmsat.relations.sparse.graph import Graph
from mmsat.relations.sparse.links import Links
from mmsat.trace.columns import Trace

_OPEN = -2  # in place of a rank: the node is on the stack


class Precedence:
    """The graph of a family's rules, in which a group is one node: its first event.

    A read is taken to have its thread's latest write as its source. If it has another, that one
    comes after the write and before the read, so the edges of `rfi` hold anyway.

    Attributes:
        node: by slot.
        leaders: how many nodes are no relays.
        before, after: the neighbours of each node.
        sequence: the nodes in the order of the hint, but each after its predecessors.
        rank: by node, its index in `sequence`.
    """

    def __init__(self, trace: Trace, links: Links, family: Family, budget: Budget) -> None:
        self.trace = trace
        presumed = self._own_writes(links)
        blocks = Blocks(trace, presumed, buffers.ints(self.trace.size, NO_SOURCE))
        self._take(Graph(links, blocks, replace(family, bare=True), {}, budget))

    def _own_writes(self, links: Links) -> Ints:
        sources = buffers.ints(self.trace.size, NO_SOURCE)
        for event in range(self.trace.size):
            if self.trace.kind[event] & READ and links.own_write[event] != NONE:
                sources[event] = links.own_write[event]
        return sources

    def _take(self, graph: Graph) -> None:
        trace = self.trace
        self.size, self.leaders = graph.size, 0
        self.node = buffers.ints(trace.size + trace.location_count, self.size + 1)
        for event in range(trace.size):
            self.node[event] = trace.group[event] if len(trace.group) else event
            self.leaders += self.node[event] == event
        tails, heads = Stack(len(graph.before)), Stack(len(graph.before))
        for node in range(graph.size):
            head = self.node[node] if node < trace.size else node
            for edge in range(graph.start[node], graph.start[node + 1]):
                tail = graph.before[edge]
                tail = self.node[tail] if 0 <= tail < trace.size else tail
                if tail >= 0 and tail != head:
                    tails.items[tails.size], heads.items[heads.size] = tail, head
                    tails.size = heads.size = tails.size + 1
        # An update is never forwarded: it follows its thread's write, whatever the rules are.
        for event in range(trace.size if graph.forwards else 0):
            write = graph.links.own_write[event] if trace.kind[event] & ACCESS == ACCESS else NONE
            if write != NONE and self.node[write] != self.node[event]:
                tails.push(self.node[write])
                heads.push(self.node[event])
        self.before = grouping.group(tails.used(), heads.used(), self.size)
        self.after = grouping.group(heads.used(), tails.used(), self.size)

    def sort(self, hint: Ints) -> bool:
        """`hint` is all the events. False if the graph has a cycle."""
        self.rank = buffers.ints(self.size + 2, NONE)
        self.sequence = Stack(self.size)
        self.cyclic = False
        stack = Stack(0)
        for index in range(len(hint)):
            if self.rank[self.node[hint[index]]] == NONE:
                self._visit(self.node[hint[index]], stack)
        self.rank[self.size + 1] = self.sequence.size
        return not self.cyclic

    def _visit(self, node: int, stack: Stack) -> int:
        edge = self.before.start[node]
        while True:
            self.rank[node] = _OPEN
            if edge == self.before.start[node + 1]:
                self.rank[node] = self.sequence.push(node)
                if not stack.size:
                    return 0
                edge = stack.pop()
                node = stack.pop()
                continue
            earlier = self.before.items[edge]
            edge += 1
            self.cyclic |= self.rank[earlier] == _OPEN
            if self.rank[earlier] == NONE:
                stack.push(node)
                stack.push(edge)
                node, edge = earlier, self.before.start[earlier]

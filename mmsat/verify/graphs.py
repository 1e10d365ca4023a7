"""Lays a circuit over an execution, as edges that one sweep can carry a maximum along."""

import cython

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.errors import UndecidedError
from mmsat.model.relations import Events
from mmsat.verify import links
from mmsat.verify.execution import Execution
from mmsat.verify.links import Pairs
from mmsat.verify.plan import Circuit, Link, table

_SAME = Link.SAME
_MAX_ITEMS = 2**31 - 2
_DONE = 2**31 - 1


class Layers:
    """Bundles of edges in topological order. Layer `k` has the nodes from `k * (size + 1)` on.

    Attributes:
        bundles: pairs, with the nodes that their tails and their heads count from.
        exit: the first node of the layer that paths end in.
    """

    def __init__(self, nodes: int, exit: int) -> None:
        self.nodes = nodes
        self.exit = exit
        self.bundles: list[tuple[Pairs, int, int]] = []

    def clear(self, mark: Ints) -> None:
        nodes = self.nodes
        for node in range(nodes):
            mark[node] = 0

    def spread(self, mark: Ints) -> None:
        """Give each node the highest mark that leads to it.

        Marks start even and turn odd as they move, so a node can tell its own from one that has
        come round a cycle.
        """
        for pairs, tails, heads in self.bundles:
            ends = pairs.ends
            with cython.nogil:
                for index in range(pairs.count):
                    head = heads + ends[2 * index + 1]
                    mark[head] = max(mark[head], mark[tails + ends[2 * index]] | 1)


class Wiring:
    """Builds graphs, and keeps all that a later view can use. Threads share one."""

    def __init__(self, execution: Execution) -> None:
        self.execution = execution
        self._graphs: dict[Circuit, Layers] = {}
        self._links: dict[Link, Pairs] = {}

    def of(self, circuit: Circuit, thread: int) -> Layers:
        """The graph of `circuit` in the view of `thread`."""
        if circuit.personal:
            return self._build(circuit, thread)
        if circuit not in self._graphs:
            self._graphs[circuit] = self._build(circuit, thread)
        return self._graphs[circuit]

    def _build(self, circuit: Circuit, thread: int) -> Layers:
        stride = self.execution.size + 1
        if stride * (circuit.layers + len(circuit.wires)) > _MAX_ITEMS:
            raise UndecidedError("this model's relations are too large to verify on this trace")
        graph = Layers(stride * circuit.layers, stride * circuit.exit)
        for link, events, tail, head in circuit.wires:
            self.execution.tick()
            graph.bundles.append((self._pairs(link, events, thread), stride * tail, stride * head))
        if circuit.loops:
            graph.bundles = [(_Sorter(graph).sort(), 0, 0)]
        return graph

    def _pairs(self, link: Link, events: Events, thread: int) -> Pairs:
        if link is _SAME:
            return links.pairs_within(self.execution, table(events), thread)
        if link not in self._links:
            self._links[link] = links.pairs_of(self.execution, link)
        return self._links[link]


class _Sorter:
    """Tarjan's search for strongly connected components, run against the edges."""

    def __init__(self, graph: Layers) -> None:
        self.graph = graph
        self.nodes = self.graph.nodes
        self._list_edges()
        # The nodes whose component is still open, from 1; and the lowest of those that each
        # node is known to be reached from, or else 0 before its visit and `_DONE` after.
        self.open = buffers.ints(self.nodes + 1, 0)
        self.height = 0
        self.low = buffers.ints(self.nodes, 0)
        # The search's own stack: at each depth a place in `open`, and the edge being tried.
        self.places = buffers.ints(self.nodes, 0)
        self.edges = buffers.ints(self.nodes, 0)

    def _list_edges(self) -> None:
        graph = self.graph
        edges = 0
        for pairs, _, _ in graph.bundles:
            edges += pairs.count
        self.sorted = Pairs(edges + self.nodes)
        # The edges into each node are a linked list. They count from 1, so that 0 ends it.
        self.first = buffers.ints(self.nodes, 0)
        self.following = buffers.ints(edges + 1, 0)
        self.tail = buffers.ints(edges + 1, 0)
        edge = 0
        for pairs, tails, heads in graph.bundles:
            for index in range(pairs.count):
                edge += 1
                head = heads + pairs.ends[2 * index + 1]
                self.tail[edge] = tails + pairs.ends[2 * index]
                self.following[edge] = self.first[head]
                self.first[head] = edge

    def sort(self) -> Pairs:
        for node in range(self.nodes):
            if not self.low[node]:
                self._search(node)
        return self.sorted

    def _search(self, root: int) -> None:
        depth = 0
        self._enter(root, depth)
        while depth >= 0:
            place, edge = self.places[depth], self.edges[depth]
            node = self.open[place]
            while edge and self.low[self.tail[edge]]:
                self.low[node] = min(self.low[node], self.low[self.tail[edge]])
                edge = self.following[edge]
            if edge:
                self.edges[depth] = edge
                depth += 1
                self._enter(self.tail[edge], depth)
            else:
                depth -= 1
                if self.low[node] == place:
                    self._close(place)

    def _enter(self, node: int, depth: int) -> None:
        self.height += 1
        self.open[self.height] = node
        self.low[node] = self.places[depth] = self.height
        self.edges[depth] = self.first[node]

    def _close(self, bottom: int) -> None:
        """Lead every edge into the component to its first node, and that to the others."""
        root = self.open[bottom]
        for place in range(bottom, self.height + 1):
            node = self.open[place]
            self.low[node] = _DONE
            edge = self.first[node]
            while edge:
                self.sorted.add(self.tail[edge], root)
                edge = self.following[edge]
        for place in range(bottom + 1, self.height + 1):
            self.sorted.add(root, self.open[place])
        self.height = bottom - 1

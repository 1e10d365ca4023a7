"""Lays a circuit over an execution, as a graph that one sweep can carry a maximum along."""

import cython

from mmsat import buffers
from mmsat.buffers import Ints, Stack
from mmsat.sorts import INITIAL_WRITE
from mmsat.verify.circuits import NOBODY, OWN, Circuit
from mmsat.verify.execution import Execution
from mmsat.verify.links import Links

_UNSEEN = 0
_EVENTS_PER_TICK = 1 << 14


class SortedGraph:
    """Paths start at the first `entries` nodes, which are the events. Edges lead to higher nodes.

    Attributes:
        exits: for each event, the node where the paths to it end, or `NOBODY` if there are none.
        tails: those of the edges into the k-th further node are from `start[k]` to `start[k + 1]`.
        loops: whether the relation has a cycle.
    """

    def __init__(self, entries: int) -> None:
        self.entries = entries
        self.exits = buffers.ints(entries, 0)
        self.tails = Stack(4 * entries)
        self.start = Stack(2 * entries)
        self.start.push(0)
        self.loops = False

    def node_count(self) -> int:
        return self.entries + self.start.size - 1

    def spread(self, mark: Ints) -> None:
        """Give each further node the highest mark of the entries that lead to it."""
        for node in range(self.start.size - 1):
            highest = 0
            for edge in range(self.start.items[node], self.start.items[node + 1]):
                highest = max(highest, mark[self.tails.items[edge]])
            mark[self.entries + node] = highest

    def arriving(self, mark: Ints, event: int) -> int:
        """After `spread`, the highest mark of the events that the relation has before `event`."""
        return mark[self.exits[event]] if self.exits[event] != NOBODY else 0


class Sorter:
    """Tarjan's search for strongly connected components, run backwards from each event's exit.

    It visits states: an event in a layer. Their edges are never listed, and only a component that
    joins the paths from two nodes becomes a node itself.

    Attributes:
        seen: by state, `_UNSEEN`; or while its component is open, the lowest place in `open` that
            it is known to be reached from; or after that, `-2 - node`.
        open: from place 1 on, the states whose component is open.
        found: the nodes that lead to those; `first_found` has where each place's start.
        calls: the search's own stack: an event, its layer and place, and the wire and pair at hand.
    """

    def __init__(self, execution: Execution, circuit: Circuit, links: Links, thread: int) -> None:
        self.execution = execution
        self.links = links
        self.thread = thread
        self.layers, self.exit = circuit.layers, circuit.exit
        self.first_wire, self.letter, self.tail = circuit.first_wire, circuit.letter, circuit.tail
        self.sets = circuit.sets
        self.graph = SortedGraph(self.execution.size + 1)
        self.seen = buffers.ints(self.layers * self.graph.entries, _UNSEEN)
        self.open, self.first_found = Stack(64), Stack(64)
        self.open.size = self.first_found.size = 1
        self.found, self.calls = Stack(64), Stack(256)

    def sort(self) -> SortedGraph:
        entries = self.graph.entries
        for first in range(0, entries, _EVENTS_PER_TICK):
            self.execution.tick()
            with cython.nogil:
                for event in range(first, min(first + _EVENTS_PER_TICK, entries)):
                    self._search(event, self.exit)
                    self.graph.exits[event] = -2 - self.seen[event * self.layers + self.exit]
        return self.graph

    def _search(self, event: int, layer: int) -> int:
        place, wire, pair = self._open(event, layer), self.first_wire[layer] - 1, 0
        while True:
            if pair:
                earlier = event if pair < 0 else self.links.tails.items[pair]
                if not self._follow(event * self.layers + layer, wire, earlier):
                    self._call(event, layer, place, wire, pair)
                    event, layer = earlier, self.tail[wire]
                    place, wire, pair = self._open(event, layer), self.first_wire[layer] - 1, 0
                else:
                    pair = 0 if pair < 0 else self.links.following.items[pair]
            elif wire + 1 < self.first_wire[layer + 1]:
                wire += 1
                pair = self._first_pair(wire, event)
            else:
                if self.seen[event * self.layers + layer] == place:
                    self._close(place)
                if not self.calls.size:
                    return 0
                pair, wire, place = self.calls.pop(), self.calls.pop(), self.calls.pop()
                layer, event = self.calls.pop(), self.calls.pop()

    def _first_pair(self, wire: int, event: int) -> int:
        """0 if there is none, and -1 for the event with itself."""
        link = self.letter[wire] - 1
        return self.links.first[link * self.graph.entries + event] if link >= 0 else -1

    def _follow(self, state: int, wire: int, earlier: int) -> bool:
        """Take in the edge from `earlier` along the wire; False if that must be searched first."""
        is_event = earlier < self.execution.size
        role = self.execution.role(earlier, self.thread) if is_event else INITIAL_WRITE
        if not self.sets[2 * OWN * wire + role]:
            return True
        layer = self.tail[wire]
        seen = self.seen[earlier * self.layers + layer] if layer else -2 - earlier
        if seen > 0:
            self.seen[state] = min(self.seen[state], seen)
            self.graph.loops = True
        elif seen < 0 and -2 - seen != NOBODY:
            self.found.push(-2 - seen)
        return seen != _UNSEEN

    def _call(self, event: int, layer: int, place: int, wire: int, pair: int) -> int:
        self.calls.push(event)
        self.calls.push(layer)
        self.calls.push(place)
        self.calls.push(wire)
        return self.calls.push(pair)

    def _open(self, event: int, layer: int) -> int:
        self.first_found.push(self.found.size)
        place = self.seen[event * self.layers + layer] = self.open.push(event * self.layers + layer)
        return place

    def _close(self, bottom: int) -> int:
        """End the component that starts at this place."""
        first = self.first_found.items[bottom]
        node = self.found.items[first] if first < self.found.size else NOBODY
        joins = False
        for index in range(first + 1, self.found.size):
            joins |= self.found.items[index] != node
        if joins:
            node = self.graph.node_count()
            for index in range(first, self.found.size):
                self.graph.tails.push(self.found.items[index])
            self.graph.start.push(self.graph.tails.size)
        for place in range(bottom, self.open.size):
            self.seen[self.open.items[place]] = -2 - node
        self.open.size = self.first_found.size = bottom
        self.found.size = first
        return 0

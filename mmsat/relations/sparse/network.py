"""A finished graph, as each node's predecessors, and the events that its paths stand for."""

from typing import Protocol

from mmsat import buffers
from mmsat.kinds import INITIAL
from mmsat.relations.sparse import grouping
from mmsat.relations.sparse.edges import Edges


class LocalPairs(Protocol):
    """Edges between accesses to one location, each of which stands for a longer path."""

    pairs: Edges

    def events_between(self, first: int, last: int) -> list[int]: ...


Crossing = tuple[range, LocalPairs]  # the relays that such edges lead to


class Network:
    """Nodes below `event_count` are events, and the rest are relays.

    The predecessors of a node are `before[start[node] : start[node + 1]]`.
    """

    def take(self, edges: Edges, crossings: list[Crossing]) -> None:
        self.event_count = edges.event_count
        self.size = edges.node_count()
        self.relay_events = edges.relay_events.used()
        self.crossings = crossings
        rows = grouping.group(edges.sources.used(), edges.targets.used(), self.size)
        self.start = rows.start
        self.before = rows.items

    def take_first_edges(self, edges: Edges, crossings: list[Crossing]) -> None:
        """Only the first edge into each relay that gathers, which is enough for `turns`."""
        first = Edges(edges.event_count)
        first.relay_events = edges.relay_events
        has_edge = buffers.octets(edges.node_count())
        for edge in range(edges.targets.size):
            node = edges.targets.items[edge]
            if node >= edges.event_count and edges.event_at(node) < 0 and not has_edge[node]:
                has_edge[node] = True
                first.add(edges.sources.items[edge], node)
        self.take(first, crossings)

    def event_at(self, node: int) -> int:
        event = node if node < self.event_count else self.relay_events[node - self.event_count]
        return event if event >= 0 else ~event

    def turns(self, first: int, relays: list[int], last: int) -> list[int]:
        """The events that a path turns at, given its nodes from one event to the next."""
        events = [first]
        previous = at = first
        for relay in relays:
            event = self.event_at(relay)
            for nodes, local in self.crossings:
                events += local.events_between(at, event) if relay in nodes else ()
            if event != at and self._turns_at(relay, previous):
                events.append(event if event < self.event_count else INITIAL)
                at = event
            previous = relay
        return events if len(events) > 1 and at == last else [*events, last]

    def _turns_at(self, relay: int, previous: int) -> bool:
        event = relay if relay < self.event_count else self.relay_events[relay - self.event_count]
        if event >= 0 or ~event > self.event_count:
            return event >= 0
        return self.before[self.start[relay]] in (previous, ~previous)

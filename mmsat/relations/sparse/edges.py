"""A graph under construction."""

from mmsat.buffers import Stack
from mmsat.errors import UndecidedError
from mmsat.kinds import NONE

MAX_EDGES = 1 << 28


class Edges:
    """Edges between nodes: first the trace's events, then relays, which only pass order along.

    A relay stands at an event, so that a path of nodes tells the events that it turns at. A relay
    that gathers paths from many events stores `~event`: only its first edge comes from there. The
    number of events stands for the initial writes, and one more than that for nowhere.

    While `gated` is set, new edges count only in the view of the thread that their target stands
    in; such an edge stores `~source`. So does the edge from itself that marks a channel's gate.
    """

    def __init__(self, event_count: int, room: int = 6) -> None:
        """`room` is for so many edges an event. Only what is used takes memory; growing is slow."""
        self.event_count = event_count
        self.sources = Stack(min(room * event_count, MAX_EDGES))
        self.targets = Stack(len(self.sources.items))
        self.relay_events = Stack(len(self.sources.items) // 2)
        self.gated = False

    def node_count(self) -> int:
        return self.event_count + self.relay_events.size

    def event_at(self, node: int) -> int:
        """Negative for a relay that gathers."""
        return node if node < self.event_count else self.relay_events.items[node - self.event_count]

    def relay(self, event: int) -> int:
        return self.event_count + self.relay_events.push(event)

    def add(self, source: int, target: int) -> int:
        count = self.targets.size
        if count == MAX_EDGES:
            raise UndecidedError(f"the model's graph on this trace passes {MAX_EDGES:,} edges")
        if count == len(self.targets.items):
            self.sources.grow()
            self.targets.grow()
        # Two calls of `push` for each edge would be a twentieth of a whole check.
        self.sources.items[count] = ~source if self.gated else source
        self.targets.items[count] = target
        self.sources.size = self.targets.size = count + 1
        return count

    def relay_after(self, node: int, event: int) -> int:
        relay = self.relay(event)
        self.add(node, relay)
        return relay

    def relay_nowhere(self) -> int:
        return self.relay(~(self.event_count + 1))

    def gate(self, write: int) -> int:
        gate = self.relay(~write)
        self.add(~gate, gate)
        return gate

    def junction(self, first: int, second: int) -> int:
        """A node after both, of which either may be NONE."""
        if first == NONE or second == NONE:
            return max(first, second)
        relay = self.relay_nowhere()
        self.add(first, relay)
        self.add(second, relay)
        return relay

    def extend(self, other: "Edges") -> None:
        """By edges between events."""
        for edge in range(other.targets.size):
            self.add(other.sources.items[edge], other.targets.items[edge])

    def standing_at(self, node: int, event: int) -> int:
        """`node`, or a relay after it: a path must name every event that it turns at."""
        return node if self.event_at(node) == event else self.relay_after(node, event)

"""One graph of what must come before what, shared by all the views of a family."""

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.kinds import INITIAL, NONE, WRITE
from mmsat.model.syntax import Family
from mmsat.relations.sparse import grouping
from mmsat.relations.sparse.blocks import Blocks
from mmsat.relations.sparse.clocks import Clocks
from mmsat.relations.sparse.closure import WholeClosure
from mmsat.relations.sparse.edges import Edges
from mmsat.relations.sparse.links import Links
from mmsat.relations.sparse.paths import Paths
from mmsat.relations.sparse.plan import Branch, Reach, branches_of, orders_own_writes
from mmsat.trace.columns import Trace

LARGE = 1 << 14  # events; below this, no step of building takes long enough to watch the clock
AS_IS, BY_LOCATION = Reach.AS_IS, Reach.BY_LOCATION


class Graph:
    """The family's rules and the demands of `blocks.sources`, as each node's predecessors.

    Nodes below `trace.size` are events, and the rest are relays. The predecessors of a node are
    `before[start[node] : start[node + 1]]`. In any one view:

    - an event that is no member does not exist, and neither do its edges;
    - a negative entry is an edge from `~entry`, and exists only if `event_at(node)` is an event of
      the view's thread.

    The members must then be in an order that keeps every path between them. A cycle of relays alone
    is no conflict. In a per-location family, no such path leads from one location to another.

    Attributes:
        first_source_relay: the relays from this one on put initial blocks first, and serve no rule.
        next_write: for a write, its thread's next to that location, or NONE. Empty unless the rules
            order the two, and there is a choice of which write is final.
    """

    def __init__(
        self, trace: Trace, links: Links, blocks: Blocks, family: Family, budget: Budget
    ) -> None:
        self.trace = trace
        self.links = links
        self.own, self.other = family.members
        self.forwards = family.forwarding
        self.closures: list[WholeClosure] = []
        self._build(links, blocks, family, budget)

    def _build(self, links: Links, blocks: Blocks, family: Family, budget: Budget) -> None:
        trace = self.trace
        edges = Edges(trace.size)
        paths = Paths(trace, links, blocks.sources, edges)
        for strand in branches_of(family):
            if trace.size > LARGE:
                budget.tick()
            reach = strand.reach
            if reach is AS_IS:
                paths.add(strand, NONE)
            elif reach is BY_LOCATION or not self._add_by_clocks(links, paths, strand, budget):
                for location in range(trace.location_count):
                    budget.tick()
                    paths.add(strand, location)
        self.first_source_relay = edges.node_count()
        blocks.add_edges(edges, links, family.forwarding)
        self.size = edges.node_count()
        self.relay_events = edges.relay_events.used()
        self.superseding = paths.superseding
        rows = grouping.group(edges.sources.used(), edges.targets.used(), self.size)
        self.start = rows.start
        self.before = rows.items
        self.next_write = buffers.ints(0, 0)
        if trace.finals and _has_choice_of_final(blocks) and orders_own_writes(family):
            self._link_writes(links)

    def _link_writes(self, links: Links) -> None:
        self.next_write = buffers.ints(self.trace.size, NONE)
        for event in range(self.trace.size):
            if self.trace.kind[event] & WRITE and links.own_write[event] != NONE:
                self.next_write[links.own_write[event]] = event

    def _add_by_clocks(self, links: Links, paths: Paths, strand: Branch, budget: Budget) -> bool:
        """False, with nothing added, where a copy for each location makes fewer edges."""
        locations = self.trace.location_count
        closure = WholeClosure(self.trace, links, paths.sources, strand)
        if closure.looping != NONE:
            paths.edges.add(closure.looping, closure.looping)
        elif locations <= self.trace.thread_count // max(locations, 1):
            return False
        else:
            Clocks(closure, links).add_edges(paths.edges, budget)
        self.closures.append(closure)
        if len(closure.paths.superseding):
            paths.superseding = closure.paths.superseding
        return True

    def event_at(self, node: int) -> int:
        event = node if node < self.trace.size else self.relay_events[node - self.trace.size]
        return event if event >= 0 else ~event

    def is_member(self, event: int, thread: int) -> bool:
        mask = self.own if self.trace.thread[event] == thread else self.other
        return mask >> self.trace.sort[event] & 1 != 0

    def path(self, first: int, relays: list[int], last: int) -> list[int]:
        """The events that a rule's path turns at, given its nodes from one member to the next."""
        events = [first]
        previous = first
        for relay in relays:
            event, entrance = self.event_at(relay), self.before[self.start[relay]]
            gathers = self.relay_events[relay - self.trace.size] < 0
            turns = not gathers or entrance == previous or entrance == ~previous
            if turns and event != events[len(events) - 1]:
                events.append(event if event < self.trace.size else INITIAL)
            previous = relay
        for closure in self.closures if not relays else ():
            if between := closure.events_between(first, last):
                return [first, *between, last]
        return events if len(events) > 1 and events[len(events) - 1] == last else [*events, last]

    def superseding_read(self, event: int) -> int:
        """The read that gives `event` its edge of `superseded`, or NONE."""
        return (self.superseding[event] or NONE) if len(self.superseding) else NONE


def _has_choice_of_final(blocks: Blocks) -> bool:
    return any(len(writes) > 1 for writes in blocks.final_writes.values())

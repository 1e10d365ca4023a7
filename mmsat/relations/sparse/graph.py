"""One graph of what must come before what, shared by all the views of a family."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.errors import TangledError
from mmsat.kinds import NONE, WRITE
from mmsat.model.syntax import Family
from mmsat.relations.sparse.blocks import Blocks
from mmsat.relations.sparse.clocks import Clocks
from mmsat.relations.sparse.edges import Edges
from mmsat.relations.sparse.links import Links
from mmsat.relations.sparse.network import LocalPairs, Network
from mmsat.relations.sparse.paths import Paths
from mmsat.relations.sparse.plan import (
    Branch,
    Reach,
    branches_of,
    ends_of,
    local_closures,
    orders_own_writes,
    room_for,
)
from mmsat.relations.sparse.reachability import Reachability
from mmsat.relations.sparse.visibility import Visibility

LARGE = 1 << 14  # events; below this, no step of building takes long enough to watch the clock
MAX_COPIED_EDGES = 1 << 26
AS_IS, BY_LOCATION = Reach.AS_IS, Reach.BY_LOCATION


Confirmation = Callable[[Ints, Budget], bool]


class Horizons(NamedTuple):
    """Lets clocks stop early. Graphs that share their `known` branches must share this too.

    Attributes:
        by_time: the events, roughly so, and each thread's in program order.
        clocks: those of the known branches.
    """

    by_time: Ints
    clocks: dict[Branch, Clocks]


class Graph(Network):
    """The family's rules and, if it orders writes, the demands of `blocks`. In any one view:

    - an event that is no member does not exist, and neither do its edges;
    - a negative entry of `before` is an edge from `~entry`, and exists only if `event_at(node)` is
      an event of the view's thread. From the node itself, it marks a gate instead.

    The members must then be in an order that keeps every path between them. A cycle of relays alone
    is no conflict. In a per-location family, no such path leads from one location to another.

    Attributes:
        bare: whether it takes the order of writes from another graph.
        grouped: whether a group takes one place. An edge within one is then a cycle.
        known: the branches that clocks have restricted to each location; graphs may share it.
        unconfirmed: where clocks stopped early, what an order must pass. If it fails, there are
            more pairs for a new graph.
        channels: those of `co` and `fr`.
        first_shared_relay: the relays before this one serve only paths within a thread.
        first_source_relay: the relays from this one on put initial blocks first, and serve no rule.
        next_write: for a write, its thread's next to that location, or NONE. Empty unless the rules
            order the two, and there is a choice of which write is final.
    """

    def __init__(
        self,
        links: Links,
        blocks: Blocks,
        family: Family,
        known: dict[Branch, LocalPairs],
        budget: Budget,
        horizons: Horizons | None = None,
        visibility: Visibility | None = None,
    ) -> None:
        """`visibility` is an earlier graph's, whose order its clocks did not confirm."""
        self.horizons = horizons
        self.unconfirmed: list[Confirmation] = []
        self.trace = blocks.trace
        self.links = links
        self.known = known
        self.own, self.other = family.members
        self.forwards, self.bare = family.forwarding, not family.orders_writes
        self.grouped = len(self.trace.group) > 0 and family.is_of_all
        self.visibility = visibility
        self.clocked: list[Reachability] = []
        self._build(blocks, family, budget)

    def _build(self, blocks: Blocks, family: Family, budget: Budget) -> None:
        trace = self.trace
        edges = Edges(trace.size, room_for(*[rule.relation for rule in family.rules]))
        paths = Paths(trace, self.links, blocks.sources, edges, self.known)
        paths.grouped = self.grouped
        for branch in local_closures(family):
            self._list_local_pairs(blocks, branch, family, budget)
        self.first_shared_relay = trace.size
        for branch in branches_of(family):
            if trace.size > LARGE:
                budget.tick()
            reach = branch.reach
            if reach is AS_IS:
                paths.add(branch, NONE)
            elif reach is BY_LOCATION or not self._add_by_clocks(blocks, branch, paths, budget):
                for location in range(trace.location_count):
                    budget.tick()
                    paths.add(branch, location)
            if branch.in_thread:
                self.first_shared_relay = edges.node_count()
        self.first_source_relay = edges.node_count()
        if not self.bare:
            blocks.add_edges(edges, self.links, family.forwarding, self.grouped)
        if family.visibility is not None:
            if self.visibility is None:
                self.visibility = Visibility(trace, self.links, blocks.sources, family.visibility)
                self.visibility.find_pairs(budget)
            self.unconfirmed += [clocks.confirms for clocks in self.visibility.stopped]
            self.visibility.add_edges(edges)
        self.take(edges, paths.crossings)
        self.channels = paths.channels
        self.superseding = paths.superseding
        self.next_write = buffers.ints(0, 0)
        if trace.finals and _has_choice_of_final(blocks) and orders_own_writes(family):
            self._link_writes()

    def _link_writes(self) -> None:
        self.next_write = buffers.ints(self.trace.size, NONE)
        for event in range(self.trace.size):
            if self.trace.kind[event] & WRITE and self.links.own_write[event] != NONE:
                self.next_write[self.links.own_write[event]] = event

    def _list_local_pairs(
        self, blocks: Blocks, branch: Branch, family: Family, budget: Budget
    ) -> None:
        if branch not in self.known:
            graph = self._reachability(blocks, branch)
            if graph.looping != NONE:
                raise TangledError
            self._learn(branch, Clocks(graph, self.links, self.horizons is not None), budget)
        if self.horizons is not None:
            clocks = self.horizons.clocks[branch]
            kept = clocks.graph.pairs.targets.size
            # Cython gives the wrong C type to a `cpdef` method that it binds from a typed name.
            confirms = self.horizons.clocks[branch].confirms_paths
            self.unconfirmed.append(partial(confirms, kept, *ends_of(family)))

    def _reachability(self, blocks: Blocks, branch: Branch) -> Reachability:
        by_time = buffers.ints(0, 0) if self.horizons is None else self.horizons.by_time
        return Reachability(self.links, blocks, branch, self.known, by_time)

    def _learn(self, branch: Branch, clocks: Clocks, budget: Budget) -> None:
        clocks.add_pairs(budget)
        self.known[branch] = clocks.graph
        if self.horizons is not None:
            self.horizons.clocks[branch] = clocks

    def _add_by_clocks(self, blocks: Blocks, branch: Branch, paths: Paths, budget: Budget) -> bool:
        """False, with nothing added, where a copy for each location is less work."""
        if len(self.trace.group):
            return False
        if isinstance(known := self.known.get(branch), Reachability):
            graph = known
        else:
            graph = self._reachability(blocks, branch)
            if graph.looping != NONE:
                paths.edges.add(graph.looping, graph.looping)
            else:
                stops = self.horizons is not None
                clocks, locations = Clocks(graph, self.links, stops), self.trace.location_count
                passes = clocks.passes() if stops else self.trace.thread_count
                copies = MAX_COPIED_EDGES // (len(graph.after.items) + 1)
                if locations <= min(passes // max(locations, 1), copies):
                    return False
                self._learn(branch, clocks, budget)
        if self.horizons is not None and graph.looping == NONE:
            confirms = self.horizons.clocks[branch].confirms_locations
            self.unconfirmed.append(partial(confirms, graph.pairs.targets.size))
        paths.edges.extend(graph.pairs)
        self.clocked.append(graph)
        if len(graph.superseding):
            paths.superseding = graph.superseding
        return True

    def is_member(self, event: int, thread: int) -> bool:
        mask = self.own if self.trace.thread[event] == thread else self.other
        return mask >> self.trace.sort[event] & 1 != 0

    def path(self, first: int, relays: list[int], last: int) -> list[int]:
        """The events that a rule's path turns at, given its nodes from one member to the next."""
        for graph in self.clocked if not relays else ():
            if between := graph.events_between(first, last):
                return [first, *between, last]
        return self.turns(first, relays, last)

    def superseding_read(self, event: int) -> int:
        """The read that gives `event` its edge of `superseded`, or NONE."""
        return (self.superseding[event] or NONE) if len(self.superseding) else NONE


def _has_choice_of_final(blocks: Blocks) -> bool:
    return any(len(writes) > 1 for writes in blocks.final_writes.values())

"""A relation that opens with program order, as a sorted graph on the whole trace."""

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.errors import TangledError
from mmsat.kinds import ACCESS, NONE
from mmsat.model.regular import opening
from mmsat.model.relations import EVERY_EVENT
from mmsat.relations.sparse import grouping
from mmsat.relations.sparse.blocks import Blocks
from mmsat.relations.sparse.edges import Edges
from mmsat.relations.sparse.links import Links
from mmsat.relations.sparse.network import LocalPairs, Network
from mmsat.relations.sparse.paths import Paths
from mmsat.relations.sparse.plan import Branch, is_transitive, room_for
from mmsat.sorts import EVENTS


class Reachability:
    """The branch is `lead ; rest`, as in `regular.opening`. The graph is that of `rest`.

    Paths start at the events' own nodes. If the branch is `transitive`, they end there too.

    Attributes:
        origins: for an event where `rest` may start, the member that the lead comes from; or NONE.
        exits: for a member that the branch may end at, the node where it does; or NONE.
        order: the nodes in a breadth-first topological order, which is roughly that of time, and
            keeps each thread's events in theirs. `place` is its inverse.
        looping: a read or write that is related to itself, or NONE. If so, `order` is incomplete.
        pairs: for `Clocks` to fill.
    """

    def __init__(
        self,
        links: Links,
        blocks: Blocks,
        branch: Branch,
        known: dict[Branch, LocalPairs],
        by_time: Ints,
    ) -> None:
        """`by_time` has the events in an order to keep close to, which keeps `po`; or is empty."""
        self.trace = trace = blocks.trace
        self.blocks = blocks
        self.pairs = Edges(trace.size)
        self.network = Network()
        edges = Edges(trace.size, room_for(branch.relation))
        paths = Paths(trace, links, self.blocks.sources, edges, known)
        self._build(paths, branch)
        self.network.take_first_edges(edges, paths.crossings)
        self.size = edges.node_count()
        self.after = grouping.group(edges.targets.used(), edges.sources.used(), self.size)
        self._sort(edges, by_time)

    def _build(self, paths: Paths, branch: Branch) -> None:
        self.transitive = is_transitive(branch)
        if self.transitive:
            paths.add(branch._replace(starts=EVENTS, ends=EVENTS, members=EVERY_EVENT), NONE)
            self.origins = self.exits = paths.members(branch.ends, NONE)
        else:
            lead, sorts, rest = opening(branch.relation) or (None, 0, branch.relation)
            origins = paths.members(branch.starts, NONE)
            if lead is not None:
                origins = paths.follow(lead, origins, sorts)
            self.origins = paths.steps.keep(origins, sorts, sorts)
            exits = paths.follow(rest, self._entries(), branch.ends)
            self.exits = paths.steps.keep(exits, branch.ends, branch.ends)
        self.superseding = paths.superseding

    def _entries(self) -> Ints:
        entries = buffers.ints(self.trace.size, 0)
        for event in range(self.trace.size):
            entries[event] = event if self.origins[event] != NONE else NONE
        return entries

    def _sort(self, edges: Edges, by_time: Ints) -> None:
        waits = buffers.ints(self.size, 0)
        for edge in range(edges.targets.size):
            waits[edges.targets.items[edge]] += 1
        for event in range(len(by_time)):
            waits[event] += 1  # for its turn
        self.order = buffers.ints(self.size, 0)
        taken = count = turn = 0
        for node in range(self.size):
            if not waits[node]:
                self.order[count] = node
                count += 1
        while taken < count or turn < len(by_time):
            if taken == count:
                node = self.order[count] = by_time[turn]
                waits[node] -= 1
                count += waits[node] == 0
                turn += 1
                continue
            node = self.order[taken]
            taken += 1
            for edge in range(self.after.start[node], self.after.start[node + 1]):
                successor = self.after.items[edge]
                waits[successor] -= 1
                if not waits[successor]:
                    self.order[count] = successor
                    count += 1
        self.looping = NONE if count == self.size else self._access_on_a_cycle(edges, waits)
        self.place = waits
        for index in range(count):
            self.place[self.order[index]] = index

    def _access_on_a_cycle(self, edges: Edges, waits: Ints) -> int:
        """Going back through the nodes that still wait ends on a cycle."""
        before = buffers.ints(self.size, 0)
        node = NONE
        for edge in range(edges.targets.size):
            if waits[edges.sources.items[edge]]:
                node = edges.targets.items[edge]
                before[node] = edges.sources.items[edge]
        for turn in range(2 * self.size):
            node = before[node]
            if turn >= self.size and node < self.trace.size and self.trace.kind[node] & ACCESS:
                return node
        raise TangledError

    def events_between(self, first: int, last: int) -> list[int]:
        """The events inside a shortest path from `first` to `last`; none if there is no path."""
        trace = self.trace
        if (trace.thread[first] == trace.thread[last] and first < last) or self.exits[last] == NONE:
            return []
        nodes = self._nodes_from(first, self.exits[last])
        if not nodes:
            return []
        events = self.network.turns(nodes[0], nodes[1:], last)
        return events[nodes[0] == first : len(events) - 1]

    def _nodes_from(self, origin: int, goal: int) -> list[int]:
        parents = buffers.ints(self.size, 0)  # one more than they mean, so that 0 is none
        queue = buffers.ints(self.size + self.trace.size, 0)
        taken = count = 0
        event, reader = origin, self.blocks.first_reader[origin]
        while event != NONE:
            if self.origins[event] == origin:
                queue[count] = event
                count += 1
            event, reader = reader, self.blocks.next_reader[max(reader, 0)]
        horizon = self.place[goal] if self.looping == NONE else self.size
        while taken < count and not parents[goal]:
            node = queue[taken]
            taken += 1
            for edge in range(self.after.start[node], self.after.start[node + 1]):
                successor = self.after.items[edge]
                if not parents[successor] and self.place[successor] <= horizon:
                    parents[successor] = node + 1
                    queue[count] = successor
                    count += 1
        nodes = [goal] if parents[goal] else []
        node = parents[goal] - 1
        while node != NONE:
            nodes.append(node)
            is_start = node < self.trace.size and self.origins[node] == origin
            node = NONE if is_start else parents[node] - 1
        nodes.reverse()
        return nodes

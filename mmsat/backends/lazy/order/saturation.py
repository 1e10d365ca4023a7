"""Sharpens the times by the orders that one sequence of all events would force on the writes.

A write that leads to a read comes before the read's source. A write that the source leads to comes
after the read. Each such edge may force more. This is the saturation of Roy et al. for TSO, and
Cobra's pruning. Here it only makes a guess, so it may cut corners: it takes program order whatever
the model, looks at the nearest writes, and takes for granted that what is long past leads here.
"""

from mmsat import buffers
from mmsat.backends.lazy.order import guess
from mmsat.backends.lazy.order.precedence import Precedence
from mmsat.budget import Budget
from mmsat.buffers import Ints, Stack
from mmsat.kinds import INITIAL, NO_SOURCE, NONE, WRITE
from mmsat.relations.sparse import grouping
from mmsat.relations.sparse.links import Links
from mmsat.trace.columns import Trace

_ROUNDS = 8
_FEW = 16  # a round that adds less than an edge for so many nodes is the last
_TRIES = 256  # writes, for one read and rule
_IDLE = 12  # so many in a row that are known to be in order end the tries
_EDGES = 3  # for one read and rule, in a round


class Saturation:
    """A group is one node. With `snapshots`, its reads are one, and its writes the next.

    Attributes:
        node, opening: by event, its own node and the first of its group.
        writes: the nodes of each location's writes, by rank. `written` has their events.
        slot: by access, how many of `writes` come before it.
        chosen: the writes that the read at hand is known to be in order with.
    """

    def __init__(self, trace: Trace, links: Links, sources: Ints, snapshots: bool) -> None:
        self.trace = trace
        self.sources = sources
        self.snapshots = snapshots
        self.chosen = Stack(_TRIES)
        self._build(links)

    def _build(self, links: Links) -> None:
        trace = self.trace
        self.node, self.opening = buffers.ints(trace.size, 0), buffers.ints(trace.size, 0)
        count = 0
        for event in range(trace.size):
            first = trace.group[event] if len(trace.group) else event
            self.opening[event] = count if first == event else self.opening[first]
            count += (1 + self.snapshots) * (first == event)
            is_later = self.snapshots and trace.kind[event] & WRITE != 0
            self.node[event] = self.opening[event] + is_later
        self.graph = Precedence(count)
        for event in range(trace.size):
            opening, previous = self.opening[event], links.previous[event]
            if previous == NONE or self.opening[previous] != opening:
                self.graph.add(opening, opening + self.snapshots)
                if previous != NONE:
                    self.graph.add(self.opening[previous] + self.snapshots, opening)
            if self.sources[event] >= 0:
                self.graph.add(self.node[self.sources[event]], self.node[event])

    def times(self, budget: Budget) -> Ints:
        self.graph.sort()
        for _ in range(_ROUNDS):
            budget.tick()
            self.graph.find_ancestors()
            known = self.graph.tails.size
            self._add_forced_edges()
            self.graph.sort()
            if (self.graph.tails.size - known) * _FEW < self.graph.size:
                break
        return buffers.gather(self.graph.rank, self.node)

    def _add_forced_edges(self) -> None:
        trace = self.trace
        events = guess.in_order(buffers.gather(self.graph.rank, self.node))
        self._list_writes(events)
        for index in range(trace.size):
            event = events[index]
            source = self.sources[event]
            if source >= 0:
                self._put_before(source, event)
                self._put_after(self.node[source], self.slot[source] + 1, event, self.node)
            elif source == INITIAL:
                self._put_after(NONE, self.start[trace.location[event]], event, self.node)
            if self.snapshots and source == NO_SOURCE and trace.kind[event] & WRITE:
                # Two that write a location never overlap.
                self._put_after(self.opening[event], self.slot[event] + 1, event, self.opening)

    def _list_writes(self, events: Ints) -> None:
        trace, writes = self.trace, Stack(self.trace.size)
        for index in range(trace.size):
            if trace.kind[events[index]] & WRITE:
                writes.push(events[index])
        locations = buffers.gather(trace.location, writes.used())
        listed = grouping.group(writes.used(), locations, trace.location_count)
        self.start, self.written = listed.start, listed.items
        self.writes = buffers.gather(self.node, self.written)
        passed, self.slot = buffers.copy(self.start), buffers.ints(trace.size, 0)
        for index in range(trace.size):
            event = events[index]
            location = max(trace.location[event], 0)
            self.slot[event] = passed[location]
            passed[location] += trace.kind[event] & WRITE != 0

    def _put_before(self, source: int, read: int) -> int:
        """The writes that lead to the read go before its source, the latest first."""
        graph, slot, low = self.graph, self.slot[read], self.start[self.trace.location[read]]
        target, added, idle = self.opening[source], 0, 0
        self.chosen.size = 0
        while slot > max(low, self.slot[read] - _TRIES) and added < _EDGES and idle < _IDLE:
            slot -= 1
            write = self.writes[slot]
            if write == self.node[source] or graph.leads(write, target):
                idle += 1
                continue
            idle = 0
            is_forced = graph.leads(write, self.node[read]) and not graph.leads(target, write)
            if is_forced and not self._is_implied(write, True):
                graph.add(write, target)
                self.chosen.push(write)
                added += 1
        return 0

    def _put_after(self, origin: int, first: int, event: int, targets: Ints) -> int:
        """The writes from the slot `first` on, that `origin` leads to, go after the event."""
        graph, node = self.graph, self.node[event]
        added = idle = self.chosen.size = 0
        for slot in range(first, min(self.start[self.trace.location[event] + 1], first + _TRIES)):
            write, target = self.writes[slot], targets[self.written[slot]]
            if write == node or graph.leads(node, target):
                idle += 1
            else:
                idle = 0
                is_forced = origin == NONE or graph.leads(origin, write)
                if is_forced and not (graph.leads(target, node) or self._is_implied(target, False)):
                    graph.add(node, target)
                    self.chosen.push(target)
                    added += 1
            if added == _EDGES or idle == _IDLE:
                break
        return 0

    def _is_implied(self, node: int, is_earlier: bool) -> bool:
        for index in range(self.chosen.size):
            other = self.chosen.items[index]
            if self.graph.leads(node, other) if is_earlier else self.graph.leads(other, node):
                return True
        return False

"""Restricts a closure over program order to each location, at a cost of threads times events."""

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.kinds import ACCESS, NONE
from mmsat.model.syntax import EVERY_EVENT
from mmsat.trace import Trace
from mmsat.views import grouping
from mmsat.views.edges import Edges
from mmsat.views.links import Links
from mmsat.views.paths import Paths
from mmsat.views.plan import Strand


class Clocks:
    """Gives each access an edge from each thread's latest access there that the closure puts first.

    Attributes:
        closure: the closure's edges on the whole trace, with every event a member.
        clock: for each node of `closure`, the latest event of the thread at hand that reaches it.
    """

    def __init__(self, trace: Trace, links: Links, sources: Ints, strand: Strand) -> None:
        self.trace = trace
        self.links = links
        self.sources = sources
        self.closure = Edges(trace.size)
        self._prepare(strand)

    def _prepare(self, strand: Strand) -> None:
        trace = self.trace
        every = EVERY_EVENT.own
        whole = strand._replace(starts=every, ends=every, members=EVERY_EVENT)
        Paths(trace, self.links, self.sources, self.closure).add(whole, NONE)
        nodes = self.closure.node_count()
        edges = self.closure
        self.successors = grouping.group(edges.targets.used(), edges.sources.used(), nodes)
        self.clock = buffers.ints(nodes, 0)
        self.pending = buffers.ints(nodes + 1, 0)
        self.latest = buffers.ints(trace.size, 0)
        self.first_here = buffers.ints(trace.location_count, NONE)
        self.next_here = buffers.ints(trace.size, NONE)

    def add_edges(self, edges: Edges, budget: Budget) -> None:
        for event in range(self.trace.size):
            previous = self.links.previous_here[event]
            if previous != NONE:
                self.next_here[previous] = event
                edges.add(previous, event)
        for thread in range(self.trace.thread_count):
            budget.tick()
            self._flood(thread)
            self._mark_first_accesses(thread, True)
            self._add_news(edges)
            self._mark_first_accesses(thread, False)

    def _flood(self, thread: int) -> None:
        """From the thread's last event back, so that the first to reach a node is the latest."""
        buffers.refill(self.clock, NONE)
        threads = self.links.threads
        successors = self.successors
        for at in range(threads.start[thread + 1] - 1, threads.start[thread] - 1, -1):
            origin = threads.items[at]
            self.pending[0] = origin
            count = 1
            while count:
                count -= 1
                node = self.pending[count]
                for edge in range(successors.start[node], successors.start[node + 1]):
                    successor = successors.items[edge]
                    if self.clock[successor] == NONE:
                        self.clock[successor] = origin
                        self.pending[count] = successor
                        count += 1

    def _mark_first_accesses(self, thread: int, marked: bool) -> None:
        threads = self.links.threads
        for at in range(threads.start[thread], threads.start[thread + 1]):
            event = threads.items[at]
            if self.trace.kind[event] & ACCESS and self.links.previous_here[event] == NONE:
                self.first_here[self.trace.location[event]] = event if marked else NONE

    def _add_news(self, edges: Edges) -> None:
        """Add the edges that neither an event's previous access nor its source already brings."""
        for event in range(self.trace.size):
            if not self.trace.kind[event] & ACCESS:
                continue
            previous = self.links.previous_here[event]
            known = latest = self.latest[previous] if previous != NONE else NONE
            first = self.first_here[self.trace.location[event]]
            following = self.next_here[latest] if latest != NONE else first
            while following != NONE and following <= self.clock[event]:
                latest = following
                following = self.next_here[latest]
            self.latest[event] = latest
            if latest == known or latest == previous:
                continue
            source = self.sources[event]
            foreign = source >= 0 and source != self.links.own_write[event]
            if not (foreign and (latest == source or latest <= self.clock[source])):
                edges.add(latest, event)

    def events_between(self, first: int, last: int) -> list[int]:
        """The events on a shortest path of the closure from `first` to `last`, if they need one."""
        in_program_order = self.trace.thread[first] == self.trace.thread[last] and first < last
        if in_program_order or self.sources[last] == first:
            return []
        parents = buffers.ints(len(self.clock), NONE)
        queue = buffers.ints(len(self.clock) + 1, 0)
        queue[0] = first
        taken = 0
        count = 1
        while taken < count and parents[last] == NONE:
            node = queue[taken]
            taken += 1
            for edge in range(self.successors.start[node], self.successors.start[node + 1]):
                successor = self.successors.items[edge]
                if parents[successor] == NONE:
                    parents[successor] = node
                    queue[count] = successor
                    count += 1
        events = []
        node = parents[last]
        while node != NONE and node != first:
            events.append(self.closure.event_at(node))
            node = parents[node]
        return events

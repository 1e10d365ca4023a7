"""Restricts a closure over program order to each location, at a cost of threads times events."""

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.kinds import ACCESS, NONE
from mmsat.relations.sparse import grouping
from mmsat.relations.sparse.closure import WholeClosure
from mmsat.relations.sparse.edges import Edges
from mmsat.relations.sparse.links import Links


class Clocks:
    """Gives each access an edge from each thread's latest earlier access to its location.

    Events are numbered here by their place in the closure's order, so that a pass over them stays
    in the cache. The closure must have no cycle.

    Attributes:
        clock: the latest event of the thread at hand that is, or comes before, each event.
        latest: for an access, that thread's latest access to its location that comes before it.
        nearest: for an access, the last of those that have an edge to it. What comes before that
            one needs no edge of its own.
    """

    def __init__(self, closure: WholeClosure, links: Links) -> None:
        self.closure = closure
        self._renumber(links)

    def _renumber(self, links: Links) -> None:
        trace, order, edges = self.closure.trace, self.closure.order, self.closure.edges
        place = buffers.ints(trace.size, 0)
        for at in range(trace.size):
            place[order[at]] = at
        self.thread = buffers.gather(trace.thread, order)
        self.location = buffers.gather(trace.location, order)
        self.previous_here = buffers.ints(trace.size, NONE)
        self.next_here = buffers.ints(trace.size, NONE)
        for event in range(trace.size):
            if not trace.kind[event] & ACCESS:
                self.location[place[event]] = NONE
            elif links.previous_here[event] != NONE:
                self.previous_here[place[event]] = place[links.previous_here[event]]
                self.next_here[place[links.previous_here[event]]] = place[event]
        self.before = grouping.group(
            buffers.gather(place, edges.sources.used()),
            buffers.gather(place, edges.targets.used()),
            trace.size,
        )
        self.nearest = buffers.copy(self.previous_here)
        self.clock = place
        self.latest = buffers.ints(trace.size, 0)
        self.first_here = buffers.ints(trace.location_count, 0)

    def add_edges(self, edges: Edges, budget: Budget) -> None:
        order = self.closure.order
        for at in range(len(order)):
            if self.previous_here[at] != NONE:
                edges.add(order[self.previous_here[at]], order[at])
        for thread in range(self.closure.trace.thread_count):
            budget.tick()
            self._wind(thread)
            self._add_news(edges, thread)

    def _wind(self, thread: int) -> None:
        start, before, clock = self.before.start, self.before.items, self.clock
        buffers.refill(self.first_here, NONE)
        for at in range(len(clock)):
            latest = NONE
            for edge in range(start[at], start[at + 1]):
                latest = max(latest, clock[before[edge]])
            if self.thread[at] == thread:
                latest = at
                if self.location[at] != NONE and self.previous_here[at] == NONE:
                    self.first_here[self.location[at]] = at
            clock[at] = latest

    def _add_news(self, edges: Edges, thread: int) -> None:
        order, clock, nearest = self.closure.order, self.clock, self.nearest
        for at in range(len(order)):
            if self.location[at] == NONE or self.thread[at] == thread:
                continue
            previous = self.previous_here[at]
            latest = self.latest[previous] if previous != NONE else NONE
            first = self.first_here[self.location[at]]
            following = self.next_here[latest] if latest != NONE else first
            while following != NONE and following <= clock[at]:
                latest = following
                following = self.next_here[latest]
            self.latest[at] = latest
            if latest > (clock[nearest[at]] if nearest[at] != NONE else NONE):
                edges.add(order[latest], order[at])
                nearest[at] = max(nearest[at], latest)

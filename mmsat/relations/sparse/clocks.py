"""Restricts a relation to each location by vector clocks, one thread's entry at a time.

What an event leads to, the earlier events of its thread lead to as well. So of a thread's accesses
to a location, only the latest that leads to a target needs an edge: `po-loc` orders the others
before it, and their sources before its source. This costs threads times the size of the graph.

Where threads are short, a pass may stop at a horizon soon after its thread's end. What lies beyond
is nearly always ordered rightly without an edge. Each order that rests on the pairs must then be
confirmed: that moves the horizons past all that it may have got wrong, and looks at the new pairs.
Pairs are only ever left out, so a conflict holds as it is.
"""

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.kinds import ACCESS, NONE
from mmsat.relations.sparse.links import Links
from mmsat.relations.sparse.reachability import Reachability

_WORK_BETWEEN_TICKS = 1 << 14
_WORTH_STOPPING = 4  # times less work, as it may take several rounds
_FIRST_SLACK = 64  # ranks from a thread's last event to its horizon


class Clocks:
    """Nodes go by their place in the graph's order, and events by their rank in it.

    That keeps a pass in the cache. The graph must have no cycle.

    Attributes:
        tails, heads: the edges, in the order of their tails. By rank, `first_edge` starts them.
        first, horizon: by thread, the ranks that its pass starts at and stops before.
        clock: by place, the latest event of the thread at hand that is it, or leads to it.
        exit: by rank, the place where paths to it end, or NONE.
        due: by rank, the horizon that takes in both it and its exit.
        giver: by rank, the latest access up to it in `po-loc` that has an origin, or NONE.
        latest: by rank, that thread's latest access to its location that leads to it, or to an
            earlier access in `po-loc`.
        nearest: by rank, the last access with an edge to it. In a transitive relation, what leads
            to that one needs no edge of its own.
    """

    def __init__(self, graph: Reachability, links: Links, stops: bool) -> None:
        self.graph = graph
        self.trace = self.graph.trace
        self._number_nodes()
        self._number_accesses(links)
        self.slack = _FIRST_SLACK if stops else self.trace.size
        self.work = 0
        self._find_spans()
        if _WORTH_STOPPING * self.passes() > self.trace.thread_count:
            self.slack = self.trace.size
            self._find_spans()

    def _find_spans(self) -> None:
        size = self.trace.size
        self.first = buffers.ints(self.trace.thread_count, size)
        self.horizon = buffers.ints(self.trace.thread_count, size)
        lowest = size  # the first rank that is due after the one at hand
        waiting = buffers.ints(size + 1, size)
        for rank in range(size - 1, -1, -1):
            waiting[self.due[rank]] = rank
        for rank in range(size - 1, -1, -1):
            lowest = self.first[self.thread[rank]] = min(lowest, waiting[rank + 1], rank)
        for rank in range(size):
            self.horizon[self.thread[rank]] = rank + 1 + min(self.slack, size - rank - 1)

    def passes(self) -> int:
        """The work, in passes over the whole trace."""
        total = 0
        for thread in range(self.trace.thread_count):
            total += self.horizon[thread] - self.first[thread]
        return total // max(self.trace.size, 1)

    def _number_nodes(self) -> None:
        graph, trace = self.graph, self.trace
        self.rank, self.place = buffers.ints(trace.size, 0), buffers.ints(trace.size + 1, 0)
        self.place[trace.size] = graph.size
        self.event = buffers.ints(trace.size, 0)
        self.clock = buffers.ints(graph.size, 0)  # until the first pass, the events up to a place
        count = 0
        for place in range(graph.size):
            node = graph.order[place]
            if node < trace.size:
                self.rank[node], self.place[count] = count, place
                self.event[count] = node
                count += 1
            self.clock[place] = count
        after = graph.after
        self.tails, self.heads = (
            buffers.ints(len(after.items), 0),
            buffers.ints(len(after.items), 0),
        )
        self.first_edge = buffers.ints(trace.size + 1, 0)
        self.first_edge[trace.size] = len(after.items)
        count = 0
        for place in range(graph.size):
            node = graph.order[place]
            if node < trace.size:
                self.first_edge[self.rank[node]] = count
            for edge in range(after.start[node], after.start[node + 1]):
                self.tails[count], self.heads[count] = place, graph.place[after.items[edge]]
                count += 1

    def _number_accesses(self, links: Links) -> None:
        graph, trace = self.graph, self.trace
        self.thread = buffers.gather(trace.thread, self.event)
        self.location = buffers.ints(trace.size, NONE)
        self.previous_here = buffers.ints(trace.size, NONE)
        self.next_here = buffers.ints(trace.size, NONE)
        self.exit = buffers.ints(trace.size, NONE)
        self.giver = buffers.ints(trace.size, NONE)
        self.due = buffers.ints(trace.size, 0)
        for rank in range(trace.size):
            event = self.event[rank]
            if not trace.kind[event] & ACCESS:
                continue
            self.location[rank] = trace.location[event]
            if graph.exits[event] != NONE:
                self.exit[rank] = graph.place[graph.exits[event]]
                self.due[rank] = max(rank + 1, self.clock[self.exit[rank]])
            if links.previous_here[event] != NONE:
                previous = self.rank[links.previous_here[event]]
                self.previous_here[rank], self.next_here[previous] = previous, rank
                self.giver[rank] = self.giver[previous]
            if graph.origins[event] != NONE:
                self.giver[rank] = rank
        self.nearest = buffers.copy(self.previous_here)
        self.latest = buffers.ints(trace.size, 0)
        self.first_here = buffers.ints(trace.location_count, NONE)

    def add_pairs(self, budget: Budget) -> None:
        for rank in range(self.trace.size if self.graph.transitive else 0):
            if self.previous_here[rank] != NONE:
                self.graph.pairs.add(self.event[self.previous_here[rank]], self.event[rank])
        for thread in range(self.trace.thread_count):
            self._pass(thread, budget)

    def confirms_locations(self, kept: int, order: Ints, budget: Budget) -> bool:
        """Whether an order that keeps the first `kept` pairs keeps the relation on each location.

        It keeps what is beyond a thread's horizon if none of that is before one of the thread's
        accesses there, as an origin is that access or its source.
        """
        trace, pairs = self.trace, self.graph.pairs
        highest, needed = buffers.ints(trace.location_count, 0), buffers.ints(trace.thread_count, 0)
        position = buffers.ints(trace.size, 0)
        for index in range(len(order)):
            event = order[index]
            location, thread, position[event] = trace.location[event], trace.thread[event], index
            highest[location] = max(highest[location], self.due[self.rank[event]])
            needed[thread] = max(needed[thread], highest[location])
        self._move_horizons(needed, budget)
        for pair in range(kept, pairs.targets.size):
            if position[pairs.sources.items[pair]] >= position[pairs.targets.items[pair]]:
                return False
        return True

    def confirms_paths(
        self, kept: int, starts: int, ends: int, order: Ints, budget: Budget
    ) -> bool:
        """The same for a rule from the sorts `starts` to `ends`, that has this closure as `Here`.

        The paths that pass it must keep to the closure. One with a pair from `a` to `b` then starts
        at a position of at most `highest[a]`, and ends at one of at least `lowest[b]`. So only a
        pair where the first is not below the second can be out of order.
        """
        trace, pairs, tails, heads = self.trace, self.graph.pairs, self.tails, self.heads
        place, count = self.graph.place, len(order)
        highest, lowest = buffers.ints(self.graph.size, 0), buffers.ints(self.graph.size, count + 1)
        for index in range(count):
            event = order[index]
            if starts >> trace.sort[event] & 1:
                highest[place[event]] = index + 1
            if ends >> trace.sort[event] & 1:
                lowest[place[event]] = index + 1
        for edge in range(len(tails)):
            highest[heads[edge]] = max(highest[heads[edge]], highest[tails[edge]])
        for edge in range(len(tails) - 1, -1, -1):
            lowest[tails[edge]] = min(lowest[tails[edge]], lowest[heads[edge]])
        self._move_horizons(self._horizons_between(highest, lowest, count), budget)
        for pair in range(kept, pairs.targets.size):
            if (
                highest[place[pairs.sources.items[pair]]]
                >= lowest[place[pairs.targets.items[pair]]]
            ):
                return False
        return True

    def _horizons_between(self, highest: Ints, lowest: Ints, count: int) -> Ints:
        """For each thread, one that takes in all whose `lowest` is at most one of its `highest`."""
        beyond, needed = buffers.ints(count + 2, 0), buffers.ints(self.trace.thread_count, 0)
        for rank in range(self.trace.size):
            beyond[lowest[self.place[rank]]] = rank + 1
        for position in range(count):
            beyond[position + 1] = max(beyond[position + 1], beyond[position])
        for rank in range(self.trace.size):
            thread = self.thread[rank]
            needed[thread] = max(needed[thread], beyond[highest[self.place[rank]]])
        return needed

    def _move_horizons(self, needed: Ints, budget: Budget) -> None:
        self.slack = min(2 * self.slack, self.trace.size)
        for thread in range(self.trace.thread_count):
            if needed[thread] > self.horizon[thread]:
                self.horizon[thread] = min(needed[thread] + self.slack, self.trace.size)
                self._pass(thread, budget)

    def _pass(self, thread: int, budget: Budget) -> None:
        first, end = self.first[thread], self.horizon[thread]
        self.work += end - first
        if self.work > _WORK_BETWEEN_TICKS:
            self.work = 0
            budget.tick()
        self._wind(thread, first, end)
        self._add_news(thread, first, end)
        for rank in range(first, end):
            if self.thread[rank] == thread and self.location[rank] != NONE:
                self.first_here[self.location[rank]] = NONE

    def _wind(self, thread: int, first: int, end: int) -> None:
        tails, heads, clock = self.tails, self.heads, self.clock
        for place in range(self.place[first], self.place[end]):
            clock[place] = NONE
        for rank in range(first, end):
            if self.thread[rank] == thread:
                clock[self.place[rank]] = rank
                if self.location[rank] != NONE and self.previous_here[rank] == NONE:
                    self.first_here[self.location[rank]] = rank
        for edge in range(self.first_edge[first], self.first_edge[end]):
            clock[heads[edge]] = max(clock[heads[edge]], clock[tails[edge]])

    def _add_news(self, thread: int, first: int, end: int) -> None:
        transitive, low, high = self.graph.transitive, self.place[first], self.place[end]
        for rank in range(first, end):
            if self.location[rank] == NONE or (transitive and self.thread[rank] == thread):
                continue
            previous = self.previous_here[rank]
            latest = known = self.latest[previous] if previous >= first else NONE
            if low <= self.exit[rank] < high:
                latest = self._latest_up_to(self.clock[self.exit[rank]], known, self.location[rank])
            self.latest[rank] = latest
            if latest == known:
                continue
            if transitive:
                self._add_unless_implied(latest, rank)
            elif self.giver[latest] > known:
                origin = self.graph.origins[self.event[self.giver[latest]]]
                self.graph.pairs.add(origin, self.event[rank])

    def _latest_up_to(self, limit: int, latest: int, location: int) -> int:
        following = self.next_here[latest] if latest != NONE else self.first_here[location]
        while following != NONE and following <= limit:
            latest = following
            following = self.next_here[latest]
        return latest

    def _add_unless_implied(self, latest: int, rank: int) -> int:
        nearest = self.nearest[rank]
        if nearest < latest or latest > self.clock[self.exit[nearest]]:
            self.graph.pairs.add(self.event[latest], self.event[rank])
            self.nearest[rank] = max(nearest, latest)
        return 0

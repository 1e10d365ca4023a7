"""The closure of `po` and `rf` between groups, as vector clocks: one pass for each session.

Among many sessions, a pass stops at a horizon soon after its session's end, as in `clocks`.
"""

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.buffers import Ints, Stack
from mmsat.kinds import INITIAL, NO_SOURCE, NONE, WRITE
from mmsat.relations.sparse import grouping
from mmsat.relations.sparse.links import Links
from mmsat.trace.columns import Trace

_FEW_SESSIONS = 32
_FIRST_SLACK = 64  # ranks from a session's last group to its horizon


class Causality:
    """Groups go by their rank in a topological order, from 1. Rank 0 is the initial writes.

    Attributes:
        firsts, rank: by rank a group's first event, and by first event its rank.
        previous: by rank, the session's group before it.
        start: by rank, where its reads start in `reads`, `locations` and `origins`.
        origins: the rank of each read's source.
        writes: by session, by location, and then in program order. `ranks` has their groups'.
        opening, horizon: by session, where its `writes` start, and the rank that its pass stops at.
        clock: by rank, the latest group of the session at hand that is it, or leads to it.
        low, high: by location, the session's writes there so far are `writes[low:high]`.
        latest: by location, the rank of the last of those, or 0.
    """

    def __init__(self, trace: Trace, links: Links, sources: Ints, pairs: Stack) -> None:
        self.pairs = pairs
        self.stops = False
        self.trace = trace
        self.links = links
        self.sources = sources

    def add_pairs(self, budget: Budget) -> None:
        """For each read and session, the latest write that it sees and its source did not.

        None on a cycle, which the family's own rules refute.
        """
        if not self._sort():
            return
        self._list_reads()
        self._list_writes()
        self.clock = buffers.ints(self.firsts.size, 0)
        self.low = buffers.ints(self.trace.location_count, 0)
        self.high = buffers.ints(self.trace.location_count, 0)
        self.latest = buffers.ints(self.trace.location_count, 0)
        self.stops = self.trace.thread_count > _FEW_SESSIONS
        self.slack = _FIRST_SLACK if self.stops else self.firsts.size
        self.horizon = buffers.ints(self.trace.thread_count, 0)
        for rank in range(1, self.firsts.size):
            self.horizon[self.sessions[rank]] = min(rank + 1 + self.slack, self.firsts.size)
        for session in range(self.trace.thread_count):
            self._pass(session, budget)

    def confirms(self, order: Ints, budget: Budget) -> bool:
        """Whether an order that keeps the pairs also keeps those that were left out.

        A write matters only to the reads of older ones. So move each horizon past those, and look
        at the pairs that this adds.
        """
        trace, position = self.trace, buffers.ints(self.trace.size, 0)
        until = buffers.ints(trace.size, 0)  # by write, the last rank that reads it
        older = buffers.ints(trace.location_count, 0)  # the same, of all the writes so far
        for read in range(trace.size):
            source, rank = self.sources[read], self._rank_of(read)
            if source == INITIAL:
                older[trace.location[read]] = max(older[trace.location[read]], rank)
            elif source != NO_SOURCE:
                until[source] = max(until[source], rank)
        needed = buffers.ints(trace.thread_count, 0)
        for index in range(len(order)):
            event = order[index]
            position[event] = index
            if trace.kind[event] & WRITE:
                location, session = trace.location[event], trace.thread[event]
                needed[session] = max(needed[session], older[location] + 1)
                older[location] = max(older[location], until[event])
        known, self.slack = self.pairs.size, min(2 * self.slack, self.firsts.size)
        for session in range(trace.thread_count):
            if needed[session] > self.horizon[session]:
                self.horizon[session] = min(needed[session] + self.slack, self.firsts.size)
                self._pass(session, budget)
        for pair in range(known, self.pairs.size, 2):
            source = self.sources[self.pairs.items[pair + 1]]
            if source == INITIAL or position[self.pairs.items[pair]] > position[source]:
                return False
        return True

    def _sort(self) -> bool:
        """Depth first. False if there is a cycle."""
        trace, links = self.trace, self.links
        self.rank = buffers.ints(trace.size, 0)  # NONE while a group waits
        self.firsts = Stack(trace.size + 1)
        self.firsts.push(NONE)
        waiting = Stack(64)  # of each group that waits, the next event whose source to look at
        for root in range(trace.size):
            awaited = root if trace.group[root] == root and not self.rank[root] else NONE
            while awaited != NONE or waiting.size:
                if awaited != NONE:
                    if self.rank[awaited] == NONE:
                        return False
                    self.rank[awaited] = NONE
                    waiting.push(awaited)
                event = waiting.items[waiting.size - 1]
                awaited = self._awaited_by(event)
                while awaited == NONE and links.around[event] > event:
                    event = links.around[event]
                    awaited = self._awaited_by(event)
                waiting.items[waiting.size - 1] = event
                if awaited == NONE:
                    waiting.size -= 1
                    self.rank[trace.group[event]] = self.firsts.push(trace.group[event])
        return True

    def _awaited_by(self, event: int) -> int:
        group, earlier = self.trace.group, self.links.previous[event]
        if group[event] == event and earlier != NONE and self.rank[group[earlier]] <= 0:
            return group[earlier]
        earlier = self.sources[event]
        return group[earlier] if earlier >= 0 and self.rank[group[earlier]] <= 0 else NONE

    def _rank_of(self, event: int) -> int:
        return self.rank[self.trace.group[event]] if event >= 0 else 0

    def _list_reads(self) -> None:
        trace, groups = self.trace, self.firsts.size
        self.previous, self.start = buffers.ints(groups, 0), buffers.ints(groups + 1, 0)
        self.sessions = buffers.ints(groups, NONE)
        self.reads, self.locations = buffers.ints(trace.size, 0), buffers.ints(trace.size, 0)
        self.origins = buffers.ints(trace.size, 0)
        count = 0
        for rank in range(1, groups):
            first = event = self.firsts.items[rank]
            self.sessions[rank] = trace.thread[first]
            self.previous[rank] = self._rank_of(self.links.previous[first])
            while True:
                self.reads[count], self.locations[count] = event, trace.location[event]
                self.origins[count] = self._rank_of(self.sources[event])
                count += self.sources[event] != NO_SOURCE
                event = self.links.around[event]
                if event == first:
                    break
            self.start[rank + 1] = count

    def _list_writes(self) -> None:
        trace = self.trace
        writes, count = buffers.ints(trace.size, 0), 0
        for event in range(trace.size):
            writes[count] = event
            count += trace.kind[event] & WRITE != 0
        by_location = grouping.sorted_by(writes[:count], trace.location, trace.location_count)
        sessions = buffers.gather(trace.thread, by_location)
        by_session = grouping.group(by_location, sessions, trace.thread_count)
        self.writes, self.ranks = by_session.items, buffers.ints(count, 0)
        for index in range(count):
            self.ranks[index] = self._rank_of(self.writes[index])
        self.opening = by_session.start

    def _pass(self, session: int, budget: Budget) -> int:
        budget.tick()
        begin, end = self.opening[session], self.opening[session + 1]
        if begin == end:
            return 0
        clock, origins, first_rank = self.clock, self.origins, self.firsts.size
        for index in range(end - 1, begin - 1, -1):
            location = self.trace.location[self.writes[index]]
            self.low[location] = self.high[location] = index
            first_rank = min(first_rank, self.ranks[index])
        for rank in range(first_rank, self.horizon[session]):
            seen = clock[self.previous[rank]]
            for read in range(self.start[rank], self.start[rank + 1]):
                seen = max(seen, clock[origins[read]])
            for read in range(self.start[rank], self.start[rank + 1]):
                if min(seen, self.latest[self.locations[read]]) > clock[origins[read]]:
                    self._add_pair(read, seen)
            clock[rank] = seen
            if self.sessions[rank] == session:
                clock[rank] = rank
                self._take_writes(rank)
        for rank in range(first_rank, self.horizon[session]):
            clock[rank] = 0
        for index in range(begin, end):
            self.latest[self.trace.location[self.writes[index]]] = 0
        return 0

    def _take_writes(self, rank: int) -> None:
        first = event = self.firsts.items[rank]
        while True:
            if self.trace.kind[event] & WRITE:
                self.high[self.trace.location[event]] += 1
                self.latest[self.trace.location[event]] = rank
            event = self.links.around[event]
            if event == first:
                return

    def _add_pair(self, read: int, seen: int) -> int:
        location = self.locations[read]
        low, high = self.low[location], self.high[location]
        while low < high and self.ranks[high - 1] > seen:
            middle = (low + high) // 2
            if self.ranks[middle] > seen:
                high = middle
            else:
                low = middle + 1
        if high > self.low[location] and self.ranks[high - 1] > self.clock[self.origins[read]]:
            self.pairs.push(self.writes[high - 1])
            self.pairs.push(self.reads[read])
        return 0

"""Forces each write that a transaction must have seen before the source that it read there."""

import copy

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.buffers import Ints, Stack
from mmsat.kinds import INITIAL, NO_SOURCE, NONE, WRITE
from mmsat.model.relations import Closure, Step, steps, terms
from mmsat.model.syntax import Rule
from mmsat.relations.sparse import grouping
from mmsat.relations.sparse.causality import Causality
from mmsat.relations.sparse.edges import Edges
from mmsat.relations.sparse.links import Links
from mmsat.trace.columns import Trace

_LONG = 64  # events; a longer group's writes are looked up, and not gone through for each reader


class Visibility:
    """The rule is `po`, `rf`, their union or its closure, between groups.

    A session's earlier writes to a location are left out, as the family keeps `po`.

    Attributes:
        pairs: a write, and then a read that must have seen it and has another source.
        stopped: the clocks that stopped early. They may add more pairs.
        long: by their first events, the long groups' writes by location.
    """

    def __init__(self, trace: Trace, links: Links, sources: Ints, rule: Rule) -> None:
        if not len(trace.group):  # part of a trace may have none left
            trace = copy.copy(trace)
            trace.group = grouping.indices(trace.size)
            links = Links(trace)
        self.trace = trace
        self.links = links
        self.sources = sources
        self.by_session = Step.PO in steps(rule.relation)
        self.by_sources = Step.RF in steps(rule.relation)
        self.transitive = Closure in map(type, terms(rule.relation))
        self.pairs = Stack(2 * self.trace.size)
        self.stopped: list[Causality] = []
        self.long: dict[int, dict[int, int]] = {}

    def find_pairs(self, budget: Budget) -> None:
        if self.transitive:
            causality = Causality(self.trace, self.links, self.sources, self.pairs)
            causality.add_pairs(budget)
            self.stopped += [causality] * causality.stops
            return
        if self.by_session:
            for read in range(self.trace.size):
                if self.sources[read] != NO_SOURCE:
                    self._see(self.links.own_write[read], read)
        if self.by_sources:
            self._see_sources()

    def add_edges(self, edges: Edges) -> None:
        """Nothing comes before an initial write, so the edge to one is a loop."""
        for pair in range(0, self.pairs.size, 2):
            write, source = self.pairs.items[pair], self.sources[self.pairs.items[pair + 1]]
            edges.add(write, write if source == INITIAL else source)

    def _see(self, write: int, read: int) -> int:
        if write != NONE and write != self.sources[read]:
            self.pairs.push(write)
            self.pairs.push(read)
        return 0

    def _see_sources(self) -> None:
        trace = self.trace
        last_read = buffers.ints(trace.location_count, NONE)
        seen_by = buffers.ints(trace.size, NONE)  # by group
        reads = Stack(_LONG)
        for first in range(trace.size):
            if trace.group[first] != first:
                continue
            reads.size, event = 0, first
            while event != NONE:
                if self.sources[event] != NO_SOURCE:
                    last_read[trace.location[event]] = event
                    reads.push(event)
                event = self._next_member(event)
            for index in range(reads.size):
                source = self.sources[reads.items[index]]
                if source != INITIAL and seen_by[trace.group[source]] != first:
                    seen_by[trace.group[source]] = first
                    self._see_group(trace.group[source], reads, last_read)
            for index in range(reads.size):
                last_read[trace.location[reads.items[index]]] = NONE

    def _next_member(self, event: int) -> int:
        return self.links.around[event] if self.links.around[event] > event else NONE

    def _see_group(self, first: int, reads: Stack, last_read: Ints) -> int:
        trace, event = self.trace, first
        for _ in range(_LONG + reads.size):
            read = last_read[trace.location[event]]
            while read != NONE and read >= reads.items[0] and trace.kind[event] & WRITE:
                if self.sources[read] != NO_SOURCE:
                    self._see(event, read)
                read = self.links.previous_here[read]
            event = self._next_member(event)
            if event == NONE:
                return 0
        return self._see_long_group(first, reads)

    def _see_long_group(self, first: int, reads: Stack) -> int:
        if first not in self.long:
            self.long[first] = {}
            for event in self._members(first):
                if self.trace.kind[event] & WRITE:
                    self.long[first][self.trace.location[event]] = event
        writes = self.long[first]
        for index in range(reads.size):
            read = reads.items[index]
            self._see(writes.get(self.trace.location[read], NONE), read)
        return 0

    def _members(self, event: int) -> list[int]:
        """Of its group, from there on."""
        members = []
        while event != NONE:
            members.append(event)
            event = self._next_member(event)
        return members

    def path(self, write: int, later: int) -> list[int]:
        """From `write` to the read that puts it before `later`; empty if none does."""
        for pair in range(0, self.pairs.size, 2):
            if self.pairs.items[pair] == write:
                read = self.pairs.items[pair + 1]
                if self.sources[read] == (INITIAL if later == write else later):
                    return self._path_to(write, read)
        return []

    def _path_to(self, write: int, read: int) -> list[int]:
        """Breadth first and backwards, where all of a session's past is one step away."""
        trace, sources = self.trace, self.sources
        goal, group = trace.group[write], trace.group
        onward: dict[int, tuple[int, int]] = {group[read]: (NONE, NONE)}  # a step out of each group
        covered = buffers.ints(trace.thread_count, 0)  # the events before this have been reached
        queue = [group[read]]
        for first in queue:
            thread = trace.thread[first]
            found = [(sources[e], e) for e in self._members(first) if sources[e] >= 0]
            found *= self.by_sources
            if self.by_session and thread == trace.thread[write] and goal < first:
                found = [(write, first)]
            elif self.transitive:
                earlier = self.links.previous[first]
                while earlier >= covered[thread]:
                    found.append((earlier, first))
                    earlier = self.links.previous[group[earlier]]
                covered[thread] = max(covered[thread], first)
            for earlier, later in found:
                if group[earlier] == goal:
                    return self._joined(write, (earlier, later), onward, read)
                if group[earlier] not in onward:
                    onward[group[earlier]] = earlier, later
                    queue.append(group[earlier])
        return []

    def _joined(
        self, write: int, step: tuple[int, int], onward: dict[int, tuple[int, int]], read: int
    ) -> list[int]:
        events = [write]
        while step != (NONE, NONE):
            events += step
            step = onward[self.trace.group[step[1]]]
        return [*events, read]

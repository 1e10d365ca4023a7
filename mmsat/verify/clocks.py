"""Tells which of one thread's accesses come before an event, in a closure over program order."""

from mmsat import buffers
from mmsat.kinds import ACCESS
from mmsat.verify.circuits import NOBODY
from mmsat.verify.execution import Execution
from mmsat.verify.graphs import SortedGraph


class Clock:
    """One entry of a vector clock. `graph` is that of the closure.

    Attributes:
        first_here, next_here: by location and by access, its next access there that counts.
        latest: by track, the last of those that is known to come before its accesses.
    """

    def __init__(self, execution: Execution, graph: SortedGraph) -> None:
        self.execution = execution
        self.graph = graph
        self.track = self.execution.tracks()
        self.mark = buffers.ints(self.graph.node_count(), 0)
        self.first_here = buffers.ints(self.execution.trace.location_count, 0)
        self.next_here = buffers.ints(self.execution.size, 0)
        self.latest = buffers.ints(self.execution.track_count, 0)

    def wind(self, thread: int) -> None:
        self.execution.tick()
        self.thread = thread
        for event in range(self.execution.size):
            self.mark[event] = event + 1 if self.execution.trace.thread[event] == thread else 0
        self.graph.spread(self.mark)

    def restart(self, sorts: int) -> None:
        """Count only accesses of these sorts. Then ask about events in the trace's order."""
        trace = self.execution.trace
        buffers.refill(self.first_here, NOBODY)
        buffers.refill(self.latest, NOBODY)
        for event in range(trace.size - 1, -1, -1):
            counts = self.execution.kind[event] & ACCESS and sorts >> trace.sort[event] & 1
            if trace.thread[event] == self.thread and counts:
                self.next_here[event] = self.first_here[trace.location[event]]
                self.first_here[trace.location[event]] = event

    def first_not_before(self, access: int) -> int:
        """Of the thread's accesses to its location; or `NOBODY`. Brings `latest` up to date."""
        track, limit = self.track[access], self.graph.arriving(self.mark, access)
        following = self.first_here[self.execution.trace.location[access]]
        if self.latest[track] != NOBODY:
            following = self.next_here[self.latest[track]]
        while following != NOBODY and following < limit:
            self.latest[track] = following
            following = self.next_here[following]
        return following

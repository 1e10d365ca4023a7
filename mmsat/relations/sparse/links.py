"""Program order as one link for each event."""

from mmsat import buffers
from mmsat.kinds import ACCESS, WRITE
from mmsat.relations.sparse import grouping
from mmsat.trace.columns import Trace


class Links:
    """For each event, an earlier event of its thread, or -1.

    Attributes:
        previous: the event just before it.
        previous_here: for a read or write, the latest read or write of the same location.
        own_write: for a read or write, the latest write to the same location.
        threads: the events of each thread, in program order.
        around: the next event of its group, and for the last one the first. Empty without groups.
        last: the last event of its group. Empty without groups.
    """

    def __init__(self, trace: Trace) -> None:
        self.threads = grouping.group(
            grouping.indices(trace.size), trace.thread, trace.thread_count
        )
        self.previous = buffers.ints(trace.size, 0)
        self.previous_here = buffers.ints(trace.size, 0)
        self.own_write = buffers.ints(trace.size, 0)
        self.around = buffers.ints(len(trace.group), 0)
        self.last = buffers.ints(len(trace.group), 0)
        self._link(trace)
        self._close_rings(trace)

    def _close_rings(self, trace: Trace) -> None:
        for event in range(len(trace.group)):
            self.around[event] = trace.group[event]
            if trace.group[event] != event:
                self.around[self.previous[event]] = event
        for event in range(len(trace.group) - 1, -1, -1):
            self.last[event] = max(event, self.last[self.around[event]])

    def _link(self, trace: Trace) -> None:
        events = self.threads.items
        # Positions in `events`, so that those from earlier threads are told by being too small.
        last_access = buffers.ints(trace.location_count, -1)
        last_write = buffers.ints(trace.location_count, -1)
        for thread in range(trace.thread_count):
            first = self.threads.start[thread]
            for at in range(first, self.threads.start[thread + 1]):
                event = events[at]
                kind = trace.kind[event]
                self.previous[event] = events[at - 1] if at > first else -1
                if not kind & ACCESS:
                    self.previous_here[event] = self.own_write[event] = -1
                    continue
                location = trace.location[event]
                access = last_access[location]
                write = last_write[location]
                self.previous_here[event] = events[access] if access >= first else -1
                self.own_write[event] = events[write] if write >= first else -1
                last_access[location] = at
                last_write[location] = at if kind & WRITE else write

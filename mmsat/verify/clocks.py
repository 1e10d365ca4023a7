"""Tells which of one thread's accesses come before an event, in a closure over program order."""

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import ACCESS
from mmsat.verify.circuits import NOBODY
from mmsat.verify.execution import Execution


class Clock:
    """One entry of a vector clock. The thread's events below `limits[e]` come before `e`.

    Attributes:
        first_here, next_here: by location and by access, its next access there.
        latest: by track, the last of those that is known to come before its accesses.
    """

    def __init__(self, execution: Execution, limits: Ints) -> None:
        self.execution = execution
        self.limits = limits
        self.track = self.execution.tracks()
        self.first_here = buffers.ints(self.execution.trace.location_count, 0)
        self.next_here = buffers.ints(self.execution.size, 0)
        self.latest = buffers.ints(self.execution.track_count, 0)

    def restart(self, thread: int) -> None:
        """Take up this thread. Then ask in the trace's order."""
        trace = self.execution.trace
        buffers.refill(self.first_here, NOBODY)
        buffers.refill(self.latest, NOBODY)
        for event in range(trace.size - 1, -1, -1):
            if trace.thread[event] == thread and self.execution.kind[event] & ACCESS:
                self.next_here[event] = self.first_here[trace.location[event]]
                self.first_here[trace.location[event]] = event

    def advance_to(self, access: int) -> bool:
        """Bring `latest` up to date, and say whether that changed it."""
        changed = False
        following = self._following(access)
        while following != NOBODY and following < self.limits[access]:
            self.latest[self.track[access]], changed = following, True
            following = self.next_here[following]
        return changed

    def _following(self, access: int) -> int:
        """The thread's first access to its location after `latest`, or `NOBODY`."""
        latest = self.latest[self.track[access]]
        if latest == NOBODY:
            return self.first_here[self.execution.trace.location[access]]
        return self.next_here[latest]

"""Holds the writes of each reserved pair in place, as if they were read-modify-writes.

No other thread's write comes between the source of a load-reserved and its store-conditional. By
coherence, the thread's own writes between the two all do, and in program order. So the first of
them directly follows that source, and each of the others the one before it.
"""

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import NO_SOURCE, NONE, READ, Dependency
from mmsat.relations.sparse.links import Links
from mmsat.trace.columns import Trace

RMW = Dependency.RMW


class Reservations:
    """
    Attributes:
        follows: the sources, and for each plain write that is held, the write before it.
        holder: for a plain write that is held, one more than its pair's row of dependencies.
        broken: an update, or the write of a split one, that is held behind another write than it
            read; or NONE. `breaker` is the row of the pair around it.
    """

    def __init__(self, trace: Trace, links: Links, sources: Ints) -> None:
        self.follows = buffers.copy(sources)
        self.holder = buffers.ints(trace.size, 0)
        self.broken = self.breaker = NONE
        self._hold_all(trace, links)

    def _hold_all(self, trace: Trace, links: Links) -> None:
        for row in range(len(trace.dependency)):
            if trace.dependency[row] == RMW:
                self._hold(trace, links, row)

    def _hold(self, trace: Trace, links: Links, row: int) -> int:
        load, write = trace.dependency_read[row], trace.dependency_event[row]
        while write > load:
            own = links.own_write[write]
            before = own if own > load else self.follows[load]
            if trace.kind[write] & READ or self.holder[write] or self.follows[write] != NO_SOURCE:
                if before != NO_SOURCE and self.follows[write] not in (before, NO_SOURCE):
                    self.broken, self.breaker = write, row
            else:
                self.holder[write] = row + 1
                # A load that reads its own pair's write is for coherence to refute.
                self.follows[write] = before if before != write else NO_SOURCE
            write = own
        return 0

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
        holder: for a write that is held, its pair's row among the dependencies.
        broken: a read-modify-write that is held behind another write than its source, or NONE.
    """

    def __init__(self, trace: Trace, links: Links, sources: Ints) -> None:
        self.follows = buffers.copy(sources)
        self.holder = buffers.ints(trace.size, 0)
        self.broken = NONE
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
            self.holder[write] = row
            if before == write:
                pass  # the load reads it, which coherence refutes more simply
            elif not trace.kind[write] & READ:
                self.follows[write] = before
            elif before != NO_SOURCE and self.follows[write] not in (before, NO_SOURCE):
                self.broken = write
            write = own
        return 0

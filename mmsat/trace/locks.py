"""Finds the locations that serve as locks; `verify/locks.py` has why their sections take turns."""

from mmsat import buffers
from mmsat.buffers import Ints, Longs
from mmsat.kinds import DIFFERS, NONE, READ, UNCERTAIN, WRITE
from mmsat.trace.columns import Trace


class Locks:
    """A lock is given its `free` value only by a thread whose own update took that away.

    Attributes:
        sections: by location, how many were released; NONE if it is no lock.
        partner: for an acquire its release, or itself without one; for a release its acquire.
            NONE for the other events. It means nothing on a location that is no lock.
    """

    def __init__(self, trace: Trace, free: Longs, own_write: Ints) -> None:
        self.sections = buffers.ints(trace.location_count, 0)
        self.partner = buffers.ints(trace.size, NONE)
        self._pair(trace, free, own_write)

    def _pair(self, trace: Trace, free: Longs, own_write: Ints) -> None:
        held = buffers.ints(trace.size, 0)  # by write, the acquire that its thread then holds
        for event in range(trace.size):
            kind, location = trace.kind[event], trace.location[event]
            if not kind & WRITE or self.sections[location] == NONE:
                continue
            acquire = held[event] = held[own_write[event]] if own_write[event] != NONE else NONE
            takes = kind & (READ | DIFFERS) == READ and trace.loaded[event] == free[location]
            gives = trace.stored[event] == free[location]
            frees_unheld = gives and not takes and acquire == NONE
            takes_blindly = not gives and not kind & READ
            if kind & UNCERTAIN or frees_unheld or takes_blindly:
                self.sections[location] = NONE
            elif takes and not gives:
                held[event] = self.partner[event] = event
            elif gives and not takes:
                self.partner[acquire], self.partner[event], held[event] = event, acquire, NONE
                self.sections[location] += 1

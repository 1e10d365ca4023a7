"""Where in a long trace to look: the place where it failed, and the events around that."""

from collections import Counter

import numpy as np

from mmsat.explain.moments import is_grouped
from mmsat.explain.piece import count_writes, neighbours, readers
from mmsat.explain.scenes.sources import Clock, Column, Writes
from mmsat.explain.taken import may_start_with
from mmsat.kinds import ACCESS, DIFFERS, NO_BEGIN, NO_END, READ, UNCERTAIN, WRITE
from mmsat.trace import Trace

_FEW = 64  # suspects; more than these are no one place
_RARE = 2  # reads of one value


def places(trace: Trace, moments: Column, suspects: set[int]) -> list[list[int]]:
    """Sets of events to look around, the likeliest first."""
    if shortfalls := _shortfalls(trace, moments, suspects):
        return [] if is_grouped(trace) else [[update] for update in shortfalls]
    return [sorted(suspects)] if 0 < len(suspects) <= _FEW else []


def _shortfalls(trace: Trace, moments: Column, suspects: set[int]) -> list[int]:
    """If the suspects replace a value more often than it was written, where they begin to.

    Times are inexact, so that is at the first shortfall or at the one that is never made up.
    """
    updates = [e for e in suspects if trace.kind[e] & (ACCESS | UNCERTAIN | DIFFERS) == ACCESS]
    replaced = Counter((trace.location[e], trace.loaded[e]) for e in updates)
    if not replaced:
        return []
    ((value, count),) = replaced.most_common(1)
    owed, found = -may_start_with(trace, *value), []
    if count + owed <= count_writes(trace, *value):
        return []
    begins = np.asarray(trace.begin) if len(trace.begin) else moments
    steps = [(moments[e], 1, e) for e in updates if (trace.location[e], trace.loaded[e]) == value]
    writes = (e for e in suspects if trace.kind[e] & WRITE)
    steps += [(begins[e], -1, e) for e in writes if (trace.location[e], trace.stored[e]) == value]
    made_up = True
    for _, change, event in sorted(steps):
        owed += change
        if owed > 0 and made_up:
            found.append(event)
        made_up = owed < 0 or (made_up and owed == 0)
    return [*dict.fromkeys(found[:1] + found[-1:])]


class Place:
    """Some events at which a trace failed, with a guess at when every event was.

    Where the file tells no time, those events are taken to be simultaneous, and threads to run at
    one pace. A thread that has none of them may be anywhere.

    Attributes:
        near: those events, their neighbours, and the other readers of rare values.
        times: ranks in that guess.
    """

    def __init__(self, writes: Writes, moments: Column, events: list[int]) -> None:
        trace = self.trace = writes.trace
        self.events = events
        self.near = {*events, *neighbours(trace, events, 2)}
        self.rivals = _rivals(trace, [*self.near])
        self.near.update(self.rivals)
        self.times: Column = np.arange(trace.size)
        self.known = np.ones(trace.size, bool)
        self.in_time: Column | None = None
        if not is_grouped(trace):
            self.in_time = moments.argsort(kind="stable")
            self.times[self.in_time] = np.arange(trace.size)
        else:
            origins = np.full(trace.thread_count, -1)
            for event in (*self.rivals, *events):
                origins[trace.thread[event]] = event
            self.times -= origins[writes.thread]
            self.known = origins[writes.thread] >= 0

    def window(self, reach: int) -> list[int]:
        """In the order of `times`."""
        centres = [*self.events, *self.rivals]
        window = {*centres, *neighbours(self.trace, centres, reach)}
        if self.in_time is not None:
            for time in self.times[self.events].tolist():
                window.update(self.in_time[max(time - 4 * reach, 0) : time + reach].tolist())
        return sorted(window, key=lambda event: (self.times[event], event))

    def clock(self, slack: int) -> Clock:
        begin, end = (np.where(self.known, self.times, never) for never in (NO_BEGIN, NO_END))
        return Clock(begin, end, slack)


def _rivals(trace: Trace, events: list[int]) -> list[int]:
    """A search stops at a lock, but what gives the fault away is the second reader of its data."""
    seen = {(trace.location[e], trace.loaded[e]) for e in events if trace.kind[e] & READ}
    return sorted({e for value in seen for e in readers(trace, *value, _RARE)}.difference(events))

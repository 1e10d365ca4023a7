"""Sorts a read's possible sources into those that are left to try, and those dismissed together."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mmsat.explain.taken import may_start_with
from mmsat.kinds import INITIAL, NO_BEGIN, NO_SOURCE, NONE, UNCERTAIN, WRITE
from mmsat.trace import Trace

Column = NDArray[np.int64]

MAX_LEFT = 16  # a read with more is no use in a scene, so only one more is listed


class Ground(StrEnum):
    """Why some writes are not a read's source."""

    ENDED = "ended-before"  # each ended before a write began that ended before the read began
    NOT_BEGUN = "began-after"  # each began after the read ended
    EARLIER = "earlier-in-thread"  # each is before the last write there of the read's thread
    LATER = "later-in-thread"  # each is after the read in its thread
    FAR = "far"  # no argument: each is only far from the read


class Dismissal(NamedTuple):
    """So many `writes` of the value that `read` returned. `by` is the event that `ground` names."""

    read: int
    ground: Ground
    writes: int
    by: int = NONE


class Clock(NamedTuple):
    """One event is taken to precede another if it ends over `slack` before the other begins.

    That holds of every execution only if the clock is `real`.
    """

    begin: Column
    end: Column
    slack: int = 0
    real: bool = False


class Sorted(NamedTuple):
    """`left` has the nearest first. If all were dismissed, it has one of them, as an example."""

    left: list[int]
    dismissals: list[Dismissal]


_Test = tuple[Ground, int, bool, Callable[[Column], NDArray[np.bool_]]]
"""A ground, its event, whether that hides the initial value too, and which writes it dismisses."""


class Writes:
    """A trace's writes by location, and by value, each found when first needed."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.kind, self.thread = np.asarray(trace.kind), np.asarray(trace.thread)
        self.loaded, self.stored = np.asarray(trace.loaded), np.asarray(trace.stored)
        self._events = np.flatnonzero(self.kind & WRITE)
        self._locations = np.asarray(trace.location)[self._events]
        self.to = cache(self._to)
        self.of = cache(self._of)
        self.certain = cache(self._certain)

    def own(self, read: int) -> int:
        """The last certain write of its thread to its location before it, or `NONE`."""
        own = self.certain(self.trace.location[read], self.trace.thread[read])
        earlier = own.searchsorted(read)
        return int(own[earlier - 1]) if earlier else NONE

    def _to(self, location: int) -> Column:
        return self._events[np.flatnonzero(self._locations == location)]

    def _of(self, location: int, value: int) -> Column:
        writes = self.to(location)
        return writes[np.flatnonzero(self.stored[writes] == value)]

    def _certain(self, location: int, thread: int = NONE) -> Column:
        writes = self.to(location)
        wanted = self.kind[writes] & UNCERTAIN == 0
        return writes[np.flatnonzero(wanted & ((self.thread[writes] == thread) | (thread == NONE)))]


class Sources:
    """`coherent` says that the model keeps a thread's accesses to a location in order."""

    def __init__(self, writes: Writes, clock: Clock | None, coherent: bool, times: Column) -> None:
        self.writes = writes
        self.clock = clock
        self.coherent = coherent
        self.times = times
        self.of = cache(self._of)
        self._by_end = cache(self._sort_by_end)

    def _of(self, read: int, deadline: int) -> Sorted:
        """`deadline` is an event whose end the source must begin by, such as the read itself."""
        trace = self.writes.trace
        location, value = trace.location[read], trace.loaded[read]
        if len(trace.pin) and trace.pin[read] != NO_SOURCE:
            return Sorted([trace.pin[read]], [])
        left = self.writes.of(location, value)
        left = left[left != read]
        initial = [INITIAL] * may_start_with(trace, location, value)
        if len(left) + len(initial) < 2:
            return Sorted([*left.tolist(), *initial], [])
        dismissals = []
        examples: list[tuple[bool, int, Column]] = []
        for ground, by, hides, test in self._tests(read, deadline):
            hit = test(left)
            gone, left = left[hit], left[~hit]
            if hides and initial:
                gone, initial = np.append(gone, INITIAL), []
            if len(gone):
                dismissals.append(Dismissal(read, ground, len(gone), by))
                examples.append((not hides, len(examples), gone))
        if len(left) or initial:
            return Sorted([*self._nearest(read, left), *initial], dismissals)
        _, at, gone = min(examples)
        dismissals[at] = dismissals[at]._replace(writes=dismissals[at].writes - 1)
        return Sorted(self._nearest(read, gone)[:1], [each for each in dismissals if each.writes])

    def _tests(self, read: int, deadline: int) -> Iterator[_Test]:
        writes, clock = self.writes, self.clock
        thread = writes.trace.thread[read]
        if clock:
            yield from self._by_clock(read, deadline, clock)
        if self.coherent:
            if (last := writes.own(read)) != NONE:
                yield (
                    Ground.EARLIER,
                    last,
                    True,
                    lambda w: (writes.thread[w] == thread) & (w < last),
                )
            yield Ground.LATER, read, False, lambda w: (writes.thread[w] == thread) & (w > read)

    def _by_clock(self, read: int, deadline: int, clock: Clock) -> Iterator[_Test]:
        begin, end, slack, real = clock
        early, late = (Ground.ENDED, Ground.NOT_BEGUN) if real else (Ground.FAR, Ground.FAR)
        ends, latest = self._by_end(self.writes.trace.location[read])
        if begin[read] != NO_BEGIN and (ended := ends.searchsorted(begin[read] - slack)):
            overwrite = int(latest[ended - 1])
            yield (
                early,
                overwrite,
                True,
                lambda w: end[w] < max(begin[overwrite], NO_BEGIN + slack) - slack,
            )
        yield (
            late,
            deadline,
            False,
            lambda w: np.maximum(begin[w], NO_BEGIN + slack) - slack > end[deadline],
        )

    def _sort_by_end(self, location: int) -> tuple[Column, Column]:
        """The ends of its certain writes, and of those up to each, the one that began last."""
        assert self.clock
        writes = self.writes.certain(location)
        writes = writes[self.clock.end[writes].argsort(kind="stable")]
        begins = self.clock.begin[writes]
        records = np.where(begins == np.maximum.accumulate(begins), np.arange(len(writes)), 0)
        return self.clock.end[writes], writes[np.maximum.accumulate(records)]

    def _nearest(self, read: int, writes: Column) -> list[int]:
        distances = np.where(
            writes == INITIAL, len(self.times), self.times[writes] - self.times[read]
        )
        return list(writes[np.abs(distances).argsort(kind="stable")[: MAX_LEFT + 1]].tolist())

"""Lists the pairs of each link, as a flat array of tails and heads.

Where a link is followed many times in a row, each pair comes after the one that leads to it.
The event `size` stands for the initial writes.
"""

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import ACCESS, INITIAL, READ, SORT, WRITE
from mmsat.verify.execution import Execution
from mmsat.verify.plan import Link

_NEXT, _NEXT_HERE, _READER, _NEWER = Link.NEXT, Link.NEXT_HERE, Link.READER, Link.NEWER
_RELEASED, _FIRST_BEGUN = Link.RELEASED, Link.FIRST_BEGUN


class Pairs:
    """Room for one pair for each event."""

    def __init__(self, capacity: int) -> None:
        self.ends = buffers.ints(2 * capacity, 0)
        self.count = 0

    def add(self, tail: int, head: int) -> None:
        self.ends[2 * self.count] = tail
        self.ends[2 * self.count + 1] = head
        self.count += 1


def pairs_within(execution: Execution, events: bytes, thread: int) -> Pairs:
    """The pairs of `Link.SAME`."""
    pairs = Pairs(execution.size)
    for event in range(execution.size):
        if events[execution.role(event, thread)]:
            pairs.add(event, event)
    return pairs


def pairs_of(execution: Execution, link: Link) -> Pairs:
    """The pairs of any other link."""
    pairs = Pairs(execution.size)
    if link is _NEXT:
        _neighbours(pairs, execution, SORT, execution.trace.thread, execution.trace.thread_count)
    elif link is _NEXT_HERE or link is _NEWER:
        track = execution.tracks()
        _neighbours(pairs, execution, ACCESS, track, execution.track_count)
        if link is _NEWER:
            _redirect_to_newer(pairs, execution)
    elif link is _READER:
        _readers(pairs, execution)
    elif link is _RELEASED:
        _released(pairs, execution)
    elif len(execution.trace.begin):
        _begun(pairs, execution, link is _FIRST_BEGUN)
    return pairs


def _neighbours(pairs: Pairs, execution: Execution, kinds: int, group: Ints, groups: int) -> None:
    latest = buffers.ints(groups, -1)
    for event in range(execution.size):
        if execution.kind[event] & kinds:
            if latest[group[event]] >= 0:
                pairs.add(latest[group[event]], event)
            latest[group[event]] = event


def _redirect_to_newer(pairs: Pairs, execution: Execution) -> None:
    neighbours, pairs.count = pairs.count, 0
    for index in range(neighbours):
        event, read = pairs.ends[2 * index], pairs.ends[2 * index + 1]
        seen = event if execution.kind[event] & WRITE else execution.source[event]
        newer = execution.source[read]
        if execution.kind[read] & READ and newer != seen:
            pairs.add(event, execution.size if newer == INITIAL else newer)


def _readers(pairs: Pairs, execution: Execution) -> None:
    for event in range(execution.size):
        if execution.source[event] >= 0:
            pairs.add(execution.source[event], event)


def _released(pairs: Pairs, execution: Execution) -> None:
    release = execution.releases()
    for event in range(execution.size):
        if release[event] < execution.size:
            pairs.add(event, release[event])


def _begun(pairs: Pairs, execution: Execution, first: bool) -> None:
    import numpy as np  # slow to load, and no built-in model comes here

    present = np.flatnonzero(np.asarray(execution.kind))
    begin, end = np.asarray(execution.trace.begin), np.asarray(execution.trace.end)
    events = present[np.argsort(begin[present])]
    if first:
        later = np.searchsorted(begin[events], end[events], side="right")
    else:
        later = np.arange(1, len(events) + 1)
    found = later < len(events)
    ends = np.column_stack((events[found], events[later[found]]))
    np.asarray(pairs.ends)[: ends.size] = ends.ravel()
    pairs.count = len(ends)

"""Finds the locations that serve as locks.

If a thread writes the free value only after an update of its own has taken that value away, then
the value is never there twice, nor while a thread is between the two. So those sections take turns,
and any few of them also do: among these, each takes the lock from the one before it.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from mmsat.explain.scenes.sources import Writes
from mmsat.explain.taken import may_start_with
from mmsat.kinds import ACCESS, NONE, READ, UNCERTAIN


class Section(NamedTuple):
    """`release` is `NONE` if the lock was never given back."""

    acquire: int
    release: int


def sections_of(writes: Writes, location: int, free: int) -> dict[int, int] | None:
    """The release of each acquire; `None` if the location is no lock with this free value."""
    if not may_start_with(writes.trace, location, free):
        return None
    events = writes.to(location)
    takes = (writes.kind[events] & READ != 0) & (writes.loaded[events] == free)
    gives = writes.stored[events] == free
    takes, gives = takes & ~gives & (writes.kind[events] & UNCERTAIN == 0), gives & ~takes
    turns = np.flatnonzero(takes | gives)
    turns = turns[writes.thread[events[turns]].argsort(kind="stable")]
    events, takes, threads = events[turns], takes[turns], writes.thread[events[turns]]
    releases = np.flatnonzero(~takes)
    if not len(releases) or not releases[0]:
        return None
    if not (takes[releases - 1] & (threads[releases - 1] == threads[releases])).all():
        return None
    sections = dict.fromkeys(events[takes].tolist(), NONE)
    return sections | dict(
        zip(events[releases - 1].tolist(), events[releases].tolist(), strict=True)
    )


def locks_among(writes: Writes, events: list[int]) -> dict[int, dict[int, int]]:
    """The sections of each lock that several of `events` take."""
    trace = writes.trace
    updates = [e for e in events if trace.kind[e] & ACCESS == ACCESS]
    taken = Counter((trace.location[e], trace.loaded[e]) for e in updates)
    found = ((at, sections_of(writes, at, free)) for (at, free), n in taken.items() if n > 1)
    return {location: sections for location, sections in found if sections}

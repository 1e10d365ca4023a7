"""The sections of locks. They take turns, so in a scene each follows another one of that scene."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from mmsat.explain.scenes.sources import Writes
from mmsat.kinds import ACCESS, NONE, UNCERTAIN
from mmsat.relations.sparse.links import Links
from mmsat.trace import Trace
from mmsat.trace.locks import Locks
from mmsat.trace.parts import select


class Section(NamedTuple):
    """`release` is `NONE` if the lock was never given back."""

    acquire: int
    release: int


def locks_among(writes: Writes, events: list[int]) -> dict[int, dict[int, int]]:
    """For each lock that several of `events` take, the release of each certain acquire."""
    trace = writes.trace
    updates = [e for e in events if trace.kind[e] & ACCESS == ACCESS]
    takes = (e for e in updates if trace.loaded[e] == trace.initial[trace.location[e]])
    taken = Counter(trace.location[event] for event in takes)
    found = ((at, _releases(trace, writes.to(at).tolist())) for at in taken if taken[at] > 1)
    return {location: releases for location, releases in found if releases}


def _releases(trace: Trace, writes: list[int]) -> dict[int, int]:
    part = select(trace, writes, (), ())
    # What may never have happened is its thread's last event, so it upsets no later pair.
    np.asarray(part.kind)[:] &= ~np.uint8(UNCERTAIN)
    locks = Locks(part, part.initial, Links(part).own_write)
    if locks.sections[part.location[0]] < 1:
        return {}
    return {
        write: NONE if partner == at else writes[partner]
        for at, (write, partner) in enumerate(zip(writes, locks.partner, strict=True))
        if partner >= at and not trace.kind[write] & UNCERTAIN
    }

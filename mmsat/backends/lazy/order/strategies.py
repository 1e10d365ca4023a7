"""The ways to guess. Each is tens of times faster than the others on some shape of trace."""

from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from mmsat.model.syntax import Family
from mmsat.sorts import READS, WRITES


class Timing(Enum):
    """Where the events' times come from."""

    MIDWAY = auto()  # between the earliest and the latest that the graph allows
    LATEST = auto()  # threads that run in bursts are idle midway between their bounds
    RELATIVE = auto()  # to their neighbours, for short threads
    SATURATED = auto()  # midway too, but with the orders that the sources force
    SNAPSHOTS = auto()  # the same, where a transaction reads at one time and writes at another
    HINTED = auto()  # the order of the lines, or of the stamps


class Strategy(NamedTuple):
    own_first: bool = False  # where only one thread's reads can object, writes wait until needed
    by_location: bool = False  # where locations are independent, a conflict undoes only its own
    timing: Timing = Timing.MIDWAY
    rivals: bool = False  # with many locations, times tell the order of each one's writes
    sessions: bool = False  # see the module of that name


@lru_cache(maxsize=256)
def strategies_for(
    family: Family, agreeing: bool, hinted: bool = False, brief: bool = False
) -> tuple[Strategy, ...]:
    """Those that may suit a view of `family`, the likeliest first.

    The trace is `hinted` if its lines or stamps look like time, and `brief` if its threads are.
    """
    one_reader = family.per_thread and not family.members.other & READS & ~WRITES
    return (
        *[Strategy(timing=Timing.HINTED)] * hinted,
        *[Strategy(timing=Timing.RELATIVE)] * brief,
        Strategy(),
        *[Strategy(own_first=True)] * (one_reader and not agreeing),
        *[Strategy(by_location=True)] * (family.per_location and not agreeing),
        Strategy(rivals=True),
        *[Strategy(timing=Timing.HINTED, rivals=True)] * hinted,
        *[Strategy(timing=Timing.RELATIVE, rivals=True)] * brief,
        Strategy(timing=Timing.LATEST),
        Strategy(timing=Timing.LATEST, rivals=True),
        *[Strategy(timing=Timing.SNAPSHOTS)] * (family.per_location and not family.rules),
        *[Strategy(timing=Timing.SATURATED)] * (not family.per_thread),
    )

"""The ways to guess. Each is tens of times faster than the others on some shape of trace."""

from functools import lru_cache
from typing import NamedTuple

from mmsat.model.syntax import Family
from mmsat.sorts import READS, WRITES


class Strategy(NamedTuple):
    own_first: bool = False  # where only one thread's reads can object, writes wait until needed
    by_location: bool = False  # where locations are independent, a conflict undoes only its own
    late: bool = False  # threads that run in bursts are idle midway between their bounds
    rivals: bool = False  # with many locations, times tell the order of each one's writes


@lru_cache(maxsize=256)
def strategies_for(family: Family, agreeing: bool) -> tuple[Strategy, ...]:
    """Those that may suit a view of `family`, the likeliest first."""
    one_reader = family.per_thread and not family.members.other & READS & ~WRITES
    return (
        Strategy(),
        *[Strategy(own_first=True)] * (one_reader and not agreeing),
        *[Strategy(by_location=True)] * (family.per_location and not agreeing),
        Strategy(rivals=True),
        Strategy(late=True),
        Strategy(late=True, rivals=True),
    )

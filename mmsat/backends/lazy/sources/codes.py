"""The codes and settings that the modules of this package share."""

from typing import NamedTuple

from mmsat.buffers import Ints

# Whether an event happened; see `Presence`.
CERTAIN = 0
OPTIONAL = 1
IDLE = 2

# Bits of `Program.held`.
KEPT = 1  # an optional event may read the token
FINAL = 2  # memory must end with it

# Repair's literals and their values; see `Learner`.
ALWAYS, NEVER = 0, 1  # the literals of a variable that is true from the start
UNSET, HOLDS, FAILS = 0, 1, 2
CYCLE = -1  # in place of the cost of a literal


class Heuristic(NamedTuple):
    """What a beam search expects of a run, as the costs that rank states. A stalled round costs 10.

    Attributes:
        width: how many states to keep, until a dead end asks for more.
        gain: off, for each event placed.
        stale: in sixteenths of a stall, for each write that a coming read would have to see past.
        horizon: chains are to be in step again within so many events, or at their ends.
        switch: for each move by another thread than the last. If set, chains need not keep in step.
        patience: for how many levels a chain may stand still; 0 for any number.
        rounds: how far to look ahead.
        times: a likely place for each event, to keep to instead of in step.
    """

    width: int = 4
    gain: int = 4
    stale: int = 8
    horizon: int = 2**31 - 1
    switch: int = 0
    patience: int = 0
    rounds: int = 20
    times: Ints | None = None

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
        by_demand: whether chains keep in step by their demands, and not by all their events.
        patience: for how many levels a chain may stand still; 0 for any number.
        sight: how many events of each chain may contest a move; 0 for any number.
        sudden: for each squared event by which a chain's lead is not what it lately was.
        retries: after so many dead ends, the width has doubled.
        retreat: the fewest levels to go back from a dead end.
        growth: of that, each time that the width doubles.
        rounds: how far to look ahead.
        times: a likely place for each event, to keep to instead of in step.
        late: for each place by which those have a chain's next event earlier than now.
        early: for each place by which they have its last event later.
    """

    width: int = 4
    gain: int = 4
    stale: int = 8
    horizon: int = 2**31 - 1
    switch: int = 0
    by_demand: bool = False
    patience: int = 0
    rounds: int = 20
    sight: int = 20
    sudden: float = 0.02
    retries: int = 3
    retreat: int = 16
    growth: float = 1.2
    times: Ints | None = None
    late: float = 0.6
    early: float = 0.0


WIDENING = Heuristic(gain=6, stale=16, sudden=0, retries=1, retreat=64, growth=1.7)
"""Where many orders work for long, as among random values, only a wider beam gets on."""

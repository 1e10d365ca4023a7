"""Numbers that the compiled parts of the search share."""

UNDECIDED = 2**31 - 1  # the rank of a block that has not been scheduled

SAME_GROUP = -2  # as the cause of a wait on a cycle: the two events take one place

# The state of a node in a schedule.
WAITING = 0
PLACING = 1
PLACED = 2

# How a stretch of scheduling ends.
DONE = 0
PAUSED = 1  # to let the caller watch the clock
REPAIRED = 2  # it met a cycle, and a flip satisfies the new clause
STUCK = 3  # no single flip does
REFUTED = 4  # nothing does
SLOW = 5  # it has undone too much to be worth going on with this guess
TANGLED = 6  # relays alone form a cycle, which this method can't place

"""The codes in a trace's columns."""

from enum import IntEnum

# Bits of `Trace.kind`. A read-modify-write is READ | WRITE, and a wait is READ | FENCE.
READ = 1
WRITE = 2
FENCE = 4
UNCERTAIN = 8  # it may never have happened: it writes, or is in a transaction
# A wait that timed out has none of the next three: it may as well have left its queue at once.
DIFFERS = (
    16  # it read any value but `loaded`: a not-equal wait, or `?`, whose `loaded` is unwritten
)
WOKEN = 32  # a wait that a notify removed from its queue
BLOCKED = 64  # a wait that was still queued when the trace ended
NOTIFY = 128  # with FENCE: asked to wake `stored` threads (unsigned), and woke `loaded`

ACCESS = READ | WRITE
SORT = READ | WRITE | FENCE  # an event's sort, if it has no mark; see sorts.py

NONE = -1  # in any array of indices

# What stands in place of an event index, as a source or a pin.
INITIAL = -1  # the location's initial write
NO_SOURCE = -2  # not a read, not pinned, or not decided

UNSIGNED = 2**64 - 1  # `count & UNSIGNED` is a notify's count

# Missing stamps, chosen so that `end < begin` never holds for them.
NO_BEGIN = -(2**63)
NO_END = 2**63 - 1


class Operator(IntEnum):
    """How a read-modify-write or a failed compare-exchange was spelled."""

    NONE = 0
    ADD = 1
    SUB = 2
    AND = 3
    OR = 4
    XOR = 5
    XCHG = 6
    CMPXCHG = 7


class Mark(IntEnum):
    """How an access is ordered, or the kind of a fence. A fence without one is the strongest."""

    NONE = 0
    ACQUIRE = 1
    RELEASE = 2
    ACQ_REL = 3
    ACQUIRE_PC = 4
    SEQ_CST = 5
    PLAIN = 6
    # Fences only: what comes before it, and what after.
    R_R = 7
    R_W = 8
    R_RW = 9
    W_R = 10
    W_W = 11
    W_RW = 12
    RW_R = 13
    RW_W = 14
    RW_RW = 15
    TSO = 16
    INSTRUCTION = 17
    RELAY = 18  # orders nothing: what depends on it depends on all its `DATA`, as on a register


class Dependency(IntEnum):
    """How an event depends on an earlier read, store-conditional or relay of its thread."""

    ADDR = 0
    DATA = 1
    CTRL = 2  # a branch on the read comes just before the event, so later events depend on it too
    RMW = 3  # the read is a load-reserved, and the event its store-conditional

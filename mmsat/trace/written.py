"""A hash table of a trace's writes, by their location and value."""

from mmsat import buffers
from mmsat.buffers import Longs
from mmsat.kinds import WRITE
from mmsat.trace.columns import Trace

_SPREAD = 0x9E3779B97F4A7C15  # 2^64 over the golden ratio
_WORD = 0xFFFFFFFFFFFFFFFF


def hash_of(location: int, value: int) -> int:
    """64 bits, of which the high ones depend on every bit of the pair."""
    mixed = (value + location * _SPREAD) & _WORD
    return (mixed ^ mixed >> 32) * _SPREAD & _WORD


class FirstWrites:
    """Starts empty, and keeps the first write that is added of each value to each location.

    Attributes:
        table: writes plus one, with linear probing.
        touched: meaningless; it keeps the C compiler from dropping the reads of `prefetch`.
    """

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.touched = 0
        self.table = buffers.ints(4 * self._count_writes() + 1, 0)

    def add(self, write: int) -> int:
        """Returns the first write like it."""
        bucket = self._bucket(self.trace.location[write], self.trace.stored[write])
        if not self.table[bucket]:
            self.table[bucket] = write + 1
        return self.table[bucket] - 1

    def find(self, location: int, value: int) -> int:
        """`NONE` if there is none."""
        return self.table[self._bucket(location, value)] - 1

    def prefetch(self, start: int, stop: int, values: Longs) -> None:
        """Touch the buckets of these events. With no branch between them, the misses overlap."""
        for event in range(start, min(stop, self.trace.size)):
            self.touched ^= self.table[self._home(self.trace.location[event], values[event])]

    def _count_writes(self) -> int:
        writes = 0
        for event in range(self.trace.size):
            writes += self.trace.kind[event] & WRITE != 0
        return writes

    def _bucket(self, location: int, value: int) -> int:
        """Where the table has a write of the value, or else has room for one."""
        bucket = self._home(location, value)
        while self.table[bucket]:
            write = self.table[bucket] - 1
            if self.trace.stored[write] == value and self.trace.location[write] == location:
                break
            bucket = bucket + 1 if bucket + 1 < len(self.table) else 0
        return bucket

    def _home(self, location: int, value: int) -> int:
        return (hash_of(location, value) >> 32) * len(self.table) >> 32

"""Stores a machine's states, at a cost that does not grow with the locations that they agree on."""

from mmsat import buffers
from mmsat.backends.lazy.sources.beam.machine import Machine
from mmsat.buffers import Ints

_MAX_ITEMS = 1 << 24  # integers in all rows
_FEW_LOCATIONS = 32


class Rows:
    """Row `r` starts at `r * stride` in `machine.rows`: a state, and then `extra` integers.

    All rows, used or not, hold the same token at each location that is not in `machine.varying`.
    """

    def __init__(self, machine: Machine, extra: int) -> None:
        self.machine = machine
        self.stride = self.machine.size + extra
        self.most = _MAX_ITEMS // self.stride + 4
        self.capacity = 4
        self.machine.rows = buffers.ints(self.capacity * self.stride, 0)
        self.tolerated = _FEW_LOCATIONS

    def make_room(self, row: int) -> bool:
        """False if there is none for a row with that number."""
        if row < self.capacity:
            return True
        if row >= self.most:
            return False
        old = self.machine.rows
        self.capacity = min(2 * self.capacity, self.most)
        self.machine.rows = buffers.ints(self.capacity * self.stride, 0)
        for index in range(len(old)):
            self.machine.rows[index] = old[index]
        for index in range(len(old), len(self.machine.rows)):
            self.machine.rows[index] = self.machine.rows[index - self.stride]
        return True

    def copy(self, row: int, target: int) -> int:
        """Returns how many integers that took."""
        machine = self.machine
        row *= self.stride
        target *= self.stride
        for column in range(machine.memory):
            machine.rows[target + column] = machine.rows[row + column]
        for index in range(machine.varying.size):
            column = machine.memory + machine.varying.items[index]
            machine.rows[target + column] = machine.rows[row + column]
        for column in range(machine.queue, self.stride):
            machine.rows[target + column] = machine.rows[row + column]
        return self.stride - machine.trace.location_count + machine.varying.size

    def covers(self, row: int, other: int) -> bool:
        """Whether two states are equal, but for optional events that only `other` has used up."""
        machine = self.machine
        row *= self.stride
        other *= self.stride
        for column in range(machine.chains.certain):
            if machine.rows[row + column] != machine.rows[other + column]:
                return False
        for column in range(machine.chains.certain, machine.memory):
            if machine.rows[row + column] > machine.rows[other + column]:
                return False
        for column in range(machine.queue, machine.size):
            if machine.rows[row + column] != machine.rows[other + column]:
                return False
        for index in range(machine.varying.size):
            column = machine.memory + machine.varying.items[index]
            if machine.rows[row + column] != machine.rows[other + column]:
                return False
        return True

    def bucket(self, row: int, buckets: int) -> int:
        """The same for any two states of which one covers the other."""
        at = row * self.stride
        mixed = self.machine.rows[at + self.machine.checksum]
        for chain in range(self.machine.chains.certain):
            mixed = (mixed + self.machine.rows[at + chain]) * 0x61C88647 & 0x7FFFFFFF
        return mixed * buckets >> 31

    def keep_only(self, count: int) -> None:
        """The rows from `count` on are no longer used. Now and then, look for new agreement."""
        machine = self.machine
        varying = machine.varying
        if varying.size <= self.tolerated or not count:
            return
        listed = varying.size
        varying.size = 0
        for index in range(listed):
            location = varying.items[index]
            machine.varies[location] = not self._spread(machine.memory + location, count)
            if machine.varies[location]:
                varying.items[varying.size] = location
                varying.size += 1
        self.tolerated = 2 * varying.size + _FEW_LOCATIONS

    def _spread(self, column: int, count: int) -> bool:
        """If the first `count` rows agree in the column, make all the others agree too."""
        token = self.machine.rows[column]
        for row in range(1, count):
            if self.machine.rows[row * self.stride + column] != token:
                return False
        for row in range(count, self.capacity):
            self.machine.rows[row * self.stride + column] = token
        return True

    def save(self, count: int) -> Ints:
        return buffers.copy(self.machine.rows[: count * self.stride])

    def restore(self, saved: Ints) -> None:
        for index in range(len(saved)):
            self.machine.rows[index] = saved[index]
        for location in range(self.machine.trace.location_count):
            self.machine.note_change(location)

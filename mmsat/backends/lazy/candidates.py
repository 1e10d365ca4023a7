"""Matches each read with the writes that it may have seen."""

from mmsat import buffers
from mmsat.kinds import DIFFERS, INITIAL, NO_SOURCE, NONE, READ, UNCERTAIN, WRITE
from mmsat.trace.columns import Trace
from mmsat.trace.written import FirstWrites

_BATCH = 256


class Candidates:
    """Numbers each pair of a location and a value that was written to it.

    The number is the slot of its first write: `trace.size + location` for the initial value, and
    otherwise the event. Numbers are below `value_count`.

    Attributes:
        wrote: for a write, the number of its value.
        read: for a read, the number of `loaded`; NONE if no other write has that value, or if its
            pin to INITIAL misfits. If such a read DIFFERS, every write serves it.
        writers: by number, how many writes have the value, the initial one included.
        sources: for a read, its pin if that suits it, or its only possible source; else NO_SOURCE.
        open_count: how many reads are left without a source.
        unwritten: a read that happened and has no possible source, or NONE.
        impossible_final: whether a final value was never there, or a location has two.
    """

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.value_count = trace.size + trace.location_count
        self.wrote = buffers.ints(trace.size, 0)
        self.read = buffers.ints(trace.size, 0)
        self.writers = buffers.ints(self.value_count, 0)
        self.sources = buffers.ints(trace.size, 0)
        self.first_writes = FirstWrites(trace)
        self.open_count = 0
        self.unwritten = NONE
        self._number_writes()
        self._match_reads()
        self.impossible_final = bool(trace.finals) and self._has_impossible_final()

    def number(self, location: int, value: int) -> int:
        """The number of `value` at `location`; NONE if nothing wrote it."""
        if value == self.trace.initial[location]:
            return self.trace.size + location
        return self.first_write(location, value)

    def first_write(self, location: int, value: int) -> int:
        """Of any but the initial value; NONE if there is none."""
        return self.first_writes.find(location, value)

    def value_of(self, write: int, location: int) -> int:
        return self.wrote[write] if write != INITIAL else self.trace.size + location

    def serves(self, write: int, read: int) -> bool:
        """Whether a write to its location, or INITIAL, is one of the read's possible sources."""
        if self.sources[read] != NO_SOURCE:
            return write == self.sources[read]
        matches = self.value_of(write, self.trace.location[read]) == self.read[read]
        return matches != (self.trace.kind[read] & DIFFERS != 0)

    def _number_writes(self) -> None:
        trace = self.trace
        for location in range(trace.location_count):
            self.writers[trace.size + location] = 1
        for event in range(trace.size):
            if not event & (_BATCH - 1):
                self.first_writes.prefetch(event, event + _BATCH, trace.stored)
            if not trace.kind[event] & WRITE:
                continue
            location = trace.location[event]
            number = trace.size + location
            if trace.stored[event] != trace.initial[location]:
                number = self.first_writes.add(event)
            self.wrote[event] = number
            self.writers[number] += 1

    def _match_reads(self) -> None:
        trace = self.trace
        for event in range(trace.size):
            if not event & (_BATCH - 1):
                self.first_writes.prefetch(event, event + _BATCH, trace.loaded)
            kind = trace.kind[event]
            self.sources[event] = NO_SOURCE
            if not kind & READ:
                continue
            number = self.number(trace.location[event], trace.loaded[event])
            pin = trace.pin[event] if len(trace.pin) else NO_SOURCE
            # An initial value that is being tried for unknown memory may not suit a pin.
            names_initial = number >= trace.size
            misfits = pin == INITIAL and names_initial == (kind & DIFFERS != 0)
            # An update can't read its own write.
            if misfits or (number == event and self.writers[number] == 1):
                number = NONE
            self.read[event] = number
            if pin != NO_SOURCE and not misfits:
                self.sources[event] = pin
            elif number == NONE and (misfits or not kind & DIFFERS) and not kind & UNCERTAIN:
                self.unwritten = event
            elif number == NONE or kind & DIFFERS or self.writers[number] > 1:
                self.open_count += 1
            else:
                self.sources[event] = number if number < trace.size else INITIAL

    def _has_impossible_final(self) -> bool:
        values: dict[int, int] = {}
        for location, value, _ in self.trace.finals:
            if values.setdefault(location, value) != value or self.number(location, value) == NONE:
                return True
        return False

"""Values that a trace leaves open: reads of `?`, and memory that starts unknown."""

from mmsat import buffers
from mmsat.buffers import Bytes, Longs
from mmsat.kinds import DIFFERS, FENCE, INITIAL, NO_BEGIN, NONE, READ, UNCERTAIN, WRITE
from mmsat.trace.columns import Trace
from mmsat.trace.written import FirstWrites

_SMALLEST = NO_BEGIN

# What is known of an unknown initial value.
_UNREAD, _ONE_CANDIDATE, _OPEN, _FIXED = range(4)


def unused_value(trace: Trace) -> int:
    """A number that stands nowhere in the trace, and is too small for any width below 64."""
    taken = buffers.octets(2 * trace.size + trace.location_count + len(trace.finals) + 2)
    for event in range(trace.size):
        _take(taken, trace.loaded[event])
        _take(taken, trace.stored[event])
    for location in range(trace.location_count):
        _take(taken, trace.initial[location])
    for final in trace.finals:
        _take(taken, final.value)
    _take(taken, trace.nil or 0)
    free = 0
    while taken[free]:
        free += 1
    return _SMALLEST + free


def _take(taken: Bytes, value: int) -> None:
    if value < _SMALLEST + len(taken):
        taken[value - _SMALLEST] = True


class Initials:
    """Gives a location that starts unknown an initial value, wherever that loses no execution.

    If a read that happened, or a final value, can have no other source, there is no choice. Else
    only the values that are read or final are of any use, so with at most one of those it is as
    good as any. A not-equal wait spoils that argument, as it may need another value.
    """

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.state = buffers.octets(trace.location_count)
        self.value: Longs = buffers.longs(trace.location_count)
        self.writes = FirstWrites(trace)

    def fix(self) -> int:
        """Replaces the trace's `initial` and `unknown_initial`, which other traces may share."""
        trace = self.trace
        for location in range(trace.location_count):
            if not trace.unknown_initial[location]:
                self._fix(location, trace.initial[location])
        for event in range(trace.size):
            if trace.kind[event] & WRITE and self.state[trace.location[event]] != _FIXED:
                self.writes.add(event)
        for event in range(trace.size):
            if trace.kind[event] & READ and self.state[trace.location[event]] != _FIXED:
                self._note_read(event)
        for final in trace.finals:
            if self.state[final.location] != _FIXED:
                self._note(final.location, final.value, True)
        for event in range(len(trace.pin)):
            if trace.pin[event] == INITIAL and trace.kind[event] & READ:
                self._open_unless_suited(event)
        unknown, left = buffers.octets(trace.location_count), False
        for location in range(trace.location_count):
            if self.state[location] == _OPEN:
                unknown[location] = left = True
                self.value[location] = 0
        trace.initial = self.value
        trace.unknown_initial = unknown if left else buffers.octets(0)
        return 0

    def _note_read(self, read: int) -> int:
        trace = self.trace
        kind, location = trace.kind[read], trace.location[read]
        if kind & DIFFERS:
            if kind & FENCE:
                self.state[location] = _OPEN
            return 0
        happened = not kind & UNCERTAIN
        if happened and len(trace.pin) and trace.pin[read] == INITIAL:
            return self._fix(location, trace.loaded[read])
        if len(trace.pin) and trace.pin[read] >= 0:
            return 0
        return self._note(location, trace.loaded[read], happened)

    def _open_unless_suited(self, read: int) -> None:
        """Leave a pin that does not suit to the backend, which trusts pins to known memory."""
        trace, location = self.trace, self.trace.location[read]
        suits = (self.value[location] == trace.loaded[read]) != (trace.kind[read] & DIFFERS != 0)
        if trace.unknown_initial[location] and not suits:
            self.state[location] = _OPEN

    def _note(self, location: int, value: int, happened: bool) -> int:
        if happened and self.writes.find(location, value) == NONE:
            return self._fix(location, value)
        if self.state[location] == _UNREAD:
            self.state[location] = _ONE_CANDIDATE
            self.value[location] = value
        elif self.value[location] != value:
            self.state[location] = _OPEN
        return 0

    def _fix(self, location: int, value: int) -> int:
        self.state[location] = _FIXED
        self.value[location] = value
        return 0

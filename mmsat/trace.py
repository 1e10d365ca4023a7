"""A trace: events as columns, and the facts about its locations."""

from collections.abc import Sequence
from typing import NamedTuple

from mmsat import buffers
from mmsat.buffers import Bytes, Ints, Longs
from mmsat.kinds import FENCE


class Final(NamedTuple):
    """`final location == value`, stated at `line`."""

    location: int
    value: int
    line: int


class Trace:
    """The events of one run. Make one with `parse`, `read`, `Builder` or `from_arrays`.

    An event is an index into the columns, and a thread's events are in program order. Columns are
    buffers that `numpy.asarray` views without a copy; never change one. A column that no event
    uses (`begin` and `end`, `pin`, `operator` and `operand`) is empty.

    Attributes:
        kind: the bits in `mmsat.kinds`.
        thread: an index into `threads`.
        location: an index into `locations`; -1 for a plain fence.
        loaded: the value read, in two's complement.
        stored: the value written, wrapped to the location's width. A failed compare-exchange
            keeps here what it would have written.
        line: the label that results name the event by: its line, or else its row, from 1.
        begin, end: stamps; `NO_BEGIN` and `NO_END` where absent.
        pin: a read's pinned source: an event, `INITIAL`, or `NO_SOURCE` if it is free.
        operator, operand: how an atomic operator was spelled. They never affect a verdict.
        initial: each location's initial value.
        width: each location's width in bits.
        initial_lines: the line of each `init`, by location.
        pin_lines: the line of each pin, by read.
        nil: the number that stands for `nil` in this trace, if it has one; no other value is equal.
        kinds: the union of all `kind` bits.
        waits: whether any event is a wait or a notify.
    """

    def __init__(
        self,
        kind: Bytes,
        thread: Ints,
        location: Ints,
        loaded: Longs,
        stored: Longs,
        line: Ints,
        threads: Sequence[str],
        locations: Sequence[str],
    ) -> None:
        """Trusts its arguments. The maker of a trace sets the other attributes afterwards."""
        self.size = len(kind)
        self.kind = kind
        self.thread = thread
        self.location = location
        self.loaded = loaded
        self.stored = stored
        self.line = line
        self.threads = threads
        self.locations = locations
        self.thread_count = len(threads)
        self.location_count = len(locations)
        self.begin = self.end = self.operand = buffers.longs(0)
        self.pin = buffers.ints(0, 0)
        self.operator = buffers.octets(0)
        self.initial = buffers.longs(self.location_count)
        self.width = buffers.ints(self.location_count, 64)
        self.finals: tuple[Final, ...] = ()
        self.initial_lines: dict[int, int] = {}
        self.pin_lines: dict[int, int] = {}
        self.nil: int | None = None
        self.name: str | None = None
        self.file: str | None = None
        self.kinds = 0
        self.waits = False
        for event in range(self.size):
            self.kinds |= self.kind[event]
            self.waits |= self.kind[event] & FENCE != 0 and self.location[event] >= 0

    def __len__(self) -> int:
        return self.size

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        shape = f"{self.size} events, {self.thread_count} threads, {self.location_count} locations"
        return f"<Trace{name}: {shape}>"

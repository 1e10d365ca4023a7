"""Parts of a trace that can only be inconsistent if the whole trace is.

Leaving events out only loosens a model, unless it takes away something that another event needs:
a read needs every possible source, and so does a final value; and on one location, the woken
waits and the notifies that woke any need one another. A piece holds all that its items need.
A sized access stays whole, as its line does. A transaction need not: its other accesses can go.

The exception is a model with forwarding that lets a thread's writes to one location swap, which no
built-in one does. There an older write takes the place of one that is left out, so a piece that is
inconsistent proves nothing about the whole. Nor need it under axioms; see `axioms/surroundings.py`.
"""

from collections.abc import Iterable

from mmsat import buffers
from mmsat.buffers import Bytes
from mmsat.kinds import (
    ACCESS,
    DIFFERS,
    NO_SOURCE,
    NONE,
    NOTIFY,
    READ,
    UNCERTAIN,
    WOKEN,
    WRITE,
    Dependency,
)
from mmsat.sorts import SORTS
from mmsat.trace import together, written
from mmsat.trace.columns import Trace
from mmsat.trace.parts import select

# These stand in a pair where a location would.
_EVENT = -1
_QUEUE = -2
_EMPTY = -3

_SORTS = len(SORTS)
_CTRL = Dependency.CTRL
_FURTHEST = 1 << 16  # a thread may have no more events, and the trace millions


class Piece:
    """Some of a trace's events and final values.

    Attributes:
        items: ascending. Final value number `i` is the item `trace.size + i`.
        relaxed: the read-modify-writes among them of which only the write is kept.
    """

    def __init__(self, trace: Trace, items: list[int], relaxed: frozenset[int]) -> None:
        self.trace = trace
        self.items = items
        self.relaxed = relaxed

    def events(self) -> list[int]:
        return [item for item in self.items if item < self.trace.size]

    def subtrace(self) -> Trace:
        trace = self.trace
        finals = [trace.finals[item - trace.size] for item in self.items if item >= trace.size]
        return select(trace, self.events(), self.relaxed, finals)

    def relaxing(self, events: Iterable[int]) -> "Piece":
        return Piece(
            self.trace, self.items, self.relaxed.union(together.whole_accesses(self.trace, events))
        )

    def repeats_more_than(self, limit: int) -> bool:
        """Whether more than `limit` of its writes store a value that another stores there too."""
        trace, repeats = self.trace, 0
        written = _Pairs(len(self.items), False)
        for item in self.items:
            if item < trace.size and trace.kind[item] & WRITE:
                repeats += written.has(trace.location[item], trace.stored[item])
                written.add(trace.location[item], trace.stored[item])
                if repeats > limit:
                    return True
        return False

    def without(self, dropped: list[int]) -> "Piece":
        """What is left once the items `dropped`, ascending, are gone with all that needs them."""
        trace = self.trace
        if trace.layout is not None:
            dropped = together.whole_accesses(trace, dropped)
        gone = _Pairs(2 * len(dropped), trace.kinds & DIFFERS != 0)
        for item in dropped:
            if item < trace.size:
                _note_offer(gone, trace, item)
        kept, relaxed = [], []
        passed = 0
        for item in self.items:
            if passed < len(dropped) and item == dropped[passed]:
                passed += 1
            elif item in self.relaxed or _access_needs_a_write(trace, item, gone):
                if item < trace.size and trace.kind[item] & WRITE:
                    kept.append(item)
                    relaxed.append(item)
                elif _is_wake_up(trace, item):
                    gone.add(_QUEUE, trace.location[item])
            else:
                kept.append(item)
        if trace.waits:
            kept = [item for item in kept if not _needs_a_wake_up(trace, item, gone)]
        return Piece(trace, kept, frozenset(relaxed))


def whole(trace: Trace) -> Piece:
    return Piece(trace, list(range(trace.size + len(trace.finals))), frozenset())


def around(trace: Trace, items: Iterable[int]) -> Piece:
    """`items` and all that they need."""
    chosen = _marks(trace, items)
    if trace.waits:
        _add_wake_ups(trace, chosen)
    return _with_sources(trace, chosen, frozenset())


def with_sources(trace: Trace, items: Iterable[int], relaxed: frozenset[int]) -> Piece:
    """A read-modify-write that is only here as a source comes relaxed."""
    return _with_sources(
        trace, _marks(trace, items), frozenset(together.whole_accesses(trace, relaxed))
    )


def _marks(trace: Trace, items: Iterable[int]) -> Bytes:
    chosen = buffers.octets(trace.size + len(trace.finals))
    for item in items:
        for part in range(together.access_start(trace, item), together.access_end(trace, item)):
            chosen[part] = True
    return chosen


def _with_sources(trace: Trace, chosen: Bytes, relaxed: frozenset[int]) -> Piece:
    reads = len(trace.finals)
    for event in range(trace.size):
        reads += chosen[event] & trace.kind[event] & READ
    wanted = _Pairs(reads, False)
    unwanted = _Pairs(reads if trace.kinds & DIFFERS else 0, True)
    for item in range(len(chosen)):
        if not chosen[item]:
            continue
        if item >= trace.size:
            final = trace.finals[item - trace.size]
            wanted.add(final.location, final.value)
        elif not trace.kind[item] & READ or (trace.kind[item] & WRITE and item in relaxed):
            continue
        elif len(trace.pin) and trace.pin[item] != NO_SOURCE:
            wanted.add(_EVENT, trace.pin[item])
        elif trace.kind[item] & DIFFERS:
            unwanted.add(trace.location[item], trace.loaded[item])
        else:
            wanted.add(trace.location[item], trace.loaded[item])
    only_writes = []
    for event in range(trace.size):
        if not chosen[event] and _is_wanted(trace, event, wanted, unwanted):
            for part in range(
                together.access_start(trace, event), together.access_end(trace, event)
            ):
                chosen[part] = True
                if trace.kind[part] & ACCESS == ACCESS:
                    only_writes.append(part)
    items = []
    for item in range(len(chosen)):
        if chosen[item]:
            items.append(item)
    return Piece(trace, items, relaxed.union(only_writes))


def first_reader(trace: Trace, location: int, value: int) -> int:
    """A read that surely returned this value here, or `NONE`."""
    for event in range(trace.size):
        here = trace.location[event] == location and trace.loaded[event] == value
        if here and trace.kind[event] & (READ | UNCERTAIN | DIFFERS) == READ:
            return event
    return NONE


def neighbours(trace: Trace, events: list[int], reach: int) -> list[int]:
    """Up to `reach` events on either side of each of `events`, in its thread."""
    found = []
    for event in events:
        for step in (-1, 1):
            other, wanted = event + step, reach
            while wanted and 0 <= other < trace.size and abs(other - event) < _FURTHEST:
                if trace.thread[other] == trace.thread[event]:
                    found.append(other)
                    wanted -= 1
                other += step
    return found


def stand_ins(trace: Trace, first: int, last: int) -> list[int]:
    """Of a thread's events between two of them, one of each sort: on their locations, and off."""
    found = []
    seen = buffers.octets(4 * _SORTS)
    for event in range(first + 1, last if trace.thread[first] == trace.thread[last] else 0):
        if trace.thread[event] == trace.thread[first]:
            key = 4 * trace.sort[event] + (trace.location[event] == trace.location[first])
            key += 2 * (trace.location[event] == trace.location[last])
            if not seen[key]:
                seen[key] = True
                found.append(event)
    return found


def branches(trace: Trace, reads: Iterable[int]) -> list[int]:
    """For each of `reads` that a branch depends on, the first event that says so."""
    found = []
    wanted = buffers.octets(trace.size if len(trace.dependency) else 0)
    for read in reads if len(trace.dependency) else ():
        wanted[read] = True
    for row in range(len(trace.dependency)):
        if trace.dependency[row] == _CTRL and wanted[trace.dependency_read[row]]:
            wanted[trace.dependency_read[row]] = False
            found.append(trace.dependency_event[row])
    return found


def readers(trace: Trace, location: int, value: int, limit: int) -> list[int]:
    """The reads that returned this value here, or none if there are more than `limit`."""
    found = []
    for event in range(trace.size):
        if trace.loaded[event] == value and trace.location[event] == location:
            if trace.kind[event] & READ:
                found.append(event)
            if len(found) > limit:
                return []
    return found


def count_writes(trace: Trace, location: int, value: int) -> int:
    count = 0
    for event in range(trace.size):
        if trace.stored[event] == value and trace.location[event] == location:
            count += trace.kind[event] & WRITE != 0
    return count


def _is_wanted(trace: Trace, event: int, wanted: "_Pairs", unwanted: "_Pairs") -> bool:
    if not trace.kind[event] & WRITE:
        return False
    return (
        wanted.has(trace.location[event], trace.stored[event])
        or (len(trace.pin) > 0 and wanted.has(_EVENT, event))
        or unwanted.has_other(trace.location[event], trace.stored[event])
    )


def _add_wake_ups(trace: Trace, chosen: Bytes) -> int:
    queues = _Pairs(trace.location_count, False)
    for item in range(trace.size):
        if chosen[item] and _is_wake_up(trace, item):
            queues.add(_QUEUE, trace.location[item])
    for item in range(trace.size):
        if _needs_a_wake_up(trace, item, queues):
            chosen[item] = True
    return 0


def _is_wake_up(trace: Trace, item: int) -> bool:
    if item >= trace.size:
        return False
    kind = trace.kind[item]
    return kind & WOKEN != 0 or (kind & NOTIFY != 0 and trace.loaded[item] != 0)


def _needs_a_wake_up(trace: Trace, item: int, offers: "_Pairs") -> bool:
    return _is_wake_up(trace, item) and offers.has(_QUEUE, trace.location[item])


def _note_offer(offers: "_Pairs", trace: Trace, event: int) -> int:
    if trace.kind[event] & WRITE:
        offers.add(trace.location[event], trace.stored[event])
        if len(trace.pin):
            offers.add(_EVENT, event)
    elif _is_wake_up(trace, event):
        offers.add(_QUEUE, trace.location[event])
    return 0


def _access_needs_a_write(trace: Trace, item: int, offers: "_Pairs") -> bool:
    for part in range(together.access_start(trace, item), together.access_end(trace, item)):
        if _needs_a_write(trace, part, offers):
            return True
    return False


def _needs_a_write(trace: Trace, item: int, offers: "_Pairs") -> bool:
    if item >= trace.size:
        final = trace.finals[item - trace.size]
        return offers.has(final.location, final.value)
    if not trace.kind[item] & READ:
        return False
    if len(trace.pin) and trace.pin[item] != NO_SOURCE:
        return offers.has(_EVENT, trace.pin[item])
    if trace.kind[item] & DIFFERS:
        return offers.has_other(trace.location[item], trace.loaded[item])
    return offers.has(trace.location[item], trace.loaded[item])


class _Pairs:
    """A hash set of up to `capacity` pairs of a location and a value.

    `has_other` needs `counted`.
    """

    def __init__(self, capacity: int, counted: bool) -> None:
        self.bits = 6
        while 1 << self.bits < 2 * capacity:
            self.bits += 1
        self.locations = buffers.ints(1 << self.bits, _EMPTY)
        self.values = buffers.longs(1 << self.bits)
        self.counted = counted
        self.counts: dict[int, int] = {}

    def add(self, location: int, value: int) -> int:
        slot = self._slot(location, value)
        if self.counted and self.locations[slot] == _EMPTY:
            self.counts[location] = self.counts.get(location, 0) + 1
        self.locations[slot] = location
        self.values[slot] = value
        return 0

    def has(self, location: int, value: int) -> bool:
        return self.locations[self._slot(location, value)] != _EMPTY

    def has_other(self, location: int, value: int) -> bool:
        return len(self.counts) > 0 and self.counts.get(location, 0) > self.has(location, value)

    def _slot(self, location: int, value: int) -> int:
        slot = written.hash_of(location, value) >> (64 - self.bits)
        while self.locations[slot] != _EMPTY and (
            self.locations[slot] != location or self.values[slot] != value
        ):
            slot = (slot + 1) & ((1 << self.bits) - 1)
        return slot

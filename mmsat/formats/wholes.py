"""Puts a sized access together again from the events that it was cut into."""

from mmsat.buffers import Longs
from mmsat.formats.spelling import SIZES
from mmsat.trace.columns import Trace
from mmsat.trace.layout import Layout

_WORD = 2**64


def events_of(trace: Trace, event: int) -> range:
    """Those of the event's access; or itself alone, if what the trace has of that is no access."""
    layout: Layout | None = trace.layout
    if layout is not None and (location := trace.location[event]) >= 0 and layout.size[location]:
        grouped = len(trace.group) and _group(trace, event)
        if grouped and len(grouped) > 1:
            return grouped if _is_access(trace, layout, grouped) else range(event, event + 1)
        for first in range(event, max(event - 16, -1) if layout.misaligned else event, -1):
            size = layout.misaligned.get((trace.line[first], _address(trace, layout, first)), 0)
            bytewise = range(first, min(first + size, trace.size))
            if event in bytewise and len(bytewise) == size and _is_access(trace, layout, bytewise):
                return bytewise
    return range(event, event + 1)


def place(trace: Trace, events: range) -> str:
    """The location of an access, as in `M32[16]`."""
    layout: Layout | None = trace.layout
    if len(events) == 1 or layout is None:
        return name(trace, trace.location[events.start])
    address, size = _address(trace, layout, events.start), _size(trace, layout, events)
    return layout.name(address, 0 if is_atomic_anywhere(trace, events) else size)


def name(trace: Trace, location: int) -> str:
    layout: Layout | None = trace.layout
    if layout is None or not layout.size[location]:
        return trace.locations[location]
    return layout.name(layout.address[location], layout.size[location])


def width(trace: Trace, events: range) -> int:
    """What an operator has to say of its own; 0 if its location does, or if that is 64."""
    layout: Layout | None = trace.layout
    location = trace.location[events.start]
    if layout is None or not layout.size[location]:
        return trace.width[location] % 64
    return 8 * _size(trace, layout, events) if is_atomic_anywhere(trace, events) else 0


def is_atomic_anywhere(trace: Trace, events: range) -> bool:
    """Whether the access is misaligned and yet a group, as only an operator's width makes it."""
    layout: Layout | None = trace.layout
    if layout is None or not len(trace.group) or trace.group[events.stop - 1] != events.start:
        return False
    return _address(trace, layout, events.start) % _size(trace, layout, events) != 0


def value(trace: Trace, column: Longs, events: range) -> int:
    """Little-endian. Like any value of 64 bits, one of exactly that many is signed."""
    if len(events) == 1:
        return column[events.start]
    total = shift = 0
    for event in events:
        bits, item = trace.width[trace.location[event]], column[event]
        total += (item % _WORD if bits == 64 else item) << shift
        shift += bits
    return total - _WORD if shift == 64 and 2 * total >= _WORD else total


def _group(trace: Trace, event: int) -> range:
    stop = event + 1
    while stop < trace.size and trace.group[stop] == trace.group[event]:
        stop += 1
    return range(trace.group[event], stop)


def _is_access(trace: Trace, layout: Layout, events: range) -> bool:
    first = events.start
    start = address = _address(trace, layout, first)
    for event in events:
        if trace.thread[event] != trace.thread[first] or trace.line[event] != trace.line[first]:
            return False
        if trace.kind[event] != trace.kind[first]:
            return False
        if _address(trace, layout, event) != address % _WORD:
            return False
        address += layout.size[trace.location[event]]
    size = address - start
    if size not in SIZES:
        return False
    return start % size == 0 or layout.misaligned.get((trace.line[first], start)) == size


def _address(trace: Trace, layout: Layout, event: int) -> int:
    location = trace.location[event]
    return layout.address[location] if location >= 0 and layout.size[location] else -1


def _size(trace: Trace, layout: Layout, events: range) -> int:
    return sum([layout.size[trace.location[event]] for event in events])

"""Part of a trace, as a trace of its own."""

from collections.abc import Iterable

from mmsat import buffers
from mmsat.buffers import Bytes, Ints, Longs
from mmsat.kinds import ACCESS, INITIAL, NO_SOURCE, READ
from mmsat.sorts import AS_A_WRITE
from mmsat.trace.columns import Final, Trace


def select(
    trace: Trace,
    events: Iterable[int],
    relaxed: Iterable[int] = (),
    finals: Iterable[Final] | None = None,
) -> Trace:
    """The trace of `events` alone: its event `i` is the `i`-th smallest of them.

    Line labels, the numbering of threads and locations, widths and initial values stay. Each
    read-modify-write in `relaxed` becomes its write. A pin or a dependency stays if both its ends
    do. `finals` are the final values to keep, by default all.
    """
    kept = _ascending(events, trace.size)
    part = repeat(trace, kept)
    for event in relaxed:
        at = position(kept, event, trace.size)
        if at >= 0 and part.kind[at] & ACCESS == ACCESS:
            part.kind[at] &= ~READ
            part.sort[at] = AS_A_WRITE[part.sort[at]]
            part.loaded[at] = 0
            if len(part.operator):
                part.operator[at] = 0
    if finals is not None:
        part.finals = tuple(finals)
    if len(trace.pin):
        _keep_pins(trace, kept, part)
    _keep_dependencies(trace, kept, part)
    return part


def repeat(trace: Trace, kept: Ints) -> Trace:
    """A copy of each of these events, still without pins, and yet to be annotated."""
    part = Trace(
        _octets_at(trace.kind, kept),
        buffers.gather(trace.thread, kept),
        buffers.gather(trace.location, kept),
        _longs_at(trace.loaded, kept),
        _longs_at(trace.stored, kept),
        buffers.gather(trace.line, kept),
        trace.threads,
        trace.locations,
    )
    part.sort = _octets_at(trace.sort, kept)
    part.begin = _longs_at(trace.begin, kept)
    part.end = _longs_at(trace.end, kept)
    part.operator = _octets_at(trace.operator, kept)
    part.operand = _longs_at(trace.operand, kept)
    part.initial = trace.initial
    part.width = trace.width
    part.initial_lines = trace.initial_lines
    part.finals = trace.finals
    part.narrowed_lines = trace.narrowed_lines
    part.nil = trace.nil
    part.value_names = trace.value_names
    part.default_model = trace.default_model
    part.name = trace.name
    part.file = trace.file
    return part


def _ascending(events: Iterable[int], size: int) -> Ints:
    kept = buffers.Stack(16)
    for event in sorted(events):
        if not 0 <= event < size:
            raise IndexError(f"no event {event} in a trace of {size}")
        if not kept.size or kept.items[kept.size - 1] != event:
            kept.push(event)
    return kept.used()


def position(kept: Ints, event: int, size: int) -> int:
    """Where `event` is in `kept`, the ascending events of a trace of `size`; or `NO_SOURCE`."""
    low = max(event - (size - len(kept)), 0)
    high = min(event + 1, len(kept))
    while low < high:
        middle = (low + high) // 2
        if kept[middle] < event:
            low = middle + 1
        else:
            high = middle
    return low if low < len(kept) and kept[low] == event else NO_SOURCE


def _keep_pins(trace: Trace, kept: Ints, part: Trace) -> int:
    pin = buffers.ints(part.size, NO_SOURCE)
    pinned = False
    for read in range(part.size):
        source = trace.pin[kept[read]]
        if source >= 0:
            source = position(kept, source, trace.size)
        if source >= INITIAL and part.kind[read] & READ:
            pin[read] = source
            pinned = True
            if kept[read] in trace.pin_lines:  # a backend's own pins have no line
                part.pin_lines[read] = trace.pin_lines[kept[read]]
    if pinned:
        part.pin = pin
    return 0


def first_dependency(trace: Trace, event: int) -> int:
    """The first row of dependencies that is about `event` or a later one."""
    low, high = 0, len(trace.dependency)
    while low < high:
        middle = (low + high) // 2
        if trace.dependency_event[middle] < event:
            low = middle + 1
        else:
            high = middle
    return low


def _keep_dependencies(trace: Trace, kept: Ints, part: Trace) -> int:
    rows, reads, events = buffers.Stack(0), buffers.Stack(0), buffers.Stack(0)
    for event in range(part.size if len(trace.dependency) else 0):
        row = first_dependency(trace, kept[event])
        while row < len(trace.dependency) and trace.dependency_event[row] == kept[event]:
            read = position(kept, trace.dependency_read[row], trace.size)
            if read >= 0 and part.kind[read] == trace.kind[kept[read]]:  # it was not relaxed
                rows.push(row)
                reads.push(read)
                events.push(event)
            row += 1
    sort = part.sort  # compiled, a borrowed argument would be freed as it replaces itself
    part.annotate(sort, _octets_at(trace.dependency, rows.used()), reads.used(), events.used())
    return 0


def _octets_at(column: Bytes, kept: Ints) -> Bytes:
    items = buffers.octets(len(kept) if len(column) else 0)
    for at in range(len(items)):
        items[at] = column[kept[at]]
    return items


def _longs_at(column: Longs, kept: Ints) -> Longs:
    items = buffers.longs(len(kept) if len(column) else 0)
    for at in range(len(items)):
        items[at] = column[kept[at]]
    return items

"""Part of a trace, as a trace of its own."""

from collections.abc import Iterable

from mmsat import buffers
from mmsat.buffers import Bytes, Ints, Longs
from mmsat.kinds import ACCESS, DIFFERS, INITIAL, NO_SOURCE, NONE, READ, WRITE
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
    do, but a pin on a write passes over writes that are left out. What is left of a group is a
    group. `finals` are the final values to keep, by default all.
    """
    part = subset(trace, _ascending(events, trace.size), relaxed)
    if finals is not None:
        part.finals = tuple(finals)
    return part


def subset(trace: Trace, kept: Ints, relaxed: Iterable[int]) -> Trace:
    """As `select`, for events that ascend."""
    part = repeat(trace, kept)
    for event in relaxed:
        at = position(kept, event, trace.size)
        if at >= 0 and part.kind[at] & ACCESS == ACCESS:
            part.kind[at] &= ~(READ | DIFFERS)
            part.sort[at] = AS_A_WRITE[part.sort[at]]
            part.loaded[at] = 0
            if len(part.operator):
                part.operator[at] = 0
    if len(trace.pin):
        _keep_pins(trace, kept, part)
    _keep_dependencies(trace, kept, part)
    return part


def repeat(trace: Trace, kept: Ints) -> Trace:
    """A copy of each of these events, still without pins, and yet to be annotated."""
    part = Trace(
        octets_at(trace.kind, kept),
        buffers.gather(trace.thread, kept),
        buffers.gather(trace.location, kept),
        longs_at(trace.loaded, kept),
        longs_at(trace.stored, kept),
        buffers.gather(trace.line, kept),
        trace.threads,
        trace.locations,
    )
    part.sort = octets_at(trace.sort, kept)
    part.begin = longs_at(trace.begin, kept)
    part.end = longs_at(trace.end, kept)
    part.operator = octets_at(trace.operator, kept)
    part.operand = longs_at(trace.operand, kept)
    if len(trace.group):
        _keep_groups(trace, kept, part)
    if len(trace.aborted):
        _keep_aborted(trace, kept, part)
    part.transactional = trace.transactional
    part.layout = trace.layout
    part.unknown_initial = trace.unknown_initial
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


def _keep_groups(trace: Trace, kept: Ints, part: Trace) -> int:
    group = buffers.ints(part.size, 0)
    latest = buffers.ints(trace.thread_count, NONE)  # the first event of each thread's latest group
    grouped = False
    for event in range(part.size):
        first = latest[part.thread[event]]
        if first != NONE and trace.group[kept[first]] == trace.group[kept[event]]:
            grouped = True
        else:
            latest[part.thread[event]] = first = event
        group[event] = first
    if grouped:
        part.group = group
    return 0


def _keep_aborted(trace: Trace, kept: Ints, part: Trace) -> int:
    for event in range(part.size):
        if trace.aborted[kept[event]]:
            part.aborted = octets_at(trace.aborted, kept)
            break
    return 0


def _keep_pins(trace: Trace, kept: Ints, part: Trace) -> int:
    pin = buffers.ints(part.size, NO_SOURCE)
    pinned = False
    for event in range(part.size):
        whole = kept[event]
        source = _kept_source(trace, kept, whole)
        if source >= INITIAL and part.kind[event] == trace.kind[whole]:  # it was not relaxed
            pin[event] = source
            pinned = True
            if trace.pin_lines and whole in trace.pin_lines:  # not every pin has a line
                part.pin_lines[event] = trace.pin_lines[whole]
    if pinned:
        part.pin = pin
    return 0


def _kept_source(trace: Trace, kept: Ints, event: int) -> int:
    """Among the kept writes, one directly follows the nearest that its chain of pins leads to."""
    while trace.pin[event] >= 0:
        source = trace.pin[event]
        at = position(kept, source, trace.size)
        if at >= 0 or (trace.kind[event] | trace.kind[source]) & ACCESS != WRITE:
            return at
        event = source
    return trace.pin[event]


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
    part.annotate(sort, octets_at(trace.dependency, rows.used()), reads.used(), events.used())
    return 0


def octets_at(column: Bytes, kept: Ints) -> Bytes:
    items = buffers.octets(len(kept) if len(column) else 0)
    for at in range(len(items)):
        items[at] = column[kept[at]]
    return items


def longs_at(column: Longs, kept: Ints) -> Longs:
    items = buffers.longs(len(kept) if len(column) else 0)
    for at in range(len(items)):
        items[at] = column[kept[at]]
    return items

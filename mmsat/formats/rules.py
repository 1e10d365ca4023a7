"""Turns a draft into a trace, by the rules that hold whatever the format."""

from mmsat import buffers
from mmsat.formats import bits, initial, marks, values
from mmsat.formats.draft import Draft
from mmsat.kinds import BLOCKED, DIFFERS, INITIAL, NO_END, NO_SOURCE, READ, UNCERTAIN, WRITE
from mmsat.trace.columns import Final, Trace


def finish(draft: Draft) -> Trace:
    """The trace that `draft` states. It takes over the columns, so the draft is spent."""
    size = draft.size
    width = buffers.ints(len(draft.locations), 64)
    narrowed: list[int] = []
    if draft.given_initial is not None:
        initial.resolve(draft)
    nil = values.settle(draft, width, narrowed)
    trace = Trace(
        draft.kind[:size],
        draft.thread[:size],
        draft.location[:size],
        draft.loaded[:size],
        draft.stored[:size],
        draft.line[:size],
        draft.threads,
        draft.locations,
    )
    trace.name = draft.name
    trace.file = draft.file
    trace.width = width
    trace.nil = nil
    if draft.value_names is not None:
        trace.value_names = draft.value_names.words(draft.first_name)
    if len(draft.begin):
        trace.begin = draft.begin[:size]
        trace.end = draft.end[:size]
    if len(draft.operator):
        trace.operator = draft.operator[:size]
        trace.operand = draft.operand[:size]
    _set_initials(draft, trace, narrowed)
    if draft.finals:
        _set_finals(draft, trace, narrowed)
    if narrowed:
        trace.narrowed_lines = frozenset(narrowed)
    if trace.kinds & (UNCERTAIN | BLOCKED):
        _check_last_events(draft)
    if draft.pins.size:
        _set_pins(draft, trace)
    if len(draft.mark) or draft.dependencies.size:
        marks.annotate(draft, trace)
    return trace


def _set_initials(draft: Draft, trace: Trace, narrowed: list[int]) -> int:
    for location in range(trace.location_count if draft.initial else 0):
        width = 64 if draft.initial_is_named else trace.width[location]
        trace.initial[location] = bits.wrap(draft.initial, width)
    for location, stated, line in draft.initials:
        value = (trace.nil or 0) if stated is None else bits.wrap(stated, trace.width[location])
        first_line = trace.initial_lines.setdefault(location, line)
        if first_line != line and trace.initial[location] != value:
            name = draft.locations[location]
            reason = f"found another initial value of {name}, expected only that of line"
            raise draft.error(f"{reason} {first_line}", line)
        trace.initial[location] = value
        if stated is not None and stated != value:
            narrowed.append(line)
    return 0


def _set_finals(draft: Draft, trace: Trace, narrowed: list[int]) -> int:
    finals = []
    for location, stated, line in draft.finals:
        value = (trace.nil or 0) if stated is None else bits.fit(stated, trace.width[location])
        finals.append(Final(location, value, line))
        if stated is not None and stated != value:
            narrowed.append(line)
    trace.finals = tuple(finals)
    return 0


def _check_last_events(draft: Draft) -> int:
    """An uncertain event and a blocked wait end their thread."""
    last = buffers.ints(len(draft.threads), -1)
    for event in range(draft.size):
        thread = draft.thread[event]
        if last[thread] >= 0:
            ending = "maybe" if draft.kind[last[thread]] & UNCERTAIN else "blocked"
            raise draft.error(
                f"found an event of thread {draft.threads[thread]}, expected none after its "
                f"'{ending}' on line {draft.line[last[thread]]}",
                draft.line[event],
            )
        if draft.kind[event] & (UNCERTAIN | BLOCKED):
            last[thread] = event
        if draft.kind[event] & UNCERTAIN:
            _check_uncertain(draft, event)
    return 0


def _check_uncertain(draft: Draft, event: int) -> int:
    if not draft.kind[event] & WRITE:
        reason = "found 'maybe' on an event that writes nothing, expected it on a write"
        raise draft.error(f"{reason} or a read-modify-write", draft.line[event])
    if len(draft.end) and draft.end[event] != NO_END:
        reason = "found an end stamp, expected none with 'maybe': its outcome was never learned"
        raise draft.error(reason, draft.line[event])
    return 0


def _set_pins(draft: Draft, trace: Trace) -> int:
    trace.pin = buffers.ints(trace.size, NO_SOURCE)
    for at in range(0, draft.pins.size, 3):
        source = draft.pins.items[at]
        read = draft.pins.items[at + 1]
        line = draft.pins.items[at + 2]
        fault = _pin_fault(trace, source, read)
        if fault is not None:
            raise draft.error(fault, line)
        if trace.pin[read] == NO_SOURCE:
            trace.pin[read] = source
            trace.pin_lines[read] = line
    return 0


def _pin_fault(trace: Trace, source: int, read: int) -> str | None:
    if not trace.kind[read] & READ:
        return f"found a pin to line {trace.line[read]}, which reads nothing, expected a read"
    if trace.pin[read] != NO_SOURCE and trace.pin[read] != source:
        return f"found a second source, expected only that of line {trace.pin_lines[read]}"
    if source == read:
        return "found an event pinned to itself, expected another event as its source"
    if source == INITIAL:
        value = trace.initial[trace.location[read]]
    elif not trace.kind[source] & WRITE:
        return f"found a pin from line {trace.line[source]}, which writes nothing, expected a write"
    elif trace.location[source] != trace.location[read]:
        found = trace.locations[trace.location[source]]
        expected = trace.locations[trace.location[read]]
        return f"found a pin from another location, {found}, expected a write to {expected}"
    else:
        value = trace.stored[source]
    if (value != trace.loaded[read]) != (trace.kind[read] & DIFFERS != 0):
        return f"found a pin from another value, expected one that line {trace.line[read]} read"
    return None

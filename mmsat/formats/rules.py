"""Turns a draft into a trace, by the rules that hold whatever the format."""

from mmsat import buffers
from mmsat.buffers import Bytes
from mmsat.formats import bits, initial, marks, values, widths
from mmsat.formats.draft import Draft
from mmsat.formats.transactions import Grouper
from mmsat.kinds import BLOCKED, DIFFERS, FENCE, NO_END, UNCERTAIN, WRITE
from mmsat.trace import unknowns
from mmsat.trace.columns import Final, Trace


def finish(draft: Draft) -> Trace:
    """The trace that `draft` states. It takes over the columns, so the draft is spent."""
    narrowed: list[int] = []
    if draft.given_initial is not None:
        initial.resolve(draft)
    widest = widths.widest(draft)
    nil = values.settle(draft, widest, narrowed)
    if _kinds(draft) & (UNCERTAIN | BLOCKED):
        _check_last_events(draft)
    trace = _shaped_trace(draft, widest, nil)
    trace.nil = nil
    _set_initials(draft, trace, narrowed)
    if draft.finals:
        _set_finals(draft, trace, narrowed)
    if narrowed and not draft.sized:
        trace.narrowed_lines = frozenset(narrowed)
    if trace.kinds & DIFFERS:
        _number_unrecorded(trace)
    if draft.pins.size:
        from mmsat.formats import pins

        pins.attach(draft, trace)
    if len(draft.mark) or draft.dependencies.size:
        marks.annotate(draft, trace)
    return trace


def _shaped_trace(draft: Draft, widest: Bytes, nil: int | None) -> Trace:
    """With its groups and widths."""
    grouper = Grouper(draft) if draft.transactions.size else None
    if grouper is not None:
        grouper.group()
    if draft.sized:
        return _sized_trace(draft, widest, nil)
    trace = _bare_trace(draft)
    for location in range(trace.location_count):
        trace.width[location] = 8 * widest[location] or 64
    if grouper is not None:
        grouper.describe(trace)
    return trace


def _sized_trace(draft: Draft, widest: Bytes, nil: int | None) -> Trace:
    from mmsat.formats.atoms import Cutter

    if nil is not None or draft.initial:
        found = "nil or a name" if nil is not None else "--initial"
        raise draft.error(f"found {found}, expected none in a trace with sized accesses", 1)
    cutter = Cutter(draft, widest)
    cutter.cut()
    trace = _bare_trace(draft)
    cutter.describe(trace)
    return trace


def _bare_trace(draft: Draft) -> Trace:
    size = draft.size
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
    if draft.wording is not None:
        trace.wording = draft.wording
    if draft.value_names is not None:
        trace.value_names = draft.value_names.words(draft.first_name)
    if len(draft.begin):
        trace.begin = draft.begin[:size]
        trace.end = draft.end[:size]
    if len(draft.operator):
        trace.operator = draft.operator[:size]
        trace.operand = draft.operand[:size]
    return trace


def _kinds(draft: Draft) -> int:
    kinds, kind = 0, draft.kind
    for event in range(draft.size):
        kinds |= kind[event]
    return kinds


def _set_initials(draft: Draft, trace: Trace, narrowed: list[int]) -> int:
    for location in range(
        trace.location_count if draft.initial and not draft.starts_unknown else 0
    ):
        width = 64 if draft.initial_is_named else trace.width[location]
        trace.initial[location] = bits.wrap(draft.initial, width)
    for location, stated, line, _ in draft.initials:
        value = (trace.nil or 0) if stated is None else bits.wrap(stated, trace.width[location])
        first_line = trace.initial_lines.setdefault(location, line)
        if first_line != line and trace.initial[location] != value:
            name = draft.locations[location]
            reason = f"found another initial value of {name}, expected only that of line"
            raise draft.error(f"{reason} {first_line}", line)
        trace.initial[location] = value
        if stated is not None and stated != value:
            narrowed.append(line)
    if draft.starts_unknown and len(trace.initial_lines) < trace.location_count:
        trace.unknown_initial = buffers.octets(trace.location_count)
        for location in range(trace.location_count):
            trace.unknown_initial[location] = location not in trace.initial_lines
    return 0


def _set_finals(draft: Draft, trace: Trace, narrowed: list[int]) -> int:
    finals = []
    for location, stated, line, _ in draft.finals:
        value = trace.nil or 0
        if stated is not None:
            value = values.fitted(draft, stated, trace.width[location], line)
        finals.append(Final(location, value, line))
        if stated is not None and stated != value:
            narrowed.append(line)
    trace.finals = tuple(finals)
    return 0


def _number_unrecorded(trace: Trace) -> int:
    """A read of `?` returned any value but one that nothing has."""
    unused = unknowns.unused_value(trace)
    for event in range(trace.size):
        if trace.kind[event] & (DIFFERS | FENCE) == DIFFERS:
            trace.loaded[event] = unused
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

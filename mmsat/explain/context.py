"""Events that a core's lines need beside them, to be read alone as they were in the file."""

from collections.abc import Iterable

from mmsat.buffers import to_list
from mmsat.explain.piece import around
from mmsat.kinds import FENCE, NO_BEGIN, NO_END, READ, SORT, WOKEN, WRITE
from mmsat.model.relations import Step
from mmsat.model.syntax import Model
from mmsat.trace import Trace


def missing_context(trace: Trace, model: Model, part: Trace, events: list[int]) -> list[int]:
    """`part` is the core so far, and `events` are its events in `trace`."""
    missing = _for_widths(trace, part, events) if trace.narrowed_lines else []
    # A file without a stamp has no real time, and a file without an operation is no trace.
    if len(trace.begin) and Step.RT in model.steps:
        if not any(_is_stamped(trace, event) for event in (*events, *missing)):
            missing += _lightest(trace, (e for e in range(trace.size) if _is_stamped(trace, e)))
    elif not events and not missing:
        missing += _lightest(trace, range(trace.size))
    return missing


def _for_widths(trace: Trace, part: Trace, events: list[int]) -> list[int]:
    """A line that names the width, wherever `x := 256` would mean something else without one."""
    places = [
        *zip(to_list(part.location), to_list(part.line), strict=True),
        *part.initial_lines.items(),
        *((final.location, final.line) for final in part.finals),
    ]
    wanting = {location for location, line in places if line in trace.narrowed_lines}
    wanting -= {trace.location[event] for event in events if _names_a_width(trace, event)}
    naming: dict[int, list[int]] = {location: [] for location in sorted(wanting)}
    for event, location in enumerate(to_list(trace.location) if wanting else ()):
        if location in naming and _names_a_width(trace, event):
            naming[location].append(event)
    found = [event for choices in naming.values() for event in _lightest(trace, choices)]
    woken = [event for event in found if trace.kind[event] & WOKEN]
    return found + around(trace, woken).items if woken else found


def _names_a_width(trace: Trace, event: int) -> bool:
    if trace.kind[event] & SORT != READ | FENCE:
        return bool(trace.operator[event])
    # A trace keeps no column for the width of a wait, but does keep its words.
    return "wait32" in trace.wording.event(event, trace.line[event]).partition("#")[0].lower()


def _is_stamped(trace: Trace, event: int) -> bool:
    return trace.begin[event] != NO_BEGIN or trace.end[event] != NO_END


def _lightest(trace: Trace, events: Iterable[int]) -> list[int]:
    """One of `events`, if any; best one that needs no other, as a write does once relaxed."""
    found: list[int] = []
    for event in events:
        kind = trace.kind[event]
        if kind & WRITE or kind == FENCE:
            return [event]
        if not found or trace.kind[found[0]] & WOKEN:
            found = [event]
    return found

"""A core: lines of a trace that are inconsistent on their own."""

from typing import NamedTuple

from mmsat import buffers
from mmsat.evidence import Conflict
from mmsat.explain.piece import Piece, around, count_writes
from mmsat.explain.shrink import Shrinker
from mmsat.kinds import DIFFERS, NO_SOURCE, READ, WRITE
from mmsat.model.syntax import Model
from mmsat.trace import Trace


class Core(NamedTuple):
    """Every read in a core keeps all of its possible sources.

    Attributes:
        trace: the core alone, with each relaxed read-modify-write as its write.
        events: for each of its events, the index in the whole trace.
        lines: its events, and the `init`, `final` and pin lines that it needs.
        minimal: no line can go, as far as could be decided in the time.
    """

    trace: Trace
    events: list[int]
    lines: list[int]
    relaxed_lines: list[int]
    minimal: bool


def find_core(trace: Trace, model: Model, conflict: Conflict, seconds: float) -> Core:
    shrinker = Shrinker(model, seconds)
    piece = shrinker.shrink(trace, conflict)
    core = _core_of(piece, shrinker)
    if trace.narrowed_lines and (operators := _missing_widths(trace, core)):
        updates = [event for event in operators if trace.kind[event] & WRITE]
        return _core_of(
            around(trace, piece.items + operators, piece.relaxed.union(updates)), shrinker
        )
    return core


def _core_of(piece: Piece, shrinker: Shrinker) -> Core:
    trace, part = piece.trace, piece.subtrace()
    if part.pin_lines:
        _drop_idle_pins(trace, part, shrinker)
    if part.initial_lines:
        _drop_idle_initials(part, shrinker)
    lines = {*buffers.to_list(part.line), *[final.line for final in part.finals]}
    lines.update(part.pin_lines.values(), part.initial_lines.values())
    lines.discard(0)
    relaxed = sorted({trace.line[event] for event in piece.relaxed})
    return Core(part, piece.events(), sorted(lines), relaxed, shrinker.certain)


def _missing_widths(trace: Trace, core: Core) -> list[int]:
    """An operator for each location where, without one, `x := 256` would mean something else."""
    part = core.trace
    places = [
        *zip(part.location, part.line, strict=True),
        *part.initial_lines.items(),
        *((final.location, final.line) for final in part.finals),
    ]
    missing = {location for location, line in places if line in trace.narrowed_lines}
    missing -= {trace.location[event] for event in core.events if trace.operator[event]}
    operators: dict[int, int] = {}
    for event, operator in enumerate(buffers.to_list(trace.operator) if missing else ()):
        location = trace.location[event]
        if operator and location in missing:
            operators[location] = event
            if trace.kind[event] & WRITE:  # it can be relaxed, so it brings no sources along
                missing.remove(location)
    return list(operators.values())


def _drop_idle_pins(trace: Trace, part: Trace, shrinker: Shrinker) -> None:
    """A pin can go if the read's other possible sources are here already, and none would do."""
    for read in list(part.pin_lines):
        if not shrinker.has_time():
            return
        value = part.location[read], part.loaded[read]
        if count_writes(trace, *value) == count_writes(part, *value):
            source, part.pin[read] = part.pin[read], NO_SOURCE
            if shrinker.refute(part):
                del part.pin_lines[read]
            else:
                part.pin[read] = source


def _drop_idle_initials(part: Trace, shrinker: Shrinker) -> None:
    """An `init` line stays if something may have seen its value, or could see 0 without it."""
    seen: dict[int, set[tuple[int, bool]]] = {}
    for event in range(part.size):
        values = seen.setdefault(part.location[event], set())
        if part.kind[event] & READ:
            values.add((part.loaded[event], not part.kind[event] & DIFFERS))
    for final in part.finals:
        seen.setdefault(final.location, set()).add((final.value, True))
    stated, initial = part.initial_lines, part.initial
    part.initial_lines, part.initial = {}, buffers.longs(part.location_count)
    memoryview(part.initial)[:] = memoryview(initial)
    for location in sorted(seen.keys() & stated):
        was_seen, zero_was_seen = (
            any((value == candidate) == equal for value, equal in seen[location])
            for candidate in (initial[location], 0)
        )
        part.initial[location] = 0
        if initial[location] and (was_seen or (zero_was_seen and not shrinker.refute(part))):
            part.initial[location] = initial[location]
            part.initial_lines[location] = stated[location]

"""Part of a trace as a model takes it: without the fences that it ignores, or with halves."""

from collections.abc import Sequence
from typing import NamedTuple

from mmsat.buffers import to_list
from mmsat.model.syntax import Model
from mmsat.trace import Trace
from mmsat.trace.preparing import prepare


class Taken(NamedTuple):
    """`events` has, for each event of `trace`, the one of the whole trace that it is from."""

    trace: Trace
    events: Sequence[int]


def as_taken(model: Model, part: Trace, events: Sequence[int] | None = None) -> Taken:
    """`events` are those of the whole trace that `part` has; by default it is the whole."""
    events = range(part.size) if events is None else events
    prepared = prepare(part, model.architecture.ignored, model.architecture.splits)
    if prepared is None:
        return Taken(part, events)
    return Taken(prepared.trace, [events[origin] for origin in to_list(prepared.origins)])


def with_known_initials(trace: Trace) -> Trace:
    """The same events, with what they tell of memory that starts unknown."""
    if trace.transactional or not len(trace.unknown_initial):
        return trace
    prepared = prepare(trace, 0, False)
    return prepared.trace if prepared else trace


def starts_unknown(trace: Trace, location: int) -> bool:
    return len(trace.unknown_initial) > 0 and bool(trace.unknown_initial[location])


def may_start_with(trace: Trace, location: int, value: int) -> bool:
    return trace.initial[location] == value or starts_unknown(trace, location)

"""Remembers answers about small traces by their shape: a campaign fails in the same few ways."""

from collections.abc import Hashable
from typing import Any

from mmsat.buffers import Ints
from mmsat.kinds import INITIAL, NO_SOURCE, NOTIFY, READ, WRITE
from mmsat.model.relations import Step
from mmsat.model.syntax import Model
from mmsat.trace.columns import Trace

MAX_EVENTS = 24
MAX_SHAPES = 4096

_STAMPED = frozenset({Step.RT, Step.PO_RT})


class Memo:
    """What is stored must depend on nothing but the shape, or results would depend on history."""

    def __init__(self) -> None:
        self.known: dict[Hashable, Any] = {}

    def get(self, shape: Hashable) -> Any:
        return self.known.get(shape)

    def put(self, shape: Hashable, answer: Any) -> None:
        if len(self.known) >= MAX_SHAPES:
            self.known.clear()
        if shape is not None:
            self.known[shape] = answer


def shape_of(trace: Trace, model: Model) -> Hashable:
    """Equal for traces that differ only in names and values; `None` for a large or unusual one."""
    if trace.size + len(trace.finals) > MAX_EVENTS:
        return None
    if trace.transactional or trace.layout is not None or len(trace.unknown_initial):
        return None
    stamps = len(trace.begin) > 0 and not _STAMPED.isdisjoint(model.steps)
    shape: list[object] = [model, trace.size, stamps]
    for event in range(trace.size):
        kind, location = trace.kind[event], trace.location[event]
        shape.append(kind | trace.sort[event] << 8)
        shape.append(_first(trace.thread, trace.thread[event]))
        shape.append(_first(trace.location, location))
        shape.append(trace.pin[event] if len(trace.pin) else NO_SOURCE)
        if kind & READ:
            shape.append(_first_writer(trace, location, trace.loaded[event]))
        if kind & WRITE:
            shape.append(_first_writer(trace, location, trace.stored[event]))
        if kind & NOTIFY:
            shape += [trace.loaded[event], trace.stored[event]]
        if stamps:
            shape += [trace.begin[event], trace.end[event]]
    for row in range(len(trace.dependency) if model.axioms else 0):
        shape.append(
            (trace.dependency[row], trace.dependency_read[row], trace.dependency_event[row])
        )
    for final in trace.finals:
        shape.append(_first(trace.location, final.location))
        shape.append(_first_writer(trace, final.location, final.value))
    return tuple(shape)


def _first(column: Ints, item: int) -> int:
    for event in range(len(column)):
        if column[event] == item:
            return event
    return NO_SOURCE


def _first_writer(trace: Trace, location: int, value: int) -> int:
    if trace.initial[location] == value:
        return INITIAL
    for event in range(trace.size):
        here = trace.location[event] == location
        if here and trace.kind[event] & WRITE and trace.stored[event] == value:
            return event
    return NO_SOURCE

"""One event of a trace, as an object for callers in Python."""

from typing import TYPE_CHECKING, NamedTuple

from mmsat.kinds import ACCESS, DIFFERS, FENCE, NO_BEGIN, NO_END, NOTIFY, READ, SORT, WRITE
from mmsat.sorts import SORTS, word_for

if TYPE_CHECKING:
    from mmsat.trace.columns import Trace

UNRECORDED = "?"
_OPS = {READ: "read", WRITE: "write", ACCESS: "rmw", FENCE: "fence", READ | FENCE: "wait"}


class Event(NamedTuple):
    """A row of a trace's columns. What it lacks is `None`.

    Attributes:
        op: `read`, `write`, `rmw`, `fence`, `wait` or `notify`.
        loaded, stored: a number, or the text of another value: `"?"`, `"nil"` or a name.
        mark: as trace text spells it.
    """

    line: int
    thread: str
    op: str
    location: str | None
    loaded: int | str | None
    stored: int | str | None
    mark: str | None
    begin: int | None
    end: int | None


def event_at(trace: "Trace", index: int) -> Event:
    kind, location = trace.kind[index], trace.location[index]
    loaded: int | str | None = None
    stored: int | str | None = None
    if kind & NOTIFY:
        loaded, stored = trace.loaded[index], trace.stored[index]
    if kind & READ:
        loaded = UNRECORDED if is_unrecorded(kind) else _value(trace, trace.loaded[index])
    if kind & WRITE:
        stored = _value(trace, trace.stored[index])
    mark = SORTS[trace.sort[index]].mark
    begin, end = (trace.begin[index], trace.end[index]) if len(trace.begin) else (NO_BEGIN, NO_END)
    return Event(
        trace.line[index],
        trace.threads[trace.thread[index]],
        "notify" if kind & NOTIFY else _OPS[kind & SORT],
        trace.locations[location] if location >= 0 else None,
        loaded,
        stored,
        word_for(mark) if mark else None,
        None if begin == NO_BEGIN else begin,
        None if end == NO_END else end,
    )


def is_unrecorded(kind: int) -> bool:
    """Whether an event of this kind reads `?`."""
    return kind & (DIFFERS | FENCE) == DIFFERS


def _value(trace: "Trace", value: int) -> int | str:
    name = trace.value_names.get(value) if trace.value_names else None
    return name or ("nil" if value == trace.nil else value)

"""Writes traces and their events as trace text.

For people, a value is `named` as in its file. Text that is to be read back has its number instead,
and the name in a comment. Likewise, a dependency names a read's line for people, or else its label.
"""

from collections.abc import Container, Iterator
from typing import Any

from mmsat.formats.spelling import DEPENDENCIES, OPERATORS, WAIT_BITS, WAIT_RESULTS
from mmsat.kinds import (
    ACCESS,
    FENCE,
    INITIAL,
    NO_BEGIN,
    NO_END,
    NOTIFY,
    READ,
    SORT,
    UNCERTAIN,
    WRITE,
    Dependency,
    Operator,
)
from mmsat.sorts import SORTS, Pairing, word_for
from mmsat.trace import parts
from mmsat.trace.columns import Final, Trace

_LONGEST_NAME = 1000  # keeps a line within the limit
_MARKS = [word_for(sort.mark) if sort.mark else "" for sort in SORTS]


def value_text(trace: Trace, value: int, named: bool = True) -> str:
    if named and trace.value_names is not None and (name := trace.value_names.get(value)):
        return name
    return "nil" if value == trace.nil else str(value)


def event_text(trace: Trace, event: int) -> str:
    """The event's line, as in `0: x := 1 @ 5:9`."""
    return _event_line(trace, event, operation_text(trace, event))


def operation_text(trace: Trace, event: int) -> str:
    """The event without its thread and stamps, as in `x := 1 release`."""
    if not 0 <= event < trace.size:
        raise IndexError(f"no event {event} in {trace!r}")
    return _operation(trace, event, True) + _words_text(trace, event, True, ())


def words_of(trace: Trace, event: int, paired: Container[int]) -> dict[str, Any]:
    """The event's `builder.Words`. The reads in `paired` need no `reserved`."""
    words: dict[str, Any] = {}
    sort = trace.sort[event]
    if _MARKS[sort]:
        words["mark"] = _MARKS[sort]
    row = parts.first_dependency(trace, event)
    while row < len(trace.dependency) and trace.dependency_event[row] == event:
        words.setdefault(DEPENDENCIES[trace.dependency[row]], []).append(trace.dependency_read[row])
        row += 1
    if SORTS[sort].pairing is Pairing.RESERVED and "rmw" not in words and event not in paired:
        words["reserved"] = True
    return words


def _words_text(trace: Trace, event: int, named: bool, paired: Container[int]) -> str:
    if trace.sort[event] <= SORT and not len(trace.dependency):
        return ""
    text = ""
    for word, given in words_of(trace, event, paired).items():
        if isinstance(given, list):
            reads = [_label(trace, read, named) for read in given]
            text += f" {word}={','.join(reads)}"
        else:
            text += f" {given if word == 'mark' else word}"
    return text


def _label(trace: Trace, read: int, named: bool) -> str:
    return f"line{trace.line[read]}" if named else f"e{read}"


def _operation(trace: Trace, event: int, named: bool) -> str:
    kind = trace.kind[event]
    if trace.location[event] < 0:
        return "sync" if trace.sort[event] == FENCE else "fence"
    location = trace.locations[trace.location[event]]
    if kind & NOTIFY:
        return f"notify {location} {trace.stored[event]} -> {trace.loaded[event]}"
    loaded = value_text(trace, trace.loaded[event], named) if kind & READ else ""
    if kind & FENCE:
        return f"wait {location} {loaded} -> {WAIT_RESULTS[kind & WAIT_BITS]}"
    maybe = "maybe " if kind & UNCERTAIN else ""
    if len(trace.operator) and trace.operator[event]:
        return f"{maybe}{_operator_text(trace, event, named)} -> {loaded}"
    if not kind & WRITE:
        return f"{location} == {loaded}"
    write = f"{location} := {value_text(trace, trace.stored[event], named)}"
    if kind & ACCESS == ACCESS:
        return f"{maybe}{{ {location} == {loaded}; {write} }}"
    return maybe + write


def initial_text(trace: Trace, location: int, named: bool = True) -> str:
    value = value_text(trace, trace.initial[location], named)
    return f"init {trace.locations[location]} := {value}"


def final_text(trace: Trace, final: Final) -> str:
    return f"final {trace.locations[final.location]} == {value_text(trace, final.value)}"


def to_text(trace: Trace) -> str:
    """Text that parses back to an equivalent trace. It has no closing `check`."""
    return "".join([f"{line}\n" for line in text_lines(trace)])


def text_lines(trace: Trace) -> Iterator[str]:
    if trace.name:
        yield f"# {_on_one_line(trace.name)}"
    for location in stated_initials(trace):
        yield initial_text(trace, location, False) + _legend(trace, trace.initial[location])
    pins, paired = pinned(trace), paired_reads(trace)
    labelled = labelled_events(trace, pins)
    for event in range(trace.size):
        label = f"[e{event}] " if event in labelled else ""
        words = _words_text(trace, event, False, paired)
        line = _event_line(trace, event, label + _operation(trace, event, False) + words)
        if trace.value_names is not None:
            line += _legend(trace, trace.loaded[event], trace.stored[event])
        yield line
    if not trace.size:
        yield "0: sync @ 0:0  # changes nothing, but trace text needs an operation"
    for source, read in pins:
        yield f"init -> e{read}" if source == INITIAL else f"e{source} -> e{read}"
    for final in trace.finals:
        yield final_text(trace, final)


def stated_initials(trace: Trace) -> list[int]:
    """The locations in use whose initial value is stated, or is not 0."""
    used = {*memoryview(trace.location), *[final.location for final in trace.finals]} - {-1}
    return [at for at in sorted(used) if trace.initial[at] or at in trace.initial_lines]


def pinned(trace: Trace) -> list[tuple[int, int]]:
    """Each pin's source and read."""
    return [
        (source, read) for read, source in enumerate(memoryview(trace.pin)) if source >= INITIAL
    ]


def labelled_events(trace: Trace, pins: list[tuple[int, int]]) -> set[int]:
    return {*[event for pin in pins for event in pin], *memoryview(trace.dependency_read)}


def paired_reads(trace: Trace) -> set[int]:
    """The load-reserveds whose store-conditional is in the trace."""
    rows = zip(memoryview(trace.dependency), memoryview(trace.dependency_read), strict=True)
    return {read for dependency, read in rows if dependency == Dependency.RMW}


def names_of(trace: Trace, *values: int) -> dict[int, str]:
    """The names of those of `values` that have one."""
    if trace.value_names is None:
        return {}
    return {value: name for value in values if (name := trace.value_names.get(value))}


def _legend(trace: Trace, *values: int) -> str:
    names = [
        f"{value} is {name[:_LONGEST_NAME]}" for value, name in names_of(trace, *values).items()
    ]
    return f"  # {_on_one_line(', '.join(names))}" if names else ""


def _on_one_line(text: str) -> str:
    if text.isprintable():
        return text
    return "".join([letter if letter.isprintable() else " " for letter in text])


def _operator_text(trace: Trace, event: int, named: bool) -> str:
    location = trace.location[event]
    width = "" if trace.width[location] == 64 else str(trace.width[location])
    operands = value_text(trace, trace.operand[event], named)
    if trace.operator[event] == Operator.CMPXCHG:
        operands += f" {value_text(trace, trace.stored[event], named)}"
    return f"{OPERATORS[trace.operator[event]]}{width} {trace.locations[location]} {operands}"


def _event_line(trace: Trace, event: int, operation: str) -> str:
    line = f"{trace.threads[trace.thread[event]]}: {operation}"
    if not len(trace.begin):
        return line
    begin = "" if trace.begin[event] == NO_BEGIN else str(trace.begin[event])
    end = "" if trace.end[event] == NO_END else str(trace.end[event])
    return f"{line} @ {begin}:{end}" if begin or end else line

"""Writes traces and their events as trace text.

For people, a value is `named` as in its file. Text that is to be read back has its number instead,
and the name in a comment. Likewise, a dependency names a read's line for people, or else its label.
"""

from collections.abc import Iterator

from mmsat.buffers import Longs
from mmsat.formats import wholes
from mmsat.formats.spelling import OPERATORS, WAIT_BITS, WAIT_RESULTS
from mmsat.formats.statements import Links, Step, names_of, stamps, stated_initials, steps, words_of
from mmsat.kinds import ACCESS, FENCE, INITIAL, NOTIFY, READ, UNCERTAIN, WRITE, Operator
from mmsat.trace.columns import Final, Trace
from mmsat.trace.events import UNRECORDED, is_unrecorded

_LONGEST_NAME = 1000  # keeps a line within the limit
_OUTCOMES = ("commit", "abort", "maybe commit")


def value_text(trace: Trace, value: int, named: bool = True) -> str:
    if named and trace.value_names is not None and (name := trace.value_names.get(value)):
        return name
    return "nil" if value == trace.nil else str(value)


def event_text(trace: Trace, event: int) -> str:
    """The event's line, as in `0: x := 1 @ 5:9`."""
    return _line(trace, event, operation_text(trace, event), stamps(trace, event))


def operation_text(trace: Trace, event: int) -> str:
    """The event's whole access without its thread and stamps, as in `x := 1 release`."""
    if not 0 <= event < trace.size:
        raise IndexError(f"no event {event} in {trace!r}")
    events = wholes.events_of(trace, event)
    return _maybe(trace, event) + _operation(trace, events, True) + _words(trace, events, None)


def initial_text(trace: Trace, location: int, named: bool = True) -> str:
    if len(trace.unknown_initial) and trace.unknown_initial[location]:
        return f"init {UNRECORDED}"
    value = value_text(trace, trace.initial[location], named)
    return f"init {wholes.name(trace, location)} := {value}"


def final_text(trace: Trace, final: Final) -> str:
    return f"final {wholes.name(trace, final.location)} == {value_text(trace, final.value)}"


def to_text(trace: Trace) -> str:
    """Text that parses back to an equivalent trace. It has no closing `check`."""
    return "".join([f"{line}\n" for line in text_lines(trace)])


def text_lines(trace: Trace) -> Iterator[str]:
    if trace.name:
        yield f"# {_on_one_line(trace.name)}"
    if len(trace.unknown_initial):
        yield f"init {UNRECORDED}"
    for location in stated_initials(trace):
        yield initial_text(trace, location, False) + _legend(trace, trace.initial[location])
    links = Links(trace)
    for step in steps(trace):
        event = step.events.start
        if step.begins:
            yield _boundary(trace, event, "begin", "begin")
        yield _step_line(trace, step, links)
        if step.outcome is not None:
            yield _boundary(trace, event, _OUTCOMES[step.outcome], "end")
    if not trace.size:
        yield "0: sync @ 0:0  # changes nothing, but trace text needs an operation"
    for source, event in links.pins:
        yield f"init -> e{event}" if source == INITIAL else f"e{source} -> e{event}"
    for final in trace.finals:
        yield final_text(trace, final)


def _step_line(trace: Trace, step: Step, links: Links) -> str:
    event = step.events.start
    label = f"[e{event}] " if event in links.labelled else ""
    text = _operation(trace, step.events, False) + _words(trace, step.events, links)
    if step.enclosed:
        line = _line(trace, event, label + text, {})
    else:
        line = _line(trace, event, label + _maybe(trace, event) + text, stamps(trace, event))
    if trace.value_names is None:
        return line
    return line + _legend(trace, trace.loaded[event], trace.stored[event])


def _boundary(trace: Trace, event: int, word: str, side: str) -> str:
    given = stamps(trace, event)
    return _line(trace, event, word, {side: given[side]} if side in given else {})


def _maybe(trace: Trace, event: int) -> str:
    return "maybe " if trace.kind[event] & UNCERTAIN and trace.kind[event] & WRITE else ""


def _words(trace: Trace, events: range, links: Links | None) -> str:
    """Without `links` it is for people."""
    text = ""
    for word, given in words_of(trace, events, links).items():
        if isinstance(given, list):
            reads = [f"e{read}" if links else f"line{trace.line[read]}" for read in given]
            text += f" {word}={','.join(reads)}"
        else:
            text += f" {given if word == 'mark' else word}"
    return text


def _operation(trace: Trace, events: range, named: bool) -> str:
    event = events.start
    kind = trace.kind[event]
    if trace.location[event] < 0:
        return "sync" if trace.sort[event] == FENCE else "fence"
    location = wholes.place(trace, events)
    if kind & NOTIFY:
        return f"notify {location} {trace.stored[event]} -> {trace.loaded[event]}"
    loaded = UNRECORDED if is_unrecorded(kind) else _value(trace, trace.loaded, events, named)
    if kind & FENCE:
        return f"wait {location} {loaded} -> {WAIT_RESULTS[kind & WAIT_BITS]}"
    stored = _value(trace, trace.stored, events, named)
    if len(trace.operator) and (operator := trace.operator[event]):
        operands = _value(trace, trace.operand, events, named)
        operands += f" {stored}" if operator == Operator.CMPXCHG else ""
        width = wholes.width(trace, events) or ""
        return f"{OPERATORS[operator]}{width} {location} {operands} -> {loaded}"
    if kind & ACCESS == ACCESS:
        return f"{{ {location} == {loaded}; {location} := {stored} }}"
    return f"{location} == {loaded}" if kind & READ else f"{location} := {stored}"


def _value(trace: Trace, column: Longs, events: range, named: bool) -> str:
    return value_text(trace, wholes.value(trace, column, events), named)


def _line(trace: Trace, event: int, text: str, stamps: dict[str, int]) -> str:
    line = f"{trace.threads[trace.thread[event]]}: {text}"
    return f"{line} @ {stamps.get('begin', '')}:{stamps.get('end', '')}" if stamps else line


def _legend(trace: Trace, *values: int) -> str:
    names = [
        f"{value} is {name[:_LONGEST_NAME]}" for value, name in names_of(trace, *values).items()
    ]
    return f"  # {_on_one_line(', '.join(names))}" if names else ""


def _on_one_line(text: str) -> str:
    if text.isprintable():
        return text
    return "".join([letter if letter.isprintable() else " " for letter in text])

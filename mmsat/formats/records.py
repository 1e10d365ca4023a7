"""Writes a trace as the objects of JSON Lines."""

import json
from collections.abc import Iterator
from typing import Any

from mmsat.formats import wholes
from mmsat.formats.spelling import (
    ABORTED,
    JSONL_VERSION,
    OPERATORS,
    UNLEARNED,
    WAIT_BITS,
    WAIT_RESULTS,
)
from mmsat.formats.statements import Links, Step, names_of, stamps, stated_initials, steps, words_of
from mmsat.kinds import FENCE, INITIAL, NOTIFY, READ, UNCERTAIN, WRITE, Operator
from mmsat.trace import Trace
from mmsat.trace.events import UNRECORDED, is_unrecorded

Record = dict[str, Any]


def json_lines(trace: Trace) -> Iterator[str]:
    return map(json.dumps, _records(trace))


def _records(trace: Trace) -> Iterator[Record]:
    yield {"op": "trace", "version": JSONL_VERSION} | ({"name": trace.name} if trace.name else {})
    if len(trace.unknown_initial):
        yield {"op": "init", "value": UNRECORDED}
    for location in stated_initials(trace):
        value = _value(trace, trace.initial[location])
        yield {"op": "init", "location": wholes.name(trace, location), "value": value}
    links = Links(trace)
    for step in steps(trace):
        event = step.events.start
        if step.begins:
            yield _boundary(trace, event, "begin", "begin")
        yield _event(trace, step, links)
        if step.outcome is not None:
            end = _boundary(trace, event, "abort" if step.outcome == ABORTED else "commit", "end")
            yield end | ({"maybe": True} if step.outcome == UNLEARNED else {})
    if not trace.size:  # changes nothing, but a file needs an operation
        yield {"thread": 0, "op": "fence", "begin": 0, "end": 0}
    for source, read in links.pins:
        yield {"op": "pin", "source": "init" if source == INITIAL else source, "read": read}
    for final in trace.finals:
        value = _value(trace, final.value)
        yield {"op": "final", "location": wholes.name(trace, final.location), "value": value}


def _of_thread(trace: Trace, event: int, op: str) -> Record:
    thread = trace.threads[trace.thread[event]]
    return {"thread": int(thread) if thread.isascii() and thread.isdigit() else thread, "op": op}


def _boundary(trace: Trace, event: int, op: str, side: str) -> Record:
    given = stamps(trace, event)
    return _of_thread(trace, event, op) | ({side: given[side]} if side in given else {})


def _event(trace: Trace, step: Step, links: Links) -> Record:
    event = step.events.start
    record = _of_thread(trace, event, "fence")
    if trace.location[event] >= 0:
        record["location"] = wholes.place(trace, step.events)
        record.update(_operation(trace, step.events))
    if not step.enclosed:
        if trace.kind[event] & UNCERTAIN:
            record["maybe"] = True
        record.update(stamps(trace, event))
    record.update(words_of(trace, step.events, links))
    if event in links.labelled:
        record["label"] = event
    if names := names_of(trace, trace.loaded[event], trace.stored[event]):
        record["meta"] = names
    return record


def _operation(trace: Trace, events: range) -> Record:
    event = events.start
    kind = trace.kind[event]
    if kind & NOTIFY:
        return {"op": "notify", "count": trace.stored[event], "woke": trace.loaded[event]}
    loaded = _value(trace, wholes.value(trace, trace.loaded, events))
    old = UNRECORDED if is_unrecorded(kind) else loaded
    new = _value(trace, wholes.value(trace, trace.stored, events))
    if kind & FENCE:
        return {"op": "wait", "value": old, "result": WAIT_RESULTS[kind & WAIT_BITS]}
    if len(trace.operator) and trace.operator[event]:
        return _operator(trace, events, loaded, new)
    if not kind & WRITE:
        return {"op": "read", "value": old}
    return {"op": "rmw", "old": old, "new": new} if kind & READ else {"op": "write", "value": new}


def _operator(trace: Trace, events: range, old: int | None, new: int | None) -> Record:
    record: Record = {"op": OPERATORS[trace.operator[events.start]]}
    operand = _value(trace, wholes.value(trace, trace.operand, events))
    if trace.operator[events.start] == Operator.CMPXCHG:
        record.update(expected=operand, new=new, old=old)
    else:
        record.update(operand=operand, old=old)
    if width := wholes.width(trace, events):
        record["width"] = width
    return record


def _value(trace: Trace, value: int) -> int | None:
    return None if value == trace.nil else value

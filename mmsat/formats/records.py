"""Writes a trace as the objects of JSON Lines."""

import json
from collections.abc import Iterator
from typing import Any

from mmsat.formats.spelling import JSONL_VERSION, OPERATORS, WAIT_BITS, WAIT_RESULTS
from mmsat.formats.writer import (
    labelled_events,
    names_of,
    paired_reads,
    pinned,
    stated_initials,
    words_of,
)
from mmsat.kinds import FENCE, INITIAL, NO_BEGIN, NO_END, NOTIFY, READ, UNCERTAIN, WRITE, Operator
from mmsat.trace import Trace

Record = dict[str, Any]


def json_lines(trace: Trace) -> Iterator[str]:
    return map(json.dumps, _records(trace))


def _records(trace: Trace) -> Iterator[Record]:
    yield {"op": "trace", "version": JSONL_VERSION} | ({"name": trace.name} if trace.name else {})
    for location in stated_initials(trace):
        value = _value(trace, trace.initial[location])
        yield {"op": "init", "location": trace.locations[location], "value": value}
    pins, paired = pinned(trace), paired_reads(trace)
    labelled = labelled_events(trace, pins)
    for event in range(trace.size):
        record = _event(trace, event)
        record.update(words_of(trace, event, paired))
        if event in labelled:
            record["label"] = event
        if names := names_of(trace, trace.loaded[event], trace.stored[event]):
            record["meta"] = names
        yield record
    if not trace.size:  # changes nothing, but a file needs an operation
        yield {"thread": 0, "op": "fence", "begin": 0, "end": 0}
    for source, read in pins:
        yield {"op": "pin", "source": "init" if source == INITIAL else source, "read": read}
    for final in trace.finals:
        value = _value(trace, final.value)
        yield {"op": "final", "location": trace.locations[final.location], "value": value}


def _event(trace: Trace, event: int) -> Record:
    thread = trace.threads[trace.thread[event]]
    is_number = thread.isascii() and thread.isdigit()
    record: Record = {"thread": int(thread) if is_number else thread, "op": "fence"}
    if trace.location[event] >= 0:
        record["location"] = trace.locations[trace.location[event]]
        record.update(_operation(trace, event))
    if trace.kind[event] & UNCERTAIN:
        record["maybe"] = True
    if len(trace.begin) and trace.begin[event] != NO_BEGIN:
        record["begin"] = trace.begin[event]
    if len(trace.end) and trace.end[event] != NO_END:
        record["end"] = trace.end[event]
    return record


def _operation(trace: Trace, event: int) -> Record:
    kind = trace.kind[event]
    if kind & NOTIFY:
        return {"op": "notify", "count": trace.stored[event], "woke": trace.loaded[event]}
    old, new = _value(trace, trace.loaded[event]), _value(trace, trace.stored[event])
    if kind & FENCE:
        return {"op": "wait", "value": old, "result": WAIT_RESULTS[kind & WAIT_BITS]}
    if len(trace.operator) and trace.operator[event]:
        return _operator(trace, event, old, new)
    if not kind & WRITE:
        return {"op": "read", "value": old}
    return {"op": "rmw", "old": old, "new": new} if kind & READ else {"op": "write", "value": new}


def _operator(trace: Trace, event: int, old: int | None, new: int | None) -> Record:
    record: Record = {"op": OPERATORS[trace.operator[event]]}
    operand = _value(trace, trace.operand[event])
    if trace.operator[event] == Operator.CMPXCHG:
        record.update(expected=operand, new=new, old=old)
    else:
        record.update(operand=operand, old=old)
    if trace.width[trace.location[event]] != 64:
        record["width"] = trace.width[trace.location[event]]
    return record


def _value(trace: Trace, value: int) -> int | None:
    return None if value == trace.nil else value

"""Axe's rule that a trace may only read, or end with, a value that it writes."""

from mmsat.errors import InputError
from mmsat.formats.numbering import Numbering
from mmsat.kinds import DIFFERS, READ, UNCERTAIN, WRITE
from mmsat.trace.columns import Trace


def refuse_unwritten(trace: Trace) -> int:
    values, pairs = Numbering(), Numbering()
    for location in range(trace.location_count):
        pairs.of_number(_pair(values, location, trace.initial[location]))
    for event in range(trace.size):
        if trace.kind[event] & WRITE:
            pairs.of_number(_pair(values, trace.location[event], trace.stored[event]))
    for event in range(trace.size):
        if trace.kind[event] & (READ | UNCERTAIN | DIFFERS) == READ:
            pair = _pair(values, trace.location[event], trace.loaded[event])
            if pairs.find_number(pair) < 0:
                raise _error(trace, trace.line[event])
    for final in trace.finals:
        if pairs.find_number(_pair(values, final.location, final.value)) < 0:
            raise _error(trace, final.line)
    return 0


def _pair(values: Numbering, location: int, value: int) -> int:
    return location << 32 | values.of_number(value)


def _error(trace: Trace, line: int) -> InputError:
    reason = "found a value that nobody wrote there, expected a load to have a corresponding store"
    return InputError(reason, trace.file, line, 1)

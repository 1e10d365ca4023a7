"""Refuses a history whose registers seem to start as something other than nil.

Many stores answer 0 or "" for a key that was never written. Judged as starting from nil, all their
histories would be inconsistent; judged as starting from 0, a store that invents a 0 would pass.
"""

from mmsat import buffers
from mmsat.errors import InputError
from mmsat.formats.draft import Draft
from mmsat.formats.writer import value_text
from mmsat.kinds import NONE, READ, UNCERTAIN, WRITE
from mmsat.trace.columns import Trace

_BLANK_STRINGS = (b'""', b'"0"')


def refuse_if_in_doubt(draft: Draft, trace: Trace) -> int:
    nil = trace.nil or 0
    for event in range(trace.size):
        if _surely_reads(trace, event, nil):
            return 0
    for value in _blank_values(draft):
        read = _read_too_early(trace, value)
        if read != NONE:
            import shlex

            text = value_text(trace, value)
            reason = (
                f"found a read of {text} before any write of it, and no read of nil, expected "
                f"--initial {shlex.quote(text)} if registers start so, or else --initial nil"
            )
            raise InputError(reason, trace.file, trace.line[read], 1)
    return 0


def _blank_values(draft: Draft) -> list[int]:
    values = [0]
    for name in _BLANK_STRINGS if draft.value_names is not None else ():
        index = draft.names().find_word(name, 0, len(name))
        if index >= 0:
            values.append(draft.first_name + index)
    return values


def _read_too_early(trace: Trace, value: int) -> int:
    """A read of `value` that no write of it can precede, or `NONE`."""
    stamped = len(trace.begin) > 0
    first = buffers.ints(trace.location_count, NONE)
    several_threads = buffers.octets(trace.location_count)
    for event in range(trace.size):
        kept = trace.kind[event] & READ != 0 and trace.loaded[event] == value
        if trace.kind[event] & WRITE and trace.stored[event] == value and not kept:
            location = trace.location[event]
            write = first[location]
            if write != NONE and trace.thread[write] != trace.thread[event]:
                several_threads[location] = True
            if write == NONE or (stamped and trace.begin[event] < trace.begin[write]):
                first[location] = event
    for read in range(trace.size):
        if _surely_reads(trace, read, value):
            location = trace.location[read]
            write = first[location]
            if write == NONE or (stamped and trace.begin[write] > trace.end[read]):
                return read
            only_own = trace.thread[write] == trace.thread[read] and not several_threads[location]
            if only_own and write > read:
                return read
    return NONE


def _surely_reads(trace: Trace, event: int, value: int) -> bool:
    return trace.kind[event] & (READ | UNCERTAIN) == READ and trace.loaded[event] == value

"""A trace as one architecture takes it: without what it ignores, and with updates in halves."""

from typing import NamedTuple

from mmsat import buffers
from mmsat.buffers import Bytes, Ints, Stack
from mmsat.kinds import ACCESS, NO_SOURCE, NONE, READ, WRITE, Dependency
from mmsat.sorts import NUMBERS, SORTS, UPDATES, Pairing
from mmsat.trace import parts
from mmsat.trace.columns import Trace

ADDR, DATA, CTRL, RMW = Dependency.ADDR, Dependency.DATA, Dependency.CTRL, Dependency.RMW

# By the sort of a read-modify-write, those of its halves.
_halves = buffers.octets(2 * len(SORTS))
for _sort, _number in NUMBERS.items():
    for _place, _kind in enumerate((READ, WRITE) if _sort.kind == ACCESS else ()):
        _halves[2 * _number + _place] = NUMBERS.get(
            _sort._replace(kind=_kind, pairing=Pairing.HALF), 0
        )


class Prepared(NamedTuple):
    """`origins` has, for each event of `trace`, the event that it was made from."""

    trace: Trace
    origins: Ints


def prepare(trace: Trace, ignored: int, splits: bool) -> Prepared | None:
    """None if there is nothing to change. `ignored` are sorts of fence."""
    if not trace.sorts & (ignored | (UPDATES if splits else 0)):
        return None
    origins = Stack(trace.size + 16)
    first = buffers.ints(trace.size + 1, 0)  # by event, the first that is made from it or later
    for event in range(trace.size):
        first[event] = origins.size
        if not ignored >> trace.sort[event] & 1:
            origins.push(event)
        if splits and trace.kind[event] & ACCESS == ACCESS:
            origins.push(event)
    first[trace.size] = origins.size
    made = parts.repeat(trace, origins.used())
    sort = made.sort
    for event in range(trace.size):
        if first[event + 1] - first[event] == 2:
            _split(made, first[event], sort)
    if len(trace.pin):
        _move_pins(trace, made, first)
    _move_dependencies(trace, made, first, sort)
    return Prepared(made, origins.used())


def _split(made: Trace, read: int, sort: Bytes) -> int:
    made.kind[read], made.kind[read + 1] = READ, WRITE
    made.stored[read] = made.loaded[read + 1] = 0
    sort[read], sort[read + 1] = _halves[2 * sort[read]], _halves[2 * sort[read] + 1]
    if len(made.operator):
        made.operator[read] = made.operator[read + 1] = 0
    return 0


def _move_pins(trace: Trace, made: Trace, first: Ints) -> int:
    made.pin = buffers.ints(made.size, NO_SOURCE)
    for read in range(trace.size):
        source = trace.pin[read]
        if source != NO_SOURCE:
            made.pin[first[read]] = first[source + 1] - 1 if source >= 0 else source
    made.pin_lines = {first[read]: line for read, line in trace.pin_lines.items()}
    return 0


def _move_dependencies(trace: Trace, made: Trace, first: Ints, sort: Bytes) -> int:
    """An address serves both halves. A branch before an ignored fence passes to the next event."""
    rows = Stack(3 * len(trace.dependency) + 16)  # kind, read and event
    passed = Stack(0)  # pairs: such a branch's read, and the pair before it in its thread
    latest = buffers.ints(trace.thread_count, NONE)
    row = 0
    for event in range(trace.size):
        start, count, thread = first[event], first[event + 1] - first[event], trace.thread[event]
        end = row
        while end < len(trace.dependency) and trace.dependency_event[end] == event:
            end += 1
        while count and latest[thread] != NONE:
            _add(rows, CTRL, passed.items[latest[thread]], start)
            latest[thread] = passed.items[latest[thread] + 1]
        for half in range(max(count, 1)):
            for each in range(row, end):
                kind, read = trace.dependency[each], first[trace.dependency_read[each]]
                if first[trace.dependency_read[each] + 1] == read or (not count and kind != CTRL):
                    continue  # to or from an ignored relay
                if not count:
                    earlier, latest[thread] = latest[thread], passed.push(read)
                    passed.push(earlier)
                elif kind == ADDR or half == (0 if kind == CTRL else count - 1):
                    _add(rows, kind, read, start + half)
        if count == 2:
            _add(rows, RMW, start, start + 1)
        row = end
    kinds = buffers.octets(rows.size // 3)
    reads, events = buffers.ints(len(kinds), 0), buffers.ints(len(kinds), 0)
    for row in range(len(kinds)):
        kinds[row] = rows.items[3 * row]
        reads[row], events[row] = rows.items[3 * row + 1], rows.items[3 * row + 2]
    made.annotate(sort, kinds, reads, events)
    return 0


def _add(rows: Stack, kind: int, read: int, event: int) -> int:
    rows.push(kind)
    rows.push(read)
    return rows.push(event)

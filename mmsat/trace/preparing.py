"""A trace as backends take it for one architecture.

Transactions are reduced, ignored fences are left out, updates may be split in halves, and unknown
initial values are fixed where they can be.
"""

from copy import copy
from typing import NamedTuple

from mmsat import buffers
from mmsat.buffers import Bytes, Ints, Stack
from mmsat.kinds import ACCESS, DIFFERS, NO_SOURCE, NONE, READ, WRITE, Dependency
from mmsat.sorts import NUMBERS, SORTS, UPDATES, Pairing
from mmsat.trace import parts, transactions
from mmsat.trace.columns import Trace
from mmsat.trace.unknowns import Initials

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
    made, origins = trace, buffers.ints(0, 0)
    if trace.transactional:
        kept = Stack(trace.size)
        made, origins = transactions.reduced(trace, kept), kept.used()
    if made.sorts & (ignored | (UPDATES if splits else 0)):
        kept = Stack(made.size + 16)
        made = _resorted(made, ignored, splits, kept)
        origins = buffers.gather(origins, kept.used()) if trace.transactional else kept.used()
    if len(made.unknown_initial):
        if made is trace:
            made, origins = copy(trace), buffers.ints(trace.size, 0)
            for event in range(trace.size):
                origins[event] = event
        Initials(made).fix()
    return None if made is trace else Prepared(made, origins)


def _resorted(trace: Trace, ignored: int, splits: bool, origins: Stack) -> Trace:
    """The reads of a sized update come first, and then its writes, as a group of their own."""
    first = buffers.ints(trace.size, NONE)  # by event, what is made from it
    last = buffers.ints(trace.size, NONE)
    for event in range(trace.size):
        if ignored >> trace.sort[event] & 1:
            continue
        first[event] = last[event] = origins.push(event)
        start = trace.group[event] if len(trace.group) else event
        if splits and _ends_update(trace, event, start):
            for update in range(start, event + 1):
                if trace.kind[update] & ACCESS == ACCESS:
                    last[update] = origins.push(update)
    made = parts.repeat(trace, origins.used())
    sort = made.sort
    for event in range(trace.size):
        if first[event] != last[event]:
            _split(made, first[event], last[event], sort)
    if len(trace.pin):
        _move_pins(trace, made, first, last)
    _move_dependencies(trace, made, first, last, sort)
    return made


def _ends_update(trace: Trace, event: int, start: int) -> bool:
    if trace.transactional or not len(trace.group):
        return trace.kind[event] & ACCESS == ACCESS
    return event + 1 == trace.size or trace.group[event + 1] != start


def _split(made: Trace, read: int, write: int, sort: Bytes) -> int:
    made.kind[read], made.kind[write] = READ | made.kind[read] & DIFFERS, WRITE
    made.stored[read] = made.loaded[write] = 0
    sort[read], sort[write] = _halves[2 * sort[read]], _halves[2 * sort[read] + 1]
    if len(made.operator):
        made.operator[read] = made.operator[write] = 0
    if len(made.group):
        follows = made.group[write - 1] > read  # another write half of the same update
        made.group[write] = made.group[write - 1] if follows else write
    return 0


def _move_pins(trace: Trace, made: Trace, first: Ints, last: Ints) -> int:
    made.pin = buffers.ints(made.size, NO_SOURCE)
    for event in range(trace.size):
        source = trace.pin[event]
        if source != NO_SOURCE:
            made.pin[first[event]] = last[source] if source >= 0 else source
    made.pin_lines = {first[event]: line for event, line in trace.pin_lines.items()}
    return 0


def _move_dependencies(trace: Trace, made: Trace, first: Ints, last: Ints, sort: Bytes) -> int:
    """An address serves both halves. A branch before an ignored fence passes to the next event."""
    rows = Stack(3 * len(trace.dependency) + 16)  # kind, read and event
    passed = Stack(0)  # pairs: such a branch's read, and the pair before it in its thread
    latest = buffers.ints(trace.thread_count, NONE)
    row = 0
    for event in range(trace.size):
        start, end, thread = first[event], last[event], trace.thread[event]
        while start != NONE and latest[thread] != NONE:
            _add(rows, CTRL, passed.items[latest[thread]], start)
            latest[thread] = passed.items[latest[thread] + 1]
        while row < len(trace.dependency) and trace.dependency_event[row] == event:
            kind, read = trace.dependency[row], first[trace.dependency_read[row]]
            row += 1
            if read == NONE or (start == NONE and kind != CTRL):
                continue  # to or from an ignored relay
            if start == NONE:
                earlier, latest[thread] = latest[thread], passed.push(read)
                passed.push(earlier)
                continue
            _add(rows, kind, read, start if kind == CTRL else end)
            if kind == ADDR and start != end:
                _add(rows, kind, read, start)
        if start != end:
            _add(rows, RMW, start, end)
    return _annotate(made, sort, rows)


def _annotate(made: Trace, sort: Bytes, rows: Stack) -> int:
    """Sorts the rows by event, by counting."""
    count = rows.size // 3
    places = buffers.ints(made.size + 1, 0)
    for row in range(count):
        places[rows.items[3 * row + 2] + 1] += 1
    for event in range(made.size if count else 0):
        places[event + 1] += places[event]
    kinds, reads, events = buffers.octets(count), buffers.ints(count, 0), buffers.ints(count, 0)
    for row in range(count):
        event = rows.items[3 * row + 2]
        at = places[event]
        places[event] += 1
        kinds[at], reads[at], events[at] = rows.items[3 * row], rows.items[3 * row + 1], event
    made.annotate(sort, kinds, reads, events)
    return 0


def _add(rows: Stack, kind: int, read: int, event: int) -> int:
    rows.push(kind)
    rows.push(read)
    return rows.push(event)

"""Makes a trace from NumPy columns, checking and copying every row."""

from collections.abc import Mapping
from typing import Any

import numpy

from mmsat import buffers
from mmsat.buffers import Longs
from mmsat.errors import InputError
from mmsat.formats import names, transactions
from mmsat.formats.builder import Builder
from mmsat.formats.draft import LOADED, RESERVED, STORED, Draft
from mmsat.formats.limits import MAX_EVENTS, too_many
from mmsat.formats.spelling import WAIT_RESULTS
from mmsat.kinds import (
    ACCESS,
    DIFFERS,
    FENCE,
    INITIAL,
    NO_BEGIN,
    NO_END,
    NO_SOURCE,
    NOTIFY,
    READ,
    UNCERTAIN,
    WRITE,
    Dependency,
    Mark,
    Operator,
)
from mmsat.trace.columns import Trace

CMPXCHG = Operator.CMPXCHG
_MARKS, _DEPENDENCIES = len(Mark), len(Dependency)
_BLOCK_ROWS = 1 << 13  # widened a block at a time, the columns take no fresh memory
_REQUIRED = ("kind", "thread", "location", "loaded", "stored")
_MAY_WRAP = (*_REQUIRED[1:], "operand", "loaded_high", "stored_high", "transaction")

_is_kind = buffers.octets(256)
_is_kind[FENCE] = _is_kind[FENCE | NOTIFY] = True
for _kind in (READ, WRITE, ACCESS, READ | DIFFERS, ACCESS | DIFFERS):
    _is_kind[_kind] = _is_kind[_kind | UNCERTAIN] = True
for _kind in WAIT_RESULTS:
    _is_kind[READ | FENCE | _kind] = True


def from_arrays(
    columns: Mapping[str, Any],
    dependencies: Any,
    initial: Mapping[int, int],
    finals: Mapping[int, int],
    name: str | None,
    unknown_initial: bool,
) -> Trace:
    """See `Trace.from_arrays`. A column that is `None` is absent."""
    builder = Builder(name)
    draft = builder._draft
    size = numpy.size(columns["kind"])
    if size > MAX_EVENTS:
        raise too_many("events", MAX_EVENTS, None)
    given = {key: _column(key, column, size) for key, column in columns.items()}
    draft.expected = size
    draft.starts_unknown = unknown_initial
    try:
        for start in range(0, size, _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            _add_block(draft, {key: _widened(array[rows]) for key, array in given.items()})
        if len(given["transaction"]):
            transactions.enclose(draft, _widened(given["transaction"]), _widened(given["aborted"]))
        elif len(given["aborted"]):
            raise InputError("found aborted alone, expected it with transaction")
        _add_pins(draft, _widened(given["pin"]))
        if dependencies is not None:
            _add_dependencies(draft, _by_event(dependencies))
        builder.line = size + 1
        for address, value in initial.items():
            builder.init(address, value)
        for address, value in finals.items():
            builder.final(address, value)
        return builder._finish(draft, False)
    except InputError as error:
        place = f"index {error.line - 1}: " if 0 < error.line <= size else ""
        raise InputError(place + error.reason) from None


def _column(key: str, column: Any, size: int) -> Any:
    """`column` as an array of integers; empty if it is optional and absent."""
    if column is None and key not in _REQUIRED:
        return numpy.zeros(0, numpy.longlong)
    array = numpy.asarray(column)
    if array.shape != (size,):
        raise InputError(f"found the shape {array.shape} for {key}, expected ({size},)")
    if not size:
        return array.astype(numpy.longlong)
    if array.dtype.kind not in ("biu" if key in ("reserved", "aborted") else "iu"):
        raise InputError(f"found {array.dtype} in {key}, expected integers of one 64-bit type")
    if key not in _MAY_WRAP and array.dtype.kind == "u" and int(array.max()) > NO_END:
        raise InputError(f"found {array.max()} in {key}, expected numbers below 2^63")
    return array


def _by_event(dependencies: Any) -> Any:
    """The rows in the order of their events, end to end."""
    try:
        rows = numpy.asarray(dependencies)
    except ValueError:
        raise InputError("found rows of several lengths in dependencies, expected 3") from None
    if rows.shape[1:] != (3,) and rows.shape != (0,):
        raise InputError(f"found the shape {rows.shape} for dependencies, expected (n, 3)")
    rows = _widened(_column("dependencies", rows.ravel(), rows.size)).reshape(-1, 3)
    return rows[numpy.argsort(rows[:, 2], kind="stable")].ravel()


def _widened(array: Any) -> Any:
    return numpy.ascontiguousarray(array, numpy.longlong)


def _add_block(draft: Draft, rows: Mapping[str, Any]) -> int:
    start = draft.size
    _add_events(
        draft, rows["kind"], rows["thread"], rows["location"], rows["loaded"], rows["stored"]
    )
    _add_stamps(draft, start, rows["begin"], rows["end"])
    _add_sizes(draft, start, rows["size"], rows["loaded_high"], rows["stored_high"])
    _add_marks(draft, start, rows["mark"], rows["reserved"])
    return _add_operators(draft, start, rows["operator"], rows["width"], rows["operand"])


def _add_events(
    draft: Draft, kinds: Longs, threads: Longs, addresses: Longs, loaded: Longs, stored: Longs
) -> int:
    for row in range(len(kinds)):
        draft.at_line = draft.size + 1
        kind = kinds[row]
        if not 0 <= kind < 256 or not _is_kind[kind]:
            raise draft.error(
                f"found the kind {kind}, expected one from mmsat.kinds", draft.at_line
            )
        thread = names.numbered_thread(draft, threads[row])
        location = -1 if kind == FENCE else names.address(draft, addresses[row], names.DECIMAL)
        recorded = kind & (READ | NOTIFY) and kind & (DIFFERS | FENCE) != DIFFERS
        old = loaded[row] if recorded else 0
        if kind & NOTIFY and old < 0:
            raise draft.error(f"found {old}, expected the number of threads woken", draft.at_line)
        draft.add(kind, thread, location, old, stored[row] if kind & (WRITE | NOTIFY) else 0)
    return 0


def _add_stamps(draft: Draft, start: int, begins: Longs, ends: Longs) -> int:
    for row in range(max(len(begins), len(ends))):
        draft.at_line = start + row + 1
        begin = begins[row] if len(begins) else NO_BEGIN
        draft.set_stamps(start + row, begin, ends[row] if len(ends) else NO_END)
    return 0


def _add_sizes(draft: Draft, start: int, sizes: Longs, loaded: Longs, stored: Longs) -> int:
    for row in range(len(sizes)):
        event, size = start + row, sizes[row]
        if not size or draft.kind[event] == FENCE:
            continue
        if not 0 < size <= 16 or size & (size - 1):
            raise draft.error(f"found {size}, expected a size of 1, 2, 4, 8 or 16 bytes", event + 1)
        draft.set_size(event, size)
        if size == 16 and len(loaded) and draft.kind[event] & READ:
            draft.high_halves[event, LOADED] = loaded[row]
        if size == 16 and len(stored) and draft.kind[event] & WRITE:
            draft.high_halves[event, STORED] = stored[row]
    return 0


def _add_marks(draft: Draft, start: int, marks: Longs, reserved: Longs) -> int:
    for row in range(len(marks)):
        if not 0 <= marks[row] < _MARKS:
            raise draft.error(f"found the mark {marks[row]}, expected a Mark", start + row + 1)
        draft.set_mark(start + row, marks[row])
    for row in range(len(reserved)):
        if reserved[row]:
            draft.set_mark(start + row, RESERVED)
    return 0


def _add_dependencies(draft: Draft, rows: Longs) -> int:
    for at in range(0, len(rows), 3):
        kind, read, event = rows[at], rows[at + 1], rows[at + 2]
        if not (0 <= kind < _DEPENDENCIES and 0 <= read < draft.size and 0 <= event < draft.size):
            found = f"({kind}, {read}, {event}) in dependencies"
            raise InputError(f"found {found}, expected a Dependency and the indices of two events")
        draft.add_dependency(kind, read, event)
    return 0


def _add_operators(
    draft: Draft, start: int, operators: Longs, widths: Longs, operands: Longs
) -> int:
    if len(operators) != len(operands) or len(widths) > len(operators):
        raise InputError("expected operator and operand together, and width only with them")
    for row in range(len(operators)):
        event, operator = start + row, operators[row]
        if not operator:
            continue
        if not 0 < operator <= CMPXCHG or draft.kind[event] & (ACCESS | DIFFERS) != ACCESS:
            reason = f"found the operator {operator}, expected an Operator on a READ | WRITE event"
            raise draft.error(reason, event + 1)
        width = widths[row] if len(widths) else 0
        if width not in (0, 8, 16, 32, 64):
            raise draft.error(f"found {width}, expected a width of 8, 16, 32 or 64", event + 1)
        draft.set_operator(event, operator, width, operands[row])
    return 0


def _add_pins(draft: Draft, pins: Longs) -> int:
    for row in range(len(pins)):
        source = pins[row]
        if source == NO_SOURCE:
            continue
        if not INITIAL <= source < draft.size:
            reason = f"found the pin {source}, expected an index, INITIAL or NO_SOURCE"
            raise draft.error(reason, row + 1)
        draft.at_line = row + 1
        draft.add_pin(source, row)
    return 0

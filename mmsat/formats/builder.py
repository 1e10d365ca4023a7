"""Makes a trace from calls, for tools that produce events one at a time."""

from collections.abc import Iterable, Mapping
from operator import index
from typing import Any, Literal, TypedDict, Unpack

from mmsat.errors import InputError
from mmsat.formats import bits, names, rules, transactions
from mmsat.formats.cursor import Cursor
from mmsat.formats.draft import LOADED, OPERAND, RESERVED, STORED, Draft
from mmsat.formats.limits import LARGEST, LARGEST_WIDE, SMALLEST, SMALLEST_WIDE, LimitError
from mmsat.formats.source import NO_OPERATION, quote
from mmsat.formats.spelling import (
    ABORTED,
    COMMITTED,
    DEPENDENCIES,
    MARKS,
    OPERATORS,
    SIZES,
    UNLEARNED,
    WAIT_RESULTS,
    WIDTHS,
    Initial,
)
from mmsat.kinds import (
    DIFFERS,
    FENCE,
    INITIAL,
    NO_BEGIN,
    NO_END,
    NOTIFY,
    READ,
    UNCERTAIN,
    WRITE,
    Operator,
)
from mmsat.trace.columns import Trace
from mmsat.trace.events import UNRECORDED
from mmsat.trace.wording import Wording

Name = int | str
Value = int | None
Loaded = Value | Literal["?"]
Stamp = int | None
Events = int | Iterable[int]

_WAITS = {result: kind for kind, result in WAIT_RESULTS.items()}
_ARITHMETIC = {OPERATORS[operator]: operator for operator in range(Operator.ADD, Operator.CMPXCHG)}


class Words(TypedDict, total=False):
    """What may follow an operation in trace text. A dependency names the indices of reads.

    `size` is the bytes of an access to an address: 4 makes `16` into `"M32[16]"`.
    """

    size: int | None
    mark: str | None
    reserved: bool
    addr: Events | None
    data: Events | None
    ctrl: Events | None
    rmw: Events | None


class Builder:
    """Collects events in each thread's program order; `build` returns the trace.

    A thread is a number or a name, and a location an address or a name, as in trace text. A value
    of `None` is nil, and `read` and `rmw` may have read `"?"`. `begin` and `end` are stamps, and
    `maybe` makes an event uncertain. Methods that add an event take `Words`, and return its index,
    for those and for `pin`. A call that raises `InputError` adds nothing. A location without `init`
    starts as `initial`, or as 0.

    Attributes:
        line: the label that results will use for whatever is added next. It counts from 1.
    """

    def __init__(
        self,
        name: str | None = None,
        file: str | None = None,
        initial: Initial = None,
        wording: Wording | None = None,
    ) -> None:
        self.line = 1
        self._draft = Draft(file, 0, initial)
        self._draft.name = name
        self._draft.wording = wording
        self._threads: dict[str, int] = {}
        self._locations: dict[str, tuple[int, int]] = {}
        self._size = 0

    def read(
        self,
        thread: Name,
        location: Name,
        value: Loaded,
        begin: Stamp = None,
        end: Stamp = None,
        **words: Unpack[Words],
    ) -> int:
        return self._add(_reading(value), thread, location, value, 0, begin, end, words)

    def write(
        self,
        thread: Name,
        location: Name,
        value: Value,
        begin: Stamp = None,
        end: Stamp = None,
        maybe: bool = False,
        **words: Unpack[Words],
    ) -> int:
        return self._add(_writing(0, maybe), thread, location, 0, value, begin, end, words)

    def fence(
        self, thread: Name, begin: Stamp = None, end: Stamp = None, **words: Unpack[Words]
    ) -> int:
        return self._add(FENCE, thread, -1, 0, 0, begin, end, words)

    def rmw(
        self,
        thread: Name,
        location: Name,
        old: Loaded,
        new: Value,
        begin: Stamp = None,
        end: Stamp = None,
        maybe: bool = False,
        **words: Unpack[Words],
    ) -> int:
        """An atomic read-modify-write that read `old` and wrote `new`."""
        kind = _writing(_reading(old), maybe)
        return self._add(kind, thread, location, old, new, begin, end, words)

    def operate(
        self,
        thread: Name,
        operator: str,
        location: Name,
        operand: Value,
        old: Value,
        width: int | None = None,
        begin: Stamp = None,
        end: Stamp = None,
        maybe: bool = False,
        **words: Unpack[Words],
    ) -> int:
        """An `add`, `sub`, `and`, `or`, `xor` or `xchg` that returned `old`."""
        code, size = self._choice(operator, _ARITHMETIC), self._width(width)
        number = self._value(operand)
        event = self._add(_writing(READ, maybe), thread, location, old, 0, begin, end, words)
        return self._spell(event, code, size, number, operand is None)

    def cmpxchg(
        self,
        thread: Name,
        location: Name,
        expected: Value,
        new: Value,
        old: Value,
        width: int | None = None,
        begin: Stamp = None,
        end: Stamp = None,
        maybe: bool = False,
        **words: Unpack[Words],
    ) -> int:
        """A compare-exchange that returned `old`; it wrote `new` if that was `expected`."""
        size, number = self._width(width), self._value(expected)
        event = self._add(_writing(READ, maybe), thread, location, old, new, begin, end, words)
        return self._spell(event, Operator.CMPXCHG, size, number, expected is None)

    def wait(
        self,
        thread: Name,
        location: Name,
        value: Value,
        result: str,
        begin: Stamp = None,
        end: Stamp = None,
        width: int | None = None,
        **words: Unpack[Words],
    ) -> int:
        """A wait whose `result` was `ok`, `not-equal`, `timed-out` or `blocked`."""
        kind, size = READ | FENCE | self._choice(result, _WAITS), self._width(width)
        event = self._add(kind, thread, location, value, 0, begin, end, words)
        return self._spell(event, Operator.NONE, size, 0, False) if size else event

    def notify(
        self,
        thread: Name,
        location: Name,
        count: int,
        woke: int,
        begin: Stamp = None,
        end: Stamp = None,
        **words: Unpack[Words],
    ) -> int:
        """A notify of at most `count` threads."""
        count = self._integer(count, "the most threads to wake", SMALLEST, LARGEST)
        woke = self._integer(woke, "the number of threads woken", 0, NO_END)
        return self._add(NOTIFY | FENCE, thread, location, woke, count, begin, end, words)

    def begin(self, thread: Name, begin: Stamp = None) -> None:
        """Begin a transaction, which has the thread's events until `commit` or `abort`."""
        self._next_line()
        stamp = self._stamp(begin, NO_BEGIN)
        transactions.begin(self._draft, self._thread(thread), stamp)
        self.line += 1

    def commit(self, thread: Name, end: Stamp = None, maybe: bool = False) -> None:
        self._end(thread, UNLEARNED if maybe else COMMITTED, end)

    def abort(self, thread: Name, end: Stamp = None) -> None:
        self._end(thread, ABORTED, end)

    def init(self, location: Name, value: Value, size: int | None = None) -> None:
        place, number = self._statement(location, value, size)
        self._draft.add_initial(place, number, self._size)
        self.line += 1

    def init_unknown(self) -> None:
        """`init ?`: the locations without `init` start with unknown contents."""
        self._draft.starts_unknown = True
        self.line += 1

    def final(self, location: Name, value: Value, size: int | None = None) -> None:
        place, number = self._statement(location, value, size)
        self._draft.add_final(place, number, self._size)
        self.line += 1

    def pin(self, source: int | None, read: int) -> None:
        """Fix the source of `read`. A source of `None` is the initial write.

        Beside transactions, `read` may be a write, which then directly follows `source`.
        """
        self._next_line()
        last = self._draft.size - 1
        origin = INITIAL if source is None else self._integer(source, "an event", 0, last)
        self._draft.add_pin(origin, self._integer(read, "an event", 0, last))
        self.line += 1

    def build(self, allow_empty: bool = False) -> Trace:
        """The trace so far. The builder can go on, and build again."""
        return self._finish(self._draft.copy(), allow_empty)

    def copy(self) -> "Builder":
        """One with the same events, which goes on by itself."""
        twin = Builder()
        twin.line, twin._draft = self.line, self._draft.copy()
        twin._threads, twin._locations = dict(self._threads), dict(self._locations)
        return twin

    def __copy__(self) -> "Builder":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Builder":
        return self.copy()

    def _finish(self, draft: Draft, allow_empty: bool) -> Trace:
        self._next_line()
        if not draft.size and not allow_empty:
            raise draft.error(NO_OPERATION, self.line)
        return rules.finish(draft)

    def _next_line(self) -> int:
        if not 0 < self.line < 2**31:
            raise self._error(self.line, "a line number")
        self._draft.at_line = self.line
        return 0

    def _add(
        self,
        kind: int,
        thread: Name,
        location: Name,
        loaded: Any,
        stored: Value,
        begin: Stamp,
        end: Stamp,
        words: Words,
    ) -> int:
        self._next_line()
        mark = self._mark(words) if words else 0
        dependencies = self._dependencies(words) if words else None
        first, last = self._stamp(begin, NO_BEGIN), self._stamp(end, NO_END)
        self._draft.check_stamps(first, last)
        place = self._location(location, words.get("size")) if kind != FENCE else -1
        size = self._size if kind != FENCE else 0
        old = 0 if kind & (DIFFERS | FENCE) == DIFFERS else self._sized_value(loaded, size)
        new = self._sized_value(stored, size)
        thread_index = self._thread(thread)
        if size == 16:
            old = self._draft.set_wide(self._draft.size, LOADED, old)
            new = self._draft.set_wide(self._draft.size, STORED, new)
        event = self._draft.add(kind, thread_index, place, old, new)
        if size:
            self._draft.set_size(event, size)
        if begin is not None or end is not None:
            self._draft.set_stamps(event, first, last)
        if loaded is None:
            self._draft.set_named(event, LOADED)
        if stored is None:
            self._draft.set_named(event, STORED)
        if mark:
            self._draft.set_mark(event, mark)
        for dependency, read in dependencies or ():
            self._draft.add_dependency(dependency, read, event)
        self.line += 1
        return event

    def _mark(self, words: Words) -> int:
        for word in words:
            if word not in Words.__optional_keys__:
                raise TypeError(f"got an unexpected keyword argument {word!r}")
        mark = words.get("mark")
        reserved = RESERVED if words.get("reserved") else 0
        return reserved if mark is None else reserved | self._choice(mark, MARKS)

    def _dependencies(self, words: Words) -> list[tuple[int, int]]:
        found, last = [], self._draft.size - 1
        for dependency, word in enumerate(DEPENDENCIES):
            if (reads := words.get(word)) is not None:
                for read in reads if isinstance(reads, Iterable) else [reads]:
                    found.append((dependency, self._integer(read, "an earlier read", 0, last)))
        return found

    def _spell(self, event: int, operator: int, width: int, operand: int, nil: bool) -> int:
        self._draft.set_operator(event, operator, width, operand)
        if nil:
            self._draft.set_named(event, OPERAND)
        return event

    def _end(self, thread: Name, outcome: int, end: Stamp) -> int:
        self._next_line()
        stamp = self._stamp(end, NO_END)
        transactions.end(self._draft, self._thread(thread), outcome, stamp)
        self.line += 1
        return 0

    def _statement(self, location: Name, value: Value, size: int | None) -> tuple[int, Value]:
        self._next_line()
        place = self._location(location, size)
        return place, None if value is None else self._sized_value(value, self._size)

    def _stamp(self, stamp: Stamp, absent: int) -> int:
        return absent if stamp is None else self._integer(stamp, "a stamp", NO_BEGIN, NO_END)

    def _thread(self, thread: Name) -> int:
        if not isinstance(thread, str):
            number = self._integer(thread, "a thread's number or name", 0, LARGEST)
            return names.numbered_thread(self._draft, bits.as_signed(number))
        if thread not in self._threads:
            self._threads[thread] = self._named(thread, True)
        return self._threads[thread]

    def _location(self, location: Name, size: int | None) -> int:
        """Sets `_size`, to that given or spelled, or to 0."""
        if size is not None and size not in SIZES:
            raise self._error(size, "a size of 1, 2, 4, 8 or 16 bytes")
        if not isinstance(location, str):
            address = self._integer(location, "an address or a location's name", 0, LARGEST)
            self._size = int(size or 0)
            return names.address(self._draft, bits.as_signed(address), names.DECIMAL)
        if location not in self._locations:
            self._locations[location] = self._named(location, False), self._size
        place, self._size = self._locations[location]
        if size is not None:
            if self._size not in (0, size) or not self._draft.location_numbers.is_number(place):
                raise self._error(location, f"an address, for a size of {size}")
            self._size = int(size)
        return place

    def _named(self, name: str, is_thread: bool) -> int:
        """Read a name as trace text does, so that every trace can be written as text."""
        cursor = Cursor(None)
        cursor.load(name.encode(errors="replace") + b"\n")
        try:
            cursor.word("a name")
            if is_thread:
                found = names.thread(cursor, self._draft)
            else:
                self._size = names.size(cursor)
                found = names.location(cursor, self._draft)
        except LimitError:
            raise
        except InputError:
            found = -1
        if found < 0 or cursor.at != len(cursor.text) - 1:
            expected = "a name of letters, digits, '_', '.' and '-'"
            raise self._error(name, expected if is_thread else names.LOCATION)
        return found

    def _sized_value(self, value: Value, size: int) -> int:
        if size != 16:
            return self._value(value)
        return self._integer(value, "a value from -2^127 to 2^128-1", SMALLEST_WIDE, LARGEST_WIDE)

    def _value(self, value: Value) -> int:
        if value is None:
            return 0
        number = self._integer(value, "a value from -2^63 to 2^64-1", SMALLEST, LARGEST)
        return number if number < 0 else bits.as_signed(number)

    def _integer(self, given: Any, expected: str, low: int, high: int) -> int:
        try:
            number = index(given)
        except TypeError:
            raise self._error(given, expected) from None
        if not low <= number <= high:
            raise self._error(given, expected)
        return number

    def _width(self, width: int | None) -> int:
        if width is not None and width not in WIDTHS:
            raise self._error(width, "a width of 8, 16, 32 or 64")
        return int(width or 0)

    def _choice(self, word: str, choices: Mapping[str, int]) -> int:
        if not isinstance(word, str) or word.lower() not in choices:
            raise self._error(word, f"one of {', '.join(map(repr, choices))}")
        return choices[word.lower()]

    def _error(self, found: object, expected: str) -> InputError:
        reason = f"found {quote(found)}, expected {expected}"
        return InputError(reason, self._draft.file, self.line, 1)


def _reading(value: Loaded) -> int:
    return READ | DIFFERS if isinstance(value, str) and value == UNRECORDED else READ


def _writing(kind: int, maybe: bool) -> int:
    return kind | WRITE | (UNCERTAIN if maybe else 0)

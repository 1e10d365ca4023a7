"""Makes a trace from calls, for tools that produce events one at a time."""

from collections.abc import Iterable, Mapping
from operator import index
from typing import Any, TypedDict, Unpack

from mmsat.errors import InputError
from mmsat.formats import bits, names, rules
from mmsat.formats.cursor import Cursor
from mmsat.formats.draft import LOADED, OPERAND, RESERVED, STORED, Draft
from mmsat.formats.limits import LARGEST, SMALLEST, LimitError
from mmsat.formats.source import NO_OPERATION, quote
from mmsat.formats.spelling import DEPENDENCIES, MARKS, OPERATORS, WAIT_RESULTS, WIDTHS, Initial
from mmsat.kinds import FENCE, INITIAL, NO_BEGIN, NO_END, NOTIFY, READ, UNCERTAIN, WRITE, Operator
from mmsat.trace.columns import Trace

Name = int | str
Value = int | None
Stamp = int | None
Events = int | Iterable[int]

_WAITS = {result: kind for kind, result in WAIT_RESULTS.items()}
_ARITHMETIC = {OPERATORS[operator]: operator for operator in range(Operator.ADD, Operator.CMPXCHG)}


class Words(TypedDict, total=False):
    """What may follow an operation in trace text. A dependency names the indices of reads."""

    mark: str | None
    reserved: bool
    addr: Events | None
    data: Events | None
    ctrl: Events | None
    rmw: Events | None


class Builder:
    """Collects events in each thread's program order; `build` returns the trace.

    A thread is a number or a name, and a location an address or a name, as in trace text. A value
    of `None` is nil. `begin` and `end` are stamps, and `maybe` makes an event uncertain. Methods
    that add an event take `Words`, and return its index, for those and for `pin`. A call that
    raises `InputError` adds nothing. A location without `init` starts as `initial`, or as 0.

    Attributes:
        line: the label that results will use for whatever is added next. It counts from 1.
    """

    def __init__(
        self, name: str | None = None, file: str | None = None, initial: Initial = None
    ) -> None:
        self.line = 1
        self._draft = Draft(file, 0, initial)
        self._draft.name = name
        self._threads: dict[str, int] = {}
        self._locations: dict[str, int] = {}
        self._built = False

    def read(
        self,
        thread: Name,
        location: Name,
        value: Value,
        begin: Stamp = None,
        end: Stamp = None,
        **words: Unpack[Words],
    ) -> int:
        return self._add(READ, thread, location, value, 0, begin, end, words)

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
        old: Value,
        new: Value,
        begin: Stamp = None,
        end: Stamp = None,
        maybe: bool = False,
        **words: Unpack[Words],
    ) -> int:
        """An atomic read-modify-write that read `old` and wrote `new`."""
        return self._add(_writing(READ, maybe), thread, location, old, new, begin, end, words)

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

    def init(self, location: Name, value: Value) -> None:
        number = self._stated(value)
        self._draft.add_initial(self._location(location), number)
        self.line += 1

    def final(self, location: Name, value: Value) -> None:
        number = self._stated(value)
        self._draft.add_final(self._location(location), number)
        self.line += 1

    def pin(self, source: int | None, read: int) -> None:
        """Fix the source of `read`. A source of `None` is the initial write."""
        self._begin()
        last = self._draft.size - 1
        origin = INITIAL if source is None else self._integer(source, "an event", 0, last)
        self._draft.add_pin(origin, self._integer(read, "an event", 0, last))
        self.line += 1

    def build(self, allow_empty: bool = False) -> Trace:
        """The trace. The builder can't be used afterwards."""
        self._begin()
        if not self._draft.size and not allow_empty:
            raise self._draft.error(NO_OPERATION, self.line)
        self._built = True
        return rules.finish(self._draft)

    def _begin(self) -> int:
        if self._built:
            raise RuntimeError("this builder has built its trace; make a new one")
        if not 0 < self.line < 2**31:
            raise self._error(self.line, "a line number")
        self._draft.at_line = self.line
        return 0

    def _add(
        self,
        kind: int,
        thread: Name,
        location: Name,
        loaded: Value,
        stored: Value,
        begin: Stamp,
        end: Stamp,
        words: Words,
    ) -> int:
        self._begin()
        mark = self._mark(words) if words else 0
        dependencies = self._dependencies(words) if words else None
        old, new = self._value(loaded), self._value(stored)
        first = NO_BEGIN if begin is None else self._integer(begin, "a stamp", NO_BEGIN, NO_END)
        last = NO_END if end is None else self._integer(end, "a stamp", NO_BEGIN, NO_END)
        self._draft.check_stamps(first, last)
        place = -1 if kind == FENCE else self._location(location)
        event = self._draft.add(kind, self._thread(thread), place, old, new)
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

    def _stated(self, value: Value) -> Value:
        self._begin()
        return None if value is None else self._value(value)

    def _thread(self, thread: Name) -> int:
        if not isinstance(thread, str):
            number = self._integer(thread, "a thread's number or name", 0, LARGEST)
            return names.numbered_thread(self._draft, bits.as_signed(number))
        if thread not in self._threads:
            self._threads[thread] = self._named(thread, True)
        return self._threads[thread]

    def _location(self, location: Name) -> int:
        if not isinstance(location, str):
            address = self._integer(location, "an address or a location's name", 0, LARGEST)
            return names.address(self._draft, bits.as_signed(address), names.DECIMAL)
        if location not in self._locations:
            self._locations[location] = self._named(location, False)
        return self._locations[location]

    def _named(self, name: str, is_thread: bool) -> int:
        """Read a name as trace text does, so that every trace can be written as text."""
        cursor = Cursor(None)
        cursor.load(name.encode(errors="replace") + b"\n")
        try:
            cursor.word("a name")
            if is_thread:
                found = names.thread(cursor, self._draft)
            else:
                found = names.location(cursor, self._draft)
        except LimitError:
            raise
        except InputError:
            found = -1
        if found < 0 or cursor.at != len(cursor.text) - 1:
            expected = "a name of letters, digits, '_', '.' and '-'"
            raise self._error(name, expected if is_thread else names.LOCATION)
        return found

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


def _writing(kind: int, maybe: bool) -> int:
    return kind | WRITE | (UNCERTAIN if maybe else 0)

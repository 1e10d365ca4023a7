"""The grammar of one line of trace text."""

import re

from mmsat.formats import names, transactions, words
from mmsat.formats.cursor import Cursor, keyword
from mmsat.formats.draft import LOADED, NIL_INDEX, OPERAND, STORED, Draft
from mmsat.formats.labels import Labels
from mmsat.formats.limits import LARGEST_WIDE, SMALLEST_WIDE
from mmsat.formats.numbering import Numbering
from mmsat.formats.spelling import ABORTED, COMMITTED, UNLEARNED
from mmsat.kinds import (
    BLOCKED,
    DIFFERS,
    FENCE,
    INITIAL,
    NO_BEGIN,
    NO_END,
    NONE,
    NOTIFY,
    READ,
    UNCERTAIN,
    WOKEN,
    WRITE,
    Operator,
)

CMPXCHG = Operator.CMPXCHG
_WIDE_NUMBER = r"(?i)([0-9]{1,39})|0x[0-9a-f]+"
_BEGIN = keyword("begin")
_COMMIT = keyword("commit")
_ABORT = keyword("abort")
_CHECK = keyword("check")
_INIT = keyword("init")
_FINAL = keyword("final")
_MAYBE = keyword("maybe")
_NIL = keyword("nil")
_SYNC = keyword("sync")
_FENCE = keyword("fence")
_MFENCE = keyword("mfence")
_WAIT = keyword("wait")
_WAIT32 = keyword("wait32")
_WAIT64 = keyword("wait64")
_NOTIFY = keyword("notify")
_OK = keyword("ok")
_NOT_EQUAL = keyword("not-equal")
_TIMED_OUT = keyword("timed-out")
_BLOCKED = keyword("blocked")

# Five spellings of each operator, so that a spelling's index gives its operator and its width.
_operators = Numbering()
for _operator in list(Operator)[1:]:
    for _width in ("", "8", "16", "32", "64"):
        _operators.of_number(keyword(_operator.name + _width))


class Grammar:
    """Reads the lines of one trace into `draft`, until it has `ended` with `check`.

    Attributes:
        shared: the text of each event that shares its line.
        start_as_nil: the locations that are read as in `R(x)NIL`.
        size: the bytes that the latest location named, or 0.
    """

    def __init__(self, cursor: Cursor, draft: Draft) -> None:
        self.cursor = cursor
        self.draft = draft
        self.labels: Labels | None = None
        self.shared: dict[int, bytes] = {}
        self.start_as_nil: list[int] = []
        self.stated = self.ended = self.in_row = False
        self.named_fields = self.size = 0

    def read_line(self) -> int:
        """Read the line that the cursor has begun."""
        if not self.cursor.at_end():
            self.draft.at_line = self.cursor.line
            self.stated = True
            self._statement()
        elif self.cursor.peek() == ord("#") and not self.stated and self.draft.name is None:
            self.cursor.comment()
            comment = self.cursor.text[self.cursor.start : self.cursor.end]
            self.draft.name = comment.decode().strip() or None
        return self.cursor.end_line()

    def skip_line(self) -> int:
        """Pass the line that the cursor has begun, noting only whether it is `check`."""
        if self.cursor.peek() | 32 == ord("c"):
            self.cursor.word("a word")
            self.ended = self.cursor.keyword == _CHECK and self.cursor.at_end()
        return self.cursor.skip_line()

    def _statement(self) -> int:
        self.cursor.word("a thread, as in '0: x := 1'")
        if self.cursor.take(ord(":")):
            self._events(names.thread(self.cursor, self.draft))
        elif self.cursor.take_pair(ord("-"), ord(">")):
            self._pin()
        elif self.cursor.keyword == _CHECK:
            self.ended = True
        elif self.cursor.keyword == _INIT and self.cursor.take(ord("?")):
            self.draft.starts_unknown = True
        elif self.cursor.keyword == _INIT:
            location = self._location()
            self.cursor.expect_pair(ord(":"), ord("="))
            self.draft.add_initial(location, self._stated_value(), self.size)
        elif self.cursor.keyword == _FINAL:
            location = self._location()
            self.cursor.expect_pair(ord("="), ord("="))
            self.draft.add_final(location, self._stated_value(), self.size)
        else:
            self.cursor.check_name()
            raise self.cursor.error("':' after a thread, or '->' after a label", self.cursor.at)
        return 0

    def _events(self, thread: int) -> int:
        """Read the rest of a line.

        More events may follow the first: in Axe's files each after its thread's number, and in a
        textbook's row without one.
        """
        start, body = self.cursor.line_start, self.cursor.at
        event = self._event(thread)
        if event == NONE or self.cursor.at_end():
            return 0
        heading = self.cursor.text[start:body]
        while True:
            self.shared[event] = heading + self.cursor.text[body : self.cursor.at]
            if self.in_row and not self.cursor.take(ord(",")):
                self.cursor.take(ord(";"))
            start = self.cursor.at
            if self.cursor.at_number():
                self.cursor.word("the end of the line")
                if not self.cursor.take(ord(":")):
                    raise self.cursor.error("the end of the line", start)
                thread = names.thread(self.cursor, self.draft)
                heading = self.cursor.text[start : self.cursor.at]
            elif not self.in_row or self.cursor.at_end():
                return 0
            body = self.cursor.at
            event = self._event(thread)
            if event == NONE:
                return 0

    def _pin(self) -> int:
        source = INITIAL if self.cursor.keyword == _INIT else self._labels().number(self.cursor)
        self.cursor.word("the label of a read")
        return self.draft.add_pin(source, self._labels().number(self.cursor))

    def _labels(self) -> Labels:
        if self.labels is None:
            self.labels = Labels()
        return self.labels

    def _event(self, thread: int) -> int:
        """`NONE` for the beginning or the end of a transaction."""
        self.named_fields = self.size = 0
        self.in_row = False
        event = self._operation(thread, False)
        if event == NONE:
            return NONE
        if self.size:
            self.draft.set_size(event, self.size)
        if self.named_fields:
            self.draft.set_named(event, self.named_fields)
        while self.cursor.at_letter() and not self.in_row:
            words.read_word(self.cursor, self.draft, self._labels(), event)
        if self.cursor.take(ord("@")):
            begin = self._stamp() if self.cursor.at_number() else NO_BEGIN
            self.cursor.expect(ord(":"))
            end = self._stamp() if self.cursor.at_number() else NO_END
            self.draft.set_stamps(event, begin, end)
        return event

    def _operation(self, thread: int, uncertain: bool) -> int:
        mark = self.cursor.peek()
        labelled = mark == ord("[")
        if labelled:
            self._label()
            mark = self.cursor.peek()
        if mark == ord("{") or mark == ord("<"):
            self.cursor.take(mark)
            return self._read_modify_write(thread, ord("}") if mark == ord("{") else ord(">"))
        self.cursor.word("an operation, such as 'x := 1', 'x == 1' or 'sync'")
        word = self.cursor.keyword
        mark = self.cursor.peek()
        # A keyword may also name a location; what follows tells them apart.
        if word == ord("m") or mark == ord(":") or mark == ord("=") or names.size(self.cursor):
            return self._access(thread)
        if word == _SYNC or word == _FENCE or word == _MFENCE:
            return self.draft.add(FENCE, thread, -1, 0, 0)
        if mark == ord("("):
            return self._textbook_access(thread)
        if word == _WAIT or word == _WAIT32 or word == _WAIT64:
            return self._wait(thread, 0 if word == _WAIT else 32 if word == _WAIT32 else 64)
        if word == _NOTIFY:
            return self._notify(thread)
        if word == _MAYBE and not uncertain:
            event = self._operation(thread, True)
            if event != NONE:
                self.draft.kind[event] |= UNCERTAIN
            elif labelled:
                raise self.cursor.error("an event after a label", self.cursor.start)
            return event
        if word == _BEGIN or word == _COMMIT or word == _ABORT:
            if labelled or (uncertain and word != _COMMIT):
                expected = "an event after a label" if labelled else "'commit' or a write"
                raise self.cursor.error(expected, self.cursor.start)
            return self._boundary(thread, word, uncertain)
        spelling = _operators.find_number(word)
        if spelling < 0:
            expected = (
                "an operation: a keyword such as 'sync' or 'abort', or a location and ':=' or '=='"
            )
            raise self.cursor.error(expected, self.cursor.start)
        return self._operator(thread, spelling // 5 + 1, 4 << spelling % 5 if spelling % 5 else 0)

    def _boundary(self, thread: int, word: int, uncertain: bool) -> int:
        """The rest of `begin @ 1:`, or of `commit @ :2` and the like."""
        stamped = self.cursor.take(ord("@"))
        if word == _BEGIN:
            transactions.begin(self.draft, thread, self._stamp() if stamped else NO_BEGIN)
        if stamped:
            self.cursor.expect(ord(":"))
        if word != _BEGIN:
            outcome = UNLEARNED if uncertain else COMMITTED if word == _COMMIT else ABORTED
            transactions.end(self.draft, thread, outcome, self._stamp() if stamped else NO_END)
        return NONE

    def _label(self) -> int:
        self.cursor.expect(ord("["))
        self.cursor.word("a label")
        if self.cursor.keyword == _INIT:
            raise self.cursor.error("a label other than the initial write's", self.cursor.start)
        self._labels().define(self.cursor, self.draft)
        return self.cursor.expect(ord("]"))

    def _access(self, thread: int) -> int:
        location = self._named_location()
        if self.cursor.take_pair(ord("="), ord("=")):
            if self.cursor.take(ord("?")):
                return self.draft.add(READ | DIFFERS, thread, location, 0, 0)
            return self.draft.add(READ, thread, location, self._value(LOADED), 0)
        if self.cursor.take_pair(ord(":"), ord("=")):
            return self.draft.add(WRITE, thread, location, 0, self._value(STORED))
        raise self.cursor.error("':=' or '=='", self.cursor.at)

    def _textbook_access(self, thread: int) -> int:
        """`W(x)a`, `R2(x)a` or `W(x, a)`."""
        start = self.cursor.start
        letter = self.cursor.text[start] | 32
        alone = self.cursor.end == start + 1 or self.cursor.word_is_number(start + 1)
        if not alone or (letter != ord("r") and letter != ord("w")):
            raise self.cursor.error("'R' or 'W', as in 'W(x)a'", start)
        self.in_row = True
        self.cursor.expect(ord("("))
        location = self._location()
        field = LOADED if letter == ord("r") else STORED
        if self.cursor.take(ord(",")):
            value = self._named_value(field)
            self.cursor.expect(ord(")"))
        else:
            self.cursor.expect(ord(")"))
            value = self._named_value(field)
        if field == STORED:
            return self.draft.add(WRITE, thread, location, 0, value)
        if self.named_fields and value == NIL_INDEX:
            self.start_as_nil.append(location)
        return self.draft.add(READ, thread, location, value, 0)

    def _named_value(self, field: int) -> int:
        if self.cursor.at_number():
            return self._value(field)
        self.cursor.word("a value")
        self.cursor.check_name()
        if self.cursor.peek() == ord("("):
            raise self.cursor.error("a value", self.cursor.start)
        self.named_fields |= field
        if self.cursor.keyword == _NIL:
            return NIL_INDEX
        return self.draft.name_value(self.cursor.text, self.cursor.start, self.cursor.end)

    def _read_modify_write(self, thread: int, closer: int) -> int:
        location = self._location()
        self.cursor.expect_pair(ord("="), ord("="))
        kind = READ | WRITE | (DIFFERS if self.cursor.take(ord("?")) else 0)
        loaded = 0 if kind & DIFFERS else self._value(LOADED)
        self.cursor.expect(ord(";"))
        second, size = self.cursor.at, self.size
        if self._location() != location or self.size != size:
            name = self.draft.locations[location]
            expected = f"the location that was read, {name}{' with its size' * (size != self.size)}"
            raise self.cursor.error(expected, second)
        self.cursor.expect_pair(ord(":"), ord("="))
        stored = self._value(STORED)
        self.cursor.expect(closer)
        return self.draft.add(kind, thread, location, loaded, stored)

    def _operator(self, thread: int, operator: int, width: int) -> int:
        location = self._location()
        operand = self._value(OPERAND)
        stored = self._value(STORED) if operator == CMPXCHG else 0
        self.cursor.expect_pair(ord("-"), ord(">"))
        event = self.draft.add(READ | WRITE, thread, location, self._value(LOADED), stored)
        self.draft.set_operator(event, operator, width, operand)
        return event

    def _wait(self, thread: int, width: int) -> int:
        location = self._location()
        value = self._value(LOADED)
        self.cursor.expect_pair(ord("-"), ord(">"))
        expected = "'ok', 'not-equal', 'timed-out' or 'blocked'"
        self.cursor.word(expected)
        kind = READ | FENCE
        if self.cursor.keyword == _OK:
            kind |= WOKEN
        elif self.cursor.keyword == _NOT_EQUAL:
            kind |= DIFFERS
        elif self.cursor.keyword == _BLOCKED:
            kind |= BLOCKED
        elif self.cursor.keyword != _TIMED_OUT:
            raise self.cursor.error(expected, self.cursor.start)
        event = self.draft.add(kind, thread, location, value, 0)
        if width:
            self.draft.set_operator(event, 0, width, 0)
        return event

    def _notify(self, thread: int) -> int:
        location = self._location()
        count = self.cursor.number("the most threads to wake")
        self.cursor.expect_pair(ord("-"), ord(">"))
        woke = self.cursor.number("the number of threads woken")
        if woke < 0:
            raise self.cursor.error("the number of threads woken", self.cursor.start)
        return self.draft.add(NOTIFY | FENCE, thread, location, woke, count)

    def _location(self) -> int:
        self.cursor.word(names.LOCATION)
        return self._named_location()

    def _named_location(self) -> int:
        self.size = names.size(self.cursor)
        return names.location(self.cursor, self.draft)

    def _value(self, field: int) -> int:
        if self.size == 16:
            return self.draft.set_wide(self.draft.size, field, self._wide_number())
        if self.cursor.peek() | 32 != ord("n"):
            return self.cursor.number("a value")
        self.cursor.word("a value")
        if self.cursor.keyword != _NIL:
            raise self.cursor.error("a value", self.cursor.start)
        self.named_fields |= field
        return NIL_INDEX

    def _stated_value(self) -> int | None:
        if self.size == 16:
            return self._wide_number()
        self.named_fields = 0
        value = self._value(STORED)
        return None if self.named_fields else value

    def _wide_number(self) -> int:
        start, expected = self.cursor.at, "a number from -2^127 to 2^128-1"
        sign = -1 if self.cursor.take(ord("-")) else 1
        self.cursor.word(expected)
        match = re.fullmatch(_WIDE_NUMBER, self.cursor.name())
        number = match and sign * int(match[0], 10 if match[1] else 16)
        if number is None or not SMALLEST_WIDE <= number <= LARGEST_WIDE:
            raise self.cursor.error(expected, start)
        return number

    def _stamp(self) -> int:
        stamp = self.cursor.number("a stamp")
        if stamp < 0 and not self.cursor.negative:
            raise self.cursor.error("a stamp below 2^63", self.cursor.start)
        return stamp

"""Reads Plume's text: a line `r(key,value,session,transaction)` or `w(...)` for each access."""

from collections.abc import Iterator

from mmsat.errors import InputError
from mmsat.formats import names, plain, rules, transactions
from mmsat.formats.cursor import Cursor
from mmsat.formats.draft import Draft
from mmsat.formats.growing import Rows
from mmsat.formats.limits import MAX_EVENTS
from mmsat.formats.numbering import Numbering
from mmsat.formats.source import NO_OPERATION, Source
from mmsat.formats.spelling import ABORTED, COMMITTED
from mmsat.kinds import NO_BEGIN, NO_END, READ, WRITE
from mmsat.trace.columns import Trace

_ABORTED = -1  # in place of a transaction's number
_SHORT_LINE_BYTES = 14
_ACCESS = "'r' or 'w', as in 'r(key,value,session,transaction)'"


def read(source: Source) -> Iterator[Trace]:
    yield _Reader(source).trace()


class _Reader:
    """A transaction lasts until its session has a line of another.

    Attributes:
        current: by thread, the number of its open transaction; `_ABORTED` if it has none.
        numbers, begun: number the transactions' numbers, and the pairs of a thread and of that.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self.cursor = Cursor(source.file)
        expected = min(source.size // _SHORT_LINE_BYTES, MAX_EVENTS)
        self.draft = Draft(source.file, expected, source.initial)
        self.current = Rows()
        self.numbers, self.begun = Numbering(), Numbering()

    def trace(self) -> Trace:
        cursor, draft = self.cursor, self.draft
        while block := self.source.next_block(cursor.line + 1):
            cursor.load(block)
            try:
                self._read_block()
            except InputError as error:
                raise self.source.explain(error, "plume") from None
        if not draft.size:
            raise draft.error(NO_OPERATION, max(cursor.line, 1))
        for thread in range(self.current.size):
            self._commit(thread)
        return rules.finish(draft)

    def _read_block(self) -> int:
        cursor = self.cursor
        self._read_plain_lines()
        while cursor.begin_line():
            if not cursor.at_end():
                self._read_line()
            cursor.end_line()
            self._read_plain_lines()
        return 0

    def _read_plain_lines(self) -> int:
        """A shortcut past `_read_line`, for lines without blanks, signs or huge numbers."""
        cursor, text = self.cursor, self.cursor.text
        while cursor.at < len(text):
            at = cursor.at
            writes = text[at] == ord("w")
            if writes + (text[at] == ord("r")) == 0 or text[at + 1] != ord("("):
                break
            key, at = plain.decimal(text, at + 2)
            if key < 0 or text[at] != ord(","):
                break
            value, at = plain.decimal(text, at + 1)
            if value < 0 or text[at] != ord(","):
                break
            session, at = plain.decimal(text, at + 1)
            if session < 0 or text[at] != ord(","):
                break
            number, at = plain.decimal(text, at + 1)
            if number < 0 or text[at] != ord(")") or text[at + 1] != ord("\n"):
                break
            cursor.at = at + 2
            cursor.line += 1
            self._add(writes, key, value, session, number)
        return 0

    def _read_line(self) -> int:
        cursor = self.cursor
        cursor.word(_ACCESS)
        letter = cursor.keyword
        if letter != ord("r") and letter != ord("w"):
            raise cursor.error(_ACCESS, cursor.start)
        cursor.expect(ord("("))
        key = self._natural("a key")
        value = cursor.number("a value")
        cursor.expect(ord(","))
        session = self._natural("a session")
        number = cursor.number("a transaction")
        if number < 0 and not (cursor.negative and number == _ABORTED):
            raise cursor.error("a transaction from 0 to 2^63-1, or -1 if it aborted", cursor.start)
        cursor.expect(ord(")"))
        return self._add(letter == ord("w"), key, value, session, number)

    def _natural(self, what: str) -> int:
        number = self.cursor.number(what)
        if self.cursor.negative:
            raise self.cursor.error(f"{what} without a sign", self.cursor.start)
        self.cursor.expect(ord(","))
        return number

    def _add(self, writes: int, key: int, value: int, session: int, number: int) -> int:
        draft = self.draft
        draft.at_line = self.cursor.line
        thread = names.numbered_thread(draft, session)
        if thread == self.current.size:
            self.current.push(_ABORTED)
        if number != self.current.items[thread] or number == _ABORTED:
            self._begin(thread, number)
        location = names.address(draft, key, "key.{}")
        kind = READ + writes * (WRITE - READ)
        draft.add(kind, thread, location, value - value * writes, value * writes)
        if number == _ABORTED:
            transactions.end(draft, thread, ABORTED, NO_END)
        return 0

    def _begin(self, thread: int, number: int) -> int:
        self._commit(thread)
        self.current.items[thread] = number
        count, pair = self.begun.size, self.numbers.of_number(number)
        if number != _ABORTED and self.begun.of_number(pair << 32 | thread) < count:
            found = f"transaction {number} again after another of its session"
            reason = f"found {found}, expected a session to run one at a time"
            raise self.draft.error(reason, self.cursor.line)
        return transactions.begin(self.draft, thread, NO_BEGIN)

    def _commit(self, thread: int) -> int:
        if self.current.items[thread] != _ABORTED:
            transactions.end(self.draft, thread, COMMITTED, NO_END)
        return 0

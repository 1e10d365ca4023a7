"""Reads histories from Jepsen's log, or from the table that it saves as history.txt."""

import re
from collections.abc import Iterator

from mmsat.errors import InputError
from mmsat.formats.jepsen.entry import INVOKE, OK, Entry
from mmsat.formats.jepsen.history import History
from mmsat.formats.jepsen.tape import Tape
from mmsat.formats.jepsen.tokens import ABSENT, EDN_LINE, END
from mmsat.formats.source import Source, quote
from mmsat.trace.columns import Trace

_FIRST_TYPE = re.compile(rb"\s*[0-9]+\s+:(invoke|ok|fail|info)\s", re.IGNORECASE)
_DIGITS = re.compile(rb"[0-9]+")


def read(source: Source) -> Iterator[Trace]:
    log = _Log(source)
    while block := source.next_text(log.tape.line):
        log.tape.load(block, log.tape.line, 1)
        try:
            log.read_block()
        except InputError as error:
            yield from log.finished
            raise source.explain(error, "log") from None
        yield from log.finished
        log.finished.clear()
    if log.history.started:
        yield log.history.trace()
    elif not log.heading:
        raise source.explain(log.history.nothing(), "log")


class _Log:
    """A client's entry is a process number and a keyword, on a line alone or as a log message.

    Attributes:
        logged: whether an entry was a log message. Bare ones then only quote the history.
        heading: how the first entry's line starts, up to its type.
        finished: the traces of earlier tests in the same log.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self.tape = Tape(source.file, EDN_LINE)
        self.entry = Entry()
        self.history = History(self.tape, source)
        self.logged = False
        self.heading = b""
        self.finished: list[Trace] = []

    def read_block(self) -> int:
        tape = self.tape
        while tape.at < len(tape.text):
            start = tape.at
            if not self._read_line(start) and self.source.cut_off:
                self._refuse_beginning(tape.text[start:].rstrip(b"\n"))
            at = tape.at
            while tape.text[at] != ord("\n"):
                at += 1
            tape.at = at + 1
            tape.line += 1
        return 0

    def _read_line(self, start: int) -> bool:
        """Read the line's entry, if it has one."""
        text = self.tape.text
        if not self.logged and _is_entry(text, _past_blanks(text, start)):
            # A test's options may wrap onto a line that looks like an entry, but has no type.
            bare = len(self.heading) > 0 or _FIRST_TYPE.match(text, start) is not None
            return bare and self._read_entry(start, start, ABSENT)
        logger = _logger(text, start)
        while logger != ABSENT and not self._read_message(start, logger):
            logger = _logger(text, logger)
        return logger != ABSENT

    def _read_message(self, start: int, logger: int) -> bool:
        text = self.tape.text
        if _says(text, logger, b"core"):
            if self.history.started and _says(text, _message(text, logger), b"running test"):
                self.finished.append(self.history.trace())
                self.history = History(self.tape, self.source)
            return False
        if not _says(text, logger, b"util") and not _says(text, logger, b"print"):
            return False
        at, stamp = _message(text, logger), ABSENT
        if text[at] == ord("["):  # some forks put the time first, as in `[ 1000 ] 0 :invoke`
            stamp = _past_blanks(text, at + 1)
            at = _past_blanks(text, _past_digits(text, stamp))
            if at == stamp or text[at] != ord("]"):
                return False
            at = _past_blanks(text, at + 1)
        if not _is_entry(text, at):
            return False
        self.logged = True
        return self._read_entry(start, at, stamp)

    def _read_entry(self, start: int, at: int, stamp: int) -> bool:
        tape, entry = self.tape, self.entry
        tape.size = 0
        entry.clear(0, tape.line)
        if stamp != ABSENT:
            tape.at = stamp
            entry.time = tape.read(0)
        tape.at = at
        entry.whole = entry.process = tape.read(0)
        if not self.heading:
            self.heading = tape.text[start : tape.at]
        entry.type = self._field()
        entry.function = self._field()
        type = tape.word(entry.type)
        if type == INVOKE or type == OK or self.history.lacks_invocations():
            entry.value = self._field()
        # After a completion's value comes its error message, which need not be EDN.
        if type == INVOKE and tape.skip(0) != END:
            raise tape.error(tape.read(0), "the end of the line after an invocation's value")
        self.history.add(entry)
        return True

    def _field(self) -> int:
        code = self.tape.skip(0)
        if code == END:
            raise self.tape.unexpected("a type, a function and a value, as in ':ok :read 3'")
        return self.tape.read_here(code, 0)

    def _refuse_beginning(self, line: bytes) -> int:
        """A last line that starts as entries do is no other message, but was cut off."""
        heading = _DIGITS.sub(b"0", self.heading)
        if line.strip() and heading.startswith(_DIGITS.sub(b"0", line.rstrip())):
            reason = f"found {quote(line.decode())}, expected an operation"
            raise InputError(reason, None, self.tape.line, 1)
        return 0


def _logger(text: bytes, start: int) -> int:
    """Where the line's next `jepsen.` ends, or `ABSENT`."""
    at = start
    while text[at] != ord("\n"):
        at += 1
        if text[at - 1] == ord(".") and at >= start + 7 and _says(text, at - 7, b"jepsen"):
            return at
    return ABSENT


def _message(text: bytes, at: int) -> int:
    """Where the message starts, after the rest of the logger's name."""
    while ord("a") <= text[at] | 32 <= ord("z"):
        at += 1
    while text[at] == ord(":") or text[at] == ord("-") or _is_blank(text[at]):
        at += 1
    return at


def _says(text: bytes, at: int, words: bytes) -> bool:
    matched = 0
    while matched < len(words) and text[at + matched] | 32 == words[matched]:
        matched += 1
    return matched == len(words)


def _is_entry(text: bytes, at: int) -> bool:
    end = _past_digits(text, at)
    return end > at and _is_blank(text[end]) and text[_past_blanks(text, end)] == ord(":")


def _past_digits(text: bytes, at: int) -> int:
    while ord("0") <= text[at] <= ord("9"):
        at += 1
    return at


def _past_blanks(text: bytes, at: int) -> int:
    while _is_blank(text[at]):
        at += 1
    return at


def _is_blank(byte: int) -> bool:
    return byte == ord(" ") or byte == ord("\t")

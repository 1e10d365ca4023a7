"""Steps through a file's text by regular expressions, and words what it did not expect."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from mmsat.errors import InputError
from mmsat.formats.limits import LARGEST, SMALLEST, too_many
from mmsat.formats.source import quote
from mmsat.litmus.limits import MAX_DEPTH
from mmsat.litmus.terms import signed

NAME = r"[A-Za-z_]\w{0,63}\b"
NUMBER = r"[-+]?(?:0[xX][0-9a-fA-F]{1,16}|\d{1,20})\b"

_BLANKS = re.compile(r"\s*")
_NEXT = re.compile(r"\w+|\S+")


def token(pattern: str) -> re.Pattern[str]:
    """For `Scanner.take`."""
    return re.compile(rf"\s*+(?:{pattern})", re.ASCII)


def number(text: str) -> int:
    """Of what matches `NUMBER`. Raises `ValueError` if that has more than 64 bits."""
    value = int(text, 16 if "x" in text or "X" in text else 10)
    if not SMALLEST <= value <= LARGEST:
        raise ValueError(text)
    return signed(value, 64)


class Scanner:
    def __init__(self, text: str, file: str | None, first_line: int = 1) -> None:
        self.text = text
        self.file = file
        self.at = 0
        self._counted, self._line = 0, first_line
        self._depth = 0

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def expect(self, pattern: re.Pattern[str], expected: str) -> re.Match[str]:
        if found := self.take(pattern):
            return found
        raise self.unexpected(expected)

    def number(self, text: str) -> int:
        try:
            return number(text)
        except ValueError:
            raise self.error(f"found {text}, expected a number of at most 64 bits") from None

    def line(self) -> int:
        """It is never asked of an earlier place than before."""
        self._line += self.text.count("\n", self._counted, self.at)
        self._counted = self.at
        return self._line

    def skip_blanks(self) -> None:
        self.take(_BLANKS)

    def error(self, reason: str) -> InputError:
        return InputError(reason, self.file, self.line())

    def unexpected(self, expected: str) -> InputError:
        if ahead := _NEXT.search(self.text, self.at):
            self.at = ahead.start()
        found = quote(ahead[0]) if ahead else "the end"
        return self.error(f"found {found}, expected {expected}")

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise too_many("levels of nesting", MAX_DEPTH, self.file, self.line())
        yield
        self._depth -= 1

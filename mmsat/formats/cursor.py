"""The tokens of trace text: punctuation, words, keywords and numbers.

Characters are written `ord("x")` throughout, which Cython folds into a C constant.
"""

import re
import string

from mmsat import buffers
from mmsat.errors import InputError
from mmsat.formats import bits
from mmsat.formats.numbering import Numbering
from mmsat.formats.source import not_text, quote

_LARGEST = 2**63 - 1
_ALL_BITS = 2**64 - 1
_NO_DIGIT = 16
_OTHER_LETTER = 127
_LONGEST_KEYWORD = 9
_IN_RANGE = "a number from -2^63 to 2^64-1"
_TOKEN = re.compile(r"[-+]?\w[\w.-]*|[:=<>-]+|.", re.DOTALL)

# For each byte, its value as a digit, and its lower case in seven bits if it can be in a word.
_digits = buffers.octets(256)
_letters = buffers.octets(256)
for _byte in range(256):
    _digits[_byte] = int(chr(_byte), 16) if chr(_byte) in string.hexdigits else _NO_DIGIT
    if _byte >= 128:
        _letters[_byte] = _OTHER_LETTER
    elif chr(_byte).isalnum() or chr(_byte) in "_.$":
        _letters[_byte] = ord(chr(_byte).lower())


def keyword(spelling: str) -> int:
    """The number that `Cursor.keyword` gives for a word, in any case."""
    cursor = Cursor(None)
    cursor.load(spelling.encode() + b"\n")
    cursor.word("a keyword")
    return cursor.keyword


class Cursor:
    """A place in whole lines of text. It rests on a token, and never passes a newline unasked.

    Attributes:
        start, end: where the latest word is; `start` also serves the latest number.
        keyword: the latest word's lower-case letters, packed, or 0 if it is too long for that.
        magnitude: the latest number without its sign, in two's complement.
        hexadecimal, negative: how the latest number was written.
    """

    def __init__(self, file: str | None) -> None:
        self.file = file
        self.line = 0
        self.load(b"\n")

    def load(self, text: bytes) -> int:
        """Go to the start of `text`, which ends with a newline."""
        self.text = text
        self.at = self.line_start = self.start = self.end = 0
        return 0

    def begin_line(self) -> bool:
        """Go to the first token of the next line, if there is one."""
        if self.at == len(self.text):
            return False
        self.line += 1
        self.line_start = self.at
        self._rest(self.at)
        return True

    def skip_line(self) -> int:
        at = self.line_start
        while self.text[at] != ord("\n"):
            at += 1
        self.at = at + 1
        return 0

    def end_line(self) -> int:
        if self.peek() == ord("#"):
            self.comment()
        elif self.peek() != ord("\n"):
            raise self.error("the end of the line", self.at)
        self.at += 1
        return 0

    def at_end(self) -> bool:
        return self.peek() == ord("\n") or self.peek() == ord("#")

    def comment(self) -> int:
        """Pass a comment, and leave its text as the latest word."""
        self.start = at = self.at + 1
        plain = True
        while self.text[at] != ord("\n"):
            plain &= 0 < self.text[at] < 128
            at += 1
        if not plain and not_text(self.text[self.start : at]):
            raise self.error("a comment", self.at)
        self.at = self.end = at
        return 0

    def peek(self) -> int:
        return self.text[self.at]

    def take(self, mark: int) -> bool:
        if self.text[self.at] != mark:
            return False
        self._rest(self.at + 1)
        return True

    def take_pair(self, first: int, second: int) -> bool:
        if self.text[self.at] != first or self.text[self.at + 1] != second:
            return False
        self._rest(self.at + 2)
        return True

    def expect(self, mark: int) -> int:
        if not self.take(mark):
            raise self.error(f"'{mark:c}'", self.at)
        return 0

    def expect_pair(self, first: int, second: int) -> int:
        if not self.take_pair(first, second):
            raise self.error(f"'{first:c}{second:c}'", self.at)
        return 0

    def word(self, expected: str) -> int:
        """Pass a word: letters, digits, `_`, `.`, `$`, and hyphens between them."""
        self.start = at = self.at
        packed = 0
        while True:
            letter = _letters[self.text[at]]
            if not letter:
                if self.text[at] != ord("-") or at == self.start or not _letters[self.text[at + 1]]:
                    break
                letter = ord("-")
            packed = (packed << 7 | letter) & _LARGEST
            at += 1
        if at == self.start:
            raise self.error(expected, at)
        self.end = at
        self.keyword = packed if at - self.start <= _LONGEST_KEYWORD else 0
        self._rest(at)
        return 0

    def word_is_number(self, start: int) -> bool:
        """Whether the latest word, from `start` on, is decimal; if so it is now `magnitude`."""
        return self._pass_digits(start, 10) == self.end > start

    def word_index(self, numbering: Numbering) -> int:
        return numbering.of_word(self.text, self.start, self.end)

    def name(self) -> str:
        self.check_name()
        return self.text[self.start : self.end].decode()

    def check_name(self) -> int:
        """Refuse the latest word if it hides a space or a symbol from outside ASCII."""
        at = self.start
        while at < self.end and self.text[at] < 128:
            at += 1
        if at < self.end:
            for letter in self.text[at : self.end].decode(errors="replace"):
                if not (f"_{letter}".isidentifier() and letter.isprintable()) and letter > "\x7f":
                    raise self.error("a letter, a digit or a plain space", at)
                at += len(letter.encode())
        return 0

    def at_letter(self) -> bool:
        return _letters[self.peek()] != 0 and _digits[self.peek()] >= 10

    def at_number(self) -> bool:
        return _digits[self.peek()] < 10 or self.peek() == ord("-")

    def number(self, expected: str) -> int:
        """Pass a decimal or hexadecimal number, and return it in two's complement."""
        self.start = at = self.at
        self.negative = self.text[at] == ord("-")
        if self.negative:
            at += 1
        self.hexadecimal = self._has_hex_prefix(at)
        if self.hexadecimal:
            self._pass_number(at + 2, 16, expected)
        else:
            self._pass_number(at, 10, expected)
        if not self.negative:
            return self.magnitude
        if self.magnitude & _ALL_BITS > _LARGEST + 1:
            raise self.error(_IN_RANGE, self.start)
        return bits.as_signed(0 - (self.magnitude & _ALL_BITS))

    def address(self) -> int:
        """Pass a number that is hexadecimal with or without `0x`."""
        self.start = self.at
        self._pass_number(self.at + 2 * self._has_hex_prefix(self.at), 16, "a hexadecimal address")
        return self.magnitude

    def error(self, expected: str, at: int) -> InputError:
        line = self.text[self.line_start : self.text.index(b"\n", self.line_start)]
        column = len(line[: at - self.line_start].decode(errors="replace")) + 1
        token = _TOKEN.match(line.decode(errors="replace"), column - 1)
        found = quote(token[0]) if token else "the end of the line"
        reason = not_text(line) or f"found {found}, expected {expected}"
        return InputError(reason, self.file, self.line, column)

    def _has_hex_prefix(self, at: int) -> bool:
        return self.text[at] == ord("0") and self.text[at + 1] | 32 == ord("x")

    def _pass_number(self, start: int, base: int, expected: str) -> int:
        end = self._pass_digits(start, base)
        if end == start or _letters[self.text[end]]:
            raise self.error(expected, self.start)
        return self._rest(end)

    def _pass_digits(self, at: int, base: int) -> int:
        """Read digits into `magnitude`, and return where they end."""
        total = 0
        while (digit := _digits[self.text[at]]) < base:
            if total >> 60 and total > (_ALL_BITS - digit) // base:
                raise self.error(_IN_RANGE, self.start)
            total = total * base + digit
            at += 1
        self.magnitude = bits.as_signed(total) if total > _LARGEST else total & _LARGEST
        return at

    def _rest(self, at: int) -> int:
        while self.text[at] == ord(" ") or self.text[at] == ord("\t"):
            at += 1
        self.at = at
        return 0

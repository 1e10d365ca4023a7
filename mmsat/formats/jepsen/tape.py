"""Splits EDN or JSON into a flat array of tokens, and makes no Python object for any.

It finds only where forms start and end, so whatever Clojure prints may stand in a field that nobody
asks about. Of the scalars that are asked about, it reads the plain ones itself, and leaves the rest
to the libraries in `scalars`.
"""

from mmsat import buffers
from mmsat.errors import InputError
from mmsat.formats import bits, growing
from mmsat.formats.cursor import keyword
from mmsat.formats.jepsen import scalars, tokens
from mmsat.formats.jepsen.tokens import (
    ABSENT,
    BACKSLASH,
    BLANK,
    CARET,
    CLOSER,
    COMMENT,
    DIGIT,
    END,
    HASH,
    INTEGER,
    JSON,
    LETTER,
    MAP,
    NAME,
    NEWLINE,
    NIL,
    OPENER,
    QUOTE,
    SEQUENCE,
    SET,
    UNREAD,
)
from mmsat.formats.limits import MAX_NESTING, too_many
from mmsat.formats.numbering import Numbering
from mmsat.formats.source import quote

_LARGEST = 2**63 - 1
_MOST_DIGITS = 19
_LONGEST_WORD = 9
_NIL = keyword("nil")
_NULL = keyword("null")
_TRUE = keyword("true")
_FALSE = keyword("false")


def _classes(syntax: int) -> bytes:
    table = bytearray(LETTER if chr(byte).isalpha() else tokens.MARK for byte in range(256))
    shared = {b"0123456789": DIGIT, b" \t\f,": BLANK, b'"': QUOTE, b"[{": OPENER, b"]}": CLOSER}
    edn = {b"(": OPENER, b")": CLOSER, b";": COMMENT, b"#": HASH, b"^": CARET, b"\\": BACKSLASH}
    ends = {b"\0": END, b"\n": END if syntax == tokens.EDN_LINE else NEWLINE}
    for members, code in (shared | ends | ({b":": BLANK} if syntax == JSON else edn)).items():
        for byte in members:
            table[byte] = code
    return bytes(table)


class RanOutError(InputError):
    """The text ended within a form. More of it may be on its way."""


class Tape:
    """The tokens of the forms that were read since `size` was last 0. A token is an index.

    A collection is followed by its items: the first is `token + 1`, and each next one is the
    `after` of the one before.

    Attributes:
        text: ends with a byte of the class `END`.
        first_line, first_column: where `text` starts in the file.
        at, line: how far it has been read.
        start, end: where each token is in `text`.
        number: an integer's value, or how many items a collection has.
        tag: where the tags before the next form start, or `ABSENT`.
    """

    def __init__(self, file: str | None, syntax: int) -> None:
        self.file = file
        self.is_json = syntax == JSON
        self.classes = _classes(syntax)
        self.size = 0
        self.sort = buffers.octets(0)
        self.start = self.end = self.after = buffers.ints(0, 0)
        self.number = buffers.longs(0)
        self.load(b"\0", 1, 1)

    def load(self, text: bytes, line: int, column: int) -> int:
        self.text = text
        self.first_line = self.line = line
        self.first_column = column
        self.at = 0
        return 0

    def skip(self, depth: int) -> int:
        """Pass blanks, comments, tags and discarded forms; return the next byte's class."""
        self.tag = ABSENT
        while True:
            code = self.classes[self.text[self.at]]
            if code == BLANK or code == NEWLINE:
                self.line += code == NEWLINE
                self.at += 1
            elif code == COMMENT:
                while self.text[self.at] and self.text[self.at] != ord("\n"):
                    self.at += 1
            elif (code != HASH and code != CARET) or not self._skip_prefix(depth):
                return code

    def read(self, depth: int) -> int:
        """Read the next form, which `depth` collections enclose."""
        return self.read_here(self.skip(depth), depth)

    def read_here(self, code: int, depth: int) -> int:
        """As `read`, where `skip` has just returned `code`."""
        if code == OPENER:
            return self._collection(MAP if self.text[self.at] == ord("{") else SEQUENCE, depth)
        if code == CLOSER or code == END:
            raise self.unexpected("a value")
        if code == HASH and self.text[self.at + 1] == ord("{"):
            return self._collection(SET, depth)
        token = self._add()
        if code == QUOTE:
            self.sort[token] = self._string()
        elif code == DIGIT or self.text[self.at] == ord("-"):
            self.sort[token] = self._integer(token)
        else:
            self.sort[token] = self._atom(code)
        self.end[token] = self.at
        if self.tag != ABSENT:
            self._join_tag(token)
        return token

    def closer(self) -> int:
        """The byte that matches the opener that is next."""
        opener = self.text[self.at]
        return ord(")") if opener == ord("(") else ord("]") if opener == ord("[") else ord("}")

    def settle(self, token: int) -> int:
        """The token's sort, which is no longer `UNREAD` unless it is junk."""
        if self.sort[token] == UNREAD:
            try:
                scalar = self._ask_library(token)
            except ValueError:
                return UNREAD
            if isinstance(scalar, bytes):
                return NAME
            self.sort[token] = NIL if scalar is None else INTEGER
            self.number[token] = scalar or 0
        return self.sort[token]

    def index(self, token: int, numbering: Numbering) -> int:
        """The index of a token that settles as an `INTEGER` or a `NAME`. Equal ones share it."""
        if self.sort[token] == INTEGER:
            return numbering.of_number(self.number[token])
        if self.sort[token] == NAME:
            return numbering.of_word(self.text, self.start[token], self.end[token])
        name = self._name(token)
        return numbering.of_word(name, 0, len(name))

    def word(self, token: int) -> int:
        """What `keyword` gives for the letters of a keyword or a string; 0 for anything else."""
        if self.sort[token] == NAME:
            return _word(self.text, self.start[token], self.end[token])
        if self.settle(token) != NAME:
            return 0
        name = self._name(token)
        return _word(name, 0, len(name))

    def source(self, token: int) -> str:
        return self.text[self.start[token] : self.end[token]].decode()

    def error(self, token: int, expected: str) -> InputError:
        found = quote(" ".join(self.source(token).split()))
        return self.error_at(self.start[token], f"found {found}, expected {expected}")

    def error_at(self, at: int, reason: str) -> InputError:
        line = self.first_line + self.text.count(b"\n", 0, at)
        return InputError(reason, self.file, line, self.column_at(at))

    def column_at(self, at: int) -> int:
        start = self.text.rfind(b"\n", 0, at) + 1
        return len(self.text[start:at].decode()) + (1 if start else self.first_column)

    def unexpected(self, expected: str) -> InputError:
        """The error for the byte that is next."""
        if self.classes[self.text[self.at]] != END:
            return self.error_at(self.at, f"found '{self.text[self.at]:c}', expected {expected}")
        reason = f"found the end, expected {expected}"
        return RanOutError(*self.error_at(len(self.text[: self.at].rstrip()), reason).args)

    def _collection(self, sort: int, depth: int) -> int:
        token = self._add()
        self.sort[token] = sort
        self.at += sort == SET
        self._descend(depth)
        closer = self.closer()
        self.at += 1
        items = 0
        while (code := self.skip(depth + 1)) != CLOSER and code != END:
            self.read_here(code, depth + 1)
            items += 1
        if self.text[self.at] != closer:
            raise self.unexpected(f"'{closer:c}'")
        self.at += 1
        self.end[token] = self.at
        self.after[token] = self.size
        self.number[token] = items
        return token

    def _descend(self, depth: int) -> int:
        if depth >= MAX_NESTING:
            raise self.error_at(self.at, too_many("levels of nesting", MAX_NESTING, None).reason)
        return 0

    def _string(self) -> int:
        at, sort = self.at + 1, NAME
        while (byte := self.text[at]) != ord('"'):
            if byte < ord(" ") or byte == ord("\\"):
                at += byte == ord("\\")
                if byte != ord("\\") or not _is_usual_escape(self.text[at]):
                    sort = UNREAD
                if self.classes[self.text[at]] == END:
                    reason = "found the end, expected the rest of this string"
                    raise RanOutError(*self.error_at(self.at, reason).args)
                self.line += self.text[at] == ord("\n")
            at += 1
        self.at = at + 1
        return sort

    def _integer(self, token: int) -> int:
        negative = self.text[self.at] == ord("-")
        at = first = self.at + negative
        total = 0
        while ord("0") <= self.text[at] <= ord("9") and at < first + _MOST_DIGITS:
            total = 10 * total + self.text[at] - ord("0")
            at += 1
        self.at = self._word_end(at)
        padded = self.text[first] == ord("0") and at > first + 1
        if self.at > at or at == first or padded or total > _LARGEST:
            return UNREAD
        self.number[token] = bits.as_signed(0 - total if negative else total)
        return INTEGER

    def _atom(self, code: int) -> int:
        """Anything else that has no brackets or quotes around it."""
        start = self.at
        if code == HASH and self.text[start + 1] == ord("<"):
            self.at = self._object_end(start)
            return UNREAD
        if code == BACKSLASH and self.classes[self.text[start + 1]] != END:
            self.line += self.text[start + 1] == ord("\n")
            self.at = self._word_end(start + 2)
            return UNREAD
        self.at = self._word_end(start + 1)
        if code != LETTER:
            return NAME if self.text[start] == ord(":") and self.at > start + 1 else UNREAD
        word = _letters(self.text, start, self.at)
        if word == (_NULL if self.is_json else _NIL):
            return NIL
        is_boolean = (word == _TRUE or word == _FALSE) and self.text[start] >= ord("a")
        return NAME if is_boolean or not self.is_json else UNREAD

    def _word_end(self, at: int) -> int:
        while self.classes[self.text[at]] < BLANK:
            at += 1
        return at

    def _object_end(self, start: int) -> int:
        """Older Clojure prints an object as `#<`, any text, and `>`."""
        at, depth = start + 2, 1
        while depth:
            if self.classes[self.text[at]] == END:
                self.at = at
                raise self.unexpected("'>'")
            if self.text[at] == ord("<"):
                depth += self.text[at - 1] == ord("#")
            elif self.text[at] == ord(">") and self.text[at - 1] != ord("-"):
                depth -= self.classes[self.text[at + 1]] >= BLANK or self.text[at + 1] == ord(">")
            self.line += self.text[at] == ord("\n")
            at += 1
        return at

    def _skip_prefix(self, depth: int) -> bool:
        """Pass the tag, metadata or discarded form that starts here, if one does."""
        start, second = self.at, self.text[self.at + 1]
        if self.text[start] == ord("^") or second == ord("_"):
            self._descend(depth)
            self.at += 1 if self.text[start] == ord("^") else 2
            size, tag = self.size, self.tag
            self.read(depth + 1)
            self.size, self.tag = size, tag
            return True
        is_tag = self.classes[second] == LETTER or second == ord(":") or second == ord("=")
        if not is_tag and second != ord('"') and second != ord("("):
            return False
        if self.tag == ABSENT:
            self.tag = start
        self.at = self._word_end(start + 1)
        return True

    def _join_tag(self, token: int) -> int:
        """A scalar's tag is part of it. The usual kind, `#uuid "..."`, is spelled as it must be."""
        end = self._word_end(self.tag)
        usual = self.start[token] == end + 1 and self.text[end] == ord(" ")
        if not usual or self.sort[token] != NAME:
            self.sort[token] = UNREAD
        self.start[token] = self.tag
        return 0

    def _ask_library(self, token: int) -> scalars.Scalar:
        text = self.text[self.start[token] : self.end[token]]
        return scalars.of_json(text) if self.is_json else scalars.of_edn(text)

    def _name(self, token: int) -> bytes:
        name = self._ask_library(token)
        assert isinstance(name, bytes)
        return name

    def _add(self) -> int:
        token = self.size
        if token == len(self.sort):
            self._grow()
        self.size = self.after[token] = token + 1
        self.start[token] = self.at
        return token

    def _grow(self) -> int:
        size, capacity = self.size, 2 * self.size + 64
        self.sort = growing.more_octets(self.sort, size, capacity)
        self.start = growing.more_ints(self.start, size, capacity)
        self.end = growing.more_ints(self.end, size, capacity)
        self.after = growing.more_ints(self.after, size, capacity)
        self.number = growing.more_longs(self.number, size, capacity)
        return 0


def _is_usual_escape(letter: int) -> bool:
    """Whether a string's one spelling has this escape too."""
    if letter == ord("n") or letter == ord("t") or letter == ord("r"):
        return True
    return letter == ord('"') or letter == ord("\\")


def _word(text: bytes, start: int, end: int) -> int:
    if text[start] == ord(":"):
        return _letters(text, start + 1, end)
    if text[start] != ord('"'):
        return 0
    return _letters(text, start + 1 + (text[start + 1] == ord(":")), end - 1)


def _letters(text: bytes, start: int, end: int) -> int:
    if end - start > _LONGEST_WORD:
        return 0
    packed = 0
    for at in range(start, end):
        letter = text[at] | 32
        if not ord("a") <= letter <= ord("z"):
            return 0
        packed = packed << 7 | letter
    return packed

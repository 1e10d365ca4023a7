"""Reads herd's `.litmus` format: a title, an initial state, threads and a condition."""

import os
import re
from collections.abc import Hashable, Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from mmsat.errors import InputError
from mmsat.formats.files import chunks
from mmsat.formats.limits import too_many
from mmsat.formats.source import Source, quote
from mmsat.litmus.architectures import LANGUAGES, language_of
from mmsat.litmus.architectures.language import Language, Register
from mmsat.litmus.conditions import (
    MEMORY,
    PLACE,
    TRUE,
    Place,
    Proposition,
    equalities,
    location,
    parse_proposition,
)
from mmsat.litmus.executor import Code, Word
from mmsat.litmus.limits import MAX_BYTES, MAX_LOCATIONS, MAX_THREADS
from mmsat.litmus.memory import Memory
from mmsat.litmus.scanner import NAME, NUMBER, Scanner, token


class Quantifier(StrEnum):
    EXISTS = "exists"
    NOT_EXISTS = "~exists"
    FORALL = "forall"


class Type(NamedTuple):
    bits: int
    signed: bool


INT, POINTER = Type(32, True), Type(64, True)
_TYPES = {
    **{f"{u}int{bits}_t": Type(bits, not u) for u in ("", "u") for bits in (8, 16, 32, 64)},
    **{"int": INT, "atomic_int": INT, "unsigned": Type(32, False), "short": Type(16, True)},
    **{"long": POINTER, "intptr_t": POINTER, "uintptr_t": Type(64, False)},
}

_TITLE = token(r"(\S+)[ \t]+(\S+)[^\n]*")
_REMARK = r'"[^"]*"|\(\*(?s:(?!\(\*).)*?\*\)'  # one that is never closed ends with its line
_PREAMBLE = token(rf"(?:{_REMARK}|[ \t]++|(?!\{{)[^\n]*\n)*+\{{")
_VARIANT = re.compile(r"^[ \t]*variant[ \t]*=[ \t]*(\S.*)", re.IGNORECASE | re.MULTILINE)
_INITIAL = token(
    rf"(?:({NAME})(?:\s*(\*)[\s*]*|\s+))?{PLACE}(?:\s*=\s*(?:({NUMBER})|&?({NAME})))?\s*(?:;|(?=\}}))"
)
_INITIAL_END, _SEMICOLON = token(r"\}(?:\s*;)?"), token(";")
_END = token(r"(?:[\s;]|<<(?s:.*?)>>)*+\Z")  # `<< >>` holds options for drawing
_LOCATIONS, _LISTED, _LISTED_END = token(r"locations\s*\["), token(rf"{PLACE}\s*;?"), token(r"\]")
_FILTER, _QUANTIFIER = token(r"filter\b"), token(r"(~\s*exists|exists|forall)\b")
# In C, `(*x)` opens no comment.
_COMMENT_MARKS = re.compile(r"\(\*|\*\)|/\*|\*/|//|\n")
_C_COMMENT_MARKS = re.compile(r"\(\*(?=[\s*]\s*[^\s*]|\*\))|\*\)|/\*|\*/|//|\n")
_CLOSERS = {"(*": "*)", "/*": "*/", "//": "\n"}


class Test:
    """A litmus test. Make one with `parse` or `read`.

    Attributes:
        architecture: the word that opens it.
        default_model: the name of that architecture's.
        places: the registers and locations that a state has.
    """

    __test__ = False  # pytest would take it for a group of tests

    def __init__(self, text: str, file: str | None) -> None:
        self.file = file
        self.memory = Memory()
        self.types: dict[Place, Type] = {}
        self.initial: dict[Place, int] = {}
        self.threads: list[Code] = []
        scanner = Scanner(text, file)
        self.architecture, self.name = _title(scanner)
        self.language: Language = language_of(self.architecture)
        self.default_model = self.language.model
        _skip_preamble(scanner)
        _blank_comments(scanner, _C_COMMENT_MARKS if self.architecture == "C" else _COMMENT_MARKS)
        lines = self._read_initial_state(scanner)
        self.threads = self.language.threads(scanner, self.memory)
        if len(self.threads) > MAX_THREADS:
            raise too_many("threads", MAX_THREADS, file, scanner.line())
        for thread, line in lines.items():
            self._require_thread(thread, file, line)
        listed = list(self._read_locations(scanner))
        self.filter = self._proposition(scanner) if scanner.take(_FILTER) else TRUE
        self.quantifier, self.condition = self._read_condition(scanner)
        self.places = sorted({*listed, *[each.place for each in equalities(self.condition)]})

    def __repr__(self) -> str:
        return f"<Test {self.architecture} {self.name}>"

    def type_of(self, place: Place) -> Type:
        return self.types.get(place, INT)

    def key(self, place: Place) -> Hashable:
        return self.language.key(Register(place.rank, place.name))

    def registers(self, thread: int) -> dict[Hashable, Word]:
        """At the start."""
        initial = self.initial.items()
        return {self.key(place): Word(value) for place, value in initial if place.thread == thread}

    def value_of(self, value: int | str) -> int:
        return self.memory.address(value) if isinstance(value, str) else value

    def place(self, scanner: Scanner, *groups: str | None) -> Place:
        """From the groups of `PLACE`."""
        thread, name, bracketed, bare = groups
        name = name or bracketed or bare or ""
        if name.startswith("%"):
            raise scanner.error(f"found the symbolic register {name}, which is not modelled")
        if thread is None:
            self.memory.address(name)
            if len(self.memory.addresses) > MAX_LOCATIONS:
                raise too_many("locations", MAX_LOCATIONS, scanner.file, scanner.line())
            return location(name)
        if not (register := self.language.register(name)):
            raise scanner.error(f"found {quote(name)}, expected a register of {self.architecture}")
        if self.threads:
            self._require_thread(int(thread), scanner.file, scanner.line())
        return Place(int(thread), *register)

    def _require_thread(self, thread: int, file: str | None, line: int) -> None:
        if len(self.threads) <= thread != MEMORY:
            reason = f"found thread {thread}, expected none above {len(self.threads) - 1}"
            raise InputError(reason, file, line)

    def _read_initial_state(self, scanner: Scanner) -> dict[int, int]:
        """Returns the first line that names each thread."""
        lines: dict[int, int] = {}
        while not scanner.take(_INITIAL_END):
            if not (found := scanner.take(_INITIAL)):
                if scanner.take(_SEMICOLON):
                    continue
                scanner.skip_blanks()
                item = re.split(r"[;\n]", scanner.text[scanner.at :], maxsplit=1)[0]
                expected = "'x=1;', '0:r1=x;', 'int x;' or '}'; no array or attribute is modelled"
                raise scanner.error(f"found {quote(item)}, expected {expected}")
            kind, star, *groups, digits, pointee = found.groups()
            place = self.place(scanner, *groups)
            if place.thread not in lines:
                lines[place.thread] = scanner.line()
            if kind and kind not in _TYPES:
                raise scanner.error(f"found the type {quote(kind)}, which is not modelled")
            if kind:
                self.types[place] = POINTER if star else _TYPES[kind]
            if digits or pointee:
                value = self.value_of(pointee or scanner.number(digits))
                if self.initial.setdefault(place, value) != value:
                    raise scanner.error(f"found a second initial value for {place}")
        return lines

    def _read_locations(self, scanner: Scanner) -> Iterator[Place]:
        if scanner.take(_LOCATIONS):
            while not scanner.take(_LISTED_END):
                found = scanner.expect(_LISTED, "a register, a location or ']'")
                yield self.place(scanner, *found.groups())

    def _read_condition(self, scanner: Scanner) -> tuple[Quantifier, Proposition]:
        if scanner.take(_END):
            return Quantifier.FORALL, TRUE
        expected = (
            "a row that ends in ';', or 'locations', 'filter', 'exists', '~exists' or 'forall'"
        )
        word = scanner.expect(_QUANTIFIER, expected)[1]
        condition = self._proposition(scanner)
        scanner.expect(_END, "the end of the test")
        return Quantifier("".join(word.split())), condition

    def _proposition(self, scanner: Scanner) -> Proposition:
        return parse_proposition(scanner, lambda *groups: self.place(scanner, *groups))


def parse(text: str, file: str | None = None) -> Test:
    """The test that `text` holds. Raises `InputError` at a mistake, or at what is not modelled."""
    return _from_chunks([text.encode(errors="replace")], file)


def read(path: str | os.PathLike[str]) -> Test:
    """As `parse`, for a file. `-` is standard input, and `.gz` is decompressed."""
    return _from_chunks(chunks(path), os.fspath(path))


def _from_chunks(pieces: Iterable[bytes], file: str | None) -> Test:
    source, data = Source(pieces, file), b""
    while block := source.next_text(1 + data.count(b"\n")):
        data += block
        if len(data) > MAX_BYTES:
            raise too_many("bytes in a test", MAX_BYTES, file, 1)
    return Test(data.decode(), file)


def _title(scanner: Scanner) -> tuple[str, str]:
    expected = f"one of {', '.join(LANGUAGES)}, and the test's name"
    word, name = scanner.expect(_TITLE, expected).groups()
    if word not in LANGUAGES:
        raise scanner.error(f"found the architecture {quote(word)}, expected {expected}")
    return word, name.removesuffix(".litmus")


def _skip_preamble(scanner: Scanner) -> None:
    """Remarks and `Key=value` lines. Only a variant would change what the test means."""
    start = scanner.at
    if not scanner.take(_PREAMBLE):
        raise scanner.error("found no initial state, expected a line that starts with '{'")
    for variant in _VARIANT.finditer(scanner.text, start, scanner.at):
        if variant[1].strip() != "mixed":
            scanner.at = variant.start()
            raise scanner.error(f"found the variant {quote(variant[1])}, which is not modelled")


def _blank_comments(scanner: Scanner, marks: re.Pattern[str]) -> None:
    """Newlines stay, and so do the numbers of lines. Only `(* *)` nests."""
    text, at = scanner.text, scanner.at
    if "*" not in text and "//" not in text:
        return
    kept, opened, start = [text[:at]], list[str](), at
    for found in marks.finditer(text, at):
        if opened and found[0] == _CLOSERS[opened[-1]]:
            opened.pop()
            if not opened:
                kept += text[at:start], " " + "\n" * text.count("\n", start, found.end())
                at = found.end()
        elif not opened and found[0] in _CLOSERS:
            opened, start = [found[0]], found.start()
        elif opened and found[0] == opened[-1] == "(*":
            opened.append("(*")
    if opened:
        scanner.at = start
        raise scanner.error(f"found a comment that never ends, expected {_CLOSERS[opened[0]]!r}")
    scanner.text = "".join([*kept, text[at:]])

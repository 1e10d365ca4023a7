"""Cuts files into pieces of whole traces without parsing them, so that workers can."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from mmsat.errors import InputError
from mmsat.formats import chunks, format_of, read_chunks
from mmsat.formats.files import CHUNK_BYTES, size_of
from mmsat.formats.ranges import Ignore
from mmsat.formats.source import Source
from mmsat.formats.spelling import Initial
from mmsat.trace import Trace

GROWTH = 8
"""Pieces stay this many times smaller than what came before, so a few hard traces spread too."""

# To miss an odd spelling is harmless: the piece is then longer.
_CHECK_LINE = re.compile(rb"\n[ \t]*check[ \t]*(?:#[ -~]*)?\r?\n", re.IGNORECASE)


@dataclass
class Piece:
    """Part of `file`: its `text`, and the `failure` that ended it, or else all of `path`."""

    file: str
    format: str
    first_line: int = 1
    text: list[bytes] = field(default_factory=list)
    failure: InputError | None = None
    path: str | None = None

    @property
    def size(self) -> int:
        return size_of(self.path) if self.path else sum(map(len, self.text))

    def read(self, initial: Initial = None, ignore: Ignore = ()) -> Iterator[Trace | InputError]:
        text = self._chunks()
        return read_chunks(
            text, self.file, self.format, self.first_line, self.size, initial, ignore
        )

    def _chunks(self) -> Iterator[bytes]:
        yield from chunks(self.path) if self.path else self.text
        if self.failure:
            raise self.failure


def pieces(file: str, format: str | None, shared_disk: bool) -> Iterator[Piece]:
    """Reading these in turn gives what reading the file would, errors included."""
    format = format_of(file, format)
    if shared_disk and _travels_by_name(file, format):
        # A worker's /dev/stdin would not be ours.
        return iter([Piece(file, format, path=os.path.realpath(file))])
    return _cut(file, format)


def _travels_by_name(file: str, format: str) -> bool:
    """Whether the file is large and not worth cutting. Searching an archive would cost too much."""
    if size_of(file) <= CHUNK_BYTES or file.lower().endswith(".gz"):
        return False
    ends = (end for chunk in chunks(file) for end in _trace_ends(chunk))
    try:
        return format != "trace" or len(list(islice(ends, 2))) < 2
    except InputError:
        return False


def _cut(file: str, format: str) -> Iterator[Piece]:
    piece = Piece(file, format)
    stretches = _stretches(file) if format == "trace" else ((text, False) for text in chunks(file))
    try:
        for text, ends_piece in stretches:
            piece.text.append(text)
            if ends_piece:
                yield piece
                lines = sum(each.count(b"\n") for each in piece.text)
                piece = Piece(file, format, piece.first_line + lines)
    except InputError as error:
        piece.failure = error
    yield piece


def _stretches(file: str) -> Iterator[tuple[bytes, bool]]:
    """Trace text as it arrives, and whether a piece should end after it."""
    source = Source(chunks(file), file)
    line, traces = 1, 0
    while block := source.next_block(line):
        line += block.count(b"\n")
        if source.cut_off:
            block = block.removesuffix(b"\n")
        ends = _trace_ends(block)
        start = taken = 0
        while taken < len(ends):
            taken = min(taken + 1 + (traces + taken) // GROWTH, len(ends))
            yield block[start : ends[taken - 1]], True
            start = ends[taken - 1]
        traces += taken
        yield block[start:], False


def _trace_ends(block: bytes) -> list[int]:
    if b"k" not in block and b"K" not in block:
        return []  # twenty times faster than the pattern, on the bulk of a large trace
    return [check.end() - 1 for check in _CHECK_LINE.finditer(b"\n" + block)]

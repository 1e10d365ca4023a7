"""A stream of bytes as lines of UTF-8, and the words for input that is something else."""

import codecs
import re
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from mmsat.errors import InputError
from mmsat.formats.files import CHUNK_BYTES
from mmsat.formats.limits import MAX_ENTRY_BYTES, MAX_LINE_BYTES, MAX_LINES, too_many
from mmsat.formats.spelling import Initial
from mmsat.trace import DEFAULT_MODEL

NO_OPERATION = "found an empty trace, expected at least one operation"
CUT_OFF = "it may have been cut off"

_ZERO_BYTE = "found a zero byte, as in binary data or the UTF-16 encoding, expected UTF-8 text"
_OPENING_BYTES = 4096
_LONGEST_QUOTE = 40
_SIGNATURES = {
    codecs.BOM_UTF32_LE: "found the UTF-32 encoding, expected UTF-8",
    codecs.BOM_UTF32_BE: "found the UTF-32 encoding, expected UTF-8",
    codecs.BOM_UTF16_LE: "found the UTF-16 encoding, expected UTF-8",
    codecs.BOM_UTF16_BE: "found the UTF-16 encoding, expected UTF-8",
    b"\x1f\x8b": "found binary gzip data, expected text: only a name in .gz is decompressed",
}
# How a line of each format starts. These only improve a message; they never choose a reader.
_LOOKS = {
    "commits": r"\s*core\s*\d+:\s+([0-3] )?0x",
    "trace": r"\s*[\w.$-]+\s*:\s*(sync\b|[{<]?\s*[\w.$\[\]]+\s*[:=]=)",
    "tracegen": r"\s*\d+\s*:\s*([a-z-]+-req|resp|fence-resp)\b",
    "plume": r"\s*[rw]\s*\((\s*-?\d+\s*,){3}",
    "log": r"[^#;{]*(\{GMT\}.*)?\bjepsen\.(util|print|core)\b|\s*\d+\s+:invoke\b",
    "edn": r"[\s\[(]*(#[\w.]+\s*)?\{\s*:\w",
    "json": r'(?!.*"op")[\s\[]*(\{.*)?"(process|type)"\s*:',
    "jsonl": r'\s*\{\s*"',
}


def quote(found: object) -> str:
    """Part of the input, short and safe to print."""
    if isinstance(found, str):
        return repr(found if len(found) <= _LONGEST_QUOTE else found[:_LONGEST_QUOTE] + "...")
    if isinstance(found, int) and found.bit_length() > 128:
        return f"a number of {found.bit_length()} bits"
    return reprlib.repr(found)


def not_text(data: bytes) -> str | None:
    """Why `data` is not UTF-8 text, if it is not."""
    if b"\0" in data:
        return _ZERO_BYTE
    try:
        data.decode()
    except UnicodeDecodeError as error:
        byte = data[error.start]
        return f"found the byte {byte:#x}, as in binary data or another encoding, expected UTF-8"
    return None


class Source:
    """An open input. Lines may end in LF, CRLF or CR; readers see LF.

    Attributes:
        first_line: the number of the first line; above 1 for a later part of a batch.
        size: the input's length in bytes where that is known, else 0.
        initial: what the user says that locations start as.
        default_model: the format's, for the reader to give its traces.
        ignored: the ranges of addresses to leave out, in order and disjoint.
        cut_off: whether the latest block is a last line that had no newline.
    """

    def __init__(
        self,
        chunks: Iterable[bytes],
        file: str | None,
        first_line: int = 1,
        size: int = 0,
        initial: Initial = None,
        default_model: str = DEFAULT_MODEL,
        ignored: Sequence[range] = (),
    ) -> None:
        self.file = file
        self.first_line = first_line
        self.size = size
        self.initial = initial
        self.default_model = default_model
        self.ignored = ignored
        self.cut_off = False
        self._chunks = _small_chunks(chunks)
        self._rest = self._opening = b""
        self._started = first_line > 1

    def next_block(self, line: int) -> bytes:
        """The whole lines that have arrived, of which the first is `line`; empty at the end."""
        return self._next(line, b"\n", MAX_LINE_BYTES, "bytes in a line")

    def next_text(self, line: int) -> bytes:
        """As `next_block`, but known to be UTF-8."""
        return self._checked(self.next_block(line), line)

    def next_maps(self, line: int) -> bytes:
        """As `next_text`, for input that may be one line. A block may then end with `}`."""
        return self._checked(self._next(line, b"}", MAX_ENTRY_BYTES, "bytes in an entry"), line)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line's number and text. Blank lines may be left out."""
        first = self.first_line
        while block := self.next_text(first):
            if not block.isspace():
                yield from enumerate(block.decode().split("\n")[:-1], first)
            first += block.count(b"\n")

    def explain(self, error: InputError, format: str) -> InputError:
        """`error`, which the reader of `format` met in the latest block, with its likely cause."""
        reason = error.reason
        looks = _looks_like(self._opening)
        if looks is None and b"\0" in self._opening and "binary" not in reason:
            reason += "; this looks like binary data, or UTF-16"
        elif self.file is not None and self.file.lower().removesuffix(".gz").endswith(".litmus"):
            reason += "; a litmus test is no trace, so try mmsat litmus"
        elif looks is not None and looks != format and self.file is None:
            reason += f"; this looks like the format {looks}, which is read only from a file"
        elif looks is not None and looks != format:
            reason += f"; this looks like another format, so try --format {looks}"
        elif self.cut_off and self.file is not None and not reason.endswith(CUT_OFF):
            reason += f"; the file ends within this line, so {CUT_OFF}"
        return InputError(reason, self.file, error.line, error.column)

    def _next(self, line: int, other_end: bytes, limit: int, things: str) -> bytes:
        if line > MAX_LINES:
            raise too_many("lines", MAX_LINES, self.file, line)
        parts = [self._rest]
        length = len(self._rest)
        self._rest = b""
        for chunk in self._chunks:
            last = b"\n" if b"\n" in chunk else other_end
            end = chunk.rfind(last) + 1
            length += chunk.index(last) if end else len(chunk)
            if length > limit:
                self._check_start(b"".join(parts))
                if b"\0" in chunk:
                    raise InputError(_ZERO_BYTE, self.file, line, 1)
                raise too_many(things, limit, self.file, line)
            if end:
                self._rest = chunk[end:]
                return self._check_start(b"".join([*parts, chunk[:end]]))
            parts.append(chunk)
        if not length:
            return b""
        self.cut_off = True
        return self._check_start(b"".join([*parts, b"\n"]))

    def _checked(self, block: bytes, first_line: int) -> bytes:
        if not_text(block):
            for number, line in enumerate(block.splitlines(), first_line):
                if reason := not_text(line):
                    raise InputError(reason, self.file, number, 1)
        return block

    def _check_start(self, block: bytes) -> bytes:
        block = _unmarked(block)
        if not self._started:
            self._started = True
            self._opening = block[:_OPENING_BYTES]
            for signature, reason in _SIGNATURES.items():
                if block.startswith(signature):
                    raise InputError(reason, self.file, 1, 1)
        return block


def _unmarked(block: bytes) -> bytes:
    """Without byte order marks. Joining files, as `cat` does, leaves one before any line."""
    mark = codecs.BOM_UTF8
    return block.removeprefix(mark).replace(b"\n" + mark, b"\n") if mark[0] in block else block


@lru_cache(maxsize=1)  # a batch may have a fault in every trace
def _looks_like(opening: bytes) -> str | None:
    """The format that the first telling line seems to be in."""
    for line in opening.decode(errors="replace").split("\n"):
        for format, start in _LOOKS.items():
            if re.match(start, line[:200], re.IGNORECASE):
                return format
    return None


def _small_chunks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same text with LF for every line ending, in chunks that no long line can hide in."""
    after_return = False
    for whole in chunks:
        for start in range(0, len(whole), CHUNK_BYTES):
            chunk = whole[start : start + CHUNK_BYTES]
            if after_return:
                chunk = chunk.removeprefix(b"\n")
            after_return = chunk.endswith(b"\r")
            yield chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in chunk else chunk

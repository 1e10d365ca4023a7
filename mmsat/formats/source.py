"""A stream of bytes as lines of UTF-8, and the words for input that is something else."""

import codecs
import re
from collections.abc import Iterator
from io import BufferedIOBase

from mmsat.errors import InputError
from mmsat.formats.limits import MAX_DECOMPRESSED_BYTES, MAX_LINE_BYTES, MAX_LINES, too_many

NO_OPERATION = "found an empty trace, expected at least one operation"

_CHUNK_BYTES = 1 << 16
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
    "trace": r"\s*[\w.$-]+\s*:.*(:=|==|->|\bsync\b)",
    "tracegen": r"\s*\d+\s*:\s*[a-z-]+-req\b",
    "jepsen-log": r".*\bjepsen\.\w+",
    "edn": r"[\s\[(]*(#[\w.]+\s*)?\{\s*:\w",
    "jsonl": r'\s*\{\s*"',
}


def quote(text: str) -> str:
    """Part of the input, short and safe to print."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def not_text(data: bytes) -> str | None:
    """Why `data` is not UTF-8 text, if it is not."""
    if b"\0" in data:
        return "found a zero byte, as in binary data or the UTF-16 encoding, expected UTF-8 text"
    try:
        data.decode()
    except UnicodeDecodeError as error:
        byte = data[error.start]
        return f"found the byte {byte:#x}, as in binary data or another encoding, expected UTF-8"
    return None


class Source:
    """An open input. Lines may end in LF, CRLF or CR; readers see LF.

    Attributes:
        size: the input's length in bytes where that is known, else 0.
        cut_off: whether the latest block is a last line that had no newline.
    """

    def __init__(
        self, stream: BufferedIOBase, file: str | None, size: int = 0, compressed: bool = False
    ) -> None:
        self.file = file
        self.size = size
        self.cut_off = False
        self._stream = stream
        self._compressed = compressed
        self._bytes_read = 0
        self._rest = b""
        self._started = self._ended = self._after_return = False

    def next_block(self, line: int, limit: int = MAX_LINE_BYTES) -> bytes:
        """The whole lines that have arrived, of which the first is `line`; empty at the end."""
        parts = [self._rest]
        length = len(self._rest)
        self._rest = b""
        while not self._ended:
            chunk = self._next_chunk(line)
            end = chunk.rfind(b"\n") + 1
            length += chunk.index(b"\n") if end else len(chunk)
            if length > limit:
                self._check_start(b"".join(parts))
                raise InputError(too_many("bytes in a line", limit), self.file, line, 1)
            if end:
                self._rest = chunk[end:]
                return self._check_start(b"".join([*parts, chunk[:end]]))
            parts.append(chunk)
        if not length:
            return b""
        self.cut_off = True
        return self._check_start(b"".join([*parts, b"\n"]))

    def lines(self, limit: int = MAX_LINE_BYTES) -> Iterator[tuple[int, str]]:
        """Each line's number and text."""
        number = 0
        while block := self.next_block(number + 1, limit):
            if number > MAX_LINES:
                raise InputError(too_many("lines", MAX_LINES), self.file, number, 1)
            suspect = not_text(block)
            for line in block.splitlines():
                number += 1
                if suspect and (reason := not_text(line)):
                    raise InputError(reason, self.file, number, 1)
                yield number, line.decode()

    def explain(self, error: InputError, line: str, format: str) -> InputError:
        """`error`, which `line` of the latest block caused, with the likely cause added."""
        reason = error.reason
        looks = [name for name, start in _LOOKS.items() if re.match(start, line[:200])]
        if looks and format not in looks:
            reason += f"; this looks like another format: try --format {looks[0]}"
        elif self.cut_off and self.file is not None:
            reason += "; the file ends within this line, so it may have been cut off"
        return InputError(reason, self.file, error.line, error.column)

    def _next_chunk(self, line: int) -> bytes:
        chunk = self._stream.read1(_CHUNK_BYTES)
        self._ended = not chunk
        self._bytes_read += len(chunk)
        if self._compressed and self._bytes_read > MAX_DECOMPRESSED_BYTES:
            reason = too_many("bytes after decompression", MAX_DECOMPRESSED_BYTES)
            raise InputError(reason, self.file, line, 1)
        if self._after_return:
            chunk = chunk.removeprefix(b"\n")
        self._after_return = chunk.endswith(b"\r")
        return chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in chunk else chunk

    def _check_start(self, block: bytes) -> bytes:
        if self._started:
            return block
        self._started = True
        for signature, reason in _SIGNATURES.items():
            if block.startswith(signature):
                raise InputError(reason, self.file, 1, 1)
        return block.removeprefix(codecs.BOM_UTF8)

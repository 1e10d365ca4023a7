"""The bytes of a file, of standard input, or of a gzip archive, as they arrive."""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BufferedIOBase
from typing import cast

from mmsat.errors import InputError
from mmsat.formats.limits import (
    EXPANSION_ALLOWANCE,
    MAX_DECOMPRESSED_BYTES,
    MAX_EXPANSION,
    too_many,
)

CHUNK_BYTES = 1 << 16  # small enough to stay in the processor's cache while it is scanned
_DEFLATE_EXPANSION = 1032  # the most that the format can reach


def chunks(path: str | os.PathLike[str]) -> Iterator[bytes]:
    """The input in pieces, cut anywhere. `-` is standard input; `.gz` is decompressed."""
    file = os.fspath(path)
    try:
        if file == "-":
            yield from _arriving(cast(BufferedIOBase, sys.stdin.buffer))
        elif file.lower().endswith(".gz"):
            _refuse_oversized(file)
            yield from _decompressed(file)
        else:
            with open(file, "rb") as stream:
                yield from _arriving(stream)
    except EOFError:
        raise InputError("the file ends within its gzip data, so it was cut off", file) from None
    except (OSError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"can't be read: {cause}", file) from None


def size_of(file: str) -> int:
    """The size on disk, or 0 if there is none to be had."""
    return os.path.getsize(file) if file != "-" and os.path.isfile(file) else 0


def _arriving(stream: BufferedIOBase) -> Iterator[bytes]:
    return iter(partial(stream.read1, CHUNK_BYTES), b"")


def _refuse_oversized(file: str) -> None:
    """Decompressing reaches a limit up to a hundred times sooner than parsing would."""
    if size_of(file) * _DEFLATE_EXPANSION > EXPANSION_ALLOWANCE:
        # Damage is reported in its place, after the traces that come before it.
        with suppress(EOFError, OSError, zlib.error):
            for _ in _decompressed(file):
                pass


def _decompressed(file: str) -> Iterator[bytes]:
    import gzip

    size = 0
    with open(file, "rb") as archive, gzip.open(archive) as stream:
        for chunk in _arriving(stream):
            size += len(chunk)
            if size > MAX_DECOMPRESSED_BYTES:
                raise too_many("bytes after decompression", MAX_DECOMPRESSED_BYTES, file)
            measurable = size > EXPANSION_ALLOWANCE and archive.seekable()
            if measurable and size > MAX_EXPANSION * archive.tell():
                raise too_many("times the compressed size after decompression", MAX_EXPANSION, file)
            yield chunk

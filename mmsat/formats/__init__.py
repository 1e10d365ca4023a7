"""Traces from text and files, in any of the formats."""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from importlib import import_module
from io import BufferedIOBase, BytesIO
from typing import cast

from mmsat.errors import InputError
from mmsat.formats.source import Source, quote
from mmsat.formats.text import Scanner
from mmsat.trace import Trace

__all__ = ["FORMATS", "parse", "read", "read_all"]

# Each format's module in this package, which offers `read(source)`.
FORMATS = {"trace": "text"}
_EXTENSIONS: dict[str, str] = {}


def parse(text: str) -> Trace:
    """The one trace in `text`. Raises `InputError` if it is malformed, or is a batch."""
    data = text.encode(errors="surrogatepass")
    scanner = Scanner(Source(BytesIO(data), None, len(data)))
    trace = scanner.next_trace()
    if isinstance(trace, InputError):
        raise trace
    assert trace is not None  # even an empty text has a first outcome
    if (second := scanner.next_trace()) is not None:
        line = second.line if isinstance(second, InputError) else second.line[0]
        raise InputError("found a second trace, expected one: `read` takes a batch", None, line, 1)
    return trace


def read(path: str | os.PathLike[str], format: str | None = None) -> Iterator[Trace]:
    """The traces in a file, one by one. Raises `InputError` at the first bad one.

    `-` is standard input, and a name that ends in `.gz` is decompressed. `format` is a key of
    `FORMATS`; by default the extension chooses it.
    """
    for outcome in read_all(path, format):
        if isinstance(outcome, InputError):
            raise outcome
        yield outcome


def read_all(
    path: str | os.PathLike[str], format: str | None = None
) -> Iterator[Trace | InputError]:
    """Like `read`, but yields the error in place of a bad trace and goes on. Never empty."""
    file = os.fspath(path)
    try:
        reader = import_module(f"{__name__}.{FORMATS[format_of(file, format)]}")
        with ExitStack() as stack:
            yield from reader.read(_open(file, stack))
    except InputError as error:
        yield error
    except EOFError:
        yield InputError("found the end of the file within gzip data: it was cut off", file)
    except (OSError, zlib.error) as error:
        yield InputError(f"can't be read: {getattr(error, 'strerror', None) or error}", file)


def format_of(file: str, format: str | None = None) -> str:
    """The format that is named, or else the one that the file's extension stands for."""
    if format is None:
        extension = os.path.splitext(file.lower().removesuffix(".gz"))[1]
        return _EXTENSIONS.get(extension, "trace")
    if format.lower() not in FORMATS:
        raise InputError(f"found the format {quote(format)}, expected one of {', '.join(FORMATS)}")
    return format.lower()


def _open(file: str, stack: ExitStack) -> Source:
    if file == "-":
        return Source(cast(BufferedIOBase, sys.stdin.buffer), file)
    stream = stack.enter_context(open(file, "rb"))  # noqa: SIM115
    size = os.fstat(stream.fileno()).st_size
    if not file.lower().endswith(".gz"):
        return Source(stream, file, size)
    import gzip

    return Source(stack.enter_context(gzip.GzipFile(fileobj=stream)), file, size, compressed=True)

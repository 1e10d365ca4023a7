"""Traces from text and files, in any of the formats."""

import os
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from itertools import chain, islice
from typing import Any, NamedTuple, cast

from mmsat.errors import InputError
from mmsat.formats.builder import Builder
from mmsat.formats.files import chunks, size_of
from mmsat.formats.ranges import Ignore, address_ranges
from mmsat.formats.source import Source, quote
from mmsat.formats.spelling import Initial
from mmsat.formats.text import Scanner
from mmsat.trace.columns import DEFAULT_MODEL, Trace, array_readers

__all__ = [
    "EXTENSIONS",
    "FORMATS",
    "Builder",
    "chunks",
    "format_of",
    "name_of",
    "parse",
    "read",
    "read_all",
    "read_chunks",
    "write",
]


class Format(NamedTuple):
    """A row of `FORMATS`.

    Attributes:
        module: the one in this package that offers `read(source)`; it is imported on first use.
        default_model: what its traces are checked under, unless the reader knows better.
    """

    module: str
    default_model: str = DEFAULT_MODEL


FORMATS = {
    "trace": Format("text"),
    "jsonl": Format("jsonl"),
    "tracegen": Format("tracegen"),
    "edn": Format("jepsen.edn", "linearizable"),
    "json": Format("jepsen.json", "linearizable"),
    "log": Format("jepsen.log", "linearizable"),
    "commits": Format("commits", "rvwmo"),
    "plume": Format("plume"),
}
EXTENSIONS = {
    ".trace": "trace",
    ".axe": "trace",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".tracegen": "tracegen",
    ".edn": "edn",
    ".json": "json",
    ".log": "log",
    ".commits": "commits",
    ".plume": "plume",
}
_LINES_IN_A_PIECE = 4096

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
"""A file, or the commit logs of one run's harts."""


def _read_arrays(*arguments: Any) -> Trace:
    from mmsat.formats.arrays import from_arrays  # NumPy is slow to load

    return from_arrays(*arguments)


array_readers.append(_read_arrays)


def parse(text: str, *, initial: Initial = None) -> Trace:
    """The one trace in `text`. Raises `InputError` if it is malformed, or is a batch."""
    if not isinstance(text, str):
        raise TypeError(f"found {type(text).__name__}, expected a str; for a file, use mmsat.read")
    data = text.encode(errors="surrogatepass")
    scanner = Scanner(Source([data], None, size=len(data), initial=initial))
    trace = scanner.next_trace()
    if isinstance(trace, InputError):
        raise trace
    assert trace is not None  # even an empty text has a first outcome
    if (second := scanner.next_trace()) is not None:
        line = second.line if isinstance(second, InputError) else second.line[0]
        raise InputError("found a second trace, expected only one", None, line, 1)
    return trace


def read(
    path: Paths, format: str | None = None, *, initial: Initial = None, ignore: Ignore = ()
) -> Iterator[Trace]:
    """The traces in a file, one by one. Raises `InputError` at the first bad one.

    `-` is standard input, and a name that ends in `.gz` is decompressed. `format` is a key of
    `FORMATS`; by default the extension chooses it, and trace text is the fallback. `initial` is
    what a location without `init` starts as: a number, or a value as `--initial` spells it, such
    as `"nil"`. By default it is 0, nil in a history, and unknown in a commit log.

    Only commit logs take a list of files, one for each hart, and `ignore`: the ranges of addresses
    to leave out, each a `range` or a string such as `"0x2000000+0x10000"`.
    """
    for outcome in read_all(path, format, initial=initial, ignore=ignore):
        if isinstance(outcome, InputError):
            raise outcome
        yield outcome


def read_all(
    path: Paths, format: str | None = None, *, initial: Initial = None, ignore: Ignore = ()
) -> Iterator[Trace | InputError]:
    """Like `read`, but yields the error in place of a bad trace and goes on. Never empty."""
    if not isinstance(path, list | tuple):
        file = os.fspath(cast(str, path))
        return read_chunks(chunks(file), file, format, 1, size_of(file), initial, ignore)
    return _read_harts([os.fspath(each) for each in path], format, initial, ignore)


def name_of(files: str | Sequence[str]) -> str:
    """What results call a file, or the files of one run."""
    if isinstance(files, str):
        return files
    return " + ".join(files if len(files) <= 3 else [files[0], "...", files[-1]])


def _read_harts(
    files: list[str], format: str | None, initial: Initial, ignore: Ignore
) -> Iterator[Trace | InputError]:
    from mmsat.formats.commits import read_harts

    try:
        if {format_of(file, format) for file in files} != {"commits"}:
            raise InputError("found a list of files, expected one file, or commit logs")
        common = (initial, FORMATS["commits"].default_model, address_ranges(ignore))
        sources = [Source(chunks(file), file, 1, size_of(file), *common) for file in files]
        yield read_harts(sources, name_of(files))
    except InputError as error:
        yield error


def read_chunks(
    chunks: Iterable[bytes],
    file: str,
    format: str | None = None,
    first_line: int = 1,
    size: int = 0,
    initial: Initial = None,
    ignore: Ignore = (),
) -> Iterator[Trace | InputError]:
    """Like `read_all`, for bytes that come from elsewhere; `file` only names them.

    A batch may be split after any `check` line and read in parts, each with its `first_line`.
    `size`, the number of bytes if it is known, saves some copying.
    """
    try:
        module, default_model = FORMATS[format_of(file, format)]
        ignored = address_ranges(ignore)
        if ignored and module != "commits":
            raise InputError("found addresses to ignore, expected them only for a commit log", file)
        source = Source(chunks, file, first_line, size, initial, default_model, ignored)
        yield from import_module(f"{__name__}.{module}").read(source)
    except InputError as error:
        yield error


def write(traces: Iterable[Trace], format: str = "trace") -> Iterator[str]:
    """The traces as one file of trace text or of JSON Lines, in pieces."""
    from mmsat.formats.records import json_lines
    from mmsat.formats.writer import text_lines

    writers = {"trace": (text_lines, "check"), "jsonl": (json_lines, '{"op": "check"}')}
    if format not in writers:
        raise InputError(f"found the format {quote(format)}, expected {' or '.join(writers)}")
    lines_of, check = writers[format]
    for trace in traces:
        lines = chain(lines_of(trace), [check])
        while piece := list(islice(lines, _LINES_IN_A_PIECE)):
            yield "\n".join(piece) + "\n"


def format_of(file: str, format: str | None = None) -> str:
    """The format that is named, or else the one that the file's extension stands for."""
    if format is None:
        extension = os.path.splitext(file.lower().removesuffix(".gz"))[1]
        return EXTENSIONS.get(extension, "trace")
    if format.lower() not in FORMATS:
        raise InputError(f"found the format {quote(format)}, expected one of {', '.join(FORMATS)}")
    return format.lower()

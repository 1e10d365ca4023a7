"""`mmsat convert`."""

import sys
from collections.abc import Iterable, Iterator
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from mmsat.cli.files import STANDARD_OUTPUT, keep_apart, whole_file
from mmsat.cli.options import Format, Ignore, Initial
from mmsat.formats import read, write
from mmsat.trace import DEFAULT_MODEL, Trace


def convert(
    file: Annotated[str, Argument(metavar="FILE", help="In any format; - is standard input.")],
    to: Annotated[
        Literal["trace", "jsonl"], Option(case_sensitive=False, help="The format to write.")
    ],
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="FILE", help="Write here instead, whole or not at all."),
    ] = STANDARD_OUTPUT,
    format: Format = None,
    initial: Initial = None,
    ignore: Ignore = None,
) -> None:
    """Print a file's traces as trace text or JSON Lines."""
    keep_apart([file], [output])
    with whole_file(output) as stream:
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # the formats', whatever the locale's is
        traces = read(file, format, initial=initial, ignore=ignore or ())
        stream.writelines(write(_noting_models(traces), to))


def _noting_models(traces: Iterable[Trace]) -> Iterator[Trace]:
    """A default model that came with the format is not written, and a verdict could change."""
    for trace in traces:
        yield trace
        if trace.default_model != DEFAULT_MODEL and not trace.transactional:
            note = (
                f"check this with -m {trace.default_model}, as its default is now {DEFAULT_MODEL}"
            )
            print(f"mmsat: {note}", file=sys.stderr)

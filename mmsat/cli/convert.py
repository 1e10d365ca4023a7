"""`mmsat convert`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from mmsat.cli.files import whole_file
from mmsat.cli.options import Format
from mmsat.formats import read, write


def convert(
    file: Annotated[str, Argument(metavar="FILE", help="In any format; - is standard input.")],
    to: Annotated[
        Literal["trace", "jsonl"], Option(case_sensitive=False, help="The format to write.")
    ],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write here instead, whole or not at all."),
    ] = None,
    format: Format = None,
) -> None:
    """Print a file's traces as trace text or JSON Lines."""
    with whole_file(output) if output else nullcontext(sys.stdout) as stream:
        stream.writelines(write(read(file, format), to))

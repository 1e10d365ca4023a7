"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from mmsat.formats import FORMATS

Format = Annotated[
    str | None,
    Option(
        metavar="FORMAT",
        help=f"The input's format, if its extension does not say: {', '.join(FORMATS)}.",
    ),
]

Initial = Annotated[
    str | None,
    Option(
        metavar="VALUE",
        help="What a location without `init` starts as.  [default: 0; nil in a history]",
    ),
]

Ignore = Annotated[
    list[str] | None,
    Option(
        metavar="RANGE",
        help="Addresses to leave out of a commit log: FIRST-LAST or FIRST+SIZE; may be repeated.",
    ),
]

Html = Annotated[Path | None, Option(metavar="FILE", help="Write a report with pictures.")]

MODEL_DEFAULT = (
    "[default: sc; linearizable for a history; rvwmo for a commit log; "
    "strict-serializable for transactions, or strong-session-serializable if they have no stamps]"
)

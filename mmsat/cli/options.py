"""The options that several commands share."""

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

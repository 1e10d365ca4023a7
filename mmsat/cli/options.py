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

Initial = Annotated[
    str | None,
    Option(
        metavar="VALUE",
        help="What a location without `init` starts as.  [default: 0; nil in a history]",
    ),
]

MODEL_DEFAULT = "[default: sc; linearizable for a history]"

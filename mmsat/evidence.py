"""What a backend answers with: a witness or a conflict."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from mmsat.buffers import Ints


class Witness(NamedTuple):
    """Why a trace is consistent, by event index.

    Attributes:
        sources: for each event its source: an event, `INITIAL`, or `NO_SOURCE` if it is no read
            or was omitted.
        orders: one order for each entry of `Model.views`. Where the family has a view for each
            location, one order holds them all, and each view is its events on that location.
        omitted: the uncertain events that never happened. They are in no order.
    """

    sources: Ints
    orders: list[Ints]
    omitted: tuple[int, ...] = ()


class Conflict(NamedTuple):
    """A trace is inconsistent.

    Attributes:
        suspects: if the backend can tell, returns events that its refutation rested on. They are
            only a hint for where to look for a core, worked out on demand.
    """

    suspects: Callable[[], Iterable[int]] | None = None

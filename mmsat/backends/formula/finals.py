"""What a final value asks of an order that has the writes to its location."""

from collections.abc import Iterator
from typing import NamedTuple

from mmsat.backends.formula.clauses import FALSE
from mmsat.backends.formula.order import TotalOrder
from mmsat.backends.formula.sources import Sources
from mmsat.kinds import INITIAL, WRITE
from mmsat.relations.dense.masks import bits, mask_of
from mmsat.trace import Trace


class LastWrite(NamedTuple):
    """Of the `writes` to `location`, a mask, the last is one of the `options`, or `INITIAL`."""

    location: int
    writes: int
    options: list[int]

    def forced(self) -> Iterator[tuple[int, int]]:
        """Pairs of writes that are in order, if the first happened."""
        if len(self.options) == 1 and self.options != [INITIAL]:
            (last,) = self.options
            yield from ((write, last) for write in bits(self.writes & ~(1 << last)))

    def state(self, order: TotalOrder, sources: Sources) -> None:
        choices = order.clauses.choose(self.options, f"{{}} is a last write in {order.name}")
        sources.require_happened(choices)
        for last, chosen in choices.items():
            for write in bits(self.writes):
                if write != last:
                    earlier = FALSE if last == INITIAL else order.precedes(write, last)
                    order.clauses.require(-chosen, -sources.happened[write], earlier)


def last_writes(trace: Trace) -> list[LastWrite]:
    """One for each final value."""
    writes: dict[int, list[int]] = {final.location: [] for final in trace.finals}
    for event, kind in enumerate(trace.kind if writes else ()):
        if kind & WRITE and trace.location[event] in writes:
            writes[trace.location[event]].append(event)
    unknown = trace.unknown_initial
    return [
        LastWrite(
            location,
            mask_of(writes[location]),
            [INITIAL]
            * bool(trace.initial[location] == value or (len(unknown) and unknown[location]))
            + [write for write in writes[location] if trace.stored[write] == value],
        )
        for location, value, _ in trace.finals
    ]

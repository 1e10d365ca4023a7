"""What a pin on a write asks of the order of its location's writes."""

from collections.abc import Iterator

from mmsat.backends.formula.clauses import FALSE
from mmsat.backends.formula.order import TotalOrder
from mmsat.backends.formula.sources import Sources
from mmsat.kinds import ACCESS, INITIAL, NO_SOURCE, UNCERTAIN, WRITE
from mmsat.relations.dense.masks import bits, mask_of
from mmsat.trace import Trace


class WritePins:
    """If a pinned write happened, so did the one that its pin names, and directly before it."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.previous = {
            write: pin
            for write, pin in enumerate(trace.pin)
            if pin != NO_SOURCE and trace.kind[write] & ACCESS == WRITE
        }
        self.pinned = mask_of(self.previous)

    def forced(self) -> Iterator[tuple[int, int]]:
        """Pairs of writes that are in order, if both happened."""
        trace = self.trace
        following = {(trace.location[w], pin): w for w, pin in self.previous.items()}
        yield from ((pin, write) for write, pin in self.previous.items() if pin != INITIAL)
        # A chain of pins from the initial write comes before the location's other writes.
        ends, chained = {}, set()
        for location in {location for location, _ in following}:
            write = following.get((location, INITIAL))
            while write is not None and not trace.kind[write] & UNCERTAIN:
                chained.add(write)
                ends[location], write = write, following.get((location, write))
        for write, kind in enumerate(trace.kind if ends else ()):
            if kind & WRITE and write not in chained and trace.location[write] in ends:
                yield ends[trace.location[write]], write

    def state(self, order: TotalOrder, sources: Sources) -> None:
        """For the locations whose writes `order` has."""
        require, happened = sources.clauses.require, sources.happened
        for write in bits(self.pinned & order.members):
            pin, rivals = self.previous[write], sources.writes[self.trace.location[write]]
            if pin != INITIAL:
                require(-happened[write], happened[pin])
                require(-happened[write], order.precedes(pin, write))
            outside = order.after[write] | order.before.get(pin, 0) | 1 << write
            for rival in bits(rivals & ~outside):
                if rival != pin:
                    earlier = FALSE if pin == INITIAL else order.precedes(rival, pin)
                    later = order.precedes(write, rival)
                    require(-happened[write], -happened[rival], earlier, later)

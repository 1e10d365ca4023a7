"""The choices that all views share: which uncertain events happened, and each read's source."""

from collections import defaultdict

from mmsat.backends.formula.clauses import TRUE, Clauses
from mmsat.backends.formula.masks import bits
from mmsat.kinds import ACCESS, DIFFERS, INITIAL, NO_SOURCE, READ, UNCERTAIN, WRITE
from mmsat.trace import Trace


class Sources:
    """An omitted event stays in the orders. Nothing must follow it, so it can wait at the end.

    Attributes:
        accesses, writes: the events on each location, as masks.
        own_write: each read's latest earlier write in its thread to its location, if any.
        happened: a literal for each event.
        of: for each read, a literal for each possible source. Several may hold; then any will do.
    """

    def __init__(self, trace: Trace, clauses: Clauses) -> None:
        self.trace = trace
        self.clauses = clauses
        self.accesses: dict[int, int] = defaultdict(int)
        self.writes: dict[int, int] = defaultdict(int)
        self.own_write: dict[int, int] = {}
        self._by_value: dict[tuple[int, int], int] = defaultdict(int)
        self._index()
        self.happened = [
            clauses.variable("{} happened", event) if kind & UNCERTAIN else TRUE
            for event, kind in enumerate(trace.kind)
        ]
        reads = [event for event, kind in enumerate(trace.kind) if kind & READ]
        clauses.expect(sum(self._matching(read).bit_count() for read in reads))
        self.of = {read: self._choose(read) for read in reads}

    def writes_of(self, location: int, value: int) -> list[int]:
        """The writes that leave `value` there, `INITIAL` among them."""
        initial = [INITIAL] if self.trace.initial[location] == value else []
        return [*initial, *bits(self._by_value[location, value])]

    def require_happened(self, choices: dict[int, int]) -> None:
        for write, literal in choices.items():
            if write != INITIAL and literal != self.happened[write]:
                self.clauses.require(-literal, self.happened[write])

    def _index(self) -> None:
        trace = self.trace
        latest: dict[tuple[int, int], int] = {}
        for event, kind in enumerate(trace.kind):
            location = trace.location[event]
            place = trace.thread[event], location
            if kind & ACCESS:
                self.accesses[location] |= 1 << event
            if kind & READ and place in latest:
                self.own_write[event] = latest[place]
            if kind & WRITE:
                self.writes[location] |= 1 << event
                self._by_value[location, trace.stored[event]] |= 1 << event
                latest[place] = event

    def _matching(self, read: int) -> int:
        """The events whose value `read` may have returned, as a mask."""
        location = self.trace.location[read]
        equal = self._by_value[location, self.trace.loaded[read]]
        matching = self.writes[location] & ~equal if self.trace.kind[read] & DIFFERS else equal
        return matching & ~(1 << read)

    def _choose(self, read: int) -> dict[int, int]:
        trace = self.trace
        self.clauses.budget.tick()
        equal = trace.initial[trace.location[read]] == trace.loaded[read]
        options = [INITIAL] if equal != bool(trace.kind[read] & DIFFERS) else []
        options += bits(self._matching(read))
        if len(trace.pin) and trace.pin[read] != NO_SOURCE:
            options = [option for option in options if option == trace.pin[read]]
        meaning = "{} is the source of {}"
        choices = self.clauses.choose(options, meaning, read, when=self.happened[read])
        self.require_happened(choices)
        return choices

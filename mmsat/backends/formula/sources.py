"""The choices that all orders share: which uncertain events happened, and each read's source."""

from collections import defaultdict

from mmsat.backends.formula.clauses import TRUE, Clauses
from mmsat.kinds import ACCESS, INITIAL, READ, UNCERTAIN, WRITE
from mmsat.relations.dense.execution import PartialExecution
from mmsat.relations.dense.masks import bits


class Sources:
    """An omitted event stays in the orders. Nothing must follow it, so it can wait at the end.

    Attributes:
        accesses, writes: the events on each location, as masks.
        own_write: each read's latest earlier write in its thread to its location, if any.
        happened: a literal for each node, and the same for all of a group.
        of: for each read, a literal for each of its candidates in `execution`. Several may hold;
            then any will do.
    """

    def __init__(self, execution: PartialExecution, clauses: Clauses) -> None:
        self.trace = trace = execution.nodes.trace
        self.clauses = clauses
        self.accesses: dict[int, int] = defaultdict(int)
        self.writes: dict[int, int] = defaultdict(int)
        self.own_write: dict[int, int] = {}
        self._are_exclusive = False
        self._index()
        self.happened = [TRUE] * execution.nodes.size
        for event, kind in enumerate(trace.kind):
            if kind & UNCERTAIN:
                first = execution.nodes.group[event]
                shared = self.happened[first] if first != event else None
                self.happened[event] = shared or clauses.variable("{} happened", event)
        candidates = execution.candidates.rows()
        clauses.expect(sum(map(int.bit_count, candidates)))
        self.of = {
            read: self._choose(read, sorted(map(execution.nodes.event, bits(candidates[read]))))
            for read, kind in enumerate(trace.kind)
            if kind & READ
        }

    def require_happened(self, choices: dict[int, int]) -> None:
        for write, literal in choices.items():
            if write != INITIAL and literal != self.happened[write]:
                self.clauses.require(-literal, self.happened[write])

    def make_exclusive(self) -> None:
        """At most one source for each read, for a relation that asks what a read did not see."""
        if not self._are_exclusive:
            self._are_exclusive = True
            for choices in self.of.values():
                self.clauses.at_most(1, list(choices.values()))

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
                latest[place] = event

    def _choose(self, read: int, options: list[int]) -> dict[int, int]:
        self.clauses.budget.tick()
        meaning = "{} is the source of {}"
        choices = self.clauses.choose(options, meaning, read, when=self.happened[read])
        self.require_happened(choices)
        return choices

"""What it takes to serialize one view: its relation, its reads and its final values."""

from collections.abc import Iterator

from mmsat.backends.formula.clauses import FALSE, TRUE
from mmsat.backends.formula.definitions import Definitions, PairLiterals
from mmsat.backends.formula.finals import LastWrite
from mmsat.backends.formula.order import TotalOrder
from mmsat.kinds import INITIAL, WRITE
from mmsat.model.relations import branches
from mmsat.model.syntax import Family
from mmsat.relations.dense.masks import bits


class Serialization:
    """The `fix` methods only spare the solver work: `state` alone makes the formula exact."""

    def __init__(
        self, family: Family, order: TotalOrder, definitions: Definitions, finals: list[LastWrite]
    ) -> None:
        self.order = order
        self.sources = sources = definitions.sources
        self.trace = sources.trace
        self.clauses = sources.clauses
        self.forwarding = family.forwarding
        self.respected = dict.fromkeys(order.after, 0)  # the sure pairs, for each member
        self.unsure: list[PairLiterals] = []
        bounds = definitions.bounds
        for branch in (each for rule in family.rules for each in branches(rule.relation)):
            gate = bounds.gate(branch)
            sure = bounds.value(gate, False)
            for event in order.after:
                self.respected[event] |= sure.row(event)
            if not bounds.is_decided(gate):
                self.unsure.append(definitions.literals(gate, True))
        self.reads = {read: sources.of[read] for read in order.after if read in sources.of}
        self.finals = [final for final in finals if final.writes & order.members]

    def fix_given(self) -> None:
        """Fix the pairs that the trace gives outright."""
        order = self.order
        for event, targets in self.respected.items():
            order.fix(event, targets & order.members)
        for source, read in self._sure_reads():
            for write in self._awaited(source, read):
                order.fix(write, 1 << read)
            if source == INITIAL:
                order.fix(read, self._rivals(source, read))
        for final in self.finals:
            for write, last in final.forced():
                if self.sources.happened[write] == TRUE:
                    order.fix(write, 1 << last)

    def fix_implied(self) -> None:
        """A write that can't be on one side of a read and its source is on the other."""
        order = self.order
        for source, read in self._sure_reads():
            if source != INITIAL:
                rivals = self._rivals(source, read)
                order.fix(read, rivals & order.after[source])
                for rival in bits(rivals & order.before[read] & ~order.before[source]):
                    order.fix(rival, 1 << source)

    def state(self) -> None:
        self._state_relations()
        for read, choices in self.reads.items():
            self.clauses.budget.tick()
            for source, literal in choices.items():
                self._state_read(source, read, literal)
        for final in self.finals:
            final.state(self.order, self.sources)

    def read_clause_count(self) -> int:
        """About how many clauses the reads will take."""
        count = 0
        for read, choices in self.reads.items():
            self.clauses.budget.tick()
            possible = (source for source in choices if not self._is_ruled_out(source, read))
            count += sum(self._open_rivals(source, read).bit_count() for source in possible)
        return count

    def _sure_reads(self) -> Iterator[tuple[int, int]]:
        for read, choices in self.reads.items():
            if TRUE in choices.values():
                yield next(iter(choices)), read

    def _awaited(self, source: int, read: int) -> set[int]:
        """The writes that `read` must follow if it returns `source`."""
        awaited = {source}
        if self.forwarding and read in self.sources.own_write:
            awaited.add(self.sources.own_write[read])
            if len(awaited) == 1 and not self.trace.kind[read] & WRITE:
                return set()
        return awaited - {INITIAL}

    def _rivals(self, source: int, read: int) -> int:
        """The writes that must not come between the two."""
        rivals = self.sources.writes[self.trace.location[read]] & ~(1 << read)
        return rivals if source == INITIAL else rivals & ~(1 << source)

    def _open_rivals(self, source: int, read: int) -> int:
        outside = self.order.after[read] | self.order.before.get(source, 0)
        return self._rivals(source, read) & ~outside

    def _is_ruled_out(self, source: int, read: int) -> bool:
        order = self.order
        between = self._rivals(source, read) & order.before[read] & order.after.get(source, -1)
        return bool(between) or any(
            order.after[read] >> write & 1 for write in self._awaited(source, read)
        )

    def _state_relations(self) -> None:
        order, require = self.order, self.clauses.require
        targets = order.members | 1 << self.trace.size
        for event, fixed in order.after.items():
            unfixed = targets & ~fixed
            for target in bits(self.respected[event] & unfixed):
                require(order.precedes(event, target))
            for literals in self.unsure:
                for target in bits(literals.possible.row(event) & unfixed & ~self.respected[event]):
                    require(-literals.literal(event, target), order.precedes(event, target))

    def _state_read(self, source: int, read: int, chosen: int) -> None:
        precedes, require = self.order.precedes, self.clauses.require
        if self._is_ruled_out(source, read):
            require(-chosen)
            return
        for write in self._awaited(source, read):
            require(-chosen, precedes(write, read))
        for rival in bits(self._open_rivals(source, read)):
            earlier = FALSE if source == INITIAL else precedes(rival, source)
            require(-chosen, earlier, precedes(read, rival))

"""A literal for each pair that may or may not be in a relation, defined as it is asked for.

A literal bounds its pair from one side only (Plaisted and Greenbaum). An `upper` one holds if the
pair does, which is all that it takes to forbid the pair; Horn clauses say that, even of a closure.
"""

from mmsat.backends.formula.clauses import FALSE, TRUE
from mmsat.backends.formula.sources import Sources
from mmsat.kinds import NONE, WRITE
from mmsat.model.relations import Step
from mmsat.relations.dense import matrix
from mmsat.relations.dense.bounds import Bounds
from mmsat.relations.dense.gate import Gate, Level, Operation
from mmsat.relations.dense.masks import cover, mask_of

STEP, UNION, SEQUENCE, CLOSURE = (
    Operation.STEP,
    Operation.UNION,
    Operation.SEQUENCE,
    Operation.CLOSURE,
)
THREAD = Level.THREAD

Way = tuple[int, int]
"""Two literals that together put a pair in a relation."""


class Relations:
    """The relations of the view of `bounds`. `common` has those that are the same in all views."""

    def __init__(self, sources: Sources, bounds: Bounds, common: "Relations | None" = None) -> None:
        self.sources = sources
        self.bounds = bounds
        self.clauses = sources.clauses
        self.common = common
        self.undefined: list[tuple[Pairs, int, int, int]] = (
            [] if common is None else common.undefined
        )
        self._known: dict[Gate, Pairs] = {}

    def pairs(self, gate: Gate) -> "Pairs":
        if self.common is not None and gate.level < THREAD:
            return self.common.pairs(gate)
        if gate not in self._known:
            self._known[gate] = Pairs(self, gate)
        return self._known[gate]

    def finish(self) -> None:
        """Define the literals of closures, which refer to each other."""
        while self.undefined:
            pairs, before, after, variable = self.undefined.pop()
            pairs.define(variable, pairs.ways(before, after))


class Pairs:
    """The literals of one gate. Only pairs between its `sure` and `possible` bounds need any."""

    def __init__(self, relations: Relations, gate: Gate) -> None:
        self.relations = relations
        self.gate = gate
        self.sure = relations.bounds.value(gate, False)
        self.possible = relations.bounds.value(gate, True)
        self._literals: dict[int, int] = {}
        self._operands: list[Pairs] = []
        self._is_wired = False

    def literal(self, before: int, after: int) -> int:
        if self.sure.has(before, after):
            return TRUE
        if not self.possible.has(before, after):
            return FALSE
        key = before * self.sure.size + after
        literal = self._literals.get(key)
        if literal is None:
            literal = self._literals[key] = self._new_literal(before, after)
        return literal

    def ways(self, before: int, after: int) -> list[Way]:
        """The pair holds exactly if one of these does."""
        if not self._is_wired:
            self._wire()
        operation = self.gate.operation
        if operation == UNION:
            return [(operand.literal(before, after), TRUE) for operand in self._operands]
        if operation == SEQUENCE:
            return self._through(self._operands[0], self._operands[1], before, after)
        if operation == CLOSURE:
            body = self._operands[0]
            return [(body.literal(before, after), TRUE), *self._through(self, body, before, after)]
        sources = self.relations.sources
        if self.gate.detail is Step.RF:
            return [(sources.of[after][before], TRUE)]
        return self._superseding(before, after)

    def define(self, variable: int, ways: list[Way]) -> None:
        require = self.relations.clauses.require
        for first, second in ways:
            require(-first, -second, variable)

    def _new_literal(self, before: int, after: int) -> int:
        if self.gate.operation == CLOSURE:
            variable = self._variable(before, after)
            self.relations.undefined.append((self, before, after, variable))
            return variable
        ways = [way for way in self.ways(before, after) if FALSE not in way]
        if not ways:
            return FALSE
        if len(ways) == 1 and TRUE in ways[0]:
            return min(ways[0])
        variable = self._variable(before, after)
        self.define(variable, ways)
        return variable

    def _variable(self, before: int, after: int) -> int:
        nodes = self.relations.bounds.execution.nodes
        meaning = "a relation leads from {} to {}"
        return self.relations.clauses.variable(meaning, before, nodes.event(after))

    def _wire(self) -> None:
        self._is_wired = True
        self._operands = [self.relations.pairs(gate) for gate in self.gate.operands]
        if self.gate.operation == SEQUENCE:
            last: Pairs = self._operands[1]
            self._into = last.possible.inverse()
        elif self.gate.operation == CLOSURE:
            last = self._operands[0]
            rows = self.sure.rows()
            few = matrix.from_rows([mask_of(cover(rows, node)) for node in range(len(rows))])
            self._into = last.possible.difference(self.sure).union(few).inverse()
        elif self.gate.detail is Step.SUPERSEDED:
            self.relations.sources.make_exclusive()

    def _through(self, first: "Pairs", last: "Pairs", before: int, after: int) -> list[Way]:
        ways = []
        middle = first.possible.next_in_both(before, self._into, after, 0)
        while middle != NONE:
            # A closure's last step is one of its own sure pairs, or else its body's.
            known = first is self and self.sure.has(middle, after)
            ways.append(
                (first.literal(before, middle), TRUE if known else last.literal(middle, after))
            )
            middle = first.possible.next_in_both(before, self._into, after, middle + 1)
        return ways

    def _superseding(self, event: int, write: int) -> list[Way]:
        """Only the step over a neighbour in `po-loc`: the closure around it adds the rest."""
        sources, bounds = self.relations.sources, self.relations.bounds
        read = bounds.lower(Step.PO_LOC).next_in_row(event, 0)
        source = bounds.execution.nodes.event(write)
        saw = {event: TRUE} if sources.trace.kind[event] & WRITE else sources.of[event]
        return [(sources.of.get(read, {}).get(source, FALSE), -saw.get(source, FALSE))]

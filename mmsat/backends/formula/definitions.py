"""A literal for each pair that may or may not be in a relation, defined as it is asked for.

A literal bounds its pair from one side only (Plaisted and Greenbaum). An *upper* one holds if the
pair does, which is all that it takes to forbid the pair. Horn clauses say that, even of a closure.
A *lower* one holds only if the pair does. What is subtracted needs the other kind than the rest.
"""

from collections.abc import Callable

from mmsat.backends.formula.clauses import FALSE, TRUE, Clauses
from mmsat.backends.formula.ranks import Ranks
from mmsat.backends.formula.sources import Sources
from mmsat.kinds import NONE, WRITE
from mmsat.model.relations import Step
from mmsat.relations.dense import matrix
from mmsat.relations.dense.bounds import Bounds
from mmsat.relations.dense.gate import Gate, Level, Operation
from mmsat.relations.dense.masks import bits, cover, mask_of
from mmsat.relations.dense.matrix import Matrix

UNION, SEQUENCE, CLOSURE = Operation.UNION, Operation.SEQUENCE, Operation.CLOSURE
INTERSECTION, DIFFERENCE, PRODUCT = Operation.INTERSECTION, Operation.DIFFERENCE, Operation.PRODUCT
INVERSE, DOMAIN = Operation.INVERSE, Operation.DOMAIN
FIXPOINT, UNKNOWN = Operation.FIXPOINT, Operation.UNKNOWN
THREAD, UNKNOWNS = Level.THREAD, Level.UNKNOWNS
RF, CO, SUPERSEDED = Step.RF, Step.CO, Step.SUPERSEDED

Way = tuple[int, int]
"""Two literals that together put a pair in a relation."""


class Definitions:
    """Of the relations in `bounds`. Call `finish` after asking for the last literal.

    Attributes:
        in_co: gives the literal for "these two writes happened, and in this order".
        forbidden: pairs that no consistent execution has. Their upper literals are `FALSE`.
    """

    def __init__(self, sources: Sources, bounds: Bounds) -> None:
        self.sources = sources
        self.bounds = bounds
        self.clauses: Clauses = sources.clauses
        self.ranks = Ranks(sources.clauses)
        self.in_co: Callable[[int, int], int] = lambda earlier, later: FALSE
        self.forbidden: dict[Gate, Matrix] = {}
        self.undefined: list[tuple[PairLiterals, int, int, int]] = []
        self._common: Definitions | None = None
        self._known: dict[tuple[Gate, bool, bool], PairLiterals] = {}

    def seen_by(self, thread: int) -> "Definitions":
        """For a view of that thread. It shares the gates that don't name the thread."""
        other = Definitions(self.sources, self.bounds.seen_by(thread))
        other._common, other.undefined = self, self.undefined
        return other

    def literals(self, gate: Gate, upper: bool, ranked: bool = False) -> "PairLiterals":
        if self._common is not None and gate.level < THREAD:
            return self._common.literals(gate, upper, ranked)
        if gate.operation == UNKNOWN:
            return self.literals(self.bounds.gate(gate.detail), upper, False)
        # Ranks start at the lower literals of a recursion, and reach all that it passes through.
        ranked = (ranked and gate.level == UNKNOWNS) or (_recurs(gate) and not upper)
        key = gate, upper, ranked
        if key not in self._known:
            self._known[key] = PairLiterals(self, gate, upper, ranked)
        literals: PairLiterals = self._known[key]
        return literals

    def finish(self) -> None:
        while self.undefined:
            literals, before, after, variable = self.undefined.pop()
            literals.define(variable, literals.ways(before, after))
        if self.ranks.ranked:
            self.ranks.state()


def _recurs(gate: Gate) -> bool:
    return gate.operation == CLOSURE or gate.operation == FIXPOINT


class PairLiterals:
    """The literals of one gate. Only pairs between its `sure` and `possible` bounds need any."""

    def __init__(self, definitions: Definitions, gate: Gate, upper: bool, ranked: bool) -> None:
        self.definitions = definitions
        self.gate = gate
        self.upper = upper
        self.ranked = ranked
        self.sure = definitions.bounds.value(gate, False)
        self.possible = definitions.bounds.value(gate, True)
        self._forbidden = definitions.forbidden.get(gate) if upper and not ranked else None
        self._literals: dict[int, int] = {}
        self._operands: list[PairLiterals] = []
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
        if not self._operands:
            return [self._of_choices(before, after)]
        operation, first, last = self.gate.operation, self._first, self._last
        if operation == UNION or operation == FIXPOINT:
            return [(operand.literal(before, after), TRUE) for operand in self._operands]
        if operation == SEQUENCE:
            return self._through(first, last, before, after)
        if operation == CLOSURE:
            return [(first.literal(before, after), TRUE), *self._through(self, last, before, after)]
        if operation == INTERSECTION:
            return [(first.literal(before, after), last.literal(before, after))]
        if operation == DIFFERENCE:
            return [(first.literal(before, after), -last.literal(before, after))]
        if operation == PRODUCT:
            return [(first.literal(before, before), last.literal(after, after))]
        if operation == INVERSE:
            return [(first.literal(after, before), TRUE)]
        assert operation == DOMAIN
        return [(first.literal(before, end), TRUE) for end in bits(first.possible.row(before))]

    def define(self, variable: int, ways: list[Way]) -> None:
        clauses = self.definitions.clauses
        if self.ranked:
            ways = [(self._ranked(a, variable), self._ranked(b, variable)) for a, b in ways]
        if self.upper:
            require = clauses.require
            for first, second in ways:
                require(-first, -second, variable)
        else:
            clauses.require(-variable, *[clauses.both(first, second) for first, second in ways])

    def _ranked(self, premise: int, variable: int) -> int:
        """An upper literal in a lower recursion is subtracted, so its negation needs a reason."""
        ranks = self.definitions.ranks
        if self.upper:
            negation: int = ranks.below(-premise, variable, False)
            return -negation
        return ranks.below(premise, variable, _recurs(self.gate))

    def _new_literal(self, before: int, after: int) -> int:
        is_forbidden = self._forbidden is not None and self._forbidden.has(before, after)
        if is_forbidden or _recurs(self.gate):
            variable = FALSE if is_forbidden else self._variable(before, after)
            self.definitions.undefined.append((self, before, after, variable))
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
        definitions = self.definitions
        nodes = definitions.bounds.execution.nodes
        named = nodes.event(after) if nodes.for_views else after
        variable = definitions.clauses.variable("a relation leads from {} to {}", before, named)
        if self.ranked:
            definitions.ranks.ranked.add(variable)
        return variable

    def _wire(self) -> None:
        gate, definitions = self.gate, self.definitions
        self._is_wired = True
        operands = gate.operands
        if gate.operation == FIXPOINT:
            operands = (operands[gate.detail.index],)
        for operand in operands:
            is_subtracted = gate.operation == DIFFERENCE and len(self._operands) == 1
            self._last = definitions.literals(operand, self.upper != is_subtracted, self.ranked)
            self._operands.append(self._last)
            self._first = self._operands[0]
        if gate.operation == SEQUENCE:
            self._into = self._last.possible.inverse()
        elif gate.operation == CLOSURE:
            rows = self.sure.rows()
            few = matrix.from_rows([mask_of(cover(rows, node)) for node in range(len(rows))])
            self._into = self._last.possible.difference(self.sure).union(few).inverse()
        elif gate.detail is SUPERSEDED or (gate.detail is RF and not self.upper):
            definitions.sources.make_exclusive()

    def _through(
        self, first: "PairLiterals", last: "PairLiterals", before: int, after: int
    ) -> list[Way]:
        ways = []
        middle = first.possible.next_in_both(before, self._into, after, 0)
        while middle != NONE:
            # A closure's last step is one of its own sure pairs, or else its body's.
            known = first is self and self.sure.has(middle, after)
            step = TRUE if known else last.literal(middle, after)
            start = FALSE if step == FALSE else first.literal(before, middle)
            if start != FALSE:
                ways.append((start, step))
            middle = first.possible.next_in_both(before, self._into, after, middle + 1)
        return ways

    def _of_choices(self, before: int, after: int) -> Way:
        """For a step or a set."""
        definitions, step = self.definitions, self.gate.detail
        sources, nodes = definitions.sources, definitions.bounds.execution.nodes
        if step is RF:
            return sources.of[after][nodes.event(before)], TRUE
        if step is CO:
            return definitions.in_co(before, after), TRUE
        if step is not SUPERSEDED:
            return sources.happened[before], sources.happened[after] if after != before else TRUE
        # Only the step over a neighbour in `po-loc`: the closure around it adds the rest.
        read = definitions.bounds.lower(Step.PO_LOC).next_in_row(before, 0)
        source = nodes.event(after)
        saw = {before: TRUE} if nodes.kind[before] & WRITE else sources.of[before]
        return sources.of.get(read, {}).get(source, FALSE), -saw.get(source, FALSE)

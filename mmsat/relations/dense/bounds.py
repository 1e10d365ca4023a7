"""Bounds on a model's terms: the pairs of every completion of an execution, and those of any.

Each operator grows with its operands, but for a difference, which shrinks with its right one. So
a bound is the operator applied to the same bound of each operand, and there to the opposite one.
The bounds meet once every choice is made.
"""

from typing import Any

from mmsat.budget import Budget
from mmsat.kinds import NONE
from mmsat.model.relations import Relation
from mmsat.model.syntax import Axiom, Model, Test
from mmsat.relations.dense import matrix, steps
from mmsat.relations.dense.circuit import Scope, circuit_of
from mmsat.relations.dense.execution import PartialExecution
from mmsat.relations.dense.gate import Gate, Level, Operation
from mmsat.relations.dense.matrix import Matrix
from mmsat.relations.dense.steps import STEPS

STEP, SET, UNION = Operation.STEP, Operation.SET, Operation.UNION
SEQUENCE, CLOSURE, INVERSE = Operation.SEQUENCE, Operation.CLOSURE, Operation.INVERSE
INTERSECTION, DIFFERENCE, DOMAIN = Operation.INTERSECTION, Operation.DIFFERENCE, Operation.DOMAIN
FIXPOINT, UNKNOWN = Operation.FIXPOINT, Operation.UNKNOWN
EVENTS, SOURCES, THREAD, ORDER, UNKNOWNS = Level
LEVELS = len(Level)
_EMPTY = Test.EMPTY

_QUICK = 64  # nodes; up to here, a whole model takes less time than a few ticks


class Bounds:
    """Works each gate out when it is first asked for, and keeps it.

    Attributes:
        thread: the `t` of the view that the terms are from.
        scope, unknowns: in a stage of a fixpoint, its bodies, and the values of its relations.
    """

    def __init__(self, model: Model, execution: PartialExecution, budget: Budget) -> None:
        self.circuit = circuit_of(model)
        self.execution = execution
        self.budget = budget
        self.thread = NONE
        self.scope: Scope = ()
        self.unknowns: list[Matrix] = []
        # For each level, the lower bounds of its gates and then the upper ones.
        self._values: list[dict[Any, Any]] = [{} for _ in range(2 * LEVELS)]

    def under(self, execution: PartialExecution) -> "Bounds":
        """For other choices on the same nodes."""
        if not execution.has_the_events_of(self.execution):
            other = self._without(EVENTS)
        elif execution.candidates is not self.execution.candidates:
            other = self._without(SOURCES)
        else:
            other = self._without(ORDER)
        other.execution = execution
        return other

    def seen_by(self, thread: int) -> "Bounds":
        other = self._without(THREAD)
        other.thread = thread
        return other

    def lower(self, term: Relation) -> Matrix:
        return self.value(self.gate(term), False)

    def upper(self, term: Relation) -> Matrix:
        return self.value(self.gate(term), True)

    def failing(self) -> Axiom | None:
        """The model's first axiom that surely fails."""
        for axiom, gate in self.circuit.tests:
            if self._fails(axiom, gate):
                return axiom
        return None

    def fails(self, axiom: Axiom) -> bool:
        """Whether it surely does. It may be a flag's."""
        return self._fails(axiom, self.circuit.tested(axiom))

    def gate(self, term: Relation) -> Gate:
        return self.circuit.gate(term, self.scope)

    def is_decided(self, gate: Gate) -> bool:
        """If so, its bounds are one matrix. If not, they may still be equal."""
        last = EVENTS if self.execution.has_open_sources else THREAD
        return gate.level <= last and not self.execution.has_open_events

    def value(self, gate: Gate, upper: bool) -> Matrix:
        upper = upper and not self.is_decided(gate)
        values = self._values[2 * gate.level + upper]
        pairs: Matrix | None = values.get(gate)
        if pairs is None:
            if self.execution.nodes.size > _QUICK:
                self.budget.tick()
            pairs = values[gate] = self._evaluate(gate, upper)
        return pairs

    def stages(self, fixpoint: Gate, upper: bool) -> "list[Bounds]":
        """Kleene's iteration: the unknowns are empty, and then the bodies of the stage before."""
        stages = []
        unknowns = [matrix.empty(self.execution.nodes.size)] * len(fixpoint.operands)
        grown = True
        while grown:
            stage = self._without(UNKNOWNS)
            stage.scope, stage.unknowns = fixpoint.detail.bodies, unknowns
            stages.append(stage)
            unknowns, grown = [], False
            for index in range(len(fixpoint.operands)):
                pairs = stage.value(fixpoint.operands[index], upper)
                grown = grown or not pairs.equals(stage.unknowns[index])
                unknowns.append(pairs)
        return stages

    def _fails(self, axiom: Axiom, gate: Gate) -> bool:
        negated = axiom.negated
        pairs = self.value(gate, negated)
        holds = pairs.is_empty() if axiom.test is _EMPTY else pairs.is_irreflexive()
        return holds == negated

    def _evaluate(self, gate: Gate, upper: bool) -> Matrix:
        operation, execution = gate.operation, self.execution
        if operation == STEP:
            return steps.among_present(STEPS[gate.detail](execution, upper), execution, upper)
        if operation == SET:
            members = execution.nodes.identity_on(gate.detail, self.thread)
            return steps.among_present(members, execution, upper)
        if operation == FIXPOINT:
            return self._solve(gate, upper)
        if operation == UNKNOWN:
            return self.unknowns[gate.detail.index] if self.scope else self._solved(gate, upper)
        left = self.value(gate.operands[0], upper)
        if operation == UNION:
            for index in range(1, len(gate.operands)):
                left = left.union(self.value(gate.operands[index], upper))
            return left
        if operation == CLOSURE:
            return left.closure()
        if operation == INVERSE:
            return left.inverse()
        if operation == DOMAIN:
            return left.domain()
        if left.is_empty():  # as most sets of fences and marks are
            return left
        second = gate.operands[1]
        right = self.value(second, upper != (operation == DIFFERENCE))
        if operation == SEQUENCE:
            return left.ending_in(right) if second.is_set else left.then(right)
        if operation == INTERSECTION:
            return left.intersection(right)
        return left.difference(right) if operation == DIFFERENCE else left.times(right)

    def _solve(self, gate: Gate, upper: bool) -> Matrix:
        """The relations of one `let rec` have the same operands, and are solved together."""
        values = self._values[2 * gate.level + upper]
        if gate.operands not in values:
            values[gate.operands] = self.stages(gate, upper).pop().unknowns
        pairs: Matrix = values[gate.operands][gate.detail.index]
        return pairs

    def _solved(self, unknown: Gate, upper: bool) -> Matrix:
        return self.value(self.gate(unknown.detail), upper)

    def _without(self, level: int) -> "Bounds":
        """A twin that shares the gates below `level`, even those that are yet to be worked out."""
        other = Bounds.__new__(Bounds)
        other.circuit, other.execution, other.budget = self.circuit, self.execution, self.budget
        other.thread, other.scope, other.unknowns = self.thread, self.scope, self.unknowns
        other._values = self._values[: 2 * level]
        for _ in range(2 * level, 2 * LEVELS):
            other._values.append({})
        return other

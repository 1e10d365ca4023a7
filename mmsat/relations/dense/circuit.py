"""A model's terms as a circuit of gates, in which what changes least is worked out first."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

from mmsat.model.relations import (
    IDENTITY,
    INITIAL_WRITES,
    At,
    Closure,
    Difference,
    Domain,
    Fixpoint,
    Intersection,
    Inverse,
    Named,
    Path,
    Product,
    Relation,
    Step,
    Union,
    Unknown,
    children,
    terms,
)
from mmsat.model.syntax import Axiom, Model, Test
from mmsat.relations.dense.gate import Gate, Level, Operation

Scope = tuple[Relation, ...]
"""The bodies of the fixpoint that a term's unknowns belong to; empty outside any."""

_DEFINED: dict[Relation, Relation] = {
    Step.FR: Difference(Path((Inverse(Step.RF), Step.CO)), IDENTITY),
    Step.EXT: Difference(
        Product(IDENTITY, IDENTITY), Union((Step.INT, Product(INITIAL_WRITES, INITIAL_WRITES)))
    ),
}
_LEVELS = {Step.RF: Level.SOURCES, Step.SUPERSEDED: Level.SOURCES, Step.CO: Level.ORDER}
_OPERATIONS = {
    Closure: Operation.CLOSURE,
    Intersection: Operation.INTERSECTION,
    Difference: Operation.DIFFERENCE,
    Product: Operation.PRODUCT,
    Inverse: Operation.INVERSE,
    Domain: Operation.DOMAIN,
}


class Circuit:
    """Gates are made as they are asked for, and equal ones are one object.

    Attributes:
        tests: each axiom, with the gate that it tests.
        downwards: the gates of the axioms, each before its operands.
    """

    def __init__(self, model: Model) -> None:
        self.known: dict[Scope, dict[Relation, Gate]] = {(): {}}
        self._gates: dict[tuple[Any, ...], Gate] = {}
        self.tests = [(axiom, self.tested(axiom)) for axiom in model.axioms]
        self.downwards = [*reversed(self._gates.values())]

    def tested(self, axiom: Axiom) -> Gate:
        """The gate that is empty, for `empty`, or else irreflexive, if the test holds."""
        gate = self.gate(axiom.relation)
        if axiom.test is not Test.ACYCLIC or gate.operation == Operation.CLOSURE:
            return gate
        return self._make(Operation.CLOSURE, (gate,))

    def gate(self, term: Relation, scope: Scope = ()) -> Gate:
        known = self.known.setdefault(scope, {})
        if term not in known:
            known[term] = self._translate(term, scope)
        return known[term]

    def _translate(self, term: Relation, scope: Scope) -> Gate:
        match term:
            case Step() if term in _DEFINED:
                return self.gate(_DEFINED[term])
            case Step():
                return self._make(Operation.STEP, (), term, _LEVELS.get(term, Level.EVENTS))
            case At(events):
                level = Level.EVENTS if events.own == events.other else Level.THREAD
                return self._make(Operation.SET, (), events, level)
            case Unknown(index):
                return self._make(Operation.UNKNOWN, (), Fixpoint(scope, index), Level.UNKNOWNS)
            case Fixpoint(bodies):
                leaves = (leaf for leaf in terms(term) if isinstance(leaf, Step | At))
                last = max((self.gate(leaf).level for leaf in leaves), default=Level.EVENTS)
                gates = [self.gate(body, bodies) for body in bodies]
                return self._make(Operation.FIXPOINT, gates, term, last)
        gates = [self.gate(child, scope) for child in children(term)]
        match term:
            case Named():
                return gates[0]
            case Union():
                return self._joined(Operation.UNION, sorted(gates, key=lambda gate: gate.level))
            case Path():
                return self._joined(Operation.SEQUENCE, gates)
        return self._make(_OPERATIONS[type(term)], gates)

    def _joined(self, operation: Operation, gates: list[Gate]) -> Gate:
        """Neighbours below the last level are joined first, so that a new choice spares them."""
        last = max(gate.level for gate in gates)
        parts: list[Gate] = []
        for is_last, run in groupby(gates, lambda gate: gate.level == last):
            neighbours = list(run)
            parts += neighbours if is_last else [self._joined(operation, neighbours)]
        if operation is Operation.UNION and len(parts) > 1:
            return self._make(operation, parts)
        return self._sequence(parts)

    def _sequence(self, gates: list[Gate]) -> Gate:
        if len(gates) == 1:
            return gates[0]
        half = len(gates) // 2
        return self._make(Operation.SEQUENCE, [*map(self._sequence, (gates[:half], gates[half:]))])

    def _make(
        self, operation: Operation, operands: Sequence[Gate], detail: Any = None, level: int = -1
    ) -> Gate:
        level = level if level >= 0 else max(operand.level for operand in operands)
        key = operation, tuple(operands), detail
        return self._gates.setdefault(key, Gate(*key, level, _is_set(operation, operands)))


def _is_set(operation: Operation, operands: Sequence[Gate]) -> bool:
    if operation in (Operation.STEP, Operation.PRODUCT, Operation.FIXPOINT, Operation.UNKNOWN):
        return False
    return operation is Operation.DOMAIN or all(operand.is_set for operand in operands)


circuit_of = lru_cache(maxsize=64)(Circuit)

"""Makes the choices that have no alternative: unit propagation, a whole matrix at a time.

A pair is *forbidden* in a gate if an axiom fails whenever the gate has it. Each test forbids some
pairs of its own gate. A pair is forbidden in an operand if it makes a forbidden pair together with
pairs that are sure. At the steps, that rules out a source, or one order of two writes.
"""

from collections.abc import Iterator

from mmsat.model.relations import IDENTITY, Step
from mmsat.model.syntax import Test
from mmsat.relations.dense.bounds import Bounds
from mmsat.relations.dense.gate import Gate, Operation
from mmsat.relations.dense.matrix import Matrix


def propagate(bounds: Bounds) -> Bounds | None:
    """Bounds with every completion that satisfies the axioms; None if there is plainly none."""
    rf, co = bounds.gate(Step.RF), bounds.gate(Step.CO)
    # Only a cycle of writes puts a pair in the lower bound and takes it out of the upper one.
    while (
        not bounds.failing() and bounds.lower(Step.CO).difference(bounds.upper(Step.CO)).is_empty()
    ):
        bounds.budget.tick()
        forbidden, execution = forbidden_pairs(bounds), bounds.execution
        if co in forbidden:
            order = execution.order.union(forbidden[co].inverse())
            execution = execution if order.equals(execution.order) else execution.with_order(order)
        if rf in forbidden:
            left = execution.candidates.difference(forbidden[rf].inverse())
            execution = execution.with_candidates(left)
        if execution is bounds.execution:
            return bounds
        bounds = bounds.under(execution)
    return None


def forbidden_pairs(bounds: Bounds) -> dict[Gate, Matrix]:
    """Of each gate, the forbidden pairs that it may still have, if there are any."""
    forbidden: dict[Gate, Matrix] = {}

    def forbid(gate: Gate, pairs: Matrix) -> None:
        pairs = pairs.intersection(bounds.value(gate, True))
        if not pairs.is_empty():
            forbidden[gate] = pairs.union(forbidden.get(gate, pairs))

    for axiom, gate in bounds.circuit.tests:
        if not axiom.negated:
            is_empty = axiom.test is Test.EMPTY
            forbid(gate, bounds.value(gate, True) if is_empty else bounds.upper(IDENTITY))
    for gate in bounds.circuit.downwards:
        if gate in forbidden:
            for operand, pairs in _in_operands(bounds, gate, forbidden[gate]):
                forbid(operand, pairs)
    return forbidden


def _in_operands(bounds: Bounds, gate: Gate, pairs: Matrix) -> Iterator[tuple[Gate, Matrix]]:
    """Leaving an operation out loses only speed."""
    match gate.operation, gate.operands:
        case Operation.UNION, operands:
            yield from ((operand, pairs) for operand in operands)
        case Operation.SEQUENCE, (left, right):
            if not bounds.is_decided(left):
                yield left, pairs.then(bounds.value(right, False).inverse())
            if not bounds.is_decided(right):
                yield right, pairs.inverse().then(bounds.value(left, False)).inverse()
        case Operation.CLOSURE, (body,):
            back = bounds.value(gate, False).inverse()
            shortened = pairs.union(pairs.then(back))
            yield body, shortened.union(back.then(shortened))
        case Operation.INTERSECTION, (left, right):
            yield left, pairs.intersection(bounds.value(right, False))
            yield right, pairs.intersection(bounds.value(left, False))
        case Operation.DIFFERENCE, (left, right):
            yield left, pairs.difference(bounds.value(right, True))
        case Operation.INVERSE, (body,):
            yield body, pairs.inverse()
        case Operation.FIXPOINT, bodies:
            yield bodies[gate.detail.index], pairs

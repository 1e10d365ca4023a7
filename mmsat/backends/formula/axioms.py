"""States a model's axioms, over the sources and an order of the writes to each location."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain

from mmsat.backends.formula.clauses import Clauses, require_at_most
from mmsat.backends.formula.definitions import Definitions
from mmsat.backends.formula.finals import LastWrite
from mmsat.backends.formula.order import TotalOrder
from mmsat.backends.formula.pins import WritePins
from mmsat.backends.formula.sources import Sources
from mmsat.kinds import NONE
from mmsat.model.relations import IDENTITY, Step
from mmsat.model.syntax import Axiom, Test
from mmsat.relations.dense.bounds import Bounds
from mmsat.relations.dense.gate import Gate, Operation
from mmsat.relations.dense.masks import bits, lowest, mask_of
from mmsat.relations.dense.matrix import Matrix, empty, from_rows
from mmsat.relations.dense.propagation import forbidden_pairs, propagate

MAX_BITS = 8_000_000_000  # in one bound of every gate


class Axioms:
    """With `simplify`, propagation first narrows the choices, and with them every upper bound.

    Attributes:
        witnessed: the one order of the witness, as a part for each location.
        orders: those, and the orders that show relations to be acyclic.
    """

    def __init__(
        self, bounds: Bounds, finals: list[LastWrite], clauses: Clauses, simplify: bool
    ) -> None:
        self.size = size = bounds.execution.nodes.size
        require_at_most(len(bounds.circuit.downwards) * size**2, MAX_BITS, "bits of relations")
        pins = WritePins(bounds.execution.nodes.trace)
        forced = chain(pins.forced(), *(final.forced() for final in finals))
        narrowed = propagate(_with_order(bounds, forced)) if simplify else bounds
        self.bounds = narrowed or bounds
        self.clauses = clauses
        self.simplify = simplify
        self.sources = sources = Sources(self.bounds.execution, clauses)
        self.definitions = Definitions(sources, self.bounds)
        self.definitions.in_co = cache(self._in_co)
        self._co = {x: TotalOrder(f"co {x}", ws, clauses) for x, ws in sources.writes.items()}
        self.witnessed = [list(self._co.values())]
        self.orders = list(self._co.values())
        self._scratch = empty(size)
        if narrowed is None:
            clauses.require()
            return
        if simplify:
            self.definitions.forbidden = forbidden_pairs(self.bounds)
        self._state_co(finals)
        for order in self._co.values():
            pins.state(order, sources)
        for number, (axiom, gate) in enumerate(bounds.circuit.tests):
            self._state_axiom(number, axiom, gate)
        self.definitions.finish()

    def _in_co(self, earlier: int, later: int) -> int:
        nodes, happened = self.bounds.execution.nodes, self.sources.happened
        if earlier == nodes.initial[later]:
            return happened[later]
        precedes = self._co[nodes.location[later]].precedes(earlier, later)
        both = self.clauses.both
        return both(precedes, both(happened[earlier], happened[later], True), True)

    def _state_co(self, finals: list[LastWrite]) -> None:
        """The bounds take the pairs of `execution.order` for granted, so they have to hold."""
        known, happened = self.bounds.execution.order, self.sources.happened
        for order in self._co.values():
            self._fix(order, self.bounds.lower(Step.CO))
            for write, fixed in order.after.items():
                for later in bits(known.row(write) & order.members & ~fixed):
                    precedes = order.precedes(write, later)
                    self.clauses.require(-happened[write], -happened[later], precedes)
        for final in finals:
            if final.writes:
                final.state(self._co[final.location], self.sources)

    def _state_axiom(self, number: int, axiom: Axiom, gate: Gate) -> None:
        if axiom.test is not Test.EMPTY and gate.operation == Operation.CLOSURE:
            if axiom.negated:
                self._state_cyclic(gate)
            else:
                self._state_acyclic(number, gate)
            return
        literals = self.definitions.literals(gate, not axiom.negated)
        tested = literals.possible
        if axiom.test is not Test.EMPTY:
            tested = tested.intersection(self.bounds.upper(IDENTITY))
        found = (literals.literal(*pair) for pair in _pairs(tested))
        if not axiom.negated:
            for literal in found:
                self.clauses.require(-literal)
        else:
            self.clauses.require(*found)

    def _state_cyclic(self, closure: Gate) -> None:
        """There is a cycle exactly if, of some nodes, each leads to one of them."""
        clauses = self.clauses
        branches = [self.definitions.literals(gate, False) for gate in _branches(closure)]
        chosen = [clauses.variable("{} leads to a cycle", node) for node in range(self.size)]
        clauses.require(*chosen)
        for node in range(self.size):
            onward = (
                clauses.both(literals.literal(node, after), chosen[after])
                for literals in branches
                for after in bits(literals.possible.row(node))
            )
            clauses.require(-chosen[node], *onward)

    def _state_acyclic(self, number: int, closure: Gate) -> None:
        """A relation is acyclic exactly if some total order contains it.

        A cycle stays in one strongly connected component of the upper bound, so each has its own
        order. That needs only the ends of the pairs that are open: the sure paths between them
        are fixed in it.
        """
        bounds = self.bounds
        sure, back = bounds.value(closure, False), bounds.value(closure, True).inverse()
        edges, ends, enough = [], empty(self.size), self._enough_for_cycles(closure)
        for gate in _branches(closure):
            pairs = bounds.value(gate, True).intersection(enough)
            pairs = pairs.intersection(back).difference(sure) if self.simplify else pairs
            edges.append((self.definitions.literals(gate, True), pairs))
            ends = ends.union(pairs)
        left = ends.union(ends.inverse()).leading_to(-1)
        components = back.intersection(back.inverse())
        order_of: dict[int, TotalOrder] = {}
        while left:
            first = lowest(left)
            members = left & components.row(first) if self.simplify else left
            left &= ~members
            order = TotalOrder(f"order {number}.{first}", members, self.clauses)
            self._fix(order, sure)
            self.orders.append(order)
            order_of.update(dict.fromkeys(order.after, order))
        for literals, pairs in edges:
            for before, after in _pairs(pairs):
                precedes = order_of[before].precedes(before, after)
                self.clauses.require(-literals.literal(before, after), precedes)

    def _enough_for_cycles(self, closure: Gate) -> Matrix:
        """A relation that joins only whole groups has a cycle just if their first events do."""
        nodes = enumerate(self.bounds.execution.nodes.group[: self.size])
        is_lifted = _takes_whole_groups(closure, 0) and _takes_whole_groups(closure, -1)
        kept = mask_of(node for node, first in nodes if first in (node, NONE) or not is_lifted)
        return from_rows([kept * (kept >> node & 1) for node in range(self.size)])

    def _fix(self, order: TotalOrder, sure: Matrix) -> None:
        """`sure` has no cycle, or propagation would have failed."""
        if self.simplify:
            for member in order.after:
                order.fix(member, sure.row(member) & order.members)
            order.close(self._scratch)


def _with_order(bounds: Bounds, pairs: Iterable[tuple[int, int]]) -> Bounds:
    order = bounds.execution.order.copy()
    for pair in pairs:
        order.add(*pair)
    return bounds.under(bounds.execution.with_order(order))


@lru_cache(maxsize=1 << 12)
def _takes_whole_groups(gate: Gate, end: int) -> bool:
    """Whether `r` is plainly `si ; r`, for the `end` 0; or `r ; si`, for -1."""
    if gate.operation == Operation.SEQUENCE:
        near, far = gate.operands[end], gate.operands[~end]
        options = near.operands if near.operation == Operation.UNION else (near,)
        return all(_takes_whole_groups(far if _is_id(each) else each, end) for each in options)
    if gate.operation in (Operation.UNION, Operation.CLOSURE):
        return all(_takes_whole_groups(operand, end) for operand in gate.operands)
    return gate.detail in (Step.SI, Step.PO, Step.RT)


def _is_id(gate: Gate) -> bool:
    return gate.operation == Operation.SET and gate.detail == IDENTITY.events


def _branches(closure: Gate) -> list[Gate]:
    """Gates whose union has the same closure."""
    gates = [closure]
    for gate in gates:
        if gate.operation in (Operation.UNION, Operation.CLOSURE):
            gates += [operand for operand in dict.fromkeys(gate.operands) if operand not in gates]
    return [gate for gate in gates if gate.operation not in (Operation.UNION, Operation.CLOSURE)]


def _pairs(pairs: Matrix) -> Iterator[tuple[int, int]]:
    return ((before, after) for before, row in enumerate(pairs.rows()) for after in bits(row))

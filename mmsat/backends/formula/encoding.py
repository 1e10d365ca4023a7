"""States a trace's consistency as clauses over total orders, and reads a witness back."""

from array import array
from collections.abc import Callable, Iterator, Set
from typing import cast

from mmsat.backends.formula.clauses import TRUE, Clauses, require_at_most
from mmsat.backends.formula.order import Order
from mmsat.backends.formula.queues import state_queues
from mmsat.backends.formula.relations import Relations
from mmsat.backends.formula.sources import Sources
from mmsat.backends.formula.views import Serialization
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.evidence import Witness
from mmsat.kinds import NO_SOURCE
from mmsat.model.syntax import Model, View
from mmsat.relations.dense.bounds import Bounds
from mmsat.relations.dense.execution import PartialExecution
from mmsat.relations.dense.masks import bits
from mmsat.relations.dense.matrix import empty
from mmsat.trace import Trace

MAX_EVENTS = 5_000
MAX_MEMBERS = 100_000  # over all views


class Formula:
    """Satisfiable, with every order transitive, exactly if `model` allows `trace`.

    Args:
        simplify: fix the pairs that need no search, instead of giving them variables.

    Attributes:
        orders: one for each view, with a family's views on different locations apart.

    Raises:
        UndecidedError: if it would be too large.
    """

    def __init__(self, trace: Trace, model: Model, budget: Budget, simplify: bool = True) -> None:
        require_at_most(trace.size, MAX_EVENTS, "events")
        self.trace = trace
        self.model = model
        self.clauses = Clauses(budget)
        execution = PartialExecution(trace, model).matching_values()
        self._sources = Sources(execution, self.clauses)
        bounds = Bounds(model, execution, budget)
        relations = Relations(self._sources, bounds)
        views = model.views(trace.thread_count)
        members = [execution.nodes.members(family.members, thread) for family, thread in views]
        require_at_most(sum(map(int.bit_count, members)), MAX_MEMBERS, "events in all views")
        self._groups = []
        serializations = []
        for number, view in enumerate(views):
            own = Relations(self._sources, bounds.seen_by(view.thread), relations)
            self._groups.append(list(self._split(number, view, members[number])))
            serializations += [Serialization(view, order, own) for order in self._groups[-1]]
        self.orders = [order for group in self._groups for order in group]
        if simplify and not self._fix(serializations):
            self.clauses.require()
        else:
            self._state(serializations, relations)
        self.refuted = () in self.clauses.stated
        if self.refuted:
            self.orders = []

    def witness(self, true: Set[int], places: Callable[[Order], dict[int, int]]) -> Witness:
        """From the variables that hold, and each member's place. Lower indices win ties."""
        true = {TRUE, *true}
        sources = [NO_SOURCE] * self.trace.size
        for read, choices in self._sources.of.items():
            chosen = (source for source, literal in choices.items() if literal in true)
            sources[read] = next(chosen, NO_SOURCE)
        omitted = {e for e, literal in enumerate(self._sources.happened) if literal not in true}
        orders = []
        for group in self._groups:
            events: list[int] = []
            for order in group:
                place = places(order)
                events += sorted(sorted(place.keys() - omitted), key=place.__getitem__)
            orders.append(_ints(events))
        return Witness(_ints(sources), orders, tuple(sorted(omitted)))

    def _split(self, number: int, view: View, members: int) -> Iterator[Order]:
        if not view.family.per_location:
            yield Order(f"view {number}", members, self.clauses)
            return
        for location, accesses in self._sources.accesses.items():
            if members & accesses:
                yield Order(f"view {number}.{location}", members & accesses, self.clauses)

    def _fix(self, serializations: list[Serialization]) -> bool:
        """Fix pairs until no more follow. False if they make a cycle."""
        for serialization in serializations:
            serialization.fix_given()
        scratch = empty(self.trace.size)
        while grown := [each for each in serializations if each.order.grown]:
            for serialization in grown:
                if not serialization.order.close(scratch):
                    return False
                serialization.fix_implied()
            for writes, orders in self._agreeing():
                for write in bits(writes):
                    later = 0
                    for order in orders:
                        later |= order.after[write] & writes
                    for order in orders:
                        order.fix(write, later)
        return True

    def _state(self, serializations: list[Serialization], relations: Relations) -> None:
        self.clauses.expect(sum(each.read_clause_count() for each in serializations))
        for writes, orders in self._agreeing():
            self._share_variables(writes, orders)
        for serialization in serializations:
            serialization.state()
        relations.finish()
        for location, value, _ in self.trace.finals:
            if not self._sources.writes_of(location, value):
                self.clauses.require()  # even where no view has the location
        if self.trace.waits:
            state_queues(self.orders[0], self.trace)

    def _agreeing(self) -> Iterator[tuple[int, list[Order]]]:
        """Each location's writes, with the orders that must agree on them."""
        for writes in self._sources.writes.values() if self.model.agreeing else ():
            self.clauses.budget.tick()
            if writes.bit_count() > 1:
                yield writes, [order for order in self.orders if order.members & writes]

    def _share_variables(self, writes: int, orders: list[Order]) -> None:
        free = {write: orders[0].free(write) & writes & -2 << write for write in bits(writes)}
        self.clauses.expect(len(orders) * sum(map(int.bit_count, free.values())))
        for write, others in free.items():
            self.clauses.budget.tick()
            for other in bits(others):
                variable = self.clauses.variable("{} comes before {} in every view", write, other)
                for order in orders:
                    order.variables[write, other] = variable


def _ints(values: list[int]) -> Ints:
    return cast(Ints, array("i", values))

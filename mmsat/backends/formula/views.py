"""States that each view of a model has a serialization."""

from collections.abc import Iterator

from mmsat.backends.formula.clauses import Clauses, require_at_most
from mmsat.backends.formula.definitions import Definitions
from mmsat.backends.formula.finals import LastWrite
from mmsat.backends.formula.order import TotalOrder
from mmsat.backends.formula.pins import WritePins
from mmsat.backends.formula.queues import state_queues
from mmsat.backends.formula.serialization import Serialization
from mmsat.backends.formula.sources import Sources
from mmsat.model.syntax import Model, View
from mmsat.relations.dense.bounds import Bounds
from mmsat.relations.dense.masks import bits, mask_of
from mmsat.relations.dense.matrix import empty

MAX_MEMBERS = 100_000  # over all views
MAX_MEMBER_BITS = 1_000_000_000  # each has a few masks of all events


class Views:
    """With `simplify`, it first fixes the pairs that need no search.

    Attributes:
        witnessed: for each view its order, or one for each location.
        orders: all of those.
    """

    def __init__(
        self,
        model: Model,
        bounds: Bounds,
        finals: list[LastWrite],
        clauses: Clauses,
        simplify: bool,
    ) -> None:
        nodes = bounds.execution.nodes
        self.trace = nodes.trace
        self.model = model
        self.clauses = clauses
        self.sources = Sources(bounds.execution, clauses)
        definitions = Definitions(self.sources, bounds)
        views = model.views(self.trace.thread_count)
        members = [nodes.members(family.members, thread) for family, thread in views]
        limit = min(MAX_MEMBERS, MAX_MEMBER_BITS // nodes.size)
        require_at_most(sum(map(int.bit_count, members)), limit, "events in all views")
        self.witnessed: list[list[TotalOrder]] = []
        serializations = []
        for number, view in enumerate(views):
            own = definitions.seen_by(view.thread)
            orders = list(self._split(number, view, members[number]))
            self.witnessed.append(orders)
            serializations += [Serialization(view.family, order, own, finals) for order in orders]
        self.orders = [each.order for each in serializations]
        if simplify and not self._fix(serializations):
            clauses.require()
        else:
            self._state(serializations)
            definitions.finish()

    def _split(self, number: int, view: View, members: int) -> Iterator[TotalOrder]:
        if not view.family.per_location:
            followers = mask_of(e for e, first in enumerate(self.trace.group) if first != e)
            yield TotalOrder(f"view {number}", members, self.clauses, followers)
            return
        for location, accesses in self.sources.accesses.items():
            if members & accesses:
                yield TotalOrder(f"view {number}.{location}", members & accesses, self.clauses)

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

    def _state(self, serializations: list[Serialization]) -> None:
        self.clauses.expect(sum(each.read_clause_count() for each in serializations))
        for writes, orders in self._agreeing():
            self._share_variables(writes, orders)
        pins = WritePins(self.trace)
        for serialization in serializations:
            serialization.state()
            pins.state(serialization.order, self.sources)
        if self.trace.waits:
            state_queues(self.orders[0], self.trace)

    def _agreeing(self) -> Iterator[tuple[int, list[TotalOrder]]]:
        """Each location's writes, with the orders that must agree on them."""
        for writes in self.sources.writes.values() if self.model.agreeing else ():
            self.clauses.budget.tick()
            orders = [order for order in self.orders if order.members & writes]
            if writes.bit_count() > 1 and len(orders) > 1:
                yield writes, orders

    def _share_variables(self, writes: int, orders: list[TotalOrder]) -> None:
        free = {write: orders[0].free(write) & writes & -2 << write for write in bits(writes)}
        self.clauses.expect(len(orders) * sum(map(int.bit_count, free.values())))
        for write, others in free.items():
            self.clauses.budget.tick()
            for other in bits(others):
                variable = self.clauses.variable("{} comes before {} in every view", write, other)
                for order in orders:
                    order.variables[write, other] = variable
                    order.is_agreed = True

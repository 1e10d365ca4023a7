"""Decides a trace whose sources are fixed, by finding an order of each location's writes."""

from itertools import repeat

from mmsat import buffers
from mmsat.backends.lazy import goals
from mmsat.backends.lazy.search import Search
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.evidence import Conflict, Witness
from mmsat.kinds import READ
from mmsat.model.syntax import EVERY_EVENT, Family, Model, Rule, Step, View
from mmsat.parallel import in_parallel
from mmsat.trace import Trace
from mmsat.views import grouping
from mmsat.views.blocks import Blocks
from mmsat.views.graph import Graph
from mmsat.views.links import Links

SMALL = 32  # events; up to here a wrong guess costs less than making a good one
LARGE = 1 << 14  # from here on, views are worth a thread each

_WHOLE_TRACE = Family(False, False, EVERY_EVENT, (Rule(Step.PO, "program order"),), False)


def order_writes(
    trace: Trace, model: Model, sources: Ints, budget: Budget, solver: str
) -> Witness | Conflict:
    """Serialize every view with these sources, or show that it can't be done.

    A read with NO_SOURCE is left unconstrained, so a conflict holds whatever it read. Queues are
    ignored, uncertain events count as having happened, and a location may have one final value.
    With the sources of their reads, and theirs in turn, a conflict's suspects are inconsistent.
    """
    return _Engine(trace, model, sources, budget, solver).decide()


class _Engine:
    def __init__(
        self, trace: Trace, model: Model, sources: Ints, budget: Budget, solver: str
    ) -> None:
        self.trace = trace
        self.model = model
        self.budget = budget
        self.solver = solver
        self.links = Links(trace)
        self.blocks = Blocks(trace, sources)
        self.graphs: dict[Family, Graph] = {}
        self.likely_orders: dict[Family, Ints] = {}

    def decide(self) -> Witness | Conflict:
        views = self.model.views(self.trace.thread_count)
        groups = [views] if self.model.agreeing and views else [[view] for view in views]
        for family in self.model.families:
            self._prepare(family)
        if self.trace.size >= LARGE and len(groups) > 1:
            answers = in_parallel(self.serialize, groups, self.budget)
        else:
            answers = map(self.serialize, groups, repeat(self.budget))
        orders: list[Ints] = []
        for answer in answers:
            if isinstance(answer, Conflict):
                return answer
            orders += answer
        return Witness(self.blocks.sources, orders)

    def serialize(self, views: list[View], budget: Budget) -> list[Ints] | Conflict:
        lanes = [(self.graphs[family], thread) for family, thread in views]
        search = Search(self.trace, self.blocks, lanes, self._goals(views), self.solver)
        orders = search.run(budget)
        if orders is not None:
            return orders
        # A large search must not live on in the result.
        return Conflict(search.suspects if self.trace.size < LARGE else search.suspects().copy)

    def _prepare(self, family: Family) -> None:
        self.graphs[family] = Graph(self.trace, self.links, self.blocks, family, self.budget)
        guide = self._guide(family)
        if self.trace.size <= SMALL or guide in self.likely_orders:
            return
        graph = self.graphs.get(guide) or Graph(
            self.trace, self.links, self.blocks, guide, self.budget
        )
        self.likely_orders[guide] = goals.writes_in_likely_order(self.trace, graph, self.blocks)

    def _guide(self, family: Family) -> Family:
        """Whose graph tells the time: views that see only part of the trace can't."""
        return _WHOLE_TRACE if self.model.agreeing or _omits_reads(family) else family

    def _goals(self, views: list[View]) -> Ints:
        if self.trace.size <= SMALL:
            return buffers.ints(0, 0)
        family, thread = views[0]
        events = self.likely_orders[self._guide(family)]
        if len(views) == 1 and family.per_thread and _omits_reads(family):
            # Only this thread's reads can object, so other writes may wait until they are needed.
            threads = self.links.threads
            own = threads.items[threads.start[thread] : threads.start[thread + 1]]
            events = goals.accesses_then(self.trace, own, events)
        if len(views) == 1 and family.per_location:
            # One location at a time, so that a conflict undoes nothing on the others.
            events = grouping.sorted_by(events, self.trace.location, self.trace.location_count)
        return events


def _omits_reads(family: Family) -> bool:
    return not family.members.has(READ, False)

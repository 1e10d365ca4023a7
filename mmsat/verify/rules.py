"""Checks that an order respects a relation, without listing the relation's pairs."""

import cython

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.kinds import NO_BEGIN
from mmsat.model.syntax import Step
from mmsat.verify import graphs
from mmsat.verify.execution import Execution
from mmsat.verify.graphs import Graph
from mmsat.verify.links import Pairs
from mmsat.verify.plan import NOBODY, Check, Circuit, Link

_PO_LOC, _PO_RT, _RT = Step.PO_LOC, Step.PO_RT, Step.RT
_UNMARKED = 2**31 - 1
_ANYWHERE = -1


class Rules:
    """Checks one order after another; each thread needs its own.

    Attributes:
        graphs, links: what has been built so far, which the threads share.
        order, thread, origins, targets: what is being checked.
    """

    def __init__(
        self,
        execution: Execution,
        budget: Budget,
        known_graphs: dict[Circuit, Graph],
        known_links: dict[Link, Pairs],
    ) -> None:
        self.execution = execution
        self.budget = budget
        self.graphs = known_graphs
        self.links = known_links
        self.mark = buffers.ints(0, 0)

    def check(self, order: Ints, thread: int, per_location: bool, check: Check) -> None:
        """Raise `FlawError` unless `order`, which has just its view's members, passes `check`."""
        self.order, self.thread = order, thread
        self.origins, self.targets = check.origins, check.targets
        execution = self.execution
        if not execution.count(self.origins, thread) or not execution.count(self.targets, thread):
            return
        middle = check.middle
        if isinstance(middle, Circuit):
            event = self._search(self._graph(middle), check)
        else:
            event = self._scan_step(middle, per_location)
        if event != NOBODY:
            raise execution.flaw(event, f"is out of place for {check.label}")

    def _scan_step(self, step: Step, per_location: bool) -> int:
        execution = self.execution
        trace = execution.trace
        if (step is _RT or step is _PO_RT) and not len(trace.begin):
            return NOBODY
        if step is _RT and per_location:
            group, groups = trace.location, trace.location_count
        elif step is _RT:
            group, groups = buffers.ints(execution.size, 0), 1
        elif step is _PO_LOC or per_location:
            group = execution.strands()
            groups = execution.strand_count
        else:
            group, groups = trace.thread, trace.thread_count
        stamped, released = step is _RT, step is _PO_RT
        release = execution.releases() if released else group
        latest = buffers.longs(groups)
        with cython.nogil:
            for index in range(groups):
                latest[index] = NO_BEGIN
            event = self._scan(group, latest, stamped, released, release)
        return event

    def _scan(self, group: Ints, latest: Ints, stamped: bool, released: bool, release: Ints) -> int:
        """An origin that comes although a target of its group has begun after its end.

        Each of `po`, `po-loc`, `po-rt` and `rt` says that one interval ends before another begins.
        """
        order, thread, origins, targets = self.order, self.thread, self.origins, self.targets
        for index in range(len(order)):
            begin = end = event = order[index]
            if stamped:
                begin, end = self.execution.trace.begin[event], self.execution.trace.end[event]
            elif released:
                end = release[event] - 1
            begin = begin if self.execution.holds(targets, thread, event) else NO_BEGIN
            begin = latest[group[event]] = max(latest[group[event]], begin)
            if self.execution.holds(origins, thread, event) & (end < begin):
                return event
        return NOBODY

    def _graph(self, circuit: Circuit) -> Graph:
        graph = self.graphs.get(circuit)
        if graph is None:
            graph = graphs.lay_out(self.execution, circuit, self.thread, self.links)
            if not circuit.personal:
                self.graphs[circuit] = graph
        if len(self.mark) < graph.nodes:
            self.mark = buffers.ints(graph.nodes, 0)
        return graph

    def _search(self, graph: Graph, check: Check) -> int:
        event = self._find_early(graph, _ANYWHERE)
        if event == NOBODY or not check.leaves_location:
            return event
        # The order holds a view for each location, and pairs between them do not count.
        trace = self.execution.trace
        by_thread = check.extends_back and trace.thread_count < trace.location_count
        for part in range(trace.thread_count if by_thread else trace.location_count):
            self.budget.tick()
            event = (
                self._find_early_for(graph, part) if by_thread else self._find_early(graph, part)
            )
            if event != NOBODY:
                break
        return event

    def _find_early(self, graph: Graph, only: int) -> int:
        """A target that some origin at or after it leads to, both on the location `only`."""
        order, mark, location = self.order, self.mark, self.execution.trace.location
        thread, origins, targets = self.thread, self.origins, self.targets
        with cython.nogil:
            buffers.refill(mark[: graph.nodes], 0)
            for index in range(len(order)):
                event = order[index]
                if only == _ANYWHERE or location[event] == only:
                    mark[event] = (2 * index + 2) * self.execution.holds(origins, thread, event)
        graph.spread(mark)
        with cython.nogil:
            for index in range(len(order)):
                event = order[index]
                if mark[graph.exit + event] > 2 * index + 2:
                    here = only == _ANYWHERE or location[event] == only
                    if here and self.execution.holds(targets, thread, event):
                        return event
        arrived = mark[graph.exit + self.execution.size] // 2
        return order[arrived - 1] if arrived else NOBODY  # nothing can precede an initial write

    def _find_early_for(self, graph: Graph, writer: int) -> int:
        """A target that an origin of the thread `writer`, at or after it in its view, leads to.

        The marks are one component of a vector clock: the last of these origins to lead there.
        """
        order, mark, trace = self.order, self.mark, self.execution.trace
        thread, origins, targets = self.thread, self.origins, self.targets
        earliest = buffers.ints(trace.location_count, _UNMARKED)
        with cython.nogil:
            buffers.refill(mark[: graph.nodes], 0)
            for event in range(self.execution.size):
                if trace.thread[event] == writer and self.execution.holds(origins, thread, event):
                    mark[event] = 2 * event + 2
        graph.spread(mark)
        with cython.nogil:
            for index in range(len(order) - 1, -1, -1):
                event = order[index]
                location = trace.location[event]
                if trace.thread[event] == writer and self.execution.holds(origins, thread, event):
                    earliest[location] = min(earliest[location], 2 * event + 2)
                late = mark[graph.exit + event] > earliest[location]
                if late and self.execution.holds(targets, thread, event):
                    return event
        return mark[graph.exit + self.execution.size] // 2 - 1

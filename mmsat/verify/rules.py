"""Checks that an order respects a relation, without listing the relation's pairs."""

import cython

from mmsat import buffers
from mmsat.buffers import Ints, Longs
from mmsat.kinds import NO_BEGIN
from mmsat.model.relations import Step
from mmsat.verify.graphs import Layers, Wiring
from mmsat.verify.orders import LoadedOrder
from mmsat.verify.plan import NOBODY, OWN, Check, Circuit, table

_PO_LOC, _PO_RT, _RT = Step.PO_LOC, Step.PO_RT, Step.RT
_UNMARKED = 2**31 - 1
_ANYWHERE = -1


class Rules:
    """Checks whatever `order` holds at the time; each thread needs its own.

    Attributes:
        origins, targets: the sets at the two ends of the relation that is being checked.
        mark: working memory for a graph's nodes.
    """

    def __init__(self, order: LoadedOrder, graphs: Wiring) -> None:
        self.order = order
        self.execution = self.order.execution
        self.graphs = graphs
        self.mark = buffers.ints(0, 0)
        self.origins, self.targets = buffers.octets(2 * OWN), buffers.octets(2 * OWN)

    def check(self, check: Check, per_location: bool) -> None:
        execution, thread = self.execution, self.order.thread
        origins, targets, sorts = check.origins, check.targets, execution.trace.sorts
        if not (origins.own & sorts and targets.own & sorts):
            return
        buffers.load(self.origins, table(origins))
        buffers.load(self.targets, table(targets))
        middle = check.middle
        if isinstance(middle, Circuit):
            event = self._search(self.graphs.of(middle, thread), check)
        else:
            event = self._scan_step(middle, per_location)
        if event != NOBODY:
            raise execution.flaw(event, f"is out of place for {check.label}")

    def _scan_step(self, step: Step, per_location: bool) -> int:
        execution, trace = self.execution, self.execution.trace
        stamped, released = step is _RT, step is _PO_RT
        if (stamped or released) and not len(trace.begin):
            return NOBODY
        if stamped and per_location:
            group, groups = trace.location, trace.location_count
        elif stamped:
            group, groups = buffers.ints(execution.size, 0), 1
        elif step is _PO_LOC or per_location:
            group = execution.tracks()
            groups = execution.track_count
        else:
            group, groups = trace.thread, trace.thread_count
        release = execution.releases() if released else buffers.ints(0, 0)
        latest = buffers.longs(groups)
        with cython.nogil:
            event = self._scan(group, latest, stamped, release)
        return event

    def _scan(self, group: Ints, latest: Longs, stamped: bool, release: Ints) -> int:
        """An origin that is placed after a target of its group that began after it ended.

        Each of `po`, `po-loc`, `po-rt` and `rt` says that one interval ends before another begins.
        Only the last takes the intervals from the stamps; the others count in events.
        """
        events, role, origins, targets = (
            self.order.events,
            self.order.role,
            self.origins,
            self.targets,
        )
        for index in range(len(latest)):
            latest[index] = NO_BEGIN
        for index in range(self.order.size):
            begin = end = event = events[index]
            if stamped:
                begin, end = self.execution.trace.begin[event], self.execution.trace.end[event]
            elif len(release):
                end = release[event] - 1
            begin = begin if targets[role[index]] else NO_BEGIN
            begin = latest[group[event]] = max(latest[group[event]], begin)
            if origins[role[index]] & (end < begin):
                return event
        return NOBODY

    def _search(self, graph: Layers, check: Check) -> int:
        if len(self.mark) < graph.nodes:
            self.mark = buffers.ints(graph.nodes, 0)
        event = self._find_early(graph, _ANYWHERE)
        if event == NOBODY or not check.leaves_location:
            return event
        # The order holds a view for each location, and pairs between those do not count.
        trace = self.execution.trace
        by_thread = check.extends_back and trace.thread_count < trace.location_count
        for part in range(trace.thread_count if by_thread else trace.location_count):
            self.execution.tick()
            event = self._find_early_by(graph, part) if by_thread else self._find_early(graph, part)
            if event != NOBODY:
                break
        return event

    def _find_early(self, graph: Layers, only: int) -> int:
        """A target that an origin placed at or after it leads to, both on the location `only`."""
        events, role, mark = self.order.events, self.order.role, self.mark
        location, origins, targets = self.execution.trace.location, self.origins, self.targets
        with cython.nogil:
            graph.clear(mark)
            for index in range(self.order.size):
                if only == _ANYWHERE or location[events[index]] == only:
                    mark[events[index]] = _mark(index) * (origins[role[index]])
        graph.spread(mark)
        with cython.nogil:
            for index in range(self.order.size):
                event = events[index]
                early = targets[role[index]] & (mark[graph.exit + event] > _mark(index))
                if early and (only == _ANYWHERE or location[event] == only):
                    return event
        index = self._mark_on_initial_writes(graph)
        return NOBODY if index == NOBODY else events[index]

    def _find_early_by(self, graph: Layers, thread: int) -> int:
        """A target that an origin in `thread`, placed at or after it on its location, leads to.

        The marks are one entry of a vector clock: the last of these origins to lead there.
        """
        events, role, mark, trace = (
            self.order.events,
            self.order.role,
            self.mark,
            self.execution.trace,
        )
        earliest = buffers.ints(trace.location_count, _UNMARKED)
        with cython.nogil:
            graph.clear(mark)
            for index in range(self.order.size):
                event = events[index]
                if trace.thread[event] == thread and self.origins[role[index]]:
                    mark[event] = _mark(event)
        graph.spread(mark)
        with cython.nogil:
            for index in range(self.order.size - 1, -1, -1):
                event = events[index]
                location = trace.location[event]
                if trace.thread[event] == thread and self.origins[role[index]]:
                    earliest[location] = min(earliest[location], _mark(event))
                if self.targets[role[index]] & (mark[graph.exit + event] > earliest[location]):
                    return event
        return self._mark_on_initial_writes(graph)

    def _mark_on_initial_writes(self, graph: Layers) -> int:
        """The number in the mark that has reached them, or `NOBODY`. Nothing may precede them."""
        return self.mark[graph.exit + self.execution.size] // 2 - 1


def _mark(number: int) -> int:
    """Even and positive, as `Layers.spread` asks."""
    return 2 * number + 2

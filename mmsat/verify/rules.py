"""Checks that an order respects a relation, without listing the relation's pairs."""

import cython

from mmsat import buffers
from mmsat.buffers import Ints, Longs
from mmsat.kinds import NO_BEGIN
from mmsat.model.relations import Step
from mmsat.verify.circuits import NOBODY, OWN, Circuit, table
from mmsat.verify.graphs import SortedGraph
from mmsat.verify.orders import LoadedOrder
from mmsat.verify.plan import Check
from mmsat.verify.wiring import Wiring

_PO_LOC, _PO_RT, _RT, _RF = Step.PO_LOC, Step.PO_RT, Step.RT, Step.RF
_UNMARKED = 2**31 - 1
_ANYWHERE = -1


class Rules:
    """Checks whatever `order` holds at the time; each thread needs its own.

    Attributes:
        origins, targets: the sets at the two ends of the relation that is being checked.
        mark: working memory for a graph's nodes. An origin's mark is its position, from 1.
    """

    def __init__(self, order: LoadedOrder, wiring: Wiring) -> None:
        self.order = order
        self.execution = self.order.execution
        self.wiring = wiring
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
            event = self._search(self.wiring.graph_of(middle, thread), check)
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

    def _search(self, graph: SortedGraph, check: Check) -> int:
        if len(self.mark) < graph.node_count():
            self.mark = buffers.ints(graph.node_count(), 0)
        event = self._find_early(graph, check, _ANYWHERE)
        if event == NOBODY or not check.leaves_location:
            return event
        # The order holds a view for each location, and pairs between those do not count.
        trace = self.execution.trace
        by_thread = check.extends_back and trace.thread_count < trace.location_count
        positions = buffers.copy(self.mark[: trace.size])
        for part in range(trace.thread_count if by_thread else trace.location_count):
            self.execution.tick()
            if by_thread:
                event = self._find_early_by(graph, positions, part)
            else:
                event = self._find_early(graph, check, part)
            if event != NOBODY:
                break
        return event

    def _find_early(self, graph: SortedGraph, check: Check, only: int) -> int:
        """A target that an origin placed at or after it leads to, both on the location `only`."""
        events, role, mark = self.order.events, self.order.role, self.mark
        location, origins, targets = self.execution.trace.location, self.origins, self.targets
        with cython.nogil:
            for event in range(graph.entries):
                mark[event] = 0
            for index in range(self.order.size):
                if only == _ANYWHERE or location[events[index]] == only:
                    mark[events[index]] = (index + 1) * origins[role[index]]
        if check.extends_back:
            self._move_to_openers(check)
        with cython.nogil:
            graph.spread(mark)
            for index in range(self.order.size):
                event = events[index]
                early = graph.arriving(mark, event) > index and targets[role[index]]
                if early and (only == _ANYWHERE or location[event] == only):
                    return event
        position = graph.arriving(mark, self.execution.size)  # nothing precedes the initial writes
        return events[position - 1] if position else NOBODY

    def _move_to_openers(self, check: Check) -> None:
        """Take the origins' marks along the check's lead, to where its circuit starts."""
        trace, source = self.execution.trace, self.execution.source
        marks, openers = buffers.copy(self.mark[: trace.size]), check.openers
        stays, any_read = check.lead is None, check.lead is _RF
        for event in range(trace.size):
            origin = event if stays else source[event]
            leads = origin >= 0 and (
                stays or any_read or trace.thread[origin] != trace.thread[event]
            )
            self.mark[event] = marks[origin] if leads and openers >> trace.sort[event] & 1 else 0

    def _find_early_by(self, graph: SortedGraph, positions: Ints, thread: int) -> int:
        """The same on every location, for the paths that open in `thread`.

        The marks are one entry of a vector clock: the last opener to lead to a node. Earlier ones
        then do too. `positions` has that of each opener's origin.
        """
        trace, mark = self.execution.trace, self.mark
        events, role = self.order.events, self.order.role
        first_opener = buffers.ints(self.order.size + 1, _UNMARKED)  # by such a position
        earliest = buffers.ints(trace.location_count, _UNMARKED)  # of those from this position on
        with cython.nogil:
            for event in range(trace.size - 1, -1, -1):
                mark[event] = 0
                if trace.thread[event] == thread and positions[event]:
                    mark[event] = first_opener[positions[event]] = event + 1
            graph.spread(mark)
            for index in range(self.order.size - 1, -1, -1):
                event = events[index]
                location = trace.location[event]
                earliest[location] = min(earliest[location], first_opener[index + 1])
                if graph.arriving(mark, event) >= earliest[location] and self.targets[role[index]]:
                    return event
        return graph.arriving(mark, trace.size) - 1

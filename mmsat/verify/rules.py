"""Checks that an order respects a relation, without listing the relation's pairs."""

import cython

from mmsat import buffers
from mmsat.buffers import Ints, Longs
from mmsat.kinds import NO_BEGIN
from mmsat.model.relations import Step
from mmsat.verify.circuits import NOBODY, OWN, table
from mmsat.verify.flood import Flood
from mmsat.verify.orders import LoadedOrder
from mmsat.verify.plan import Check
from mmsat.verify.tables import Tables

_PO_LOC, _PO_RT, _RT, _RF = Step.PO_LOC, Step.PO_RT, Step.RT, Step.RF
_UNMARKED = 2**31 - 1
_ANYWHERE = -1


class Rules:
    """Checks whatever `order` holds at the time; each thread needs its own.

    Attributes:
        origins, targets: the sets at the two ends of the relation that is being checked.
    """

    def __init__(self, order: LoadedOrder, flood: Flood) -> None:
        self.order = order
        self.execution = self.order.execution
        self.flood = flood
        self.origins, self.targets = buffers.octets(2 * OWN), buffers.octets(2 * OWN)

    def check(self, check: Check, per_location: bool) -> None:
        execution = self.execution
        origins, targets, sorts = check.origins, check.targets, execution.trace.sorts
        if not (origins.own & sorts and targets.own & sorts):
            return
        buffers.load(self.origins, table(origins))
        buffers.load(self.targets, table(targets))
        middle = check.middle
        if isinstance(middle, Tables):
            event = self._search(middle, check)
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

    def _search(self, tables: Tables, check: Check) -> int:
        self.flood.load(tables, self.order.thread)
        event = self._find_early(_ANYWHERE)
        if event == NOBODY or not check.leaves_location:
            return event
        # The order holds a view for each location, and pairs between those do not count.
        trace = self.execution.trace
        if check.opening and trace.thread_count < trace.location_count:
            return self._search_by_thread(*check.opening)
        for location in range(trace.location_count):
            event = self._find_early(location)
            if event != NOBODY:
                break
        return event

    def _find_early(self, only: int) -> int:
        """A target that an origin placed at or after it leads to, both on the location `only`."""
        events, role, location = self.order.events, self.order.role, self.execution.trace.location
        origins, targets, marks = self.origins, self.targets, self.flood.marks
        self.flood.drain()
        with cython.nogil:
            for index in range(self.order.size - 1, -1, -1):
                event = events[index]
                if only == _ANYWHERE or location[event] == only:
                    if origins[role[index]]:
                        self.flood.pour(event, index + 1)
                    if marks[event] and targets[role[index]]:
                        return event
        position = marks[self.execution.size]  # nothing precedes the initial writes
        return events[position - 1] if position else NOBODY

    def _search_by_thread(self, lead: Step | None, sorts: int, rest: Tables) -> int:
        trace, source = self.execution.trace, self.execution.source
        positions = buffers.ints(trace.size, 0)
        for index in range(self.order.size):
            positions[self.order.events[index]] = (index + 1) * self.origins[self.order.role[index]]
        openers = buffers.ints(trace.size, 0)
        stays, any_read = lead is None, lead is _RF
        for event in range(trace.size):
            origin = event if stays else source[event]
            leads = origin >= 0 and (
                stays or any_read or trace.thread[origin] != trace.thread[event]
            )
            openers[event] = positions[origin] if leads and sorts >> trace.sort[event] & 1 else 0
        self.flood.load(rest, self.order.thread)
        for thread in range(trace.thread_count):
            event = self._find_early_by(openers, thread)
            if event != NOBODY:
                return event
        return NOBODY

    def _find_early_by(self, openers: Ints, thread: int) -> int:
        """The same on every location, for the paths whose rest opens in `thread`.

        `openers` has, for an event where the rest may open, its origin's position. The marks are one
        entry of a vector clock: the last opener to lead to an event. Earlier ones then do too.
        """
        trace, marks = self.execution.trace, self.flood.marks
        events, role = self.order.events, self.order.role
        first_opener = buffers.ints(self.order.size + 1, _UNMARKED)  # by such a position
        earliest = buffers.ints(trace.location_count, _UNMARKED)  # of those from this position on
        self.flood.drain()
        with cython.nogil:
            for event in range(trace.size - 1, -1, -1):
                if trace.thread[event] == thread and openers[event]:
                    first_opener[openers[event]] = event + 1
                    self.flood.pour(event, event + 1)
            for index in range(self.order.size - 1, -1, -1):
                event = events[index]
                location = trace.location[event]
                earliest[location] = min(earliest[location], first_opener[index + 1])
                if marks[event] >= earliest[location] and self.targets[role[index]]:
                    return event
        return marks[trace.size] - 1

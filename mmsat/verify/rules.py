"""Checks that an order respects a relation, without listing the relation's pairs."""

import cython

from mmsat import buffers
from mmsat.buffers import Bytes, Ints, Longs
from mmsat.kinds import NO_BEGIN
from mmsat.model.relations import Step
from mmsat.verify.circuits import NOBODY, OWN, table
from mmsat.verify.flood import Flood
from mmsat.verify.orders import LoadedOrder
from mmsat.verify.plan import Check
from mmsat.verify.tables import Tables
from mmsat.verify.windows import Windows

_PO_LOC, _PO_RT, _RT = Step.PO_LOC, Step.PO_RT, Step.RT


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
        if check.leaves_location:
            return Windows(self.order, self.flood, self.origins, self.targets).find_early(
                tables, check
            )
        self.flood.load(tables, self.order.thread)
        passed = buffers.octets(self.execution.size + 1)
        with cython.nogil:
            event = self._find_early(passed)
        return event

    def _find_early(self, passed: Bytes) -> int:
        """A target that an origin placed at or after it leads to. `passed` has all those so far."""
        events, role = self.order.events, self.order.role
        for index in range(self.order.size - 1, -1, -1):
            event = events[index]
            if self.origins[role[index]]:
                for each in range(self.flood.pour(event, self.flood.flat, 0)):
                    passed[self.flood.reached.items[each]] = True
            is_early = passed[event] and self.targets[role[index]]
            if is_early or passed[self.execution.size]:  # nothing precedes the initial writes
                return event
        return NOBODY

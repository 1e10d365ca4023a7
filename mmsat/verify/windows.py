"""Checks a relation that leaves its location against one order that holds a view for each.

Only pairs on one location count, so one flood won't do. There is one for each location or for each
thread, and each stops at its horizon. In a run whose order is roughly that of time, all of them
together then visit about as much as one does.
"""

import cython

from mmsat import buffers
from mmsat.buffers import Bytes, Ints
from mmsat.model.relations import Closure, Step, union
from mmsat.verify.circuits import NOBODY
from mmsat.verify.flood import Flood
from mmsat.verify.orders import LoadedOrder
from mmsat.verify.plan import Check
from mmsat.verify.tables import Tables, tables_of

_CAUSAL_ORDER = Closure(union(Step.PO, Step.RF))
_RF = Step.RF


class Windows:
    """`origins` and `targets` are the tables of the sets at the relation's ends.

    A pair is out of place if its target is placed at or before its origin. Levels never fall along
    a path, so one that has passed the level of all such targets can't end at any.

    Attributes:
        position: by event, its place in the order, from 1; 0 if it has none.
        levels: by event, the highest position that leads to it by `po` and `rf`, its own included.
            All 0 if the relation has other steps.
        horizon: by position, the highest level of the location's targets up to there.
    """

    def __init__(self, order: LoadedOrder, flood: Flood, origins: Bytes, targets: Bytes) -> None:
        self.order = order
        self.trace = self.order.execution.trace
        self.flood = flood
        self.origins, self.targets = origins, targets

    def find_early(self, tables: Tables, check: Check) -> int:
        """A target that is out of place, or `NOBODY`."""
        self.position = self.order.positions()
        self.levels = buffers.ints(self.trace.size + 1, 0)
        if check.is_causal:
            self._find_levels()
        self._find_horizons()
        if check.opening and self.trace.thread_count < self.trace.location_count:
            lead, sorts, rest = check.opening
            self.flood.load(rest, self.order.thread)
            return self._search_by_thread(self._openers(lead, sorts))
        self.flood.load(tables, self.order.thread)
        return self._search_by_location()

    def _find_levels(self) -> None:
        self.flood.load(tables_of(_CAUSAL_ORDER), NOBODY)
        for position in range(self.order.size, 0, -1):
            event = self.order.events[position - 1]
            self.levels[event] = max(self.levels[event], position)
            for index in range(self.flood.pour(event, self.levels, self.order.size)):
                later = self.flood.reached.items[index]
                self.levels[later] = max(self.levels[later], position)

    def _find_horizons(self) -> None:
        self.horizon = buffers.ints(self.order.size + 1, 0)
        highest = buffers.ints(self.trace.location_count, 0)
        for index in range(self.order.size):
            event = self.order.events[index]
            location = self.trace.location[event]
            if self.targets[self.order.role[index]]:
                highest[location] = max(highest[location], self.levels[event])
            self.horizon[index + 1] = highest[location]

    def _search_by_location(self) -> int:
        """From the last origin to the first, so that what was visited had a farther horizon."""
        last = buffers.ints(self.trace.location_count, 0)
        before = buffers.ints(self.order.size + 1, 0)
        for index in range(self.order.size):
            if self.origins[self.order.role[index]]:
                location = self.trace.location[self.order.events[index]]
                before[index + 1], last[location] = last[location], index + 1
        bars = buffers.ints(self.trace.location_count, 0)
        for location in range(self.trace.location_count):
            self.flood.drain()
            with cython.nogil:
                position = last[location]
                while position:
                    bars[location] = position
                    early = self._pour(
                        self.order.events[position - 1], self.horizon[position], bars
                    )
                    if early != NOBODY:
                        return early
                    position = before[position]
            bars[location] = 0
        return NOBODY

    def _openers(self, lead: Step | None, sorts: int) -> Ints:
        """For an event where the rest of the relation may open, the position of its origin."""
        trace, source = self.trace, self.order.execution.source
        openers = buffers.ints(trace.size, 0)
        stays, any_read = lead is None, lead is _RF
        for event in range(trace.size):
            origin = event if stays else source[event]
            if origin < 0 or not (self.position[origin] and sorts >> trace.sort[event] & 1):
                continue
            leads = stays or any_read or trace.thread[origin] != trace.thread[event]
            if leads and self.origins[self.order.role[self.position[origin] - 1]]:
                openers[event] = self.position[origin]
        return openers

    def _search_by_thread(self, openers: Ints) -> int:
        """What an opener leads to, the earlier ones of its thread do too. So it stands for them."""
        trace = self.trace
        first, following = buffers.ints(trace.thread_count, NOBODY), buffers.ints(trace.size, 0)
        for event in range(trace.size - 1, -1, -1):
            if openers[event]:
                following[event], first[trace.thread[event]] = first[trace.thread[event]], event
        bars = buffers.ints(trace.location_count, 0)
        stack = buffers.Stack(0)  # of openers, each with the bar before it and the farthest horizon
        for thread in range(trace.thread_count):
            self.flood.drain()
            event, horizon = first[thread], 0
            while event != NOBODY:
                location, horizon = (
                    trace.location[event],
                    max(horizon, self.horizon[openers[event]]),
                )
                stack.push(bars[location])
                stack.push(horizon)
                stack.push(event)
                bars[location] = max(bars[location], openers[event])
                event = following[event]
            while stack.size:
                event = stack.pop()
                early = self._pour(event, stack.pop(), bars)
                if early != NOBODY:
                    return early
                bars[trace.location[event]] = stack.pop()
        return NOBODY

    def _pour(self, origin: int, horizon: int, bars: Ints) -> int:
        """A target that it leads to, and that is placed at or before its location's bar."""
        for index in range(self.flood.pour(origin, self.levels, horizon)):
            event = self.flood.reached.items[index]
            if event == self.trace.size:
                return origin  # nothing precedes the initial writes
            position = self.position[event]
            is_target = position and self.targets[self.order.role[position - 1]]
            if is_target and position <= bars[self.trace.location[event]]:
                return event
        return NOBODY

"""Checks a relation that leaves its location with a short flood for each, where that is enough."""

import cython

from mmsat import buffers
from mmsat.buffers import Bytes, Ints
from mmsat.model.relations import Closure, Step, union
from mmsat.verify.circuits import NOBODY, TOO_WIDE
from mmsat.verify.orders import LoadedOrder
from mmsat.verify.spreading import Spreader
from mmsat.verify.tables import Tables, tables_of

_CAUSAL_ORDER = Closure(union(Step.PO, Step.RF))
CREDIT = 0.02  # of the work that is allowed


def levels_in(order: LoadedOrder, spreader: Spreader) -> Ints:
    """By event, the highest position that leads to it by `po` and `rf`, its own included."""
    spreader.load(tables_of(_CAUSAL_ORDER), NOBODY, 1)
    for index in range(order.size):
        spreader.origins[index] = order.events[index]
    spreader.spread(order.size)
    levels = buffers.copy(spreader.arrivals)
    for index in range(order.size):
        levels[order.events[index]] = max(levels[order.events[index]], index + 1)
    return levels


class Windows:
    """For a relation within `(po | rf)+`. `origins` and `targets` are the tables of its ends.

    A pair is out of place if its target is placed at or before its origin. Levels never fall along
    a path, so one that has passed the level of all such targets can't end at any. If the order is
    roughly that of time, that is soon.

    Attributes:
        horizon: by position, the highest level of the location's targets up to there.
        last, before: by location its last origin, and by origin the one before; as positions.
    """

    def __init__(
        self, order: LoadedOrder, spreader: Spreader, origins: Bytes, targets: Bytes
    ) -> None:
        self.order = order
        self.trace = self.order.execution.trace
        self.spreader = spreader
        self.origins, self.targets = origins, targets

    def find_early(self, tables: Tables, allowed: float) -> int:
        """A target that is out of place, or `NOBODY`; `TOO_WIDE` if that would take more work."""
        self.levels = levels_in(self.order, self.spreader)
        self._find_horizons()
        self.position = self.order.positions()
        self.spreader.load(tables, self.order.thread, 1)
        if self.spreader.sweep is not None:
            return TOO_WIDE
        self.flood = self.spreader.flood
        self.flood.levels = self.levels
        self.step = allowed / (self.order.size + 1)
        self.allowed = self.flood.work + CREDIT * allowed
        for location in range(self.trace.location_count):
            self.flood.drain()
            with cython.nogil:
                event = self._search(location)
            if event != NOBODY:
                return event
        return NOBODY

    def _find_horizons(self) -> None:
        self.horizon = buffers.ints(self.order.size + 1, 0)
        self.before = buffers.ints(self.order.size + 1, 0)
        self.last = buffers.ints(self.trace.location_count, 0)
        highest = buffers.ints(self.trace.location_count, 0)
        for index in range(self.order.size):
            event = self.order.events[index]
            location = self.trace.location[event]
            if self.targets[self.order.role[index]]:
                highest[location] = max(highest[location], self.levels[event])
            self.horizon[index + 1] = highest[location]
            if self.origins[self.order.role[index]]:
                self.before[index + 1], self.last[location] = self.last[location], index + 1

    def _search(self, location: int) -> int:
        """From the last origin to the first, so that what was visited had a farther horizon."""
        bar = self.last[location]
        while bar:
            origin = self.order.events[bar - 1]
            for index in range(self.flood.pour(origin, max(self.horizon[bar], 1))):
                event = self.flood.reached.items[index]
                position = self.position[event] if self.trace.location[event] == location else 0
                if 0 < position <= bar and self.targets[self.order.role[position - 1]]:
                    return event
            self.allowed += self.step
            if self.flood.work > self.allowed:
                return TOO_WIDE
            bar = self.before[bar]
        return NOBODY

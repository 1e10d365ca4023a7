"""Lists only those pairs of a `Here` that could show an order to be wrong, by short floods."""

from mmsat import buffers
from mmsat.kinds import ACCESS
from mmsat.model.relations import Here
from mmsat.verify import windows
from mmsat.verify.circuits import NOBODY
from mmsat.verify.orders import LoadedOrder
from mmsat.verify.ripple import Ripple
from mmsat.verify.spreading import Spreader
from mmsat.verify.tables import tables_of
from mmsat.verify.windows import CREDIT


class Nearby:
    """For a relation in which the paths that pass a `Here` are within `(po | rf)+`.

    Take such a path, with a pair of `Here` from `a` to `b`, and with its target placed at or before
    its origin. Levels never fall along it. So the target's position is at most the level of `a`,
    and the level of `b` is at most the target's: `b` is within `horizon[levels[a]]`.

    The spreader must be new, and serve only this order.

    Attributes:
        horizon: by position, the highest level up to there.
        previous_here: by access, the one before it in `po-loc`.
        latest: by location, the thread's last access there that is not after the origin at hand.
    """

    def __init__(self, order: LoadedOrder, spreader: Spreader) -> None:
        self.order = order
        self.execution = self.order.execution
        self.spreader = spreader
        self.levels = windows.levels_in(order, spreader)
        self.events = self.execution.by_thread()
        self.previous_here = buffers.ints(self.execution.size, NOBODY)
        self._find_horizons()

    def _find_horizons(self) -> None:
        order = self.order
        self.horizon = buffers.ints(order.size + 1, 1)
        for index in range(order.size):
            self.horizon[index + 1] = max(self.horizon[index], self.levels[order.events[index]])

    def list_links(self, term: Here, allowed: float) -> bool:
        """False, with some missing, if it would take more work."""
        self.spreader.load(tables_of(term.closure), NOBODY, 1)
        self.flood = self.spreader.flood
        self.ripple = Ripple(self.flood)
        self.flood.levels = self.levels
        self.flood.links.begin(term)
        self.flood.links.add_next_here(False)
        self.latest = buffers.ints(self.execution.trace.location_count, NOBODY)
        self.step = allowed / (self.execution.size + 1)
        self.allowed = self.flood.work + CREDIT * allowed
        starts = self.execution.thread_starts()
        for thread in range(self.execution.trace.thread_count):
            if not self._list_from(starts[thread], starts[thread + 1]):
                return False
            self.ripple.reset()
        return True

    def _list_from(self, start: int, end: int) -> bool:
        """For one thread, from its last access back, so that what was visited had a farther
        horizon. An event's link is from the latest access that leads to it; `po-loc` does the rest.
        """
        kind, location = self.execution.kind, self.execution.trace.location
        for index in range(start, end):
            event = self.events[index]
            if kind[event] & ACCESS:
                self.previous_here[event] = self.latest[location[event]]
                self.latest[location[event]] = event
        for index in range(end - 1, start - 1, -1):
            event = self.events[index]
            if kind[event] & ACCESS:
                self._link_reached(event)
                self.latest[location[event]] = self.previous_here[event]
            self.allowed += self.step
            if self.flood.work > self.allowed:
                return False
        return True

    def _link_reached(self, origin: int) -> int:
        location, horizon = self.execution.trace.location, self.horizon[self.levels[origin]]
        self.ripple.add_origin(origin)
        event = self.ripple.next_reached(horizon)
        while event != NOBODY:
            if self.execution.kind[event] & ACCESS and self.latest[location[event]] != NOBODY:
                self.flood.links.add(self.latest[location[event]], event)
            event = self.ripple.next_reached(horizon)
        return 0

"""The first-in first-out queue that the waits and notifies on one location share."""

from collections import defaultdict
from itertools import permutations, product

from mmsat.backends.formula.order import TotalOrder
from mmsat.kinds import BLOCKED, NOTIFY, WOKEN
from mmsat.trace import Trace

_UNSIGNED = 2**64 - 1


def state_queues(order: TotalOrder, trace: Trace) -> None:
    """`order` is the model's one view, of all events."""
    by_location: dict[int, list[int]] = defaultdict(list)
    for event, kind in enumerate(trace.kind):
        if kind & (WOKEN | BLOCKED | NOTIFY):
            by_location[trace.location[event]].append(event)
    for events in by_location.values():
        _Queue(events, order, trace).state()


class _Queue:
    def __init__(self, events: list[int], order: TotalOrder, trace: Trace) -> None:
        self.trace = trace
        self.clauses = order.clauses
        self.precedes = order.precedes
        self.woken = [event for event in events if trace.kind[event] & WOKEN]
        self.blocked = [event for event in events if trace.kind[event] & BLOCKED]
        self.notifies = [event for event in events if trace.kind[event] & NOTIFY]

    def state(self) -> None:
        trace, clauses, woken = self.trace, self.clauses, self.woken
        woke = {notify: trace.loaded[notify] & _UNSIGNED for notify in self.notifies}
        asked = {notify: trace.stored[notify] & _UNSIGNED for notify in self.notifies}
        if sum(woke.values()) != len(woken) or any(woke[n] > asked[n] for n in woke):
            clauses.require()
            return
        wakers = [notify for notify in self.notifies if woke[notify]]
        clauses.expect(len(woken) * len(wakers) * (len(woken) + len(self.notifies)))
        wakes = {wait: clauses.choose(wakers, "{} wakes {}", wait) for wait in woken}
        for notify in wakers:
            # The totals match, so this gives each its exact count, and each wait one notify.
            clauses.at_most(woke[notify], [wakes[wait][notify] for wait in woken])
        for wait in woken:
            self._state_waking(wait, wakes[wait])
        for notify in self.notifies:
            gone = {wait: self._gone(wait, wakes[wait], notify) for wait in woken}
            if woke[notify]:
                for ahead, wait in permutations(woken, 2):
                    clauses.require(-wakes[wait][notify], self.precedes(wait, ahead), gone[ahead])
            if woke[notify] < asked[notify]:
                self._state_emptied(notify, gone)
        for wait, blocked in product(woken, self.blocked):
            clauses.require(self.precedes(wait, blocked))

    def _state_waking(self, wait: int, wakes: dict[int, int]) -> None:
        thread = self.trace.thread
        later = [e for e in range(wait + 1, self.trace.size) if thread[e] == thread[wait]]
        for notify, chosen in wakes.items():
            self.clauses.require(-chosen, self.precedes(wait, notify))
            for event in later:
                self.clauses.require(-chosen, self.precedes(notify, event))

    def _gone(self, wait: int, wakes: dict[int, int], notify: int) -> int:
        gone = self.clauses.variable("{} has left its queue once {} is done", wait, notify)
        for waker, chosen in wakes.items():
            if waker != notify:
                self.clauses.require(-gone, -chosen, self.precedes(waker, notify))
        return gone

    def _state_emptied(self, notify: int, gone: dict[int, int]) -> None:
        """A notify that woke fewer than it might have leaves nobody waiting."""
        for wait in self.woken:
            self.clauses.require(self.precedes(notify, wait), gone[wait])
        for wait in self.blocked:
            self.clauses.require(self.precedes(notify, wait))

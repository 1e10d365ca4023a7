"""Finds the orders that serialize one view, by placing one event after another."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mmsat.backends.reference.relations import Execution, as_bits, group_of
from mmsat.errors import UndecidedError
from mmsat.kinds import BLOCKED, INITIAL, NO_SOURCE, NOTIFY, READ, WOKEN, WRITE
from mmsat.trace import Trace

MAX_STATES = 250_000

_HAS_EFFECTS = WRITE | NOTIFY | WOKEN | BLOCKED


class Schedule(NamedTuple):
    """An order of a view, and the source that each of its reads has in it."""

    order: tuple[int, ...]
    sources: dict[int, int]


class _State(NamedTuple):
    """All that the rest of a schedule depends on."""

    placed: int  # a set of bits
    writes: Mapping[int, tuple[int, ...]]  # by location, oldest first, from `INITIAL` on
    waiting: tuple[int, ...]  # the queued waits of all locations, oldest first


class Scheduler:
    """Backtracks over the schedules of one view, and never enters a state twice."""

    def __init__(
        self,
        execution: Execution,
        before: Mapping[int, int],
        forwarding: bool,
        every_write_order: bool,
    ) -> None:
        """`before` has, for each member of the view, the members that must come before it.

        With `every_write_order`, states differ by all their writes, and not only by the latest.
        """
        self.trace = trace = execution.trace
        self.sources = execution.sources
        self.before = before
        self.budget = execution.budget
        self.remembered = slice(None) if every_write_order else slice(-1, None)
        self.members = as_bits(before)
        self.seen: set[object] = set()
        self.woken_waits = [event for event in before if trace.kind[event] & WOKEN]
        self.leaders = [event for event in before if group_of(trace, event) == event]
        self.successor = {event - 1: event for event in before if group_of(trace, event) != event}
        self.own_write: dict[int, int] = {}
        self.bound_reads: dict[tuple[int, int], int] = {}
        for read in filter(self.sources.__contains__, before):
            writes = [event for event in execution.before_here(read) if trace.kind[event] & WRITE]
            if forwarding and writes:
                self.own_write[read] = writes[-1]
            if len(self.sources[read]) == 1:
                key = trace.location[read], self.sources[read][0]
                self.bound_reads[key] = self.bound_reads.get(key, 0) | 1 << read

    def schedules(self) -> Iterator[Schedule]:
        """One schedule for each state that the view can end in."""
        locations = {self.trace.location[event] for event in self.before} - {-1}
        start = _State(0, dict.fromkeys(locations, (INITIAL,)), ())
        return self._extend(start, Schedule((), {}))

    def _extend(self, state: _State, schedule: Schedule) -> Iterator[Schedule]:
        if not self._is_new(state):
            return
        if state.placed == self.members:
            if self._may_end(state):
                yield schedule
            return
        candidates = [event for event in self._next(schedule) if self._may_place(state, event)]
        # A read or fence changes nothing for other events, so there is no gain in putting it off,
        # unless the rest of its group has to come with it.
        harmless = [
            event
            for event in candidates
            if not self.trace.kind[event] & _HAS_EFFECTS and event not in self.successor
        ]
        for event in harmless[:1] or candidates:
            sources = schedule.sources
            if event in self.sources:
                sources = sources | {event: self._visible(state, event)}
            longer = Schedule((*schedule.order, event), sources)
            yield from self._extend(self._place(state, event), longer)

    def _next(self, schedule: Schedule) -> list[int]:
        """A group takes one place, so nothing comes between its events."""
        if schedule.order and schedule.order[-1] in self.successor:
            return [self.successor[schedule.order[-1]]]
        return self.leaders

    def _is_new(self, state: _State) -> bool:
        self.budget.tick()
        if len(self.seen) >= MAX_STATES:
            raise UndecidedError(f"the reference backend gave up after {MAX_STATES:,} dead ends")
        memory = tuple(
            write for writes in state.writes.values() for write in writes[self.remembered]
        )
        key = state.placed, memory, state.waiting
        new = key not in self.seen
        self.seen.add(key)
        return new

    def _may_place(self, state: _State, event: int) -> bool:
        trace = self.trace
        if state.placed >> event & 1 or self.before[event] & ~state.placed:
            return False
        if self._is_asleep(state, event):
            return False
        kind, location = trace.kind[event], trace.location[event]
        if kind & READ and self._visible(state, event) not in self.sources[event]:
            return False
        if kind & READ and kind & WRITE and self._is_forwarded(state, event):
            return False
        if kind & WRITE and not may_follow(trace, state.writes[location][-1], event):
            return False
        if kind & WRITE:
            # A write blocks its location until the reads that have no other source are placed.
            needy = self.bound_reads.get((location, state.writes[location][-1]), 0)
            return not needy & ~state.placed & ~(1 << event)
        if kind & NOTIFY:
            woken = self._woken(state, event)
            return len(woken) == trace.loaded[event] and all(trace.kind[w] & WOKEN for w in woken)
        return True

    def _is_asleep(self, state: _State, event: int) -> bool:
        """Whether an earlier wait of the event's thread has yet to be woken."""
        return any(
            not state.placed >> wait & 1 or wait in state.waiting
            for wait in self.woken_waits
            if wait < event and self.trace.thread[wait] == self.trace.thread[event]
        )

    def _is_forwarded(self, state: _State, read: int) -> bool:
        return read in self.own_write and not state.placed >> self.own_write[read] & 1

    def _visible(self, state: _State, read: int) -> int:
        """The write that `read` would return now."""
        if self._is_forwarded(state, read):
            return self.own_write[read]
        return state.writes[self.trace.location[read]][-1]

    def _woken(self, state: _State, notify: int) -> Sequence[int]:
        location = self.trace.location
        queue = [wait for wait in state.waiting if location[wait] == location[notify]]
        return queue[: min(self.trace.stored[notify] % 2**64, len(queue))]

    def _place(self, state: _State, event: int) -> _State:
        placed, writes, waiting = state
        kind, location = self.trace.kind[event], self.trace.location[event]
        if kind & WRITE:
            writes = {**writes, location: (*writes[location], event)}
        if kind & (WOKEN | BLOCKED):
            waiting = (*waiting, event)
        if kind & NOTIFY:
            woken = self._woken(state, event)
            waiting = tuple(wait for wait in waiting if wait not in woken)
        return _State(placed | 1 << event, writes, waiting)

    def _may_end(self, state: _State) -> bool:
        return all(self.trace.kind[wait] & BLOCKED for wait in state.waiting) and all(
            value_of(self.trace, location, state.writes[location][-1]) == value
            for location, value, _ in self.trace.finals
            if location in state.writes
        )


def may_follow(trace: Trace, earlier: int, write: int) -> bool:
    """Whether a pin on `write` lets it come directly after `earlier`. An update's is its read's."""
    is_pinned = len(trace.pin) and not trace.kind[write] & READ
    return not is_pinned or trace.pin[write] in (NO_SOURCE, earlier)


def value_of(trace: Trace, location: int, write: int) -> int:
    return trace.initial[location] if write == INITIAL else trace.stored[write]

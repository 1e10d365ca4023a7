"""Works out relations pair by pair, straight from their definitions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from mmsat.budget import Budget
from mmsat.kinds import ACCESS, INITIAL, WRITE
from mmsat.model.relations import At, Closure, Path, Relation, Step, Union
from mmsat.trace import Trace

Predecessors = dict[int, int]
"""A relation: for each event, and for `INITIAL`, the events related to it, as a set of bits."""


def as_bits(events: Iterable[int]) -> int:
    return sum(1 << event for event in events)


def events_in(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def group_of(trace: Trace, event: int) -> int:
    return trace.group[event] if 0 <= event < len(trace.group) else event


class Execution(NamedTuple):
    """The events that happened, and the sources that each read may still have.

    A read with several sources left is in no `rf` or `superseded` pair yet, so choosing a source
    only ever adds pairs. Pairs out of an initial write always hold, and are left out.
    """

    trace: Trace
    events: Sequence[int]
    sources: Mapping[int, Sequence[int]]
    budget: Budget

    def evaluate(self, relation: Relation, thread: int) -> Predecessors:
        """`relation` on the whole trace, with `thread` as the view's thread."""
        self.budget.tick()
        trace = self.trace
        result = dict.fromkeys((*self.events, INITIAL), 0)
        match relation:
            case At(events):
                for event in self.events:
                    if events.has(trace.sort[event], trace.thread[event] == thread):
                        result[event] = 1 << event
            case Union(branches):
                for branch in branches:
                    for event, earlier in self.evaluate(branch, thread).items():
                        result[event] |= earlier
            case Path(parts):
                result = reduce(_compose, (self.evaluate(part, thread) for part in parts))
            case Closure(body):
                result = self.evaluate(body, thread)
                for middle in self.events:
                    for event, earlier in result.items():
                        if earlier >> middle & 1:
                            result[event] |= result[middle]
            case Step():
                for event in self.events:
                    for first, second in self._pairs(relation, event):
                        result[second] |= 1 << first
        return result

    def _pairs(self, step: Step, event: int) -> Iterable[tuple[int, int]]:
        """The pairs of `step` that are owed to `event`."""
        trace, source = self.trace, self._fixed_source(event)
        stamped = len(trace.begin) > 0
        if step is Step.PO:
            return ((other, event) for other in self._before(event))
        if step is Step.PO_LOC:
            return ((other, event) for other in self.before_here(event))
        if step is Step.RF and source is not None and source != INITIAL:
            return [(source, event)]
        if step is Step.SUPERSEDED and source is not None:
            earlier = self.before_here(event)
            return ((other, source) for other in earlier if self._saw(other) not in (None, source))
        if step is Step.RT and stamped:
            return (
                (other, event) for other in self.events if trace.end[other] < trace.begin[event]
            )
        if step is Step.PO_RT and stamped:
            return ((other, event) for other in self._ended_before(event))
        return ()

    def _before(self, event: int) -> list[int]:
        thread, first = self.trace.thread, group_of(self.trace, event)
        return [other for other in self.events if other < first and thread[other] == thread[event]]

    def before_here(self, event: int) -> list[int]:
        """The events that come before `event` in `po-loc`."""
        kind, location = self.trace.kind, self.trace.location
        earlier = self._before(event) if kind[event] & ACCESS else []
        return [
            other
            for other in earlier
            if kind[other] & ACCESS and location[other] == location[event]
        ]

    def _ended_before(self, event: int) -> Iterator[int]:
        latest_begin = self.trace.begin[event]
        for other in reversed(self._before(event)):
            if self.trace.end[other] < latest_begin:
                yield other
            latest_begin = max(latest_begin, self.trace.begin[other])

    def _fixed_source(self, event: int) -> int | None:
        sources = self.sources.get(event, ())
        return sources[0] if len(sources) == 1 else None

    def _saw(self, event: int) -> int | None:
        return event if self.trace.kind[event] & WRITE else self._fixed_source(event)


def _compose(left: Predecessors, right: Predecessors) -> Predecessors:
    return {
        event: reduce(or_, (left[middle] for middle in events_in(middles)), 0)
        for event, middles in right.items()
    }

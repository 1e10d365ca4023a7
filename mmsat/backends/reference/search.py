"""Tries the choices that tie views together: which events happened, sources, and write orders."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import combinations, pairwise, product
from typing import NamedTuple

from mmsat import buffers
from mmsat.backends.reference import axioms
from mmsat.backends.reference.relations import Execution, as_bits, group_of
from mmsat.backends.reference.schedules import Schedule, Scheduler, value_of
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.errors import UndecidedError
from mmsat.evidence import Conflict, Witness
from mmsat.kinds import DIFFERS, FENCE, INITIAL, NO_SOURCE, READ, UNCERTAIN, WRITE
from mmsat.model.relations import Step, Union
from mmsat.model.syntax import Model
from mmsat.trace import Trace

MAX_EVENTS = 256

WriteOrders = dict[int, list[int]]
"""The agreed order of the writes, for the locations that have one so far."""


class _View(NamedTuple):
    slot: int  # which of the witness's orders it is part of
    before: dict[int, int]  # for each member, the members that must come before it
    forwarding: bool


def decide(trace: Trace, model: Model, budget: Budget) -> Witness | Conflict:
    if trace.size > MAX_EVENTS:
        raise UndecidedError(
            f"the reference backend takes at most {MAX_EVENTS} events, and this trace has "
            f"{trace.size:,}; use the lazy backend"
        )
    search = axioms.search if model.axioms else _search
    for known in _with_known_memory(trace):
        for omitted in _omissions(trace):
            budget.tick()
            events = [event for event in range(trace.size) if event not in omitted]
            reads = [event for event in events if trace.kind[event] & READ]
            sources = {read: _possible_sources(known, events, read) for read in reads}
            if all(sources.values()) and _finals_were_written(known, events):
                witness = search(model, Execution(known, events, sources, budget))
                if witness:
                    return witness._replace(omitted=omitted)
    return Conflict()


def _with_known_memory(trace: Trace) -> Iterator[Trace]:
    """A location under `init ?` starts with each value that a line has there, and with another."""
    values: dict[int, set[int]] = {x: set() for x, flag in enumerate(trace.unknown_initial) if flag}
    seen = zip(trace.location, trace.loaded, trace.kind, strict=True)
    for location, value, _ in (*(each for each in seen if each[2] & READ), *trace.finals):
        values.get(location, set()).add(value)
    for here in values.values():
        here.add(min(set(range(len(here) + 1)) - here))
    for chosen in product(*values.values()):
        known, given = copy(trace), dict(zip(values, chosen, strict=True))
        known.initial = buffers.longs(trace.location_count)
        for location, value in enumerate(trace.initial):
            known.initial[location] = given.get(location, value)
        yield known


def _omissions(trace: Trace) -> Iterator[tuple[int, ...]]:
    """Each set of whole uncertain groups, smallest first."""
    uncertain = [event for event in range(trace.size) if trace.kind[event] & UNCERTAIN]
    groups = sorted({group_of(trace, event) for event in uncertain})
    for count in range(len(groups) + 1):
        for omitted in combinations(groups, count):
            yield tuple(event for event in uncertain if group_of(trace, event) in omitted)


def _writes(trace: Trace, events: Sequence[int], location: int) -> list[int]:
    return [e for e in events if trace.kind[e] & WRITE and trace.location[e] == location]


def _possible_sources(trace: Trace, events: Sequence[int], read: int) -> list[int]:
    location, differs = trace.location[read], bool(trace.kind[read] & DIFFERS)
    is_unrecorded = differs and not trace.kind[read] & FENCE
    pin = trace.pin[read] if len(trace.pin) else NO_SOURCE
    return [
        write
        for write in (INITIAL, *_writes(trace, events, location))
        if write != read and pin in (NO_SOURCE, write)
        if is_unrecorded or (value_of(trace, location, write) != trace.loaded[read]) == differs
    ]


def _finals_were_written(trace: Trace, events: Sequence[int]) -> bool:
    return all(
        any(
            value_of(trace, location, w) == value
            for w in (INITIAL, *_writes(trace, events, location))
        )
        for location, value, _ in trace.finals
    )


def _search(model: Model, execution: Execution) -> Witness | None:
    """Serialize the views with some sources still open, then fix one more of those and repeat.

    Fixing a source only adds constraints, so a failure on the way is final.
    """
    views = _views(model, execution)
    schedules = None if views is None else _serialize(model, execution, views, {})
    if views is None or schedules is None:
        return None
    used = {read: source for schedule in schedules for read, source in schedule.sources.items()}
    read = next(_open_reads(model, execution, views), None)
    if read is None:
        return Witness(_sources(execution, used), _orders(model, execution, views, schedules))
    for source in sorted(execution.sources[read], key=lambda source: source != used.get(read)):
        narrower = execution._replace(sources={**execution.sources, read: [source]})
        if witness := _search(model, narrower):
            return witness
    return None


def _open_reads(model: Model, execution: Execution, views: list[_View]) -> Iterator[int]:
    """The reads whose source can't be left to the schedule of a single view."""
    shapes_relations = not model.steps.isdisjoint((Step.RF, Step.SUPERSEDED))
    views_with = Counter(event for view in views for event in view.before)
    for read, sources in execution.sources.items():
        if len(sources) > 1 and (shapes_relations or views_with[read] > 1):
            yield read


def _views(model: Model, execution: Execution) -> list[_View] | None:
    """Every view, largest first; or none, if a member would precede an initial write."""
    trace, views = execution.trace, []
    for slot, (family, thread) in enumerate(model.views(trace.thread_count)):
        relation = execution.evaluate(Union(tuple(rule.relation for rule in family.rules)), thread)
        parts: dict[int, list[int]] = {}
        for event in execution.events:
            if family.members.has(trace.sort[event], trace.thread[event] == thread):
                part = trace.location[event] if family.per_location else 0
                parts.setdefault(part, []).append(event)
        for members in parts.values():
            bits = as_bits(members)
            if relation[INITIAL] & bits:
                return None
            before = {event: relation[event] & bits for event in members}
            views.append(_View(slot, before, family.forwarding))
    return sorted(views, key=lambda view: -len(view.before))


def _serialize(
    model: Model, execution: Execution, views: list[_View], agreed: WriteOrders
) -> list[Schedule] | None:
    """A schedule for each view. Only a view that adds to `agreed` is ever tried again."""
    trace = execution.trace
    done: list[Schedule] = []
    for index, view in enumerate(views):
        before = dict(view.before)
        written = {trace.location[event] for event in before if trace.kind[event] & WRITE}
        for location in written & agreed.keys():
            for earlier, later in pairwise(agreed[location]):
                before[later] |= 1 << earlier
        decides = model.agreeing and not written <= agreed.keys()
        for schedule in Scheduler(execution, before, view.forwarding, decides).schedules():
            if not decides:
                done.append(schedule)
                break
            orders = {location: _writes(trace, schedule.order, location) for location in written}
            rest = _serialize(model, execution, views[index + 1 :], agreed | orders)
            if rest is not None:
                return [*done, schedule, *rest]
        else:
            return None
    return done


def _sources(execution: Execution, used: dict[int, int]) -> Ints:
    sources = buffers.ints(execution.trace.size, NO_SOURCE)
    for read, possible in execution.sources.items():
        sources[read] = used.get(read, possible[0])
    return sources


def _orders(
    model: Model, execution: Execution, views: list[_View], schedules: list[Schedule]
) -> list[Ints]:
    orders: list[list[int]] = [[] for _ in model.views(execution.trace.thread_count)]
    for view, schedule in zip(views, schedules, strict=True):
        orders[view.slot] += schedule.order
    return [buffers.ints_of(order) for order in orders]

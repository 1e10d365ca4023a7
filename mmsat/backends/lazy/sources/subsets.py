"""Picks some of a trace's events, and renumbers between them and the whole.

`kept` is always ascending, and its event `kept[i]` is event `i` of the part.
"""

from collections.abc import Iterable

from mmsat import buffers
from mmsat.backends.lazy.sources.codes import CERTAIN, IDLE
from mmsat.buffers import Bytes, Ints, Stack
from mmsat.kinds import BLOCKED, NO_SOURCE, NONE, NOTIFY, READ, UNCERTAIN, WOKEN, WRITE
from mmsat.model.syntax import View
from mmsat.relations.sparse import grouping
from mmsat.sorts import HALVES
from mmsat.trace import parts
from mmsat.trace.columns import Final, Trace
from mmsat.trace.locks import Locks


def all_but(size: int, omitted: list[int]) -> Ints:
    kept = buffers.ints(size, 0)
    for event in omitted:
        kept[event] = NONE
    count = 0
    for event in range(size):
        if kept[event] != NONE:
            kept[count] = event
            count += 1
    return kept[:count]


def absent_from(order: Ints, events: list[int], size: int) -> list[int]:
    present = buffers.octets(size if events else 0)
    for index in range(len(order) if events else 0):
        present[order[index]] = True
    return [event for event in events if not present[event]]


def components(trace: Trace) -> Ints:
    """By location, the first of all those that a chain of threads links it with."""
    parent, first = grouping.indices(trace.location_count), buffers.ints(trace.thread_count, NONE)
    for event in range(trace.size):
        location, thread = trace.location[event], trace.thread[event]
        if location != NONE and first[thread] == NONE:
            first[thread] = location
        elif location != NONE:
            one, other = _root(parent, location), _root(parent, first[thread])
            parent[max(one, other)] = min(one, other)
    for location in range(trace.location_count):
        parent[location] = _root(parent, location)
    return parent


def _root(parent: Ints, item: int) -> int:
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item


def partition(trace: Trace, part_of: Ints, whole_threads: bool) -> grouping.Groups:
    """The events by the part of their location. Plain fences go with their thread, or else last."""
    keys = buffers.ints(trace.size, 0)
    of_thread = buffers.ints(trace.thread_count, trace.location_count)
    for event in range(trace.size if whole_threads else 0):
        if trace.location[event] != NONE:
            of_thread[trace.thread[event]] = part_of[trace.location[event]]
    for event in range(trace.size):
        location = trace.location[event]
        keys[event] = part_of[location] if location != NONE else of_thread[trace.thread[event]]
    return grouping.group(grouping.indices(trace.size), keys, trace.location_count + 1)


def parts_with_choices(trace: Trace, groups: grouping.Groups, known: Ints) -> list[int]:
    found = []
    for number in range(trace.location_count):
        for index in range(groups.start[number], groups.start[number + 1]):
            kind = trace.kind[groups.items[index]]
            is_open = kind & READ != 0 and known[groups.items[index]] == NO_SOURCE
            if is_open or kind & (UNCERTAIN | WOKEN | BLOCKED | NOTIFY):
                found.append(number)
                break
    return found


def with_whole_updates(trace: Trace, kept: Stack) -> Trace:
    """The trace with each update that was split in halves as one event, the second of them."""
    halves = HALVES
    for event in range(trace.size):
        if not (halves >> trace.sort[event] & 1 and trace.kind[event] & READ):
            kept.push(event)
    whole = parts.subset(trace, kept.used(), ())
    for index in range(whole.size):
        if halves >> whole.sort[index] & 1:
            whole.kind[index] |= trace.kind[kept.items[index] - 1]
            whole.loaded[index] = trace.loaded[kept.items[index] - 1]
            whole.sort[index] = READ | WRITE
    sort = whole.sort
    kinds = whole.dependency
    reads = whole.dependency_read
    events = whole.dependency_event
    whole.annotate(sort, kinds, reads, events)  # for the mask of its sorts
    return whole


def with_both_halves(trace: Trace, order: Ints, kept: Ints) -> Ints:
    halves, events = HALVES, Stack(trace.size)
    for index in range(len(order)):
        if halves >> trace.sort[kept[order[index]]] & 1:
            events.push(kept[order[index]] - 1)
        events.push(kept[order[index]])
    return events.used()


def with_rival_writes(trace: Trace, read: int) -> Ints:
    """It, and the writes to its location."""
    kept = Stack(0)
    for event in range(trace.size):
        is_rival = trace.kind[event] & WRITE != 0 and trace.location[event] == trace.location[read]
        if is_rival or event == read:
            kept.push(event)
    return kept.used()


def without_spinning(trace: Trace, locks: Locks, events: Ints) -> Ints:
    """Without the events on a lock that neither acquire nor release it."""
    kept = Stack(len(events))
    for index in range(len(events)):
        location = trace.location[events[index]]
        if location == NONE or locks.sections[location] < 1 or locks.partner[events[index]] != NONE:
            kept.push(events[index])
    return kept.used()


def pin_releases(part: Trace, kept: Ints, locks: Locks, sources: Ints) -> None:
    """Make each section of a lock one block, whose place among the others is free."""
    part.pin, part.finals = buffers.ints(part.size, NO_SOURCE), ()
    for index in range(part.size):
        if part.location[index] != NONE and locks.sections[part.location[index]] > 0:
            partner = locks.partner[kept[index]]
            sources[index] = NO_SOURCE
            if partner < kept[index]:
                part.kind[index] = WRITE
                part.pin[index] = parts.position(kept, partner, len(locks.partner))


def only_in(trace: Trace, status: Bytes, view: View, location: int) -> Bytes:
    """`status`, with all events IDLE but the view's members on `location`, or on any for NONE."""
    own, other = view.family.members
    viewer = view.thread
    narrowed = buffers.octets(trace.size)
    for event in range(trace.size):
        members = own if trace.thread[event] == viewer else other
        member = members >> trace.sort[event] & 1
        here = location == NONE or trace.location[event] == location
        narrowed[event] = status[event] if member and here else IDLE
    return narrowed


def open_places(trace: Trace, status: Bytes, sources: Ints, events: Ints) -> list[int]:
    """The indices in `events` of the certain reads that have no source."""
    places = []
    for index in range(len(events)):
        event = events[index]
        if trace.kind[event] & READ and status[event] == CERTAIN and sources[event] == NO_SOURCE:
            places.append(index)
    return places


def sources_within(sources: Ints, kept: Ints, part: Trace) -> Ints:
    """The sources of the part's reads, as its own; NO_SOURCE where they are not kept."""
    within = buffers.ints(len(kept), 0)
    for index in range(len(kept)):
        source = sources[kept[index]] if part.kind[index] & READ else NO_SOURCE
        within[index] = parts.position(kept, source, len(sources)) if source >= 0 else source
    return within


def copy_sources_back(within: Ints, kept: Ints, sources: Ints) -> None:
    for index in range(len(kept)):
        source = within[index]
        if source != NO_SOURCE:
            sources[kept[index]] = kept[source] if source >= 0 else source


def events_at(indices: Ints, kept: Ints) -> Ints:
    events = buffers.ints(len(indices), 0)
    for index in range(len(indices)):
        events[index] = kept[indices[index]]
    return events


def without_unused_locations(part: Trace, finals: Iterable[Final]) -> Trace:
    """So that nothing in the search of a part grows with the rest."""
    numbers: dict[int, int] = {}
    locations = buffers.ints(part.size, NONE)
    for event in range(part.size):
        if part.location[event] != NONE:
            locations[event] = numbers.setdefault(part.location[event], len(numbers))
    names = [""] * len(numbers)
    compact = Trace(
        part.kind, part.thread, locations, part.loaded, part.stored, part.line, part.threads, names
    )
    compact.begin, compact.end, compact.pin = part.begin, part.end, part.pin
    compact.operator, compact.group = part.operator, part.group
    compact.transactional = part.transactional
    compact.finals = tuple(
        [f._replace(location=numbers[f.location]) for f in finals if f.location in numbers]
    )
    compact.annotate(part.sort, part.dependency, part.dependency_read, part.dependency_event)
    for location, number in numbers.items():
        compact.initial[number] = part.initial[location]
    return compact

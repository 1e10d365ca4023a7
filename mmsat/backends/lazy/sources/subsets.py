"""Picks some of a trace's events, and renumbers between them and the whole.

`kept` is always ascending, and its event `kept[i]` is event `i` of the part.
"""

from mmsat import buffers
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.sources.codes import CERTAIN, IDLE
from mmsat.buffers import Bytes, Ints
from mmsat.kinds import NO_SOURCE, NONE, READ
from mmsat.model.syntax import View
from mmsat.relations.sparse import grouping
from mmsat.trace import parts
from mmsat.trace.columns import Trace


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


def by_location(trace: Trace) -> grouping.Groups:
    """The events of each location; plain fences come after the last."""
    keys = buffers.ints(trace.size, 0)
    for event in range(trace.size):
        location = trace.location[event]
        keys[event] = location if location >= 0 else trace.location_count
    return grouping.group(grouping.indices(trace.size), keys, trace.location_count + 1)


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


def sources_outside(events: Ints, sources: Ints, marks: Bytes) -> list[int]:
    """The sources of `events` that are not among them. `marks` is all zero, before and after."""
    outside = []
    for index in range(len(events)):
        marks[events[index]] = True
    for index in range(len(events)):
        source = sources[events[index]]
        if source >= 0 and not marks[source]:
            outside.append(source)
    for index in range(len(events)):
        marks[events[index]] = False
    return outside


def keeps_every_choice(whole: Candidates, part: Candidates, kept: Ints) -> bool:
    """Whether each read of the part may have any source that it may have in the whole."""
    for index in range(len(kept)):
        if part.trace.kind[index] & READ and whole.sources[kept[index]] == NO_SOURCE:
            value = part.read[index]
            if value == NONE or part.sources[index] != NO_SOURCE:
                return False
            if part.writers[value] < whole.writers[whole.read[kept[index]]]:
                return False
    return True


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


def without_unused_locations(part: Trace) -> Trace:
    """So that nothing in the search of a part grows with the rest. Final values are left out."""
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
    compact.operator = part.operator
    compact.annotate(part.sort, part.dependency, part.dependency_read, part.dependency_event)
    for location, number in numbers.items():
        compact.initial[number] = part.initial[location]
    return compact

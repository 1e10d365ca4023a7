"""Orders of all events that a run may have been near. A hint never decides a verdict."""

from mmsat import buffers
from mmsat.backends.lazy.order.hints import places_by_stamps
from mmsat.buffers import Ints
from mmsat.kinds import NONE, WOKEN
from mmsat.relations.sparse import grouping
from mmsat.relations.sparse.links import Links
from mmsat.trace.columns import Trace

_SLEEP = 20  # the events that a thread could have run while it waited


def is_interleaved(trace: Trace) -> bool:
    """Whether the lines may be in order of time, as those that are grouped by thread are not."""
    switches = 0
    for event in range(1, trace.size):
        switches += trace.thread[event] != trace.thread[event - 1]
    return switches >= trace.thread_count


def by_stamps(trace: Trace, links: Links) -> Ints:
    return by_times(trace, links, places_by_stamps(trace))


def by_times(trace: Trace, links: Links, times: Ints) -> Ints:
    """Each thread's events take its turns in program order. Times are at most `trace.size`."""
    order = grouping.sorted_by(grouping.indices(trace.size), times, trace.size + 1)
    cursor = buffers.copy(links.threads.start)
    for place in range(trace.size):
        thread = trace.thread[order[place]]
        order[place] = links.threads.items[cursor[thread]]
        cursor[thread] += 1
    return order


def between_anchors(trace: Trace, links: Links, sources: Ints, places: Ints) -> Ints:
    """Times from the `places` of reads with a source in another thread, and of those sources.

    Between two such anchors, or with none, a thread runs at a steady pace.
    """
    times, steps = buffers.ints(trace.size, NONE), buffers.longs(trace.size + 1)
    for read in range(len(places)):
        source = sources[read]
        if source >= 0 and trace.thread[source] != trace.thread[read]:
            times[read], times[source] = places[read], places[source]
    events = links.threads.items
    for index in range(trace.size):
        steps[index + 1] = steps[index] + (_SLEEP if trace.kind[events[index]] & WOKEN else 1)
    for thread in range(trace.thread_count):
        first, end = links.threads.start[thread], links.threads.start[thread + 1]
        since = 0
        for last in range(first, end + 1):
            until = times[events[last]] if last < end else trace.size - 1
            if until == NONE:
                continue
            for index in range(first, last):
                share = (steps[index] - steps[first] + 1.0) / (steps[last] - steps[first] + 1.0)
                times[events[index]] = since + int(share * (until - since))
            first, since = last + 1, until
    return times

"""Times from the order of the lines or the stamps, where the sources bear that order out."""

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import NO_BEGIN, NO_END, NONE
from mmsat.relations.sparse import grouping, stamps
from mmsat.trace.columns import Trace

_CLOSE = 64  # events, for each event
_SHARE = 256  # of a short trace


def hinted_times(trace: Trace, sources: Ints) -> Ints:
    """Each event's place in the likelier order; empty if neither is likely."""
    limit = trace.size
    limit *= min(_CLOSE, trace.size // _SHARE)
    times = grouping.indices(trace.size)
    disorder = _disorder(times, sources, limit)
    if disorder and len(trace.begin):
        stamped = places_by_stamps(trace)
        if _disorder(stamped, sources, limit) < min(disorder, limit):
            return stamped
    return times if disorder <= limit else buffers.ints(0, 0)


def _disorder(times: Ints, sources: Ints, limit: int) -> int:
    """How far the reads are before their sources in all, or else some number above the limit."""
    total = 0
    for read in range(len(times)):
        source = sources[read] if sources[read] >= 0 else read
        total += max(times[source] - times[read], 0)
        if total > limit:
            break
    return total


def places_by_stamps(trace: Trace) -> Ints:
    """By the middle of each event. One without stamps goes with the last of its thread."""
    moments, latest = buffers.longs(trace.size), buffers.longs(trace.thread_count)
    for event in range(trace.size):
        begin, end = trace.begin[event], trace.end[event]
        if begin != NO_BEGIN and end != NO_END:
            latest[trace.thread[event]] = (begin >> 1) + (end >> 1) + (begin & end & 1)
        elif begin != NO_BEGIN or end != NO_END:
            latest[trace.thread[event]] = end if begin == NO_BEGIN else begin
        moments[event] = latest[trace.thread[event]]
    return places_in(stamps.in_order(moments), trace.size)


def places_in(order: Ints, size: int) -> Ints:
    """By event; NONE for one that is not in `order`."""
    places = buffers.ints(size, NONE)
    for place in range(len(order)):
        places[order[place]] = place
    return places

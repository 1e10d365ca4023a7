"""Moves ports along the two steps that rest on stamps."""

from mmsat import buffers
from mmsat.buffers import Ints, Longs
from mmsat.kinds import NO_BEGIN, NO_END, NONE
from mmsat.relations.sparse import grouping
from mmsat.relations.sparse.edges import Edges
from mmsat.relations.sparse.links import Links
from mmsat.trace.columns import Trace

_WORD = 0xFFFFFFFFFFFFFFFF


def after_in_real_time(trace: Trace, edges: Edges, ports: Ints) -> Ints:
    """`rt`: a chain of relays in stamp order gathers the events that have ended."""
    moved = buffers.ints(trace.size, NONE)
    by_begin = in_order(trace.begin)
    by_end = in_order(trace.end)
    ended = 0
    relay = NONE
    for index in range(len(by_begin)):
        event = by_begin[index]
        received = relay
        while ended < len(by_end) and trace.end[by_end[ended]] < trace.begin[event]:
            earlier = by_end[ended]
            ended += 1
            if ports[earlier] == NONE:
                continue
            port = edges.standing_at(ports[earlier], earlier)
            if relay != received:
                edges.add(port, relay)
                continue
            relay = edges.relay_after(port, ~earlier)
            if received != NONE:
                edges.add(received, relay)
        moved[event] = relay
    return moved


def before_later_begins(trace: Trace, links: Links, edges: Edges, ports: Ints) -> Ints:
    """Move each port to just before the first event of its thread that began after it ended.

    Program order from there is `po-rt`.
    """
    moved = buffers.ints(trace.size, NONE)
    if not len(trace.begin):
        return moved
    # The later events that began after all those before them, farthest first.
    records = buffers.ints(trace.size, 0)
    threads = links.threads
    for thread in range(trace.thread_count):
        count = 0
        for at in range(threads.start[thread + 1] - 1, threads.start[thread] - 1, -1):
            event = threads.items[at]
            later = _count_begun_after(trace, records, count, trace.end[event])
            if later and ports[event] != NONE:
                first = records[later - 1]
                landing = links.previous[first]
                if moved[landing] == NONE:
                    moved[landing] = edges.relay(first)
                edges.add(edges.standing_at(ports[event], event), moved[landing])
            while count and trace.begin[records[count - 1]] <= trace.begin[event]:
                count -= 1
            records[count] = event
            count += 1
    return moved


def _count_begun_after(trace: Trace, records: Ints, count: int, stamp: int) -> int:
    low = 0
    while low < count:
        middle = (low + count) // 2
        if trace.begin[records[middle]] > stamp:
            low = middle + 1
        else:
            count = middle
    return low


def in_order(stamps: Longs) -> Ints:
    """The events by stamp: a radix sort over the span of the stamps that are not missing."""
    low, high = NO_END, NO_BEGIN
    for event in range(len(stamps)):
        if NO_BEGIN < stamps[event] < NO_END:
            low, high = min(low, stamps[event]), max(high, stamps[event])
    low, high = (low - 1, high + 1) if low <= high else (NO_BEGIN, NO_END)
    origin = low & _WORD
    span = (high - origin) & _WORD
    bits = 12 if len(stamps) > 1 << 12 else 6
    order = grouping.indices(len(stamps))
    digits = buffers.ints(len(stamps), 0)
    shift = 0
    while shift < 64 and span >> shift:
        for index in range(len(order)):
            offset = (min(max(stamps[order[index]], low), high) - origin) & _WORD
            digits[index] = offset >> shift & ((1 << bits) - 1)
        order = grouping.group(order, digits, 1 << bits).items
        shift += bits
    return order

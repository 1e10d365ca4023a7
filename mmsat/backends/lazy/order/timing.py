"""Estimates when each event happened, from its longest paths to the two ends of the trace.

The paths follow program order as well as a graph's edges, whatever the model: machines run
programs roughly in order, and a weak model's graph alone says little about time. Relays within a
thread then add nothing, and are left out.
"""

from mmsat import buffers
from mmsat.buffers import Ints, Stack
from mmsat.kinds import NONE
from mmsat.relations.sparse.blocks import Blocks
from mmsat.relations.sparse.graph import Graph
from mmsat.relations.sparse.links import Links
from mmsat.trace.columns import Trace

_UNKNOWN = 2**31 - 1
_READ_DELAY = 2  # steps of a thread


def estimate_times(trace: Trace, links: Links, graph: Graph, late: bool) -> Ints:
    """By event; never negative."""
    order = buffers.ints(graph.size - graph.first_shared_relay + trace.size, 0)
    times = _depths(trace, links, graph, order)
    _take_heights(trace, links, graph, order, times, late)
    for event in range(len(trace.group)):
        times[event] = times[links.last[event]]
    return times[: trace.size]


def relative_times(trace: Trace, links: Links, blocks: Blocks) -> Ints:
    """Each event's from a neighbour's in `po` or `rf`, breadth first and in both directions.

    Among short threads no path runs far, and so none tells the time. Parts that nothing joins are
    put one after another.
    """
    following = buffers.ints(trace.size, NONE)
    for event in range(trace.size):
        if links.previous[event] != NONE:
            following[links.previous[event]] = event
    times, queue = buffers.ints(trace.size, _UNKNOWN), Stack(trace.size)
    taken = end = 0
    for root in range(trace.size):
        first, lowest, start = taken, 0, end
        _reach(root, 0, times, queue)
        while taken < queue.size:
            event = queue.items[taken]
            taken += 1
            lowest = min(lowest, times[event])
            _reach(links.previous[event], times[event] - 1, times, queue)
            _reach(following[event], times[event] + 1, times, queue)
            _reach(blocks.sources[event], times[event] - _READ_DELAY, times, queue)
            reader = blocks.first_reader[event]
            while reader != NONE:
                _reach(reader, times[event] + _READ_DELAY, times, queue)
                reader = blocks.next_reader[reader]
        for index in range(first, taken):
            times[queue.items[index]] += start - lowest
            end = max(end, times[queue.items[index]])
    return times


def _reach(event: int, time: int, times: Ints, queue: Stack) -> int:
    if event >= 0 and times[event] == _UNKNOWN:
        times[event] = time
        queue.push(event)
    return 0


def causally(events: Ints, trace: Trace, links: Links, sources: Ints) -> Ints:
    """In this order, but with what leads to an event by `po` and `rf` moved up before it.

    A cycle is cut at a read, so program order is always kept.
    """
    threads, order, wanted = links.threads, Stack(trace.size), Stack(64)
    cursor, is_open = buffers.copy(threads.start), buffers.octets(trace.thread_count)
    is_placed = buffers.octets(trace.size)
    for index in range(len(events)):
        wanted.push(events[index])
        while wanted.size:
            goal = wanted.items[wanted.size - 1]
            thread = trace.thread[goal]
            is_open[thread] = not is_placed[goal]
            if is_placed[goal]:
                wanted.size -= 1
                continue
            event = threads.items[cursor[thread]]
            source = sources[event]
            if source >= 0 and not is_placed[source] and not is_open[trace.thread[source]]:
                wanted.push(source)
            else:
                order.push(event)
                is_placed[event] = True
                cursor[thread] += 1
    return order.used()


def _take_heights(
    trace: Trace, links: Links, graph: Graph, order: Ints, times: Ints, late: bool
) -> None:
    """Move each node midway to its latest time, or all the way."""
    heights = buffers.ints(graph.size, 0)
    highest = 0
    for index in range(len(order) - 1, -1, -1):
        node = order[index]
        height = heights[node] + 1 if node < trace.size else heights[node]
        highest = max(highest, height)
        times[node] = -height if late else times[node] - height
        for edge in range(graph.start[node] - 1, graph.start[node + 1]):
            earlier = _predecessor(trace, links, graph, node, edge)
            if earlier != NONE:
                heights[earlier] = max(heights[earlier], height)
    for event in range(trace.size):
        times[event] += highest


def _depths(trace: Trace, links: Links, graph: Graph, order: Ints) -> Ints:
    """Longest paths from the start, and a topological `order`.

    Cycles are cut, but never at program order: an edge from a thread that is already being
    explored can only come from that thread's future, and is ignored.
    """
    depths = buffers.ints(graph.size, 0)  # 0 until a node is reached
    stack = buffers.ints(2 * graph.size, 0)
    exploring = buffers.ints(trace.thread_count, 0)
    finished = top = 0
    for index in range(len(order)):
        root = index if index < trace.size else index - trace.size + graph.first_shared_relay
        node = root if depths[root] == 0 else NONE
        edge = NONE
        while node != NONE:
            if depths[node] == 0:
                depths[node] = 1
                edge = graph.start[node] - 1
                if node < trace.size:
                    exploring[trace.thread[node]] += 1
            if edge == graph.start[node + 1]:
                order[finished] = node
                finished += 1
                if node < trace.size:
                    exploring[trace.thread[node]] -= 1
                if top == 0:
                    break
                top -= 2
                node = stack[top]
                edge = stack[top + 1]
            earlier = _predecessor(trace, links, graph, node, edge)
            if earlier == NONE:
                edge += 1
            elif depths[earlier]:
                length = 1 if earlier < trace.size else 0
                depths[node] = max(depths[node], depths[earlier] + length)
                edge += 1
            elif (
                edge >= graph.start[node]
                and earlier < trace.size
                and exploring[trace.thread[earlier]]
            ):
                edge += 1
            else:
                stack[top] = node
                stack[top + 1] = edge
                top += 2
                node = earlier
    return depths


def _predecessor(trace: Trace, links: Links, graph: Graph, node: int, edge: int) -> int:
    """The index just before a node's edges stands for program order. A group's last event has
    the time of all.
    """
    if edge < graph.start[node]:
        return links.previous[node] if node < trace.size else NONE
    earlier = graph.before[edge]
    earlier = earlier if earlier >= 0 else ~earlier
    if earlier < len(trace.group):
        return links.last[earlier]
    return NONE if trace.size <= earlier < graph.first_shared_relay else earlier

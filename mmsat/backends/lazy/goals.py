"""Guesses when each write happened. A poor guess costs time, never a verdict."""

from mmsat import buffers
from mmsat.buffers import Ints, Stack
from mmsat.kinds import ACCESS, NONE, WRITE
from mmsat.trace import Trace
from mmsat.views import grouping
from mmsat.views.blocks import Blocks
from mmsat.views.graph import Graph


def writes_in_likely_order(trace: Trace, graph: Graph, blocks: Blocks) -> Ints:
    """The writes, by the estimated time of their last readers."""
    times = _estimate_times(trace, graph)
    writes = Stack(trace.size)
    keys = Stack(trace.size)
    latest = 0
    for event in range(trace.size):
        if trace.kind[event] & WRITE:
            key = times[event]
            reader = blocks.first_reader[event]
            while reader != NONE:
                key = max(key, times[reader])
                reader = blocks.next_reader[reader]
            writes.push(event)
            keys.push(key)
            latest = max(latest, key)
    return grouping.group(writes.used(), keys.used(), latest + 1).items


def _estimate_times(trace: Trace, graph: Graph) -> Ints:
    """Each node's longest path from the start, less its longest path to the end; never negative."""
    order = buffers.ints(graph.size, 0)
    times = _depths(trace, graph, order)
    heights = buffers.ints(graph.size, 0)
    highest = 0
    for index in range(graph.size - 1, -1, -1):
        node = order[index]
        height = heights[node] + (node < trace.size)
        highest = max(highest, height)
        for edge in range(graph.start[node], graph.start[node + 1]):
            earlier = graph.before[edge]
            earlier = earlier if earlier >= 0 else ~earlier
            heights[earlier] = max(heights[earlier], height)
    for node in range(graph.size):
        times[node] += highest - heights[node]
    return times


def _depths(trace: Trace, graph: Graph, order: Ints) -> Ints:
    """Longest paths from the start, and a topological `order`. Edges that close a cycle are cut."""
    depths = buffers.ints(graph.size, 0)  # 0 until a node is reached
    stack = buffers.ints(2 * graph.size, 0)
    finished = 0
    for root in range(graph.size):
        if depths[root]:
            continue
        node = root
        edge = graph.start[node]
        depths[node] = 1
        top = 0
        while True:
            if edge < graph.start[node + 1]:
                earlier = graph.before[edge]
                earlier = earlier if earlier >= 0 else ~earlier
                if depths[earlier]:
                    depths[node] = max(depths[node], depths[earlier] + (earlier < trace.size))
                    edge += 1
                    continue
                stack[top] = node
                stack[top + 1] = edge
                top += 2
                node = earlier
                edge = graph.start[node]
                depths[node] = 1
                continue
            order[finished] = node
            finished += 1
            if not top:
                break
            top -= 2
            node = stack[top]
            edge = stack[top + 1]
    return depths


def accesses_then(trace: Trace, events: Ints, rest: Ints) -> Ints:
    """The reads and writes among `events`, followed by `rest`."""
    goals = Stack(len(events) + len(rest))
    for index in range(len(events)):
        if trace.kind[events[index]] & ACCESS:
            goals.push(events[index])
    for index in range(len(rest)):
        goals.push(rest[index])
    return goals.used()

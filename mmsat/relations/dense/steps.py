"""The basic relations of a partial execution: their `upper` bound, or else their lower one."""

from collections.abc import Callable

from mmsat.buffers import Ints
from mmsat.kinds import NONE, WRITE, Dependency
from mmsat.model.relations import Step
from mmsat.relations.dense import matrix
from mmsat.relations.dense.execution import Nodes, PartialExecution
from mmsat.relations.dense.matrix import Matrix

CTRL = Dependency.CTRL

Evaluate = Callable[[PartialExecution, bool], Matrix]


def among_present(pairs: Matrix, execution: PartialExecution, upper: bool) -> Matrix:
    """Takes out of `pairs` the events that are not in the universe, by that bound."""
    for node in range(pairs.size):
        if not (execution.may_happen(node) if upper else execution.happened(node)):
            pairs.clear_row(node)
            for before in range(pairs.size):
                pairs.remove(before, node)
    return pairs


def _po(execution: PartialExecution, upper: bool) -> Matrix:
    return _between_groups(_later_in_thread(execution.nodes, False), execution.nodes)


def _po_loc(execution: PartialExecution, upper: bool) -> Matrix:
    return _between_groups(_later_in_thread(execution.nodes, True), execution.nodes)


def _between_groups(pairs: Matrix, nodes: Nodes) -> Matrix:
    return pairs.difference(_alike(nodes.group, nodes.size)) if len(nodes.trace.group) else pairs


def _later_in_thread(nodes: Nodes, on_location: bool) -> Matrix:
    pairs = matrix.empty(nodes.size)
    for event in range(nodes.trace.size - 1, -1, -1):
        after = _next_in_thread(nodes, event, on_location)
        if after != NONE:
            pairs.add(event, after)
            pairs.add_row(event, pairs, after)
    return pairs


def _next_in_thread(nodes: Nodes, event: int, on_location: bool) -> int:
    location = nodes.location[event]
    for after in range(event + 1, nodes.trace.size):
        fits = not on_location or (location != NONE and nodes.location[after] == location)
        if fits and nodes.thread[after] == nodes.thread[event]:
            return after
    return NONE


def _loc(execution: PartialExecution, upper: bool) -> Matrix:
    return _alike(execution.nodes.location, execution.nodes.size)


def _int(execution: PartialExecution, upper: bool) -> Matrix:
    return _alike(execution.nodes.thread, execution.nodes.size)


def _si(execution: PartialExecution, upper: bool) -> Matrix:
    return _alike(execution.nodes.group, execution.nodes.size)


def _alike(keys: Ints, size: int) -> Matrix:
    pairs = matrix.empty(size)
    for node in range(size):
        for other in range(size if keys[node] != NONE else 0):
            if keys[other] == keys[node]:
                pairs.add(node, other)
    return pairs


def _rt(execution: PartialExecution, upper: bool) -> Matrix:
    trace = execution.nodes.trace
    pairs = matrix.empty(execution.nodes.size)
    for event in range(len(trace.begin)):
        for other in range(trace.size):
            if trace.end[event] < trace.begin[other]:
                pairs.add(event, other)
    return pairs


def first_begun(nodes: Nodes, event: int) -> int:
    """The first later event of the thread that began after `event` ended, or `NONE`."""
    trace = nodes.trace
    for after in range(event + 1, len(trace.begin)):
        if trace.thread[after] == trace.thread[event] and trace.end[event] < trace.begin[after]:
            return after
    return NONE


def _po_rt(execution: PartialExecution, upper: bool) -> Matrix:
    nodes = execution.nodes
    pairs, po = matrix.empty(nodes.size), _later_in_thread(nodes, False)
    for event in range(nodes.trace.size):
        begun = first_begun(nodes, event)
        if begun != NONE:
            pairs.add(event, begun)
            pairs.add_row(event, po, begun)
    return pairs


def _dependencies(nodes: Nodes, kind: int) -> Matrix:
    trace = nodes.trace
    pairs = matrix.empty(nodes.size)
    for row in range(len(trace.dependency)):
        if trace.dependency[row] == kind:
            pairs.add(trace.dependency_read[row], trace.dependency_event[row])
    return pairs.union(pairs.then(_later_in_thread(nodes, False))) if kind == CTRL else pairs


def _sources(execution: PartialExecution, upper: bool) -> Matrix:
    """From each read to its source."""
    if upper:
        return execution.candidates
    pairs = matrix.empty(execution.nodes.size)
    for read in range(execution.nodes.trace.size):
        source = execution.source(read)
        if source != NONE and execution.surely_happened(read):
            pairs.add(read, source)
    return pairs


def _rf(execution: PartialExecution, upper: bool) -> Matrix:
    pairs = _sources(execution, upper).inverse()
    if execution.nodes.for_views:
        pairs.clear_row(pairs.size - 1)
    return pairs


def _superseded(execution: PartialExecution, upper: bool) -> Matrix:
    nodes = execution.nodes
    pairs = _later_in_thread(nodes, True).then(_sources(execution, upper))
    # An event may have seen any of its candidates, and surely saw the only one.
    seen = _sources(execution, not upper).copy()
    for event in range(nodes.trace.size):
        if nodes.kind[event] & WRITE:
            seen.clear_row(event)
            seen.add(event, event)
    return pairs.difference(seen)


def _co(execution: PartialExecution, upper: bool) -> Matrix:
    nodes = execution.nodes
    # What happened comes first, as no order passes through a write that may be omitted.
    known = among_present(execution.order.copy(), execution, False).closure().union(execution.order)
    pairs = matrix.empty(nodes.size)
    for later in range(nodes.trace.size):
        for earlier in range(nodes.size if nodes.kind[later] & WRITE else 0):
            holds = not known.has(later, earlier) if upper else known.has(earlier, later)
            if nodes.are_rivals(earlier, later) and (holds or earlier == nodes.initial[later]):
                pairs.add(earlier, later)
    return pairs


def _of_kind(kind: int) -> Evaluate:
    return lambda execution, upper: _dependencies(execution.nodes, kind)


STEPS: dict[Step, Evaluate] = {
    Step.PO: _po,
    Step.PO_LOC: _po_loc,
    Step.LOC: _loc,
    Step.INT: _int,
    Step.SI: _si,
    Step.RT: _rt,
    Step.PO_RT: _po_rt,
    Step.ADDR: _of_kind(Dependency.ADDR),
    Step.DATA: _of_kind(Dependency.DATA),
    Step.CTRL: _of_kind(Dependency.CTRL),
    Step.RMW: _of_kind(Dependency.RMW),
    Step.RF: _rf,
    Step.SUPERSEDED: _superseded,
    Step.CO: _co,
}
"""Each makes a new matrix, as if every event had happened. `circuit` defines the other steps."""

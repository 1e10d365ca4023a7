"""A proof's edges as a reader takes them: from access to access, or transaction to transaction."""

from collections.abc import Iterator, Sequence

from mmsat.evidence import Reason
from mmsat.explain.proof import Edge
from mmsat.model.relations import Step
from mmsat.report.forcing import is_a_chain
from mmsat.sorts import RELAYS
from mmsat.trace import Trace


def shortened_edges(trace: Trace, edges: Sequence[Edge]) -> list[Edge]:
    """Without the steps inside a group, and with an edge into a relay joined to the one out of it.

    Between transactions the basic steps are the field's own terms, so rules give way to those.
    """
    if trace.transactional:
        edges = [*_basic(edges)]
    edges = [edge for edge in edges if not _stays_in_its_group(edge)] or edges
    return _across_relays(trace, edges) if trace.sorts & RELAYS else [*edges]


def is_relay(trace: Trace, event: int) -> bool:
    return event >= 0 and bool(RELAYS >> trace.sort[event] & 1)


def _basic(edges: Sequence[Edge]) -> Iterator[Edge]:
    for edge in edges:
        yield from _basic(edge.parts) if is_a_chain(edge) else [edge]


def _stays_in_its_group(edge: Edge) -> bool:
    return edge.reason is Reason.RULE and [hop.step for hop in edge.path] == [Step.SI]


def _across_relays(trace: Trace, edges: Sequence[Edge]) -> list[Edge]:
    joined: list[Edge] = []
    for edge in edges:
        if joined and is_relay(trace, edge.before) and joined[-1].after == edge.before:
            edge = _starting_at(edge, joined.pop().before)
        joined.append(edge)
    if (
        len(joined) > 1
        and is_relay(trace, joined[0].before)
        and joined[-1].after == joined[0].before
    ):
        joined[0] = _starting_at(joined[0], joined.pop().before)
    return joined


def _starting_at(edge: Edge, event: int) -> Edge:
    return edge._replace(
        before=event,
        path=(*(hop._replace(before=event) for hop in edge.path[:1]), *edge.path[1:]),
        parts=(*(_starting_at(part, event) for part in edge.parts[:1]), *edge.parts[1:]),
    )

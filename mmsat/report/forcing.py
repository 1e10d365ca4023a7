"""A forced order of writes, told forwards where it can be, and not as a contradiction."""

from collections.abc import Iterator, Sequence

from mmsat.evidence import Reason
from mmsat.explain.proof import Edge, edges_in
from mmsat.model.syntax import Test


def rest_of_cycle(forced: Edge) -> list[Edge] | None:
    """The way from the earlier write to the later one, or to a read of that, if there is one.

    It is what is left of the cycle that the opposite order would close.
    """
    cycle = forced.otherwise
    if not cycle or cycle.given or cycle.axiom.test is Test.EMPTY:
        return None
    opposite = Edge(forced.after, forced.before, Reason.ASSUMED)
    edges = [*_unfolded(cycle.edges, opposite)]
    places = [at for at, edge in enumerate(edges) if opposite in edges_in([edge])]
    if len(places) != 1:
        return None
    (at,) = places
    because = edges[at].because
    closing = because.edges if because else (edges[at],)
    is_direct = len(closing) == 1 and closing[0][:3] == opposite[:3]
    return (edges[at + 1 :] + edges[:at] or None) if is_direct else None


def is_a_chain(rule: Edge) -> bool:
    """Whether it has parts, which lead from its start to its end."""
    starts, ends = [part.before for part in rule.parts], [part.after for part in rule.parts]
    return bool(rule.parts) and [*starts, rule.after] == [rule.before, *ends]


def _unfolded(edges: Sequence[Edge], inner: Edge) -> Iterator[Edge]:
    """With its parts in place of each rule that leads through `inner`."""
    for edge in edges:
        if is_a_chain(edge) and inner in edges_in(edge.parts):
            yield from _unfolded(edge.parts, inner)
        else:
            yield edge

"""Turns a derivation into the edges that a reader wants: one for each rule that the model names.

A name that only gathers others, such as `ppo`, makes no edge. Of names within names, the innermost
that has a label is shown, or else the innermost that asks for something of its own.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeGuard

from mmsat.evidence import Reason
from mmsat.explain.proof import NOBODY, Edge, Hop, Violation
from mmsat.kinds import FENCE, READ, Dependency, Mark
from mmsat.model.relations import (
    IDENTITY,
    At,
    Difference,
    Domain,
    Intersection,
    Inverse,
    Named,
    Relation,
    Step,
    steps,
    terms,
)
from mmsat.model.syntax import Model
from mmsat.relations.dense.bounds import Bounds
from mmsat.relations.dense.derivations import Link, Route
from mmsat.relations.dense.execution import Nodes
from mmsat.sorts import NUMBERS, SORTS

_COMMUNICATION = (Step.RF, Step.CO, Step.FR)
_ONE_ADDRESS = {Step.PO_LOC, Step.RMW}
_FILTERS = (Step.LOC, Step.INT, Step.EXT)


@dataclass
class Told:
    """A route, as edges that each start where the last ended.

    Attributes:
        asides: edges off the way, which put an event in a set such as `range(rmw)`.
        marked: as in an edge, for those that no edge has taken yet.
        is_choosy: whether the route asks for more than its edges show.
    """

    edges: list[Edge] = field(default_factory=list)
    asides: list[Edge] = field(default_factory=list)
    marked: list[int] = field(default_factory=list)
    is_choosy: bool = False

    def absorb(self, other: "Told") -> list[Edge]:
        """Take over all but its edges, which are returned."""
        self.asides += other.asides
        self.marked += other.marked
        self.is_choosy |= other.is_choosy
        return other.edges


class Rules:
    """`communicate` gives the edge for a link of `rf`, `co` or `fr`."""

    def __init__(self, nodes: Nodes, communicate: Callable[[Link], Edge]) -> None:
        self.nodes = nodes
        self.communicate = communicate

    def edges(self, route: Route) -> tuple[list[Edge], list[Edge]]:
        """Those along the route, and the asides."""
        told = self._tell(route)
        edges = [
            _marking(edge, [e for e in told.marked if e in _events_of(edge)]) for edge in told.edges
        ]
        return edges, told.asides

    def _tell(self, route: Route) -> Told:
        told = Told()
        for link in _with_fr(route):
            for edge in self._edges_of(link, told):
                if told.edges and self._meet_at_a_fence(told.edges[-1], edge):
                    last = told.edges.pop()
                    told.edges.append(last._replace(after=edge.after, path=last.path + edge.path))
                else:
                    told.edges.append(edge)
        return told

    def _edges_of(self, link: Link, told: Told) -> list[Edge]:
        term = link.term
        before, after = self.nodes.event(link.before), self.nodes.event(link.after)
        if term in _COMMUNICATION:
            return [self.communicate(link)]
        if isinstance(term, Step):
            hop = Hop(term, before, after, self._branch(link) if term is Step.CTRL else NOBODY)
            return [Edge(before, after, Reason.RULE, path=(hop,))]
        if isinstance(term, At):
            told.is_choosy = True
            told.marked += [before] * self._needs_its_mark(link.before, term)
            return []
        inner = [self._tell(route) for route in link.routes]
        if isinstance(term, Named):
            return self._named(term, before, after, inner[0], told)
        is_irreflexive = isinstance(term, Difference) and term.right is IDENTITY
        told.is_choosy |= not (isinstance(term, Intersection) or is_irreflexive)
        sides = [told.absorb(each) for each in inner]
        if isinstance(term, Difference):
            return sides[0]
        if isinstance(term, Intersection):
            telling = [edges for edges in sides if not all(map(_is_a_filter, edges))]
            if len(telling) < 2:
                return next(iter(telling), sides[0])
        parts = _as_parts([edge for edges in sides for edge in edges])
        if isinstance(term, Domain):
            told.asides += parts
            return []
        return [Edge(before, after, Reason.RULE, parts=parts)]

    def _named(self, term: Named, before: int, after: int, inner: Told, told: Told) -> list[Edge]:
        edges = inner.edges
        only = edges[0] if len(edges) == 1 and not inner.asides else None
        is_plain = only and not inner.is_choosy and not _is_nameless(only)
        if not edges or (is_plain and not term.label):
            return told.absorb(inner)
        if only and only.name and not inner.marked and (only.label != only.name or not term.label):
            return [only]
        rule = Edge(before, after, Reason.RULE, label=term.label or term.name, name=term.name)
        if only and only.path and not only.name:
            return [_marking(rule._replace(path=only.path), inner.marked)]
        return [_marking(rule._replace(parts=_as_parts(edges + inner.asides)), inner.marked)]

    def _meet_at_a_fence(self, first: Edge, second: Edge) -> bool:
        are_po = all(e.path and e.path[0].step is Step.PO and not e.name for e in (first, second))
        return are_po and self.nodes.kind[first.after] == FENCE

    def _needs_its_mark(self, node: int, members: At) -> bool:
        """Whether the set would lack the event as a plain access."""
        sort = SORTS[self.nodes.sort[node]]
        if sort.kind == FENCE:
            return not members.events.has(READ, False)
        return bool(sort.mark) and not members.events.has(
            NUMBERS[sort._replace(mark=Mark.NONE)], False
        )

    def _branch(self, link: Link) -> int:
        """The first event after a branch on the link's read."""
        trace = self.nodes.trace
        return next(
            trace.dependency_event[row]
            for row in range(len(trace.dependency))
            if (trace.dependency[row], trace.dependency_read[row]) == (Dependency.CTRL, link.before)
        )


def name_by_address(violation: Violation, bounds: Bounds, model: Model) -> Violation:
    """Label a bare step of `po-loc` with a rule on one address that keeps that pair in order too.

    Breaking such a rule breaks coherence, whose cycle is the simpler, but would not name it.
    """
    rules = [*filter(_is_on_one_address, terms(*(axiom.relation for axiom in model.axioms)))]
    event, named = bounds.execution.nodes.event, {}
    for link in violation.route:
        for rule in rules if link.term is Step.PO_LOC else ():
            if bounds.lower(rule).has(link.before, link.after):
                named[event(link.before), event(link.after)] = rule  # the last is the narrowest

    def labelled(edge: Edge) -> Edge:
        rule = named.get((edge.before, edge.after))
        is_bare = edge.path and not edge.name
        return edge._replace(label=rule.label, name=rule.name) if rule and is_bare else edge

    return violation._replace(edges=tuple(map(labelled, violation.edges)))


def _is_on_one_address(term: Relation) -> TypeGuard[Named]:
    ordering = steps(term) - {Step.RF}
    return isinstance(term, Named) and bool(term.label and ordering) and ordering <= _ONE_ADDRESS


def _with_fr(route: Route) -> list[Link]:
    """Some files spell `fr` out, as `rf^-1 ; co`."""
    links: list[Link] = []
    for link in route:
        step = _unnamed(link)
        back = links[-1] if links else link
        is_fr = step.term is Step.CO and back.term is Inverse(Step.RF) and back.before != step.after
        if is_fr:
            links[-1] = Link(Step.FR, back.before, step.after, through=step.before)
        else:
            links.append(link)
    return links


def _unnamed(link: Link) -> Link:
    while isinstance(link.term, Named) and link.term.body is Step.CO and not link.term.label:
        ((link,),) = link.routes
    return link


def _is_nameless(edge: Edge) -> bool:
    """Whether it stands for an operator, such as `&`, that no `let` has named."""
    return edge.reason is Reason.RULE and not edge.name and not edge.path


def _is_a_filter(edge: Edge) -> bool:
    """Whether the two events alone show that it holds."""
    if _is_nameless(edge):
        return not edge.parts
    return not edge.name and bool(edge.path) and edge.path[0].step in _FILTERS


def _as_parts(edges: list[Edge]) -> tuple[Edge, ...]:
    return tuple(part for edge in edges for part in (edge.parts if _is_nameless(edge) else [edge]))


def _events_of(edge: Edge) -> set[int]:
    return {edge.before, edge.after, *(hop.after for hop in edge.path)}


def _marking(edge: Edge, events: list[int]) -> Edge:
    return edge._replace(marked=tuple(sorted({*edge.marked, *events})))

"""Draws a short cycle out of a refuted case, with the argument for each of its edges."""

from collections import defaultdict
from heapq import heappop, heappush
from itertools import islice
from typing import cast

from mmsat.evidence import Reason
from mmsat.explain.case import Grounds
from mmsat.explain.proof import NOBODY, Chain, Edge, Hop, Question, Topic, ViewId
from mmsat.explain.views.case import Pair, ViewCase
from mmsat.kinds import INITIAL, NONE, WRITE
from mmsat.model.relations import Step
from mmsat.relations.dense.derivations import Deriver, Link, Route

_STARTS = 24  # events to look for the shortest cycle through

# Roughly what an edge costs its reader. Of two equal cycles, stale reads are the more familiar.
_PLAIN = 10
_OLDER = 12
_PER_ROUND = 12

_Way = list[tuple[int, int]]


def shortest_cycle(case: ViewCase) -> tuple[Chain, Grounds]:
    tracer = _Tracer(case)
    # A new cycle passes through the last round's edges, which mostly share a read or a source.
    hubs = (
        (view, before if reason is Reason.OVERWRITTEN else after)
        for (view, before, after), reason, *_ in case.closing
    )
    starts = islice(dict.fromkeys(hubs) or case.cycles(), _STARTS)
    routes = ((*tracer.route(Pair(view, at, at), case.round + 1), view) for view, at in starts)
    _, way, view = min(routes, key=lambda route: route[0])
    return tracer.chain(view, way), frozenset(tracer.grounds)


def _steps(route: Route) -> list[Link]:
    return [link for link in route if isinstance(link.term, Step)]


class _Tracer:
    """An argument for an edge may use only what was inferred in earlier rounds."""

    def __init__(self, case: ViewCase) -> None:
        self.case = case
        self.grounds: set[Question] = set()
        self.inferred: dict[tuple[ViewId, int], list[tuple[int, float, int]]] = defaultdict(list)
        rounds = sorted({found for found, each in case.inferred.values() if each.premise})
        for (view, before, after), (found, each) in case.inferred.items():
            cost: float = _OLDER if each.reason is Reason.OLDER else _PLAIN
            if each.reason is Reason.OVERWRITTEN:  # the latest overwrite serves many cases alike
                cost += case.given[view][after].bit_count() / (8 * case.facts.size)
            if each.premise:
                cost += _PER_ROUND * (rounds.index(found) + 1)
            self.inferred[view, before].append((after, cost, found))

    def route(self, pair: Pair, now: int) -> tuple[float, _Way]:
        """The cost and the edges of the cheapest way from `before` to `after`, group by group."""
        self.case.budget.tick()
        view, start, goal = pair
        facts, given = self.case.facts, self.case.given[view]
        queue: list[tuple[float, _Way]] = [(0.0, [])]
        settled = reached = 0
        while True:
            spent, way = heappop(queue)
            group = facts.group[way[-1][1] if way else start]
            if spent and group == facts.group[goal]:
                return spent, way
            for event in facts.events(group & ~settled):
                # The rules' edges all cost the same, so the first to reach an event is the best.
                for onward in facts.events(given[event] & ~reached):
                    heappush(queue, (spent + _PLAIN, [*way, (event, onward)]))
                reached |= given[event]
                for onward, cost, found in self.inferred[view, event]:
                    if found < now:
                        heappush(queue, (spent + cost, [*way, (event, onward)]))
            settled |= group

    def chain(self, view: ViewId, way: _Way) -> Chain:
        return Chain(view, tuple(self._edge(Pair(view, *ends)) for ends in way))

    def _edge(self, pair: Pair) -> Edge:
        view, before, after = pair
        self._rest_on_events(before, after)
        if before == INITIAL:
            return Edge(before, after, Reason.INITIAL)
        if self.case.given[view][before] & self.case.facts.bit(after):
            return self._rule_edge(pair)
        found, (_, reason, about, premise, asked) = self.case.inferred[pair]
        for question in asked:
            self._rest_on(question)
        because = premise and self.chain(premise.view, self.route(premise, found)[1])
        return Edge(before, after, reason, about, because=because)

    def _rule_edge(self, pair: Pair) -> Edge:
        view, before, after = pair
        bounds = self.case.bounds_of(view)
        deriver, event = Deriver(bounds), bounds.execution.nodes.event
        ends = before, self.case.facts.size if after == INITIAL else after
        routes = (
            (_steps(deriver.route(rule.relation, *ends)), rule.label)
            for rule in self.case.model.families[view.family].rules
            if bounds.lower(rule.relation).has(*ends)
        )
        route, label = min(routes, key=lambda each: len(each[0]))
        path = tuple(
            Hop(cast(Step, step), start, event(end), NOBODY if through == NONE else through)
            for step, start, end, _, through in route
        )
        for hop in path:
            self._rest_on_hop(hop)
        return Edge(before, after, Reason.RULE, label=label, path=path)

    def _rest_on_hop(self, hop: Hop) -> None:
        self._rest_on_events(hop.before, hop.after)
        if hop.step is Step.RF:
            self._rest_on(Question(Topic.SOURCE, hop.after))
        elif hop.step is Step.SUPERSEDED:
            self._rest_on(Question(Topic.SOURCE, hop.through))
            if not self.case.facts.kind[hop.before] & WRITE:
                self._rest_on(Question(Topic.SOURCE, hop.before))

    def _rest_on(self, question: Question) -> None:
        self.grounds |= {question, *self.case.grounds_to_ask(question)}

    def _rest_on_events(self, *events: int) -> None:
        for event in events:
            self.grounds.update(self.case.happened_on.get(event, ()))

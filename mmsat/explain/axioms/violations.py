"""Draws a violation out of a refuted case, with the argument for each order of writes in it."""

from collections.abc import Iterator
from itertools import islice, pairwise
from math import inf

from mmsat.errors import UndecidedError
from mmsat.evidence import Reason
from mmsat.explain.axioms.case import AxiomCase, Basis, Pair, under
from mmsat.explain.axioms.routes import holds, links_in
from mmsat.explain.axioms.rules import Rules, name_by_address
from mmsat.explain.case import Grounds
from mmsat.explain.proof import (
    NOBODY,
    Chain,
    Choice,
    Edge,
    Forcing,
    Proof,
    Question,
    Split,
    Topic,
    Violation,
)
from mmsat.kinds import INITIAL
from mmsat.model.relations import Step
from mmsat.model.syntax import Axiom, Model
from mmsat.relations.dense.bounds import Bounds
from mmsat.relations.dense.derivations import Deriver, Link, Route

MAX_LINKS = 10_000  # behind one violation and all that it rests on

_DILEMMAS = 8  # to look for the shortest among

_Known = dict[Choice, Basis]


def conclude(case: AxiomCase) -> tuple[Proof, Grounds]:
    if case.dilemmas:
        return _of_dilemma(case)
    tracer = _Tracer(case)
    proof: Proof
    if case.misfit:
        proof = tracer.misfit(*case.misfit)
    elif case.intrusion:
        proof = tracer.intrusion(*case.intrusion)
    else:
        proof = tracer.violation(case.bounds, case.choices)
    return proof, frozenset(tracer.grounds)


def _of_dilemma(case: AxiomCase) -> tuple[Proof, Grounds]:
    """The order that fails more simply is ruled out in passing; failing that, there are cases."""

    def lengths(pair: Pair) -> list[float]:
        orders = (case.bounds.execution.ordering(*each) for each in (pair, pair[::-1]))
        return [_simplest(case.bounds.under(order), case.model)[0] for order in orders]

    measured = ((lengths(pair), pair) for pair in case.dilemmas[:_DILEMMAS])
    (forwards, backwards), pair = min(measured, key=lambda each: sum(each[0]))
    case.dilemmas = []
    if forwards != backwards:
        case.force(*(pair if backwards < forwards else pair[::-1]))
        return conclude(case)
    question = Question(Topic.FIRST, *pair)
    proofs, grounds = zip(*(conclude(case.assuming(question, each)) for each in pair), strict=True)
    split = Split(question, tuple(zip(pair, proofs, strict=True)))
    return split, case.grounds_to_ask(question).union(*grounds) - {question}


def _simplest(bounds: Bounds, model: Model) -> tuple[float, Axiom, int, Route]:
    """Of the axioms that fail, the one with the fewest links: their number, and where they lead."""
    deriver = Deriver(bounds)

    def measured(axiom: Axiom) -> tuple[float, Axiom, int, Route]:
        if axiom.negated:
            return inf, axiom, NOBODY, ()
        start, route = deriver.violation(axiom)
        return sum(1 for _ in islice(links_in(route), MAX_LINKS + 1)), axiom, start, route

    return min(map(measured, filter(bounds.fails, model.axioms)), key=lambda each: each[0])


class _Tracer:
    """An argument may use only the choices that were `known` when its conclusion was drawn."""

    def __init__(self, case: AxiomCase) -> None:
        self.case = case
        self.nodes = case.bounds.execution.nodes
        self.grounds: set[Question] = set()
        self.links = 0

    def misfit(self, write: int, question: Question) -> Chain:
        last, known = self.case.answers[question], self.case.choices
        self._rest_on(question, write)
        back = self._order(last, write, known, {})
        edges = back.because.edges if back.because else (back,)
        return Chain(None, (Edge(write, last, Reason.FINAL, question.subject), *edges))

    def intrusion(self, rival: int, pinned: int) -> Chain:
        known = self.case.choices
        behind_pin = Chain(None, (self._order(self.case.pins[pinned], rival, known, {}),))
        onward = Edge(pinned, rival, Forcing.PINNED, pinned, because=behind_pin)
        return Chain(None, (self._order(rival, pinned, known, {}), onward))

    def violation(self, bounds: Bounds, known: _Known) -> Violation:
        self.case.budget.tick()
        _, axiom, start, route = _simplest(bounds, self.case.model)
        used: _Known = {}
        for link in links_in(route):
            self.links += 1
            if self.links > MAX_LINKS:
                raise UndecidedError("no short proof")
            self._use_events(known, used, link.before, link.after)
        self._use_events(known, used, start)
        rules = Rules(self.nodes, lambda link: self._communication(link, known, used))
        edges, given = rules.edges(route)
        for choice in self._also_needed(axiom, route, known, used):
            edge = self._use(choice, known, used)
            given += [edge] if edge else []
        found = Violation(axiom, self.nodes.event(start), (*edges,), (*given,), (*used,), route)
        return name_by_address(found, bounds, self.case.model)

    def _also_needed(self, axiom: Axiom, route: Route, known: _Known, used: _Known) -> list[Choice]:
        """A route shows the pairs that terms have, but not what keeps a pair out of one."""

        def suffice(others: list[Choice]) -> bool:
            self.case.budget.tick()
            return holds(under(self.case.outright, [*used, *others]), axiom, route)

        if suffice([]):
            return []
        needed = [choice for choice in known if choice not in used]
        for choice in needed[::-1]:  # the latest have the longest arguments
            fewer = [other for other in needed if other != choice]
            needed = fewer if suffice(fewer) else needed
        return needed

    def _communication(self, link: Link, known: _Known, used: _Known) -> Edge:
        before, after = self.nodes.event(link.before), self.nodes.event(link.after)
        if link.term is Step.CO:
            return self._order(before, after, known, used)
        if link.term is Step.RF:
            self._use(Choice(Topic.SOURCE, after, before), known, used)
            return Edge(before, after, Reason.SOURCE)
        source = self.nodes.event(link.through)
        self._use(Choice(Topic.SOURCE, before, source), known, used)
        if source == INITIAL:
            return Edge(before, after, Reason.OVERWRITTEN, source)
        order = self._order(source, after, known, used)
        because = order.because or Chain(None, (order,))
        return Edge(before, after, Reason.OVERWRITTEN, source, because=because)

    def _order(self, earlier: int, later: int, known: _Known, used: _Known) -> Edge:
        if earlier == INITIAL:
            return Edge(earlier, later, Reason.INITIAL)
        choices = (Choice(Topic.FIRST, b, a) for a, b in pairwise(_way(earlier, later, known)))
        edges = [edge for choice in choices if (edge := self._use(choice, known, used))]
        if len(edges) == 1:
            return edges[0]
        return Edge(earlier, later, Forcing.TRANSITIVE, because=Chain(None, (*edges,)))

    def _use(self, choice: Choice, known: _Known, used: _Known) -> Edge | None:
        """Rest on a choice. Returns its edge, if it is one."""
        topic, subject, answer = choice
        reason, asked, bounds, count, about = used[choice] = known[choice]
        if asked:
            self._rest_on(asked)
        if topic is Topic.HAPPENED:
            return None
        self._use_events(known, used, subject, answer)
        if topic is Topic.SOURCE:
            return Edge(answer, subject, Reason.SOURCE)
        if bounds is None:
            final = asked.subject if asked and reason is Reason.FINAL else about
            return Edge(answer, subject, reason, final)
        opposite = Choice(topic, answer, subject)
        supposed = {**dict(islice(known.items(), count)), opposite: Basis(Reason.ASSUMED)}
        otherwise = self.violation(under(bounds, [opposite]), supposed)
        return Edge(answer, subject, reason, otherwise=otherwise)

    def _use_events(self, known: _Known, used: _Known, *nodes: int) -> None:
        for node in nodes:
            if node in self.case.happened_on:
                self._use(Choice(Topic.HAPPENED, node, node), known, used)

    def _rest_on(self, question: Question, event: int = NOBODY) -> None:
        case = self.case
        self.grounds |= {question, *case.grounds_to_ask(question), *case.happened_on.get(event, ())}


def _way(earlier: int, later: int, known: _Known) -> list[int]:
    """The fewest writes that lead from one to the other by known pairs."""
    ways = {earlier: [earlier]}
    while later not in ways:
        ways = {**dict(_onward(ways, known)), **ways}
    return ways[later]


def _onward(ways: dict[int, list[int]], known: _Known) -> Iterator[tuple[int, list[int]]]:
    for topic, subject, answer in known:
        if topic is Topic.FIRST and answer in ways and subject not in ways:
            yield subject, [*ways[answer], subject]

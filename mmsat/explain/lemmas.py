"""Flattens a proof by cases into lemmas, for the verifier to check."""

from collections.abc import Iterator
from itertools import starmap
from typing import cast

from mmsat import evidence
from mmsat.evidence import Count, Cycle, Failure, Lemma, Reason, Tally
from mmsat.explain.facts import Facts
from mmsat.explain.proof import (
    NOBODY,
    Chain,
    Choice,
    Edge,
    LostUpdate,
    Proof,
    Question,
    Split,
    Topic,
    Unwritten,
    UnwrittenFinal,
    ViewId,
    WakeCount,
    WokeTooMany,
    violations_in,
)
from mmsat.kinds import WRITE
from mmsat.model.relations import Step
from mmsat.model.syntax import Axiom, Model, View
from mmsat.relations.dense.masks import bits
from mmsat.trace import Trace

_Answers = dict[Question, int]


def lemmas_of(proof: Proof, trace: Trace, model: Model) -> list[Lemma]:
    if model.axioms and not isinstance(proof, Unwritten | UnwrittenFinal):
        # The verifier knows what else holds of every execution.
        failures = dict.fromkeys((each.axiom, each.choices) for each in violations_in(proof))
        return [*starmap(_failure, failures)]
    facts = Facts(trace)
    given = [Count(Tally.SOURCES, [*bits(facts.reads)]), Count(Tally.FINALS, ())]
    return [*given, *_Flattener(facts, model).lemmas(proof, {})]


def _failure(axiom: Axiom, choices: tuple[Choice, ...]) -> Failure:
    sources, orders, fates = (
        [(subject, answer) for of, subject, answer in choices if of is topic]
        for topic in (Topic.SOURCE, Topic.FIRST, Topic.HAPPENED)
    )
    return Failure(
        axiom,
        dict(sources),
        [(earlier, later) for later, earlier in orders],
        [event for event, answer in fates if answer == event],
        [event for event, answer in fates if answer != event],
    )


class _Flattener:
    def __init__(self, facts: Facts, model: Model) -> None:
        self.facts = facts
        self.model = model

    def lemmas(self, proof: Proof, answers: _Answers) -> Iterator[Lemma]:
        match proof:
            case Chain():
                yield from self._cycles(proof, [], answers)
            case Split(question, cases):
                if question.topic is Topic.WAKER:
                    yield from self._spent_notifies(question.subject, answers)
                for answer, case in cases:
                    yield from self.lemmas(case, {**answers, question: answer})
            case LostUpdate(updates):
                yield Count(Tally.UPDATES, updates)
            case WakeCount(notifies, waits):
                yield Count(Tally.WAKE_UPS, (notifies + waits)[:1])
            case WokeTooMany(notify):
                yield Count(Tally.WAKE_UPS, (notify,))

    def _spent_notifies(self, wait: int, answers: _Answers) -> Iterator[Lemma]:
        """Those that have no case, as they woke others."""
        wakers = {each.subject: at for each, at in answers.items() if each.topic is Topic.WAKER}
        for notify in set(wakers.values()):
            woken = [other for other in wakers if wakers[other] == notify]
            if len(woken) == self.facts.loaded[notify]:
                yield Count(Tally.WAKER, (notify, wait, *woken))

    def _cycles(
        self, chain: Chain, back: list[evidence.Edge], answers: _Answers
    ) -> Iterator[Lemma]:
        """The chain, closed by `back`; and for each chain beneath it, that the reverse can't be."""
        family, thread_of, _ = cast(ViewId, chain.view)
        thread = -1 if thread_of == NOBODY else self.facts.thread[thread_of]
        edges = [(Reason(edge.reason), self._events(edge)) for edge in chain.edges]
        reads = {read for edge in chain.edges for read in self._reads(edge)}
        sources = {read: self._source(read, answers) for read in reads}
        yield Cycle(View(self.model.families[family], thread), edges + back, sources)
        for edge in chain.edges:
            if edge.because:
                first, last = _premise(edge, edge.because)
                yield from self._cycles(edge.because, [(Reason.ASSUMED, (last, first))], answers)

    def _source(self, read: int, answers: _Answers) -> int:
        asked = Question(Topic.SOURCE, read)
        return answers[asked] if asked in answers else self.facts.possible_sources(read)[0]

    def _events(self, edge: Edge) -> tuple[int, ...]:
        if edge.reason is Reason.RULE:
            events = [edge.before]
            for hop in edge.path:
                detour = hop.step is Step.PO_RT and hop.through != hop.after
                events += [hop.through, hop.after] if detour else [hop.after]
            return tuple(events)
        if edge.reason in (Reason.QUEUED_FIRST, Reason.WOKEN_FIRST) and edge.because:
            return edge.before, *_ends(edge.because), edge.after
        if edge.about == NOBODY or edge.reason is Reason.FINAL:
            return edge.before, edge.after
        return edge.before, edge.about, edge.after

    def _reads(self, edge: Edge) -> Iterator[int]:
        """Those whose sources the edge rests on."""
        match edge.reason:
            case Reason.SOURCE | Reason.UNFORWARDED:
                yield edge.after
            case Reason.OVERWRITTEN:
                yield edge.before
            case Reason.OLDER:
                yield edge.about
        for hop in edge.path:
            if hop.step is Step.RF:
                yield hop.after
            elif hop.step is Step.SUPERSEDED:
                yield hop.through
                if not self.facts.kind[hop.before] & WRITE:
                    yield hop.before


def _premise(edge: Edge, because: Chain) -> tuple[int, int]:
    """The chain may start and end at other events of their groups."""
    if edge.reason is Reason.OVERWRITTEN:
        return edge.about, edge.after
    return (edge.before, edge.about) if edge.reason is Reason.OLDER else _ends(because)


def _ends(chain: Chain) -> tuple[int, int]:
    return chain.edges[0].before, chain.edges[-1].after

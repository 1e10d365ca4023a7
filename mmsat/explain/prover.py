"""Proves a core inconsistent: by a count, a cycle or a failed axiom, in each of some cases."""

from collections.abc import Iterator
from contextlib import suppress
from math import inf
from typing import Any, Generic

from mmsat.budget import Budget
from mmsat.errors import ConsistentError, UndecidedError
from mmsat.explain import axioms, views
from mmsat.explain.case import C, Grounds, Logic, Open
from mmsat.explain.counts import prove_by_counting
from mmsat.explain.facts import Facts
from mmsat.explain.proof import Proof, Question, Split, Topic, Unwritten
from mmsat.explain.shapes import Memo, shape_of
from mmsat.explain.views.queues import open_wakers
from mmsat.model.syntax import Model
from mmsat.relations.dense.masks import bits
from mmsat.trace import Trace

# Past these a proof would take long to find, and longer to read. Counts have no limit.
MAX_EVENTS = 1000
MAX_SOURCES = 500  # the possible sources of the reads that have several, in all
MAX_SPLITS = 200

_proved = Memo()


def prove(trace: Trace, model: Model, budget: Budget, cases: float = inf) -> Proof | None:
    """A proof, or `None` if it would pass the limits above, the budget, or so many `cases`.

    `trace` is as the model takes it. Raises `ConsistentError` if there can't be a proof.
    """
    shape = shape_of(trace, model)
    proof: Proof | None = _proved.get(shape) or prove_by_counting(trace, model)
    if proof is None and trace.size <= MAX_EVENTS:
        with suppress(UndecidedError):
            logic: Logic[Any] = axioms.LOGIC if model.axioms else views.LOGIC
            proof = _Prover(logic, Facts(trace), budget, cases).prove(model)
    _proved.put(shape, proof)
    return proof


class _Prover(Generic[C]):
    def __init__(self, logic: Logic[C], facts: Facts, budget: Budget, cases: float) -> None:
        self.logic = logic
        self.cases = cases
        self.facts = facts
        self.budget = budget
        self.possible = {read: facts.possible_sources(read) for read in bits(facts.reads)}
        self.choices = sum(len(each) for each in self.possible.values() if len(each) > 1)
        self.splits = 0

    def prove(self, model: Model) -> Proof:
        case = self.logic.first_case(self.facts, model, self.budget)
        return self._argue(case, self._settle(case))[0]

    def _settle(self, case: C) -> bool:
        """Record the answers that have no alternative, and tell whether the case is refuted."""
        self.budget.tick()
        self.cases -= 1
        if self.cases < 0:
            raise UndecidedError("no quick proof")
        while forced := [each for each in self._about_values(case) if len(each[1]) == 1]:
            for question, (answer,) in forced:
                case.record(question, answer)
        return case.discord() is not None or self.logic.is_refuted(case)

    def _argue(self, case: C, refuted: bool) -> tuple[Proof, Grounds]:
        if discord := case.discord():
            return discord, frozenset(discord).union(*map(case.grounds_to_ask, discord))
        if refuted:
            return self.logic.conclude(case)
        self.splits += 1
        if self.splits > MAX_SPLITS or self.choices > MAX_SOURCES:
            raise UndecidedError("no short proof")
        question, outcomes = self._best_question(case)
        grounds = case.grounds_to_ask(question)
        if question.topic is Topic.WAKER:  # earlier wake-ups decide which notifies are left
            grounds |= {asked for asked in case.answers if asked.topic is Topic.WAKER}
        if not outcomes:
            return Unwritten(question.subject), grounds
        cases = []
        for answer, outcome, cyclic in outcomes:
            proof, used = self._argue(outcome, cyclic)
            if question not in used:
                return proof, used
            cases.append((answer, proof))
            grounds |= used - {question}
        return Split(question, tuple(cases)), grounds

    def _best_question(self, case: C) -> tuple[Question, list[tuple[int, C, bool]]]:
        """The one that leaves the fewest cases standing, with where each answer leads."""
        questions = [*self._about_values(case), *open_wakers(case)]
        best, fewest = None, self.facts.size + 2
        for question, answers in sorted(
            questions or self.logic.last_questions(case), key=lambda each: len(each[1])
        ):
            outcomes, standing = [], 0
            for answer in answers:
                outcome = case.assuming(question, answer)
                outcomes.append((answer, outcome, self._settle(outcome)))
                standing += not outcomes[-1][2]
                if standing >= fewest:
                    break
            else:
                best, fewest = (question, outcomes), standing
                if not standing:
                    break
        if best is None:
            raise ConsistentError
        return best

    def _about_values(self, case: C) -> Iterator[Open]:
        facts = self.facts
        for read in bits(facts.reads & case.happened):
            if read not in case.sources:
                left = self.possible[read]
                left = [w for w in left if w not in case.omitted] if case.omitted else left
                yield Question(Topic.SOURCE, read), left
        for number, (location, value, _) in enumerate(facts.trace.finals):
            for view in case.orders_of_writes(location):
                question = Question(Topic.LAST, number, view=view)
                if question not in case.answers:
                    yield question, facts.writers(location, value)

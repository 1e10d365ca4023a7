"""What one case knows of an execution, and the order of writes that the axioms then force."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from mmsat.budget import Budget
from mmsat.evidence import Reason
from mmsat.explain.case import Case, Open
from mmsat.explain.facts import Facts
from mmsat.explain.proof import NOBODY, Choice, Forcing, Question, Topic
from mmsat.kinds import INITIAL
from mmsat.model.relations import Step
from mmsat.model.syntax import Model
from mmsat.relations.dense.bounds import Bounds
from mmsat.relations.dense.execution import PartialExecution
from mmsat.relations.dense.masks import bits
from mmsat.relations.dense.propagation import forbidden_pairs

Pair = tuple[int, int]


class Basis(NamedTuple):
    """Why a choice was made: as the answer to `asked`, or else as its opposite fails.

    The opposite fails under `bounds`, which hold the case's first `known` choices.
    """

    reason: Reason | Forcing
    asked: Question | None = None
    bounds: Bounds | None = None
    known: int = 0
    about: int = NOBODY


class AxiomCase(Case):
    """
    Attributes:
        outright: the relations as far as the trace alone tells them.
        choices: all that is known besides, in the order in which it came.
        bounds: the relations under those choices.
        misfit: a write and a last one that can't follow it, if that is what refutes the case.
        intrusion: a write and a pinned one that it comes just before, if that does.
        dilemmas: the pairs of writes that can be in neither order, if those do.
    """

    def __init__(self, facts: Facts, model: Model, budget: Budget) -> None:
        super().__init__(facts, model, budget)
        execution = PartialExecution(facts.trace, model).matching_values()
        self.outright = self.bounds = Bounds(model, execution, budget)
        self.choices: dict[Choice, Basis] = {}
        self.misfit: tuple[int, Question] | None = None
        self.intrusion: Pair | None = None
        self.dilemmas: list[Pair] = []
        self.pins = {
            w: pin for w in bits(facts.writes) if (pin := facts.pin_of_write(w)) >= INITIAL
        }
        for write, pin in self.pins.items():
            if pin != INITIAL and self.happened >> write & 1:
                self.let_happen(pin, None)

    def unshare(self) -> None:
        super().unshare()
        self.choices = dict(self.choices)

    def record(self, question: Question, answer: int) -> None:
        topic, subject, other, _ = question
        super().record(question, answer)
        if topic is not Topic.LAST:
            subject = other if topic is Topic.FIRST and answer == subject else subject
            self.choose(Choice(topic, subject, answer), Basis(Reason.ASSUMED, question))

    def note_happened(self, event: int, asked: Question | None) -> None:
        super().note_happened(event, asked)
        self.choose(Choice(Topic.HAPPENED, event, event), Basis(Reason.ASSUMED, asked))

    def choose(self, choice: Choice, basis: Basis) -> None:
        self.choices.setdefault(choice, basis)
        self.bounds = under(self.bounds, [choice])

    def force(self, earlier: int, later: int) -> None:
        """The opposite order of these two writes fails, as things stand."""
        basis = Basis(Forcing.FORCED, None, self.bounds, len(self.choices))
        self.choose(Choice(Topic.FIRST, later, earlier), basis)

    def is_refuted(self) -> bool:
        """Infer in rounds until an axiom fails, or nothing is new. Early ones make short proofs."""
        self._order_pins()
        if self.bounds.failing() or not self._order_finals():
            return True
        while not self.bounds.failing() and not self._finds_an_intrusion():
            self.budget.tick()
            forced = self._forced()
            if not forced:
                return False
            obvious = [*filter(self._is_obvious, forced)]
            if not obvious:
                self.dilemmas = sorted((a, b) for a, b in forced if a < b and (b, a) in forced)
                if self.dilemmas:
                    return True
            self._force_all(sorted(obvious or forced))
        return True

    def open_choices(self) -> Iterator[Open]:
        """Axioms need not be monotone, so one may fail for an event that did not happen."""
        facts = self.facts
        for one, other in combinations(bits(facts.writes & self.happened), 2):
            if facts.location[one] == facts.location[other] and self._are_open(one, other):
                yield Question(Topic.FIRST, one, other), [one, other]
        for event in range(facts.size):
            if not self.happened >> event & 1 and event not in self.omitted:
                yield Question(Topic.HAPPENED, event), [event, NOBODY]

    def _is_obvious(self, pair: Pair) -> bool:
        """Whether the second write's thread had made or read the first. Such pairs go first."""
        earlier, later = pair
        seen = (earlier, *(read for read, source in self.sources.items() if source == earlier))
        return any(e <= later and self.facts.thread[e] == self.facts.thread[later] for e in seen)

    def _are_open(self, one: int, other: int) -> bool:
        order = self.bounds.lower(Step.CO)
        return not (order.has(one, other) or order.has(other, one))

    def _order_pins(self) -> None:
        """Put each pinned write after its pin, and a chain from the start before the rest."""
        facts, pins = self.facts, {w: p for w, p in self.pins.items() if self.happened >> w & 1}
        following = {pin: write for write, pin in pins.items()}
        for write, pin in pins.items():
            if pin != INITIAL:
                self._pin(pin, write, write)
                continue
            rest = facts.writes_beside(write) & self.happened
            while write in following:
                write = following[write]
                rest &= ~(1 << write)
            for later in bits(rest):
                self._pin(write, later, write)

    def _pin(self, earlier: int, later: int, pinned: int) -> None:
        if (choice := Choice(Topic.FIRST, later, earlier)) not in self.choices:
            self.choose(choice, Basis(Forcing.PINNED, about=pinned))

    def _finds_an_intrusion(self) -> bool:
        order = self.bounds.lower(Step.CO)
        for write, pin in self.pins.items():
            rivals = self.facts.writes_beside(write) if pin != INITIAL else 0
            for rival in bits(rivals):
                if order.has(pin, rival) and order.has(rival, write):
                    self.intrusion = rival, write
                    return True
        return False

    def _order_finals(self) -> bool:
        """Put each last write after the others, or else note the misfit."""
        facts = self.facts
        for question, last in self.answers.items():
            if question.topic is not Topic.LAST:
                continue
            here = facts.at_location.get(facts.trace.finals[question.subject].location, 0)
            for write in bits(facts.writes & here & self.happened & ~facts.bit(last)):
                if last == INITIAL or self.bounds.lower(Step.CO).has(last, write):
                    self.misfit = write, question
                    return False
                if self._are_open(write, last):
                    self.choose(Choice(Topic.FIRST, last, write), Basis(Reason.FINAL, question))
        return True

    def _forced(self) -> set[Pair]:
        forbidden = forbidden_pairs(self.bounds).get(self.bounds.gate(Step.CO))
        if forbidden is None:
            return set()
        writes = self.facts.writes & self.happened
        return {(a, b) for b in bits(writes) for a in bits(forbidden.row(b) & writes)}

    def _force_all(self, pairs: list[Pair]) -> None:
        """Pairs that those before them imply are left out, and so is one that they contradict.

        Its opposite is then known, and is forbidden, so an axiom fails anyway.
        """
        basis = Basis(Forcing.FORCED, None, self.bounds, len(self.choices))
        order = self.bounds.lower(Step.CO).rows()
        choices = []
        for earlier, later in pairs:
            if not (order[earlier] >> later & 1 or order[later] >> earlier & 1):
                self.budget.tick()
                onward = order[later] | 1 << later
                order = [row | onward if row >> earlier & 1 else row for row in order]
                order[earlier] |= onward
                choices.append(Choice(Topic.FIRST, later, earlier))
        self.choices.update(dict.fromkeys(choices, basis))
        self.bounds = under(self.bounds, choices)


def under(bounds: Bounds, choices: Iterable[Choice]) -> Bounds:
    execution = bounds.execution
    for topic, subject, answer in choices:
        if topic is Topic.SOURCE:
            execution = execution.choosing(subject, answer)
        elif topic is Topic.FIRST:
            execution = execution.ordering(answer, subject)
        else:
            execution = execution.settling(subject, answer == subject)
    return bounds.under(execution)

"""One case of a proof: the answers assumed so far. A logic works out what follows from them."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from typing import Generic, NamedTuple, Self, TypeVar

from mmsat.budget import Budget
from mmsat.explain.facts import Facts
from mmsat.explain.proof import Discord, Proof, Question, Topic, ViewId
from mmsat.kinds import DIFFERS, INITIAL, UNCERTAIN
from mmsat.model.syntax import Model
from mmsat.relations.dense.masks import bits

Grounds = frozenset[Question]
"""The questions whose assumed answers something rests on."""

Open = tuple[Question, list[int]]
"""A question, with its possible answers."""


class Case:
    """
    Attributes:
        answers: those assumed, and those that had no alternative.
        happened: the events that surely did. An uncertain event does once an answer names it.
        omitted: the uncertain events that are assumed not to have.
    """

    def __init__(self, facts: Facts, model: Model, budget: Budget) -> None:
        self.facts = facts
        self.model = model
        self.budget = budget
        self.answers: dict[Question, int] = {}
        self.sources: dict[int, int] = {}
        self.happened = (1 << facts.size) - 1 & ~facts.having(UNCERTAIN)
        self.happened_on: dict[int, Grounds] = {}
        self.omitted: frozenset[int] = frozenset()

    def assuming(self, question: Question, answer: int) -> Self:
        case = copy(self)
        case.unshare()
        case.record(question, answer)
        return case

    def unshare(self) -> None:
        """Take its own copy of all that is changed in place."""
        self.answers, self.sources = dict(self.answers), dict(self.sources)
        self.happened_on = dict(self.happened_on)

    def record(self, question: Question, answer: int) -> None:
        self.answers[question] = answer
        if question.topic is Topic.SOURCE:
            self.sources[question.subject] = answer
        if answer >= 0:
            self.let_happen(answer, question)
        elif question.topic is Topic.HAPPENED:
            self.omitted |= {*bits(self.facts.group[question.subject])}

    def let_happen(self, event: int, asked: Question | None) -> None:
        """With its group, and the writes that those are pinned behind."""
        due = [event]
        while due:
            for member in bits(self.facts.group[due.pop()] & ~self.happened):
                self.note_happened(member, asked)
                due += [pin] if (pin := self.facts.pin_of_write(member)) >= 0 else []

    def note_happened(self, event: int, asked: Question | None) -> None:
        self.happened |= 1 << event
        self.happened_on[event] = self.grounds_to_ask(asked) | {asked} if asked else frozenset()

    def discord(self) -> Discord | None:
        """Two answers that ask different things of one unknown initial value."""
        facts, trace = self.facts, self.facts.trace
        claims: dict[int, list[tuple[Question, int, bool]]] = {}
        for question, answer in self.answers.items() if len(trace.unknown_initial) else ():
            if answer != INITIAL:
                continue
            if question.topic is Topic.LAST:
                (location, value, _), equal = trace.finals[question.subject], True
            else:
                read = question.subject
                location, value = facts.location[read], facts.loaded[read]
                equal = not facts.kind[read] & DIFFERS
            for rival, its_value, its_equal in claims.setdefault(location, []):
                if (equal or its_equal) and (value == its_value) != (equal == its_equal):
                    return Discord(rival, question)
            claims[location].append((question, value, equal))
        return None

    def grounds_to_ask(self, question: Question) -> Grounds:
        """Why it has an answer, and none but those that are offered."""
        about = () if question.topic is Topic.LAST else (question.subject, question.other)
        grounds = frozenset[Question]().union(*(self.happened_on.get(e, ()) for e in about))
        if self.omitted and question.topic is Topic.SOURCE:
            grounds |= {Question(Topic.HAPPENED, event) for event in self.omitted}
        return grounds

    def orders_of_writes(self, location: int) -> Iterable[ViewId | None]:
        """The views that order the location's writes, or `None` for an order that is no view's."""
        return [None]


C = TypeVar("C", bound=Case)


class Logic(NamedTuple, Generic[C]):
    """How to reason under one notation for models.

    Attributes:
        is_refuted: infers what it can, and tells whether that is a contradiction.
        conclude: the proof of that contradiction.
        last_questions: what is left to ask of a case that stands, once every value is explained.
    """

    first_case: Callable[[Facts, Model, Budget], C]
    is_refuted: Callable[[C], bool]
    conclude: Callable[[C], tuple[Proof, Grounds]]
    last_questions: Callable[[C], Iterator[Open]]

"""One case of a proof: the answers assumed so far. A logic works out what follows from them."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from typing import Generic, NamedTuple, Self, TypeVar

from mmsat.budget import Budget
from mmsat.explain.facts import Facts
from mmsat.explain.proof import Proof, Question, Topic, ViewId
from mmsat.kinds import UNCERTAIN
from mmsat.model.syntax import Model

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
        if answer >= 0 and not self.happened >> answer & 1:
            self.happened |= 1 << answer
            self.happened_on[answer] = self.grounds_to_ask(question) | {question}
        elif answer < 0 and question.topic is Topic.HAPPENED:
            self.omitted |= {question.subject}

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

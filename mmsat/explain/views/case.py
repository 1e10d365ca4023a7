"""What one case knows of each view's order."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from mmsat.budget import Budget
from mmsat.evidence import Reason
from mmsat.explain.case import Case
from mmsat.explain.facts import Facts
from mmsat.explain.proof import NOBODY, Question, Topic, ViewId
from mmsat.model.relations import Step
from mmsat.model.syntax import Model
from mmsat.relations.dense.bounds import Bounds
from mmsat.relations.dense.execution import PartialExecution
from mmsat.relations.dense.matrix import from_rows

_CHOOSY = 40  # events; up to here, it is worth looking through every view for the best cycle

Rows = list[int]
"""For each event, and last for `INITIAL`, the mask of the events that it is related to."""


class Pair(NamedTuple):
    view: ViewId
    before: int
    after: int


class Inference(NamedTuple):
    """`pair` is in order, for `reason`, as `premise` is. It rests on the answers to `asked`."""

    pair: Pair
    reason: Reason
    about: int = NOBODY
    premise: Pair | None = None
    asked: tuple[Question, ...] = ()


class ViewCase(Case):
    """While no answer names an uncertain event, it is left out, which only helps.

    Attributes:
        given: for each view, the pairs that the model's rules order.
        inferred: the other pairs that were ordered directly, each with the round that found it.
        order: for each view, the closure of both.
        closing: the last round's inferences that lie on a cycle. If there are any, it ends there.
    """

    def __init__(self, facts: Facts, model: Model, budget: Budget) -> None:
        super().__init__(facts, model, budget)
        self.members = facts.views(model)
        self.bounds = Bounds(model, PartialExecution(facts.trace, model), budget)
        self.given: dict[ViewId, Rows] = {}
        self.inferred: dict[Pair, tuple[int, Inference]] = {}
        self.order: dict[ViewId, Rows] = {}
        self.closing: list[Inference] = []
        self.round = 0
        self._rules_applied_to: tuple[int, int] | None = None

    def unshare(self) -> None:
        super().unshare()
        self.inferred, self.order = dict(self.inferred), dict(self.order)

    def record(self, question: Question, answer: int) -> None:
        super().record(question, answer)
        if question.topic is Topic.SOURCE:
            self.bounds = self.bounds.under(
                self.bounds.execution.choosing(question.subject, answer)
            )

    def orders_of_writes(self, location: int) -> list[ViewId]:
        here = self.facts.at_location.get(location, 0)
        return [view for view, members in self.members.items() if members & here]

    def present(self, view: ViewId) -> int:
        return self.members[view] & self.happened

    def bounds_of(self, view: ViewId) -> Bounds:
        """The relations as this view sees them, given the sources so far."""
        if view.thread_of == NOBODY:
            return self.bounds
        return self.bounds.seen_by(self.facts.thread[view.thread_of])

    def holds(self, view: ViewId, before: int, after: int) -> bool:
        return bool(self.order[view][before] & self.facts.bit(after))

    def cycles(self) -> Iterator[tuple[ViewId, int]]:
        """The events that have to precede themselves."""
        for view, rows in self.order.items():
            for event in range(self.facts.size):
                if rows[event] >> event & 1:
                    yield view, event

    def apply_rules(self) -> None:
        """Bring `given` and `order` up to date with the answers."""
        follows_sources = not self.model.steps.isdisjoint({Step.RF, Step.SUPERSEDED})
        state = (self.happened, len(self.sources) * follows_sources)
        if state == self._rules_applied_to:
            return
        self._rules_applied_to = state
        self.given = dict(self.given)  # views that are skipped below keep what they had
        for view in self.members:
            self.budget.tick()
            given = self.given[view] = self._given(view)
            known = self.order.get(view, given)
            self.order[view] = (
                from_rows(self._between_groups(given)).union(from_rows(known)).closure().rows()
            )
            if self.facts.size > _CHOOSY and any(self.cycles()):
                break

    def learn(self, inferences: list[Inference]) -> None:
        self.round += 1
        for inference in inferences:
            self.inferred.setdefault(inference.pair, (self.round, inference))
        self.closing = [each for each in inferences if self._closes_a_cycle(*each.pair)]
        if self.closing:
            return
        for inference in inferences:
            if not self.holds(*inference.pair):
                self.budget.tick()
                self._extend_order(*inference.pair)
        self.closing = [each for each in inferences if self._closes_a_cycle(*each.pair)]

    def _closes_a_cycle(self, view: ViewId, before: int, after: int) -> bool:
        return before == after or self.holds(view, after, before)

    def _extend_order(self, view: ViewId, before: int, after: int) -> None:
        rows, bit = self.order[view], self.facts.bit(before)
        onward = rows[after] | self.facts.group[after]
        self.order[view] = [row | onward if row & bit else row for row in rows]
        for member in self.facts.events(self.facts.group[before]):
            self.order[view][member] |= onward

    def _between_groups(self, rows: Rows) -> Rows:
        """A group takes one place in the order, so what holds of one member holds of all."""
        facts = self.facts
        if not len(facts.trace.group):
            return rows
        joined = (reduce(or_, map(rows.__getitem__, facts.events(group))) for group in facts.group)
        return [*map(facts.whole_groups, joined)]

    def _given(self, view: ViewId) -> Rows:
        present = self.present(view)
        reachable = present | 1 << self.facts.size
        rules = self.model.families[view.family].rules
        bounds = self.bounds_of(view)
        related = [bounds.lower(rule.relation) for rule in rules]
        rows = [0] * self.facts.size + [present]
        for event in self.facts.events(present):
            for pairs in related:
                rows[event] |= pairs.row(event) & reachable
        return rows

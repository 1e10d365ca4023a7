"""A depth-first search that makes only the choices that some value is waiting for.

It works out the guards, then the goals, and then whatever is stored. Each unknown that it meets is
a choice, of a value and not of a write. Once the goals are known, so is the outcome: one that was
seen before ends the branch, and a new one needs just one execution, which the judge completes.

No outcome is lost, as every execution agrees with one branch, and a branch ends only if a guard
fails, the judge objects, its outcome is known, or a value depends on itself. Such a value, out of
thin air, is never listed.
"""

from typing import Any

from mmsat.budget import Budget
from mmsat.errors import UndecidedError
from mmsat.evidence import Witness
from mmsat.kinds import INITIAL, NONE
from mmsat.litmus.search.judge import Judge
from mmsat.litmus.skeleton import Skeleton
from mmsat.litmus.terms import Term, Value
from mmsat.trace.columns import Final

Outcome = tuple[int, ...]
"""The values of the goals."""

_NODES_TO_A_TICK = 64
_MAX_DEPTH = 5000  # compiled recursion has no check on its stack


class Search:
    """Adds to `seen` the outcomes in which no guard is 0, until it has `enough`."""

    def __init__(
        self,
        skeleton: Skeleton,
        guards: list[Value],
        goals: list[Value],
        seen: dict[Outcome, None],
        budget: Budget,
        enough: int = NONE,
    ) -> None:
        self.skeleton = skeleton
        self.trace = skeleton.trace
        self.seen = seen
        self.budget = budget
        self.enough = enough
        stored = [value for value in skeleton.stored if isinstance(value, Term)]
        self._wanted = [*skeleton.guards, *guards, *goals, *stored]
        self._values: list[Any] = [0] * len(self._wanted)
        self._first_goal = len(skeleton.guards) + len(guards)
        self._settled = self._first_goal + len(goals)
        self._chosen: dict[Term, Value] = dict(skeleton.composed)
        self._known: dict[Term, int] = {}  # in the order of finding, so the latest can be dropped
        self._waiting: set[Term] = set()
        self._needed: Term | None = None
        self._outcome: Outcome = ()
        self._is_judged = False
        self._nodes = 0

    def run(self, judge: Judge | None) -> None:
        """Without a judge, every execution counts as allowed."""
        self._is_judged = judge is not None
        self._explore(judge or Judge(), 0)

    def _explore(self, judge: Judge, at: int) -> bool:
        """Whether it found an outcome. The first `at` of the wanted values are known."""
        self._nodes += 1
        if not self._nodes % _NODES_TO_A_TICK:
            self.budget.tick()
        while True:
            if at == self._settled:
                self._outcome = tuple(self._values[self._first_goal : at])
                if self._outcome in self.seen:
                    return False
            if at == len(self._wanted):
                return self._conclude(judge)
            value = self._evaluate(self._wanted[at])
            if value is None:
                return self._needed is not None and self._branch(judge, at, self._needed)
            if at < self._first_goal and not value:
                return False
            self._values[at] = value
            at += 1

    def _branch(self, judge: Judge, at: int, unknown: Term) -> bool:
        read, location, options = self.skeleton.choices[unknown]
        if len(options) > 1 and judge.objects():
            return False
        known, found = len(self._known), False
        for value, writes in options:
            under = (
                judge.ending(location, writes[0]) if read == NONE else judge.reading(read, writes)
            )
            if under is None:
                continue
            self._chosen[unknown] = value
            found |= self._explore(under, at)
            del self._chosen[unknown]
            while len(self._known) > known:
                self._known.popitem()
            if found and (at >= self._settled or len(self.seen) == self.enough):
                break
        return found

    def _evaluate(self, value: Any, depth: int = 0) -> Any:
        """A number; or `None`, with the choice that is `_needed`, unless it needs itself."""
        if not isinstance(value, Term):
            return value
        term = value
        number = self._known.get(term)
        if number is not None:
            return number
        if depth > _MAX_DEPTH:
            raise UndecidedError(f"a value takes more than {_MAX_DEPTH:,} operations in a row")
        if term.function is not None:
            left = self._evaluate(term.left, depth + 1)
            right = None if left is None else self._evaluate(term.right, depth + 1)
            number = None if right is None else term.function(left, right)
        elif term not in self._chosen:
            self._needed = term
        elif term in self._waiting:
            self._needed = None
        else:
            self._waiting.add(term)
            number = self._evaluate(self._chosen[term], depth + 1)
            self._waiting.remove(term)
        if number is not None:
            self._known[term] = number
        return number

    def _conclude(self, judge: Judge) -> bool:
        if self._is_judged:
            witness = judge.witness()
            if witness is None:
                return False
            self._fill_in(witness)
            if flaw := judge.flaw(witness):
                raise RuntimeError(f"the verifier rejected the witness: {flaw}")
        self.seen[self._outcome] = None
        return True

    def _fill_in(self, witness: Witness) -> None:
        """Put into the trace the values that the outcome rests on, for the verifier to check."""
        trace, skeleton, sources = self.trace, self.skeleton, witness.sources
        stored, loaded = skeleton.stored, skeleton.loaded
        for event in range(trace.size):
            trace.stored[event] = self._evaluate(stored[event])
        for event in range(trace.size):
            unknown = loaded[event]
            if unknown is None:
                continue
            if unknown in self._known:
                trace.loaded[event] = self._known[unknown]
            elif sources[event] == INITIAL:
                trace.loaded[event] = trace.initial[trace.location[event]]
            else:
                trace.loaded[event] = trace.stored[sources[event]]
        finals = []
        for location, unknown in skeleton.last.items():
            if unknown in self._known:
                finals.append(Final(location, self._known[unknown], 0))
        trace.finals = tuple(finals)

"""Conflict-driven clause learning, for a caller that checks a theory between any two steps.

One search has a few dozen variables, and a trace needs a hundred thousand searches. No PySAT
solver starts that fast, or lets compiled code in between its steps.
"""

from mmsat.backends.lazy.sources.codes import FAILS, HOLDS, UNSET
from mmsat.buffers import Stack
from mmsat.kinds import NONE


class Learner:
    """A literal is twice its variable, plus one if it is negated.

    Attributes:
        value: by literal.
        place, level, reason: by variable: its index in `trail`, the decisions up to it, and the
            clause that implied it.
        trail: the literals that hold. Those before `head` have been propagated.
        clauses: for each its length, then its literals. `draft` is the next.
        work: about how many integers have been touched, by it or by its caller.
        first_use: by literal, an index into `uses`: pairs of a clause and the next such index.
    """

    def __init__(self) -> None:
        self.value, self.first_use, self.uses = Stack(0), Stack(0), Stack(0)
        self.place, self.level, self.reason, self.seen = Stack(0), Stack(0), Stack(0), Stack(0)
        self.trail, self.clauses, self.draft = Stack(0), Stack(0), Stack(0)
        self.work = 0
        self.reset()

    def reset(self) -> int:
        self.value.size = self.first_use.size = self.uses.size = 0
        self.place.size = self.level.size = self.reason.size = self.seen.size = 0
        self.trail.size = self.clauses.size = self.draft.size = 0
        self.decisions = self.conflicts = 0
        self.refuted = False
        self.head = 1
        return self._assign(self.new_literal(), NONE)

    def new_literal(self) -> int:
        for _ in range(2):
            self.value.push(UNSET)
            self.first_use.push(NONE)
        self.level.push(0)
        self.reason.push(NONE)
        self.seen.push(NONE)
        return 2 * self.place.push(0)

    def is_propagated(self, literal: int) -> bool:
        return self.value.items[literal] == HOLDS and self.place.items[literal >> 1] < self.head

    def add_draft(self, choice: int) -> int:
        """Keep the clause. Unless it leaves no choice, decide that literal of it."""
        clause = self._keep_draft()
        if self._examine(clause) > 1:
            self.decisions += 1
            self._assign(choice, NONE)
        return 0

    def propagate(self) -> int:
        """Take the literal at `head` through the clauses."""
        use = self.first_use.items[self.trail.items[self.head] ^ 1]
        self.head += 1
        while use != NONE and self._examine(self.uses.items[use]):
            use = self.uses.items[use + 1]
        return 0

    def _keep_draft(self) -> int:
        clause = self.clauses.push(self.draft.size)
        for index in range(self.draft.size):
            literal = self.draft.items[index]
            self.clauses.push(literal)
            use = self.uses.push(clause)
            self.uses.push(self.first_use.items[literal])
            self.first_use.items[literal] = use
        self.draft.size = 0
        return clause

    def _examine(self, clause: int) -> int:
        """How many literals are open, or 1 if it holds. One is implied, and none is a conflict."""
        count = last = 0
        self.work += self.clauses.items[clause]
        for index in range(clause + 1, clause + 1 + self.clauses.items[clause]):
            literal = self.clauses.items[index]
            if self.value.items[literal] == HOLDS:
                return 1
            if self.value.items[literal] == UNSET:
                count, last = count + 1, literal
        if count == 1:
            self._assign(last, clause)
        elif not count:
            self._learn(clause)
        return count

    def _assign(self, literal: int, reason: int) -> int:
        self.value.items[literal], self.value.items[literal ^ 1] = HOLDS, FAILS
        self.level.items[literal >> 1] = self.decisions
        self.reason.items[literal >> 1] = reason
        place = self.trail.push(literal)
        self.place.items[literal >> 1] = place
        return 0

    def _learn(self, clause: int) -> int:
        """Resolve back to the first unique implication point, and jump to where that is implied."""
        self.conflicts += 1
        top = jump = pending = 0
        for index in range(clause + 1, clause + 1 + self.clauses.items[clause]):
            top = max(top, self.level.items[self.clauses.items[index] >> 1])
        if not top:
            self.refuted = True
            return 0
        self.undo_to(top)
        at = self.trail.size
        while True:
            for index in range(clause + 1, clause + 1 + self.clauses.items[clause]):
                literal = self.clauses.items[index]
                level = self.level.items[literal >> 1]
                if level and self.seen.items[literal >> 1] != self.conflicts:
                    self.seen.items[literal >> 1] = self.conflicts
                    pending += level == top
                    if level < top:
                        self.draft.push(literal)
                        jump = max(jump, level)
            at -= 1
            while self.seen.items[self.trail.items[at] >> 1] != self.conflicts:
                at -= 1
            pending -= 1
            if not pending:
                break
            clause = self.reason.items[self.trail.items[at] >> 1]
        literal = self.trail.items[at] ^ 1
        self.draft.push(literal)
        self.undo_to(jump)
        return self._assign(literal, self._keep_draft())

    def undo_to(self, level: int) -> None:
        while self.level.items[self.trail.items[self.trail.size - 1] >> 1] > level:
            literal = self.trail.pop()
            self.value.items[literal] = self.value.items[literal ^ 1] = UNSET
        self.head = min(self.head, self.trail.size)
        self.decisions = level

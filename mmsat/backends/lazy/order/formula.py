"""The ordering variables and clauses met so far, with an assignment that satisfies them."""

from mmsat import buffers
from mmsat.backends.lazy.order.codes import REFUTED, REPAIRED, STUCK, UNDECIDED
from mmsat.backends.lazy.order.guess import Guess
from mmsat.backends.lazy.order.write_order import WriteOrder
from mmsat.buffers import Stack
from mmsat.kinds import NONE
from mmsat.relations.sparse.blocks import Blocks

_ROOM = 16


class Formula:
    """A literal says that one block comes before another; `literal ^ 1` says the opposite.

    Attributes:
        earlier: by literal, the head that it puts first.
        holds: by literal, its value.
        reasons: by literal, the clause that forces it, or NONE.
        next_into: by literal, the next one that puts the same head last; see `first_into`.
        literals: the clauses, end to end; clause c is from `starts[c]` to `starts[c + 1]`.
        first_use: by literal, its last index in `literals`; `next_use` leads on to the others,
            and `clause_at` gives the clause at an index.
        contradicted: the first decision of `order` that a changed variable contradicts.
    """

    def __init__(self, blocks: Blocks, order: WriteOrder, guess: Guess) -> None:
        self.blocks = blocks
        self.order = order
        self.guess = guess
        self._first_into = buffers.ints(len(self.guess.keys), 0)
        self.earlier = Stack(_ROOM)
        self.holds = Stack(_ROOM)
        self.reasons = Stack(_ROOM)
        self.next_into = Stack(_ROOM)
        self.first_use = Stack(_ROOM)
        self.literals = Stack(_ROOM)
        self.next_use = Stack(_ROOM)
        self.clause_at = Stack(_ROOM)
        self.starts = Stack(_ROOM)
        self.starts.push(0)
        self.contradicted = UNDECIDED

    def variable_count(self) -> int:
        return self.holds.size // 2

    def clause_count(self) -> int:
        return self.starts.size - 1

    def first_into(self, head: int) -> int:
        """A literal that puts `head` after another, or NONE."""
        return self._first_into[head] - 1

    def literal(self, first: int, second: int) -> int:
        """The literal for `first < second`, or NONE if it has no variable."""
        # Search both heads' lists in step, as one of them may be very long.
        literal = self.first_into(second)
        opposite = self.first_into(first)
        while literal != NONE and opposite != NONE:
            if self.earlier.items[literal] == first:
                return literal
            if self.earlier.items[opposite] == second:
                return opposite ^ 1
            literal = self.next_into.items[literal]
            opposite = self.next_into.items[opposite]
        return NONE

    def puts_before(self, head: int, slot: int) -> bool:
        """Whether `head` is assigned before the block of `slot`, though it is scheduled later."""
        if self.contradicted == UNDECIDED or slot >= self.blocks.trace.size:
            return False
        literal = self.literal(head, self.blocks.head[slot])
        return literal != NONE and self.holds.items[literal] != 0

    def deny(self, first: int, second: int) -> int:
        """Add `second < first` to the open clause. A new variable starts as `first < second`."""
        literal = self.literal(second, first)
        if literal == NONE:
            self._new_literal(first, second, True)
            literal = self._new_literal(second, first, False)
        clause = self.clause_count()
        use = self.first_use.items[literal]
        if use == NONE or self.clause_at.items[use] != clause:
            self.first_use.items[literal] = self.literals.push(literal)
            self.next_use.push(use)
            self.clause_at.push(clause)
        return literal

    def _new_literal(self, first: int, second: int, holds: bool) -> int:
        literal = self.earlier.push(first)
        self.holds.push(holds)
        self.reasons.push(NONE)
        self.first_use.push(NONE)
        self.next_into.push(self.first_into(second))
        self._first_into[second] = literal + 1
        return literal

    def close_clause(self) -> int:
        """End the open clause, all of whose literals are false, and try to satisfy it."""
        clause = self.clause_count()
        self.starts.push(self.literals.size)
        free = 0
        last = NONE
        for index in range(self.starts.items[clause], self.literals.size):
            if not self.is_ruled_out(self.literals.items[index]):
                last = self.literals.items[index]
                free += 1
        if free == 0:
            return REFUTED
        if free == 1:
            self.reasons.items[last] = clause
        return REPAIRED if self._flip_likeliest(clause) else STUCK

    def is_ruled_out(self, literal: int) -> bool:
        return self.reasons.items[literal ^ 1] != NONE

    def _flip_likeliest(self, clause: int) -> bool:
        """Of the flips that break no other clause, make the one that the guess favours."""
        best = NONE
        best_lead = 0
        for index in range(self.starts.items[clause], self.literals.size):
            literal = self.literals.items[index]
            first = self.earlier.items[literal]
            lead = self.guess.keys[self.earlier.items[literal ^ 1]] - self.guess.keys[first]
            if (best == NONE or lead > best_lead) and self._can_flip(literal):
                best = literal
                best_lead = lead
        if best != NONE:
            self.assign(best)
        return best != NONE

    def assign(self, literal: int) -> None:
        self.holds.items[literal] = True
        self.holds.items[literal ^ 1] = False
        later = self.order.rank(self.earlier.items[literal ^ 1])
        if later < self.order.rank(self.earlier.items[literal]):
            self.contradicted = min(self.contradicted, later)

    def _can_flip(self, literal: int) -> bool:
        if self.is_ruled_out(literal):
            return False
        use = self.first_use.items[literal ^ 1]
        while use != NONE:
            if not self._holds_without(self.clause_at.items[use], use):
                return False
            use = self.next_use.items[use]
        return True

    def _holds_without(self, clause: int, use: int) -> bool:
        for index in range(self.starts.items[clause], self.starts.items[clause + 1]):
            if index != use and self.holds.items[self.literals.items[index]]:
                return True
        return False

    def clause(self, clause: int) -> list[int]:
        start = self.starts.items
        return [self.literals.items[index] for index in range(start[clause], start[clause + 1])]

    def clauses_with(self, literal: int) -> list[int]:
        clauses = []
        use = self.first_use.items[literal]
        while use != NONE:
            clauses.append(self.clause_at.items[use])
            use = self.next_use.items[use]
        return clauses

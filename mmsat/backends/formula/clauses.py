"""Named variables and the clauses over them, up to a limit."""

from collections.abc import Sequence

from mmsat.budget import Budget
from mmsat.errors import UndecidedError
from mmsat.kinds import INITIAL

MAX_CLAUSES = 2_000_000

# Literals that are known already. They never reach a clause.
TRUE = 1 << 40
FALSE = -TRUE

_CLAUSES_PER_TICK = 4096


def require_at_most(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise UndecidedError(
            f"too large to encode up front: {count:,} {things}, and the limit is {limit:,}"
        )


class Clauses:
    """Variables count from 1, and a negative literal is a negation, as in DIMACS."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.stated: list[tuple[int, ...]] = []
        self._meanings: list[tuple[str, tuple[int, ...]]] = []

    @property
    def variable_count(self) -> int:
        return len(self._meanings)

    def variable(self, meaning: str, *events: int) -> int:
        """A new variable. `meaning` has a `{}` for each of the events."""
        self._meanings.append((meaning, events))
        return len(self._meanings)

    def meaning(self, variable: int) -> str:
        meaning, events = self._meanings[variable - 1]
        return meaning.format(*("init" if event == INITIAL else f"e{event}" for event in events))

    def expect(self, count: int) -> None:
        """Give up now, rather than after stating that many more clauses."""
        require_at_most(len(self.stated) + count, MAX_CLAUSES, "clauses or more")

    def require(self, *literals: int) -> None:
        """At least one of the literals holds."""
        if TRUE in literals:
            return
        if FALSE in literals:
            literals = tuple(literal for literal in literals if literal != FALSE)
        self.stated.append(literals)
        if not len(self.stated) % _CLAUSES_PER_TICK:
            self.budget.tick()
            self.expect(0)

    def both(self, first: int, second: int, exactly: bool = False) -> int:
        """A literal that holds only if these two do; with `exactly`, also if they do."""
        if FALSE in (first, second) or TRUE in (first, second):
            return min(first, second)
        both = self.variable("two other literals hold")
        self.require(-both, first)
        self.require(-both, second)
        if exactly:
            self.require(-first, -second, both)
        return both

    def choose(
        self, options: Sequence[int], meaning: str, *events: int, when: int = TRUE
    ) -> dict[int, int]:
        """A literal for each event in `options`; one holds if `when` does, and none otherwise.

        The option fills the first `{}` of `meaning`.
        """
        if len(options) == 1:
            return {options[0]: when}
        literals = {option: self.variable(meaning, option, *events) for option in options}
        self.require(-when, *literals.values())
        for literal in literals.values():
            self.require(-literal, when)
        return literals

    def at_most(self, limit: int, literals: Sequence[int]) -> None:
        """At most `limit` of the literals hold. This is Sinz's sequential counter."""
        if limit >= len(literals):
            return
        at_least = [TRUE] + [FALSE] * limit  # so many of the literals before this one hold
        for literal in literals:
            self.require(-literal, -at_least[limit])
            grown = [TRUE] + [self.variable("a digit of a counter") for _ in range(limit)]
            for count in range(1, limit + 1):
                self.require(-at_least[count], grown[count])
                self.require(-at_least[count - 1], -literal, grown[count])
            at_least = grown

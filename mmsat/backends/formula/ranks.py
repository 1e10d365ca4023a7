"""Keeps the literals of a recursive definition from holding only because of each other.

Clauses that say "this literal has a reason" are met by any fixpoint. For the least one, each such
variable gets a binary number, and no reason may have a higher one: the level ranking that is used
to turn answer-set programs into SAT. Every cycle of reasons has a link on which it must be lower.
"""

from mmsat.backends.formula.clauses import Clauses


class Ranks:
    def __init__(self, clauses: Clauses) -> None:
        self.clauses = clauses
        self.ranked: set[int] = set()
        self._links: list[tuple[int, int, int, bool]] = []

    def below(self, reason: int, variable: int, strictly: bool) -> int:
        """A literal for "`reason` holds, and is ranked below `variable`"."""
        if abs(reason) not in self.ranked:
            return reason
        link = self.clauses.variable("a pair comes from a pair of lower rank")
        self.clauses.require(-link, reason)
        self._links.append((link, abs(reason), variable, strictly))
        return link

    def state(self) -> None:
        """Call it last, as the numbers need room for every ranked variable."""
        clauses, width = self.clauses, len(self.ranked).bit_length()
        clauses.expect(3 * width * len(self._links))
        compared = sorted({variable for _, *both, _ in self._links for variable in both})
        digits = {
            v: [clauses.variable("a digit of a rank") for _ in range(width)] for v in compared
        }
        for tied, lower, higher, strictly in self._links:
            for low, high in zip(digits[lower], digits[higher], strict=True):
                still_tied = clauses.variable("two ranks are equal so far")
                clauses.require(-tied, -low, high)
                clauses.require(-tied, -low, still_tied)
                clauses.require(-tied, high, still_tied)
                tied = still_tied
            if strictly:
                clauses.require(-tied)

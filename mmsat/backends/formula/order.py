"""The total order of one view: the pairs that are fixed already, and variables for the others."""

from collections.abc import Iterator

from mmsat.backends.formula.clauses import FALSE, TRUE, Clauses
from mmsat.buffers import to_list
from mmsat.relations.dense.masks import bits, cover
from mmsat.relations.dense.matrix import Matrix


class Order:
    """
    Attributes:
        name: what comments call the view.
        members: its events, as a mask.
        after, before: the members that are fixed to follow each, and to precede it.
        variables: for a pair `(a, b)` with `a < b` as indices, the variable for "a comes first".
    """

    def __init__(self, name: str, members: int, clauses: Clauses) -> None:
        self.name = name
        self.members = members
        self.clauses = clauses
        self.after = dict.fromkeys(bits(members), 0)
        self.before = self.after.copy()
        self.variables: dict[tuple[int, int], int] = {}
        self.grown = False
        self._meaning = f"{{}} comes before {{}} in {name}"

    def precedes(self, first: int, second: int) -> int:
        """The literal for "`first` comes before `second`". A non-member `second` is initial."""
        if self.after[first] >> second & 1:
            return TRUE
        if self.before[first] >> second & 1 or first == second or second not in self.after:
            return FALSE
        pair = (first, second) if first < second else (second, first)
        variable = self.variables.get(pair)
        if variable is None:
            variable = self.variables[pair] = self.clauses.variable(self._meaning, *pair)
        return variable if first < second else -variable

    def free(self, event: int) -> int:
        """The members that are not fixed to either side of `event`."""
        return self.members & ~(self.after[event] | self.before[event] | 1 << event)

    def fix(self, event: int, later: int) -> None:
        """Put `event` before the members in the mask `later`. Call `close` before asking again."""
        if later & ~self.after[event]:
            self.after[event] |= later
            self.grown = True

    def close(self, scratch: Matrix) -> bool:
        """Fix what follows by transitivity, and say whether an order is still possible."""
        self.grown = False
        self.clauses.budget.tick()
        for event, later in self.after.items():
            scratch.set_row(event, later)
        self.after = after = {e: scratch.row(e) for e in to_list(scratch.close(self.members))}
        if any(later >> event & 1 for event, later in after.items()):
            return False
        for event, later in self.edges():
            self.before[later] |= self.before[event] | 1 << event
        return True

    def edges(self) -> Iterator[tuple[int, int]]:
        """A few fixed pairs that imply the rest. Those into an event precede those out of it."""
        for event in reversed(self.after):  # `close` lists each event after its successors
            for later in cover(self.after, event):
                yield event, later

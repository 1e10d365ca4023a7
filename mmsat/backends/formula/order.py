"""A total order on some events: the pairs that are fixed already, and variables for the others."""

from collections.abc import Iterator

from mmsat.backends.formula.clauses import FALSE, TRUE, Clauses
from mmsat.buffers import to_list
from mmsat.relations.dense.masks import bits, cover
from mmsat.relations.dense.matrix import Matrix


class TotalOrder:
    """
    Attributes:
        name: what comments call it.
        is_shown: it is part of the witness. Any other order only has to exist.
        members: its events, as a mask.
        after, before: the members that are fixed to follow each, and to precede it.
        variables: for a pair `(a, b)` with `a < b` as indices, the variable for "a comes first".
    """

    def __init__(self, name: str, members: int, clauses: Clauses, is_shown: bool = True) -> None:
        self.name = name
        self.is_shown = is_shown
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

    def pairs_to_order(self) -> dict[int, int]:
        """For each member, the others that need a variable if only triples are made transitive.

        An order that is not shown exists if the pairs that clauses mention, and the fixed ones,
        have no cycle. In a chordal graph every cycle has a shortcut, so there no more than its
        triangles need checking (Bryant and Velev). Taking out one node after another, and joining
        the neighbours of each, makes a graph chordal.
        """
        if self.is_shown:
            return {event: self.free(event) for event in self.after}
        neighbours = dict.fromkeys(self.after, 0)
        for first, second in (*self.variables, *self.edges()):
            neighbours[first] |= 1 << second
            neighbours[second] |= 1 << first
        left = self.members
        while left:
            self.clauses.budget.tick()
            event = min(bits(left), key=lambda each: (neighbours[each] & left).bit_count())
            left ^= 1 << event
            for other in bits(joined := neighbours[event] & left):
                neighbours[other] |= joined
        return {event: others & self.free(event) for event, others in neighbours.items()}

    def fix(self, event: int, later: int) -> None:
        """Put `event` before the members in the mask `later`. Call `close` before asking again."""
        if later & ~self.after[event]:
            self.after[event] |= later
            self.grown = True

    def close(self, scratch: Matrix) -> bool:
        """Fix what follows by transitivity, and say whether an order is still possible.

        `scratch` is any matrix on all the nodes. One for each order would cost far more.
        """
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

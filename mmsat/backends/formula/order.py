"""A total order on some events: the pairs that are fixed already, and variables for the others."""

from collections.abc import Callable, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import chain

from mmsat.backends.formula.clauses import FALSE, TRUE, Clauses
from mmsat.buffers import to_list
from mmsat.errors import UndecidedError
from mmsat.relations.dense.masks import bits, cover, highest, lowest
from mmsat.relations.dense.matrix import Matrix


class TotalOrder:
    """The events of a sized access take one place, and the first stands for them all.

    Attributes:
        name: what comments call it.
        members: its events, as a mask.
        followers: those that share the place of the event just before them in the trace.
        leaders: the others. Only their order has to be made transitive.
        after, before: the members that are fixed to follow each, and to precede it.
        variables: for leaders `(a, b)` with `a < b` as indices, the variable for "a comes first".
        is_agreed: another order has some of the same variables.
    """

    def __init__(self, name: str, members: int, clauses: Clauses, followers: int = 0) -> None:
        self.name = name
        self.members = members
        self.followers = followers
        self.leaders = members & ~followers
        self.clauses = clauses
        self.after = dict.fromkeys(bits(members), 0)
        self.before = self.after.copy()
        self.variables: dict[tuple[int, int], int] = {}
        self.is_agreed = False
        self.grown = False
        self._meaning = f"{{}} comes before {{}} in {name}"
        self._leader: dict[int, int] = {}
        for event in bits(followers):
            self._leader[event] = self.leader(event - 1)
            for earlier in range(self._leader[event], event):
                self.after[earlier] |= 1 << event
                self.before[event] |= 1 << earlier

    def leader(self, event: int) -> int:
        return self._leader.get(event, event)

    def precedes(self, first: int, second: int) -> int:
        """The literal for "`first` comes before `second`". A non-member `second` is initial."""
        if self.after[first] >> second & 1:
            return TRUE
        if self.before[first] >> second & 1 or first == second or second not in self.after:
            return FALSE
        if self.followers:
            first, second = self.leader(first), self.leader(second)
        pair = (first, second) if first < second else (second, first)
        variable = self.variables.get(pair)
        if variable is None:
            variable = self.variables[pair] = self.clauses.variable(self._meaning, *pair)
        return variable if first < second else -variable

    def free(self, event: int) -> int:
        """The leaders that are not fixed to either side of `event`."""
        return self.leaders & ~(self.after[event] | self.before[event] | 1 << event)

    def fix(self, event: int, later: int) -> None:
        """Put `event` before the members in the mask `later`. Call `close` before asking again."""
        if not (later := later & ~self.after[event]):
            return
        self.grown = True
        if self.followers:
            event, later = self._whole(1 << event).bit_length() - 1, self._whole(later)
        self.after[event] |= later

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

    def next_after(self, event: int, among: int) -> list[int]:
        """The earliest of the members in the mask `among` that are fixed to follow `event`."""
        return _nearest(self.after, event, among, lowest)

    def next_before(self, event: int, among: int) -> list[int]:
        return _nearest(self.before, event, among, highest)

    def places(self, chosen: Iterable[tuple[int, int]]) -> dict[int, int]:
        """Where each leader stands in an order that has the fixed pairs and the `chosen` ones."""
        sorter = TopologicalSorter[int](dict.fromkeys(bits(self.leaders), ()))
        for first, second in chain(self.edges(), chosen):
            if self.leader(first) != self.leader(second):
                sorter.add(self.leader(second), self.leader(first))
        try:
            return {event: place for place, event in enumerate(sorter.static_order())}
        except CycleError:
            reason = f"found a model that is no witness: {self.name} has a cycle"
            raise UndecidedError(reason) from None

    def _whole(self, events: int) -> int:
        """With all that share a place with one of them."""
        followers = self.followers
        while more := ((events & followers) >> 1 | events << 1 & followers) & ~events:
            events |= more
        return events


def _nearest(side: dict[int, int], event: int, among: int, pick: Callable[[int], int]) -> list[int]:
    pending, found, beyond = side[event] & among, [], 0
    while pending:
        found.append(step := pick(pending))
        beyond |= side[step]
        pending &= ~(1 << step | beyond)
    return [step for step in found if not beyond >> step & 1]

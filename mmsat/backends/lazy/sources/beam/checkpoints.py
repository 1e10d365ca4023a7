"""Frontiers that a search can go back to, and the moves that led to their states."""

from typing import NamedTuple

from mmsat import buffers
from mmsat.buffers import Ints

Route = tuple["Route", list[int]] | tuple[()]
"""The moves that led to a state, as the route to an earlier state and the moves since.

States share the routes that they have in common, and a route goes with the last state on it.
"""


class Checkpoint(NamedTuple):
    """A frontier, to go on from. It is `whole` if no state was ever cut on the way to it."""

    level: int
    whole: bool
    rows: Ints
    routes: list[Route]


class Checkpoints:
    """The older they are, the farther apart they are kept. The last whole one always stays."""

    def __init__(self) -> None:
        self.kept: list[Checkpoint] = []

    def add(self, newest: Checkpoint) -> None:
        kept = self.kept
        kept.append(newest)
        for index in range(len(kept) - 2, 0, -1):
            before, this, after = kept[index - 1 : index + 2]
            gap, age = after.level - before.level, newest.level - after.level
            if this.whole == after.whole and 2 * gap < age:
                del kept[index]
                return

    def back_to(self, level: float) -> Checkpoint:
        """The latest that is not past `level`, or is whole and so as good as any before it."""
        while len(self.kept) > 1 and not self.kept[-1].whole and self.kept[-1].level > level:
            self.kept.pop()
        return self.kept[-1]


def moves_of(route: Route) -> Ints:
    parts = []
    while route:
        route, part = route
        parts.append(part)
    return buffers.ints_of([move for part in reversed(parts) for move in part])

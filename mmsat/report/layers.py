"""Lays a small acyclic graph out in rows, with arrows that point down and seldom cross."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import combinations, pairwise
from statistics import fmean

Node = Hashable

_GAP = 10
_SWEEPS = 4
_RELAXATIONS = 30


class Layers:
    """An edge that skips a row passes through a waypoint there, which is a node of no width.

    Attributes:
        row, x: where each node is.
        routes: each edge, as the nodes that it passes.
    """

    def __init__(
        self, widths: Sequence[tuple[Node, float]], edges: Sequence[tuple[Node, Node]]
    ) -> None:
        """`widths` lists each node after all that lead to it."""
        self.widths = dict(widths)
        self.row: dict[Node, int] = {}
        for node in self.widths:
            self.row[node] = max(
                (self.row[up] + 1 for up, down in edges if down == node), default=0
            )
        self.routes = [self._route(*edge) for edge in edges]
        self.links = [link for route in self.routes for link in pairwise(route)]
        self.rows: dict[int, list[Node]] = defaultdict(list)
        for node, row in self.row.items():
            self.rows[row].append(node)
        self._untangle()
        self.x = dict.fromkeys(self.row, 0.0)
        for _ in range(_RELAXATIONS):
            for nodes in self.rows.values():
                self._place(nodes)

    def _route(self, upper: Node, lower: Node) -> list[Node]:
        waypoints = {
            (upper, lower, row): row for row in range(self.row[upper] + 1, self.row[lower])
        }
        self.row.update(waypoints.items())
        return [upper, *waypoints, lower]

    def _untangle(self) -> None:
        """Move one node at a time to the place in its row where the fewest links cross."""
        for sweep in range(_SWEEPS):
            for row, nodes in sorted(self.rows.items()):
                # The first sweep looks up only, since the rows below are in no order yet.
                gaps = (row - 1, row) if sweep else (row - 1,)
                for node in list(nodes):
                    rest = [other for other in nodes if other != node]
                    orders = ([*rest[:at], node, *rest[at:]] for at in range(len(nodes)))
                    nodes[:] = min(orders, key=lambda order: self._crossings(order, gaps))

    def _crossings(self, order: list[Node], gaps: tuple[int, ...]) -> int:
        place = {
            node: at for nodes in (*self.rows.values(), order) for at, node in enumerate(nodes)
        }
        return sum(
            (place[one[0]] - place[other[0]]) * (place[one[1]] - place[other[1]]) < 0
            for gap in gaps
            for one, other in combinations([e for e in self.links if self.row[e[0]] == gap], 2)
        )

    def _place(self, nodes: list[Node]) -> None:
        """Each node moves toward its neighbours; those that then overlap give way equally."""
        wanted = [
            fmean([self.x[end] for link in self.links if node in link for end in link] or [0])
            for node in nodes
        ]
        halves = [(self.widths.get(node, 0) + _GAP) / 2 for node in nodes]
        rightward, leftward = list(wanted), list(wanted)
        for at in range(1, len(nodes)):
            rightward[at] = max(wanted[at], rightward[at - 1] + halves[at - 1] + halves[at])
            leftward[~at] = min(wanted[~at], leftward[-at] - halves[-at] - halves[~at])
        self.x.update(zip(nodes, map(fmean, zip(rightward, leftward, strict=True)), strict=True))

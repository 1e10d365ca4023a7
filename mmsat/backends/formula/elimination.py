"""Rules out an order's cycles by vertex elimination (Rankooh and Rintanen, 2022).

The graph has the fixed pairs, and an *open* edge for each ordering literal that a clause has. If
its true edges have no cycle, any order that extends them satisfies the clauses too. Take the nodes
away one by one, and for each path `a -> node -> b` state that it implies the edge `a -> b`. A cycle
through the node then has a shorter one without it, and in the end one of two edges, whose literals
are each other's negation.
"""

from array import array
from collections.abc import Iterator, Set
from heapq import heapify, heappop, heappush
from itertools import chain

from mmsat.backends.formula.clauses import FALSE, TRUE, require_at_most
from mmsat.backends.formula.encoding import Formula
from mmsat.backends.formula.order import TotalOrder
from mmsat.relations.dense.masks import mask_of

MAX_VARIABLES = 2_000_000
MAX_SHORTCUTS = 10_000_000

_FIXED_EDGES = 2  # a guess at those on each side of a node

Edge = tuple[int, int, int]
"""Two leaders, and the literal for "the first comes before the second"."""


class Elimination:
    """Raises `UndecidedError` if it takes too many clauses."""

    def __init__(self, formula: Formula) -> None:
        used = set(chain.from_iterable(formula.clauses.stated))
        self._open = {order: [*_open_edges(order, used)] for order in formula.orders}
        self._stated = array("i")  # three literals to a clause, of which the last may be 0
        for order, edges in self._open.items():
            for _ in _Graph(order, edges, self._stated).eliminate_all():
                formula.clauses.budget.tick()
                require_at_most(formula.clauses.variable_count, MAX_VARIABLES, "variables or more")
                require_at_most(self.clause_count, MAX_SHORTCUTS, "transitivity clauses or more")

    @property
    def clause_count(self) -> int:
        return len(self._stated) // 3

    def clauses(self) -> Iterator[tuple[int, ...]]:
        literals = iter(self._stated)
        for clause in zip(literals, literals, literals, strict=True):
            yield clause if clause[2] else clause[:2]

    def chosen(self, order: TotalOrder, true: Set[int]) -> Iterator[tuple[int, int]]:
        for first, second, literal in self._open[order]:
            if (abs(literal) in true) == (literal > 0):
                yield first, second


def _open_edges(order: TotalOrder, used: Set[int]) -> Iterator[Edge]:
    """Orders that share a variable have to follow it both ways, whatever the clauses need."""
    for (first, second), variable in order.variables.items():
        if order.is_agreed or variable in used:
            yield first, second, variable
        if order.is_agreed or -variable in used:
            yield second, first, -variable


class _Graph:
    """Only the ends of open edges are nodes: the fixed pairs are closed, and skip the others.

    Attributes:
        left: the nodes that are still there, as a mask.
        onward, backward: the literals of each one's open edges, by their other end.
    """

    def __init__(self, order: TotalOrder, edges: list[Edge], stated: "array[int]") -> None:
        self.order = order
        self.stated = stated
        ends = sorted({end for edge in edges for end in edge[:2]})
        self.left = mask_of(ends)
        self.onward: dict[int, dict[int, int]] = {node: {} for node in ends}
        self.backward: dict[int, dict[int, int]] = {node: {} for node in ends}
        for first, second, literal in edges:
            self.onward[first][second] = self.backward[second][first] = literal

    def eliminate_all(self) -> Iterator[None]:
        """Yields after each node. That with the fewest paths through it goes first."""
        queue = [(self._paths(node), node) for node in self.onward]
        heapify(queue)
        while queue:
            paths, node = heappop(queue)
            if node in self.onward and paths == self._paths(node):
                for other in self._eliminate(node):
                    heappush(queue, (self._paths(other), other))
                yield

    def _paths(self, node: int) -> int:
        return (len(self.backward[node]) + _FIXED_EDGES) * (len(self.onward[node]) + _FIXED_EDGES)

    def _eliminate(self, node: int) -> set[int]:
        """Returns its neighbours. A path of two fixed pairs is a fixed pair already."""
        self.left ^= 1 << node
        starts, ends = self.backward.pop(node), self.onward.pop(node)
        for start in starts:
            del self.onward[start][node]
        for end in ends:
            del self.backward[end][node]
        earlier = self.order.next_before(node, self.left) if ends else []
        later = self.order.next_after(node, self.left) if starts else []
        for start in earlier:
            self._shorten(start, TRUE, ends)
        ends |= dict.fromkeys(later, TRUE)
        for start, literal in starts.items():
            self._shorten(start, literal, ends)
        return {*earlier, *starts, *ends}

    def _shorten(self, start: int, entering: int, ends: dict[int, int]) -> None:
        onward = self.onward[start]
        for end, leaving in ends.items():
            shortcut = onward.get(end) or self.order.precedes(start, end)
            if shortcut == TRUE or end == start:
                continue
            if shortcut != FALSE:
                onward[end] = self.backward[end][start] = shortcut
            clause = [literal for literal in (-entering, -leaving, shortcut) if literal != FALSE]
            self.stated.extend([*clause, 0][:3])

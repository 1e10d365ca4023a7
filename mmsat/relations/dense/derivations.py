"""Why a pair is surely in a term: a short path of steps, under the names that the model gave it."""

from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from mmsat.errors import UndecidedError
from mmsat.kinds import NONE, WRITE
from mmsat.model.relations import (
    IDENTITY,
    At,
    Closure,
    Difference,
    Domain,
    Fixpoint,
    Intersection,
    Inverse,
    Named,
    Path,
    Product,
    Relation,
    Step,
    Union,
    Unknown,
)
from mmsat.model.syntax import Axiom, Test
from mmsat.relations.dense.bounds import Bounds
from mmsat.relations.dense.masks import bits, lowest
from mmsat.relations.dense.steps import first_begun

_STARTS = 24  # pairs to look for the shortest violation at
_LONGEST = 10_000  # links in a route; terms share their parts, so there could be exponentially many


class Link(NamedTuple):
    """`term` relates two nodes. Unions, paths, closures, fixpoints and `id` make no link.

    Attributes:
        routes: nothing for a step or a set, and otherwise one for each operand that has to hold.
            That of an `Inverse` leads from `after` to `before`, and a `Domain`'s to any node.
        through: the source behind `fr`, the read behind `superseded`, or the event whose stamp
            makes `po-rt`.
    """

    term: Relation
    before: int
    after: int
    routes: "tuple[Route, ...]" = ()
    through: int = NONE


Route = tuple[Link, ...]
"""Each link starts where the last ended."""


class Deriver:
    """Every pair that it is asked about is in the lower bound."""

    def __init__(self, bounds: Bounds, earlier: "list[Deriver] | None" = None) -> None:
        self.bounds = bounds
        self._stages = earlier or []  # of the fixpoint, if `bounds` is one of them
        self._known: dict[tuple[Relation, int, int], tuple[int, Route]] = {}

    def route(self, term: Relation, before: int, after: int) -> Route:
        return self._measured(term, before, after)[1]

    def violation(self, axiom: Axiom) -> tuple[int, Route]:
        """A node, and a route from it that breaks the test: a cycle, unless that is `empty`."""
        term = Closure(axiom.relation) if axiom.test is Test.ACYCLIC else axiom.relation
        rows, nodes = self.bounds.lower(term).rows(), self.bounds.execution.nodes
        # Of equal routes, one from the latest write serves most cases alike.
        starts = sorted(range(nodes.size), key=lambda node: (not nodes.kind[node] & WRITE, -node))
        pairs = (
            (node, after)
            for node in starts
            for after in bits(rows[node] if axiom.test is Test.EMPTY else rows[node] & 1 << node)
        )
        best = min(islice(pairs, _STARTS), key=lambda pair: self._measured(term, *pair)[0])
        return best[0], self.route(term, *best)

    def _measured(self, term: Relation, before: int, after: int) -> tuple[int, Route]:
        """The route, after its number of steps."""
        key = term, before, after
        if key not in self._known:
            self._known[key] = self._derive(term, before, after)
        return self._known[key]

    def _derive(self, term: Relation, before: int, after: int) -> tuple[int, Route]:
        lower = self.bounds.lower
        match term:
            case Step():
                return 1, (Link(term, before, after, (), self._through(term, before, after)),)
            case At():
                return 0, () if term is IDENTITY else (Link(term, before, after),)
            case Union(branches):
                fitting = (each for each in branches if lower(each).has(before, after))
                found = (self._measured(each, before, after) for each in fitting)
                return min(found, key=lambda each: each[0])
            case Path(parts):
                return self._joined(self._along(parts, before, after))
            case Closure(body):
                return self._joined(self._repeated(body, before, after))
            case Fixpoint(bodies, index):
                stages: list[Deriver] = []
                for stage in self.bounds.stages(self.bounds.gate(term), False):
                    stages.append(Deriver(stage, stages[:]))
                return _earliest(stages, bodies[index], before, after)
            case Unknown(index):
                return _earliest(self._stages, self.bounds.scope[index], before, after)
        found = (self._measured(*pair) for pair in self._operands(term, before, after))
        lengths, routes = zip(*found, strict=True)
        return sum(lengths), (Link(term, before, after, routes),)

    def _operands(self, term: Relation, before: int, after: int) -> list[tuple[Relation, int, int]]:
        match term:
            case Named(_, _, body) | Difference(body):
                return [(body, before, after)]
            case Intersection(left, right):
                return [(left, before, after), (right, before, after)]
            case Product(left, right):
                return [(left, before, before), (right, after, after)]
            case Inverse(body):
                return [(body, after, before)]
            case Domain(body):
                return [(body, before, lowest(self.bounds.lower(body).row(before)))]
        raise AssertionError(term)

    def _joined(self, pairs: Iterator[tuple[Relation, int, int]]) -> tuple[int, Route]:
        lengths, routes = zip(*(self._measured(*pair) for pair in pairs), strict=True)
        if sum(map(len, routes)) > _LONGEST:
            raise UndecidedError("no short derivation")
        return sum(lengths), tuple(chain(*routes))

    def _along(
        self, parts: tuple[Relation, ...], before: int, after: int
    ) -> Iterator[tuple[Relation, int, int]]:
        # From the last part back: where it must end, for the rest to get there.
        goals = [1 << after]
        for part in parts[:0:-1]:
            goals.append(self.bounds.lower(part).leading_to(goals[-1]))
        for part in parts:
            fitting = self.bounds.lower(part).row(before) & goals.pop()
            middle = lowest(fitting & 1 << before or fitting & 1 << after or fitting)
            yield part, before, middle
            before = middle

    def _repeated(
        self, body: Relation, before: int, after: int
    ) -> Iterator[tuple[Relation, int, int]]:
        """By breadth-first search."""
        self.bounds.budget.tick()
        pairs = self.bounds.lower(body)
        came_from: dict[int, int] = {}
        queue, reached = [before], 0
        for node in queue:
            for onward in bits(pairs.row(node) & ~reached):
                came_from[onward] = node
                queue.append(onward)
                reached |= 1 << onward
            if after in came_from:
                break
        nodes = [after, came_from[after]]
        while nodes[-1] != before:
            nodes.append(came_from[nodes[-1]])
        return ((body, *pair) for pair in pairwise(reversed(nodes)))

    def _through(self, step: Step, before: int, after: int) -> int:
        execution = self.bounds.execution
        if step is Step.FR:
            return execution.source(before)
        if step is Step.SUPERSEDED:
            later = bits(self.bounds.lower(Step.PO_LOC).row(before))
            return max(read for read in later if execution.source(read) == after)
        if step is Step.PO_RT:
            begun = self.bounds.lower(Step.RT).has(before, after)
            return after if begun else first_begun(execution.nodes, before)
        return NONE


def _earliest(stages: list[Deriver], body: Relation, before: int, after: int) -> tuple[int, Route]:
    """At the first stage that has the pair, it can't rest on itself."""
    stage = next(each for each in stages if each.bounds.lower(body).has(before, after))
    return stage._measured(body, before, after)

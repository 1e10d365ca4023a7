"""Tries every execution against a model's axioms, with relations as sets of pairs, as herd does."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations, pairwise, permutations, product

from mmsat import buffers
from mmsat.backends.reference.relations import Execution, group_of
from mmsat.backends.reference.schedules import may_follow, value_of
from mmsat.errors import UndecidedError
from mmsat.evidence import Witness
from mmsat.kinds import ACCESS, INITIAL, NO_SOURCE, WRITE, Dependency
from mmsat.model.relations import (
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
from mmsat.model.syntax import Axiom, Model, Test
from mmsat.sorts import INITIAL_WRITE

MAX_CANDIDATES = 250_000

Pairs = set[tuple[int, int]]
"""A relation. A location's initial write is the event `~location`, and a set is an identity."""

Sources = Mapping[int, int]  # by read
Orders = Mapping[int, Sequence[int]]  # of the writes, by location


def search(model: Model, execution: Execution) -> Witness | None:
    relations = relations_of(execution)
    for tried, (sources, orders) in enumerate(_candidates(execution)):
        execution.budget.tick()
        if tried == MAX_CANDIDATES:
            raise UndecidedError(f"the reference backend gave up after {tried:,} executions")
        if all(map(relations(sources, orders).satisfies, model.axioms)):
            column = [sources.get(event, NO_SOURCE) for event in range(execution.trace.size)]
            order = [write for writes in orders.values() for write in writes]
            return Witness(buffers.ints_of(column), [buffers.ints_of(order)])
    return None


def _candidates(execution: Execution) -> Iterator[tuple[Sources, Orders]]:
    """A source for each read, and for each location an order that suits pins and final values."""
    trace, sources = execution.trace, execution.sources
    writes: dict[int, list[int]] = {final.location: [] for final in trace.finals}
    for event in execution.events:
        if trace.kind[event] & WRITE:
            writes.setdefault(trace.location[event], []).append(event)
    lasts = {x: here[::-1] or [INITIAL] for x, here in writes.items()}
    for x, value, _ in trace.finals:
        lasts[x] = [write for write in lasts[x] if value_of(trace, x, write) == value]

    def orders(locations: list[int]) -> Iterator[Orders]:
        """Unlike `product`, this lists no location's orders in advance."""
        if not locations:
            yield {}
            return
        x, *rest = locations
        for last in lasts[x]:
            for order in permutations(write for write in writes[x] if write != last):
                execution.budget.tick()
                if all(may_follow(trace, *pair) for pair in pairwise((INITIAL, *order, last))):
                    yield from ({x: (*order, last), **others} for others in orders(rest))

    for order in orders([x for x in writes if writes[x]]) if all(lasts.values()) else ():
        for chosen in product(*sources.values()):
            yield dict(zip(sources, chosen, strict=True)), order


def relations_of(execution: Execution) -> "Callable[[Sources, Orders], Relations]":
    sorts, steps = _universe(execution)
    location = execution.trace.location

    def chosen(sources: Sources, orders: Orders) -> Relations:
        rf = {(~location[read] if w == INITIAL else w, read) for read, w in sources.items()}
        co = {pair for x, writes in orders.items() for pair in combinations((~x, *writes), 2)}
        fr = {(read, write) for read, write in _compose(_inverse(rf), co) if read != write}
        return Relations(sorts, {**steps, Step.RF: rf, Step.CO: co, Step.FR: fr})

    return chosen


def _universe(execution: Execution) -> tuple[dict[int, int], dict[Relation, Pairs]]:
    """The sort of each event, and the basic relations that no choice affects."""
    trace, events = execution.trace, execution.events
    location = {e: trace.location[e] for e in range(trace.size) if trace.kind[e] & ACCESS}
    location |= {~x: x for x in location.values()}
    sorts = {e: trace.sort[e] for e in events} | {e: INITIAL_WRITE for e in location if e < 0}
    every = set(product(sorts, sorts))
    internal = {(a, b) for a, b in product(events, repeat=2) if trace.thread[a] == trace.thread[b]}
    loc = {(a, b) for a, b in every if a in location and location[a] == location.get(b)}
    si = {(a, b) for a, b in every if a in location and group_of(trace, a) == group_of(trace, b)}
    later = {(a, b) for a, b in internal if a < b}
    po = later - si
    stamped = events if len(trace.begin) else ()
    depends: dict[int, Pairs] = defaultdict(set)
    for row, kind in enumerate(trace.dependency):
        depends[kind].add((trace.dependency_read[row], trace.dependency_event[row]))
    return sorts, {
        Step.PO: po,
        Step.LOC: loc,
        Step.PO_LOC: po & loc,
        Step.INT: internal,
        Step.SI: si,
        Step.EXT: {(a, b) for a, b in every - internal if a >= 0 or b >= 0},
        Step.RT: {(a, b) for a, b in product(stamped, repeat=2) if trace.end[a] < trace.begin[b]},
        Step.ADDR: depends[Dependency.ADDR] & po,
        Step.DATA: depends[Dependency.DATA] & po,
        Step.RMW: depends[Dependency.RMW] & po,
        Step.CTRL: {
            (a, b) for r, e in depends[Dependency.CTRL] for a, b in later if a == r and b >= e
        },
    }


class Relations:
    """The value of each term in one execution. `given` has the steps, and any unknowns."""

    def __init__(self, sorts: Mapping[int, int], given: Mapping[Relation, Pairs]) -> None:
        self.sorts = sorts
        self.given = given
        self.known = dict(given)
        self.solutions: dict[Sequence[Relation], list[Pairs]] = {}

    def satisfies(self, axiom: Axiom) -> bool:
        pairs = self.of(axiom.relation)
        if axiom.test is Test.ACYCLIC:
            pairs = _closure(pairs)
        passes = not pairs if axiom.test is Test.EMPTY else all(a != b for a, b in pairs)
        return passes != axiom.negated

    def of(self, term: Relation) -> Pairs:
        if term not in self.known:
            self.known[term] = self._evaluate(term)
        return self.known[term]

    def _evaluate(self, term: Relation) -> Pairs:
        match term:
            case At(events):
                return {(e, e) for e, sort in self.sorts.items() if events.has(sort, False)}
            case Named(_, _, body):
                return self.of(body)
            case Union(branches):
                return {pair for branch in branches for pair in self.of(branch)}
            case Intersection(left, right):
                return self.of(left) & self.of(right)
            case Difference(left, right):
                return self.of(left) - self.of(right)
            case Path(parts):
                return reduce(_compose, map(self.of, parts))
            case Closure(body):
                return _closure(self.of(body))
            case Inverse(body):
                return _inverse(self.of(body))
            case Product(left, right):
                return {(a, b) for a, _ in self.of(left) for b, _ in self.of(right)}
            case Domain(body):
                return {(a, a) for a, _ in self.of(body)}
            case Fixpoint(bodies, index):
                if bodies not in self.solutions:
                    self.solutions[bodies] = self._least_solution(bodies)
                return self.solutions[bodies][index]
        raise TypeError(f"no axiom has the term {type(term).__name__}")

    def _least_solution(self, bodies: Sequence[Relation]) -> list[Pairs]:
        values: list[Pairs] = [set() for _ in bodies]
        while True:
            unknowns: dict[Relation, Pairs] = {Unknown(i): pairs for i, pairs in enumerate(values)}
            inner = Relations(self.sorts, {**self.given, **unknowns})
            inner.solutions = self.solutions
            previous, values = values, [*map(inner.of, bodies)]
            if values == previous:
                return values


def _inverse(pairs: Pairs) -> Pairs:
    return {(b, a) for a, b in pairs}


def _compose(left: Pairs, right: Pairs) -> Pairs:
    successors = defaultdict(list)
    for b, c in right:
        successors[b].append(c)
    return {(a, c) for a, b in left for c in successors.get(b, ())}


def _closure(pairs: Pairs) -> Pairs:
    closure = news = pairs
    while news := _compose(news, pairs) - closure:
        closure = closure | news
    return closure

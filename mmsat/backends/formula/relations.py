"""Works out a model's relations on the whole trace, as pairs that may depend on the sources."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from itertools import accumulate, pairwise
from operator import or_
from typing import NamedTuple

from mmsat.backends.formula.clauses import FALSE, TRUE
from mmsat.backends.formula.masks import Graph, bits, closure, cover, mask_of
from mmsat.backends.formula.sources import Sources
from mmsat.kinds import ACCESS, INITIAL, WRITE
from mmsat.model.relations import At, Closure, Events, Path, Relation, Step, Union, terms

Reasons = list[tuple[int, int, int]]
"""Targets of one event, each with two literals that together put the pair in the relation."""


class Pairs(NamedTuple):
    """A relation. One more node, `trace.size`, stands for all initial writes.

    Attributes:
        sure: the pairs that hold whatever the sources are.
        maybe: for each event, its other targets. The literal of each holds if the pair does.
            The converse is never needed, since a larger relation only forbids more.
    """

    sure: Graph
    maybe: dict[int, dict[int, int]]

    def of(self, event: int) -> Iterator[tuple[int, int]]:
        yield from ((target, TRUE) for target in bits(self.sure[event]))
        yield from self.maybe.get(event, {}).items()


class Relations:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.trace = trace = sources.trace
        self.clauses = sources.clauses
        self.nodes = range(trace.size + 1)
        self.by_thread: dict[int, int] = defaultdict(int)
        self._by_kind: dict[int, int] = defaultdict(int)
        for event, kind in enumerate(trace.sort):
            self.by_thread[trace.thread[event]] |= 1 << event
            self._by_kind[kind] |= 1 << event
        self._known: dict[tuple[Relation, int], Pairs] = {}

    def events(self, events: Events, thread: int) -> int:
        """The set as a mask, where `t` is `thread`."""
        own = sum(mask for kind, mask in self._by_kind.items() if events.has(kind, True))
        other = sum(mask for kind, mask in self._by_kind.items() if events.has(kind, False))
        return other | own & self.by_thread[thread]

    def later(self, event: int) -> int:
        """The events after `event` in program order."""
        return self.by_thread[self.trace.thread[event]] & -2 << event

    def pairs(self, relation: Relation, thread: int) -> Pairs:
        sets = (leaf.events for leaf in terms(relation) if isinstance(leaf, At))
        key = relation, thread if any(own != other for own, other in sets) else -1
        if key not in self._known:
            self._known[key] = self._evaluate(*key)
        return self._known[key]

    def _evaluate(self, relation: Relation, thread: int) -> Pairs:
        self.clauses.budget.tick()
        match relation:
            case Step.RF | Step.SUPERSEDED:
                reasons = self._reads_from() if relation is Step.RF else self._superseded()
                return self._define(dict.fromkeys(self.nodes, 0), reasons)
            case Step():
                return Pairs(dict(zip(self.nodes, [*self._static(relation), 0], strict=True)), {})
            case At(events):
                kept = self.events(events, thread)
                return Pairs({node: kept & 1 << node for node in self.nodes}, {})
            case Union(branches):
                return reduce(self._union, (self.pairs(branch, thread) for branch in branches))
            case Path((*parts, At(events))):
                rest = Path(tuple(parts)) if len(parts) > 1 else parts[0]
                return _ending_in(self.pairs(rest, thread), self.events(events, thread))
            case Path(parts):
                return reduce(self._compose, (self.pairs(part, thread) for part in parts))
            case Closure(body):
                return self._close(self.pairs(body, thread))
        raise AssertionError(relation)

    def _static(self, step: Step) -> list[int]:
        trace, events = self.trace, range(self.trace.size)
        if step is Step.PO:
            return [self.later(event) for event in events]
        if step is Step.PO_LOC:
            return [self._later_on_location(event) for event in events]
        if not len(trace.begin):
            return [0] * trace.size
        real_time = self._real_time()
        if step is Step.RT:
            return real_time
        # po-rt: the first later event that began in time, and all those after it.
        begun = [real_time[event] & self.later(event) for event in events]
        return [self.later(event) & -(begun[event] & -begun[event]) for event in events]

    def _later_on_location(self, event: int) -> int:
        if not self.trace.kind[event] & ACCESS:
            return 0
        return self.later(event) & self.sources.accesses[self.trace.location[event]]

    def _real_time(self) -> list[int]:
        begin = list(self.trace.begin)
        latest_first = sorted(range(len(begin)), key=begin.__getitem__, reverse=True)
        suffixes = [0, *accumulate((1 << event for event in latest_first), or_)]
        begin.sort()
        return [suffixes[len(begin) - bisect_right(begin, end)] for end in self.trace.end]

    def _reads_from(self) -> dict[int, Reasons]:
        reasons: dict[int, Reasons] = defaultdict(list)
        for read, choices in self.sources.of.items():
            for source, literal in choices.items():
                if source != INITIAL:
                    reasons[source].append((read, literal, TRUE))
        return reasons

    def _superseded(self) -> dict[int, Reasons]:
        """Only the steps over neighbours in `po-loc`: the closure around them adds the rest."""
        sources = self.sources
        reasons: dict[int, Reasons] = defaultdict(list)
        for choices in sources.of.values():
            self.clauses.at_most(1, list(choices.values()))  # so that `-saw` below is exact
        for accesses in sources.accesses.values():
            for thread in {self.trace.thread[event] for event in bits(accesses)}:
                for event, read in pairwise(bits(accesses & self.by_thread[thread])):
                    saw = {event: TRUE} if self.trace.kind[event] & WRITE else sources.of[event]
                    for source, literal in sources.of.get(read, {}).items():
                        target = self.trace.size if source == INITIAL else source
                        reasons[event].append((target, literal, -saw.get(source, FALSE)))
        return reasons

    def _union(self, left: Pairs, right: Pairs) -> Pairs:
        reasons: dict[int, Reasons] = defaultdict(list)
        for event, targets in (*left.maybe.items(), *right.maybe.items()):
            reasons[event] += ((target, literal, TRUE) for target, literal in targets.items())
        return self._define({n: left.sure[n] | right.sure[n] for n in self.nodes}, reasons)

    def _compose(self, left: Pairs, right: Pairs) -> Pairs:
        sure: Graph = {}
        reasons: dict[int, Reasons] = {}
        unsure, count = mask_of(right.maybe), 0
        for event in self.nodes:
            self.clauses.budget.tick()
            sure[event] = reduce(or_, map(right.sure.__getitem__, bits(left.sure[event])), 0)
            reasons[event] = [
                (target, literal, TRUE)
                for middle in bits(left.sure[event] & unsure)
                for target, literal in right.maybe[middle].items()
            ] + [
                (target, first, second)
                for middle, first in left.maybe.get(event, {}).items()
                for target, second in right.of(middle)
            ]
            count += len(reasons[event])
            self.clauses.expect(count)
        return self._define(sure, reasons)

    def _close(self, body: Pairs) -> Pairs:
        clauses = self.clauses
        sure = closure(body.sure, clauses.budget)
        if not body.maybe:
            return Pairs(sure, {})
        edges = {node: body.maybe.get(node, {}) for node in self.nodes}
        possible = closure({n: sure[n] | mask_of(edges[n]) for n in self.nodes}, clauses.budget)
        steps = {n: [*edges[n].items(), *((to, TRUE) for to in cover(sure, n))] for n in self.nodes}
        unsure = {n: reach for n in self.nodes if (reach := possible[n] & ~sure[n])}
        mean_steps = sum(map(len, steps.values())) / len(steps)
        clauses.expect(int(sum(map(int.bit_count, unsure.values())) * mean_steps))
        maybe = {
            event: {target: self._related(event, target) for target in bits(reach)}
            for event, reach in unsure.items()
        }
        closed = Pairs(sure, maybe)
        for event, targets in maybe.items():
            clauses.budget.tick()
            for middle, reached in ((event, TRUE), *closed.of(event)):
                for target, literal in steps[middle]:
                    if target in targets:
                        clauses.require(-reached, -literal, targets[target])
        return closed

    def _define(self, sure: Graph, reasons: dict[int, Reasons]) -> Pairs:
        """The relation with the `sure` pairs, and each other one that has a reason that holds."""
        maybe = {}
        for event, found in reasons.items():
            self.clauses.budget.tick()
            ways: dict[int, set[tuple[int, int]]] = defaultdict(set)
            for target, first, second in found:
                if first == second == TRUE:
                    sure[event] |= 1 << target
                elif FALSE not in (first, second):
                    ways[target].add((min(first, second), max(first, second)))
            targets = [target for target in ways if not sure[event] >> target & 1]
            if targets:
                maybe[event] = {to: self._implied(event, to, ways[to]) for to in targets}
        return Pairs(sure, maybe)

    def _implied(self, event: int, target: int, ways: set[tuple[int, int]]) -> int:
        (first, second), *others = ways
        if second == TRUE and not others:
            return first
        related = self._related(event, target)
        for first, second in ways:
            self.clauses.require(-first, -second, related)
        return related

    def _related(self, event: int, target: int) -> int:
        named = INITIAL if target == self.trace.size else target
        return self.clauses.variable("a relation leads from {} to {}", event, named)


def _ending_in(pairs: Pairs, kept: int) -> Pairs:
    maybe = {
        event: {target: literal for target, literal in targets.items() if kept >> target & 1}
        for event, targets in pairs.maybe.items()
    }
    return Pairs({event: targets & kept for event, targets in pairs.sure.items()}, maybe)

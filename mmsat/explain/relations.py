"""The pairs of a model's relations on a small trace, and the path behind each pair."""

from functools import reduce
from operator import or_

from mmsat.buffers import to_list
from mmsat.explain.facts import Facts, bits
from mmsat.explain.proof import NOBODY, Hop
from mmsat.kinds import ACCESS, WRITE
from mmsat.model.relations import At, Closure, Path, Relation, Step, Union

Rows = list[int]
"""For each event, and last for `INITIAL`, the mask of the events that it is related to."""


def close(rows: Rows) -> Rows:
    """The transitive closure."""
    closed = list(rows)
    for middle in range(len(closed)):
        onward, bit = closed[middle], 1 << middle
        if onward:
            closed = [row | onward if row & bit else row for row in closed]
    return closed


class Relations:
    """Relations as the thread of `thread_of` sees them, given the sources chosen so far."""

    def __init__(self, facts: Facts, sources: dict[int, int], thread_of: int) -> None:
        self.facts = facts
        self.sources = dict(sources)
        self.thread_of = thread_of
        self._known: dict[Relation, Rows] = {}

    def rows(self, relation: Relation) -> Rows:
        if relation not in self._known:
            self._known[relation] = self._evaluate(relation)
        return self._known[relation]

    def path(self, relation: Relation, before: int, after: int) -> tuple[Hop, ...]:
        """A short path that puts this pair in `relation`."""
        match relation:
            case At():
                return ()
            case Union(branches):
                fitting = (each for each in branches if self._holds(each, before, after))
                return min((self.path(each, before, after) for each in fitting), key=len)
            case Path(parts):
                head, tail = _split(parts)
                middles = self.facts.events(self.rows(head)[before])
                middle = next(each for each in middles if self._holds(tail, each, after))
                return self.path(head, before, middle) + self.path(tail, middle, after)
            case Closure(body):
                return self._repeat(body, before, after)
            case Step():
                return (Hop(relation, before, after, self._through(relation, before, after)),)
        raise AssertionError(relation)

    def _holds(self, relation: Relation, before: int, after: int) -> bool:
        return bool(self.rows(relation)[before] & self.facts.bit(after))

    def _repeat(self, body: Relation, before: int, after: int) -> tuple[Hop, ...]:
        came_from: dict[int, int] = {}
        queue = [before]
        for event in queue:
            for onward in self.facts.events(self.rows(body)[event]):
                if onward not in came_from:
                    came_from[onward] = event
                    queue.append(onward)
            if after in came_from:
                break
        hops: tuple[Hop, ...] = ()
        while not hops or after != before:
            hops = self.path(body, came_from[after], after) + hops
            after = came_from[after]
        return hops

    def _evaluate(self, relation: Relation) -> Rows:
        match relation:
            case At(events):
                inside = self.facts.within(events, self.thread_of)
                return [inside & 1 << event for event in range(self.facts.size + 1)]
            case Union(branches):
                return [reduce(or_, rows) for rows in zip(*map(self.rows, branches), strict=True)]
            case Path(parts):
                head, tail = map(self.rows, _split(parts))
                return [reduce(or_, (tail[middle] for middle in bits(row)), 0) for row in head]
            case Closure(body):
                return close(self.rows(body))
            case Step():
                return [*(self._step(relation, event) for event in range(self.facts.size)), 0]
        raise AssertionError(relation)

    def _step(self, step: Step, event: int) -> int:
        facts = self.facts
        match step:
            case Step.PO:
                return facts.later(event)
            case Step.PO_LOC:
                here = facts.at_location[facts.location[event]] & (facts.reads | facts.writes)
                return facts.later(event) & here if facts.kind[event] & ACCESS else 0
            case Step.RF:
                return sum(1 << read for read, source in self.sources.items() if source == event)
            case Step.RT:
                return self._begun_after(event)
            case Step.PO_RT:
                begun = facts.later(event) & self._begun_after(event)
                return facts.later(event) & -(begun & -begun)
            case Step.SUPERSEDED:
                return sum(map(facts.bit, self._superseding(event)))
        raise AssertionError(step)

    def _through(self, step: Step, before: int, after: int) -> int:
        if step is Step.SUPERSEDED:
            return self._superseding(before)[after]
        if step is Step.PO_RT:
            begun = self.facts.later(before) & self._begun_after(before)
            return after if begun >> after & 1 else next(bits(begun))
        return NOBODY

    def _begun_after(self, event: int) -> int:
        trace = self.facts.trace
        if not len(trace.begin):
            return 0
        end = trace.end[event]
        return sum(1 << other for other, begin in enumerate(to_list(trace.begin)) if end < begin)

    def _superseding(self, event: int) -> dict[int, int]:
        """The other writes that the thread reads after `event`, each with a read of it."""
        saw = event if self.facts.kind[event] & WRITE else self.sources.get(event)
        reads = (read for read in bits(self._step(Step.PO_LOC, event)) if read in self.sources)
        return {
            self.sources[read]: read
            for read in reads
            if saw is not None and self.sources[read] != saw
        }


def _split(parts: tuple[Relation, ...]) -> tuple[Relation, Relation]:
    return parts[0], Path(parts[1:]) if len(parts) > 2 else parts[1]

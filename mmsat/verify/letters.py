"""Works out the steps between a path's events that only the linear form of axioms has."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from mmsat.kinds import ACCESS, INITIAL, READ, WRITE, Dependency
from mmsat.model.relations import Along, Relation, Runs, Step
from mmsat.trace import Trace
from mmsat.verify.matching import Extra, Extras

_DEPENDENCIES = {
    Dependency.ADDR: Step.ADDR,
    Dependency.DATA: Step.DATA,
    Dependency.CTRL: Step.BRANCH,
    Dependency.RMW: Step.RMW,
}


class Assumptions:
    """What follows from a lemma's `sources` and `orders`, which the caller has checked."""

    def __init__(
        self, trace: Trace, sources: dict[int, int], orders: Sequence[tuple[int, int]]
    ) -> None:
        self.trace = trace
        self.sources = sources
        self.orders = set(orders)
        self.places: dict[int, tuple[int, int]] = {}

    def extras(self, path: tuple[int, ...], terms: list[Relation]) -> Extras:
        trace, lines = self.trace, [term for term in terms if isinstance(term, Along)]
        return tuple(
            Extra(
                frozenset(self._steps(first, second, lines)),
                trace.location[second] if trace.kind[second] & ACCESS else None,
            )
            for first, second in zip((INITIAL, *path), path, strict=False)
        )

    def _steps(self, first: int, second: int, lines: list[Along]) -> Iterator[Relation]:
        """Those that have this pair. `foreign` is here if it has `second`, whatever `first` is."""
        trace = self.trace
        source = self._source(second)
        if source is not None and source != INITIAL:
            is_foreign = trace.thread[source] != trace.thread[second]
            yield from [Step.FOREIGN] * is_foreign
            yield from [Step.RFE if is_foreign else Step.RFI] * (source == first)
        if first == INITIAL:
            return
        events = trace.dependency_event
        for row in range(bisect_left(events, second), bisect_right(events, second)):
            if trace.dependency_read[row] == first:
                yield _DEPENDENCIES[Dependency(trace.dependency[row])]
        if trace.kind[second] & WRITE and self._share_location(first, second):
            seen = first if trace.kind[first] & WRITE else self._source(first)
            if seen is not None and self._is_older(seen, second):
                yield from [Step.CO] * (seen == first)
                yield from [Step.FR] * bool(trace.kind[first] & READ)
        yield from (line for line in lines if self._is_along(line, first, second))

    def _source(self, event: int) -> int | None:
        return self.sources.get(event) if self.trace.kind[event] & READ else None

    def _share_location(self, first: int, second: int) -> bool:
        trace = self.trace
        accesses = trace.kind[first] & ACCESS and trace.kind[second] & ACCESS
        return bool(accesses) and trace.location[first] == trace.location[second]

    def _is_older(self, write: int, other: int) -> bool:
        """Nothing comes between an update and its source, so their chain moves as one."""
        (root, depth), (other_root, other_depth) = self._place(write), self._place(other)
        if root == other_root:
            return depth < other_depth
        return root == INITIAL or (root, other_root) in self.orders

    def _place(self, write: int) -> tuple[int, int]:
        """The first write of its chain of updates, and how far it is from there."""
        if write not in self.places:
            root, depth = write, 0
            while root in self.sources and depth <= len(self.sources):  # a loop is impossible
                root, depth = self.sources[root], depth + 1
            self.places[write] = root, depth
        return self.places[write]

    def _is_along(self, line: Along, first: int, second: int) -> bool:
        trace = self.trace
        local = line.step is Step.PO_LOC
        if trace.thread[first] != trace.thread[second] or first >= second:
            return False
        if local and not self._share_location(first, second):
            return False
        passed = [
            event
            for event in range(first + 1, second + 1)
            if trace.thread[event] == trace.thread[first]
            and (not local or self._share_location(first, event))
        ]
        if any(not line.through >> trace.sort[event] & 1 for event in passed[:-1]):
            return False
        if line.runs is Runs.SOURCE:
            source = self._source(first)
            return source is not None and any(self._source(e) not in (None, source) for e in passed)
        return line.runs is Runs.NONE or not all(self._share_location(first, e) for e in passed)

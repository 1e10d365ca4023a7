"""Runs a program on an execution, of which any part may be left open."""

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.errors import UndecidedError
from mmsat.kinds import ACCESS, INITIAL, NONE, UNCERTAIN, Dependency
from mmsat.sorts import INITIAL_WRITE
from mmsat.trace.columns import Trace
from mmsat.verify.axioms.matrices import Matrices
from mmsat.verify.axioms.program import (
    ABSORB,
    ADDR,
    BRANCH,
    CLEAR,
    CLOSE,
    COMPOSE,
    DATA,
    DOMAIN,
    INT,
    INTERSECT,
    INVERT,
    LATER,
    LOC,
    MULTIPLY,
    ORDERED,
    POSSIBLE_SOURCES,
    REPEAT,
    RMW,
    RT,
    SET,
    SI,
    STEP,
    SUBTRACT,
    SURE_SOURCES,
    UNITE,
    UPPER,
    Program,
)
from mmsat.verify.flaw import FlawError

MAX_EVENTS = 6_000  # a matrix then takes 4.5 MB, and an operation up to a second

_SLOW_ENOUGH_TO_TIME = 128  # events
_ABSENT, _POSSIBLE, _CERTAIN = range(3)
_DEPENDENCIES = {
    ADDR: Dependency.ADDR,
    DATA: Dependency.DATA,
    BRANCH: Dependency.CTRL,
    RMW: Dependency.RMW,
}


class Bounds:
    """For each execution: `begin`, say what is known of `rf` and `co`, `run`, and ask.

    The universe is the trace's events, and then an initial write for each location they access.
    """

    def __init__(self, trace: Trace, program: Program, budget: Budget) -> None:
        if trace.size > MAX_EVENTS:
            raise UndecidedError(
                f"axioms are checked pair by pair on at most {MAX_EVENTS:,} events, "
                f"and this trace has {trace.size:,}"
            )
        self.trace = trace
        self.budget = budget
        self.code, self.varying, count, self.axioms, self.results = program
        self.initial_write = buffers.ints(self.trace.location_count, NONE)
        self.location = buffers.ints(2 * self.trace.size, NONE)
        self.size = self.trace.size
        for event in range(self.trace.size):
            if self.trace.kind[event] & ACCESS:
                self._add_access(event, self.trace.location[event])
        self.presence = buffers.octets(self.size)
        self.settled: tuple[tuple[int, ...], tuple[int, ...]] | None = None
        self.matrices = Matrices(count, self.size)

    def begin(self, present: tuple[int, ...], omitted: tuple[int, ...]) -> None:
        """Of the uncertain events, these happened and those did not. Nothing else is known yet."""
        if (present, omitted) != self.settled:
            for event in range(self.size):
                is_open = event < self.trace.size and self.trace.kind[event] & UNCERTAIN != 0
                self.presence[event] = _POSSIBLE if is_open else _CERTAIN
            for event in present:
                self.presence[event] = _CERTAIN
            for event in omitted:
                self.presence[event] = _ABSENT
            self.settled = None  # if time runs out
            self._run(0, self.varying)
            self.settled = present, omitted
        self.matrices.clear(SURE_SOURCES)
        self.matrices.clear(POSSIBLE_SOURCES)
        self.matrices.clear(ORDERED)

    def add_source(self, source: int, read: int, is_sure: bool) -> None:
        """`read` may have this source. It is sure to, if it happened and may have no other."""
        write = self.initial_write[self.location[read]] if source == INITIAL else source
        self.matrices.add(POSSIBLE_SOURCES, write, read)
        if is_sure:
            self.matrices.add(SURE_SOURCES, write, read)

    def add_order(self, earlier: int, later: int) -> None:
        """Two writes that happened, to one location."""
        self.matrices.add(ORDERED, earlier, later)

    def run(self) -> None:
        self._run(self.varying, len(self.code) // 4)

    def fails(self, number: int) -> bool:
        """Whether the program's axiom of this number fails, however the rest turns out."""
        offends = self.matrices.first_pair(self.results[number]) is not None
        return offends != bool(self.axioms[number].negated)

    def offence(self, number: int) -> tuple[int, ...]:
        """A pair that fails the axiom's test, or nothing. For `acyclic`, an edge of a cycle."""
        pair = self.matrices.first_pair(self.results[number]) or ()
        return tuple([event if event < self.trace.size else INITIAL for event in pair])

    def _add_access(self, event: int, location: int) -> None:
        self.location[event] = location
        if self.initial_write[location] == NONE:
            self.initial_write[location] = self.size
            self.location[self.size] = location
            self.size += 1

    def _run(self, at: int, end: int) -> None:
        matrices, grew = self.matrices, False
        while at < end:
            operation, into = self.code[4 * at], self.code[4 * at + 1]
            left, right = self.code[4 * at + 2], self.code[4 * at + 3]
            at += 1
            if self.size >= _SLOW_ENOUGH_TO_TIME:
                self.budget.tick()
            if operation == UNITE:
                matrices.unite(into, left, right)
            elif operation == INTERSECT:
                matrices.intersect(into, left, right)
            elif operation == SUBTRACT:
                matrices.subtract(into, left, right)
            elif operation == COMPOSE:
                matrices.compose(into, left, right)
            elif operation == MULTIPLY:
                matrices.multiply(into, left, right)
            elif operation == CLOSE:
                matrices.close(into, left)
            elif operation == INVERT:
                matrices.invert(into, left)
            elif operation == DOMAIN:
                matrices.domain(into, left)
            elif operation == ABSORB:
                grew |= matrices.absorb(into, left)
            elif operation == CLEAR:
                matrices.clear(into)
            elif operation == REPEAT:
                at, grew = at - 1 - left if grew else at, False
            elif operation == SET:
                self._load_set(into, left, right)
            elif operation == STEP:
                self._load_step(into, left)
            else:
                raise FlawError(f"there is no operation {operation}")

    def _load_set(self, into: int, sorts: int, bound: int) -> None:
        self.matrices.clear(into)
        least = _POSSIBLE if bound == UPPER else _CERTAIN
        for event in range(self.size):
            sort = self.trace.sort[event] if event < self.trace.size else INITIAL_WRITE
            if sorts >> sort & 1 and self.presence[event] >= least:
                self.matrices.add(into, event, event)

    def _load_step(self, into: int, step: int) -> None:
        trace = self.trace
        self.matrices.clear(into)
        if step in _DEPENDENCIES:
            dependency = _DEPENDENCIES[step]
            for row in range(len(trace.dependency)):
                if trace.dependency[row] == dependency:
                    self.matrices.add(into, trace.dependency_read[row], trace.dependency_event[row])
            return
        size = self.size if step in (LOC, SI) else trace.size
        for first in range(size):
            for second in range(size):
                if self._relates(step, first, second):
                    self.matrices.add(into, first, second)

    def _relates(self, step: int, first: int, second: int) -> bool:
        if step == LOC:
            return self.location[first] == self.location[second] != NONE
        if step == SI:
            return self.location[first] != NONE and self._group(first) == self._group(second)
        if step == RT:
            return len(self.trace.begin) > 0 and self.trace.end[first] < self.trace.begin[second]
        same_thread = self.trace.thread[first] == self.trace.thread[second]
        return same_thread and (step == INT or (step == LATER and first < second))

    def _group(self, event: int) -> int:
        return self.trace.group[event] if event < len(self.trace.group) else event

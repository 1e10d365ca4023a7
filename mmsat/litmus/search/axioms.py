"""Judges choices by bounds on a model's axioms, and completes them by backtracking."""

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.evidence import Witness
from mmsat.kinds import NO_SOURCE, NONE
from mmsat.litmus.search.judge import Judge
from mmsat.litmus.skeleton import Skeleton
from mmsat.model.relations import Step
from mmsat.model.syntax import Model
from mmsat.relations.dense.bounds import Bounds
from mmsat.relations.dense.execution import PartialExecution
from mmsat.relations.dense.propagation import propagate
from mmsat.verify.axioms.witness import AxiomCheck
from mmsat.verify.flaw import FlawError

# Dead ends in one completion, after which propagating at each step costs less than it saves.
PATIENCE = 24


class _Shared:
    """What all the judges of one skeleton have in common."""

    def __init__(self, skeleton: Skeleton, model: Model, root: Bounds) -> None:
        self.skeleton = skeleton
        self.model = model
        self.writes = skeleton.writes
        self.co = root.gate(Step.CO)
        self.reads = [choice for choice in skeleton.choices.values() if choice.read != NONE]
        # Neighbours come first, as their order often settles the rest.
        self.rivals = [
            (writes[first], writes[first + distance])
            for writes in skeleton.writes
            for distance in range(1, len(writes))
            for first in range(len(writes) - distance)
        ]
        self.verifier: AxiomCheck | None = None


class AxiomJudge(Judge):
    shared: _Shared
    bounds: Bounds

    def reading(self, read: int, source: int) -> Judge | None:
        execution = self.bounds.execution
        if not execution.candidates.has(read, execution.nodes.of_source(read, source)):
            return None
        if execution.source(read) != NONE:
            return self
        return _judge(self.shared, self.bounds.under(execution.choosing(read, source)))

    def ending(self, location: int, write: int) -> Judge | None:
        execution, known = self.bounds.execution, self.bounds.value(self.shared.co, False)
        for rival in self.shared.writes[location]:
            if known.has(write, rival):
                return None
            if rival != write and not known.has(rival, write):
                execution = execution.ordering(rival, write)
        if execution is self.bounds.execution:
            return self
        return _judge(self.shared, self.bounds.under(execution))

    def objects(self) -> bool:
        return self.bounds.failing() is not None

    def witness(self) -> Witness | None:
        pending, dead_ends = [self.bounds], 0
        while pending:
            self.bounds.budget.tick()
            bounds = pending.pop() if dead_ends <= PATIENCE else propagate(pending.pop())
            if bounds is None or bounds.failing() is not None:
                dead_ends += 1
            elif not self._split(bounds, pending):
                return self._witness_of(bounds)
        return None

    def flaw(self, witness: Witness) -> str | None:
        shared = self.shared
        if shared.verifier is None:
            shared.verifier = AxiomCheck(shared.skeleton.trace, shared.model, self.bounds.budget)
        try:
            shared.verifier.check(witness)
        except FlawError as flaw:
            return str(flaw)
        return None

    def _split(self, bounds: Bounds, pending: list[Bounds]) -> bool:
        """Push the cases of an open choice, the likeliest last, if there is one.

        Writes are ordered first. No value waits for the reads that are left, and after that they
        seldom lack a source.
        """
        execution, known = bounds.execution, bounds.value(self.shared.co, False)
        for earlier, later in self.shared.rivals:
            if not known.has(earlier, later) and not known.has(later, earlier):
                pending.append(bounds.under(execution.ordering(later, earlier)))
                pending.append(bounds.under(execution.ordering(earlier, later)))
                return True
        if not execution.has_open_sources:
            return False
        for read, _, writes in self.shared.reads:
            if execution.source(read) == NONE:
                for write in reversed(writes):
                    if execution.candidates.has(read, execution.nodes.of_source(read, write)):
                        pending.append(bounds.under(execution.choosing(read, write)))
                break
        return True

    def _witness_of(self, bounds: Bounds) -> Witness:
        execution, known = bounds.execution, bounds.value(self.shared.co, False)
        size = execution.nodes.trace.size
        sources, order, start = buffers.ints(size, NO_SOURCE), buffers.ints(size, 0), 0
        for read, _, _ in self.shared.reads:
            sources[read] = execution.nodes.event(execution.source(read))
        for writes in self.shared.writes:
            for write in writes:
                place = start
                for rival in writes:
                    place += known.has(rival, write)
                order[place] = write
            start += len(writes)
        return Witness(sources, [order[:start]])


def _judge(shared: _Shared, bounds: Bounds) -> AxiomJudge:
    made = AxiomJudge.__new__(AxiomJudge)
    made.shared, made.bounds = shared, bounds
    return made


def judge(skeleton: Skeleton, model: Model, budget: Budget) -> Judge:
    root = Bounds(model, PartialExecution(skeleton.trace, model), budget)
    return _judge(_Shared(skeleton, model, root), root)

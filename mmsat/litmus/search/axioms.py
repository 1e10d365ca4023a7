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

# Dead ends after which propagating at each step costs less than it saves.
PATIENCE = 24


class _Shared:
    """What all the judges of one skeleton have in common."""

    def __init__(self, skeleton: Skeleton, model: Model, root: Bounds) -> None:
        self.skeleton = skeleton
        self.model = model
        self.writes = skeleton.writes
        self.co = root.gate(Step.CO)
        self.sources = skeleton.sources()
        # Neighbours come first, as their order often settles the rest.
        self.rivals = [
            (writes[first], writes[first + distance])
            for writes in skeleton.writes
            for distance in range(1, len(writes))
            for first in range(len(writes) - distance)
        ]
        self.dead_ends = 0  # that propagation might have spared
        self.verifier: AxiomCheck | None = None


class AxiomJudge(Judge):
    """It objects just if it finds no completion, so the search enters no branch in vain.

    A completion is handed on to the choice that agrees with it, so an outcome needs only one.
    """

    shared: _Shared
    bounds: Bounds
    completion: Bounds | None
    narrowed: tuple[int, ...]  # the reads that have a value, and several writes of it

    def reading(self, read: int, sources: list[int]) -> Judge | None:
        execution = self.bounds.execution
        candidates = execution.candidates.copy()
        candidates.clear_row(read)
        for source in sources:
            if execution.candidates.has(read, execution.nodes.of_source(read, source)):
                candidates.add(read, execution.nodes.of_source(read, source))
        if candidates.next_in_row(read, 0) == NONE:
            return None
        if candidates.equals(execution.candidates):
            return self
        made = self._under(execution.with_candidates(candidates))
        if len(sources) > 1:
            made.narrowed = (*self.narrowed, read)
        if self.completion is not None and candidates.has(
            read, self.completion.execution.source(read)
        ):
            made.completion = self.completion
        return made

    def ending(self, location: int, write: int) -> Judge | None:
        execution, completion, co = self.bounds.execution, self.completion, self.shared.co
        known = self.bounds.value(co, False)
        for rival in self.shared.writes[location]:
            if known.has(write, rival):
                return None
            if rival != write and not known.has(rival, write):
                execution = execution.ordering(rival, write)
                if completion is not None and completion.value(co, False).has(write, rival):
                    completion = None
        if execution is self.bounds.execution:
            return self
        made = self._under(execution)
        made.completion = completion
        return made

    def objects(self) -> bool:
        if self.completion is None:
            self.completion = self._complete()
        if self.completion is not None and self.shared.dead_ends > PATIENCE:
            self.bounds = propagate(self.bounds) or self.bounds  # for the choices to come
        return self.completion is None

    def witness(self) -> Witness | None:
        completion = self.completion or self._complete()
        return None if completion is None else self._witness_of(completion)

    def flaw(self, witness: Witness) -> str | None:
        shared = self.shared
        if shared.verifier is None:
            shared.verifier = AxiomCheck(shared.skeleton.trace, shared.model, self.bounds.budget)
        try:
            shared.verifier.check(witness)
        except FlawError as flaw:
            return str(flaw)
        return None

    def _under(self, execution: PartialExecution) -> "AxiomJudge":
        return _judge(self.shared, self.bounds.under(execution), self.narrowed)

    def _complete(self) -> Bounds | None:
        pending, dead_ends = [self.bounds], 0
        while pending:
            self.bounds.budget.tick()
            bounds = pending.pop() if dead_ends <= PATIENCE else propagate(pending.pop())
            if bounds is None or bounds.failing() is not None:
                dead_ends += 1
            elif not self._split(bounds, pending):
                return bounds
        self.shared.dead_ends += dead_ends - 1
        return None

    def _split(self, bounds: Bounds, pending: list[Bounds]) -> bool:
        """Push the cases of an open choice, the likeliest last, if there is one.

        Writes are ordered before the reads that may return anything, which seldom fail then.
        """
        execution, known = bounds.execution, bounds.value(self.shared.co, False)
        for read in self.narrowed:
            if self._split_sources(bounds, read, pending):
                return True
        for earlier, later in self.shared.rivals:
            if not known.has(earlier, later) and not known.has(later, earlier):
                pending.append(bounds.under(execution.ordering(later, earlier)))
                pending.append(bounds.under(execution.ordering(earlier, later)))
                return True
        for read in self.shared.sources:  # noqa: SIM110
            if self._split_sources(bounds, read, pending):
                return True
        return False

    def _split_sources(self, bounds: Bounds, read: int, pending: list[Bounds]) -> bool:
        execution = bounds.execution
        if execution.source(read) != NONE:
            return False
        for write in reversed(self.shared.sources[read]):
            if execution.candidates.has(read, execution.nodes.of_source(read, write)):
                pending.append(bounds.under(execution.choosing(read, write)))
        return True

    def _witness_of(self, bounds: Bounds) -> Witness:
        execution, known = bounds.execution, bounds.value(self.shared.co, False)
        size = execution.nodes.trace.size
        sources, order, start = buffers.ints(size, NO_SOURCE), buffers.ints(size, 0), 0
        for read in self.shared.sources:
            sources[read] = execution.nodes.event(execution.source(read))
        for writes in self.shared.writes:
            for write in writes:
                place = start
                for rival in writes:
                    place += known.has(rival, write)
                order[place] = write
            start += len(writes)
        return Witness(sources, [order[:start]])


def _judge(shared: _Shared, bounds: Bounds, narrowed: tuple[int, ...]) -> AxiomJudge:
    made = AxiomJudge.__new__(AxiomJudge)
    made.shared, made.bounds, made.narrowed, made.completion = shared, bounds, narrowed, None
    return made


def judge(skeleton: Skeleton, model: Model, budget: Budget) -> Judge:
    root = Bounds(model, PartialExecution(skeleton.trace, model), budget)
    return _judge(_Shared(skeleton, model, root), root, ())

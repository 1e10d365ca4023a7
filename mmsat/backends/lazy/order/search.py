"""Decides one view, or several that must agree, by running the scheduler against the SAT solver."""

import cython

from mmsat.backends.lazy.order.codes import DONE, PAUSED, REFUTED, REPAIRED, SLOW, STUCK, TANGLED
from mmsat.backends.lazy.order.lemmas import Lemmas
from mmsat.backends.lazy.order.reassign import Reassignment, with_reasons
from mmsat.backends.lazy.order.scheduler import Scheduler
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.errors import TangledError
from mmsat.evidence import Lemma
from mmsat.kinds import NONE
from mmsat.model.syntax import View
from mmsat.relations.sparse.reservations import Reservations

_STEPS_PER_REPAIR = 2000  # what a call of the solver costs
_STEPS_PER_CLAUSE = 100  # and each clause that it is given
_NODES_ON_CREDIT = 20_000  # so that one early stumble does not end a search


class Search:
    """One attempt, from one guess."""

    def __init__(
        self,
        scheduler: Scheduler,
        views: list[View],
        reservations: Reservations | None,
        solver: str,
    ) -> None:
        """`views` are those of the scheduler's schedules."""
        self.reservations = reservations
        self.scheduler = scheduler
        self.views = views
        self.solver = solver
        self.failed: Reassignment | None = None

    def run(self, patience: int, budget: Budget) -> int:
        """DONE, REFUTED, or SLOW once it has taken over `patience` steps for each node placed."""
        scheduler = self.scheduler
        while (ending := self._advance(budget)) == PAUSED:
            budget.tick(
                scheduler.first_schedule.trail.size / (scheduler.first_schedule.graph.size + 1.0)
            )
            if self.steps_per_node(scheduler.trace.size // 32 + _NODES_ON_CREDIT) >= patience:
                ending = SLOW
                break
        if scheduler.formula.clause_count():
            budget.variables += scheduler.formula.variable_count()
            budget.clauses += scheduler.formula.clause_count()
        if ending == TANGLED:
            raise TangledError
        return ending

    def _advance(self, budget: Budget) -> int:
        scheduler = self.scheduler
        with cython.nogil:
            ending = scheduler.advance()
        if ending == DONE and not scheduler.first_schedule.graph.bare:
            ending = self._end_with_finals()
        if ending != STUCK:
            return ending
        repair = Reassignment(scheduler.formula)
        if not repair.run(self.solver, budget):
            self.failed = repair
            return REFUTED
        scheduler.steps += _STEPS_PER_REPAIR + _STEPS_PER_CLAUSE * len(repair.clauses)
        return PAUSED

    def _end_with_finals(self) -> int:
        """After the last goal, demand a better last block wherever the final value is wrong."""
        scheduler, blocks = self.scheduler, self.scheduler.blocks
        graph = scheduler.first_schedule.graph
        ending = DONE
        for location, writes in blocks.final_writes.items():
            last = scheduler.first_schedule.current[location]
            if last >= scheduler.trace.size or last in writes:
                continue
            scheduler.analysis.cycles.add_final(blocks.head[last])
            for write in writes:
                later = blocks.successor[write]
                if later == NONE and len(graph.next_write):
                    later = graph.next_write[write]
                if later == NONE and blocks.starts_block(blocks.head[write]):
                    scheduler.formula.deny(blocks.head[write], blocks.head[last])
            ending = scheduler.formula.close_clause()
            if ending != REPAIRED:
                return ending
        return DONE if ending == DONE else PAUSED

    def steps_per_node(self, credit: int) -> int:
        """The work so far for each node that is placed, as if `credit` more were."""
        placed = 0
        for schedule in self.scheduler.schedules:
            placed += schedule.trail.size + credit + 1
        return self.scheduler.steps // placed

    def orders(self) -> dict[View, Ints]:
        """After a run that is done."""
        orders = {}
        for schedule in self.scheduler.schedules:
            orders[self.views[schedule.number]] = schedule.events()
        return orders

    def suspects(self) -> list[int]:
        """After a refutation, the events on the cycles that prove it."""
        return self._restated().suspects()

    def lemmas(self) -> list[Lemma]:
        return self._restated().lemmas

    def _restated(self) -> Lemmas:
        scheduler = self.scheduler
        clauses = [scheduler.formula.clause_count() - 1]
        if self.failed is not None:
            clauses = self.failed.core(self.solver)
        restated = Lemmas(scheduler.blocks, self.reservations)
        for clause in with_reasons(scheduler.formula, clauses):
            number = max(scheduler.analysis.cycles.schedules.items[clause], 0)
            schedule = scheduler.schedules[number]
            restated.add_clause(
                scheduler.analysis.cycles, clause, schedule.graph, self.views[number]
            )
        return restated

"""Decides one view, or several that must agree, by running the scheduler against the SAT solver."""

import cython

from mmsat.backends.lazy.codes import DONE, PAUSED, REFUTED, STUCK
from mmsat.backends.lazy.lane import Lane
from mmsat.backends.lazy.repair import Repair, with_reasons
from mmsat.backends.lazy.scheduler import Scheduler
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.errors import UndecidedError
from mmsat.trace import Trace
from mmsat.views.blocks import Blocks
from mmsat.views.graph import Graph


class TangledError(UndecidedError):
    """The relation has a cycle that passes no member of the view."""


class Search:
    """`views` holds the graph and the thread of each view."""

    def __init__(
        self, trace: Trace, blocks: Blocks, views: list[tuple[Graph, int]], goals: Ints, solver: str
    ) -> None:
        self.solver = solver
        self.scheduler = Scheduler(trace, blocks, goals)
        self.lanes = [Lane(trace, graph, thread, self.scheduler.order) for graph, thread in views]
        self.scheduler.start(self.lanes)
        self.failed_repair: Repair | None = None

    def run(self, budget: Budget) -> list[Ints] | None:
        """An order for each view, or None if there are no such orders."""
        ending = self._schedule(budget)
        while ending == STUCK:
            repair = Repair(self.scheduler.formula)
            if not repair.run(self.solver, budget):
                self.failed_repair = repair
                break
            ending = self._schedule(budget)
        if self.scheduler.formula.clause_count():
            budget.variables += self.scheduler.formula.variable_count()
            budget.clauses += self.scheduler.formula.clause_count()
        if ending == DONE:
            return [lane.events() for lane in self.lanes]
        if ending == STUCK or ending == REFUTED:
            return None
        raise TangledError("the model's relation has a cycle outside a view")

    def _schedule(self, budget: Budget) -> int:
        scheduler = self.scheduler
        while True:
            with cython.nogil:
                ending = scheduler.advance()
            if ending == DONE:
                ending = scheduler.end_with_finals()
            if ending != PAUSED:
                return ending
            budget.tick(scheduler.goal / float(len(scheduler.goals) + scheduler.trace.size))

    def suspects(self) -> list[int]:
        """After a run that failed, the events on the cycles that prove it."""
        return self._suspects()

    def _suspects(self) -> list[int]:
        formula = self.scheduler.formula
        clauses = [formula.clause_count() - 1]
        if self.failed_repair is not None:
            clauses = self.failed_repair.core(self.solver)
        graphs = [lane.graph for lane in self.lanes]
        events: set[int] = set()
        for clause in with_reasons(formula, clauses):
            events |= self.scheduler.events_of(clause, graphs)
        return sorted(events)

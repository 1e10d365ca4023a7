"""Decides traces whose sources are part of the question; docs/repeated-values.md has the method."""

from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.sources.cases import by_cases
from mmsat.backends.lazy.sources.locks import refute_by_locks
from mmsat.backends.lazy.sources.meter import Meter
from mmsat.backends.lazy.sources.methods import outright, solve
from mmsat.backends.lazy.sources.problem import Answer, Problem
from mmsat.budget import Budget
from mmsat.evidence import Conflict
from mmsat.model.syntax import Model
from mmsat.trace import Trace


def decide(
    trace: Trace, model: Model, candidates: Candidates, budget: Budget, solver: str
) -> Answer:
    """For a trace in which every certain read, and every final value, has a possible source."""
    meter = Meter()
    problem = Problem(trace, model, candidates, budget, solver, meter)
    method = solve(problem)
    try:
        while True:
            budget.tick(meter.progress(next(method), trace))
    except StopIteration as stop:
        answer: Answer = stop.value
        return problem.completed(answer) if isinstance(answer, Conflict) else answer
    finally:
        method.close()


def prove(
    passes: int, trace: Trace, model: Model, candidates: Candidates, budget: Budget, solver: str
) -> Answer | None:
    """As `decide`, but by so many passes at most, and a conflict has lemmas. Queues are ignored."""
    problem = Problem(trace, model, candidates, budget, solver, Meter())
    answer = outright(problem) or refute_by_locks(problem) or by_cases(problem, passes)
    return problem.completed(answer) if isinstance(answer, Conflict) else answer

"""Decides traces whose sources are part of the question; docs/repeated-values.md has the method."""

from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.sources.cases import by_cases
from mmsat.backends.lazy.sources.locks import refute_by_locks
from mmsat.backends.lazy.sources.meter import Meter
from mmsat.backends.lazy.sources.methods import outright, solve
from mmsat.backends.lazy.sources.problem import Answer, Method, Problem
from mmsat.backends.lazy.sources.refinement import by_refinement
from mmsat.backends.lazy.sources.schedule import within
from mmsat.budget import Budget
from mmsat.evidence import Conflict
from mmsat.model.syntax import Model
from mmsat.trace import Trace


def decide(
    trace: Trace, model: Model, candidates: Candidates, budget: Budget, solver: str
) -> Answer:
    """For a trace in which every certain read, and every final value, has a possible source."""
    problem = Problem(trace, model, candidates, budget, solver, Meter())
    answer = _run(problem, solve(problem))
    assert answer is not None
    return problem.completed(answer) if isinstance(answer, Conflict) else answer


def prove(
    passes: int, trace: Trace, model: Model, candidates: Candidates, budget: Budget, solver: str
) -> Answer | None:
    """As `decide`, but by so many passes at most, and a conflict has lemmas. Queues are ignored."""
    problem = Problem(trace, model, candidates, budget, solver, Meter())
    answer = outright(problem) or refute_by_locks(problem) or by_cases(problem, passes)
    if answer is None and not trace.waits:
        answer = _run(problem, within(by_refinement(problem), 0.0, 0.0, passes))
    return problem.completed(answer) if isinstance(answer, Conflict) else answer


def _run(problem: Problem, method: Method) -> Answer | None:
    try:
        while True:
            problem.budget.tick(problem.meter.progress(next(method), problem.trace))
    except StopIteration as stop:
        answer: Answer | None = stop.value
        return answer
    finally:
        method.close()

"""The default backend: ordering variables and transitivity on demand."""

from functools import partial
from typing import TYPE_CHECKING

from mmsat.backends import Backend, find_backend
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.order.engine import order_writes
from mmsat.backends.solvers import DEFAULT_SOLVER, solver_name
from mmsat.budget import Budget
from mmsat.errors import OutOfTimeError, TangledError, UndecidedError
from mmsat.evidence import Conflict, Tally, Witness, counted
from mmsat.kinds import UNCERTAIN
from mmsat.model.forms import linear_form
from mmsat.model.syntax import Model
from mmsat.trace import Trace

if TYPE_CHECKING:
    from mmsat.backends.lazy.unknown_memory import Decide

MAX_NONLINEAR_EVENTS = 2000


def backend(solver: str | None) -> Backend:
    return partial(_decide, solver_name(solver, incremental=True))


def prove(trace: Trace, model: Model, budget: Budget, passes: int) -> Witness | Conflict | None:
    """Decide by the methods whose conflicts have lemmas, or give up after so many passes.

    Queues are ignored, so with waits only a conflict is an answer. Raises `TangledError`.
    """
    from mmsat.backends.lazy import sources

    if len(trace.unknown_initial):
        return _by_initial_values(partial(prove, model=model, budget=budget, passes=passes), trace)
    candidates = Candidates(trace)
    return _without_a_source(candidates) or sources.prove(
        passes, trace, model, candidates, budget, DEFAULT_SOLVER
    )


def _decide(solver: str, trace: Trace, model: Model, budget: Budget) -> Witness | Conflict:
    try:
        if not model.axioms:
            return _decide_views(solver, trace, model, budget)
        form = linear_form(model, trace)
        if isinstance(form, str):
            return _decide_densely(solver, trace, model, budget, form)
        answer = _decide_views(solver, trace, form, budget)
        return answer._replace(form=form) if isinstance(answer, Witness) else answer
    except TangledError:
        return find_backend(f"sat:{solver}")(trace, model, budget)


def _decide_densely(
    solver: str, trace: Trace, model: Model, budget: Budget, obstacle: str
) -> Witness | Conflict:
    why = f"{obstacle} has no graph of linear size"
    if trace.size > MAX_NONLINEAR_EVENTS:
        limit = f"so this model is decided on at most {MAX_NONLINEAR_EVENTS:,} events"
        raise UndecidedError(f"{why}, {limit}")
    try:
        return find_backend(f"sat:{solver}")(trace, model, budget)
    except OutOfTimeError:
        raise
    except UndecidedError as error:
        raise UndecidedError(f"{why}, and {error}") from error


def _decide_views(solver: str, trace: Trace, model: Model, budget: Budget) -> Witness | Conflict:
    if len(trace.unknown_initial):
        answer = _by_initial_values(
            partial(_decide_views, solver, model=model, budget=budget), trace
        )
        assert answer is not None
        return answer
    candidates = Candidates(trace)
    if conflict := _without_a_source(candidates):
        return conflict
    if candidates.open_count or trace.waits or trace.kinds & UNCERTAIN:
        from mmsat.backends.lazy import sources

        return sources.decide(trace, model, candidates, budget, solver)
    known = candidates.sources
    del candidates  # its tables are a fifth of the peak memory
    return order_writes(trace, model, known, budget, solver)


def _by_initial_values(decide: "Decide", trace: Trace) -> Witness | Conflict | None:
    from mmsat.backends.lazy.unknown_memory import by_initial_values

    return by_initial_values(decide, trace)


def _without_a_source(candidates: Candidates) -> Conflict | None:
    if candidates.unwritten >= 0:
        return counted(Tally.SOURCES, [candidates.unwritten])
    return counted(Tally.FINALS, []) if candidates.impossible_final else None

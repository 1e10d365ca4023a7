"""Decides traces whose sources are part of the question; docs/repeated-values.md has the method."""

from functools import cache, partial

from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.sources import counting, views
from mmsat.backends.lazy.sources.cases import by_cases
from mmsat.backends.lazy.sources.codes import Heuristic
from mmsat.backends.lazy.sources.eager import by_the_whole_formula
from mmsat.backends.lazy.sources.locations import location_by_location
from mmsat.backends.lazy.sources.meter import Meter
from mmsat.backends.lazy.sources.problem import Answer, Method, Problem
from mmsat.backends.lazy.sources.proposals import by_proposals
from mmsat.backends.lazy.sources.race import race
from mmsat.backends.lazy.sources.sweep import program_of
from mmsat.backends.lazy.sources.turns import view_by_view
from mmsat.budget import Budget
from mmsat.evidence import Conflict, Tally, counted
from mmsat.kinds import NONE, WOKEN
from mmsat.model.catalogue import load_model
from mmsat.model.syntax import Model, View
from mmsat.trace import Trace

_GRACE = 2e-3  # seconds
_GRACE_PER_EVENT = 1e-6  # and view
_TINY = 32  # events; up to here, trying sources is the quickest
_FEW_PASSES = 40  # of the engine; they take less than a solver does to start and to learn
_SMALL = 400  # up to here, the whole formula is quick to build
_IN_STEP, _IN_BURSTS = Heuristic(), Heuristic(switch=200)


def decide(
    trace: Trace, model: Model, candidates: Candidates, budget: Budget, solver: str
) -> Answer:
    """For a trace in which every certain read, and every final value, has a possible source."""
    problem = Problem(trace, model, candidates, budget, solver, Meter())
    method = _solve(problem)
    try:
        while True:
            budget.tick(next(method))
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
    answer = _outright(problem) or by_cases(problem, passes)
    return problem.completed(answer) if isinstance(answer, Conflict) else answer


def _outright(problem: Problem) -> Answer | None:
    """The answer, where it takes no choice of sources."""
    trace, candidates, presence = problem.trace, problem.candidates, problem.presence
    if presence.unwritten != NONE:
        return counted(Tally.SOURCES, [presence.unwritten])
    value = counting.overused_value(trace, candidates, presence.status)
    if value != NONE:
        return counting.lost_update(trace, candidates, presence.status, value)
    if not (trace.waits or presence.optional or problem.open_count):
        return problem.order(problem.known, presence.idle)
    return None


def _solve(problem: Problem) -> Method:
    trace = problem.trace
    if answer := _outright(problem):
        return answer
    if trace.size <= _TINY and not trace.waits and (answer := by_cases(problem, _FEW_PASSES)):
        return answer
    grace = _GRACE + _GRACE_PER_EVENT * trace.size * (problem.view_count + 1)
    return (yield from race(_methods(problem), grace, problem.meter))


def _methods(problem: Problem) -> list[Method]:
    """The likeliest first. A method costs nothing until it takes a step."""
    trace, model = problem.trace, problem.model
    methods = _for_one_view(problem) if model.is_one_view_of_all else _for_many_views(problem)
    if trace.location_count > 1:
        first = model.families[0].per_location
        methods.insert(0 if first else len(methods), location_by_location(problem, _solve))
    few_open = 8 * problem.open_count < trace.size and not trace.waits
    first = few_open or (trace.size <= _TINY and not model.is_one_view_of_all)
    methods.insert(0 if first else len(methods), by_proposals(problem, _solve))
    if (trace.size <= _SMALL or trace.waits) and not model.derived:
        methods.append(by_the_whole_formula(problem))
    return methods


def _for_one_view(problem: Problem) -> list[Method]:
    view = View(problem.model.families[0], NONE)
    build = cache(partial(program_of, problem, view, problem.known))
    methods = [
        views.by_the_one_view(problem, build, heuristic) for heuristic in (_IN_STEP, _IN_BURSTS)
    ]
    if problem.trace.kinds & WOKEN:
        methods.insert(1, views.by_wake_times(problem, build))
    (sequential,) = load_model("sc").families
    if view.family != sequential:
        methods.append(views.by_a_stricter_view(problem, sequential))
    return methods


def _for_many_views(problem: Problem) -> list[Method]:
    stricter = (load_model(name).families[0] for name in ("sc", "tso"))
    methods = [views.by_a_stricter_view(problem, family) for family in stricter]
    if not (problem.presence.optional or any(family.bare for family in problem.model.families)):
        methods += [view_by_view(problem, in_program_order) for in_program_order in (True, False)]
    return methods

"""The methods that get their sources from sweeps."""

from collections.abc import Callable

from mmsat.backends.lazy.sources.codes import Heuristic
from mmsat.backends.lazy.sources.problem import Method, Problem
from mmsat.backends.lazy.sources.program import Program
from mmsat.backends.lazy.sources.sweep import Stuck, program_of, sweep
from mmsat.evidence import Conflict
from mmsat.model.syntax import Family, View


def by_the_one_view(problem: Problem, build: Callable[[], Program], heuristic: Heuristic) -> Method:
    """For a model with one view of all events. Complete, unless a rule rests on the sources."""
    program = build()
    order = yield from sweep(problem, program, heuristic)
    if isinstance(order, Conflict | Stuck):
        return order if isinstance(order, Conflict) else None
    (family,) = problem.model.families
    witness = problem.witness_of(order, family.forwarding)
    if program.chains.exact and not (family.rests_on_sources or problem.model.reserving):
        return witness
    return problem.confirm(witness)


def by_wake_times(problem: Problem, build: Callable[[], Program]) -> Method:
    """The order of a long queue shows only when it empties, too late for a sweep's lookahead."""
    times = problem.outline()
    if isinstance(times, Conflict):
        return times
    return (yield from by_the_one_view(problem, build, Heuristic(switch=1, times=times)))


def by_a_stricter_view(problem: Problem, family: Family) -> Method:
    """Sources that suit one strict view of all events suit most models, and are easier to find."""
    program = program_of(problem, View(family, -1), problem.known)
    order = yield from sweep(problem, program, Heuristic())
    if isinstance(order, Conflict | Stuck):
        return None
    return problem.confirm(problem.witness_of(order, family.forwarding))

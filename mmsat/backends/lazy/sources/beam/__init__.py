"""Beam search: build one view's order from the front, keeping the most promising states."""

from mmsat.backends.lazy.order.hints import places_in
from mmsat.backends.lazy.sources.beam.search import Stuck, program_of, search
from mmsat.backends.lazy.sources.codes import WIDENING, Heuristic
from mmsat.backends.lazy.sources.problem import Method, Problem
from mmsat.buffers import Ints
from mmsat.evidence import Conflict
from mmsat.kinds import NONE
from mmsat.model.syntax import View


def freely(problem: Problem) -> Method:
    return _by(problem, WIDENING)


def in_step(problem: Problem) -> Method:
    """Expects no thread to stand still for long."""
    return _by(problem, Heuristic(patience=32))


def closely_in_step(problem: Problem) -> Method:
    """As `close_to_the_log`, where there is none."""
    return _by(problem, Heuristic(patience=32, sight=0, sudden=0.06))


def in_bursts(problem: Problem) -> Method:
    return _by(problem, Heuristic(switch=30))


def by_demand(problem: Problem) -> Method:
    """A thread that mostly runs alone needs the others only now and then, but up to its end."""
    return _by(problem, WIDENING._replace(by_demand=True, gain=0, stale=4, sight=0))


def by_the_log(problem: Problem) -> Method:
    """Takes lines well ahead of their time, which does no harm between the sections of locks."""
    return (yield from _along(problem, problem.logged_order, Heuristic()))


def close_to_the_log(problem: Problem) -> Method:
    """Where threads fit almost anywhere, one that runs ahead uses up what the others need."""
    heuristic = Heuristic(sight=0, retreat=48, late=3, early=3)
    return (yield from _along(problem, problem.logged_order, heuristic))


def by_the_outline(problem: Problem) -> Method:
    """The order of a long queue shows only when it empties, too late for the lookahead."""
    order = problem.outline()
    if isinstance(order, Conflict):
        return order
    heuristic = Heuristic(width=8, gain=16, rounds=8, retreat=8, early=0.6)
    return (yield from _along(problem, order, heuristic))


def _along(problem: Problem, hint: Ints, heuristic: Heuristic) -> Method:
    return _by(problem, heuristic._replace(times=places_in(hint, problem.trace.size)))


def _by(problem: Problem, heuristic: Heuristic) -> Method:
    """For a model with one view of all events. Complete, unless a rule rests on the sources."""
    (family,) = problem.model.families
    if family not in problem.programs:
        problem.programs[family] = program_of(problem, View(family, NONE), problem.known)
    program = problem.programs[family]
    order = yield from search(problem, program, heuristic)
    if isinstance(order, Conflict | Stuck):
        return order if isinstance(order, Conflict) else None
    is_exact = program.chains.exact and not (family.rests_on_sources or problem.model.reserving)
    return problem.witness_from(order, family.forwarding, is_exact)

"""The table of methods, in the order that they take turns."""

from collections.abc import Callable
from enum import Flag, auto
from functools import partial
from typing import NamedTuple

from mmsat.backends.lazy.sources import beam, counting, decomposition, hints, repair
from mmsat.backends.lazy.sources.cases import by_cases
from mmsat.backends.lazy.sources.eager import by_the_whole_formula
from mmsat.backends.lazy.sources.locks import by_locks
from mmsat.backends.lazy.sources.problem import Answer, Method, Problem
from mmsat.backends.lazy.sources.refinement import by_refinement
from mmsat.backends.lazy.sources.schedule import Runner, take_turns
from mmsat.backends.lazy.sources.stronger import under
from mmsat.backends.lazy.sources.turns import view_by_view
from mmsat.backends.lazy.sources.ungrouped import by_atoms
from mmsat.evidence import Tally, counted
from mmsat.kinds import NONE
from mmsat.model.relations import Step

_TINY = 32  # events; up to here, trying sources is the quickest
_FEW_PASSES = 40  # of the engine; they take less than a solver does to start and to learn
_FIRST_SECONDS, _PER_EVENT = 5e-3, 8e-6


class Trait(Flag):
    """What a problem is like."""

    ONE_VIEW = auto()  # its model has one view, of all events
    SEQUENTIAL = auto()  # that view keeps program order
    REAL_TIME = auto()  # its model keeps real time
    BARE = auto()  # its model has a family without views
    STAMPS = auto()
    TIMED = auto()  # it has stamps, or its lines are interleaved
    FEW_OPEN = auto()  # most reads have one possible source
    GROUPS = auto()
    UNSURE = auto()  # some uncertain event may not have happened
    WAITS = auto()


class Row(NamedTuple):
    """A method for the problems that have all the traits of `needs`, and none of `unless`.

    `trust` is the share of the work that it gets without showing any progress.
    """

    name: str
    method: Callable[[Problem], Method]
    needs: Trait = Trait(0)
    unless: Trait = Trait(0)
    trust: float = 0.06


def outright(problem: Problem) -> Answer | None:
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


def solve(problem: Problem) -> Method:
    trace = problem.trace
    if answer := outright(problem):
        return answer
    if trace.size <= _TINY and not trace.waits and (answer := by_cases(problem, _FEW_PASSES)):
        return answer
    traits = _traits(problem)
    rows = (row for row in METHODS if row.needs in traits and not row.unless & traits)
    runners = [Runner(row.method(problem), row.trust) for row in rows]
    return (yield from take_turns(runners, _FIRST_SECONDS + _PER_EVENT * trace.size, problem.meter))


def _traits(problem: Problem) -> Trait:
    trace, model = problem.trace, problem.model
    rules = {rule.relation for family in model.families for rule in family.rules}
    holds = {
        ONE_VIEW: model.is_one_view_of_all,
        SEQUENTIAL: model.is_one_view_of_all and Step.PO in rules,
        REAL_TIME: Step.RT in model.steps,
        BARE: any(family.bare for family in model.families),
        STAMPS: len(trace.begin),
        TIMED: len(trace.begin) or hints.is_interleaved(trace),
        FEW_OPEN: 4 * problem.open_count < trace.size,
        GROUPS: len(trace.group),
        UNSURE: problem.presence.optional or problem.presence.idle,
        WAITS: trace.waits,
    }
    return Trait(sum(trait.value for trait, value in holds.items() if value))


ONE_VIEW, SEQUENTIAL, REAL_TIME, BARE, STAMPS, TIMED, FEW_OPEN, GROUPS, UNSURE, WAITS = Trait
_NEVER_VAGUE = FEW_OPEN | TIMED | UNSURE | WAITS
_LINEARIZABLE, _SC, _TSO = (partial(under, name) for name in ("linearizable", "sc", "tso"))

METHODS = (
    Row("as logged", repair.as_logged, unless=UNSURE),
    Row("beam in real time", beam.freely, ONE_VIEW | REAL_TIME, GROUPS, trust=0.5),
    Row("repair", repair.from_the_log, ONE_VIEW | TIMED, UNSURE | WAITS, trust=0.15),
    Row("repair under sc", _SC(repair.from_the_log), TIMED, ONE_VIEW | UNSURE),
    Row("repair under tso", _TSO(repair.from_the_log), TIMED, ONE_VIEW | UNSURE),
    Row("beam under linearizable", _LINEARIZABLE(beam.freely), STAMPS, REAL_TIME | GROUPS),
    Row("threads apart", partial(decomposition.by_threads, solve), unless=REAL_TIME, trust=0.3),
    Row("refinement first", by_refinement, FEW_OPEN, WAITS),
    Row("repair of the outline", repair.from_the_outline, ONE_VIEW | FEW_OPEN, UNSURE | WAITS),
    Row("the same under sc", _SC(repair.from_the_outline), FEW_OPEN, ONE_VIEW | UNSURE),
    Row("repair of a vague outline", repair.from_the_outline, ONE_VIEW, _NEVER_VAGUE),
    Row("repair of an order of atoms", by_atoms, ONE_VIEW | GROUPS, TIMED | UNSURE | WAITS),
    Row("beam by the log", _SC(beam.by_the_log), TIMED, REAL_TIME | GROUPS),
    Row("beam by the outline", beam.by_the_outline, WAITS, GROUPS),
    Row("beam in step under sc", _SC(beam.in_step), unless=SEQUENTIAL | GROUPS),
    Row("beam in step", beam.in_step, ONE_VIEW, REAL_TIME | GROUPS),
    Row("locks", by_locks),
    Row("beam under sc", _SC(beam.freely), unless=SEQUENTIAL | GROUPS),
    Row("beam", beam.freely, ONE_VIEW, REAL_TIME | GROUPS),
    Row("beam in bursts", beam.in_bursts, ONE_VIEW, GROUPS),
    Row("beam under tso", _TSO(beam.freely), unless=ONE_VIEW | GROUPS),
    Row("beam with late writes", under("late writes", beam.freely), unless=ONE_VIEW | GROUPS),
    Row("views in turn", view_by_view, unless=ONE_VIEW | BARE | UNSURE | GROUPS, trust=0.3),
    Row("locations apart", partial(decomposition.by_locations, solve), trust=0.15),
    Row("refinement", by_refinement, unless=FEW_OPEN | WAITS, trust=0.15),
    Row("the whole formula", by_the_whole_formula, WAITS, trust=0.5),
)

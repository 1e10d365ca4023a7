"""The table of methods, in the order that they take turns."""

from collections.abc import Callable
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
from mmsat.kinds import NONE, READ
from mmsat.model.relations import Step
from mmsat.sorts import HALVES, RESERVED, UPDATES

_TINY = 32  # events; up to here, trying sources is the quickest
_FEW_PASSES = 40  # of the engine; they take less than a solver does to start and to learn
_FIRST_SECONDS, _PER_EVENT = 2e-2, 4e-5


# The traits of a problem.
ONE_VIEW = 1 << 0  # its model has one view, of all events
ORDERED = 1 << 1  # that view keeps some of program order
REAL_TIME = 1 << 2  # its model keeps real time
BARE = 1 << 3  # its model has a family without views
STAMPS = 1 << 4
TIMED = 1 << 5  # it has stamps, or its lines are interleaved
FEW_OPEN = 1 << 6  # most reads have one possible source
GROUPS = 1 << 7
MAYBE = 1 << 8  # some event may not have happened
MAYBE_READS = 1 << 9  # one of those reads; a plain write could just be put last
WAITS = 1 << 10
ATOMICS = 1 << 11  # it has read-modify-writes, as locks and lock-free structures do


class Row(NamedTuple):
    """A method for the problems that have all the traits of `needs`, and none of `unless`.

    `trust` is the share of the work that it gets without showing any progress.
    """

    name: str
    method: Callable[[Problem], Method]
    needs: int = 0
    unless: int = 0
    trust: float = 0.015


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
    runners = [Runner(row.method(problem), row.trust) for row in rows_for(problem)]
    return (yield from take_turns(runners, _FIRST_SECONDS + _PER_EVENT * trace.size, problem.meter))


def rows_for(problem: Problem) -> list[Row]:
    trace, model = problem.trace, problem.model
    unsure = problem.presence.optional + problem.presence.idle
    holds = {
        ONE_VIEW: model.is_one_view_of_all,
        ORDERED: model.is_one_view_of_all and Step.PO in model.steps,
        REAL_TIME: Step.RT in model.steps,
        BARE: any(family.bare for family in model.families),
        STAMPS: len(trace.begin),
        TIMED: len(trace.begin) or hints.is_interleaved(trace),
        FEW_OPEN: 4 * problem.open_count < trace.size,
        GROUPS: len(trace.group),
        MAYBE: unsure,
        MAYBE_READS: any(trace.kind[event] & READ for event in unsure),
        WAITS: trace.waits,
        ATOMICS: trace.sorts & (UPDATES | HALVES | RESERVED),
    }
    traits = sum(trait for trait, value in holds.items() if value)
    return [row for row in METHODS if not (row.needs & ~traits or row.unless & traits)]


_LINEARIZABLE, _SC, _TSO = (partial(under, name) for name in ("linearizable", "sc", "tso"))
_BY_LOCATIONS = partial(decomposition.by_locations, solve)

METHODS = (
    Row("as logged", repair.as_logged, unless=MAYBE_READS),
    Row("beam in real time", beam.freely, ONE_VIEW | REAL_TIME, GROUPS, trust=0.1),
    Row("beam under linearizable", _LINEARIZABLE(beam.freely), STAMPS, REAL_TIME | GROUPS),
    Row("repair under sc", _SC(repair.from_the_log), TIMED, ORDERED | MAYBE_READS),
    Row("repair", repair.from_the_log, ONE_VIEW | TIMED, MAYBE_READS | WAITS),
    Row("repair under tso", _TSO(repair.from_the_log), TIMED, ONE_VIEW | MAYBE_READS),
    Row("threads apart", partial(decomposition.by_threads, solve), unless=REAL_TIME, trust=0.05),
    Row("refinement first", by_refinement, FEW_OPEN, WAITS),
    Row("outline", repair.from_the_outline, ONE_VIEW | FEW_OPEN, MAYBE_READS | WAITS),
    Row("outline under sc", _SC(repair.from_the_outline), FEW_OPEN, ONE_VIEW | MAYBE_READS),
    Row("beam by the log", _SC(beam.by_the_log), TIMED, REAL_TIME | GROUPS),
    Row("beam close to the log", _SC(beam.close_to_the_log), TIMED, REAL_TIME | GROUPS),
    Row("beam by the outline", beam.by_the_outline, WAITS, GROUPS, trust=0.06),
    Row("beam in step", _SC(beam.in_step), unless=REAL_TIME | GROUPS, trust=0.06),
    Row("locks", by_locks),
    Row("vague outline", repair.from_the_outline, ONE_VIEW, FEW_OPEN | TIMED | MAYBE_READS | WAITS),
    Row("atoms", by_atoms, ONE_VIEW | GROUPS, TIMED | MAYBE_READS | WAITS),
    Row("beam in bursts", _SC(beam.in_bursts), unless=GROUPS, trust=0.03),
    Row("beam by demand", _SC(beam.by_demand), ATOMICS, TIMED | GROUPS, trust=0.05),
    Row("beam closely in step", _SC(beam.closely_in_step), ATOMICS, TIMED | GROUPS, trust=0.05),
    Row("beam", beam.freely, ONE_VIEW, REAL_TIME | GROUPS, trust=0.1),
    Row("beam under tso", _TSO(beam.freely), unless=ONE_VIEW | GROUPS, trust=0.03),
    Row("beam with late writes", under("late writes", beam.freely), unless=ONE_VIEW | GROUPS),
    Row("views in turn", view_by_view, unless=ONE_VIEW | BARE | MAYBE | GROUPS, trust=0.08),
    Row("locations apart", _BY_LOCATIONS, unless=ONE_VIEW, trust=0.08),
    Row("locations of one view", _BY_LOCATIONS, ONE_VIEW),
    Row("refinement", by_refinement, unless=FEW_OPEN | WAITS, trust=0.03),
    Row("the whole formula", by_the_whole_formula, WAITS, trust=0.05),
)

"""Repair: keep one order of all events, near a hint, and mend it by local search.

Its moves only ever find witnesses, so none of their shortcuts needs to be sound.
"""

from mmsat.backends.lazy.sources.alone import refute_alone
from mmsat.backends.lazy.sources.problem import Method, Problem
from mmsat.backends.lazy.sources.reading import explains
from mmsat.backends.lazy.sources.repair.frontier import Frontier
from mmsat.backends.lazy.sources.repair.precedence import Precedence
from mmsat.buffers import Ints
from mmsat.evidence import Conflict
from mmsat.relations.sparse.grouping import indices

_STALLED = 6  # searches that failed at one place
_SUSPECT = 8  # after so many, the trace is likely to be wrong there


def as_logged(problem: Problem) -> Method:
    """Tries the order of the lines, and that of the stamps, as they are."""
    trace = problem.trace
    for stamped in (False, True) if len(trace.begin) else (False,):
        order = problem.logged_order if stamped else indices(trace.size)
        if explains(problem.candidates, order) and (
            witness := problem.witness_from(order, False, problem.follows_program_order)
        ):
            return witness
        yield 0.0
    return None


def from_the_log(problem: Problem) -> Method:
    return (yield from from_a_hint(problem, problem.logged_order))


def from_the_outline(problem: Problem) -> Method:
    order = problem.outline()
    return order if isinstance(order, Conflict) else (yield from from_a_hint(problem, order))


def from_a_hint(problem: Problem, hint: Ints) -> Method:
    """For a model with one view of all events. `hint` has them all, the uncertain ones too."""
    trace, model, meter = problem.trace, problem.model, problem.meter
    (family,) = model.families
    meter.add_pass(trace.size)
    precedence = Precedence(trace, problem.links, family, problem.budget)
    if not precedence.sort(hint):
        return None
    frontier = Frontier(problem.candidates, problem.links, precedence, problem.budget)
    frontier.slots.follow(family.forwarding, model.reserving)
    work = 0
    while not frontier.advance():
        meter.add_work(3 * (frontier.work() - work))
        work = frontier.work()
        if frontier.stage == _STALLED:
            meter.note_dead_end(frontier.done(), [trace.line[slot] for slot in frontier.wrong()])
        if frontier.stage == _SUSPECT and (conflict := _refute(problem, frontier.wrong())):
            return conflict
        yield frontier.done()
    order = frontier.order()
    del frontier, precedence
    return problem.witness_from(order, family.forwarding, not family.rests_on_sources)


def _refute(problem: Problem, wrong: list[int]) -> Conflict | None:
    """The quick ways. A search that has come far keeps its turn long, so they can't wait."""
    answer = (wrong and refute_alone(problem, wrong[0])) or problem.outline()
    return answer if isinstance(answer, Conflict) else None

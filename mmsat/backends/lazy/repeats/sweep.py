"""Takes a frontier through one view, going back with a wider one from each dead end."""

from collections.abc import Callable, Generator
from functools import lru_cache, partial
from math import inf
from typing import NamedTuple

from mmsat import buffers
from mmsat.backends.lazy.repeats import subsets
from mmsat.backends.lazy.repeats.chains import Chains
from mmsat.backends.lazy.repeats.codes import Taste
from mmsat.backends.lazy.repeats.frontier import Checkpoint, Frontier
from mmsat.backends.lazy.repeats.machine import Machine
from mmsat.backends.lazy.repeats.program import Program
from mmsat.backends.lazy.repeats.question import Question
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.evidence import Conflict
from mmsat.kinds import NO_SOURCE, NONE, WRITE, Operator
from mmsat.model.syntax import Family, Step, View, steps
from mmsat.trace import Trace
from mmsat.views.blocks import Blocks
from mmsat.views.graph import Graph

FIRST_RETREAT = 64  # levels
RETREAT_GROWTH = 1.7  # each time that the width doubles
LEVELS_TO_EASE = 64  # past the farthest dead end, the width halves this often
_SHOWN = 6  # events on each side of where a search failed


class Stuck(NamedTuple):
    """A sweep gave up, near these events."""

    suspects: Callable[[], list[int]]


Sweep = Generator[float, None, Ints | Conflict | Stuck]
"""Ends in an order of the view, in that there is none, or in giving up."""


@lru_cache(maxsize=256)
def rests_on_sources(family: Family) -> bool:
    return any(steps(rule.relation) & {Step.RF, Step.SUPERSEDED} for rule in family.rules)


def program_of(question: Question, view: View, sources: Ints, location: int = NONE) -> Program:
    """The view, or its part on one location, with the reads that have `sources` held to them."""
    trace, links, budget = question.trace, question.links, question.budget
    family = view.family
    # Edges that only the sources give would tangle the chains, and the machine needs none.
    shaping = sources if rests_on_sources(family) else buffers.ints(trace.size, NO_SOURCE)
    graph = Graph(trace, links, Blocks(trace, shaping), family, budget)
    status = subsets.only_in(trace, question.presence.status, view, location)
    chains = Chains(trace, links, graph, view.thread, status, budget)
    finals = [final for final in trace.finals if location in (NONE, final.location)]
    return Program(trace, links, question.candidates, chains, sources, finals, family.forwarding)


def sweep(program: Program, taste: Taste, budget: Budget, patience: float = inf) -> Sweep:
    frontier = Frontier(Machine(program), taste, budget)
    checkpoints = [frontier.save()] if frontier.found == NONE else []
    effort = 0.0  # how many times the width has doubled
    wall = NONE
    while True:
        level = frontier.level
        width = min(int(taste.width * 2**effort), frontier.max_width)
        frontier.advance(width)
        if frontier.found != NONE:
            return frontier.machine.replay(frontier.moves(frontier.found))
        if frontier.count:
            _add_checkpoint(checkpoints, frontier.save())
            if level > wall:
                effort = max(effort - (frontier.level - level) / LEVELS_TO_EASE, 0.0)
        elif frontier.whole:
            return Conflict(partial(_around_the_failure, frontier, program.trace))
        else:
            resume = frontier.level - FIRST_RETREAT * RETREAT_GROWTH**effort
            if effort >= patience or (width == frontier.max_width and resume < 0):
                return Stuck(partial(_around_the_failure, frontier, program.trace))
            wall = max(wall, frontier.level)
            while checkpoints[1:] and not checkpoints[-1].whole and checkpoints[-1].level > resume:
                checkpoints.pop()
            frontier.restore(checkpoints[-1])
            effort += 1
        yield frontier.done()


def _add_checkpoint(checkpoints: list[Checkpoint], newest: Checkpoint) -> None:
    """The older they are, the farther apart they are kept. The last whole one always stays."""
    checkpoints.append(newest)
    for index in range(len(checkpoints) - 2, 0, -1):
        before, this, after = checkpoints[index - 1 : index + 2]
        gap, age = after.level - before.level, newest.level - after.level
        if this.whole == after.whole and 2 * gap < age:
            del checkpoints[index]
            return


def _around_the_failure(frontier: Frontier, trace: Trace) -> list[int]:
    """The last events of the order that got farthest, and those that could not follow."""
    order = Machine(frontier.machine.program).replay(frontier.moves(frontier.farthest()))
    placed = buffers.to_list(order[max(len(order) - 16 * _SHOWN, 0) :])
    recency = {trace.thread[event]: index for index, event in enumerate(placed)}
    stuck = frontier.heads(frontier.farthest())
    stuck.sort(key=lambda event: -recency.get(trace.thread[event], NONE))
    return [event for event in placed if not _is_spin(trace, event)][-_SHOWN:] + stuck[:_SHOWN]


def _is_spin(trace: Trace, event: int) -> bool:
    spelled = trace.operator[event] if len(trace.operator) else Operator.NONE
    return spelled == Operator.CMPXCHG and not trace.kind[event] & WRITE

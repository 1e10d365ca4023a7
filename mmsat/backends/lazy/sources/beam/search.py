"""Takes a frontier through one view, going back with a wider one from each dead end."""

from collections.abc import Callable, Generator
from functools import partial
from math import inf, log2
from typing import NamedTuple

from mmsat import buffers
from mmsat.backends.lazy.sources import subsets
from mmsat.backends.lazy.sources.beam.chains import Chains
from mmsat.backends.lazy.sources.beam.checkpoints import Checkpoints
from mmsat.backends.lazy.sources.beam.frontier import Frontier
from mmsat.backends.lazy.sources.beam.machine import Machine
from mmsat.backends.lazy.sources.beam.program import Program
from mmsat.backends.lazy.sources.codes import Heuristic
from mmsat.backends.lazy.sources.problem import Problem
from mmsat.buffers import Ints
from mmsat.evidence import Conflict
from mmsat.kinds import NO_SOURCE, NONE, WRITE, Operator
from mmsat.model.syntax import View
from mmsat.relations.sparse.blocks import Blocks
from mmsat.relations.sparse.graph import Graph
from mmsat.trace import Trace

SLACK_GROWTH = 1.2  # of sight and patience, each time that the width doubles
LEVELS_TO_EASE = 64  # past the farthest dead end, the width halves this often
LEVELS_TO_NARROW = 1000  # and then this often, down to one state
_SHOWN = 6  # events on each side of where a search failed


class Stuck(NamedTuple):
    """A search gave up, near these events."""

    suspects: Callable[[], list[int]]


Search = Generator[float, None, Ints | Conflict | Stuck]
"""Ends in an order of the view, in that there is none, or in giving up."""


def program_of(problem: Problem, view: View, sources: Ints, location: int = NONE) -> Program:
    """The view, or its part on one location, with the reads that have `sources` held to them."""
    trace, links, budget = problem.trace, problem.links, problem.budget
    family = view.family
    # Edges that only the sources give would tangle the chains, and the machine needs none.
    shaping = sources if family.rests_on_sources else buffers.ints(trace.size, NO_SOURCE)
    problem.meter.add_pass(trace.size)
    graph = Graph(links, Blocks(trace, shaping, shaping), family, {}, budget)
    status = subsets.only_in(trace, problem.presence.status, view, location)
    chains = Chains(trace, links, graph, view.thread, status, budget)
    problem.meter.add_work(chains.count * graph.size)
    finals = [final for final in trace.finals if location in (NONE, final.location)]
    return Program(trace, links, problem.candidates, chains, sources, finals, family.forwarding)


def search(
    problem: Problem, program: Program, heuristic: Heuristic, most_effort: float = inf
) -> Search:
    """`most_effort` is how many times the width may double."""
    frontier = Frontier(Machine(program), heuristic, problem.budget)
    failure = partial(_around_the_failure, frontier, program)
    checkpoints = Checkpoints()
    effort = 0.0  # how many times it has
    retries = 0
    wall = NONE  # the farthest dead end
    while frontier.found == NONE:
        slack = min(SLACK_GROWTH ** max(effort, 0), 1e3)
        if frontier.count:
            checkpoints.add(frontier.save())
        else:
            retries, effort = retries + 1, max(effort, 0)
            # Narrow retries mostly go a short way back, and now and then a long one, after Luby.
            luby = (retries & -retries) ** 0.8 if heuristic.retries > 1 else 1
            retreat = heuristic.retreat * luby * heuristic.growth ** min(effort, 100)
            resume = frontier.level - retreat - heuristic.patience * slack
            widest = heuristic.width * 2**effort >= frontier.max_width
            if effort >= most_effort or (widest and resume < 0):
                return Stuck(failure)
            stuck = frontier.heads(frontier.farthest())
            problem.meter.note_dead_end(frontier.done(), [problem.trace.line[e] for e in stuck])
            wall = max(wall, frontier.level)
            frontier.restore(checkpoints.back_to(resume))
            effort += 1 / heuristic.retries
        level, work = frontier.level, frontier.work
        width = min(max(heuristic.width * 2**effort, 1), frontier.max_width)
        frontier.advance(
            int(width), int(heuristic.sight * slack**2), int(heuristic.patience * slack)
        )
        problem.meter.add_work(frontier.work - work)
        if frontier.found != NONE:
            break
        if frontier.whole and not frontier.count:
            return Conflict(failure)
        if frontier.count and level > wall:
            effort = _eased(effort, frontier.level - level, heuristic.width)
            retries = 0
        yield frontier.done()
    return frontier.machine.replay(frontier.moves(frontier.found))


def _eased(effort: float, levels: int, width: int) -> float:
    if effort > 0:
        return max(effort - levels / LEVELS_TO_EASE, 0.0)
    return max(effort - levels / LEVELS_TO_NARROW, -log2(width))


def _around_the_failure(frontier: Frontier, program: Program) -> list[int]:
    """The last events of the order that got farthest, and those that could not follow."""
    trace = program.trace
    order = Machine(program).replay(frontier.moves(frontier.farthest()))
    placed = buffers.to_list(order[max(len(order) - 16 * _SHOWN, 0) :])
    recency = {trace.thread[event]: index for index, event in enumerate(placed)}
    stuck = frontier.heads(frontier.farthest())
    stuck.sort(key=lambda event: -recency.get(trace.thread[event], NONE))
    return [event for event in placed if not _is_spin(trace, event)][-_SHOWN:] + stuck[:_SHOWN]


def _is_spin(trace: Trace, event: int) -> bool:
    spelled = trace.operator[event] if len(trace.operator) else Operator.NONE
    return spelled == Operator.CMPXCHG and not trace.kind[event] & WRITE

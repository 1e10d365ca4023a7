"""Lets the views choose sources in turn, and takes choices back from around each failure."""

from bisect import bisect_left
from collections.abc import Generator, Iterable
from dataclasses import replace
from math import log2
from random import Random

from mmsat import buffers
from mmsat.backends.lazy.sources import subsets
from mmsat.backends.lazy.sources.beam.search import Stuck, program_of, search
from mmsat.backends.lazy.sources.codes import WIDENING
from mmsat.backends.lazy.sources.problem import Method, Problem
from mmsat.backends.lazy.sources.reading import read_off
from mmsat.backends.lazy.sources.refinement import refine
from mmsat.backends.lazy.sources.schedule import within
from mmsat.buffers import Bytes
from mmsat.evidence import Conflict, Witness
from mmsat.kinds import NONE
from mmsat.model.relations import Step
from mmsat.model.syntax import Family, Rule, View
from mmsat.relations.sparse import grouping

_PROGRAM_ORDER = Rule(Step.PO, "program order")
_CONFLICTS = 600  # to mend one source at a time, before searching again
_LEAST_REACH = 8  # events on each side of a failure


def view_by_view(problem: Problem) -> Method:
    """Most runs keep program order even where a view need not, and it leaves far fewer states."""
    views = problem.model.views(problem.trace.thread_count)
    views = [View(_with_program_order(family), thread) for family, thread in views]
    return (yield from _Turns(problem, views).run())


def _with_program_order(family: Family) -> Family:
    return replace(family, rules=(*family.rules, _PROGRAM_ORDER))


class _Turns:
    """A view's search respects the sources that the others chose, but may spoil their orders."""

    def __init__(self, problem: Problem, views: list[View]) -> None:
        self.problem = problem
        self.sources = buffers.copy(problem.known)
        self.events = grouping.indices(problem.trace.size)
        self.views = views
        self.random = Random(0)
        self.failures = 0
        self.heuristic = WIDENING._replace(width=8, sight=0, stale=4, horizon=1000)

    def run(self) -> Method:
        problem = self.problem
        while True:
            for view in self.views:
                everywhere = range(problem.trace.location_count)
                for location in everywhere if view.family.per_location else (NONE,):
                    if not (yield from self._take_turn(view, location)):
                        return None
            if not self._has_open_reads(problem.presence.status):
                answer = problem.order(self.sources, problem.presence.idle)
                if isinstance(answer, Witness):
                    return answer
                if refined := (yield from within(refine(problem, self.sources), 0, 0, _CONFLICTS)):
                    return refined
                self._take_back(answer.suspects() if answer.suspects else self.events)
            self.random.shuffle(self.views)
            yield 0.0

    def _take_turn(self, view: View, location: int) -> Generator[float, None, bool]:
        """False if the view has no order, whatever the others choose."""
        problem = self.problem
        trace = problem.trace
        status = subsets.only_in(trace, problem.presence.status, view, location)
        while self._has_open_reads(status):
            program = program_of(problem, view, self.sources, location)
            effort = 2 + log2(1 + self.failures) / 2
            order = yield from search(problem, program, self.heuristic, effort)
            if not isinstance(order, Conflict | Stuck):
                read_off(trace, problem.links, order, view.family.forwarding, self.sources)
            elif isinstance(order, Conflict) and self._has_chosen_nothing():
                return False
            else:
                self._take_back(order.suspects() if order.suspects else self.events)
            yield 0.0
        return True

    def _has_open_reads(self, status: Bytes) -> bool:
        return bool(subsets.open_places(self.problem.trace, status, self.sources, self.events))

    def _has_chosen_nothing(self) -> bool:
        return memoryview(self.sources) == memoryview(self.problem.known)

    def _take_back(self, events: Iterable[int]) -> None:
        """Mostly a few events on each side, now and then very many; and try another heuristic."""
        problem, random = self.problem, self.random
        threads = problem.links.threads
        reach = int(_LEAST_REACH * random.paretovariate(1))
        spans: dict[int, tuple[int, int]] = {}
        for event in events:
            thread = problem.trace.thread[event]
            at = bisect_left(threads.items, event, threads.start[thread], threads.start[thread + 1])
            low, high = spans.get(thread, (at, at))
            spans[thread] = (min(low, at), max(high, at))
        for thread, (low, high) in spans.items():
            first, end = threads.start[thread], threads.start[thread + 1]
            for event in threads.items[max(low - reach, first) : min(high + reach, end)]:
                self.sources[event] = problem.known[event]
        self.failures += 1
        self.heuristic = self.heuristic._replace(
            width=random.choice((4, 8, 16, 32)),
            gain=random.randint(4, 16),
            stale=random.choice((0, 4, 8)),
            horizon=random.choice((20, 60, 1000, 1000)),
        )

"""Refinement, or CEGAR: a SAT solver proposes sources, and each conflict becomes a clause.

It is complete for every model, but knows nothing of queues.
"""

from itertools import count

from mmsat import buffers
from mmsat.backends.lazy.order.hints import places_in
from mmsat.backends.lazy.sources import subsets
from mmsat.backends.lazy.sources.problem import Answer, Method, Problem, readers_of
from mmsat.backends.lazy.sources.reading import Nearest
from mmsat.backends.solvers import Solver
from mmsat.buffers import Ints
from mmsat.evidence import Conflict, Count, Lemma, Tally, Witness, events_in, reads_in
from mmsat.relations.sparse import grouping

_TINY = 32  # events; too few for their times to tell anything
_WORTH_REFINING = 4000  # events

Choices = dict[int, int]
"""For a read, its source. For `~event`, whether that optional write happens even if unread."""


def by_refinement(problem: Problem) -> Method:
    """Starts with threads in step, or else with the times of the outline."""
    first = _Proposals(problem, problem.times_in_step())
    answer = first.try_all()
    if isinstance(answer, Witness) or problem.trace.size <= _TINY:
        return (yield from first.run(answer))
    del first, answer
    outline = problem.outline()
    if isinstance(outline, Conflict):
        return outline
    yield 0.0
    second = _Proposals(problem, places_in(outline, problem.trace.size))
    return (yield from second.run(second.try_all()))


def refine(problem: Problem, sources: Ints) -> Method:
    """Start from sources that nearly do. Each conflict costs a pass, so not on long traces."""
    if problem.trace.size > _WORTH_REFINING:
        return None
    proposals = _Proposals(problem, problem.times_in_step())
    subsets.copy_sources_back(sources, grouping.indices(len(sources)), proposals.guesses)
    return (yield from proposals.run(proposals.try_all()))


class _Proposals:
    """Every read starts with the source nearest in time.

    Only a choice that was in a conflict gets variables, one for each option on offer and an escape
    that stands for the rest. Escapes are assumed false, and each that fails doubles its offer.
    """

    def __init__(self, problem: Problem, times: Ints) -> None:
        self.problem = problem
        self.nearest = Nearest(problem.trace, problem.links, problem.candidates, times)
        self.guesses = self.nearest.guesses()
        self.flags = [~write for write in problem.optional_finals()]
        self.choices: Choices = dict.fromkeys(self.flags, 0)
        self.options: dict[int, list[int]] = {}
        self.variables: dict[int, dict[int, int]] = {}  # by choice and option
        self.escapes: dict[int, int] = {}  # the choice of each
        self.new_variable = count(1).__next__
        self.lemmas: list[Lemma] = []

    def try_all(self) -> Answer:
        self.sources, self.reasons, answer = self._try(self.guesses, self.choices)
        return answer

    def run(self, answer: Answer) -> Method:
        """Go on from the answer of `try_all`."""
        if isinstance(answer, Witness):
            return answer
        with Solver(self.problem.solver, self.problem.budget) as solver:
            while isinstance(answer, Conflict):
                self._forbid(solver, self._culprits(answer))
                if not self._choose(solver):
                    return Conflict(events_in(self.lemmas).copy, self._proof)
                yield 0.0
                answer = self.try_all()
        return answer

    def _try(self, defaults: Ints, choices: Choices) -> tuple[Ints, dict[int, int], Answer]:
        """The sources with these choices, what makes uncertain events happen, and the answer."""
        problem = self.problem
        sources = buffers.copy(defaults)
        for key, option in choices.items():
            if key >= 0:
                sources[key] = option
        return problem.attempt(sources, [~flag for flag in self.flags if choices[flag]])

    def _culprits(self, conflict: Conflict) -> Choices:
        """The choices of the last try that the conflict's lemmas assume."""
        lemmas = conflict.lemmas() if conflict.lemmas else []
        readers = readers_of(events_in(lemmas), self.reasons)
        self.lemmas += [*lemmas, Count(Tally.SOURCES, [*readers])]
        reads = reads_in(lemmas) | readers
        known = self.problem.known
        return self._choices_of([read for read in reads if self.sources[read] != known[read]])

    def _proof(self) -> list[Lemma]:
        return [*self.lemmas, Count(Tally.SOURCES, [key for key in self.options if key >= 0])]

    def _choices_of(self, reads: list[int]) -> Choices:
        flags = {flag: self.choices[flag] for flag in self.flags}
        return flags | {read: self.sources[read] for read in reads}

    def _forbid(self, solver: Solver, culprits: Choices) -> None:
        for key, option in culprits.items():
            if key not in self.options:
                options = [0, 1] if key < 0 else self.nearest.ranked(key)
                self.options[key] = sorted(options, key=option.__ne__)
                self.variables[key] = {}
                self.choices[key] = option
                self._offer(solver, key, [])
        solver.add([[-self.variables[key][option] for key, option in culprits.items()]])

    def _offer(self, solver: Solver, key: int, clause: list[int]) -> None:
        variables, options = self.variables[key], self.options[key]
        for option in options[len(variables) : max(2 * len(variables), 2)]:
            variables[option] = self.new_variable()
            clause.append(variables[option])
        if len(variables) < len(options):
            escape = self.new_variable()
            self.escapes[escape] = key
            clause.append(escape)
        solver.add([clause])

    def _choose(self, solver: Solver) -> bool:
        """Change the choices so that they avoid every conflict so far, if that can be done."""
        self.problem.meter.add_solve(sum(map(len, self.variables.values())))
        solver.prefer(
            variable if option == self.choices[key] else -variable
            for key, variables in self.variables.items()
            for option, variable in variables.items()
        )
        while not solver.solve([-escape for escape in self.escapes]):
            if not solver.core():
                return False
            for literal in solver.core():
                self._offer(solver, self.escapes.pop(-literal), [literal])
        model = solver.model()
        for key, variables in self.variables.items():
            if model[variables[self.choices[key]] - 1] < 0:
                self.choices[key] = next(o for o, v in variables.items() if model[v - 1] > 0)
        return True

"""The complete method: a SAT solver proposes sources, and each conflict becomes a clause."""

from itertools import count

from mmsat import buffers
from mmsat.backends.lazy.repeats.parts import Solve, mend_guesses
from mmsat.backends.lazy.repeats.question import Answer, Method, Question
from mmsat.backends.lazy.repeats.reading import Nearest, times_in, times_in_step
from mmsat.backends.solvers import Solver
from mmsat.buffers import Ints
from mmsat.evidence import Conflict, Witness
from mmsat.kinds import NO_SOURCE, NONE, READ

_TOO_SMALL_TO_TIME = 32

Choices = dict[int, int]
"""For a read, its source. For `~event`, whether that optional write happens even if unread."""


def by_proposals(question: Question, solve: Solve) -> Method:
    """The engine knows nothing of queues, so with those this is only a guess."""
    answer = yield from _propose(question, solve)
    if isinstance(answer, Witness) and question.trace.waits:
        forwarding = question.model.families[0].forwarding
        return question.confirm(question.witness_of(answer.orders[0], forwarding))
    return answer


def _propose(question: Question, solve: Solve) -> Method:
    trace, links, candidates = question.trace, question.links, question.candidates
    nearest = Nearest(trace, links, candidates, times_in_step(trace, links))
    first = _Proposals(question, nearest)
    answer = first.try_all()
    if isinstance(answer, Witness):
        return answer
    if trace.size <= _TOO_SMALL_TO_TIME:
        return (yield from first.run(answer))
    outline = _without_open_reads(question)
    if isinstance(outline, Conflict):
        return outline
    nearest = Nearest(trace, links, candidates, times_in(max(outline.orders, key=len), links))
    second = _Proposals(question, nearest)
    del first, answer, outline
    if conflict := (yield from mend_guesses(question, nearest, second.guesses, solve)):
        return conflict
    return (yield from second.run(second.try_all()))


def _without_open_reads(question: Question) -> Answer:
    """Orders what is known. A conflict refutes the trace, and a witness tells the time."""
    unsure = {question.trace.location[write] for write in _optional_finals(question)}
    finals = [final for final in question.trace.finals if final.location not in unsure]
    presence = question.presence
    return question.order(question.known, presence.idle + presence.optional, finals)


def _optional_finals(question: Question) -> list[int]:
    trace = question.trace
    finals = {(location, value) for location, value, _ in trace.finals}
    optional = question.presence.optional
    return [event for event in optional if (trace.location[event], trace.stored[event]) in finals]


class _Proposals:
    """Every read starts with the source nearest in time.

    Only a choice that was in a conflict gets variables, one for each option on offer and an escape
    that stands for the rest. Escapes are assumed false, and each that fails doubles its offer.
    """

    def __init__(self, question: Question, nearest: Nearest) -> None:
        self.question = question
        self.nearest = nearest
        self.guesses = nearest.guesses()
        self.flags = [~write for write in _optional_finals(question)]
        self.choices: Choices = dict.fromkeys(self.flags, 0)
        self.options: dict[int, list[int]] = {}
        self.variables: dict[int, dict[int, int]] = {}  # by choice and option
        self.escapes: dict[int, int] = {}  # the choice of each
        self.new_variable = count(1).__next__
        self.suspects: set[int] = set()
        self.reasons: dict[int, int] = {}  # for each uncertain event of the last try that happened

    def try_all(self) -> Answer:
        return self._try(self.guesses, self.choices)

    def run(self, answer: Answer) -> Method:
        """Go on from the answer of `try_all`."""
        if isinstance(answer, Witness):
            return answer
        with Solver(self.question.solver, self.question.budget) as solver:
            while isinstance(answer, Conflict):
                self._forbid(solver, self._culprits(answer))
                if not self._choose(solver):
                    return Conflict(self.suspects.copy)
                yield 0.0
                answer = self.try_all()
        return answer

    def _try(self, defaults: Ints, choices: Choices) -> Answer:
        question = self.question
        sources = buffers.copy(defaults)
        for key, option in choices.items():
            if key >= 0:
                sources[key] = option
        presence = question.presence
        given = [~flag for flag in self.flags if choices[flag]]
        self.reasons = reasons = presence.reasons(sources, given)
        for event in reasons:
            if question.trace.kind[event] & READ and question.candidates.read[event] == NONE:
                return Conflict([event].copy)
        omitted = [event for event in presence.idle + presence.optional if event not in reasons]
        for event in omitted:
            sources[event] = NO_SOURCE
        return question.order(sources, omitted)

    def _culprits(self, conflict: Conflict) -> Choices:
        """Choices that can't all stand. The suspects are only a hint, so they are tried alone."""
        events = list(conflict.suspects() if conflict.suspects else ())
        self.suspects.update(events)
        reasons = self.reasons
        culprits = self._choices_behind(events, reasons)
        if isinstance(self._try(self.question.known, culprits), Conflict):
            return culprits
        return self._choices_behind(list(range(self.question.trace.size)), reasons)

    def _choices_behind(self, events: list[int], reasons: dict[int, int]) -> Choices:
        choices = {flag: self.choices[flag] for flag in self.flags}
        known = self.question.known
        seen = set(events)
        for event in events:
            source = self.choices.get(event, self.guesses[event])
            if source != known[event]:
                choices[event] = source
            for other in (source, reasons.get(event, NONE)):
                if other >= 0 and other not in seen:
                    seen.add(other)
                    events.append(other)
        return choices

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

"""The complete method: a SAT solver proposes sources, and each conflict becomes a clause."""

from itertools import count

from mmsat import buffers
from mmsat.backends.lazy.repeats.question import Answer, Method, Question
from mmsat.backends.lazy.repeats.reading import Nearest
from mmsat.backends.solvers import Solver
from mmsat.buffers import Ints
from mmsat.evidence import Conflict, Witness
from mmsat.kinds import NO_SOURCE, NONE, READ

Choices = dict[int, int]
"""For a read, its source. For `~event`, whether that optional write happens even if unread."""


def without_open_reads(question: Question) -> Answer:
    """Orders what is known. A conflict refutes the trace, and a witness tells the time."""
    unsure = {question.trace.location[write] for write in _optional_finals(question)}
    finals = [final for final in question.trace.finals if final.location not in unsure]
    presence = question.presence
    return question.order(question.known, presence.idle + presence.optional, finals)


def by_proposals(question: Question) -> Method:
    outline = without_open_reads(question)
    if isinstance(outline, Conflict):
        return outline
    if question.trace.waits:
        return None  # the engine knows nothing of queues
    yield 0.0
    return (yield from _Proposals(question, outline).run())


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

    def __init__(self, question: Question, outline: Witness) -> None:
        self.question = question
        order = max(outline.orders, key=len)
        self.nearest = Nearest(question.trace, question.links, question.candidates, order)
        self.guesses = buffers.copy(question.known)
        self.nearest.guess(self.guesses)
        self.flags = [~write for write in _optional_finals(question)]
        self.choices: Choices = dict.fromkeys(self.flags, 0)
        self.options: dict[int, list[int]] = {}
        self.variables: dict[int, dict[int, int]] = {}  # by choice and option
        self.escapes: dict[int, int] = {}  # the choice of each
        self.new_variable = count(1).__next__
        self.suspects: set[int] = set()

    def run(self) -> Method:
        answer, reasons = self._try(self.guesses, self.choices)
        if isinstance(answer, Witness):
            return answer
        with Solver(self.question.solver, self.question.budget) as solver:
            while isinstance(answer, Conflict):
                yield 0.0
                self._forbid(solver, self._culprits(answer, reasons))
                if not self._choose(solver):
                    return Conflict(self.suspects.copy)
                answer, reasons = self._try(self.guesses, self.choices)
        return answer

    def _try(self, defaults: Ints, choices: Choices) -> tuple[Answer, dict[int, int]]:
        """The answer with these choices, and the choice that made each uncertain event happen."""
        question = self.question
        sources = buffers.copy(defaults)
        for key, option in choices.items():
            if key >= 0:
                sources[key] = option
        presence = question.presence
        reasons = presence.reasons(sources, [~flag for flag in self.flags if choices[flag]])
        for event in reasons:
            if question.trace.kind[event] & READ and question.candidates.read[event] == NONE:
                return Conflict([event].copy), reasons
        omitted = [event for event in presence.idle + presence.optional if event not in reasons]
        for event in omitted:
            sources[event] = NO_SOURCE
        return question.order(sources, omitted), reasons

    def _culprits(self, conflict: Conflict, reasons: dict[int, int]) -> Choices:
        """Choices that can't all stand. The suspects are only a hint, so they are tried alone."""
        events = list(conflict.suspects() if conflict.suspects else ())
        self.suspects.update(events)
        culprits = self._choices_behind(events, reasons)
        if isinstance(self._try(self.question.known, culprits)[0], Conflict):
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
                self.options[key] = [0, 1] if key < 0 else self.nearest.ranked(key)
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

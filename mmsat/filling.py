"""Lists the ways to fill in a trace's `?` values, by deciding it with more and more of them filled.

A prefix of values that is inconsistent rules out all that extend it. Of one that is consistent, the
witness suggests the rest. Its extensions are then parted by where they first differ from that
guess, so each is met once, whether or not the guess is right.
"""

from collections.abc import Iterator
from copy import copy
from typing import Any

from mmsat.backends import DEFAULT_BACKEND, Backend, find_backend
from mmsat.budget import Budget
from mmsat.checking import model_for
from mmsat.decide import Verdict, decide
from mmsat.errors import UndecidedError
from mmsat.kinds import DIFFERS, INITIAL, READ, UNCERTAIN, WRITE
from mmsat.model.catalogue import ModelLike
from mmsat.model.syntax import Model
from mmsat.result import Result
from mmsat.trace import Trace, parts
from mmsat.trace.events import UNRECORDED, is_unrecorded
from mmsat.trace.preparing import prepare
from mmsat.trace.unknowns import unused_value

Prefix = tuple[int, ...]


class Outcome(tuple[int | str, ...]):
    """A value for each `?` of a trace, in the order of its events.

    One stays `"?"` where nothing determines it: unknown memory, or a read that may not count.

    Attributes:
        lines: the line of each.
        result: the verdict on the trace with these values, which holds that trace and a witness.
    """

    lines: tuple[int, ...]
    result: Result


def outcomes(
    trace: Trace,
    model: ModelLike | None = None,
    *,
    backend: str = DEFAULT_BACKEND,
    timeout: float | None = None,
) -> Iterator[Outcome]:
    """Each way to fill in the `?` values of `trace` that `model` allows, found as it is asked for.

    The arguments are those of `check`, but `timeout` is for each outcome.

    Raises:
        InputError: at once, as `check` does.
        UndecidedError: in place of the next outcome, if time or memory runs out.
    """
    loaded = model_for(trace, model, timeout)
    return _Filling(trace, loaded, find_backend(backend)).outcomes(timeout)


class _Filling:
    def __init__(self, trace: Trace, model: Model, backend: Backend) -> None:
        self.trace = trace
        self.model = model
        self.backend = backend
        self.unrecorded = [event for event, kind in enumerate(trace.kind) if is_unrecorded(kind)]
        self.reads = [event for event in self.unrecorded if self._counts(event)]
        self.unnamed = unused_value(trace)  # stands for every initial value that no line names
        self.candidates = self._candidates()

    def outcomes(self, timeout: float | None) -> Iterator[Outcome]:
        pending: list[Iterator[Prefix]] = [iter([()])]
        budget, vague = Budget(timeout), set()
        while pending:
            if (prefix := next(pending[-1], None)) is None:
                pending.pop()
                continue
            budget.tick()
            filled = self._filled(prefix)
            decision = decide(filled, self.model, self.backend, budget)
            if decision.verdict is Verdict.UNKNOWN:
                raise UndecidedError(decision.reason)
            if decision.verdict is Verdict.INCONSISTENT:
                continue
            result = Result(filled, self.model, decision)
            if len(prefix) < len(self.reads):
                pending.append(self._parts(self._guess(prefix, result), len(prefix)))
            elif (outcome := self._outcome(result)) not in vague:
                if UNRECORDED in outcome:  # it may hide the part of a sized value that differs
                    vague.add(tuple(outcome))
                yield outcome
                budget = Budget(timeout)

    def _counts(self, read: int) -> bool:
        trace = self.trace
        return not trace.kind[read] & UNCERTAIN and not (len(trace.aborted) and trace.aborted[read])

    def _candidates(self) -> dict[int, dict[int, None]]:
        """By location, the values that a read may return."""
        trace = self.trace
        unknown = {location for location, flag in enumerate(trace.unknown_initial) if flag}
        values = {
            location: {self.unnamed if location in unknown else trace.initial[location]: None}
            for location in {trace.location[read] for read in self.reads}
        }
        for event, location in enumerate(trace.location):
            if location in values:
                kind = trace.kind[event]
                if kind & WRITE:
                    values[location][trace.stored[event]] = None
                if kind & READ and not is_unrecorded(kind) and location in unknown:
                    values[location][trace.loaded[event]] = None
        for location, value, _ in trace.finals:
            if location in values and location in unknown:
                values[location][value] = None
        return values

    def _filled(self, prefix: Prefix) -> Trace:
        filled = parts.select(self.trace, range(self.trace.size))
        for read, value in zip(self.reads, prefix, strict=False):
            filled.kind[read] &= ~DIFFERS
            filled.loaded[read] = value
        return copy(filled)  # which surveys the kinds again

    def _guess(self, prefix: Prefix, result: Result) -> Prefix:
        witness, taken, architecture = (
            result.decision.witness,
            result.ordered,
            self.model.architecture,
        )
        assert witness
        prepared = prepare(result.trace, architecture.ignored, architecture.splits)
        origins: Any = prepared.origins if prepared else range(taken.size)
        seen = {
            origins[read]: taken.stored[source]
            for read, source in enumerate(witness.sources)
            if source > INITIAL
        }
        rest = self.reads[len(prefix) :]
        return prefix + tuple(seen.get(read, next(iter(self._values(read)))) for read in rest)

    def _parts(self, guess: Prefix, start: int) -> Iterator[Prefix]:
        yield guess
        for place in reversed(range(start, len(guess))):
            for value in self._values(self.reads[place]):
                if value != guess[place]:
                    yield (*guess[:place], value)

    def _values(self, read: int) -> dict[int, None]:
        return self.candidates[self.trace.location[read]]

    def _outcome(self, result: Result) -> Outcome:
        from mmsat.formats.wholes import events_of

        accesses = dict.fromkeys(events_of(self.trace, read) for read in self.unrecorded)
        outcome = Outcome(self._value(result.trace, events) for events in accesses)
        outcome.lines = tuple(self.trace.line[events[0]] for events in accesses)
        outcome.result = result
        return outcome

    def _value(self, filled: Trace, events: range) -> int | str:
        """That of a sized access has no sign."""
        if any(filled.kind[e] & DIFFERS or filled.loaded[e] == self.unnamed for e in events):
            return UNRECORDED
        if not filled.layout or not filled.layout.size[filled.location[events[0]]]:
            value = filled[events[0]].loaded
            assert value is not None
            return value
        whole = 0
        for event in reversed(events):
            bits = 8 * filled.layout.size[filled.location[event]]
            whole = whole << bits | filled.loaded[event] % (1 << bits)
        return whole

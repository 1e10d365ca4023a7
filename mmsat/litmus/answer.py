"""What running a test returns, and herd7's block for it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mmsat.budget import Budget
from mmsat.checking import validate_timeout
from mmsat.errors import InputError
from mmsat.litmus.conditions import TRUE, Place, Proposition, negation, spelled
from mmsat.litmus.limits import UNROLL
from mmsat.litmus.parser import Quantifier, Test
from mmsat.litmus.states import States, find_states, raising
from mmsat.model.catalogue import ModelLike, load_model
from mmsat.model.syntax import Flag, Model
from mmsat.report.names import printable

if TYPE_CHECKING:
    from mmsat.litmus.reasons import Reason

State = dict[str, int | str]
"""By each place as herd7 prints it, such as `0:x5` or `[x]`, a number or a pointer such as `x`."""

_KINDS = {
    Quantifier.EXISTS: "Allowed",
    Quantifier.NOT_EXISTS: "Forbidden",
    Quantifier.FORALL: "Required",
}


class Answer:
    """What one model allows one test to end with. All counts are of states.

    Attributes:
        positive, negative: how many satisfy the condition's proposition, and how many don't.
        flags: the names of those that the model raises on some execution.
        undefined: whether one of them, such as a data race, leaves the program undefined.
        cut_off: whether some execution reached the bound on a loop, so states may be missing.
    """

    def __init__(
        self, test: Test, model: Model, found: States, unroll: int, seconds: float | None
    ) -> None:
        self.test = test
        self.model = model
        self.unroll = unroll
        self.seconds = seconds
        self.positive = sum([outcome[-1] for outcome in found.outcomes])
        self.negative = len(found.outcomes) - self.positive
        self.flags = [flag.condition.name for flag in found.flags]
        self.undefined = any(flag.undefined for flag in found.flags)
        self.cut_off = found.cut_off
        self.outcomes = found.outcomes
        self._flags = found.flags

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Answer {self.test.name} under {self.model.name}: {self.observation}>"

    @cached_property
    def states(self) -> list[State]:
        names = [str(place) for place in self.test.places]
        return [dict(zip(names, row, strict=True)) for row in self._rows()]

    @property
    def observation(self) -> str:
        """`Never`, `Sometimes` or `Always`."""
        return "Never" if not self.positive else "Sometimes" if self.negative else "Always"

    @property
    def ok(self) -> bool:
        """Whether the condition holds, with its quantifier."""
        if self.test.quantifier is Quantifier.FORALL:
            return not self.negative
        return bool(self.positive) == (self.test.quantifier is Quantifier.EXISTS)

    @cached_property
    def reasons(self) -> "list[Reason]":
        """A witness of the state that the condition asks about, or why there is none.

        For `forall`, that is a state that breaks it. Then comes a witness of any other flag.
        """
        condition = self.test.condition
        if self.test.quantifier is Quantifier.FORALL:
            first = self.why(negation(condition), self.negative > 0)
        else:
            first = self.why(condition, self.positive > 0)
        shown = {raised.name for result in first.results for raised in result.flags or ()}
        others = [flag for flag in self._flags if flag.condition.name not in shown]
        return [first, *map(self._why_raised, others)]

    def why(self, proposition: Proposition, allowed: bool) -> "Reason":
        heading = f"{'Allowed' if allowed else 'Forbidden'} under {printable(self.model.name)}"
        return self._reason(f"{heading}: {spelled(proposition)}", self.model, proposition, allowed)

    def to_text(self, explain: bool = False) -> str:
        """herd7's block, without its `Time` and `Hash`. There is no last newline."""
        test, name = self.test, printable(self.test.name)
        counts = self.positive, self.negative
        witnesses = counts[::-1] if test.quantifier is Quantifier.NOT_EXISTS else counts
        layout = " ".join([f"{place}={{}};" for place in test.places])
        flags = {"*undef*" if flag.undefined else flag.condition.name for flag in self._flags}
        lines = [
            f"Test {name} {_KINDS[test.quantifier]}",
            f"States {sum(counts)}",
            *[layout.format(*row) for row in self._rows()],
            "Loop " * self.cut_off + ("Undef" if self.undefined else "Ok" if self.ok else "No"),
            "Witnesses",
            "Positive: {} Negative: {}".format(*witnesses),
            *[f"Flag {flag}" for flag in sorted(flags)],
            f"Condition {self._condition()}",
            "Observation {} {} {} {}".format(name, self.observation, *counts),
        ]
        return "\n".join([*lines, *map(str, self.reasons if explain else ())])

    def to_json(self, explain: bool = False) -> dict[str, Any]:
        """What `--json` prints, but for `file`."""
        return {
            "test": self.test.name,
            "model": self.model.name,
            "states": self.states,
            "condition": self._condition(),
            **{key: getattr(self, key) for key in ("ok", "observation", "positive", "negative")},
            **{key: getattr(self, key) for key in ("flags", "undefined", "cut_off")},
            **({"explanations": [each.to_json() for each in self.reasons]} if explain else {}),
        }

    def to_html(self) -> str:
        """Its section of a report, with pictures."""
        return self.section(self.to_text(), self.reasons)

    def section(self, text: str, reasons: "Iterable[Reason]") -> str:
        from mmsat.report.fitting import fitted
        from mmsat.report.markup import element, preformatted

        title = element("h2", " · ".join(filter(None, (self.test.name, self.test.file))))
        body = [part for reason in reasons for part in reason.html()]
        return fitted(element("section", title, preformatted(text), *body))

    def _repr_html_(self) -> str:
        from mmsat.report import html

        return html.fragment(self.to_html())

    def _why_raised(self, flag: Flag) -> "Reason":
        heading = f"Raises {flag.condition.name} under {printable(self.model.name)}"
        return self._reason(heading, raising(self.model, flag), TRUE, True)

    def _reason(self, heading: str, model: Model, about: Proposition, allowed: bool) -> "Reason":
        from mmsat.litmus.reasons import Question, Reason

        limits = self.unroll, self.seconds, self.cut_off
        return Reason(heading, Question(self.test, model, about, allowed, *limits))

    def _condition(self) -> str:
        return f"{self.test.quantifier} ({spelled(self.test.condition)})"

    def _rows(self) -> list[tuple[int | str, ...]]:
        return shown_rows(self.test, self.test.places, self.outcomes)


def shown_rows(
    test: Test, places: Sequence[Place], outcomes: Iterable[tuple[int, ...]]
) -> list[tuple[int | str, ...]]:
    """Their values as a state has them, in herd7's order: numbers, and then pointers."""
    rows: list[tuple[int | str, ...]] = [outcome[: len(places)] for outcome in sorted(outcomes)]
    if all(test.memory.are_plain(row) for row in rows):
        return rows
    types = [test.type_of(place) for place in places]
    rows = [
        tuple(test.memory.shown(value, *kind) for value, kind in zip(row, types, strict=False))
        for row in outcomes
    ]
    return sorted(rows, key=lambda row: [*map(_rank, row)])


def _rank(value: int | str) -> tuple[int, int | str]:
    return (1, value) if isinstance(value, str) else (0, value)


def validate(timeout: float | None, unroll: int) -> None:
    validate_timeout(timeout)
    if unroll < 0:
        raise InputError(f"found the bound {unroll} on loops, expected none below 0")


def run(
    test: Test,
    model: ModelLike | None = None,
    *,
    timeout: float | None = None,
    unroll: int = UNROLL,
) -> Answer:
    """List the final states that `model` allows, by default the architecture's own.

    Args:
        timeout: seconds, after which this raises `UndecidedError`.
        unroll: how often a loop may go round again.

    Raises:
        InputError: if the model does not apply, or an execution does what is not modelled.
    """
    if not isinstance(test, Test):
        raise TypeError(f"found {type(test).__name__}, expected a Test from parse or read")
    validate(timeout, unroll)
    loaded = load_model(test.default_model if model is None else model)
    budget = Budget(timeout)
    found = find_states(test, loaded, test.places, unroll, budget)
    return Answer(test, loaded, found, unroll, budget.remaining())

"""The flags that a model raises on a witness, as data and as text."""

from typing import Any, NamedTuple

from mmsat.budget import Budget
from mmsat.decide import reason_for
from mmsat.evidence import Witness
from mmsat.kinds import INITIAL
from mmsat.model.syntax import Model
from mmsat.report.names import printable
from mmsat.report.quotes import Quotes, Row, aligned
from mmsat.trace import Trace
from mmsat.trace.preparing import prepare
from mmsat.verify import raised_flags


class RaisedFlag(NamedTuple):
    """
    Attributes:
        name, label: as in the model's file.
        undefined: it comes from `undefined_unless`.
        lines: the two events that raise it, each a line or `"init"`; none if a lack of pairs does.
    """

    name: str
    label: str
    undefined: bool
    lines: list[int | str]


class Flags:
    """Evaluates a model's flags at once. If that fails, `raised` is `None` for the reason `why`."""

    def __init__(self, trace: Trace, model: Model, witness: Witness, budget: Budget) -> None:
        self.trace = trace
        self.raised: list[RaisedFlag] | None = None
        self.why: str | None = None
        self._events: list[list[int]] = []
        try:
            self._evaluate(model, witness, budget)
        except Exception as error:
            self.why = reason_for(error)

    def _evaluate(self, model: Model, witness: Witness, budget: Budget) -> None:
        trace = self.trace
        prepared = prepare(trace, model.architecture.ignored, model.architecture.splits)
        raised = []
        for flag, pair in raised_flags(
            prepared.trace if prepared else trace, model, witness, budget
        ):
            events = [prepared.origins[e] if prepared and e != INITIAL else e for e in pair]
            lines: list[int | str] = ["init" if e == INITIAL else trace.line[e] for e in events]
            test = flag.condition
            raised.append(RaisedFlag(test.name, test.label, flag.undefined, lines))
            self._events.append(events)
        self.raised = raised

    def to_json(self) -> dict[str, Any]:
        if self.raised is None:
            return {"flags_not_evaluated": self.why}
        return {"flags": [flag._asdict() for flag in self.raised]}

    def paragraphs(self) -> list[tuple[str, list[Row]]]:
        """A sentence for each flag, and its lines."""
        if self.raised is None:
            return [(f"The model's flags were not evaluated: {self.why}", [])]
        paragraphs = []
        for flag, events in zip(self.raised, self._events, strict=True):
            rows = [self._row(event) for event in dict.fromkeys(events)]
            effect = ", so the program's behaviour is undefined" * flag.undefined
            paragraphs.append(
                (f"The model flags '{flag.label}'{effect}{':' if rows else '.'}", rows)
            )
        return paragraphs

    def lines(self) -> list[str]:
        lines = []
        for sentence, rows in self.paragraphs():
            lines += [sentence, *(f"  {line}" for line in aligned(rows))]
        return [printable(line) for line in lines]

    def _row(self, event: int) -> Row:
        if event == INITIAL:
            return Row("init", "an initial value")
        return Row(f"line {self.trace.line[event]}", Quotes(self.trace).line(event))

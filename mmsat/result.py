"""What a check returns."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from mmsat.budget import Budget
from mmsat.buffers import Ints, to_list
from mmsat.decide import Decision, Verdict, reason_for
from mmsat.errors import UndecidedError
from mmsat.evidence import Conflict
from mmsat.model.catalogue import implied_by
from mmsat.model.syntax import Model
from mmsat.report.names import printable
from mmsat.trace import Trace

# Explaining and drawing are imported where they are used, to spare start-up.
if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

    from mmsat.report.explanation import Explanation
    from mmsat.report.flags import Flags, RaisedFlag
    from mmsat.report.witness import Execution, ViewOrder

T = TypeVar("T")

EXPLAIN_SECONDS = 5.0
# A verdict that only just met its timeout still gets this long for its explanation.
GRACE_SECONDS = 0.5


class Result:
    """The verdict on one trace under one model. Events are named by their lines.

    Evidence is worked out when first asked for, and is `None` where the verdict has none.

    Attributes:
        verdict: `consistent`, `inconsistent` or `unknown`.
        reason: why the verdict is unknown.
        ordered: the trace as the model takes it, which the witness speaks of.
        checked: whether the verifier accepted the witness or the refutation.
        unexplained: why explaining failed, once it has.
        explain_seconds: how long explaining may take. Change it before asking for the core.
    """

    def __init__(
        self, trace: Trace, model: Model, decision: Decision, seconds_left: float | None = None
    ) -> None:
        self.trace = trace
        self.ordered = trace if decision.prepared is None else decision.prepared
        self.model = model
        self.decision = decision
        self.verdict = decision.verdict
        self.reason = decision.reason
        self.checked = decision.checked
        self.unexplained: str | None = None
        self.explain_seconds = EXPLAIN_SECONDS
        self._flag_seconds: float | None = None
        if seconds_left is not None:
            self._flag_seconds = seconds_left + GRACE_SECONDS
            self.explain_seconds = min(EXPLAIN_SECONDS, self._flag_seconds)

    def __bool__(self) -> bool:
        if self.verdict is Verdict.UNKNOWN:
            raise UndecidedError(f"the verdict is unknown: {self.reason}")
        return self.verdict is Verdict.CONSISTENT

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Result {self.model.name}: {self.verdict}>"

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = self.trace, self.model, _portable(self.decision)
        return (
            Result,
            arguments,
            {key: vars(self)[key] for key in ("explain_seconds", "_flag_seconds")},
        )

    def _repr_html_(self) -> str:
        from mmsat.report import html

        return html.fragment(self.to_html())

    @cached_property
    def witness(self) -> "list[ViewOrder] | None":
        """The order of each view; under axioms, that of the writes to each location."""
        return self._execution.line_orders() if self._execution else None

    @cached_property
    def sources(self) -> list[dict[str, int | str]] | None:
        """In the witness, each `read` with its `source`: a line, or `"init"`."""
        return self._execution.line_sources() if self._execution else None

    @property
    def omitted(self) -> list[int] | None:
        """The uncertain events that, in the witness, never happened."""
        witness = self.decision.witness
        return None if witness is None else sorted({self.ordered.line[e] for e in witness.omitted})

    @property
    def flags(self) -> "list[RaisedFlag] | None":
        """Those that the model raises on the witness; `None` if they were not evaluated."""
        if self.decision.witness is None:
            return None
        return self._flags.raised if self._flags else []

    @property
    def unevaluated(self) -> str | None:
        """Why the flags of a witness were not evaluated."""
        return self._flags.why if self._flags else None

    @cached_property
    def _execution(self) -> "Execution | None":
        from mmsat.report.witness import Execution

        witness = self.decision.witness
        return witness and Execution(self.trace, self.model, witness)

    @cached_property
    def _flags(self) -> "Flags | None":
        if self.decision.witness is None or not self.model.flags:
            return None
        from mmsat.report.flags import Flags

        return Flags(self.trace, self.model, self.decision.witness, Budget(self._flag_seconds))

    @cached_property
    def explanation(self) -> "Explanation | None":
        if self.decision.conflict is None:
            return None
        try:
            from mmsat.report.explanation import Explanation

            return Explanation(self.trace, self.model, self.decision.conflict, self.explain_seconds)
        except Exception as error:
            self.unexplained = reason_for(error)
            return None

    def explained(self, use: "Callable[[Explanation], T]") -> T | None:
        """Something made of the explanation. A failure only sets `unexplained`."""
        try:
            return None if self.explanation is None else use(self.explanation)
        except Exception as error:
            self.unexplained = reason_for(error)
            return None

    @property
    def blame(self) -> list[int] | None:
        """At most 20 lines, which show the first violation."""
        return self.explained(lambda explanation: explanation.blame)

    @property
    def anomaly(self) -> str | None:
        """The usual name of what transactions did wrong, such as `write skew` or `G1a`."""
        anomaly = self.explained(lambda explanation: explanation.anomaly)
        return anomaly.name if anomaly else None

    @property
    def core(self) -> list[int] | None:
        """Lines that are inconsistent on their own."""
        return self.explained(lambda explanation: explanation.core.lines)

    @property
    def relaxed(self) -> list[int] | None:
        """The read-modify-writes in the core of which only the write is needed."""
        return self.explained(lambda explanation: explanation.core.relaxed_lines)

    @property
    def minimal(self) -> bool | None:
        """Whether every line of the core is known to be needed."""
        return self.explained(lambda explanation: explanation.core.minimal)

    @property
    def proof(self) -> dict[str, Any] | None:
        """Why the core is inconsistent, as in the JSON; `None` if no short proof was found."""
        return self.explained(lambda explanation: explanation.proof_json())

    def core_text(self) -> str:
        """The core as a trace that can be checked again; empty if there is none."""
        return self.explained(lambda explanation: explanation.core_text()) or ""

    def to_json(self, witness: bool = False, explain: bool = True) -> dict[str, Any]:
        """What `--json` prints, but for `file` and `trace`."""
        record: dict[str, Any] = {"model": self.model.name, "verdict": str(self.verdict)}
        if self.reason is not None:
            record["reason"] = self.reason
        else:
            record["checked"] = self.checked
        if self._flags:
            record.update(self._flags.to_json())
        if witness and self.witness is not None:
            record["witness"] = [view._asdict() for view in self.witness]
            if self.model.axioms:
                record["sources"] = self.sources
            if self.omitted:
                record["omitted"] = self.omitted
        if explain and self.decision.conflict is not None:
            found = self.explained(lambda explanation: explanation.to_json())
            record.update(found or {"unexplained": self.unexplained})
        return record

    def to_text(self, witness: bool = False, explain: bool = True) -> str:
        """What the command prints. The first line stands alone; there is no last newline."""
        headline = f"{self.verdict} under {self.model.name}"
        if self.trace.name:
            headline += f" ({self.trace.name})"
        if self.reason:
            headline += f": {self.reason}"
        return "\n  ".join([printable(headline), *self._evidence(witness, explain)])

    def to_svg(self) -> str:
        """The first picture of the cycle or the witness; empty if there is none."""
        from mmsat.report import html

        return html.first_picture(self.html_evidence())

    def to_html(self) -> str:
        """Its section of a report."""
        from mmsat.report import html

        return html.section(self.trace, self._html_body())

    def html_evidence(self) -> "list[Element]":
        from mmsat.report import html

        if self.decision.conflict:
            parts = self.explained(html.of_explanation)
            return parts or [html.paragraph(f"There is no explanation: {self.unexplained}")]
        if self._execution:
            flags = html.of_flags(self._flags) if self._flags else []
            return flags + html.of_witness(self._execution)
        return [html.paragraph(self.reason)]

    def _html_body(self) -> "list[Element]":
        from mmsat.report import html

        return [html.heading(self.verdict, self.model.name), *self.html_evidence()]

    def _evidence(self, witness: bool, explain: bool) -> list[str]:
        if explain and self.decision.conflict is not None:
            lines = self.explained(lambda explanation: explanation.lines())
            return lines or [printable(f"There is no explanation: {self.unexplained}")]
        lines = self._flags.lines() if self._flags else []
        return lines + self._execution.lines() if witness and self._execution else lines


class Classification(dict[str, Result]):
    """The result under each built-in model, strongest first.

    Attributes:
        left_out: why a model has no result, by its name.
    """

    def __init__(self, results: dict[str, Result], left_out: dict[str, str]) -> None:
        super().__init__(results)
        self.left_out = left_out

    def __str__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        from mmsat.report import html

        return html.fragment(self.to_html())

    def having(self, verdict: Verdict) -> list[str]:
        return [name for name, result in self.items() if result.verdict is verdict]

    @property
    def strongest(self) -> list[str]:
        """The models that hold, while no strictly stronger one does."""
        names = self.having(Verdict.CONSISTENT)
        return [name for name in names if not any(_stronger(other, name) for other in names)]

    @property
    def weakest_failing(self) -> list[str]:
        """The models that fail, while no strictly weaker one does."""
        names = self.having(Verdict.INCONSISTENT)
        return [name for name in names if not any(_stronger(name, other) for other in names)]

    def notes_on_left_out(self) -> list[str]:
        """Each reason once, after the models that it leaves out."""
        names: dict[str, list[str]] = {}
        for name, reason in self.left_out.items():
            names.setdefault(reason, []).append(name)
        return [f"{', '.join(models)}: {reason}" for reason, models in names.items()]

    def telling(self, witness: bool = False, explain: bool = True) -> list[Result]:
        """The results whose evidence says most. Of equal models, the simplest stands for all."""
        names = (self.strongest if witness else []) + (self.weakest_failing if explain else [])
        longest_first = sorted(names, key=lambda name: -len(self[name].model.text))
        simplest = {implied_by(name): name for name in longest_first}.values()
        flagged = (name for name, result in self.items() if result.flags or result.unevaluated)
        shown = dict.fromkeys([*(name for name in names if name in simplest), *flagged])
        return [self[name] for name in shown]

    def to_svg(self) -> str:
        """The hierarchy of models, with each one's verdict."""
        from mmsat.report import html

        return html.first_picture(self._html_overview())

    def to_html(self) -> str:
        """Its section of a report."""
        from mmsat.report import html

        body = self._html_overview()
        unknown = [result for result in self.values() if result.reason]
        for result in self.telling(witness=True) + unknown:
            body += result._html_body()
        return html.section(next(iter(self.values())).trace, body)

    def _html_overview(self) -> "list[Element]":
        from mmsat.report import html

        verdicts = {name: result.verdict for name, result in self.items()}
        return html.of_classification(verdicts, self.strongest, self.notes_on_left_out())

    def to_text(self, witness: bool = False, explain: bool = True) -> str:
        """Every verdict, why the weakest that fail do, and the witnesses of the strongest."""
        headline = f"strongest that hold: {', '.join(self.strongest) or 'none'}"
        if name := next((result.trace.name for result in self.values()), None):
            headline += f" ({name})"
        rows = [(verdict, ", ".join(self.having(verdict))) for verdict in Verdict]
        lines = [headline, *(f"{verdict + ':':<14}{names}" for verdict, names in rows if names)]
        lines += [f"{name}: {self[name].reason}" for name in self.having(Verdict.UNKNOWN)]
        lines += [f"left out:     {note}" for note in self.notes_on_left_out()]
        lines = [printable(line) for line in lines]
        for result in self.telling(witness, explain):
            lines.append(f"{result.verdict} under {result.model.name}")
            lines += [f"  {line}" for line in result._evidence(witness, explain)]
        return "\n  ".join(lines)


def _portable(decision: Decision) -> Decision:
    """The same evidence as plain data, without the backend's buffers and search."""
    if witness := decision.witness:
        sources, *orders = (_as_array(each) for each in (witness.sources, *witness.orders))
        return decision._replace(witness=witness._replace(sources=sources, orders=orders))
    if conflict := decision.conflict:
        return decision._replace(
            conflict=Conflict(conflict.suspects and [*conflict.suspects()].copy)
        )
    return decision


def _as_array(events: Ints) -> Ints:
    from array import array

    return cast(Ints, array("i", to_list(events)))


def _stronger(name: str, other: str) -> bool:
    return implied_by(name) > implied_by(other)

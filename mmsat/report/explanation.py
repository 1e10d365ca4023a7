"""Why a trace is inconsistent: its core and the proof, as JSON and as text."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from time import monotonic
from typing import Any, NamedTuple

from mmsat.budget import Budget
from mmsat.evidence import Conflict
from mmsat.explain.core import find_core
from mmsat.explain.proof import Proof
from mmsat.explain.prover import prove
from mmsat.formats import writer
from mmsat.kinds import INITIAL
from mmsat.model.syntax import Model
from mmsat.report.names import event_labels, printable
from mmsat.report.proof_json import ProofWriter
from mmsat.report.words import Narrator, Sentence
from mmsat.trace import Trace

# Reports stop here; the JSON and `core_text` have everything.
MAX_ROWS = 60
MAX_SENTENCES = 120
PROOF_GOES_ON = "... The proof goes on; the JSON has all of it."

_SHRINKING_SHARE = 0.75


class Row(NamedTuple):
    """One line of a core."""

    label: str
    text: str
    note: str = ""


class Explanation:
    """Finds the core at once, and the proof when first asked, both within `seconds`."""

    def __init__(self, trace: Trace, model: Model, conflict: Conflict, seconds: float) -> None:
        start = monotonic()
        self.whole = trace
        self.model = model
        self.core = find_core(trace, model, conflict, seconds * _SHRINKING_SHARE)
        self.seconds_left = max(seconds - (monotonic() - start), seconds * (1 - _SHRINKING_SHARE))

    @cached_property
    def proof(self) -> Proof | None:
        return prove(self.core.trace, self.model, Budget(self.seconds_left))

    def proof_json(self) -> dict[str, Any] | None:
        return self.proof and ProofWriter(self.core.trace, self.model).proof(self.proof)

    def to_json(self) -> dict[str, Any]:
        record: dict[str, Any] = {"core": self.core.lines}
        if self.core.relaxed_lines:
            record["relaxed"] = self.core.relaxed_lines
        if not self.core.minimal:
            record["minimal"] = False
        if self.proof:
            record["proof"] = self.proof_json()
        return record

    def core_text(self) -> str:
        return writer.to_text(self.core.trace)

    def lines(self) -> list[str]:
        rows = self.rows()
        digits = max(len(row.label) for row in rows)
        lines = [f"{label:<{digits}}  {text}{note and f'  ({note})'}" for label, text, note in rows]
        lines += self.remarks()
        told = list(islice(_indented([self.argument()], ""), MAX_SENTENCES + 1))
        if len(told) > MAX_SENTENCES:
            told[-1] = PROOF_GOES_ON
        return [printable(line) for line in lines + told]

    def argument(self) -> Sentence:
        if self.proof is None:
            return Sentence("A search found no order for these lines, and no short proof of that.")
        return Narrator(self.core.trace, self.model).tell(self.proof)

    def remarks(self) -> list[str]:
        remarks = []
        if self.core.trace.size > MAX_ROWS:
            remarks.append(f"... and more: the core has {len(self.core.lines):,} lines.")
        if not self.core.minimal:
            remarks.append("This core is the smallest found in the time, and may not be minimal.")
        return remarks

    def rows(self) -> list[Row]:
        """The core's lines: initial values, events, pins and final values."""
        part = self.core.trace
        labels = event_labels(part)
        rows = [
            Row(_line(part.initial_lines.get(location)), writer.initial_text(part, location))
            for location in writer.stated_initials(part)[:MAX_ROWS]
        ]
        for event, original in enumerate(self.core.events[:MAX_ROWS]):
            note = ""
            if part.kind[event] != self.whole.kind[original]:
                note = f"only its write of {writer.value_text(part, part.stored[event])} matters"
            rows.append(Row(f"line {labels[event]}", writer.event_text(self.whole, original), note))
        for read, line in islice(part.pin_lines.items(), MAX_ROWS):
            pin = part.pin[read]
            source = "the initial value" if pin == INITIAL else f"from line {labels[pin]}"
            rows.append(Row(_line(line), f"pin: line {labels[read]} reads {source}"))
        for final in part.finals[:MAX_ROWS]:
            rows.append(Row(_line(final.line), writer.final_text(part, final)))
        return rows


def _line(number: int | None) -> str:
    return f"line {number}" if number else ""


def _indented(sentences: Iterable[Sentence], indent: str) -> Iterator[str]:
    for text, beneath in sentences:
        yield indent + text
        if beneath:
            yield from _indented(beneath, indent + "  ")

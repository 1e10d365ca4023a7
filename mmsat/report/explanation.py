"""Why a trace is inconsistent: its core and the proof, as JSON and as text."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from mmsat.budget import Budget
from mmsat.evidence import Conflict
from mmsat.explain.core import find_core, prove_core
from mmsat.explain.guesses import scene_of_failure
from mmsat.explain.proof import LostUpdate, Proof, Unwritten, WakeCount
from mmsat.explain.prover import MAX_EVENTS
from mmsat.formats import writer
from mmsat.kinds import INITIAL
from mmsat.model.syntax import Model
from mmsat.report.names import event_labels, printable
from mmsat.report.phrases import Sentence
from mmsat.report.proof_json import ProofWriter
from mmsat.report.quotes import Quotes, Row, aligned
from mmsat.report.words import Narrator
from mmsat.trace import Trace

# Reports stop here; the JSON and `core_text` have everything.
MAX_ROWS = 60
MAX_SENTENCES = 120
PROOF_GOES_ON = "... The proof goes on; the JSON has all of it."

_GLANCE = 20
_SAMPLE = 3
_PROVING_SHARE = 0.25


class Explanation:
    """Finds the core at once, and the proof when first asked, both within `seconds`."""

    def __init__(self, trace: Trace, model: Model, conflict: Conflict, seconds: float) -> None:
        self.whole = trace
        self.model = model
        self.seconds = seconds
        self.core = find_core(trace, model, conflict, seconds * (1 - _PROVING_SHARE))

    @cached_property
    def proof(self) -> Proof | None:
        uncut = self.core.trace.size == self.whole.size > MAX_EVENTS
        if uncut and len(self.core.suspects) <= _GLANCE:
            return None  # only a count could do, and the backend would have named its events
        return prove_core(self.core, self.whole, self.model, Budget(self.seconds * _PROVING_SHARE))

    def proof_json(self) -> dict[str, Any] | None:
        if not self.proof:
            return None
        record = ProofWriter(self.core.taken.trace, self.model).proof(self.proof)
        if isinstance(self.proof, Unwritten):
            line = self.narrator().quotes.failed_write(self.proof.read)
            record |= {"failed": line} if line else {}
        return record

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
        lines = aligned(self.rows())
        if heading := self.excerpt_heading():
            lines.insert(0, heading)
        told = list(islice(_indented(self.argument(), ""), MAX_SENTENCES + 1))
        if len(told) > MAX_SENTENCES:
            told[-1] = PROOF_GOES_ON
        return [printable(line) for line in lines + told + self.remarks()]

    def argument(self) -> list[Sentence]:
        return [self.narrator().tell(self.proof)] if self.proof else []

    def narrator(self) -> Narrator:
        trace, events = self.core.taken
        return Narrator(trace, self.model, Quotes(self.whole, events))

    def remarks(self) -> list[str]:
        remarks = []
        if not self.proof:
            remarks.append("Every order was ruled out, but no short proof was found.")
        if not self.core.minimal:
            remarks.append("The core is the smallest found in the time, and may not be minimal.")
        return remarks

    def excerpt_heading(self) -> str | None:
        """What `rows` are, if they are not the whole core."""
        if not self._is_long():
            return None
        lines, events = len(self.core.lines), self.core.trace.size
        size = "The core has " + (f"{lines:,} lines" if lines >= events else f"{events:,} events")
        if self.proof:
            return f"{size}, such as:"
        return f"{size}. The search failed around these:" if self._excerpt() else f"{size}."

    def rows(self) -> list[Row]:
        """The core's lines: initial values, events, pins and final values."""
        whole, part = self.whole, self.core.trace
        if self._is_long():
            quotes = Quotes(whole)
            return [
                Row(_line(whole.line[event]), quotes.line(event))
                for event in sorted(self._excerpt(), key=whole.line.__getitem__)
            ]
        labels, stuck = event_labels(part), () if self.proof else self._excerpt()
        quotes = Quotes(whole, self.core.events)
        rows = [
            Row(_line(line), quotes.statement(line, writer.initial_text(part, location)))
            for location, line in part.initial_lines.items()
        ]
        for event in sorted(range(part.size), key=part.line.__getitem__):
            original, note = self.core.events[event], ""
            if part.kind[event] != whole.kind[original]:
                note = f"only its write of {quotes.value(event, part.stored[event])} matters"
            elif original in stuck:
                note = "the search failed here"
            elif not isinstance(self.proof, Unwritten) and (line := quotes.failed_write(event)):
                note = f"the write of this value before it failed: the :fail on line {line}"
            rows.append(Row(_line(labels[event]), quotes.line(event), note))
        for read, line in part.pin_lines.items():
            pin = part.pin[read]
            source = "the initial value" if pin == INITIAL else f"from line {labels[pin]}"
            meaning = f"pin: line {labels[read]} reads {source}"
            written = quotes.statement(line, "")
            rows.append(
                Row(_line(line), written, meaning) if written else Row(_line(line), meaning)
            )
        for final in part.finals[:MAX_ROWS]:
            text = quotes.statement(final.line, writer.final_text(part, final))
            rows.append(Row(_line(final.line), text))
        return rows

    def _is_long(self) -> bool:
        """A count has no use for many lines."""
        counted = isinstance(self.proof, LostUpdate | WakeCount)
        return self.core.trace.size > (_GLANCE if counted else MAX_ROWS)

    def _excerpt(self) -> Collection[int]:
        """The events of the whole trace that stand for a long core."""
        match self.proof:
            case None if len(self.core.suspects) > _GLANCE:
                return ()
            case None:
                return scene_of_failure(self.whole, self.core.suspects)
            case LostUpdate(these, those) | WakeCount(these, those):
                places = {*these[:_SAMPLE], *those[:_SAMPLE]} - {INITIAL}
                return [self.core.taken.events[place] for place in places]
            case _:
                return self.core.events[:MAX_ROWS]


def _line(number: int | str) -> str:
    return f"line {number}"


def _indented(sentences: Iterable[Sentence], indent: str) -> Iterator[str]:
    for text, beneath in sentences:
        yield indent + text
        if beneath:
            yield from _indented(beneath, indent + "  ")

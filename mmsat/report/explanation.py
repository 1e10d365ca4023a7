"""Why a trace is inconsistent: the lines to blame, a core and their proofs, as JSON and as text."""

from collections.abc import Collection, Iterable, Iterator
from copy import copy
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from mmsat.budget import Budget
from mmsat.buffers import to_list
from mmsat.evidence import Conflict
from mmsat.explain.blame import Blamer
from mmsat.explain.core import MAX_LINES, Core, find_core, is_short, prove_core, without_relays
from mmsat.explain.proof import LostUpdate, Proof, Unwritten, WakeCount, events_by_depth
from mmsat.explain.prover import MAX_EVENTS
from mmsat.formats import writer
from mmsat.kinds import INITIAL, READ
from mmsat.model.syntax import Model
from mmsat.report.names import event_labels, printable
from mmsat.report.phrases import Sentence, without_repeats
from mmsat.report.proof_json import ProofWriter
from mmsat.report.quotes import Quotes, Row, aligned
from mmsat.report.shortcuts import is_relay
from mmsat.report.words import Narrator
from mmsat.trace import Trace

if TYPE_CHECKING:
    from mmsat.explain.scenes import Scene
    from mmsat.report.anomalies import Anomaly
    from mmsat.report.transactions import Transactions

# Reports stop here; the JSON and `core_text` have everything.
MAX_SENTENCES = 120
PROOF_GOES_ON = "... The proof goes on; the JSON has all of it."

_SAMPLE = 3
_PROVING_SHARE = 0.25


class Explanation:
    """Finds what to show at once, and the rest when first asked, all within `seconds`.

    Attributes:
        shown: the first violation's core if that is short, or else a scene if one was found.
    """

    def __init__(self, trace: Trace, model: Model, conflict: Conflict, seconds: float) -> None:
        if model.is_isolation_level and not trace.transactional:
            trace = copy(trace)
            trace.transactional = True  # each access is one
        self.whole = trace
        self.model = model
        self.seconds = seconds
        blamer = Blamer(trace, model, seconds * (1 - _PROVING_SHARE))
        self.shown = blamer.first(conflict)
        self.scene: Scene | None = None if isinstance(self.shown, Core) else self.shown
        self._seconds_for_core = blamer.seconds_left()

    @cached_property
    def core(self) -> Core:
        if isinstance(self.shown, Core):
            return self.shown
        return find_core(self.whole, self.model, {*self.shown.events}, self._seconds_for_core)

    @cached_property
    def proof(self) -> Proof | None:
        """Of the core."""
        uncut = self.core.trace.size == self.whole.size > MAX_EVENTS
        if uncut and len(self.core.suspects) <= MAX_LINES and not self.scene:
            return None  # only a count could do, and the backend would have named its events
        return prove_core(self.core, self.whole, self.model, Budget(self.seconds * _PROVING_SHARE))

    @property
    def shown_proof(self) -> Proof | None:
        return self.scene.proof if self.scene else self.proof

    @cached_property
    def blame(self) -> list[int]:
        if self._is_long():
            return sorted({self.whole.line[event] for event in self._excerpt()})
        telling = self.anomaly.events if self.anomaly else ()
        lines = without_relays(self.shown.trace, self.shown.lines)
        return sorted({*lines, *(self.whole.line[event] for event in telling)})

    @cached_property
    def anomaly(self) -> "Anomaly | None":
        if not (self.whole.transactional and self.shown_proof):
            return None
        from mmsat.report.anomalies import anomaly_of

        return anomaly_of(self.shown_proof, self.shown.taken, self.shown.events, self.whole)

    @cached_property
    def transactions(self) -> "Transactions | None":
        if not self.whole.transactional:
            return None
        from mmsat.report.transactions import Transactions

        telling = self.anomaly.events if self.anomaly else ()
        return Transactions(self.whole, {*self.shown.events, *telling}, by_line=self._is_long())

    def proof_json(self) -> dict[str, Any] | None:
        if not self.proof:
            return None
        trace, events = self.core.taken
        record = ProofWriter(trace, self.model).proof(self.proof)
        if isinstance(self.proof, Unwritten):
            line = Quotes(self.whole, events).failed_write(self.proof.read)
            record |= {"failed": line} if line else {}
        return record

    def to_json(self) -> dict[str, Any]:
        record: dict[str, Any] = {"blame": self.blame}
        if self.scene:
            from mmsat.report.scenes import scene_json

            record["scene"] = scene_json(self.scene, self.whole, self.model)
        if self.anomaly:
            record["anomaly"] = self.anomaly.name
            record["phenomenon"] = str(self.anomaly.phenomenon)
        if self.transactions and not self._is_long():
            record["transactions"] = self.transactions.to_json()
        record["core"] = self.core.lines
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
        if self._is_long():
            lines.insert(0, self.heading())
        told = list(islice(_indented(self.argument(), ""), MAX_SENTENCES + 1))
        if len(told) > MAX_SENTENCES:
            told[-1] = PROOF_GOES_ON
        return [printable(line) for line in lines + told + self.remarks()]

    def argument(self) -> list[Sentence]:
        if self.scene:
            from mmsat.report.scenes import tell_scene

            return tell_scene(self.scene, self.whole, self.narrator())
        narrator = self.narrator()
        told = [*narrator.argument(self.proof), *narrator.starts()] if self.proof else []
        return without_repeats(told, set())

    def narrator(self) -> Narrator:
        trace, events = self.shown.taken
        if not self.transactions:
            return Narrator(trace, self.model, Quotes(self.whole, events))
        from mmsat.report.transactions import TransactionNarrator, TransactionQuotes

        quotes = TransactionQuotes(self.transactions, events)
        return TransactionNarrator(trace, self.model, quotes, self.anomaly)

    def remarks(self) -> list[str]:
        remarks = []
        if not self.shown_proof:
            remarks.append("Every order was ruled out, but no short proof was found.")
        if not self.scene and not self.core.minimal:
            remarks.append("The core is the smallest found in the time, and may not be minimal.")
        shown = self._excerpt() if self._is_long() else self.shown.events
        if any(map(self.whole.wording.pinned_by, shown)):
            remarks.append("An append is shown as a write, and a list as its last element.")
        reads = (event for event in shown if self.whole.kind[event] & READ)
        return [*remarks, *islice(filter(None, map(self.whole.wording.unexplained, reads)), 1)]

    def unargued_events(self) -> Collection[int]:
        """To draw if the proof gives no picture: those that stand in for a long core."""
        return self._excerpt() if self._is_long() else self.scene.events if self.scene else ()

    def heading(self) -> str:
        """What `rows` are."""
        if self.scene:
            return "These lines show the first violation:"
        if not self._is_long():
            return "These lines are inconsistent on their own:"
        lines, events = len(self.core.lines), self.core.trace.size
        size = "The core has " + (f"{lines:,} lines" if lines > MAX_LINES else f"{events:,} events")
        size += ". Each transaction is named by its first line there" * self.whole.transactional
        what = "The proof starts from" if self.proof else "The search failed around"
        return f"{size}. {what} these:"

    def rows(self) -> list[Row]:
        """The lines to blame: initial values, events, pins and final values."""
        whole, part = self.whole, self.shown.trace
        quotes = Quotes(whole)
        if self._is_long():
            events = sorted(self._excerpt(), key=whole.line.__getitem__)
            return [*dict.fromkeys(Row(_line(whole.line[e]), quotes.line(e)) for e in events)]
        rows = [
            Row(_line(line), quotes.statement(line, writer.initial_text(part, location)))
            for location, line in part.initial_lines.items()
        ]
        rows += self.transactions.rows() if self.transactions else self._event_rows()
        rows += self._pin_rows()
        for final in part.finals:
            text = quotes.statement(final.line, writer.final_text(part, final))
            rows.append(Row(_line(final.line), text))
        return [*dict.fromkeys(rows)]  # the parts of an access have one

    def _event_rows(self) -> Iterator[Row]:
        whole, part, events = self.whole, self.shown.trace, self.shown.events
        quotes, labels = Quotes(whole, events), event_labels(part)
        stuck = () if self.scene or self.proof else {whole.line[e] for e in self.core.suspects}
        releases = [release for _, release in self.scene.sections] if self.scene else ()
        sized = range(part.size if part.layout else 0)
        intact = {part.line[e] for e in sized if part.kind[e] == whole.kind[events[e]]}
        for event in sorted(self._telling_events(), key=part.line.__getitem__):
            original, note = events[event], ""
            is_relaxed = part.kind[event] != whole.kind[original] and part.line[event] not in intact
            if is_relaxed and original not in releases:
                value = f" of {quotes.value(event, part.stored[event])}" * (part.layout is None)
                note = f"only its write{value} matters"
            elif part.line[event] in stuck:
                note = "the search failed here"
            elif self._is_unsaid() and (line := quotes.failed_write(event)):
                note = f"the write of this value before it failed: the :fail on line {line}"
            if not is_relay(part, event):
                yield Row(_line(labels[event]), quotes.line(event), note)

    def _telling_events(self) -> Iterable[int]:
        """Of a line that was cut up, only the parts on locations that the proof speaks of."""
        part, proof = self.shown.trace, self.shown_proof
        events = range(part.size)
        if part.layout is None or proof is None:
            return events
        locations = {part.location[event] for event in events_by_depth(proof) if event >= 0}
        lines = {part.line[event] for event in events if part.location[event] in locations}
        return [e for e in events if part.location[e] in locations or part.line[e] not in lines]

    def _pin_rows(self) -> Iterator[Row]:
        part, quotes = self.shown.trace, Quotes(self.whole)
        labels = event_labels(part)
        for event, line in part.pin_lines.items():
            pin, reads = part.pin[event], part.kind[event] & READ
            source = "the initial value" if pin == INITIAL else f"line {labels[pin]}"
            verb = "directly follows" if not reads else "reads" + " from" * (pin != INITIAL)
            meaning = f"pin: line {labels[event]} {verb} {source}"
            if self.whole.wording.pinned_by(self.shown.events[event]) == line:
                place = part.locations[part.location[event]]
                if line not in to_list(part.line):
                    yield Row(_line(line), f"reads a list of {place}, and so shows its order")
            elif written := quotes.statement(line, ""):
                yield Row(_line(line), written, meaning)
            else:
                yield Row(_line(line), meaning)

    def _is_unsaid(self) -> bool:
        """Whether a failed write is worth a note. A scene lacks the other writes of its value."""
        return not self.scene and not isinstance(self.proof, Unwritten)

    def _is_long(self) -> bool:
        return not is_short(self.shown.trace, self.shown.lines)

    def _excerpt(self) -> Collection[int]:
        """The events of the whole trace that stand for a long core."""
        if isinstance(self.proof, LostUpdate | WakeCount):
            places = {place for side in self.proof for place in side[:_SAMPLE]} - {INITIAL}
            return {self.core.taken.events[place] for place in places}
        events = sorted(self.core.suspects or self.core.events)
        if self.proof:
            named = (self.core.taken.events[place] for place in events_by_depth(self.proof))
            events = [*dict.fromkeys([*named, *self.core.events])]
        return [event for event in events if not is_relay(self.whole, event)][:MAX_LINES]


def _line(number: int | str) -> str:
    return f"line {number}"


def _indented(sentences: Iterable[Sentence], indent: str) -> Iterator[str]:
    for text, beneath in sentences:
        yield indent + text
        if beneath:
            yield from _indented(beneath, indent + "  ")

"""A proof about transactions, in their terms: T1, T2 and so on, and their dependencies."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from mmsat.explain.proof import Edge, Forcing, Hop, Proof, Question, Topic, Unwritten
from mmsat.formats import writer
from mmsat.kinds import INITIAL, UNCERTAIN
from mmsat.model.syntax import Model
from mmsat.report.anomalies import LOST_UPDATE, Anomaly, Phenomenon, dependency_of, orders_in
from mmsat.report.forcing import rest_of_cycle
from mmsat.report.phrases import Sentence
from mmsat.report.proof_json import Json
from mmsat.report.quotes import Quotes, Row
from mmsat.report.words import Narrator
from mmsat.trace import Trace

_IN_A_BOX = 8  # operations
_MEANINGS = {
    Phenomenon.G0: "A write cycle",
    Phenomenon.G1A: "An aborted read",
    Phenomenon.G1B: "An intermediate read",
    Phenomenon.G1C: "Circular information flow",
    Phenomenon.G_SINGLE: "A cycle with one anti-dependency",
    Phenomenon.G2_ITEM: "A cycle with several anti-dependencies",
    Phenomenon.INTERNAL: "A read that ignores its own transaction",
}


class Transactions:
    """Those that some events of the whole trace are in, numbered in order or `by_line`.

    Attributes:
        members: the given events of each, by its name.
    """

    def __init__(self, whole: Trace, events: Iterable[int], by_line: bool = False) -> None:
        self.whole = whole
        groups = defaultdict(list)
        for event in sorted(events):
            groups[self._group(event)].append(event)
        ordered = sorted(groups.values(), key=lambda members: whole.line[members[0]])
        lines = [whole.line[members[0]] for members in ordered]
        numbers = lines if by_line and len(set(lines)) == len(lines) else range(1, len(lines) + 1)
        self.members = {f"T{n}": members for n, members in zip(numbers, ordered, strict=True)}
        self._names = {self._group(members[0]): name for name, members in self.members.items()}

    def of(self, event: int) -> tuple[str, list[int]]:
        name = self._names[self._group(event)]
        return name, self.members[name]

    def _group(self, event: int) -> int:
        return self.whole.group[event] if len(self.whole.group) else event

    def outcome(self, event: int) -> str:
        if len(self.whole.aborted) and self.whole.aborted[event]:
            return "aborted"
        return "uncertain" if self.whole.kind[event] & UNCERTAIN else "committed"

    def rows(self) -> list[Row]:
        """One for each line. Where that is a whole transaction, it has only the accesses given."""
        whole, quotes = self.whole, Quotes(self.whole)
        rows: list[Row] = []
        for name, members in self.members.items():
            lines = defaultdict(list)
            for event in members:
                lines[whole.line[event]].append(event)
            outcome = self.outcome(members[0]).replace("committed", "")
            rows += (
                Row(f"{name}  line {line}", _together(quotes, events), outcome)
                for line, events in lines.items()
            )
        return rows

    def to_json(self) -> list[Json]:
        whole = self.whole
        return [
            {
                "name": name,
                "thread": whole.threads[whole.thread[members[0]]],
                "lines": sorted({whole.line[event] for event in members}),
                "outcome": self.outcome(members[0]),
                "accesses": [writer.operation_text(whole, event) for event in members],
            }
            for name, members in self.members.items()
        ]


class TransactionQuotes(Quotes):
    def __init__(self, transactions: Transactions, events: Sequence[int] | None = None) -> None:
        super().__init__(transactions.whole, events)
        self.transactions = transactions

    def box(self, event: int) -> tuple[str, list[str]]:
        name, members = self.transactions.of(self.events[event])
        operations = [*map(Quotes(self.whole).operation, members[:_IN_A_BOX])]
        operations += ["..."] * (len(members) > _IN_A_BOX)
        outcome = self.transactions.outcome(members[0])
        return name, operations + [f"({outcome})"] * (outcome != "committed")


def _together(quotes: Quotes, events: list[int]) -> str:
    """Accesses that share a line, with its thread, stamps and comment."""
    head, operation, tail = quotes.line(events[0]).partition(quotes.operation(events[0]))
    return head + "; ".join([operation, *map(quotes.operation, events[1:])]) + tail


class TransactionNarrator(Narrator):
    def __init__(
        self, trace: Trace, model: Model, quotes: TransactionQuotes, anomaly: Anomaly | None
    ) -> None:
        super().__init__(trace, model, quotes)
        self.transactions = quotes.transactions
        self.anomaly = anomaly
        self.names = self.ends = [
            *(self.transactions.of(e)[0] for e in quotes.events),
            self.names[INITIAL],
        ]

    def argument(self, proof: Proof) -> list[Sentence]:
        if self.anomaly is None:
            return super().argument(proof)
        phenomenon, pattern, events = self.anomaly
        title = f"{pattern.capitalize() or _MEANINGS[phenomenon]} ({phenomenon})"
        if isinstance(proof, Unwritten) and events:
            return [Sentence(f"{title}: {self._bad_read(proof.read, self.anomaly)}.")]
        if pattern == LOST_UPDATE:
            (one, first), _, (other, _), _ = written = [*map(self._access, events)]
            writes = " and ".join(text for _, text in written[1::2])
            title += f": {one} and {other} both read {first}, and wrote {writes}"
        elif orders := orders_in(proof):
            title += f", by way of {' and '.join(orders)}"
        return [Sentence(f"{title}."), self.tell(proof)]

    def condition(self, question: Question, answer: int) -> str:
        if question.topic is Topic.FIRST:
            second = question.subject + question.other - answer
            return f"{self.names[answer]} wrote {self.place(answer)} before {self.names[second]}"
        if question.topic is Topic.HAPPENED:
            outcome = "committed" if answer == question.subject else "aborted"
            return f"{self.names[question.subject]} {outcome}"
        return super().condition(question, answer)

    def listing(self, events: Sequence[int], conjunction: str) -> str:
        *names, last = dict.fromkeys(self.names[event] for event in sorted(events))
        return f"{', '.join(names)} {conjunction} {last}" if names else last

    def _claim(self, step: Edge | Hop) -> str:
        kind = dependency_of(step) if isinstance(step, Edge) else ""
        return super()._claim(step) + (kind and f" ({kind})")

    def _argued(self, edge: Edge) -> Sentence:
        before, after = self.names[edge.before], self.names[edge.after]
        match dependency_of(edge):
            case "so":
                return Sentence("session order")
            case "rt":
                end, begin = self.trace.end[edge.before], self.trace.begin[edge.after]
                return Sentence(f"{before} ended at {end}, and {after} began at {begin}")
            case "wr":
                return Sentence(self._read_from(edge.after, edge.before))
            case "rw":
                claim = f"{self._read_from(edge.before, edge.about)}, which {after} overwrote"
                claim += f" with {self._stored(edge.after)}"
                because = edge.because.edges if edge.because else ()
                return Sentence(claim + ", since" * bool(because), self.steps(because))
            case "ww" if edge.before != INITIAL:
                why, beneath = self._why_written(edge)
                claim = f"{after} wrote {self.place(edge.after)} := {self._stored(edge.after)}"
                return Sentence(
                    f"{claim} after {before} wrote {self._stored(edge.before)}, {why}", beneath
                )
        return super()._argued(edge)

    def _why_written(self, edge: Edge) -> Sentence:
        if edge.otherwise and (rest := rest_of_cycle(edge)):
            read = rest[-1].after
            if read == edge.after:
                return Sentence("since", self.steps(rest))
            return Sentence(f"as {self.names[read]} read the later value, and", self.steps(rest))
        if edge.otherwise:
            text, beneath = self.violation(edge.otherwise, "would fail")
            return Sentence(f"or else {text}", beneath)
        if edge.reason is Forcing.TRANSITIVE and edge.because:
            return Sentence("since", self.steps(edge.because.edges))
        return super()._argued(edge)

    def _read_from(self, read: int, source: int) -> str:
        origin = ", the initial value" if source == INITIAL else f" from {self.names[source]}"
        later = "'s own later write" * (self.names[source] == self.names[read])
        return f"{self.names[read]} read {self.seen(read)}{origin}{later}"

    def _stored(self, write: int) -> str:
        return self.quotes.value(write, self.trace.stored[write])

    def _access(self, event: int) -> tuple[str, str]:
        """For an event of the whole trace, its transaction and its text."""
        return self.transactions.of(event)[0], Quotes(self.quotes.whole).operation(event)

    def _bad_read(self, read: int, anomaly: Anomaly) -> str:
        claim = f"{self.names[read]} read {self.seen(read)}"
        name, text = self._access(anomaly.events[-1])
        if anomaly.phenomenon is Phenomenon.INTERNAL:
            return f"{claim} after its own {text}"
        if anomaly.phenomenon is Phenomenon.G1A:
            return f"{claim} from {name}, which aborted"
        return f"{claim} from {name}, which went on to write {text}"

"""Words for the events of a core, and for each step of a proof."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from mmsat.evidence import Reason
from mmsat.explain.proof import NOBODY, Edge, Forcing, Hop, ViewId
from mmsat.kinds import BLOCKED, DIFFERS, FENCE, INITIAL, WRITE
from mmsat.model.relations import Step
from mmsat.model.syntax import Model
from mmsat.report.names import event_labels, half_of
from mmsat.report.proof_json import name_of_view
from mmsat.report.quotes import Quotes
from mmsat.sorts import HALVES
from mmsat.trace import Trace
from mmsat.trace.together import access_end, access_start

_LISTED = 8  # events named in one sentence; the rest are counted

STEPS = {
    Step.PO: "program order",
    Step.PO_LOC: "program order",
    Step.RT: "real time",
    Step.ADDR: "an address dependency",
    Step.DATA: "a data dependency",
    Step.CTRL: "a control dependency",
    Step.RMW: "a reserved pair",
    Step.SI: "one access",
    Step.LOC: "one location",
    Step.INT: "one thread",
    Step.EXT: "different threads",
}


class Sentence(NamedTuple):
    """A claim, and its argument."""

    text: str
    beneath: "Sequence[Sentence]" = ()


def without_repeats(sentences: Sequence[Sentence], told: set[str]) -> list[Sentence]:
    """An argument of some depth is given once."""
    kept = []
    for sentence in sentences:
        text, beneath = sentence
        is_deep = any(each.beneath for each in beneath)
        if is_deep and repr(sentence) in told:
            kept.append(Sentence(f"{text.removesuffix(':')} ... as above"))
            continue
        told.update([repr(sentence)] * is_deep)
        kept.append(Sentence(text, without_repeats(beneath, told)))
    return kept


class Phrases:
    def __init__(self, trace: Trace, model: Model, quotes: Quotes) -> None:
        self.trace = trace
        self.quotes = quotes
        self.model = model
        self.acquires: Collection[int] = ()  # of locks; their sources stand for any earlier release
        self.labels = event_labels(trace)
        self.names = [*[f"line {label}" for label in self.labels], "the initial value"]
        self.ends = self.names  # of edges, where it matters which half of an update is meant
        if trace.sorts & HALVES:
            halves = (half_of(trace, event) for event in (*range(trace.size), INITIAL))
            self.ends = [
                n + (half and f"'s {half}") for n, half in zip(self.names, halves, strict=True)
            ]

    def steps(self, edges: Sequence[Edge]) -> list[Sentence]:
        return [self._step(edge) for edge in self._across_fences(edges)]

    def from_first_line(self, cycle: Sequence[Edge]) -> list[Edge]:
        """Reading starts there, though not at a fence, which is told with its two sides."""
        starts = [at for at, e in enumerate(cycle) if e.before >= 0 and not self.is_fence(e.before)]
        start = min(starts, key=lambda at: self.trace.line[cycle[at].before], default=0)
        return [*cycle[start:], *cycle[:start]]

    def hops(self, path: Sequence[Hop]) -> list[Sentence]:
        return [Sentence(f"{self._claim(hop)}: {self._why_hop(hop)}") for hop in path]

    def listing(self, events: Sequence[int], conjunction: str) -> str:
        events = [*{self.labels[e] if e >= 0 else e: e for e in events}.values()]  # halves are one
        if len(events) == 1:
            return self.names[events[0]]
        if events[0] == INITIAL:
            comma = "," * (len(events) > 2)
            return f"the initial value{comma} {conjunction} {self.listing(events[1:], conjunction)}"
        ordered = sorted(events, key=self.trace.line.__getitem__)
        *labels, last = (str(self.labels[event]) for event in ordered[:_LISTED])
        if len(events) > _LISTED:
            last = f"{len(events) - len(labels):,} more"
        return f"line{'s' * (conjunction == 'and')} {', '.join(labels)} {conjunction} {last}"

    def where(self, view: ViewId | None) -> str:
        name = name_of_view(self.trace, self.model, view) if view else "all"
        return "" if name == "all" else f" in the view of {name}"

    def seen(self, read: int) -> str:
        """As its file has it; a read that nothing can feed may have another value here."""
        kind, value = self.trace.kind[read], self.quotes.whole.loaded[self.quotes.events[read]]
        if kind & (DIFFERS | FENCE) == DIFFERS:
            return f"{self.place(read)} == ?"
        sign = "!=" if kind & DIFFERS else "=="
        return f"{self.place(read)} {sign} {self.quotes.value(read, value)}"

    def place(self, event: int) -> str:
        return self.trace.locations[self.trace.location[event]]

    def is_blocked(self, event: int) -> bool:
        return event != INITIAL and bool(self.trace.kind[event] & BLOCKED)

    def is_fence(self, event: int) -> bool:
        return event != INITIAL and self.trace.kind[event] == FENCE

    def _across_fences(self, edges: Sequence[Edge]) -> list[Edge]:
        """The edges into and out of a fence become one, which is `about` the fence."""
        joined = [edges[0]]
        for edge in edges[1:]:
            last = joined[-1]
            same_rule = edge.label == last.label and len(edge.path) == len(last.path) == 1
            if same_rule and self.is_fence(edge.before):
                joined[-1] = last._replace(after=edge.after, about=edge.before, path=())
            else:
                joined.append(edge)
        return joined

    def _claim(self, step: Edge | Hop) -> str:
        return f"{self.ends[step.before]} before {self.ends[step.after]}"

    def _step(self, edge: Edge) -> Sentence:
        why, beneath = self._argued(edge)
        return Sentence(f"{self._claim(edge)}: {why}", beneath)

    def _argued(self, edge: Edge) -> Sentence:
        """What follows the claim."""
        if edge.because:
            link = "since"
            if edge.reason is Reason.AGREEING:
                link = f"and{self.where(edge.because.view)}"
            return Sentence(f"{self._why(edge)}, {link}", self.steps(edge.because.edges))
        if len(edge.path) > 1:
            return Sentence(f"{self._why(edge)}, since", self.hops(edge.path))
        return Sentence(self._why(edge))

    def _older(self, edge: Edge, read: int) -> str:
        return f"{self._read_from(read, edge.after)} after {self.names[edge.before]} had written it"

    def _why(self, edge: Edge) -> str:
        after = self.names[edge.after]
        match edge.reason:
            case Reason.RULE:
                return self._why_rule(edge)
            case Reason.SOURCE if edge.after in self.acquires:
                return f"{after} had to wait for this release"
            case Reason.SOURCE:
                return self._read_from(edge.after, edge.before)
            case Reason.OVERWRITTEN:
                return f"{self._read_from(edge.before, edge.about)}, which {after} overwrites"
            case Reason.OLDER:
                return self._older(edge, edge.about)
            case Reason.UNFORWARDED if self.trace.kind[edge.after] & WRITE:
                return f"an atomic update waits for its thread's write to {self.place(edge.after)}"
            case Reason.UNFORWARDED:
                return "program order, as the read was not forwarded from this write"
            case Reason.FINAL:
                return f"the final {self.place(edge.before)} is from {after}"
            case Reason.AGREEING:
                return "all views agree on the order of writes"
            case Reason.INITIAL:
                return "initial values come first"
            case Reason.ASSUMED:
                return "as assumed"
            case Forcing.PINNED:
                return self._why_pinned(edge)
            case Forcing.TRANSITIVE:
                return "write order"
            case _:
                return self._why_queue(edge)

    def _why_pinned(self, edge: Edge) -> str:
        if line := self.quotes.wording.pinned_by(self.quotes.events[edge.about]):
            lacking = " without it" * (edge.about != edge.after)
            return f"as line {line} read {'the list' if lacking else 'them in that order'}{lacking}"
        return f"as {self.names[edge.about]} is pinned"

    def _why_queue(self, edge: Edge) -> str:
        before, after = self.names[edge.before], self.names[edge.after]
        about = "" if edge.about == NOBODY else self.names[edge.about]
        match edge.reason:
            case Reason.WOKEN:
                return f"{after} woke {before}"
            case Reason.RESUMED:
                return f"the thread slept at {about} until {before} woke it"
            case Reason.MISSED if self.is_blocked(edge.after):
                return f"{before} left nobody waiting, and {after} was never woken"
            case Reason.MISSED:
                return f"{before} left nobody waiting, and {about} woke {after} later"
            case Reason.LEFT:
                return f"{after} left nobody waiting, so {before} had already woken {about}"
            case Reason.QUEUED_FIRST if self.is_blocked(edge.after):
                return f"waiters wake in turn, and {before} woke while {after} never did"
            case Reason.QUEUED_FIRST:
                return f"waiters wake in turn, and {before} woke first"
            case _:
                return f"waiters wake in turn, and {before} woke the earlier one"

    def _why_rule(self, edge: Edge) -> str:
        if edge.about != NOBODY:
            return f"{edge.label} ({self.names[edge.about]})"
        hop, *more = edge.path
        if not more and hop.step in (Step.RF, Step.SUPERSEDED):
            return f"{edge.label}; {self._why_hop(hop)}"
        if not more and hop.through not in (NOBODY, hop.after):
            return f"{edge.label} ({self.names[hop.through]})"
        return edge.label

    def _why_hop(self, hop: Hop) -> str:
        match hop.step:
            case Step.RMW if half_of(self.trace, hop.before):
                return "an atomic update"
            case step if step in STEPS:
                return STEPS[step]
            case Step.PO_RT:
                return f"program order, and it ended before {self.names[hop.through]} began"
            case Step.RF:
                return self._read_from(hop.after, hop.before)
            case _:
                return f"later in its thread, {self._read_from(hop.through, hop.after)}"

    def _part(self, read: int) -> str:
        """Its location; with the value, if its line has that only as part of a wider one."""
        whole, event = self.quotes.whole, self.quotes.events[read]
        is_a_part = access_end(whole, event) - access_start(whole, event) > 1
        return self.seen(read) if is_a_part else self.place(read)

    def _read_from(self, read: int, source: int) -> str:
        if source == INITIAL:
            return f"{self.names[read]} read the initial {self._part(read)}"
        return f"{self.names[read]} read {self._part(read)} from {self.names[source]}"

"""Words for the events of a core, and for each step of a proof."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from mmsat.evidence import Reason
from mmsat.explain.proof import NOBODY, Edge, Forcing, Hop, ViewId, Violation
from mmsat.kinds import BLOCKED, DIFFERS, FENCE, INITIAL, WRITE
from mmsat.model.relations import Step
from mmsat.model.syntax import Axiom, Model, Test
from mmsat.report.forcing import is_a_chain, rest_of_cycle
from mmsat.report.names import event_labels, half_of, mark_of
from mmsat.report.proof_json import name_of_view
from mmsat.report.quotes import Quotes
from mmsat.trace import Trace

_LISTED = 8  # events named in one sentence; the rest are counted

STEPS = {
    Step.PO: "program order",
    Step.PO_LOC: "program order",
    Step.RT: "real time",
    Step.ADDR: "an address dependency",
    Step.DATA: "a data dependency",
    Step.CTRL: "a control dependency",
    Step.RMW: "a reserved pair",
    Step.LOC: "one location",
    Step.INT: "one thread",
    Step.EXT: "different threads",
}
_LACKING = {
    Test.ACYCLIC: "a cycle",
    Test.IRREFLEXIVE: "an event that is related to itself",
    Test.EMPTY: "something in its relation",
}


class Sentence(NamedTuple):
    """A claim, and its argument."""

    text: str
    beneath: "Sequence[Sentence]" = ()


class Phrases:
    def __init__(self, trace: Trace, model: Model, quotes: Quotes) -> None:
        self.trace = trace
        self.quotes = quotes
        self.model = model
        self.labels = event_labels(trace)
        self.names = [*[f"line {label}" for label in self.labels], "the initial value"]

    def steps(self, edges: Sequence[Edge]) -> list[Sentence]:
        joined = edges if self.model.axioms else self._across_fences(edges)
        return [self._step(edge) for edge in joined]

    def violation(self, violation: Violation, fails: str = "fails") -> Sentence:
        axiom, start, edges, given, *_ = violation
        told: Sequence[Edge] = ()
        if axiom.negated:
            text = f"it asks for {_LACKING[axiom.test]}, and there is none"
        elif not edges:
            text = f"it forbids {self.end(start)}"
        elif axiom.test is Test.EMPTY:
            told = [part for edge in edges for part in (not edge.name and edge.parts) or [edge]]
            text = f"it forbids {'this' if len(told) == 1 else 'these together'}"
        elif len(edges) == 1 and is_a_chain(edges[0]) and not edges[0].marked:
            rule = f" of {edges[0].label}" if edges[0].label else ""
            text, told = f"these orderings form a cycle{rule}", self.from_first_line(edges[0].parts)
        else:
            text, told = "these orderings form a cycle", self.from_first_line(edges)
        beneath = self.steps(told)
        if given and beneath:
            beneath.append(Sentence("given that", self.steps(given)))
        elif given:
            text, beneath = f"{text}, given that", self.steps(given)
        return Sentence(
            f"{name_of_axiom(axiom)} {fails}, as {text}{':' if beneath else '.'}", beneath
        )

    def from_first_line(self, cycle: Sequence[Edge]) -> list[Edge]:
        """Reading starts there, though not at a fence, which is told with its two sides."""
        starts = [at for at, e in enumerate(cycle) if e.before >= 0 and not self.is_fence(e.before)]
        start = min(starts, key=lambda at: self.trace.line[cycle[at].before], default=0)
        return [*cycle[start:], *cycle[:start]]

    def end(self, event: int) -> str:
        """The event's name, with the half of it that is meant."""
        half = half_of(self.trace, event)
        return f"{self.names[event]}'s {half}" if half else self.names[event]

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
        sign = "!=" if self.trace.kind[read] & DIFFERS else "=="
        return f"{self.place(read)} {sign} {self.quotes.value(read, self.trace.loaded[read])}"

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
        return f"{self.end(step.before)} before {self.end(step.after)}"

    def _step(self, edge: Edge) -> Sentence:
        why, beneath = self._argued(edge)
        return Sentence(f"{self._claim(edge)}: {why}", beneath)

    def _argued(self, edge: Edge) -> Sentence:
        """What follows the claim."""
        if edge.otherwise:
            return self._forced(edge, edge.otherwise)
        if self.model.axioms and edge.reason is Reason.RULE:
            return self._rule_of_axiom(edge)
        if edge.because:
            link = "since"
            if edge.reason is Reason.AGREEING:
                link = f"and{self.where(edge.because.view)}"
            return Sentence(f"{self._why(edge)}, {link}", self.steps(edge.because.edges))
        if len(edge.path) > 1:
            return Sentence(f"{self._why(edge)}, since", self.hops(edge.path))
        return Sentence(self._why(edge))

    def _forced(self, edge: Edge, otherwise: Violation) -> Sentence:
        rest = rest_of_cycle(edge)
        if rest is None:
            text, beneath = self.violation(otherwise, "would fail")
            return Sentence(f"write order, or else {text}", beneath)
        head = f"write order, by {name_of_axiom(otherwise.axiom)}"
        if (read := rest[-1].after) != edge.after:
            return Sentence(f"{head}; {self._older(edge, read)}, since", self.steps(rest))
        return self._resting_on(head, edge, rest)

    def _rule_of_axiom(self, edge: Edge) -> Sentence:
        marked = defaultdict(list)
        for event in edge.marked:
            marked[mark_of(self.trace, event)].append(event)
        marks = "; ".join(f"{self.listing(each, 'and')}: {mark}" for mark, each in marked.items())
        hop = edge.path[0] if edge.path else None
        step = self._why_hop(hop) if hop else "a pair that the axiom names"
        head = (edge.label or step) + (marks and f" ({marks})")
        if edge.parts:
            return self._resting_on(head, edge, edge.parts)
        # A label speaks for program order, and so does a fence.
        goes_without_saying = step == STEPS[Step.PO] and (edge.label != edge.name or edge.path[1:])
        if hop and step not in head and not goes_without_saying:
            head += f"; {step}"
        if hop and hop.step is Step.CTRL and hop.through != hop.after:
            head += f", from a branch before {self.names[hop.through]}"
        return Sentence(head)

    def _resting_on(self, head: str, edge: Edge, parts: Sequence[Edge]) -> Sentence:
        """One part between the same two events goes on the same line."""
        if [(part.before, part.after) for part in parts] == [(edge.before, edge.after)]:
            why, beneath = self._argued(parts[0])
            return Sentence(f"{head}; {why}", beneath)
        return Sentence(f"{head}, since", self.steps(parts))

    def _older(self, edge: Edge, read: int) -> str:
        return f"{self._read_from(read, edge.after)} after {self.names[edge.before]} had written it"

    def _why(self, edge: Edge) -> str:
        after = self.names[edge.after]
        match edge.reason:
            case Reason.RULE:
                return self._why_rule(edge)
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
            case Forcing.TRANSITIVE:
                return "write order"
            case _:
                return self._why_queue(edge)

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

    def _read_from(self, read: int, source: int) -> str:
        if source == INITIAL:
            return f"{self.names[read]} read the initial {self.place(read)}"
        return f"{self.names[read]} read {self.place(read)} from {self.names[source]}"


def name_of_axiom(axiom: Axiom) -> str:
    return f"the axiom '{axiom.label}'"

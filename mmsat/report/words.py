"""A proof in words: one claim to a line, with its argument indented beneath it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mmsat.explain.counts import UNSIGNED
from mmsat.explain.proof import (
    NOBODY,
    Chain,
    Edge,
    Hop,
    LostUpdate,
    Proof,
    Question,
    Reason,
    Split,
    Topic,
    Unwritten,
    UnwrittenFinal,
    ViewId,
    WakeCount,
    WokeTooMany,
)
from mmsat.formats.writer import value_text
from mmsat.kinds import BLOCKED, DIFFERS, FENCE, INITIAL, UNCERTAIN, WRITE
from mmsat.model.syntax import Model, Step
from mmsat.report.names import event_labels
from mmsat.report.proof_json import name_of_view
from mmsat.trace import Trace

_LISTED = 6  # events named in one sentence; the rest are counted


class Sentence(NamedTuple):
    text: str
    beneath: "Sequence[Sentence]" = ()


def fence_crossings(trace: Trace, edges: tuple[Edge, ...]) -> list[Edge]:
    """The edges, with those into and out of a plain fence as one that is `about` the fence."""
    fenced = [at for at, edge in enumerate(edges) if _is_plain_fence(trace, edge.before)]
    if fenced[:1] == [0] and edges[0].before == edges[-1].after and len(fenced) < len(edges):
        start = next(at for at in range(len(edges)) if at not in fenced)
        edges = edges[start:] + edges[:start]
    joined = [edges[0]]
    for edge in edges[1:]:
        last = joined[-1]
        same_rule = edge.label == last.label and len(edge.path) == len(last.path) == 1
        if same_rule and _is_plain_fence(trace, edge.before):
            joined[-1] = last._replace(after=edge.after, about=edge.before, path=())
        else:
            joined.append(edge)
    return joined


def _is_plain_fence(trace: Trace, event: int) -> bool:
    return event != INITIAL and trace.kind[event] == FENCE


class Narrator:
    def __init__(self, trace: Trace, model: Model) -> None:
        self.trace = trace
        self.model = model
        self.labels = event_labels(trace)
        self.names = [*[f"line {label}" for label in self.labels], "the initial value"]

    def tell(self, proof: Proof) -> Sentence:
        trace = self.trace
        match proof:
            case Chain():
                return self._cycle(proof)
            case Split():
                return self._split(proof)
            case Unwritten(read):
                return Sentence(f"{self._reading(read)}, which nothing else wrote.")
            case UnwrittenFinal(final):
                return Sentence(f"{self._ending(final)}, which nothing wrote.")
            case LostUpdate():
                return self._lost_update(proof)
            case WakeCount():
                return self._wake_count(proof)
            case WokeTooMany(notify):
                woke, asked = trace.loaded[notify] & UNSIGNED, trace.stored[notify] & UNSIGNED
                name = self._subject(notify)
                return Sentence(f"{name} woke {_count(woke, 'thread')}, past its limit of {asked}.")

    def condition(self, question: Question, answers: Sequence[int]) -> str:
        """What a case assumes, to follow `If`."""
        subject, answer = question.subject, self._listing(answers, "or")
        match question.topic:
            case Topic.SOURCE:
                return f"{self.names[subject]} read {'from ' * (INITIAL not in answers)}{answer}"
            case Topic.LAST:
                return f"{answer} is the last"
            case Topic.WAKER:
                return f"{answer} woke {self.names[subject]}"
            case Topic.FIRST:
                second = question.other if subject in answers else subject
                return f"{answer} is before {self.names[second]}"

    def _cycle(self, cycle: Chain) -> Sentence:
        first, *rest = edges = cycle.edges
        where = self._where(cycle.view)
        if first.path and not rest:
            hops = [self._hop(hop) for hop in first.path]
            return Sentence(f"There is a cycle of {first.label}{where}:", hops)
        if any(edge.reason is Reason.MISSED and self._blocked(edge.after) for edge in edges):
            return Sentence("A lost wake-up. These orderings form a cycle:", self._steps(cycle))
        return Sentence(f"These orderings form a cycle{where}:", self._steps(cycle))

    def _steps(self, chain: Chain) -> list[Sentence]:
        return [self._step(edge) for edge in fence_crossings(self.trace, chain.edges)]

    def _step(self, edge: Edge) -> Sentence:
        claim = f"{self.names[edge.before]} before {self.names[edge.after]}: {self._why(edge)}"
        if edge.because:
            return Sentence(f"{claim}, since", self._steps(edge.because))
        if len(edge.path) > 1:
            return Sentence(f"{claim}, since", [self._hop(hop) for hop in edge.path])
        return Sentence(claim)

    def _why(self, edge: Edge) -> str:
        before, after = self.names[edge.before], self.names[edge.after]
        about = (
            "" if edge.about == NOBODY or edge.reason is Reason.FINAL else self.names[edge.about]
        )
        match edge.reason:
            case Reason.RULE:
                return self._rule(edge)
            case Reason.INITIAL:
                return "it is there from the start"
            case Reason.SOURCE:
                return self._read_from(edge.after, edge.before)
            case Reason.OVERWRITTEN:
                return f"{self._read_from(edge.before, edge.about)}, which {after} overwrites"
            case Reason.OLDER:
                return f"{self._read_from(edge.about, edge.after)} after {before} had written it"
            case Reason.UNFORWARDED if self.trace.kind[edge.after] & WRITE:
                return f"an atomic update waits for its thread's write to {self._place(edge.after)}"
            case Reason.UNFORWARDED:
                return f"{after} did not get its thread's own write, so that had left the buffer"
            case Reason.FINAL:
                final = self.trace.finals[edge.about]
                return (
                    f"{after} {'is' if edge.after == INITIAL else 'wrote'} the final "
                    + (self.trace.locations[final.location])
                )
            case Reason.AGREEING:
                where = self._where(edge.because.view) if edge.because else ""
                return (
                    f"all views agree on {self._place(edge.before)}'s writes, and this holds{where}"
                )
            case Reason.ASSUMED:
                return "as assumed"
            case Reason.WOKEN:
                return f"{after} woke {before}"
            case Reason.RESUMED:
                return f"the thread slept at {about} until {before} woke it"
            case Reason.MISSED if self._blocked(edge.after):
                return f"{before} left nobody waiting, and {after} was never woken"
            case Reason.MISSED:
                return f"{before} left nobody waiting, and {about} woke {after} later"
            case Reason.LEFT:
                return f"{after} left nobody waiting, so {before} had already woken {about}"
            case Reason.QUEUED_FIRST if self._blocked(edge.after):
                return f"waiters wake in turn, and {before} woke while {after} never did"
            case Reason.QUEUED_FIRST:
                return f"waiters wake in turn, and {before} woke first"
            case Reason.WOKEN_FIRST:
                return f"waiters wake in turn, and {before} woke the earlier one"

    def _rule(self, edge: Edge) -> str:
        if edge.about != NOBODY:
            return f"{edge.label} ({self.names[edge.about]})"
        hop, *more = edge.path
        if more or hop.step in (Step.PO, Step.PO_LOC, Step.RT) or hop.through == hop.after:
            return edge.label
        if hop.step is Step.PO_RT:
            return f"{edge.label} ({self.names[hop.through]})"
        return f"{edge.label}, as {self._why_hop(hop)}"

    def _hop(self, hop: Hop) -> Sentence:
        claim = f"{self.names[hop.before]} before {self.names[hop.after]}"
        return Sentence(f"{claim}: {self._why_hop(hop)}")

    def _why_hop(self, hop: Hop) -> str:
        match hop.step:
            case Step.PO | Step.PO_LOC:
                return "program order"
            case Step.RT:
                return "real time"
            case Step.PO_RT:
                return f"program order, and it ended before {self.names[hop.through]} began"
            case Step.RF:
                return self._read_from(hop.after, hop.before)
            case Step.SUPERSEDED:
                return f"later in its thread, {self._read_from(hop.through, hop.after)}"

    def _split(self, split: Split) -> Sentence:
        cases = [
            Sentence(f"If {self.condition(split.question, answers)}, {_lower(text)}", beneath)
            for answers, (text, beneath) in self._alike(split)
        ]
        if len(split.cases) == 1:
            return Sentence(f"{self._question(split.question)}:", cases)
        return Sentence(f"{self._question(split.question)}, and every case fails:", cases)

    def _alike(self, split: Split) -> Iterator[tuple[list[int], Sentence]]:
        """Cases that read the same but for the answer are told once, with `that one` for it."""
        groups: dict[str, list[tuple[int, Proof, Sentence]]] = {}
        for answer, proof in split.cases:
            if answer == INITIAL or not isinstance(proof, Chain):
                groups[str(answer)] = [(answer, proof, self.tell(proof))]
                continue
            name = self.names[answer]
            self.names[answer] = "that write" if self.trace.kind[answer] & WRITE else "that notify"
            told = self.tell(_starting_at(proof, answer))
            self.names[answer] = name
            groups.setdefault(repr(told), []).append((answer, proof, told))
        for group in groups.values():
            _, proof, told = group[0]
            alone = len(group) == 1 and isinstance(proof, Chain)
            yield [answer for answer, _, _ in group], self.tell(proof) if alone else told

    def _question(self, question: Question) -> str:
        topic, subject, other, view = question
        where = self._where(view) if view else ""
        match topic:
            case Topic.SOURCE:
                return f"{self._reading(subject)}. That has several possible sources"
            case Topic.LAST:
                return f"{self._ending(subject)}. Several writes could be the last{where}"
            case Topic.WAKER:
                return f"{self._subject(subject)} was woken by some notify"
            case Topic.FIRST:
                return f"One of {self._listing([subject, other], 'and')} comes first{where}"

    def _lost_update(self, proof: LostUpdate) -> Sentence:
        updates, writes = proof
        who = f"{self._listing(updates, 'and')} both"
        if len(updates) > 2:
            who = f"{len(updates):,} updates ({self._listing(updates, 'and')})"
        times = {1: "once", 2: "twice"}.get(len(writes), f"{len(writes):,} times")
        return Sentence(
            "A lost update. Each atomic update must replace a different write, but",
            [
                Sentence(f"{who} replaced {self._seen(updates[0])},"),
                Sentence(f"which was there only {times} ({self._listing(writes, 'and')})."),
            ],
        )

    def _wake_count(self, proof: WakeCount) -> Sentence:
        woke = sum(self.trace.loaded[notify] & UNSIGNED for notify in proof.notifies)
        place = self._place((proof.notifies + proof.waits)[0])
        notified, woken = (
            f" ({self._listing(events, 'and')})" if events else ""
            for events in (proof.notifies, proof.waits)
        )
        return Sentence(
            f"Notifies on {place} woke {_count(woke, 'thread')}{notified}, "
            f"but {_count(len(proof.waits), 'wait')} returned ok{woken}."
        )

    def _listing(self, events: Sequence[int], conjunction: str) -> str:
        if len(events) == 1:
            return self.names[events[0]]
        if events[0] == INITIAL:
            return f"the initial value, {conjunction} {self._listing(events[1:], conjunction)}"
        *labels, last = (str(self.labels[event]) for event in events[:_LISTED])
        if len(events) > _LISTED:
            last = f"{len(events) - len(labels):,} more"
        return f"line{'s' * (conjunction == 'and')} {', '.join(labels)} {conjunction} {last}"

    def _where(self, view: ViewId) -> str:
        name = name_of_view(self.trace, self.model, view)
        return "" if name == "all" else f" in the view of {name}"

    def _read_from(self, read: int, source: int) -> str:
        if source == INITIAL:
            return f"{self.names[read]} read the initial {self._place(read)}"
        return f"{self.names[read]} read {self._place(read)} from {self.names[source]}"

    def _reading(self, read: int) -> str:
        if self.trace.kind[read] & UNCERTAIN:
            return f"{self._subject(read)} then happened, and read {self._seen(read)}"
        return f"{self._subject(read)} read {self._seen(read)}"

    def _seen(self, read: int) -> str:
        sign = "!=" if self.trace.kind[read] & DIFFERS else "=="
        return f"{self._place(read)} {sign} {value_text(self.trace, self.trace.loaded[read])}"

    def _ending(self, final: int) -> str:
        location, value, _ = self.trace.finals[final]
        return f"The final {self.trace.locations[location]} is {value_text(self.trace, value)}"

    def _subject(self, event: int) -> str:
        return f"Line {self.labels[event]}"

    def _place(self, event: int) -> str:
        return self.trace.locations[self.trace.location[event]]

    def _blocked(self, event: int) -> bool:
        return bool(self.trace.kind[event] & BLOCKED)


def _starting_at(cycle: Chain, event: int) -> Chain:
    start = next((at for at, edge in enumerate(cycle.edges) if edge.before == event), 0)
    return Chain(cycle.view, cycle.edges[start:] + cycle.edges[:start])


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}" if number else f"no {noun}"


def _lower(text: str) -> str:
    return text[0].lower() + text[1:]

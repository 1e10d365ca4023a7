"""A proof in words: one claim to a line, with its argument indented beneath it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from mmsat.evidence import Reason
from mmsat.explain.counts import UNSIGNED
from mmsat.explain.piece import first_reader
from mmsat.explain.proof import (
    Chain,
    Discord,
    Edge,
    LostUpdate,
    Proof,
    Question,
    Split,
    Topic,
    Unwritten,
    UnwrittenFinal,
    Violation,
    WakeCount,
    WokeTooMany,
    edges_in,
)
from mmsat.explain.taken import starts_unknown
from mmsat.kinds import DIFFERS, INITIAL, NONE, READ, WRITE
from mmsat.model.relations import Step
from mmsat.model.syntax import Test
from mmsat.report.forcing import rest_of_cycle
from mmsat.report.phrases import STEPS, Sentence
from mmsat.report.shortcuts import shortened_edges
from mmsat.report.sizes import by_bytes
from mmsat.report.violations import ViolationPhrases, name_of_axiom

_OBVIOUS = (Step.PO, Step.PO_LOC, Step.RT)  # steps that the core's lines show at a glance


class Narrator(ViolationPhrases):
    def argument(self, proof: Proof) -> list[Sentence]:
        return [*by_bytes(self, proof), self.tell(proof)]

    def starts(self) -> Iterator[Sentence]:
        """What memory that starts unknown must have held, where that rules another value out."""
        trace, whole = self.trace, self.quotes.whole
        events = range(trace.size if len(whole.unknown_initial) else 0)
        written = {(trace.location[e], trace.stored[e]) for e in events if trace.kind[e] & WRITE}
        reads = (e for e in events if trace.kind[e] & (READ | DIFFERS) == READ)
        seen = {(trace.location[read], trace.loaded[read]) for read in reads}
        values = Counter(location for location, _ in seen.union(each[:2] for each in trace.finals))
        for location, value in sorted(seen - written):
            is_fixed = starts_unknown(whole, location) and not starts_unknown(trace, location)
            is_telling = is_fixed and values[location] > 1 and value == trace.initial[location]
            if is_telling and (first := first_reader(trace, location, value)) != NONE:
                why = f"{self.names[first]} read that and nobody wrote it"
                yield Sentence(f"At the start {self.seen(first)}, as {why}.")

    def tell(self, proof: Proof) -> Sentence:
        text, beneath = self._tell(proof)
        return Sentence(text[0].upper() + text[1:], beneath)

    def condition(self, question: Question, answer: int) -> str:
        """What a case assumes, to follow `If`."""
        subject, name = question.subject, self.names[max(answer, INITIAL)]
        match question.topic:
            case Topic.SOURCE if subject in self.acquires:
                turn = "first" if answer == INITIAL else f"next after {name}"
                return f"{self.names[subject]} took {self.place(subject)} {turn}"
            case Topic.SOURCE:
                return f"{self.names[subject]} read {'from ' * (answer != INITIAL)}{name}"
            case Topic.LAST:
                return f"{name} is last"
            case Topic.WAKER:
                return f"{name} woke {self.names[subject]}"
            case Topic.FIRST:
                return f"{name} is before {self.names[subject + question.other - answer]}"
            case Topic.TURN:
                return f"{name} took {self.place(subject)} first"
            case Topic.HAPPENED:
                return f"{self.names[subject]} {'never ' * (answer != subject)}happened"

    def _tell(self, proof: Proof) -> Sentence:
        match proof:
            case Chain():
                return self._cycle(proof)
            case Violation():
                return self.violation(proof)
            case Split():
                return self._split(proof)
            case Unwritten(read):
                return self._unwritten(read)
            case UnwrittenFinal(final):
                return Sentence(f"the trace ends with {self._final(final)}, which nobody wrote.")
            case Discord(one, other):
                claims = f"{self._claim_on_start(one)} and {self._claim_on_start(other)}"
                return Sentence(f"{claims} can't both have the initial value.")
            case LostUpdate():
                return self._lost_update(proof)
            case WakeCount():
                return self._wake_count(proof)
            case WokeTooMany(notify):
                woke = _count(self.trace.loaded[notify] & UNSIGNED, "thread")
                limit = self.trace.stored[notify] & UNSIGNED
                return Sentence(f"{self.names[notify]} woke {woke}, past its limit of {limit}.")

    def _claim_on_start(self, question: Question) -> str:
        if question.topic is Topic.LAST:
            return f"the final {self._final(question.subject)}"
        return f"{self.names[question.subject]} ({self.seen(question.subject)})"

    def _unwritten(self, read: int) -> Sentence:
        claim = f"{self.names[read]} read {self.seen(read)}"
        if objection := self.quotes.wording.objection(self.quotes.events[read]):
            return Sentence(f"{claim}, but {objection.rstrip('.')}.")
        if line := self.quotes.failed_write(read):
            return Sentence(f"{claim}, but the write of that failed: the :fail on line {line}.")
        nobody = "nobody else" if self.trace.kind[read] & WRITE else "nobody"
        return Sentence(f"{claim}, which {nobody} wrote.")

    def _cycle(self, cycle: Chain) -> Sentence:
        edges, where = cycle.edges, self.where(cycle.view)
        if len(edges) == 1 and edges[0].path:
            return Sentence(
                f"there is a cycle of {edges[0].label}{where}:", self.hops(edges[0].path)
            )
        if overwrite := _overwrite_of_initial(cycle):
            ending = f"the final {self._final(overwrite.about)} is the initial value"
            return Sentence(f"{ending}, but {self.names[overwrite.before]} overwrote that.")
        steps = self.steps(self.from_first_line(edges))
        if any(edge.reason is Reason.MISSED and self.is_blocked(edge.after) for edge in edges):
            return Sentence("a wake-up was lost, as these orderings form a cycle:", steps)
        return Sentence(f"these orderings form a cycle{where}:", steps)

    def _split(self, split: Split) -> Sentence:
        question = split.question
        topic, subject = question.topic, question.subject
        cases = dict(split.cases)
        if topic is Topic.WAKER and len(cases) == 1:
            ((waker, proof),) = split.cases
            text, beneath = self._tell(proof)
            only = f"only {self.names[waker]} can have woken {self.names[subject]}"
            return Sentence(f"{only}. Then {text}", beneath)
        is_a_read = topic is Topic.SOURCE and subject not in self.acquires
        told = list(self._excluded_sources(subject, cases)) if is_a_read else []
        if topic is Topic.LAST and (edge := _overwrite_of_initial(cases.get(INITIAL))):
            told.append(Sentence(f"Not the initial value: {self.names[edge.before]} overwrote it."))
            del cases[INITIAL]
        for answer, proof in sorted(cases.items(), key=lambda case: isinstance(case[1], Split)):
            text, beneath = (topic is Topic.TURN and self._misfit(proof)) or self._tell(proof)
            told.append(Sentence(f"If {self.condition(question, answer)}, {text}", beneath))
        return Sentence(f"{self._dead_end(question)}:", told)

    def _misfit(self, proof: Proof) -> Sentence | None:
        """A cycle through a lock in short, if it comes down to one read that is late or early."""
        edges = [*edges_in(proof.edges)] if isinstance(proof, Chain | Violation) else []
        late = [e for e in edges if e.reason in (Reason.OVERWRITTEN, Reason.OLDER)]
        early = [e for e in edges if e.reason is Reason.SOURCE and e.after not in self.acquires]
        if len(late or early) != 1:
            return None
        before, after, reason, about = (late or early)[0][:4]
        read = about if reason is Reason.OLDER else before if late else after
        write = self.names[after if reason is Reason.OVERWRITTEN else before]
        why = f"{write} overwrote it first" if late else f"{write} had yet to write it"
        return Sentence(f"{self.names[read]} can't have read {self.seen(read)}: {why}.")

    def _dead_end(self, question: Question) -> str:
        topic, subject, other, view = question
        match topic:
            case Topic.SOURCE if subject in self.acquires:
                return f"no turn fits {self.names[subject]}"
            case Topic.SOURCE:
                return f"no source fits {self.names[subject]}, which read {self.seen(subject)}"
            case Topic.LAST:
                return f"no write fits the final {self._final(subject)}{self.where(view)}"
            case Topic.WAKER:
                return f"no notify can have woken {self.names[subject]}"
            case Topic.FIRST:
                both = self.listing([subject, other], "and")
                return f"neither order of {both} fits{self.where(view)}"
            case Topic.TURN:
                return "neither can have had its turn first"
            case Topic.HAPPENED:
                return f"it makes no difference whether {self.names[subject]} happened"

    def _excluded_sources(self, read: int, cases: dict[int, Proof]) -> Iterator[Sentence]:
        """Take out of `cases` the writes that come too late or too early, and tell of them."""
        alike: dict[str, list[tuple[int, list[Edge]]]] = defaultdict(list)
        for source, proof in list(cases.items()):
            if isinstance(proof, Chain):
                scope = self.where(proof.view)
            elif isinstance(proof, Violation) and _is_a_plain_cycle(proof):
                scope = f", by {name_of_axiom(proof.axiom)}"
            else:
                continue
            if exclusion := self._exclusion(read, proof):
                del cases[source]
                alike[exclusion[0] + scope].append((source, exclusion[1]))
        for why, group in alike.items():
            obvious = {source: found for source, edges in group if (found := self._obvious(edges))}
            if obvious:
                labels = sorted(set().union(*obvious.values()))
                sources = self.listing(list(obvious), "or")
                yield Sentence(f"Not {sources}: {why} ({'; '.join(labels)}).")
            if rest := [(source, edges) for source, edges in group if source not in obvious]:
                example, edges = min(rest, key=lambda each: len(each[1]))
                sources = self.listing([source for source, _ in rest], "or")
                link = f"; for {self.names[example]}, since" if len(rest) > 1 else ", since"
                yield Sentence(f"Not {sources}: {why}{link}", self.steps(edges))

    def _exclusion(self, read: int, cycle: Chain | Violation) -> tuple[str, list[Edge]] | None:
        """If the source comes too late or too early, words for that and the edges that show it."""
        edges = shortened_edges(self.trace, cycle.edges)
        for at, edge in enumerate(edges):
            back = [*edges[at + 1 :], *edges[:at]]
            lemma = edge.because.edges if edge.because else ()
            if not back:
                continue
            if edge.reason is Reason.SOURCE and edge.after == read:
                return f"it comes after {self.names[read]}", back
            if edge.reason is Reason.OVERWRITTEN and edge.before == read:
                return f"{self.names[edge.after]} overwrote it first", [*lemma, *back]
            if edge.reason is Reason.OLDER and edge.about == read:
                return f"{self.names[edge.before]} overwrote it first", [*back, *lemma]
        return None

    def _obvious(self, edges: list[Edge]) -> set[str]:
        """The rules behind the edges, if they need no more said."""
        edges = [each for edge in edges for each in rest_of_cycle(edge) or [edge]]
        edges = shortened_edges(self.trace, edges)
        simple = all(len(edge.path) == 1 and edge.path[0].step in _OBVIOUS for edge in edges)
        if not simple or len(edges) > 2:
            return set()
        return {edge.label or STEPS[edge.path[0].step] for edge in edges}

    def _lost_update(self, proof: LostUpdate) -> Sentence:
        updates, writes = proof
        who = f"{self.listing(updates, 'and')} both"
        if len(updates) > 2:
            who = f"{len(updates):,} of them ({self.listing(updates, 'and')})"
        times = {1: "once", 2: "twice"}.get(len(writes), f"{len(writes):,} times")
        return Sentence(
            "an update was lost. Each atomic update replaces a different write, but",
            [
                Sentence(f"{who} replaced {self.seen(updates[0])},"),
                Sentence(f"which was there only {times} ({self.listing(writes, 'and')})."),
            ],
        )

    def _wake_count(self, proof: WakeCount) -> Sentence:
        woke = sum(self.trace.loaded[notify] & UNSIGNED for notify in proof.notifies)
        place = self.place((proof.notifies + proof.waits)[0])
        notifies, waits = (
            f" ({self.listing(events, 'and')})" if events else "" for events in proof
        )
        notified, returned = _count(woke, "thread"), _count(len(proof.waits), "wait")
        if woke < len(proof.waits):
            rest = f"its notifies woke {'only ' * bool(woke)}{notified}{notifies}"
            return Sentence(f"{returned} on {place} returned ok{waits}, but {rest}.")
        rest = f"{'only ' * bool(waits)}{returned} there returned ok{waits}"
        return Sentence(f"notifies on {place} woke {notified}{notifies}, but {rest}.")

    def _final(self, number: int) -> str:
        location, value, line = self.trace.finals[number]
        return f"{self.trace.locations[location]} == {self.quotes.stated_value(line, value)}"


def _overwrite_of_initial(proof: Proof | None) -> Edge | None:
    """The edge from a write to an initial value that is to be final, if that is the proof."""
    edges = proof.edges if isinstance(proof, Chain) else ()
    return next((e for e in edges if e.reason is Reason.FINAL and e.after == INITIAL), None)


def _is_a_plain_cycle(violation: Violation) -> bool:
    return violation.axiom.test is not Test.EMPTY and not violation.given


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}" if number else f"no {noun}"

"""Words for an axiom that fails: for its rules, and for the orders of writes that it rests on."""

from collections import defaultdict
from collections.abc import Sequence

from mmsat.evidence import Reason
from mmsat.explain.proof import Edge, Hop, Violation
from mmsat.kinds import Dependency
from mmsat.model.relations import Step
from mmsat.model.syntax import Axiom, Test
from mmsat.report.forcing import is_a_chain, rest_of_cycle
from mmsat.report.names import mark_of
from mmsat.report.phrases import STEPS, Phrases, Sentence
from mmsat.report.shortcuts import shortened_edges

_CARRIERS = 5
_DEPENDENCIES = {Step.ADDR: Dependency.ADDR, Step.DATA: Dependency.DATA, Step.CTRL: Dependency.CTRL}
_LACKING = {
    Test.ACYCLIC: "a cycle",
    Test.IRREFLEXIVE: "an event that is related to itself",
    Test.EMPTY: "something in its relation",
}


def name_of_axiom(axiom: Axiom) -> str:
    return f"the axiom '{axiom.label}'"


class ViolationPhrases(Phrases):
    def violation(self, violation: Violation, fails: str = "fails") -> Sentence:
        axiom, start, _, given, *_ = violation
        edges = shortened_edges(self.trace, violation.edges)
        told: Sequence[Edge] = ()
        if axiom.negated:
            text = f"it asks for {_LACKING[axiom.test]}, and there is none"
        elif not edges:
            text = f"it forbids {self.ends[start]}"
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

    def steps(self, edges: Sequence[Edge]) -> list[Sentence]:
        if not self.model.axioms:
            return super().steps(edges)
        return [*map(self._step, shortened_edges(self.trace, edges))]

    def _argued(self, edge: Edge) -> Sentence:
        if edge.otherwise:
            return self._forced(edge, edge.otherwise)
        if self.model.axioms and edge.reason is Reason.RULE:
            return self._rule_of_axiom(edge)
        return super()._argued(edge)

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
        return Sentence(head, self._carriers(hop) if hop else ())

    def _carriers(self, hop: Hop) -> list[Sentence]:
        """The instructions that a dependency passes through, if the file has them."""
        if hop.step not in _DEPENDENCIES:
            return []
        first, last = self.trace.line[hop.before], self.trace.line[hop.after]
        if hop.step is Step.CTRL:
            last = self.trace.line[hop.through]
        found = self.quotes.wording.carriers(first, last, _DEPENDENCIES[hop.step])
        told = [Sentence(f"through line {line}: {text}") for line, text in found]
        if len(told) > _CARRIERS:
            told[2:-2] = [Sentence(f"through {len(told) - 4:,} more instructions")]
        return told

    def _resting_on(self, head: str, edge: Edge, parts: Sequence[Edge]) -> Sentence:
        """One part between the same two events goes on the same line."""
        parts = shortened_edges(self.trace, parts)
        if [self._claim(part) for part in parts] == [self._claim(edge)]:
            why, beneath = self._argued(parts[0])
            return Sentence(why if why.startswith(f"{head};") else f"{head}; {why}", beneath)
        return Sentence(f"{head}, since", self.steps(parts))

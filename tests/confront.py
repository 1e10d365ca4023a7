"""Confronts a proof under axioms, as the JSON has it, with executions of the whole trace.

Given any candidate execution, a true proof leads to edges that all hold in it, and to an axiom that
they break. Relations come from the reference backend, which shares no code with the prover.
"""

from itertools import pairwise, product

from replay import FlawedProofError, need

from mmsat.kinds import INITIAL, READ, WRITE
from mmsat.model.relations import Closure, Fixpoint, Named, Step, Unknown, children, terms
from mmsat.sorts import SORTS, word_for
from mmsat.trace.preparing import prepare

INIT = "init"


def taken(trace, model):
    prepared = prepare(trace, model.architecture.ignored, model.architecture.splits)
    return prepared.trace if prepared else trace


def confront(model, proof, candidates):
    """`candidates` are of the trace as the model takes it."""
    for candidate in candidates:
        if candidate.ends_right():
            _Walk(model, candidate).proof(proof)


def beneath(edges):
    for edge in edges:
        yield from beneath(edge.get("parts", []) + edge.get("because", {}).get("edges", []))
        yield edge


def _is_closed(term):
    inner = () if isinstance(term, Fixpoint) else children(term)
    return not isinstance(term, Unknown) and all(map(_is_closed, inner))


class _Walk:
    def __init__(self, model, candidate):
        self.model, self.candidate, self.trace = model, candidate, candidate.trace

    def nodes(self, line, half="write"):
        """The reference backend's name for an initial write is `~location`."""
        if line == INIT:
            return [~location for location in range(self.trace.location_count)]
        found = [event for event in self.candidate.events if self.trace.line[event] == line]
        return found[:1] if half == "read" else found[-1:]

    def line(self, event):
        return INIT if event == INITIAL else self.trace.line[event]

    def pairs(self, edge):
        ends = (self.nodes(edge[end], edge.get(f"{end}_half")) for end in ("from", "to"))
        return set(product(*ends))

    def relates(self, term, edge):
        return not self.pairs(edge).isdisjoint(self.candidate.relations.of(term))

    def source(self, line):
        (read,) = self.nodes(line, "read")
        return self.line(self.candidate.sources[read])

    def last(self, line):
        (location,) = (final.location for final in self.trace.finals if final.line == line)
        return self.line((INITIAL, *self.candidate.orders[location])[-1])

    def proof(self, proof):
        if proof["kind"] == "cases":
            answer = self.answer(proof)
            cases = [case["proof"] for case in proof["cases"] if case["if"] == answer]
            need(len(cases) == 1, f"no case is for {answer}")
            return self.proof(cases[0])
        need(proof["kind"] != "unwritten", "there is a write after all")
        edges = [*beneath(proof["edges"] + proof.get("given", []))]
        for edge in edges:
            if edge["reason"] == "forced" and not self.relates(Step.CO, edge):
                return self.proof(edge["otherwise"])
        for edge in edges:
            need(self.holds(edge), f"unfounded: {edge}")
        need(proof["kind"] == "axiom", "the order of writes has a cycle")
        return self.violation(proof)

    def answer(self, split):
        if split["on"] == "source":
            return self.source(split["read"])
        if split["on"] == "last":
            return self.last(split["final"])
        if split["on"] == "happened":
            return bool(self.nodes(split["event"]))
        one, other = split["events"]
        need(self.nodes(one) and self.nodes(other), "an event that never happened has no order")
        return one if self.relates(Step.CO, {"from": one, "to": other}) else other

    def violation(self, proof):
        edges = proof["edges"]
        need(_is_unbroken(edges), "a broken chain")
        for axiom in self.candidate.broken(self.model):
            test = "~" * axiom.negated + axiom.test
            named = [axiom.name, axiom.label, test] == [
                proof[k] for k in ("axiom", "label", "test")
            ]
            if named and (axiom.negated or self.breaks(axiom, proof)):
                return
        raise FlawedProofError(f"this does not break {proof['axiom']}")

    def breaks(self, axiom, proof):
        if edges := proof["edges"]:
            pairs = self.pairs(
                {**edges[0], "to": edges[-1]["to"], "to_half": edges[-1].get("to_half")}
            )
        else:
            nodes = self.nodes(proof["event"], "read") + self.nodes(proof["event"])
            pairs = {(node, node) for node in nodes}
        relation = Closure(axiom.relation) if axiom.test == "acyclic" else axiom.relation
        found = pairs & self.candidate.relations.of(relation)
        return any(axiom.test == "empty" or a == b for a, b in found)

    def holds(self, edge):
        if chain := edge.get("because", {}).get("edges"):
            ends = edge.get("about", edge["from"]), edge["to"]
            need(_is_unbroken(chain) and (chain[0]["from"], chain[-1]["to"]) == ends, "astray")
        match edge["reason"]:
            case "rule":
                return self.rule(edge)
            case "source":
                return self.relates(Step.RF, edge)
            case "overwritten":
                return self.relates(Step.FR, edge) and self.source(edge["from"]) == edge["about"]
            case "final" if self.last(edge["about"]) != edge["to"]:
                return False
        return self.relates(Step.CO, edge)

    def rule(self, edge):
        for mark in edge.get("marks", ()):
            kind, word, _ = SORTS[self.trace.sort[self.nodes(mark["event"])[0]]]
            words = ["fence"] * (not kind & (READ | WRITE)) + [word_for(word)] * bool(word)
            # Of a relaxed update, only the releasing part of its mark is left.
            need(words == mark["mark"].split() or mark["mark"] == "release", f"no {mark}")
        hops = edge.get("path", ())
        for before, hop in zip([edge["from"], *(hop["to"] for hop in hops)], hops, strict=False):
            step = {**edge, "from": before, "to": hop["to"]}
            need(self.relates(Step(hop["step"]), step), f"no step {hop}")
        return "name" not in edge or any(
            (term.name, term.label or term.name) == (edge["name"], edge["label"])
            and (not _is_closed(term) or self.relates(term, edge))
            for term in terms(*(axiom.relation for axiom in self.model.axioms))
            if isinstance(term, Named)
        )


def _is_unbroken(edges):
    return all(one["to"] == other["from"] for one, other in pairwise(edges))

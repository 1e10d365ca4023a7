"""A proof as plain data, with events named by their lines."""

from typing import Any

from mmsat.evidence import Reason
from mmsat.explain.proof import (
    NOBODY,
    Chain,
    Discord,
    Edge,
    Hop,
    LostUpdate,
    Proof,
    Question,
    Split,
    Topic,
    Unwritten,
    UnwrittenFinal,
    ViewId,
    Violation,
    WakeCount,
    WokeTooMany,
)
from mmsat.formats.writer import value_text
from mmsat.kinds import DIFFERS, INITIAL
from mmsat.model.syntax import Model
from mmsat.report.names import event_labels, half_of, mark_of, view_name
from mmsat.trace import Trace

Json = dict[str, Any]


def name_of_view(trace: Trace, model: Model, view: ViewId) -> str:
    thread = -1 if view.thread_of == NOBODY else trace.thread[view.thread_of]
    location = -1 if view.location_of == NOBODY else trace.location[view.location_of]
    return view_name(trace, model, view.family, thread, location)


class ProofWriter:
    def __init__(self, trace: Trace, model: Model) -> None:
        self.trace = trace
        self.model = model
        self.labels = [*event_labels(trace), "init"]  # `INITIAL` is -1

    def proof(self, proof: Proof) -> Json:
        labels = self.labels
        match proof:
            case Chain():
                return {"kind": "cycle", **self._chain(proof)}
            case Violation():
                return self._violation(proof)
            case Split():
                return self._split(proof)
            case Unwritten(read):
                return {"kind": "unwritten", "read": labels[read]}
            case UnwrittenFinal(final):
                return {"kind": "unwritten", "final": self.trace.finals[final].line}
            case Discord():
                return {"kind": "discord", "claims": [*map(self._claim, proof)]}
            case LostUpdate(updates, writes):
                return {"kind": "lost-update", **self._lists(updates=updates, writes=writes)}
            case WakeCount(notifies, waits):
                return {"kind": "wake-count", **self._lists(notifies=notifies, waits=waits)}
            case WokeTooMany(notify):
                return {"kind": "woke-too-many", "notify": labels[notify]}

    def _claim(self, question: Question) -> Json:
        if question.topic is Topic.LAST:
            return {"final": self.trace.finals[question.subject].line}
        return {"read": self.labels[question.subject]}

    def _accessed(self, edge: Edge) -> Json:
        """Where a line has many events: the location of an edge between two, and their values."""
        trace = self.trace
        if edge.reason is Reason.RULE or not (trace.transactional or trace.layout is not None):
            return {}
        data: Json = {"location": trace.locations[trace.location[max(edge.before, edge.after)]]}
        ends = (
            ("from_value", edge.before, edge.reason is Reason.OVERWRITTEN),
            ("to_value", edge.after, edge.reason in (Reason.SOURCE, Reason.UNFORWARDED)),
        )
        for key, event, reads in ends:
            if event != INITIAL and not (reads and trace.kind[event] & DIFFERS):
                data[key] = value_text(trace, (trace.loaded if reads else trace.stored)[event])
        return data

    def _lists(self, **lists: tuple[int, ...]) -> Json:
        return {key: [self.labels[event] for event in events] for key, events in lists.items()}

    def _split(self, split: Split) -> Json:
        topic, subject, other, view = split.question
        data: Json = {"kind": "cases", "on": topic.value}
        if topic is Topic.LAST:
            data["final"] = self.trace.finals[subject].line
        elif topic in (Topic.FIRST, Topic.TURN):
            data["events"] = [self.labels[subject], self.labels[other]]
        elif topic is Topic.HAPPENED:
            data["event"] = self.labels[subject]
        else:
            data["read" if topic is Topic.SOURCE else "wait"] = self.labels[subject]
        if view:
            data["view"] = name_of_view(self.trace, self.model, view)
        data["cases"] = [
            {
                "if": answer == subject if topic is Topic.HAPPENED else self.labels[answer],
                "proof": self.proof(proof),
            }
            for answer, proof in split.cases
        ]
        return data

    def _violation(self, violation: Violation) -> Json:
        axiom, start, edges, given, *_ = violation
        test = "~" * axiom.negated + axiom.test
        data: Json = {"kind": "axiom", "axiom": axiom.name, "label": axiom.label, "test": test}
        if not edges and not axiom.negated:
            data["event"] = self.labels[start]
        data["edges"] = self._edges(edges)
        if given:
            data["given"] = self._edges(given)
        return data

    def _chain(self, chain: Chain) -> Json:
        view = name_of_view(self.trace, self.model, chain.view) if chain.view else "writes"
        return {"view": view, "edges": self._edges(chain.edges)}

    def _edges(self, edges: tuple[Edge, ...]) -> list[Json]:
        return [*map(self._edge, edges)]

    def _edge(self, edge: Edge) -> Json:
        before, after, reason, about, label, path, because = edge[:7]
        data: Json = {"from": self.labels[before], "to": self.labels[after], "reason": str(reason)}
        if reason is Reason.RULE:
            data["label"] = label or (str(path[0].step) if path else "")
        elif reason is Reason.FINAL:
            data["about"] = self.trace.finals[about].line
        elif about != NOBODY:
            data["about"] = self.labels[about]
        data |= self._accessed(edge)
        if path:
            data["path"] = [self._hop(hop) for hop in path]
        if because:
            data["because"] = self._chain(because)
        return data | self._under_axioms(edge) if self.model.axioms else data

    def _under_axioms(self, edge: Edge) -> Json:
        trace, labels = self.trace, self.labels
        data = {
            "from_half": half_of(trace, edge.before),
            "to_half": half_of(trace, edge.after),
            "name": edge.name,
            "marks": [{"event": labels[e], "mark": mark_of(trace, e)} for e in edge.marked],
            "parts": self._edges(edge.parts),
            "otherwise": edge.otherwise and self._violation(edge.otherwise),
        }
        return {key: value for key, value in data.items() if value}

    def _hop(self, hop: Hop) -> Json:
        data: Json = {"step": str(hop.step), "to": self.labels[hop.after]}
        if hop.through != NOBODY:
            data["through"] = self.labels[hop.through]
        return data

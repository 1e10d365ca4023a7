"""A proof as plain data, with events named by their lines."""

from typing import Any

from mmsat.evidence import Reason
from mmsat.explain.proof import (
    NOBODY,
    Chain,
    Edge,
    Hop,
    LostUpdate,
    Proof,
    Split,
    Topic,
    Unwritten,
    UnwrittenFinal,
    ViewId,
    WakeCount,
    WokeTooMany,
)
from mmsat.model.syntax import Model
from mmsat.report.names import event_labels, view_name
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
            case Split():
                return self._split(proof)
            case Unwritten(read):
                return {"kind": "unwritten", "read": labels[read]}
            case UnwrittenFinal(final):
                return {"kind": "unwritten", "final": self.trace.finals[final].line}
            case LostUpdate(updates, writes):
                return {"kind": "lost-update", **self._lists(updates=updates, writes=writes)}
            case WakeCount(notifies, waits):
                return {"kind": "wake-count", **self._lists(notifies=notifies, waits=waits)}
            case WokeTooMany(notify):
                return {"kind": "woke-too-many", "notify": labels[notify]}

    def _lists(self, **lists: tuple[int, ...]) -> Json:
        return {key: [self.labels[event] for event in events] for key, events in lists.items()}

    def _split(self, split: Split) -> Json:
        topic, subject, other, view = split.question
        data: Json = {"kind": "cases", "on": topic.value}
        if topic is Topic.LAST:
            data["final"] = self.trace.finals[subject].line
        elif topic is Topic.FIRST:
            data["events"] = [self.labels[subject], self.labels[other]]
        else:
            data["read" if topic is Topic.SOURCE else "wait"] = self.labels[subject]
        if view:
            data["view"] = name_of_view(self.trace, self.model, view)
        data["cases"] = [
            {"if": self.labels[answer], "proof": self.proof(proof)} for answer, proof in split.cases
        ]
        return data

    def _chain(self, chain: Chain) -> Json:
        view = name_of_view(self.trace, self.model, chain.view)
        return {"view": view, "edges": [self._edge(edge) for edge in chain.edges]}

    def _edge(self, edge: Edge) -> Json:
        before, after, reason, about, label, path, because = edge
        data: Json = {"from": self.labels[before], "to": self.labels[after], "reason": str(reason)}
        if path:
            data["label"] = label
            data["path"] = [self._hop(hop) for hop in path]
        elif reason is Reason.FINAL:
            data["about"] = self.trace.finals[about].line
        elif about != NOBODY:
            data["about"] = self.labels[about]
        if because:
            data["because"] = self._chain(because)
        return data

    def _hop(self, hop: Hop) -> Json:
        data: Json = {"step": str(hop.step), "to": self.labels[hop.after]}
        if hop.through != NOBODY:
            data["through"] = self.labels[hop.through]
        return data

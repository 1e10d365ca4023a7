"""What the server answers with. Models are named by callers that know them to be built in."""

from collections.abc import Mapping, Sequence
from time import monotonic
from typing import Any

from mmsat.backends import DEFAULT_BACKEND, find_backend
from mmsat.budget import Budget
from mmsat.decide import Decision, Verdict, refusal, refusals
from mmsat.formats import parse
from mmsat.model.catalogue import built_in_models, implied_by, load_model, parse_model
from mmsat.model.syntax import Model
from mmsat.precedents import Precedents
from mmsat.report import html
from mmsat.report.fitting import fitted
from mmsat.report.markup import element
from mmsat.result import Classification, Result
from mmsat.trace import Trace

OWN_MODEL = "mine"

Json = dict[str, Any]

# Shares of the time that is left.
_GLANCE = 0.03
_MOST = 0.75


class _Examiner:
    """Decides models on one trace within a deadline, each with the evidence of those before."""

    def __init__(self, trace: Trace, seconds: float) -> None:
        self.trace = trace
        self.deadline = monotonic() + seconds
        self.precedents = Precedents(trace, find_backend(DEFAULT_BACKEND))

    def seconds(self, share: float) -> float:
        return max(round((self.deadline - monotonic()) * share, 2), 0.02)

    def result(self, model: Model, share: float) -> Result:
        return Result(self.trace, model, self.precedents.decide(model, Budget(self.seconds(share))))

    def one(self, model: Model) -> Result:
        """A weak model can be the harder, and a stronger one's witness will do for it."""
        result = self.result(model, _GLANCE)
        for name, other in built_in_models(self.trace.transactional).items():
            helps = result.reason and other is not model and model.name in implied_by(name)
            applies = helps and not refusal(self.trace, other)
            if applies and self.result(other, _GLANCE).verdict is Verdict.CONSISTENT:
                result = self.result(model, _GLANCE)
        return self.result(model, _MOST) if result.reason else result

    def all(self, names: Sequence[str], known: Mapping[str, Verdict]) -> Classification:
        """A glance at each that is not `known`, and then equal shares for the hard ones."""
        models = {name: load_model(name) for name in names}
        left_out = refusals(self.trace, models)
        results = {
            name: Result(self.trace, model, Decision(known[name]))
            if name in known
            else self.result(model, _GLANCE)
            for name, model in models.items()
            if name not in left_out
        }
        hard = [name for name, result in results.items() if result.reason]
        for done, name in enumerate(hard):
            results[name] = self.result(models[name], _MOST / (len(hard) - done))
        return Classification(results, left_out)


def json_answer(
    text: str, models: Sequence[str] | None, witness: bool, explain: bool, seconds: float
) -> Json:
    trace = parse(text)
    examiner = _Examiner(trace, seconds)
    results = examiner.all(models or [*built_in_models(trace.transactional)], {})
    records = []
    for result in results.values():
        result.explain_seconds = examiner.seconds(1 - _MOST)
        records.append(result.to_json(witness, explain))
    return {"results": records, "strongest": results.strongest, "left_out": results.left_out}


def hierarchy_answer(text: str, known: Mapping[str, Verdict], seconds: float) -> Json:
    """Every verdict, and their picture. A page gives back those that it has."""
    trace = parse(text)
    results = _Examiner(trace, seconds).all([*built_in_models(trace.transactional)], known)
    verdicts = {name: result.verdict for name, result in results.items()}
    notes = results.notes_on_left_out()
    parts = html.of_classification(verdicts, results.strongest, notes, clickable=True)
    return {"html": fitted(element("div", *parts)), "verdicts": verdicts}


def model_answer(text: str, name: str, definition: str | None, seconds: float) -> Json:
    """One model's verdict, with its evidence as HTML. A `definition` is the user's own."""
    trace = parse(text)
    models = built_in_models(trace.transactional)
    model = chosen_model(models, name, trace.default_model, definition)
    answer = described(model)
    if why := refusal(trace, model):
        return answer | {"left_out": why}
    examiner = _Examiner(trace, seconds)
    result = examiner.one(model)
    result.explain_seconds = examiner.seconds(_MOST)
    if (result.reason or "").startswith("timed out"):
        result.reason = "No verdict was reached in the time that this page allows."
    evidence = fitted(element("div", *result.html_evidence()))
    return answer | {"verdict": result.verdict, "evidence": evidence, "blame": result.blame}


def chosen_model(
    models: Mapping[str, Model], name: str, default: str, definition: str | None
) -> Model:
    """The user's own, or else one of the hierarchy that applies."""
    if definition is not None:
        return parse_model(definition, OWN_MODEL)
    return models.get(name) or models.get(default) or next(iter(models.values()))


def described(model: Model) -> Json:
    return {"model": model.name, "summary": model.summary, "definition": model.text}

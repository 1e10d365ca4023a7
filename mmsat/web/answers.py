"""What the server answers with. Models are named by callers that know them to be built in."""

from collections.abc import Sequence
from time import monotonic
from typing import Any

from mmsat.checking import check
from mmsat.decide import refusals
from mmsat.formats import parse
from mmsat.model.catalogue import built_in_models
from mmsat.report.hierarchy import hierarchy
from mmsat.report.markup import to_html
from mmsat.result import Classification

# Each step may take this share of the time that is left, so a hard model can't starve the rest.
_SHARE = 0.25


def json_answer(
    text: str, models: Sequence[str], witness: bool, explain: bool, seconds: float
) -> dict[str, Any]:
    deadline = monotonic() + seconds
    results = _classify(text, models, deadline)
    records = []
    for result in results.values():
        result.explain_seconds = _share_until(deadline)
        records.append(result.to_json(witness, explain))
    return {"results": records, "strongest": results.strongest, "left_out": results.left_out}


def page_answer(text: str, model: str, seconds: float) -> dict[str, Any]:
    """Every verdict, and the evidence for one. `hierarchy` and `evidence` are HTML."""
    deadline = monotonic() + seconds
    results = _classify(text, list(built_in_models()), deadline)
    verdicts = {name: result.verdict for name, result in results.items()}
    answer: dict[str, Any] = {
        "strongest": results.strongest,
        "hierarchy": to_html(hierarchy(verdicts, clickable=True)),
        "left_out": results.left_out.get(model),
    }
    if model in results:
        result = results[model]
        result.explain_seconds = _share_until(deadline)
        answer["verdict"] = str(result.verdict)
        answer["evidence"] = "".join(map(to_html, result.html_evidence()))
        answer["core"] = result.core
    return answer


def _classify(text: str, names: Sequence[str], deadline: float) -> Classification:
    trace = parse(text)
    models = {name: built_in_models()[name] for name in names}
    left_out = refusals(trace, models)
    results = {
        name: check(trace, model, timeout=_share_until(deadline))
        for name, model in models.items()
        if name not in left_out
    }
    return Classification(results, left_out)


def _share_until(deadline: float) -> float:
    return max(round((deadline - monotonic()) * _SHARE, 2), 0.02)

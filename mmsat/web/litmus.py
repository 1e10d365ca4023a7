"""The page's answers on a litmus test: which models allow the state that it asks about, and why."""

import re
from collections.abc import Mapping
from time import monotonic

from mmsat import litmus
from mmsat.decide import Verdict
from mmsat.errors import InputError, UndecidedError
from mmsat.litmus.architectures import LANGUAGES
from mmsat.litmus.parser import Quantifier
from mmsat.model.catalogue import built_in_models, implied_by
from mmsat.report import html
from mmsat.report.fitting import fitted
from mmsat.report.markup import element, preformatted
from mmsat.web.answers import Json, chosen_model, described

_TITLE = re.compile(rf"\s*(?:{'|'.join(LANGUAGES)})[ \t]+[^\s:]")
_SHARE = 0.25  # of the time that is left
_WORDS = {Verdict.CONSISTENT: "allowed", Verdict.INCONSISTENT: "forbidden"}


def is_a_test(text: str) -> bool:
    return bool(_TITLE.match(text))


def model_answer(text: str, name: str, definition: str | None, seconds: float) -> Json:
    """Its evidence numbers the events of an execution, which are not the lines of `text`."""
    test = litmus.parse(text)
    model = chosen_model(built_in_models(), name, test.default_model, definition)
    try:
        answer = litmus.run(test, model, timeout=seconds * (1 - _SHARE))
    except InputError as error:
        if model.name == test.default_model:
            raise
        return described(model) | {"left_out": _why_not(error)}
    verdict = _verdict(answer)
    parts = [part for reason in answer.reasons for part in reason.html()]
    evidence = element("div", *parts, preformatted(answer.to_text()), class_="litmus")
    found = {"verdict": verdict, "word": _WORDS[verdict], "evidence": fitted(evidence)}
    return described(model) | found


def hierarchy_answer(text: str, known: Mapping[str, Verdict], seconds: float) -> Json:
    test, deadline = litmus.parse(text), monotonic() + seconds
    verdicts: dict[str, Verdict] = {}
    left_out: dict[str, list[str]] = {}
    for name in built_in_models():
        timeout = max((deadline - monotonic()) * _SHARE, 0.02)
        try:
            verdicts[name] = known.get(name) or _verdict(litmus.run(test, name, timeout=timeout))
        except InputError as error:
            left_out.setdefault(_why_not(error), []).append(name)
        except UndecidedError:
            verdicts[name] = Verdict.UNKNOWN
    allowing = [name for name, verdict in verdicts.items() if verdict is Verdict.CONSISTENT]
    strongest = [n for n in allowing if not any(implied_by(o) > implied_by(n) for o in allowing)]
    notes = [f"{', '.join(names)}: {why}" for why, names in left_out.items()]
    about = "a state that breaks the condition" if _is_forall(test) else "the state in question"
    parts = html.of_classification(verdicts, strongest, notes, clickable=True, about=about)
    return {"html": fitted(element("div", *parts)), "verdicts": verdicts}


def _verdict(answer: litmus.Answer) -> Verdict:
    states = answer.negative if _is_forall(answer.test) else answer.positive
    return Verdict.CONSISTENT if states else Verdict.INCONSISTENT


def _is_forall(test: litmus.Test) -> bool:
    return test.quantifier is Quantifier.FORALL


def _why_not(error: InputError) -> str:
    return error.reason.split("does not apply: ")[-1]

"""What to do with each trace of a campaign, and the outcome as plain data that travels well."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from mmsat.backends import DEFAULT_BACKEND
from mmsat.budget import Progress
from mmsat.campaign.inputs import Input
from mmsat.checking import check, classify
from mmsat.decide import Verdict, reason_for
from mmsat.errors import InputError, UndecidedError
from mmsat.formats import FORMATS, format_of, read_all
from mmsat.formats.spelling import Initial
from mmsat.model.catalogue import built_in_models, load_model
from mmsat.model.syntax import Model
from mmsat.report.names import printable
from mmsat.result import Classification, Result
from mmsat.trace import Trace

ERROR = "error"
"""The verdict on bad input."""

Record = dict[str, Any]
"""One line of `--json`."""

Entry = Trace | InputError | UndecidedError
"""A trace, or why there is none in its place."""


class Plan(NamedTuple):
    """The question, and the forms that the answer is wanted in.

    Attributes:
        models: `None` to classify, and none for each trace's default model.
        details: whether records get more than the verdict.
        format, initial, ignore: how to read the files.
    """

    models: tuple[Model, ...] | None
    backend: str = DEFAULT_BACKEND
    timeout: float | None = None
    witness: bool = False
    explain: bool = True
    details: bool = True
    text: bool = False
    html: bool = False
    cores: bool = False
    format: str | None = None
    initial: Initial = None
    ignore: Sequence[range] = ()

    def read(self, file: Input) -> Iterator[Entry]:
        if isinstance(file, InputError):
            return iter([file])
        return entries(read_all(file, self.format, initial=self.initial, ignore=self.ignore))


class Outcome(NamedTuple):
    """One check, one classification, or one failure to get either.

    Attributes:
        line: where the trace's first event is; 0 if there is no trace.
        model: the one that was asked about, if it was one.
        records: one for each model, without `file` and `trace`.
        problem: what is wrong with the input, as `file:line:column: why`.
    """

    line: int
    name: str | None
    model: str | None
    records: list[Record]
    text: str = ""
    html: str = ""
    cores: tuple[str, ...] = ()
    problem: str = ""


Examined = tuple[int, Iterable[Outcome]]
"""The number of an input, and the outcomes on one of its traces."""


def entries(traces: Iterable[Trace | InputError]) -> Iterator[Entry]:
    """What a reader yields, and then its failure if it fails, so that other files go on."""
    try:
        yield from traces
    except Exception as error:
        yield error if isinstance(error, InputError) else UndecidedError(reason_for(error))


def examine(entry: Entry, plan: Plan, progress: Progress | None = None) -> Iterator[Outcome]:
    """Yields each outcome as soon as it is known. Never raises, but for Ctrl-C."""
    if not isinstance(entry, Trace):
        yield failed(entry, plan)
        return
    for model in _models(plan, entry, None) or (None,):
        try:
            outcome = _answered(entry, model, plan, progress)
        except Exception as error:
            outcome = failed(error, plan._replace(models=(model,)) if model else plan, entry)
        yield outcome


def _answered(trace: Trace, model: Model | None, plan: Plan, progress: Progress | None) -> Outcome:
    answer: Result | Classification
    if model:
        answer = check(trace, model, backend=plan.backend, timeout=plan.timeout, progress=progress)
        results, records = [answer], [_record(answer, plan)]
    else:
        answer = classify(trace, backend=plan.backend, timeout=plan.timeout, progress=progress)
        results, records = list(answer.values()), _classification_records(answer, plan)
    return Outcome(
        _first_line(trace),
        trace.name,
        model.name if model else None,
        records,
        answer.to_text(plan.witness, plan.explain) if plan.text else "",
        answer.to_html() if plan.html else "",
        _cores(results) if plan.cores else (),
    )


def _record(result: Result, plan: Plan) -> Record:
    return result.to_json(plan.details and plan.witness, plan.details and plan.explain)


def _classification_records(classification: Classification, plan: Plan) -> list[Record]:
    records = {name: _record(result, plan) for name, result in classification.items()}
    for name in classification.strongest:
        records[name]["strongest"] = True
    first, *rest = records.values()
    return [{**first, "left_out": classification.left_out}, *rest]


def _cores(results: list[Result]) -> tuple[str, ...]:
    refuted = (result for result in results if result.verdict is Verdict.INCONSISTENT)
    return tuple(filter(None, (result.core_text() for result in refuted)))


def failed(error: Exception, plan: Plan, trace: Trace | None = None) -> Outcome:
    bad = isinstance(error, InputError)
    verdict, reason = (ERROR, str(error)) if bad else (Verdict.UNKNOWN.value, reason_for(error))
    models = _models(plan, trace, error.file if isinstance(error, InputError) else None)
    hierarchy = built_in_models(trace is not None and trace.transactional)
    names = [model.name for model in models or hierarchy.values()]
    return Outcome(
        0 if trace is None else _first_line(trace),
        None if trace is None else trace.name,
        names[0] if len(names) == 1 else None,
        [{"model": name, "verdict": verdict, "reason": reason} for name in names],
        text=printable(f"{verdict}: {reason}"),
        problem=reason if bad else "",
    )


def _models(plan: Plan, trace: Trace | None, file: str | None) -> tuple[Model, ...] | None:
    """The plan's, with the default filled in. Without a trace, that is the format's."""
    if plan.models != ():
        return plan.models
    owner = FORMATS[format_of(file or "", plan.format)] if trace is None else trace
    return (load_model(owner.default_model),)


def _first_line(trace: Trace) -> int:
    return trace.line[0] if trace.size else 0

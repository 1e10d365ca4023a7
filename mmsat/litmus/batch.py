"""Runs many files, here or on other processes. One that fails does not stop the others."""

import os
from collections.abc import Generator, Sequence
from typing import Any, NamedTuple

from mmsat.campaign.inputs import walk
from mmsat.decide import reason_for
from mmsat.errors import InputError, UndecidedError
from mmsat.litmus.answer import Answer, run
from mmsat.litmus.conditions import AND, connect
from mmsat.litmus.logs import Entry, Log
from mmsat.litmus.observed import forbidden
from mmsat.litmus.parser import Test, read
from mmsat.model.syntax import Model
from mmsat.report.names import printable

_MOST_FILES_TO_A_CALL = 64
_CALLS_TO_A_WORKER = 3


class Plan(NamedTuple):
    """What to do with each test. A model of `None` is its architecture's."""

    models: Sequence[Model | None]
    timeout: float | None
    unroll: int
    explain: bool
    as_json: bool
    html: bool
    log: Log | None


class Finding(NamedTuple):
    """What there is to tell of one test under one model.

    Attributes:
        error, unknown: why there is no answer: bad input, or a search that gave up.
        seen, forbidden: how many states the log has, if it has the test; and how many it shouldn't.
    """

    record: dict[str, Any]
    text: str = ""
    html: str = ""
    error: str = ""
    unknown: str = ""
    seen: int | None = None
    forbidden: int = 0


def is_test(name: str) -> bool:
    return name.lower().endswith((".litmus", ".litmus.gz"))


def tests_at(path: str) -> list[str | InputError]:
    """The file itself, or the tests in a directory and below it."""
    if path == "-" or not os.path.isdir(path):
        return [path]
    found = [each for each in walk(path, frozenset()) if not isinstance(each, str) or is_test(each)]
    return found or [InputError("found no test here, expected names that end in .litmus", path)]


def findings(
    files: Sequence[str | InputError], plan: Plan, jobs: int | None
) -> Generator[Finding, None, None]:
    """In the order of the files."""
    if not jobs or "-" in files:
        for file in files:
            yield from _of_files([file], plan)
        return
    from mmsat.campaign.workers import Workers

    size = len(files) // (_CALLS_TO_A_WORKER * jobs) + 1
    if plan.log is None:  # which each call would have to carry
        size = min(size, _MOST_FILES_TO_A_CALL)
    shares = [files[start : start + size] for start in range(0, len(files), size)]
    with Workers(jobs) as workers:
        calls = [workers.submit(_of_files, share, plan) for share in shares]
        for share, call in zip(shares, calls, strict=True):
            try:
                yield from call.result()
            except UndecidedError as error:
                yield from (_failure({"file": str(file)}, error) for file in share)


def _of_files(files: Sequence[str | InputError], plan: Plan) -> list[Finding]:
    found = []
    for file in files:
        if isinstance(file, InputError):
            found.append(_failure({"file": file.file}, file))
            continue
        try:
            test = read(file)
        except Exception as error:
            found.append(_failure({"file": file}, error))
        else:
            found += [_of_test(test, model, plan) for model in plan.models]
    return found


def _of_test(test: Test, model: Model | None, plan: Plan) -> Finding:
    name = model.name if model else test.default_model
    record = {"file": test.file, "test": test.name, "model": name}
    if plan.log is not None and test.name not in plan.log:
        return Finding({**record, "observed": None})
    try:
        answer = run(test, model, timeout=plan.timeout, unroll=plan.unroll)
        if plan.log is not None:
            return _of_observed(record, answer, plan.log[test.name], plan)
        html = answer.to_html() if plan.html else ""
        if plan.as_json:
            return Finding(record | answer.to_json(plan.explain), html=html)
        return Finding(record, f"{answer.to_text(plan.explain)}\n\n", html)
    except Exception as error:
        return _failure(record, error)


def _of_observed(record: dict[str, Any], answer: Answer, seen: list[Entry], plan: Plan) -> Finding:
    lines, records, reasons = [], [], []
    for sighting in forbidden(answer, seen):
        file, line, times, text = sighting.entry
        how_often = "listed" if times is None else f"seen {times:,} time{'s' * (times != 1)}"
        claim = f"{answer.test.name}: forbidden under {answer.model.name}, and {how_often}"
        lines.append(printable(f"{file}:{line}: {claim}: {text.strip()}"))
        records.append(sighting.to_json())
        if plan.explain or plan.html:
            reasons.append(answer.why(connect(AND, sighting.equalities), False))
        if plan.explain:
            lines += reasons[-1].lines()[1:]
            records[-1]["explanation"] = reasons[-1].to_json()
    record = record | {"observed": {"states": len(seen), "forbidden": records}}
    text = "".join(f"{line}\n" for line in lines)
    html = answer.section(text, reasons) if plan.html and records else ""
    return Finding(record, text, html, seen=len(seen), forbidden=len(records))


def _failure(record: dict[str, Any], error: Exception) -> Finding:
    if isinstance(error, InputError):
        return Finding(record | {"error": str(error)}, error=str(error))
    reason = reason_for(error)
    return Finding(record | {"unknown": reason}, unknown=f"{record['file']}: unknown: {reason}")

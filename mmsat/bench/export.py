"""Cases as DIMACS and SMT-LIB files, with their answers, for solvers that run without mmsat."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mmsat.backends.formula.cnf import Cnf
from mmsat.backends.formula.encoding import Formula
from mmsat.backends.formula.exports import EXPORTS, Export
from mmsat.bench.cases import Case
from mmsat.budget import Budget
from mmsat.checking import check
from mmsat.decide import Verdict
from mmsat.errors import UndecidedError
from mmsat.formats import parse
from mmsat.trace.preparing import prepare

_ANSWERS = {Verdict.CONSISTENT: "sat", Verdict.INCONSISTENT: "unsat", Verdict.UNKNOWN: "unknown"}
_LONGEST_NAME = 80


class Entry(NamedTuple):
    """A row of the folder's index. Where there is no `file`, `reason` says why."""

    file: str | None
    case: str
    model: str
    encoding: str
    answer: str
    known_by: str | None
    variables: int | None = None
    clauses: int | None = None
    reason: str | None = None


def exported(
    case: Case, encodings: list[str], seconds: float
) -> Iterator[tuple[Entry, Iterator[str]]]:
    """Each encoding's entry, and the lines of its file."""
    trace, architecture = parse(case.text), case.model.architecture
    answer, known_by = _answer(case, seconds)
    prepared = prepare(trace, architecture.ignored, architecture.splits)
    for encoding in encodings:
        entry = Entry(None, case.name, case.model.name, encoding, answer, known_by)
        budget = Budget(seconds)
        try:
            formula = Formula(prepared.trace if prepared else trace, case.model, budget)
            export = EXPORTS[encoding](formula)
        except UndecidedError as error:
            yield entry._replace(reason=str(error)), iter(())
            continue
        budget.deadline = None  # a file that is begun is finished
        file = Path(encoding, _stem(case) + export.suffix).as_posix()
        sized = entry._replace(variables=export.variable_count, clauses=export.clause_count)
        yield sized._replace(file=file), _lines(export, answer)


def _answer(case: Case, seconds: float) -> tuple[str, str | None]:
    """Only a construction, or evidence that the verifier accepted, makes an answer known."""
    if case.expected:
        return _ANSWERS[case.expected], "construction"
    result = check(parse(case.text), case.model, timeout=seconds)
    return (_ANSWERS[result.verdict], "verifier") if result.checked else ("unknown", None)


def _stem(case: Case) -> str:
    name = re.sub(r"[^A-Za-z0-9+]+", "-", f"{case.name}-{case.model.name}")
    return f"{name[-_LONGEST_NAME:].strip('-')}-{case.digest[:8]}"


def _lines(export: Export, answer: str) -> Iterator[str]:
    yield f"c status {answer}\n" if isinstance(export, Cnf) else f"(set-info :status {answer})\n"
    yield from export.lines()

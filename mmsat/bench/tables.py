"""Rows as a Markdown summary, CSV and JSON."""

import csv
import io
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import inf
from typing import Any, NamedTuple

from mmsat.bench.rows import Ending, Row
from mmsat.report.names import printable

_HEADINGS = (
    *("Backend", "Encoding", "Solved", "Timeouts", "Too large", "Errors"),
    *("PAR-2", "Best on", "Peak memory"),
)
_FORMULA_STARTS = ("=", "+", "-", "@")


class Score(NamedTuple):
    """`par2` is the mean time, where a run without a verdict counts as twice the limit."""

    backend: str
    solved: int
    cases: int
    par2: float
    best_on: int
    peak_megabytes: float
    timeouts: int = 0
    too_large: int = 0
    errors: int = 0
    encoding: str | None = None


def by_backend(rows: Iterable[Row]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.backend].append(row)
    return groups


def scores(rows: list[Row], timeout: float) -> list[Score]:
    """Best first."""
    fastest: dict[tuple[str, ...], Row] = {}
    for row in sorted((row for row in rows if row.solved), key=lambda row: row.seconds or inf):
        fastest.setdefault((row.case, row.model, row.digest), row)
    wins = Counter(row.backend for row in fastest.values())
    found = []
    for backend, own in by_backend(rows).items():
        times = [row.seconds or 0.0 for row in own if row.solved]
        par2 = (sum(times) + 2 * timeout * (len(own) - len(times))) / len(own)
        peak = max(row.peak_megabytes for row in own)
        endings = Counter(row.ending for row in own)
        misses = endings[Ending.TIMEOUT], endings[Ending.TOO_LARGE], endings[Ending.ERROR]
        counts = len(times), len(own)
        found.append(Score(backend, *counts, par2, wins[backend], peak, *misses, own[-1].encoding))
    return sorted(found, key=lambda score: score.par2)


def summary(rows: list[Row], timeout: float) -> str:
    found = scores(rows, timeout)
    cells = [
        (
            *(each.backend, each.encoding or "", f"{each.solved} of {each.cases}"),
            *map(str, (each.timeouts, each.too_large, each.errors)),
            *(f"{each.par2:.3f} s", str(each.best_on), f"{each.peak_megabytes:,.0f} MB"),
        )
        for each in found
    ]
    return markdown(_HEADINGS, cells) + _by_encoding(found)


def _by_encoding(found: list[Score]) -> str:
    """A table of solvers against encodings, if there are several of each."""
    times: dict[str, dict[str, str]] = defaultdict(dict)
    for each in found:
        if each.encoding and (solver := each.backend.partition(":")[2]):
            times[solver].setdefault(each.encoding, f"{each.par2:.3f} s")
    if sum(len(own) > 1 for own in times.values()) < 2:
        return ""
    encodings = sorted({encoding for own in times.values() for encoding in own})
    cells = [(solver, *(own.get(e, "") for e in encodings)) for solver, own in times.items()]
    return "\n" + markdown(("PAR-2", *encodings), cells)


def markdown(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table that also reads well as it is. All columns but the first are set to the right."""
    table = [[re.sub(r"[\\|<\[`*]", r"\\\g<0>", printable(cell)) for cell in row] for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(headings, *table, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    lines = (
        " | ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])])
        for first, *others in (headings, rule, *table)
    )
    return "".join(f"| {line} |\n" for line in lines)


def to_csv(records: Sequence[Mapping[str, object]]) -> str:
    """They all have the same keys."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows(records[:1])
    writer.writerows(map(_inert, record.values()) for record in records)
    return text.getvalue()


def to_json(heading: dict[str, Any], rows: list[Row]) -> str:
    summary = [score._asdict() for score in scores(rows, heading["seconds"])]
    record = {**heading, "summary": summary, "rows": [row.record() for row in rows]}
    return json.dumps(record, indent=1) + "\n"


def _inert(cell: object) -> object:
    """Text that a spreadsheet won't take for a formula."""
    if isinstance(cell, float):
        return round(cell, 6)
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text

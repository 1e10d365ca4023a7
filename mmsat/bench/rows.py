"""The result of one run, and the file that keeps each as soon as it is known."""

import json
import re
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from mmsat.bench.measure import Limits, environment
from mmsat.errors import InputError

FORMAT = 1


class Ending(StrEnum):
    SOLVED = "solved"
    TIMEOUT = "timeout"
    TOO_LARGE = "too large"  # for the memory, or for the backend's own limits
    ERROR = "error"


# A reason is all that a saved row has of why it ended.
_TIMEOUT = re.compile(r"timed out|found \w+, but past the limit|the process was killed after")
_ERROR = re.compile(
    r"this is a bug|found a model |can't run |Z3 gave up|the worker crashed"
    r"|.* (died \(|ended with status)"
)


class Row(NamedTuple):
    """docs/comparing.md describes the fields. A run that crashed has no times of its own."""

    case: str
    model: str
    digest: str
    axis: str | None
    size: int | None
    backend: str
    process_seconds: float
    peak_megabytes: float
    verdict: str
    reason: str | None
    seconds: float | None = None
    encode_seconds: float | None = None
    solve_seconds: float | None = None
    variables: int | None = None
    clauses: int | None = None
    encoding: str | None = None

    @property
    def ending(self) -> Ending:
        if self.solved:
            return Ending.SOLVED
        if _TIMEOUT.match(self.reason or ""):
            return Ending.TIMEOUT
        return Ending.ERROR if _ERROR.match(self.reason or "") else Ending.TOO_LARGE

    def record(self) -> dict[str, Any]:
        return {**self._asdict(), "ending": str(self.ending)}

    @property
    def solved(self) -> bool:
        return self.verdict != "unknown"

    @property
    def key(self) -> tuple[str, str, str, str]:
        return self.case, self.model, self.digest, self.backend


class Journal:
    """JSON Lines: a heading with the conditions of the runs, and then a line for each.

    Raises `InputError` if the file was written under other conditions, or by something else.
    """

    def __init__(self, path: Path, limits: Limits) -> None:
        self.path = path
        self.heading: dict[str, Any] = {"format": FORMAT, **limits._asdict(), **environment()}
        self.rows: dict[tuple[str, str, str, str], Row] = {}
        if path.exists() and path.stat().st_size:
            self._resume()
        else:
            self._append(self.heading)

    def add(self, row: Row) -> None:
        self._append(row._asdict())
        self.rows[row.key] = row

    def _append(self, record: dict[str, Any]) -> None:
        with self.path.open("a", encoding="ascii") as file:
            file.write(json.dumps(record) + "\n")

    def _resume(self) -> None:
        *lines, torn = self.path.read_bytes().split(b"\n")
        for number, line in enumerate(lines or [torn], 1):
            try:
                record = dict(json.loads(line))
                if number > 1:
                    self.rows[Row(**record).key] = Row(**record)
            except (ValueError, TypeError):
                raise InputError("mmsat bench did not write this", str(self.path), number) from None
            if number == 1:
                self._require_same(record)
        if torn:
            with self.path.open("r+b") as file:
                file.truncate(self.path.stat().st_size - len(torn))

    def _require_same(self, heading: dict[str, Any]) -> None:
        for name, value in self.heading.items():
            if heading.get(name) != value:
                reason = f"these rows have {name} {heading.get(name)!r}, and this run {value!r}"
                raise InputError(f"{reason}; choose another folder with --out", str(self.path))

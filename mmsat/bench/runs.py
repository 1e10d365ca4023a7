"""Runs backends on cases, and holds their verdicts against each other."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from mmsat.backends import BACKENDS, encoding_of, find_backend
from mmsat.backends.solvers import installed_solvers
from mmsat.bench.cases import Case
from mmsat.bench.measure import Limits, measure
from mmsat.bench.rows import Journal, Row
from mmsat.processes import python

# For starting up, reading the trace, and noticing that time is up. Then the run is killed.
GRACE_SECONDS = 2.0
_BYTES_READ_PER_SECOND = 10_000_000


def expand_backends(names: Iterable[str]) -> list[str]:
    """Each backend once, with groups written out. Raises `InputError` for a bad name."""
    lazy = [f"lazy:{name}" for name in installed_solvers(incremental=True)]
    sat = [f"sat:{name}" for name in installed_solvers(incremental=False)]
    groups = {"lazy:all": lazy, "sat:all": sat, "all": [*lazy, *sat, "smt", "reference"]}
    eager = [f"sat-{encoding}" for encoding in BACKENDS["sat"].encodings]
    groups |= {f"{kind}:all": [name.replace("sat", kind, 1) for name in sat] for kind in eager}
    groups["encodings"] = [*eager, "smt", "lazy"]
    backends = [each for name in names for each in groups.get(name.lower(), [name])]
    for backend in backends:
        find_backend(backend)
    return list(dict.fromkeys(backends))


def run_case(case: Case, backends: list[str], limits: Limits, journal: Journal) -> Iterator[Row]:
    """A row for each backend: the journal's if it has one, or else a new one, saved there."""
    with tempfile.TemporaryDirectory(prefix="mmsat-") as folder:
        trace = Path(folder, "case.trace")
        model = Path(folder, "case.cat" if case.model.axioms else "case.model")
        trace.write_text(case.text, encoding="utf-8")
        model.write_text(case.model.text, encoding="utf-8")
        for backend in backends:
            key = case.name, case.model.name, case.digest, backend
            if key not in journal.rows:
                journal.add(_run(case, backend, [str(trace), str(model)], limits))
            yield journal.rows[key]


def disagreement(verdicts: Mapping[str, str | None]) -> str | None:
    """Who says what, if some say consistent and some inconsistent."""
    sides = {
        verdict: [name for name, said in verdicts.items() if said == verdict]
        for verdict in ("consistent", "inconsistent")
    }
    if not all(sides.values()):
        return None
    return "; ".join(f"{verdict} by {', '.join(names)}" for verdict, names in sides.items())


def _run(case: Case, backend: str, files: list[str], limits: Limits) -> Row:
    command = [*python("mmsat.bench.child"), *files, backend]
    grace = GRACE_SECONDS + len(case.text) / _BYTES_READ_PER_SECOND
    run = measure([*command, str(limits.seconds)], limits._replace(seconds=limits.seconds + grace))
    identity = case.name, case.model.name, case.digest, case.axis, case.size, backend
    cost = run.seconds, run.megabytes
    crash = {"verdict": "unknown", "reason": f"the process {run.summary}"}
    record: dict[str, Any] = crash if run.status else json.loads(run.output.splitlines()[-1])
    return Row(*identity, *cost, **record, encoding=encoding_of(backend))

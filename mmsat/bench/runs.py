"""Runs backends on cases, and holds their verdicts against each other."""

import json
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from mmsat.backends import find_backend
from mmsat.backends.solvers import SOLVERS
from mmsat.bench.cases import Case
from mmsat.bench.measure import Limits, measure
from mmsat.bench.rows import Journal, Row

# For starting up, reading the trace, and noticing that time is up. Then the run is killed.
GRACE_SECONDS = 2.0
_BYTES_READ_PER_SECOND = 10_000_000

_EVERY_LAZY = [f"lazy:{name}" for name, kind in SOLVERS.items() if kind.incremental]
_EVERY_SAT = [f"sat:{name}" for name in SOLVERS]
_GROUPS = {
    "lazy:all": _EVERY_LAZY,
    "sat:all": _EVERY_SAT,
    "all": [*_EVERY_LAZY, *_EVERY_SAT, "smt", "reference"],
}


def expand_backends(names: Iterable[str]) -> list[str]:
    """Each backend once, with groups written out. Raises `InputError` for a bad name."""
    backends = [each for name in names for each in _GROUPS.get(name.lower(), [name])]
    for backend in backends:
        find_backend(backend)
    return list(dict.fromkeys(backends))


def run_case(case: Case, backends: list[str], limits: Limits, journal: Journal) -> Iterator[Row]:
    """A row for each backend: the journal's if it has one, or else a new one, saved there."""
    with tempfile.TemporaryDirectory(prefix="mmsat-") as folder:
        trace, model = Path(folder, "case.trace"), Path(folder, "case.model")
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
    # The same path finds the same mmsat, installed or not.
    start = f"import sys; sys.path[:] = {sys.path!r}; from mmsat.bench.child import main; main()"
    command = [sys.executable, "-c", start, *files, backend]
    grace = GRACE_SECONDS + len(case.text) / _BYTES_READ_PER_SECOND
    run = measure([*command, str(limits.seconds)], limits._replace(seconds=limits.seconds + grace))
    identity = case.name, case.model.name, case.digest, case.axis, case.size, backend
    cost = run.seconds, run.megabytes
    if run.process.returncode:
        return Row(*identity, *cost, "unknown", f"the process {run.ending}")
    return Row(*identity, *cost, **json.loads(run.process.stdout.splitlines()[-1]))

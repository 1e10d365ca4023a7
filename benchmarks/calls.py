"""Suites on the library's calls, the web page, and work spread over processes."""

import sys
from collections.abc import Iterator

from benchmarks.lines import Line, Target
from benchmarks.session import Run, Session, json_lines
from mmsat.bench.measure import measure
from mmsat.errors import UndecidedError


def calls(session: Session) -> Iterator[Line]:
    """Calls from Python, timed inside the process"""
    models = ("sc", "tso", "wmo", "ra", "causal", "pc", "gpo+gdo+gwo")
    for model, run in zip(models, _probe(session, "small", *models), strict=True):
        yield Line(f"check on a dozen events, {model}: the mean", run, Target(seconds=50e-6))
    parse, from_arrays = _probe(session, "arrays", str(session.trace("tso")))
    yield Line("from_arrays, 1M events", from_arrays, Target(times=1), parse, "parse")


def page(session: Session) -> Iterator[Line]:
    """The web page"""
    (run,) = _probe(session, "page")
    yield Line("every model on store buffering: the median", run, Target(seconds=0.2))


def jobs(session: Session) -> Iterator[Line]:
    """--jobs 2, against one job"""
    paths = [str(session.trace("tso", 250_000, seed=session.seed + n)) for n in range(8)]
    command = ["check", *paths * 8, "-m", "tso"]
    one, two = session.mmsat(*command), session.mmsat(*command, "--jobs=2")
    target = Target(faster=1.6, also=("the same output", one.records == two.records))
    yield Line("64 files of 250,000 events, tso", two, target, one, "one job")


def _probe(session: Session, *arguments: str) -> list[Run]:
    made = measure([sys.executable, "-m", "benchmarks.probes", *arguments], session.limits)
    if made.status:
        raise UndecidedError(f"the probe {arguments[0]} {made.summary}")
    return [
        Run(timed["seconds"], made.megabytes, [{"verdict": each} for each in timed["verdicts"]])
        for timed in json_lines(made)
    ]

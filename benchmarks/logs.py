"""Suites on the logs of everyday programs, whose lines or stamps may tell the time."""

import subprocess
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from benchmarks.lines import Line, Target, worst
from benchmarks.programs import PROGRAMS
from benchmarks.session import MILLION, Session
from mmsat.cli.files import whole_file
from mmsat.model.catalogue import built_in_models

_LAYOUTS = {
    "1M events, interleaved": (MILLION, ["--interleaved"], 3),
    "1M events, grouped, with stamps": (MILLION, ["--stamps"], 4),
    "100,000 events, grouped": (100_000, [], 10),
}


def logs(session: Session) -> Iterator[Line]:
    """Everyday programs on 8 threads, under sc and tso"""
    for layout, (ops, options, units) in _LAYOUTS.items():
        lines = []
        for program, model in product(PROGRAMS, ("sc", "tso")):
            path = _log(session, program, ops, options)
            run = session.check(path, model, expect="consistent", timeout=8)
            case = f"{program}, {model}"
            lines.append(Line(case, run, Target(times=units), session.baseline(), "tso"))
        yield worst(layout, lines)
        yield from (line for line in lines if not line.met)


def logs_random(session: Session) -> Iterator[Line]:
    """A million random accesses in time order, with 2, 16 or 256 values on 4 or 16 threads"""
    for model in ("sc", "tso", "rvwmo", "armv8"):
        lines = []
        for values, threads in product((2, 16, 256), (4, 16)):
            path = session.trace(model, values=values, threads=threads, interleaved=True)
            run = session.check(path, model, expect="consistent", timeout=10)
            case = f"{values} values, {threads} threads"
            lines.append(Line(case, run, Target(times=6), session.baseline(), "tso"))
        yield worst(model, lines)


def logs_weaker(session: Session) -> Iterator[Line]:
    """One lock under every model but linearizable"""
    models = [name for name in built_in_models() if name != "linearizable"]
    clean = session.trace("lock", 100_000, threads=8)
    strong = session.check(clean, "sc", expect="consistent")
    runs = ((name, session.check(clean, name, expect="consistent", timeout=10)) for name in models)
    yield worst("100,000 events", (Line(*each, Target(times=4), strong, "sc") for each in runs))
    broken = session.trace("lock", 5000, threads=8, bug=True)
    runs = ((name, session.check(broken, name, timeout=10)) for name in models)
    yield worst("broken, 5,000 events", (Line(*each, Target(seconds=10)) for each in runs))


def _log(session: Session, program: str, ops: int, more: list[str]) -> Path:
    options = [program, f"--ops={session.scaled(ops)}", f"--seed={session.seed}", *more]
    path = session.cache / f"{''.join(options)}.trace"
    if not path.exists():
        with whole_file(path) as file:
            command = [sys.executable, "-m", "benchmarks.programs", *options]
            subprocess.run(command, stdout=file, check=True)
    return path

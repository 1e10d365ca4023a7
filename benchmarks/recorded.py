"""Suites on runs of real threads. They need the `record` extra, and idle cores."""

import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.lines import Line, Target, worst
from benchmarks.peers import beside_axe
from benchmarks.session import MILLION, MMSAT, Run, Session
from mmsat.bench.measure import measure
from mmsat.errors import UndecidedError
from mmsat.workloads.recorder.faults import FAULTS
from mmsat.workloads.recorder.recipe import ACCESSES

_OK = "consistent"


def recorded(session: Session) -> Iterator[Line]:
    """Recorded WebAssembly threads"""
    for workload in ("add-sub", "xor", "lock"):
        path, recording = _record(session, workload, 400_000, "--threads=4")
        check = session.check(path, "sc", expect=_OK, timeout=20)
        peak = max(recording.megabytes, check.megabytes)
        both = Run(recording.seconds + check.seconds, peak, check.records)
        yield Line(f"{workload}, 4 x 100,000, recorded and checked", both, Target(seconds=10))
    # Axe refuses operators and repeated values, so it gets the workload that has neither.
    path, _ = _record(session, "random-axe", MILLION)
    line = beside_axe(session, "random-axe, 1M events", path, "tso", Target(faster=2))
    yield line
    run = session.check(_record(session, "random", MILLION)[0], "tso", expect=_OK)
    yield line._replace(case="random, 1M events", run=run, baseline_name="Axe on random-axe")


def reordering(session: Session) -> Iterator[Line]:
    """What the hardware reorders, and what broken runtimes do"""
    for workload in ("store-buffering", "peterson"):
        path, _ = _record(session, workload, MILLION, "--accesses=plain")
        run = session.check(path, "sc", "--explain", timeout=10)
        case = f"{workload}, plain, under sc: a core of {run.core_size} lines"
        yield Line(case, run, _reaching("inconsistent", run))
        run = session.check(path, "tso", expect=_OK, timeout=10)
        yield Line(f"{workload}, plain, under tso", run, _reaching(_OK, run))
        mapped = (_mapped(session, workload, each) for each in ACCESSES if each != "plain")
        yield worst(f"{workload}, atomic or mapped, under sc", mapped)
    yield worst("broken runtimes", (_broken(session, family) for family in FAULTS))


def _reaching(verdict: str, run: Run) -> Target:
    return Target(also=(verdict, run.verdicts == [verdict]))


def _mapped(session: Session, workload: str, accesses: str) -> Line:
    path, _ = _record(session, workload, MILLION, f"--accesses={accesses}")
    run = session.check(path, "sc", expect=_OK, timeout=10)
    return Line(accesses, run, _reaching(_OK, run))


def _broken(session: Session, family: str) -> Line:
    path, _ = _record(session, FAULTS[family].workload, 200_000, f"--broken={family}")
    with path.open() as file:
        (model,) = re.findall(r"It must satisfy (\S+?)\.", file.read(1000))
    run = session.check(path, model, "--explain", timeout=10)
    case = f"{family}, a core of {run.core_size} lines"
    return Line(case, run, _reaching("inconsistent", run))


def _record(session: Session, workload: str, ops: int, *options: str) -> tuple[Path, Run]:
    """Always anew: no two recordings are alike."""
    size = [f"--ops={session.scaled(ops)}", f"--seed={session.seed}"]
    made = measure([*MMSAT, "record", workload, *size, *options], session.limits)
    if made.status:
        raise UndecidedError(f"recording {workload} {made.summary}")
    path = session.cache / f"recorded-{workload}{''.join(options)}.trace"
    path.write_bytes(made.output)
    return path, Run(made.seconds, made.megabytes, [])

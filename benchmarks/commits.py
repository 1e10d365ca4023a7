"""The suite on RISC-V commit logs, and on accesses of mixed sizes."""

import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.lines import Line, Target, worst
from benchmarks.session import Session
from mmsat.cli.files import whole_file

_OK, _BAD = "consistent", "inconsistent"
_SPIKE = Path(__file__).parent.parent / "tests" / "data" / "riscv" / "spike.commits.gz"
_ROUNDS_FOR_A_MILLION = {4: 4450, 8: 1800, 16: 450}
_SEEDS, _FAULTY_RUNS, _MOST_BLAMED = 60, 3, 20


def commits(session: Session) -> Iterator[Line]:
    """RISC-V commit logs and mixed sizes, under rvwmo"""
    unit = session.baseline()
    run = session.check(_SPIKE, "rvwmo", expect=_OK)
    yield Line("Spike's own log, 4 harts", run, Target(times=2), unit, "tso")
    for harts, rounds in _ROUNDS_FOR_A_MILLION.items():
        tenth, whole = (
            session.check(_log(session, harts, session.scaled(each))[0], "rvwmo", expect=_OK)
            for each in (rounds // 10, rounds)
        )
        yield Line(
            f"1M accesses, {harts} harts", whole, Target(times=15, megabytes=1000), unit, "tso"
        )
        yield Line("the same, against a tenth", whole, Target(times=12), tenth, "100,000 accesses")
    for fault in ("acquire", "fence"):
        if lines := list(islice(_refutations(session, fault), _FAULTY_RUNS)):
            yield worst(f"a lock that a faulty {fault} broke", lines)
    for case, bug in ((_OK, {}), (_BAD, {"bug": True})):
        path = session.trace("rvwmo", 300_000, sizes=True, interleaved=True, **bug)
        run = session.check(path, "rvwmo", expect=case)
        yield Line(f"300,000 sized operations, {case}", run, Target(times=10), unit, "tso")


def _refutations(session: Session, fault: str) -> Iterator[Line]:
    for seed in range(session.seed, session.seed + _SEEDS):
        path, broke = _log(session, 8, 200, f"--fault={fault}", f"--seed={seed}")
        if broke:
            run = session.check(path, "rvwmo", "--explain", expect=_BAD)
            short = (f"at most {_MOST_BLAMED} lines", 0 < run.blame_size <= _MOST_BLAMED)
            case = f"seed {seed}, {run.blame_size} lines blamed"
            yield Line(case, run, Target(times=30, also=short), session.baseline(), "tso")


def _log(session: Session, harts: int, rounds: int, *more: str) -> tuple[Path, bool]:
    """A log, and whether the program found its own invariant broken."""
    options = [f"--harts={harts}", f"--rounds={rounds}", f"--seed={session.seed}", *more]
    path = session.cache / f"riscv{''.join(options)}.commits"
    broke = path.with_suffix(".broke")
    if not path.exists():
        with whole_file(path) as file:
            command = [sys.executable, "-m", "benchmarks.riscv", *options]
            if subprocess.run(command, stdout=file, check=False).returncode == 1:
                broke.touch()
    return path, broke.exists()

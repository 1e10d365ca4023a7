"""Litmus tests beside herd7: public suites, and programs with too many executions to list."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.lines import Line, Target
from benchmarks.session import MMSAT, Run, Session
from mmsat.processes import Finished

_BLOCK = re.compile(r"^Test .*?^Observation \S+ (\w+)", re.MULTILINE | re.DOTALL)
_NOT_COMPARED = re.compile(r"^(Positive|Flag Assuming).*\n", re.MULTILINE)
_PATIENCE = 20  # seconds, for herd7 on one test


def litmus(session: Session) -> Iterator[Line]:
    """Suites of litmus tests, one process for each"""
    assert session.litmus
    lines = []
    for folder in sorted(path for path in session.litmus.iterdir() if path.is_dir()):
        files = sorted(folder.glob("*.litmus"))
        share = min(max(round(len(files) * session.scale), 1), len(files))
        if files:
            sample = Random(session.seed).sample(files, share)
            lines.append(
                _beside(session, f"{folder.name}, {share:,} tests", sample, Target(faster=2))
            )
    yield from lines
    theirs = (
        _together([line.baseline for line in lines if line.baseline]) if session.herd7 else None
    )
    yield Line(
        "together", _together([line.run for line in lines]), Target(faster=10), theirs, "herd7"
    )


def litmus_large(session: Session) -> Iterator[Line]:
    """Litmus tests with many executions"""
    for case, text in (
        ("8 threads store to a location and load it", contended(8, 1)),
        ("2 threads do so 6 times each", contended(2, 6)),
        ("a fenced store-buffering ring of 12 threads", ring(12)),
    ):
        path = session.cache / f"{text.split()[1]}.litmus"
        path.write_text(text)
        yield _beside(session, case, [path], Target(seconds=2), _PATIENCE)


def contended(threads: int, pairs: int) -> str:
    """Each store has a value of its own, and the test asks for the last."""
    columns = [
        [
            instruction
            for pair in range(pairs)
            for instruction in (f"li t0,{thread * pairs + pair + 1}", "sw t0,0(a0)", "lw t1,0(a0)")
        ]
        for thread in range(threads)
    ]
    initial = " ".join(f"{thread}:a0=x;" for thread in range(threads))
    return _test(f"contended-{threads}-{pairs}", initial, columns, "x=1")


def ring(threads: int) -> str:
    column = ["sw t0,0(a0)", "fence rw,rw", "lw t1,0(a1)"]
    initial = " ".join(
        f"{n}:t0=1; {n}:a0=v{n}; {n}:a1=v{(n + 1) % threads};" for n in range(threads)
    )
    condition = " /\\ ".join(f"{n}:t1=0" for n in range(threads))
    return _test(f"ring-{threads}", initial, [column] * threads, condition)


def _test(name: str, initial: str, columns: list[list[str]], condition: str) -> str:
    rows = [[f"P{n}" for n in range(len(columns))], *zip_longest(*columns, fillvalue="")]
    code = "".join(f" {' | '.join(row)} ;\n" for row in rows)
    return f"RISCV {name}\n{{ {initial} }}\n{code}exists ({condition})\n"


def _beside(
    session: Session, case: str, files: Sequence[Path], target: Target, seconds: float | None = None
) -> Line:
    names = [str(file) for file in files]
    ours = session.time([*MMSAT, "litmus", *names], _blocks)
    if not session.herd7:
        return Line(case, ours, target)
    # Its default for C is the standard's model as it was before the repair.
    model = ["-model", "rc11.cat"] if files[0].read_text().startswith("C ") else []
    theirs = session.time([str(session.herd7), *model, *names], _blocks, seconds)
    answers = {record["block"] for record in ours.records}
    if differing := [each["block"] for each in theirs.records if each["block"] not in answers]:
        name = differing[0].split()[1]
        session.wrong.append(f"DISAGREEMENT with herd7 on {len(differing)} of {case}, as on {name}")
    return Line(case, ours, target, theirs, "herd7")


def _blocks(measurement: Finished) -> list[dict[str, Any]]:
    """Without the counts, which are of executions in herd7."""
    text = _NOT_COMPARED.sub("", measurement.output.decode())
    return [{"verdict": block[1], "block": block[0]} for block in _BLOCK.finditer(text)]


def _together(runs: list[Run]) -> Run:
    records = [record for run in runs for record in run.records]
    return Run(sum(run.seconds for run in runs), max(run.megabytes for run in runs), records)

"""Makes traces once, and times whole processes on them."""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from mmsat.bench.measure import Limits, measure
from mmsat.bench.runs import GRACE_SECONDS, disagreement
from mmsat.cli.files import whole_file
from mmsat.processes import Finished

MMSAT = (sys.executable, "-m", "mmsat")
MILLION = 1_000_000

Reader = Callable[[Finished], list[dict[str, Any]]]

_PEER_VERDICTS = {b"OK": "consistent", b"NO": "inconsistent"}
_ANSWERS = {"consistent", "inconsistent", "Never", "Sometimes", "Always"}


class Run(NamedTuple):
    """`records` are what `--json` prints. A run that crashed or was killed has none."""

    seconds: float
    megabytes: float
    records: list[dict[str, Any]]

    @property
    def verdicts(self) -> list[str]:
        return [record["verdict"] for record in self.records]

    @property
    def core_size(self) -> int:
        return sum(len(record.get("core", ())) for record in self.records)

    @property
    def blame_size(self) -> int:
        return sum(len(record.get("blame", ())) for record in self.records)

    @property
    def decided(self) -> bool:
        return bool(self.records) and set(self.verdicts) <= _ANSWERS


@dataclass
class Session:
    """The options are those of the command line.

    Attributes:
        wrong: a message for each verdict that contradicts a peer, or what is known of its trace.
    """

    cache: Path
    scale: float
    seed: int
    repeat: int
    limits: Limits
    axe: Path | None
    porcupine: Path | None
    awdit: Path | None
    batch: Path | None
    jepsen: Path | None
    herd7: Path | None
    litmus: Path | None
    wrong: list[str] = field(default_factory=list)
    _measured: dict[tuple[str, ...], Run] = field(default_factory=dict)

    def scaled(self, ops: int) -> int:
        return max(round(ops * self.scale), min(ops, 200))

    def trace(self, machine: str, ops: int = MILLION, **shape: float) -> Path:
        """What `mmsat generate` prints; on 16 threads and 16 locations unless told otherwise."""
        usual = {"ops": self.scaled(ops), "threads": 16, "locations": 16, "seed": self.seed}
        options = [
            f"--{name}" if value is True else f"--{name}={value}"
            for name, value in sorted((usual | shape).items())
        ]
        path = self.cache / (re.sub("--|=", "-", "".join([machine, *options])) + ".trace")
        if not path.exists():
            with whole_file(path) as file:
                subprocess.run([*MMSAT, "generate", machine, *options], stdout=file, check=True)
        return path

    def baseline(self) -> Run:
        """`tso` on a million events, which most targets are stated against."""
        return self.check(self.trace("tso"), "tso", expect="consistent")

    def check(
        self,
        path: Path,
        model: str | Path,
        *options: str,
        expect: str | None = None,
        timeout: float | None = None,
    ) -> Run:
        """`mmsat check`, with no explanation unless `options` asks for it."""
        limit = timeout or self.limits.seconds
        arguments = ["-m", str(model), "--no-explain", f"--timeout={limit}", *options]
        run = self.mmsat("check", str(path), *arguments, seconds=limit)
        for verdict in set(run.verdicts):
            self.compare(f"{path} under {model}", {"mmsat": verdict, "construction": expect})
        return run

    def mmsat(self, *arguments: str, seconds: float | None = None) -> Run:
        return self.time([*MMSAT, *arguments, "--json"], json_lines, seconds)

    def peer(self, command: Sequence[str | Path], ours: Run, read: Reader | None = None) -> Run:
        """A checker that must agree with `ours`. By default, it prints `OK` or `NO`."""
        words = [str(word) for word in command]
        run = self.time(words, read or peer_lines)
        for number, (our, its) in enumerate(zip(ours.verdicts, run.verdicts, strict=False)):
            self.compare(f"trace {number} of {' '.join(words)}", {"mmsat": our, "the peer": its})
        return run

    def time(
        self,
        command: list[str],
        read: Reader,
        seconds: float | None = None,
    ) -> Run:
        """The fastest of a few runs, unless one times out. No command is measured twice."""
        if tuple(command) not in self._measured:
            hard = (seconds or self.limits.seconds) + 2 * GRACE_SECONDS
            limits = self.limits._replace(seconds=hard)
            runs = [measure(command, limits)]
            while len(runs) < self.repeat and runs[-1].seconds < (seconds or self.limits.seconds):
                runs.append(measure(command, limits))
            best = min(runs, key=lambda run: run.seconds)
            records = read(best) if best.status >= 0 else []
            self._measured[tuple(command)] = run = Run(best.seconds, best.megabytes, records)
            _log(command, run, best)
        return self._measured[tuple(command)]

    def compare(self, what: str, verdicts: dict[str, str | None]) -> None:
        if sides := disagreement(verdicts):
            self.wrong.append(f"DISAGREEMENT on {what}: {sides}")
            print(self.wrong[-1], file=sys.stderr)


def json_lines(measurement: Finished) -> list[dict[str, Any]]:
    return [json.loads(line) for line in measurement.output.splitlines()]


def peer_lines(measurement: Finished) -> list[dict[str, Any]]:
    lines = measurement.output.splitlines()
    return [{"verdict": _PEER_VERDICTS.get(line.strip(), "unknown")} for line in lines]


def _log(command: list[str], run: Run, measurement: Finished) -> None:
    words = " ".join(Path(word).name for word in command).removeprefix("python -m ")
    reasons = (record["reason"] for record in run.records if "reason" in record)
    note = next(reasons, "") if run.records else measurement.summary
    print(f"{run.seconds:7.2f} s {run.megabytes:6.0f} MB  {words[:200]}  {note}", file=sys.stderr)

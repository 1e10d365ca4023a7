"""Measures a whole process under hard limits, and describes the machine that it ran on."""

import os
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from mmsat.backends.processes import ending

MEGABYTE = 1_000_000

_LAUNCHER = Path(__file__).with_name("launcher.py")


class Limits(NamedTuple):
    seconds: float
    megabytes: int


class Measurement(NamedTuple):
    """`seconds` is wall time. `megabytes` is the peak resident size of the largest process."""

    process: subprocess.CompletedProcess[bytes]
    seconds: float
    megabytes: float
    killed: bool  # for running past its time

    @property
    def ending(self) -> str:
        return f"was killed after {self.seconds:.3g} s" if self.killed else ending(self.process)


def measure(command: Sequence[str], limits: Limits) -> Measurement:
    with tempfile.TemporaryDirectory(prefix="mmsat-") as folder:
        report, output, errors = (Path(folder, name) for name in ("report", "output", "errors"))
        bounds = [str(limits.seconds), str(limits.megabytes * MEGABYTE)]
        launch = [sys.executable, "-I", "-S", str(_LAUNCHER), str(report), *bounds, *command]
        # Files, not pipes: reading a pipe would compete with the process that is being timed.
        with output.open("wb") as out, errors.open("wb") as err:
            launcher = subprocess.Popen(launch, stdin=subprocess.DEVNULL, stdout=out, stderr=err)
        try:
            if launcher.wait():
                raise ChildProcessError(0, f"the run of {command[0]} was stopped from outside")
        finally:
            launcher.terminate()
            launcher.wait()
        status, seconds, peak = map(float, report.read_text().split())
        process = subprocess.CompletedProcess(
            command, int(status), output.read_bytes(), errors.read_bytes()
        )
    return Measurement(process, seconds, peak / MEGABYTE, status < 0 and seconds >= limits.seconds)


def environment() -> dict[str, str]:
    """The hardware and the versions that figures depend on."""
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return {
        "processor": _processor(),
        "cores": str(os.cpu_count()),
        "memory": f"{memory / MEGABYTE / 1000:.0f} GB",
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        **{package: _version(package) for package in ("mmsat", "python-sat", "z3-solver")},
    }


def _processor() -> str:
    with suppress(OSError):
        if found := re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M):
            return found[1]
    return platform.processor()


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "not installed"

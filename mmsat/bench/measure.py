"""Measures a whole process under hard limits, and describes the machine that it ran on."""

import os
import platform
import re
from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from mmsat.budget import Budget
from mmsat.processes import MEGABYTE, Finished, run


class Limits(NamedTuple):
    seconds: float
    megabytes: int


def measure(command: Sequence[str], limits: Limits) -> Finished:
    return run(command, Budget(limits.seconds), limits.megabytes * MEGABYTE)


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

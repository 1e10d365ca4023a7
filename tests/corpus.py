"""Traces whose verdicts are known."""

import json
import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from mmsat.formats import parse, read
from mmsat.model.catalogue import built_in_models
from mmsat.trace import Trace

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
PUBLIC_DATA = Path(os.environ.get("MMSAT_PUBLIC_DATA", ROOT.parent / "shared" / "data"))

MODELS = [name for name in built_in_models() if name != "linearizable"]
"""The built-in models that need no stamps."""

AXE_MODELS = ["sc", "tso", "pso", "wmo"]


class Case(NamedTuple):
    text: str
    trace: Trace
    allowed: frozenset[str]

    def verdict(self, model):
        return "consistent" if model in self.allowed else "inconsistent"


def verdicts():
    """Small traces with the verdict of each of `MODELS`. The first 25 are named classics."""
    return _cases("verdicts.jsonl")


def atomics():
    """Small traces of operators, wait and notify, with their verdicts under `sc` alone."""
    return _cases("atomics.jsonl")


@cache
def _cases(name):
    rows = map(json.loads, (ROOT / "tests" / "data" / name).read_text().splitlines())
    return [Case(row["trace"], parse(row["trace"]), frozenset(row["allowed"])) for row in rows]


def public(name):
    """The path of other people's test data, such as `axe/litmus`. Skips the test without it."""
    path = PUBLIC_DATA / name
    if not path.exists():
        pytest.skip(f"{name} is not under MMSAT_PUBLIC_DATA")
    return path


@cache
def axe_traces(suite):
    """The traces of Axe's suite `litmus` or `random`."""
    return list(read(public(f"axe/{suite}/tests.axe")))


def axe_verdicts(suite, model):
    answers = public(f"axe/{suite}/{model.upper()}.txt").read_text().splitlines()
    return [{"OK": "consistent", "NO": "inconsistent"}[line.split()[0]] for line in answers]

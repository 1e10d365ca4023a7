"""Traces whose verdicts are known."""

import json
import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from mmsat.formats import parse, read, read_chunks
from mmsat.model.catalogue import built_in_models, load_model
from mmsat.trace import Trace

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
PUBLIC_DATA = Path(os.environ.get("MMSAT_PUBLIC_DATA", ROOT.parent / "shared" / "data"))

AXIOMATIC = [name for name, model in built_in_models().items() if model.axioms]
MODELS = [name for name in built_in_models() if name not in ("linearizable", *AXIOMATIC)]
"""The built-in views that need no stamps."""

LEVELS = [*built_in_models(transactional=True)]
AXE_MODELS = ["sc", "tso", "pso", "wmo"]


# Whichever way x's writes and y's writes are ordered there is a cycle, but no one order is forced.
EITHER_ORDER = """
0: x := 1\n0: a := 1
1: x := 2\n1: b := 1
2: y := 1\n2: c := 1
3: y := 2\n3: d := 1
4: a == 1\n4: b == 1\n4: y == 1
5: a == 1\n5: b == 1\n5: y == 2
6: c == 1\n6: d == 1\n6: x == 1
7: c == 1\n7: d == 1\n7: x == 2
"""


VIEWS_DISAGREE = "0: x := 1\n0: x == 2\n1: x := 2\n1: y := 1\n2: y == 1\n2: x == 1"


EARLY_RISER = "0: wait x 0 -> ok\n0: y := 1\n1: y == 1\n1: notify x 1 -> 1"
OUT_OF_TURN = """
0: notify x 1 -> 1 @ 6:11\n1: notify x 2 -> 1 @ 7:8\n2: notify x 1 -> 1 @ 9:29
3: wait x 0 -> ok @ 1:2\n4: wait x 0 -> ok @ 2:2\n5: wait x 0 -> ok @ 4:5
"""
RARE_PROOFS = {
    EITHER_ORDER: "sc",
    VIEWS_DISAGREE: "pc",
    OUT_OF_TURN: "linearizable",
    EARLY_RISER: "sc",
}
"""Traces, each with a model that forbids it by a step that random traces seldom need."""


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
def transactions(format, level):
    """Small histories that the level applies to, as `trace` or as `edn`, which has lists too."""
    return [
        Case(row[format], trace, frozenset(row["allowed"]))
        for row, trace in _histories(format)
        if level in row["applies"]
    ]


@cache
def _histories(format):
    rows = [row for row in _rows("transactions.jsonl") if format in row]
    return [(row, *read_chunks([row[format].encode()], "history", format)) for row in rows]


class MarkedCase(NamedTuple):
    text: str
    trace: Trace
    model: str
    verdict: str


@cache
def marked():
    """Small traces with marks and dependencies, each with herd7's verdict under one model."""
    return [
        MarkedCase(row["trace"], parse(row["trace"]), row["model"], row["verdict"])
        for row in _rows("marked.jsonl")
    ]


@cache
def herds_model(name):
    """herd's file for the model that a marked case names."""
    files = {"rvwmo": "riscv", "armv8": "aarch64-2017", "power": "ppc", "rc11": "rc11"}
    return load_model(public(f"cat/{files[name]}.cat"))


def _rows(name):
    return map(json.loads, (ROOT / "tests" / "data" / name).read_text().splitlines())


@cache
def _cases(name):
    rows = _rows(name)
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

import os
import shlex
import sys
from pathlib import Path

import pytest
from commands import command

from mmsat.workloads.recorder.assembly import HUNG_NOTE
from mmsat.workloads.recorder.opcodes import FAMILIES

pytest.importorskip("wasmtime")
pytestmark = pytest.mark.usefixtures("scratch")


def row(ending, name):
    """The last row of the tables that starts with `name`, as words."""
    lines = [line for line in ending.out.splitlines() if line.startswith(f"{name}  ")]
    return lines[-1].removeprefix(name).split()


def test_a_sound_runtime_passes_on_every_opcode_and_leaves_no_files():
    ending = command("stress", "--seeds", 1, "--ops", 200)
    assert (ending.status, ending.err, os.listdir()) == (0, "", [])
    for family in FAMILIES:
        runs, consistent, *rest = row(ending, family.replace("_", " "))[-5:]
        assert int(runs) == int(consistent) > 0
        assert rest == ["0", "0", "0"]


def test_eight_seeds_cover_every_width():
    ending = command("stress", "xor", "--seeds", 8, "--seed", 3, "--ops", 100)
    assert row(ending, "xor") == ["8", "16", "32", "64", "8", "8", "0", "0", "0"]


def test_a_failure_is_kept_with_its_explanation_and_blamed_on_its_opcode():
    ending = command("stress", "and-or", "--broken", "--seeds", 1, "--ops", 100, "--keep", "a/b")
    assert ending.status == 1
    assert row(ending, "and")[-5:] == ["2", "0", "2", "0", "1"]
    assert row(ending, "cmpxchg")[-1] == "0"
    (kept,) = Path("a/b").glob("*-broken-and-0-*.trace")
    explanation = kept.with_suffix(".txt").read_text()
    assert f"{kept}: {explanation}" in ending.out
    assert command("check", kept).out.endswith(explanation)


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("exit('crashed')", "crashed"),
        ("print('hello')", "the output is no trace"),
        ("pass", "printed no trace"),
        (f"print('0: x := 1', {HUNG_NOTE!r}, sep='\\n', end='')", "the run hung"),
    ],
)
def test_a_run_that_goes_wrong_is_unknown_and_the_rest_go_on(script, reason):
    runtime = f"wasi:{shlex.join([sys.executable, '-c', script])}"
    ending = command("stress", "xor", "--seeds", 2, "--runtime", runtime)
    assert ending.status == 3
    assert reason in ending.out
    assert row(ending, "xor")[-5:] == ["2", "0", "0", "2", "0"]


def test_programs_are_written_out_under_the_model_that_they_must_satisfy():
    ending = command("stress", "random", "lock", "--seeds", 1, "--wasi", "out")
    assert ending == (0, "wrote 3 programs to out\n", "")
    names = sorted(path.as_posix() for path in Path("out").glob("*/*"))
    assert names == [
        "out/sc/lock-0.wasm",
        "out/sc/random-atomic-0.wasm",
        "out/tso/random-plain-0.wasm",
    ]


@pytest.mark.parametrize(
    "arguments", [["peterson", "--broken"], ["--threads", 3], ["mutex"], ["--timeout", "nan"]]
)
def test_a_bad_request_is_refused_before_any_run(arguments):
    assert command("stress", *arguments)[:2] == (2, "")

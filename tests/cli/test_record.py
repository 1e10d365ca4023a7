import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from commands import command, write
from corpus import ROOT

pytest.importorskip("wasmtime")
pytestmark = pytest.mark.usefixtures("scratch")

HOST = [sys.executable, str(ROOT / "tests" / "wasi_host.py")]


def test_the_first_line_of_a_recording_is_the_command_that_repeats_it():
    first = command("record", "add-sub", "--threads", 1, "--width", 16, "--seed", 5, "--ops", 10)
    assert (first.status, first.err) == (0, "")
    assert "0: add16 counter" in first.out
    assert command(*first.out.splitlines()[0].split()[2:]) == first


def test_a_hung_run_prints_its_trace_and_says_so():
    ending = command("record", "lock", "--broken", "notify", "--ops", 100, "--patience", 0.1)
    assert (ending.status, ending.err) == (0, "mmsat: the run hung, and the watchdog ended it\n")
    assert command("check", write("hung.trace", ending.out)).status == 1


@pytest.mark.parametrize(
    ("file", "options", "status"),
    [("lock.wasm", [], 0), ("lock.WAT", ["--broken", "notify", "--patience", 0.2], 1)],
)
def test_a_wasi_program_runs_on_a_host_that_knows_only_wasi(file, options, status):
    assert command("record", "lock", "--ops", 30_000, "--wasi", file, *options) == (0, "", "")
    assert Path(file).read_bytes().startswith(b"\0asm" if file.endswith("wasm") else b"(module")
    printed = subprocess.run([*HOST, file], capture_output=True, check=True, timeout=120).stdout
    assert command("check", write("run.trace", printed)).status == status


def test_any_command_can_be_the_runtime():
    options = "record", "xor", "--threads", 1, "--ops", 50
    assert command(*options, "--runtime", f"wasi:{shlex.join(HOST)}") == command(*options)


def test_a_runtime_that_fails_prints_no_trace():
    crash = shlex.join([sys.executable, "-c", "print('0: x := 1'); exit('no threads here')"])
    ending = command("record", "xor", "--runtime", f"wasi:{crash}")
    assert (ending.status, ending.out) == (3, "")
    assert "failed with status 1: 'no threads here'" in ending.err


def test_a_runtime_that_prints_nothing_has_failed():
    ending = command("record", "xor", "--runtime", f"wasi:{shlex.join([sys.executable, '-c', ''])}")
    assert (ending.status, "printed no trace" in ending.err) == (3, True)

"""Runs the `mmsat` command, and small inputs for it."""

import io
import json
import os
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest

import mmsat
from mmsat.cli import run

BUFFERED = "# store buffering\n0: x := 1\n0: y == 0\n1: y := 1\n1: x == 0\n"
"""Inconsistent under sc, and consistent under tso."""
PLAIN = "0: x := 1\n1: x == 1\n"
MALFORMED = "0: x := 1\n1: x =! 1\n"


def pigeonhole(holes):
    """Inconsistent, as one thread sees x become 1 too often, but very hard to show so."""
    reads = "reader: x == 1\nreader: x == 2\n" * (holes + 1)
    writes = [f"one{n}: x := 1\ntwo{n}: x := 2\n" for n in range(holes)]
    return reads + "".join(writes) + "last: x := 2\n"


def batch(*texts):
    return "".join(f"{text}check\n" for text in texts)


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return str(name)


class Ending(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


def command(*arguments):
    """In this process, which is quick."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = run([str(argument) for argument in arguments])
    return Ending(status, out.getvalue(), err.getvalue())


@contextmanager
def process(*arguments, python=(), **options):
    """In a process of its own, with pipes unless `options` say otherwise."""
    environment = {**os.environ, "PYTHONPATH": str(Path(mmsat.__file__).parent.parent)}
    environment.pop("PYTHONUNBUFFERED", None)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    line = [sys.executable, *python, "-m", "mmsat", *map(str, arguments)]
    with subprocess.Popen(line, text=True, env=environment, **pipes | options) as running:
        try:
            yield running
        finally:
            running.kill()


def send(running, text):
    running.stdin.write(text)
    running.stdin.flush()


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Work in an empty directory."""
    monkeypatch.chdir(tmp_path)

"""Runs a solver in another process, and kills it when the budget ends or on Ctrl-C."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, TypeVar, TypeVarTuple, cast

from mmsat.budget import Budget
from mmsat.errors import UndecidedError

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_POLL_SECONDS = 0.05
_CALL = """
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
function, arguments = pickle.load(sys.stdin.buffer)
pickle.dump(function(*arguments), sys.stdout.buffer)
"""


def run(
    command: Sequence[str], budget: Budget, stdin: IO[bytes] | int = subprocess.DEVNULL
) -> subprocess.CompletedProcess[bytes]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=stdin, stdout=pipe, stderr=pipe) as process:
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    output, errors = process.communicate(timeout=_POLL_SECONDS)
                    return subprocess.CompletedProcess(command, process.returncode, output, errors)
                budget.tick()
        finally:
            if process.poll() is None:
                _kill_children(process.pid)
                process.kill()


def _kill_children(parent: int) -> None:
    """A solver's command is often a script around it. Only Linux lists a process's children."""
    for listing in Path(f"/proc/{parent}/task").glob("*/children"):
        with suppress(OSError):  # it has just ended
            for child in map(int, listing.read_text().split()):
                _kill_children(child)
                os.kill(child, signal.SIGKILL)


def call_in_process(
    function: Callable[[*Arguments], T], arguments: tuple[*Arguments], budget: Budget
) -> T:
    """Unlike `multiprocessing`, this neither forks threads nor imports the caller's script."""
    with tempfile.TemporaryFile() as request:
        pickle.dump(sys.path, request)
        pickle.dump((function, arguments), request)
        request.seek(0)
        done = run([sys.executable, "-P", "-c", _CALL], budget, request)
    if done.returncode:
        raise UndecidedError(f"the solver {ending(done)}")
    return cast(T, pickle.loads(done.stdout))


def ending(done: subprocess.CompletedProcess[bytes]) -> str:
    """How a process ended, and the last thing that it said."""
    status = done.returncode
    how = f"died ({signal.strsignal(-status)})" if status < 0 else f"ended with status {status}"
    lines = os.fsdecode(done.stderr.strip() or done.stdout.strip()).splitlines()
    return f"{how}, saying {lines[-1][:200]!r}" if lines else how

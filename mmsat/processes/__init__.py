"""Runs work in a process that can be limited and killed. Every child of mmsat starts here.

No child outlives this process, and none imports from the working folder.
"""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

from mmsat.budget import Budget
from mmsat.errors import OutOfTimeError
from mmsat.memory import EXPENDABLE, require_room

T = TypeVar("T")
Stream = IO[bytes] | int

MEGABYTE = 1_000_000

_POLL_SECONDS = 0.02
_REPORT_BYTES = 512
_THREAD_BYTES = 16_000_000
_KEEPER = Path(__file__).with_name("keeper.py")
_HOME = Path(__file__).parents[2]

# mmsat is loaded by its place, which may be the working folder, and so is not on the path.
_START = """\
import sys
from importlib import import_module, machinery, util
sys.path[:0] = {path!a}
spec = machinery.PathFinder.find_spec("mmsat", [{home!a}])
sys.modules["mmsat"] = util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["mmsat"])
import_module({module!a}).main()
"""


class Ending(NamedTuple):
    """The first fields of a `Finished`."""

    status: int
    seconds: float = 0.0
    megabytes: float = 0.0


class Child:
    """A running command. Call `stop` in the end, even if it has ended by itself.

    Args:
        memory: the bytes that each of its processes may take, where the system can enforce that.
    """

    def __init__(
        self, command: Sequence[str], streams: tuple[Stream, Stream, Stream], memory: int | None
    ) -> None:
        start = partial(
            subprocess.Popen,
            stdin=streams[0],
            stdout=streams[1],
            stderr=streams[2],
            env={**os.environ, EXPENDABLE: "1"},
        )
        self._ending: Ending | None = None
        self.process: subprocess.Popen[Any]
        self._lock = threading.Lock()
        self._report: IO[bytes] | None = None
        if sys.platform == "win32":  # it has no `fork`, and so no keeper
            self.process = start(command)
            return
        reading, writing = os.pipe()
        self._report = open(reading, "rb", buffering=0)  # noqa: SIM115
        keeper = map(str, (sys.executable, "-I", "-S", _KEEPER, os.getpid(), writing, memory or 0))
        try:
            # In a group of its own, the keeper survives a signal to the whole of ours.
            self.process = start([*keeper, *command], pass_fds=[writing], process_group=0)
        finally:
            os.close(writing)

    def stop(self) -> Ending:
        """Kill whatever still runs, and wait until it is gone. Any thread may call this."""
        with self._lock:
            while self.process.poll() is None:
                self.process.terminate()
                with suppress(subprocess.TimeoutExpired):
                    self.process.wait(_POLL_SECONDS)
            self._ending = self._ending or self._read_report()
            return self._ending

    def _read_report(self) -> Ending:
        if self._report:
            with self._report as report:
                match report.read(_REPORT_BYTES).split():
                    case [_, status, seconds, peak]:
                        return Ending(int(status), float(seconds), int(peak) / MEGABYTE)
                    case [orphan]:  # the keeper itself was killed
                        from mmsat.processes.keeper import kill_tree

                        kill_tree(int(orphan))
        return Ending(self.process.returncode)


class Finished(NamedTuple):
    """A command that has ended. On Windows its time and memory are not measured.

    Attributes:
        status: the exit status, or minus the signal that ended it.
        seconds: wall time.
        megabytes: the peak resident size; of the largest process, if it started others.
    """

    status: int
    seconds: float
    megabytes: float
    output: bytes
    errors: bytes
    timed_out: bool

    @property
    def summary(self) -> str:
        """How it ended, and the last thing that it said."""
        if self.timed_out:
            return f"was killed after {self.seconds:.3g} s"
        status = self.status
        how = f"died ({cause(status)})" if status < 0 else f"ended with {cause(status)}"
        lines = os.fsdecode(self.errors.strip() or self.output.strip()).splitlines()
        return f"{how}, saying {lines[-1][:200]!r}" if lines else how


def run(command: Sequence[str], budget: Budget, memory: int | None = None) -> Finished:
    """Run `command` until it or `budget` ends."""
    # Files, not pipes: reading a pipe would compete with a process that is being timed.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        child = Child(command, (subprocess.DEVNULL, output, errors), memory)
        timed_out = False
        try:
            patiently(child.process.wait, budget)
        except OutOfTimeError:
            timed_out = True
        finally:
            ending = child.stop()
        output.seek(0)
        errors.seek(0)
        return Finished(*ending, output.read(), errors.read(), timed_out)


def python(module: str) -> list[str]:
    """The command that calls `main` in one of mmsat's modules, on this very copy of mmsat.

    It has this process's path, but for the working folder, where any `random.py` would be run.
    `multiprocessing` would import from there, and would run the caller's script again.
    """
    path = [entry for entry in map(str, sys.path) if not _is_working_folder(entry)]
    start = _START.format(path=path, home=str(_HOME), module=module)
    # PYTHONPATH may name the working folder too; -E ignores it, and two settings that we pass on.
    flags = ["-P", "-E", f"-Xutf8={sys.flags.utf8_mode}", *["-B"] * sys.dont_write_bytecode]
    return [sys.executable, *flags, "-c", start]


def _is_working_folder(entry: str) -> bool:
    try:
        return os.path.samefile(entry or os.curdir, os.curdir)
    except OSError:
        return False


def cause(status: int) -> str:
    return (signal.strsignal(-status) if status < 0 else None) or f"status {status}"


def patiently(blocking: Callable[[], T], budget: Budget) -> T:
    """What `blocking` gives. It runs on another thread, so that this one heeds `budget` and Ctrl-C.

    When either raises, the caller must bring `blocking` to an end.
    """
    answer: Future[T] = Future()

    def work() -> None:
        try:
            answer.set_result(blocking())
        except Exception as error:
            answer.set_exception(error)

    require_room(_THREAD_BYTES)  # `start` waits for ever for a thread that runs out as it begins
    threading.Thread(target=work, daemon=True).start()
    while not wait([answer], _POLL_SECONDS).done:
        budget.tick()
    return answer.result()

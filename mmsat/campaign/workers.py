"""An executor on local processes, in which a crash costs only the call that caused it."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

from mmsat.errors import UndecidedError

T = TypeVar("T")
P = ParamSpec("P")

# Unlike `multiprocessing`, this neither forks threads nor imports the caller's script.
_SERVE = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Workers(Executor):
    """Up to `count` processes, started as needed and replaced when they die.

    `ProcessPoolExecutor` fails every call for good when one process dies, and can't stop a call.
    """

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count)
        self._idle: list[_Worker] = []
        self._all: list[_Worker] = []
        self._lock = threading.Lock()
        self._stopped = False

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """The future fails with `UndecidedError` if the process dies."""
        return self._threads.submit(self._call, partial(fn, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Ends the calls that are still running too."""
        with self._lock:
            self._stopped = True
        for worker in self._all:
            worker.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._all:
            worker.close()

    def _call(self, call: Callable[[], Any]) -> Any:
        worker = self._take()
        answer = worker.call(call)
        self._idle.append(worker)
        return answer

    def _take(self) -> "_Worker":
        with self._lock:
            if self._stopped:
                raise UndecidedError("cancelled")
            if self._idle:
                return self._idle.pop()
            self._all.append(worker := _Worker())
            return worker


class _Worker:
    def __init__(self) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            [sys.executable, "-c", _SERVE, *sys.path],
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
        )
        assert self.process.stdin
        assert self.process.stdout
        self.calls, self.answers = self.process.stdin, self.process.stdout

    def call(self, call: Callable[[], Any]) -> Any:
        try:
            pickle.dump(call, self.calls, pickle.HIGHEST_PROTOCOL)
            self.calls.flush()
            return pickle.load(self.answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
        status = self.process.returncode
        how = signal.strsignal(-status) if status < 0 else f"status {status}"
        raise UndecidedError(f"the worker crashed or ran out of memory ({how})")

    def close(self) -> None:
        with suppress(OSError):
            self.calls.close()
        self.answers.close()
        self.process.wait()


def serve() -> None:
    """Make the calls that come on standard input, and answer on standard output."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a solver might print
    calls: SimpleQueue[Callable[[], object]] = SimpleQueue()
    threading.Thread(target=_listen, args=(calls,), daemon=True).start()
    try:
        while True:
            pickle.dump(calls.get()(), answers, pickle.HIGHEST_PROTOCOL)
            answers.flush()
    finally:
        os._exit(1)


def _listen(calls: SimpleQueue[Callable[[], object]]) -> None:
    """The input ends when the parent does, however it does, so no worker is left searching."""
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(1)

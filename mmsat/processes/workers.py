"""Python processes that make calls for this one, so that a crash or a hang costs only a call."""

import atexit
import errno
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NoReturn, TypeVar, cast

from mmsat.budget import Budget
from mmsat.errors import InputError, UndecidedError
from mmsat.memory import ran_out
from mmsat.processes import Child, cause, patiently, python

T = TypeVar("T")


class Worker:
    """One process. What a call leaves in its modules is there for the next."""

    def __init__(self, memory: int | None = None) -> None:
        pipe = subprocess.PIPE
        self._child = Child(python(__name__), (pipe, pipe, subprocess.DEVNULL), memory)
        assert self._child.process.stdin
        assert self._child.process.stdout
        self._calls, self._answers = self._child.process.stdin, self._child.process.stdout

    @property
    def alive(self) -> bool:
        return self._child.process.poll() is None

    @property
    def stopped(self) -> bool:
        return self._answers.closed

    def call(self, work: Callable[[], T], budget: Budget) -> T:
        """What `work`, which must pickle, gives or raises there.

        Any exception but `InputError` ends the worker, which might be in any state. If it dies by
        itself, this raises `UndecidedError`.
        """
        try:
            answer, error = patiently(partial(self._exchange, work), budget)
        except (OSError, EOFError, pickle.UnpicklingError):
            if (status := self.stop()) == errno.ENOMEM:
                raise MemoryError from None
            how = cause(status)
            raise UndecidedError(f"the worker crashed or ran out of memory ({how})") from None
        except BaseException:
            self.stop()
            raise
        if error:
            if not isinstance(error, InputError):
                self.stop()
            raise error
        return cast(T, answer)

    def _exchange(self, work: Callable[[], object]) -> Any:
        pickle.dump(work, self._calls, pickle.HIGHEST_PROTOCOL)
        self._calls.flush()
        return pickle.load(self._answers)

    def stop(self) -> int:
        """End the process, and give its status."""
        status = self._child.stop().status
        with suppress(OSError):
            self._calls.close()
        self._answers.close()
        return status


class Pool:
    """Lends workers, which it starts as needed and keeps for the next call. Threads may share it.

    Args:
        memory: the bytes that each may take, where the system can enforce that.
    """

    def __init__(self, memory: int | None = None) -> None:
        self._memory = memory
        self._owner = os.getpid()
        self._idle: list[Worker] = []
        self._all: set[Worker] = set()
        self._closed = False
        atexit.register(self.close)

    def call(self, work: Callable[[], T], budget: Budget) -> T:
        """As `Worker.call`."""
        with self.lend() as worker:
            return worker.call(work, budget)

    @contextmanager
    def lend(self) -> Iterator[Worker]:
        worker = self._take()
        try:
            if self._closed:  # asked after taking, so that `close` can miss no worker
                worker.stop()
                raise UndecidedError("cancelled")
            yield worker
        finally:
            self._idle.append(worker)

    def close(self) -> None:
        """End every worker, busy or not."""
        atexit.unregister(self.close)
        self._disown_if_forked()
        self._closed = True
        for worker in self._all.copy():
            worker.stop()

    def _take(self) -> Worker:
        self._disown_if_forked()
        with suppress(IndexError):
            while not (worker := self._idle.pop()).alive:
                worker.stop()
                self._all.remove(worker)
            return worker
        self._all.add(worker := Worker(self._memory))
        return worker

    def _disown_if_forked(self) -> None:
        """A fork of this process would share pipes with it, and could get its answers."""
        if self._owner != os.getpid():
            self._owner, self._idle, self._all = os.getpid(), [], set()


SHARED_POOL = Pool()
"""For solvers, which a check may need many times over."""


def main() -> NoReturn:
    """Make the calls that come on standard input, and answer on standard output."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a solver might print
    try:
        while True:
            answers.write(_answer(pickle.load(sys.stdin.buffer)))
            answers.flush()
    except BaseException as error:  # after a call that can't be read, no later one can be
        os._exit(errno.ENOMEM if ran_out(error) else 1)


def _answer(work: Callable[[], object]) -> bytes:
    try:
        return pickle.dumps((work(), None), pickle.HIGHEST_PROTOCOL)
    except Exception as error:
        failure = MemoryError() if ran_out(error) else error
    return pickle.dumps((None, failure))

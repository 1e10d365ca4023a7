"""An executor on local processes, in which a crash costs only the call that caused it."""

from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from mmsat.budget import Budget
from mmsat.processes.workers import Pool

T = TypeVar("T")
P = ParamSpec("P")


class Workers(Executor):
    """Up to `count` processes, started as needed and replaced when they die.

    `ProcessPoolExecutor` fails every call for good when one process dies, and can't stop a call.
    """

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count)
        self._pool = Pool()

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """The future fails with `UndecidedError` if the process dies."""
        return self._threads.submit(self._pool.call, partial(fn, *args, **kwargs), Budget())

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Ends the calls that are still running too."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._pool.close()
        self._threads.shutdown()

"""Spreads a campaign's tasks over an executor, and gives back the outcomes in input order."""

import pickle
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import TypeVar

from mmsat.campaign.envelopes import REMEDY, complaint
from mmsat.campaign.plan import Examined, Plan, failed
from mmsat.campaign.tasks import Done, Part, Task, take_apart, work
from mmsat.campaign.workers import Workers
from mmsat.errors import InputError, UndecidedError
from mmsat.memory import ran_out
from mmsat.trace import Trace

T = TypeVar("T")

SLICE = 0.25
"""The seconds after which a task hands back the traces that it has not begun, to be shared."""
BACKLOG = 4096
"""The tasks that may be read while an earlier one is unfinished."""


@dataclass(eq=False)
class _Job:
    """A task in the line. Once it is settled it has `examined`, or else it was lost."""

    task: Task
    future: Future[Done]
    settled: bool = False
    examined: list[Examined] | None = None
    followers: "list[_Job]" = field(default_factory=list)


class Spreader:
    """Runs tasks by `plan` on `executor`, which makes about `width` calls at once."""

    def __init__(self, plan: Plan, executor: Executor, width: int) -> None:
        self.plan = plan
        self.packed_plan = pickle.dumps(plan)
        self.executor = executor
        self.width = width
        self.running: set[Future[Done]] = set()
        # Jobs that finished, and what the reader produced: a task, its end, or its failure.
        self.news: SimpleQueue[_Job | Task | Exception | None] = SimpleQueue()
        self.cleanup = ExitStack()

    def run(self, tasks: Iterator[Task]) -> Generator[Examined, None, None]:
        line: deque[_Job] = deque()
        reading, exhausted = False, False
        with self.cleanup:
            self.cleanup.callback(self._cancel)
            while line or not exhausted:
                room = len(self.running) < 2 * self.width and len(line) < BACKLOG
                if room and not reading and not exhausted:
                    # On a thread, so that results appear while a pipe has nothing more to give.
                    threading.Thread(target=self._read, args=(tasks,), daemon=True).start()
                    reading = True
                if line and line[0].settled:
                    job = line.popleft()
                    yield from self._recover(job.task) if job.examined is None else job.examined
                    line.extendleft(reversed(job.followers))
                    continue
                match self.news.get():
                    case _Job() as job:
                        self._settle(job)
                    case Task() as task:
                        line.append(self._start(task))
                        reading = False
                    case Exception() as error:
                        raise error
                    case None:
                        exhausted = True

    def _read(self, tasks: Iterator[Task]) -> None:
        # Python aborts if, as it exits, it closes a standard input that this thread is waiting on.
        _kept_open = sys.stdin
        try:
            self.news.put(next(tasks, None))
        except Exception as error:
            self.news.put(error)

    def _start(self, task: Task) -> _Job:
        job = _Job(task, self._submit(work, self.packed_plan, task, SLICE))
        self.running.add(job.future)
        job.future.add_done_callback(lambda _: self.news.put(job))
        return job

    def _submit(self, function: Callable[..., T], *arguments: object) -> Future[T]:
        try:
            return self.executor.submit(function, *arguments)
        except BrokenExecutor:
            # One crash ends a ProcessPoolExecutor for good.
            self.executor = self.cleanup.enter_context(Workers(self.width))
            return self._submit(function, *arguments)

    def _settle(self, job: _Job) -> None:
        self.running.remove(job.future)
        job.settled = True
        if not _failure(job.future):
            done = job.future.result()
            job.examined = done.examined
            job.followers = [self._start(task) for task in done.rest]
            job.task = Task([])  # its text need not wait in the line

    def _recover(self, task: Task) -> Iterator[Examined]:
        """Take a lost task apart. Only a trace that fails while nothing else runs is to blame."""
        wait(self.running)
        for part in task.parts:
            singles = self._submit(take_apart, self.packed_plan, Task([part]))
            if error := _failure(singles):
                yield self._blame(part, error)
                continue
            for single in singles.result():
                alone = self._submit(work, self.packed_plan, single, SLICE)
                error = _failure(alone)
                yield self._blame(single.parts[0], error) if error else alone.result().examined[0]

    def _blame(self, part: Part, error: BaseException) -> Examined:
        if ran_out(error):
            error = MemoryError()
        elif not isinstance(error, UndecidedError):
            error = UndecidedError(f"the worker failed ({type(error).__name__}: {error})")
        trace = part.content if isinstance(part.content, Trace) else None
        return part.source, [failed(error, self.plan, trace)]

    def _cancel(self) -> None:
        for future in self.running:
            future.cancel()


def _failure(future: Future[T]) -> BaseException | None:
    """Waits for the future. Raises if no trace is to blame for its failure."""
    wait([future])
    if future.cancelled():
        raise UndecidedError("the executor cancelled the work, or its scheduler is gone")
    if isinstance(error := future.exception(), ImportError):
        raise InputError(f"a worker {complaint(error)}; {REMEDY}")
    return error

"""Runs a campaign, here or on an executor, and says where each outcome belongs."""

import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from mmsat.backends import find_backend
from mmsat.budget import Progress
from mmsat.campaign.inputs import Inputs
from mmsat.campaign.plan import Examined, Outcome, Plan, Record, examine
from mmsat.errors import InputError
from mmsat.formats import format_of

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Finding(NamedTuple):
    """An outcome on trace number `trace` of `file`, which is input number `source`."""

    source: int
    file: str
    trace: int
    outcome: Outcome

    @property
    def place(self) -> str:
        return f"{self.file}:{self.outcome.line}" if self.outcome.line else self.file

    def records(self) -> list[Record]:
        return [{"file": self.file, "trace": self.trace, **each} for each in self.outcome.records]


def validate(plan: Plan, jobs: int | None) -> None:
    """Refuse once, before any work, what would otherwise fail on every trace."""
    find_backend(plan.backend)
    format_of("", plan.format)
    validate_timeout(plan.timeout)
    if jobs is not None and jobs < 1:
        raise InputError(f"found {jobs} jobs, expected at least 1")


def validate_timeout(seconds: float | None) -> None:
    if seconds is not None and not seconds > 0:
        raise InputError(f"found the timeout {seconds:g}, expected more than 0 seconds")


def findings(
    inputs: Inputs,
    plan: Plan,
    *,
    executor: "Executor | None" = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Generator[Finding, None, None]:
    """Every finding in input order, each as soon as it and those before it are known.

    With neither `executor` nor `jobs` the work is done in this thread, which reports `progress`.
    """
    if executor is None and jobs is None:
        yield from _numbered(inputs, _examine_here(inputs, plan, progress))
        return
    from mmsat.campaign.envelopes import Sealing
    from mmsat.campaign.spreading import Spreader
    from mmsat.campaign.tasks import tasks
    from mmsat.campaign.workers import Workers

    width = jobs or os.cpu_count() or 1
    with ExitStack() as stack:
        workers = Sealing(executor) if executor else stack.enter_context(Workers(width))
        spreader = Spreader(plan, workers, width)
        examined = spreader.run(tasks(inputs.files, plan, shared_disk=executor is None))
        yield from _numbered(inputs, stack.enter_context(closing(examined)))


def _examine_here(inputs: Inputs, plan: Plan, progress: Progress | None) -> Iterator[Examined]:
    for source, file in enumerate(inputs.files):
        for entry in plan.read(file):
            yield source, examine(entry, plan, progress)


def _numbered(inputs: Inputs, examined: Iterable[Examined]) -> Iterator[Finding]:
    for source, traces in groupby(examined, key=itemgetter(0)):
        file = inputs.name(source)
        for number, (_, outcomes) in enumerate(traces):
            for outcome in outcomes:
                yield Finding(source, file, number, outcome)

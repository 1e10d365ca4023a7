"""A campaign as tasks of about equal size, and what a worker does with one."""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from time import monotonic
from typing import NamedTuple

from mmsat.campaign.inputs import Input
from mmsat.campaign.pieces import GROWTH, Piece, pieces
from mmsat.campaign.plan import Entry, Examined, Plan, entries, examine
from mmsat.formats.files import size_of

TASK_BYTES = 200_000
"""So much text of small traces takes tens of milliseconds, which repays the trip to a worker."""
LARGE_TRACE_PACE = 12
"""How many times faster a byte of a large trace is checked."""


class Part(NamedTuple):
    """Text or a trace from input number `source`."""

    source: int
    content: Piece | Entry


@dataclass
class Task:
    """A class of its own, so that Dask does not look inside."""

    parts: list[Part]


@dataclass
class Done:
    """The outcomes of a task's first traces, and the tasks that hold the rest."""

    examined: list[Examined]
    rest: list[Task]


def tasks(files: Iterable[Input], plan: Plan, shared_disk: bool) -> Iterator[Task]:
    """Small at first, then up to `TASK_BYTES`. No part is held back while a pipe is awaited."""
    parts: list[Part] = []
    held = sent = 0
    for source, file in enumerate(files):
        if not isinstance(file, str):
            parts += [Part(source, entry) for entry in plan.read(file)]
            continue
        is_pipe = not size_of(file)
        if is_pipe and parts:
            yield Task(parts)
            parts = []
        for piece in pieces(file, plan.format, shared_disk):
            parts.append(Part(source, piece))
            held += piece.size // LARGE_TRACE_PACE if piece.path else piece.size
            if is_pipe or held >= min(TASK_BYTES, sent // GROWTH):
                yield Task(parts)
                parts, held, sent = [], 0, sent + held
    if parts:
        yield Task(parts)


def work(packed_plan: bytes, task: Task, seconds: float) -> Done:
    """Examine traces until `seconds` have passed, and hand back the rest in tasks of as many."""
    plan = _unpack(packed_plan)
    waiting = _entries(task, plan)
    examined: list[Examined] = []
    deadline = monotonic() + seconds
    for source, entry in waiting:
        examined.append((source, list(examine(entry, plan))))
        if monotonic() >= deadline:
            break
    return Done(examined, _grouped(waiting, len(examined) or 1))


def take_apart(packed_plan: bytes, task: Task) -> list[Task]:
    """A task for each trace. This parses, so it too is a worker's job."""
    return _grouped(_entries(task, _unpack(packed_plan)), 1)


def _grouped(traces: Iterable[tuple[int, Entry]], size: int) -> list[Task]:
    parts = [Part(source, entry) for source, entry in traces]
    return [Task(parts[start : start + size]) for start in range(0, len(parts), size)]


@lru_cache(maxsize=8)
def _unpack(packed_plan: bytes) -> Plan:
    """Once for each worker: what is worked out from a model is kept by the model's identity."""
    plan: Plan = pickle.loads(packed_plan)
    return plan


def _entries(task: Task, plan: Plan) -> Iterator[tuple[int, Entry]]:
    for source, content in task.parts:
        read = (
            entries(content.read(plan.initial, plan.ignore))
            if isinstance(content, Piece)
            else [content]
        )
        for entry in read:
            yield source, entry

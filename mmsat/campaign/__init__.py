"""Checks many files, in order, on any number of processes or machines."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from mmsat.backends import DEFAULT_BACKEND
from mmsat.campaign.inputs import PathLike, find_inputs
from mmsat.campaign.plan import Plan, Record
from mmsat.campaign.running import findings, validate
from mmsat.errors import InputError
from mmsat.formats.ranges import Ignore, address_ranges
from mmsat.formats.spelling import Initial
from mmsat.model.catalogue import ModelLike, load_model
from mmsat.model.syntax import Model

if TYPE_CHECKING:
    from concurrent.futures import Executor


def check_files(
    paths: PathLike | Iterable[PathLike],
    models: ModelLike | Iterable[ModelLike] | None = None,
    *,
    backend: str = DEFAULT_BACKEND,
    timeout: float | None = None,
    witness: bool = False,
    explain: bool = True,
    format: str | None = None,
    initial: Initial = None,
    ignore: Ignore = (),
    executor: "Executor | None" = None,
    jobs: int | None = None,
) -> Iterator[Record]:
    """What `mmsat check --json` prints: a dict for each trace and model, in input order.

    A bad file or trace has the verdict `error`, and one that kills its worker is `unknown`.

    Args:
        paths: files, and directories to search.
        models: by default, each trace's `default_model`.
        timeout: seconds for each trace and model.
        format, initial, ignore: as for `read`.
        executor: where to do the work. Its workers need this very mmsat, but none of the files.
        jobs: how many processes to start; with `executor`, how many workers that has.

    Raises:
        InputError: at once, for an unknown model, backend or format; and as soon as a worker
            turns out to have another mmsat, or none.
    """
    listed = [models] if isinstance(models, str | os.PathLike | Model) else models
    loaded = tuple(map(load_model, listed or ()))
    if models is not None and not loaded:
        raise InputError("found no model, expected at least one")
    plan = Plan(
        loaded,
        backend,
        timeout,
        witness,
        explain,
        format=format,
        initial=initial,
        ignore=address_ranges(ignore),
    )
    validate(plan, jobs)
    return _records(paths, plan, executor, jobs)


def classify_files(
    paths: PathLike | Iterable[PathLike],
    *,
    backend: str = DEFAULT_BACKEND,
    timeout: float | None = None,
    witness: bool = False,
    explain: bool = True,
    format: str | None = None,
    initial: Initial = None,
    ignore: Ignore = (),
    executor: "Executor | None" = None,
    jobs: int | None = None,
) -> Iterator[Record]:
    """As `check_files`, but what `mmsat classify --json` prints."""
    plan = Plan(
        None,
        backend,
        timeout,
        witness,
        explain,
        format=format,
        initial=initial,
        ignore=address_ranges(ignore),
    )
    validate(plan, jobs)
    return _records(paths, plan, executor, jobs)


def _records(
    paths: PathLike | Iterable[PathLike],
    plan: Plan,
    executor: "Executor | None",
    jobs: int | None,
) -> Iterator[Record]:
    inputs = find_inputs([paths] if isinstance(paths, str | os.PathLike) else paths, plan.format)
    with closing(findings(inputs, plan, executor=executor, jobs=jobs)) as found:
        for finding in found:
            yield from finding.records()

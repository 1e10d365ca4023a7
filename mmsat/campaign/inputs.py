"""Finds the files that a campaign's paths stand for."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mmsat.errors import InputError
from mmsat.formats import EXTENSIONS, format_of, name_of

PathLike = str | os.PathLike[str]
Input = str | tuple[str, ...] | InputError
"""A file, the commit logs of one run's harts, or why there is none in its place."""


class Inputs(NamedTuple):
    """The files to read in order, with an error in place of a directory that gave none.

    Attributes:
        skipped: the files in directories that have no trace format's extension.
    """

    files: list[Input]
    skipped: list[str]

    def name(self, source: int) -> str:
        file = self.files[source]
        return str(file.file) if isinstance(file, InputError) else name_of(file)

    def paths(self) -> list[str]:
        groups = [(file,) if isinstance(file, str) else file for file in self.files]
        return [path for group in groups if isinstance(group, tuple) for path in group]


def find_inputs(paths: Iterable[PathLike], format: str | None = None) -> Inputs:
    inputs = Inputs([], [])
    for path in (os.fspath(each) for each in paths):
        if path == "-" or not os.path.isdir(path):
            inputs.files.append(path)
            continue
        before = len(inputs.files)
        for file in walk(path, frozenset()):
            if isinstance(file, InputError) or has_trace_extension(file):
                inputs.files.append(file)
            else:
                inputs.skipped.append(file)
        if len(inputs.files) == before:
            reason = f"found no trace here, expected names that end in {', '.join(EXTENSIONS)}"
            inputs.files.append(InputError(reason, path))
    return inputs._replace(files=_join_harts(inputs.files, format))


def _join_harts(files: list[Input], format: str | None) -> list[Input]:
    """A run that has a commit log for each hart takes the place of its first file."""
    logs = [
        file for file in files if isinstance(file, str) and format_of(file, format) == "commits"
    ]
    if len(logs) < 2:
        return files
    from mmsat.formats.commits.joining import runs

    run_of: dict[Input, tuple[str, ...]] = {file: run for run in runs(logs) for file in run}
    return [run_of.get(file, file) for file in files if file == run_of.get(file, [file])[0]]


def walk(directory: str, above: frozenset[str]) -> Iterator[str | InputError]:
    """Follows links, but not in a circle. Leaves out hidden names, as a shell's `*` does."""
    real = os.path.realpath(directory)
    if real in above:
        return
    try:
        with os.scandir(directory) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        yield InputError(f"can't be read: {error.strerror}", directory)
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        if entry.is_dir():
            yield from walk(entry.path, above | {real})
        else:
            yield entry.path


def has_trace_extension(file: str) -> bool:
    return file.lower().removesuffix(".gz").endswith(tuple(EXTENSIONS))

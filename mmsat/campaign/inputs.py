"""Finds the files that a campaign's paths stand for."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mmsat.errors import InputError
from mmsat.formats import EXTENSIONS

PathLike = str | os.PathLike[str]


class Inputs(NamedTuple):
    """The files to read in order, with an error in place of a directory that gave none.

    Attributes:
        skipped: the files in directories that have no trace format's extension.
    """

    files: list[str | InputError]
    skipped: list[str]

    def name(self, source: int) -> str:
        file = self.files[source]
        return file if isinstance(file, str) else str(file.file)


def find_inputs(paths: Iterable[PathLike]) -> Inputs:
    inputs = Inputs([], [])
    for path in (os.fspath(each) for each in paths):
        if path == "-" or not os.path.isdir(path):
            inputs.files.append(path)
            continue
        before = len(inputs.files)
        for file in _walk(path, frozenset()):
            if isinstance(file, InputError) or has_trace_extension(file):
                inputs.files.append(file)
            else:
                inputs.skipped.append(file)
        if len(inputs.files) == before:
            reason = f"found no trace here, expected names that end in {', '.join(EXTENSIONS)}"
            inputs.files.append(InputError(reason, path))
    return inputs


def _walk(directory: str, above: frozenset[str]) -> Iterator[str | InputError]:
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
            yield from _walk(entry.path, above | {real})
        else:
            yield entry.path


def has_trace_extension(file: str) -> bool:
    return file.lower().removesuffix(".gz").endswith(tuple(EXTENSIONS))

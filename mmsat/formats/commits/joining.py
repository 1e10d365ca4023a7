"""Finds the commit logs that are one run, with a file for each hart."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mmsat.errors import InputError
from mmsat.formats.files import chunks, size_of
from mmsat.formats.source import Source

_HART = re.compile(rb"\bcore[ \t]*([0-9]{1,10})[ \t]*:")


def runs(files: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """The files that each hold one hart are a run, or else one for each directory.

    Alone, such a file would be inconsistent as soon as it read what another hart wrote. Files that
    all have the same hart are separate runs. Raises `InputError` if that leaves a doubt.
    """
    harts = {file: hart for file in files if (hart := _only_hart(file)) is not None}
    directories = defaultdict(list)
    distinct = len(set(harts.values())) == len(harts)
    for file in harts:
        directories["" if distinct else os.path.dirname(file)].append(file)
    for directory, group in directories.items():
        count = len({harts[file] for file in group})
        if 1 < count < len(group):
            reason = "found files for several harts, and two for the same hart"
            raise InputError(f"{reason}, expected a directory for each run", directory or ".")
        if count > 1:
            yield tuple(group)


def _only_hart(file: str) -> int | None:
    """A pipe can be read only once, and a fault is for the reader to report."""
    source, harts = Source(chunks(file), file), set[int]()
    try:
        while size_of(file) and len(harts) < 2 and (block := source.next_block(1)):
            first = _HART.search(block)
            alone = first is not None and block.count(first[0]) == block.count(b"core")
            harts |= {int(first[1])} if first and alone else set(map(int, _HART.findall(block)))
    except InputError:
        pass
    return harts.pop() if len(harts) == 1 else None

"""Reads the histograms of a log of litmus7, or the states in one of herd7."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from mmsat.errors import InputError
from mmsat.formats.source import Source, quote

_TITLE = re.compile(r"Test\s+(\S+)(?:\s+[A-Z]\w+)?")
_HEADING = re.compile(r"Histogram\s*\(\s*(\d{1,9})\s+states?\s*\)|States\s+(\d{1,9})")
_ENTRY = re.compile(r"(?:(\d{1,30})\s*[:*]>|(?=.*;$))(.*)")


class Entry(NamedTuple):
    """One line of a histogram. herd7's own logs have no `times`."""

    file: str
    line: int
    times: int | None
    text: str


Log = dict[str, list[Entry]]
"""By the name of a test."""


def read_log(chunks: Iterable[bytes], file: str) -> Log:
    """Only titles and histograms are read. A test may be there several times."""
    log: Log = {}
    name, missing, number, start = None, 0, 1, 0
    width: dict[int, int] = {}  # of the states, by the line where their histogram starts
    for number, padded in Source(chunks, file).lines():
        if not (line := padded.strip()):
            continue
        entry = _ENTRY.fullmatch(line)
        if missing and name:
            if not entry:
                reason = (
                    f"found {quote(line)}, expected {missing:,} more of the states of {quote(name)}"
                )
                raise InputError(reason, file, number)
            if entry[2].count("=") != width.setdefault(start, entry[2].count("=")):
                reason = "found other registers or locations than the first state has"
                raise InputError(reason, file, number)
            log[name].append(Entry(file, number, int(entry[1]) if entry[1] else None, entry[2]))
            name, missing = name if missing > 1 else None, missing - 1
        elif title := _TITLE.fullmatch(line):
            name = title[1]
        elif name and (heading := _HEADING.fullmatch(line)):
            missing, start = int(heading[1] or heading[2]), number
            log.setdefault(name, [])
        elif entry and entry[1]:
            raise InputError("found a state that no histogram's heading counts", file, number)
    if missing:
        raise InputError(f"found the end, expected {missing:,} more states", file, number)
    if not log:
        raise InputError("found no histogram, expected a log of litmus7", file, number)
    return log

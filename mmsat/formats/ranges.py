"""The addresses that `--ignore` leaves out."""

import re
from collections.abc import Iterable

from mmsat.errors import InputError

Ignore = str | range | Iterable[str | range]
"""Each a `range` of addresses, or as `--ignore` spells it: `FIRST-LAST` or `FIRST+SIZE`."""

_NUMBER = r"\s*(0x[0-9a-f]{1,17}|0|[1-9][0-9]{0,19})\s*"
_EXPECTED = "expected addresses as FIRST-LAST or FIRST+SIZE, such as 0x2000000+0x10000"


def address_ranges(ignore: Ignore) -> list[range]:
    """In order, and disjoint."""
    merged: list[range] = []
    given = [ignore] if isinstance(ignore, str | range) else ignore
    for each in sorted(map(_checked, given), key=lambda each: each.start):
        if merged and each.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, each.stop))
        else:
            merged.append(each)
    return merged


def _checked(given: object) -> range:
    found = given
    if isinstance(given, str) and (match := re.fullmatch(f"(?i){_NUMBER}([-+]){_NUMBER}", given)):
        first, other = int(match[1], 0), int(match[3], 0)
        found = range(first, first + other if match[2] == "+" else other + 1)
    if isinstance(found, range) and found.step == 1 and 0 <= found.start < found.stop <= 2**64:
        return found
    raise InputError(f"found the range {given!r:.60} to ignore, {_EXPECTED}")

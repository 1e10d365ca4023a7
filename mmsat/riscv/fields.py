"""The immediates that an instruction's bits hold, in the manual's notation."""

from functools import cache


def gather(word: int, layout: str) -> int:
    """`12=5 6=4:2|7:6` says that bit 12 is bit 5, and those from 6 down are bits 4:2, then 7:6."""
    value = 0
    for start, mask, low in _runs(layout):
        value |= (word >> start & mask) << low
    return value


def signed(value: int, bits: int) -> int:
    return value - (value >> bits - 1 << bits)


@cache
def _runs(layout: str) -> list[tuple[int, int, int]]:
    runs = []
    for field in layout.split():
        top, _, parts = field.partition("=")
        start = int(top) + 1
        for part in parts.split("|"):
            bits = [int(each) for each in part.split(":")]
            length = bits[0] - bits[-1] + 1
            start -= length
            runs.append((start, (1 << length) - 1, bits[-1]))
    return runs

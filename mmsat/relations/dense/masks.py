"""Sets of nodes as the bits of an integer."""

from collections.abc import Iterable, Iterator, Mapping, Sequence


def mask_of(nodes: Iterable[int]) -> int:
    return sum(1 << node for node in nodes)


def lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def highest(mask: int) -> int:
    return mask.bit_length() - 1


def bits(mask: int) -> Iterator[int]:
    while mask:
        bit = mask & -mask
        yield bit.bit_length() - 1
        mask ^= bit


def cover(closed: Mapping[int, int] | Sequence[int], node: int) -> Iterator[int]:
    """A few successors of `node` in transitive rows. Those of all nodes have the same closure."""
    pending = closed[node]
    on_cycle = pending >> node & 1
    while pending:
        step = lowest(pending)
        yield step
        pending &= ~(1 << step if on_cycle else 1 << step | closed[step])

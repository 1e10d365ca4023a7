"""Where the locations of a trace with sized accesses lie in memory."""

from collections.abc import Mapping, MutableSequence
from typing import NamedTuple


class Layout(NamedTuple):
    """Memory in atoms: aligned runs of 1, 2, 4 or 8 bytes that no access covers only in part.

    Attributes:
        address, size: by location. The size is in bytes, and 0 for a cell, which has no address.
        misaligned: the size of each misaligned access, by its line and its address.
        hexadecimal: how to show an address.
    """

    address: MutableSequence[int]
    size: MutableSequence[int]
    misaligned: Mapping[tuple[int, int], int]
    hexadecimal: bool

    def name(self, address: int, size: int = 0) -> str:
        """As in `M16[0x12]`."""
        return f"M{8 * size or ''}[{hex(address) if self.hexadecimal else address}]"

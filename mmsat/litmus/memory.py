"""Gives each named location an address, so that a pointer is a number like any other."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from mmsat.litmus.terms import signed, unsigned

LOCATION_BYTES = 8

# Far from the numbers that tests compute with, and low enough to pass through 32 bits.
_BASE = 0x5EB7_0000
_STRIDE = 1 << 16  # so that no offset in an instruction leads from one location to the next


class Cell(NamedTuple):
    """Some bytes of a named location."""

    name: str
    offset: int
    size: int

    @property
    def is_misaligned(self) -> bool:
        return bool(self.offset and self.offset % self.size)


class Memory:
    def __init__(self) -> None:
        self.addresses: dict[str, int] = {}
        self._names: dict[int, str] = {}

    def address(self, name: str) -> int:
        address = self.addresses.setdefault(name, _BASE + _STRIDE * len(self.addresses))
        self._names[address] = name
        return address

    def find(self, address: int) -> tuple[str, int] | None:
        """The location that `address` is in or just after, and the offset."""
        name = self._names.get(address - address % _STRIDE)
        return None if name is None else (name, address % _STRIDE)

    def are_plain(self, values: Sequence[Any]) -> bool:
        """Whether they are shown as they are, whatever their types."""
        return not values or (min(values) >= 0 and max(values) < _BASE)

    def shown(self, value: int, bits: int, sign: bool) -> int | str:
        """As a state has it: a number of that type, or a pointer such as `x` or `x+4`."""
        if found := self.find(value):
            name, offset = found
            return f"{name}+{offset}" if offset else name
        return signed(value, bits) if sign else unsigned(value, bits)

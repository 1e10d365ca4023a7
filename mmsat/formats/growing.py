"""Buffers with room for more; the added room is zero and takes no memory until used."""

import array as arrays
from collections.abc import Sequence

from mmsat import buffers
from mmsat.buffers import Bytes, Ints, Longs, Stack


def more_octets(array: Bytes, used: int, capacity: int) -> Bytes:
    larger = buffers.octets(capacity)
    for index in range(used):
        larger[index] = array[index]
    return larger


def more_ints(array: Ints, used: int, capacity: int) -> Ints:
    larger = buffers.ints(capacity, 0)
    for index in range(used):
        larger[index] = array[index]
    return larger


def more_longs(array: Longs, used: int, capacity: int) -> Longs:
    larger = buffers.longs(capacity)
    for index in range(used):
        larger[index] = array[index]
    return larger


def extend(stack: Stack, size: int, fill: int) -> int:
    while stack.size < size:
        stack.push(fill)
    return 0


def copy_stack(stack: Stack) -> Stack:
    twin = Stack(stack.size)
    for index in range(stack.size):
        twin.push(stack.items[index])
    return twin


def plain_data(buffer: buffers.Buffer, code: str) -> Sequence[int]:
    """A copy that pickles."""
    items = arrays.array(code)
    if len(buffer):
        items.frombytes(memoryview(buffer).cast("B"))
    return items


class Rows:
    """A growing array of 64-bit integers."""

    def __init__(self) -> None:
        self.items = buffers.longs(0)
        self.size = 0

    def push(self, item: int) -> int:
        if self.size == len(self.items):
            self.items = more_longs(self.items, self.size, 4 * self.size + 64)
        self.items[self.size] = item
        self.size += 1
        return 0

    def copy(self) -> "Rows":
        twin = Rows()
        twin.items, twin.size = more_longs(self.items, self.size, self.size), self.size
        return twin

    def data(self) -> Sequence[int]:
        return plain_data(self.items[: self.size], "q")

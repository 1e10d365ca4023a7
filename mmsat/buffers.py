"""Flat integer arrays for the compiled loops, cheap at a dozen events and at ten million.

They are plain buffers: `numpy.asarray(buffer)` views one without a copy. NumPy itself stays out
of the checking path, because importing it costs a fifth of a million-event check.
"""

import mmap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, Protocol, overload

_SLAB_ITEMS = 1 << 14
_SMALL_ITEMS = 1 << 10
_HUGE_PAGE = 1 << 21


class Buffer(Protocol):
    """A contiguous array of integers."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[int]: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...
    @overload
    def __getitem__(self, index: int, /) -> int: ...
    @overload
    def __getitem__(self, index: slice, /) -> "Buffer": ...


Bytes = Buffer  # unsigned char[::1]
Ints = Buffer  # int[::1]
Longs = Buffer  # long long[::1]


def _zeros(count: int, code: Any, width: int) -> Any:
    size = count * width
    if size < _HUGE_PAGE // 2 or not hasattr(mmap, "MADV_HUGEPAGE"):
        return memoryview(bytearray(size)).cast(code)
    # Faulting in small pages would take longer than most passes over the array.
    try:
        pages = mmap.mmap(-1, (size + _HUGE_PAGE - 1) & -_HUGE_PAGE, flags=mmap.MAP_PRIVATE)
    except OSError as error:
        raise MemoryError from error
    with suppress(OSError):  # kernels built without huge pages refuse the advice
        pages.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(pages)[:size].cast(code)


class _Slabs:
    """Zeroed blocks that small arrays are cut from; a block is freed with its last array."""

    def __init__(self) -> None:
        self.bytes_used = self.ints_used = self.longs_used = _SLAB_ITEMS
        self.bytes: Bytes = _zeros(0, "B", 1)
        self.ints: Ints = _zeros(0, "i", 4)
        self.longs: Longs = _zeros(0, "q", 8)


_slabs = _Slabs()


def octets(count: int) -> Bytes:
    """`count` unsigned bytes, all zero."""
    if count > _SMALL_ITEMS:
        fresh: Bytes = _zeros(count, "B", 1)
        return fresh
    if _slabs.bytes_used + count >= _SLAB_ITEMS:
        _slabs.bytes = _zeros(_SLAB_ITEMS, "B", 1)
        _slabs.bytes_used = 0
    _slabs.bytes_used += count
    return _slabs.bytes[_slabs.bytes_used - count : _slabs.bytes_used]


def longs(count: int) -> Longs:
    """`count` 64-bit integers, all zero."""
    if count > _SMALL_ITEMS:
        fresh: Longs = _zeros(count, "q", 8)
        return fresh
    if _slabs.longs_used + count >= _SLAB_ITEMS:
        _slabs.longs = _zeros(_SLAB_ITEMS, "q", 8)
        _slabs.longs_used = 0
    _slabs.longs_used += count
    return _slabs.longs[_slabs.longs_used - count : _slabs.longs_used]


def ints(count: int, fill: int) -> Ints:
    """`count` 32-bit integers. With a fill of 0, a large array takes memory only where used."""
    if count > _SMALL_ITEMS:
        fresh: Ints = _zeros(count, "i", 4)
        if fill:
            refill(fresh, fill)
        return fresh
    if _slabs.ints_used + count >= _SLAB_ITEMS:
        _slabs.ints = _zeros(_SLAB_ITEMS, "i", 4)
        _slabs.ints_used = 0
    start = _slabs.ints_used
    _slabs.ints_used += count
    if fill:
        for index in range(start, start + count):
            _slabs.ints[index] = fill
    return _slabs.ints[start : start + count]


def refill(array: Ints, fill: int) -> None:
    for index in range(len(array)):
        array[index] = fill


def clear(array: Bytes) -> None:
    for index in range(len(array)):
        array[index] = 0


def load(array: Bytes, data: bytes) -> int:
    """Copy `data` to the start of `array`, where code without the GIL can read it."""
    for index in range(len(data)):
        array[index] = data[index]
    return 0


def copy(array: Ints) -> Ints:
    twin = ints(len(array), 0)
    for index in range(len(array)):
        twin[index] = array[index]
    return twin


def gather(column: Ints, indices: Ints) -> Ints:
    entries = ints(len(indices), 0)
    for at in range(len(indices)):
        entries[at] = column[indices[at]]
    return entries


def ints_of(values: Sequence[int]) -> Ints:
    array = ints(len(values), 0)
    for index, value in enumerate(values):
        array[index] = value
    return array


def to_list(array: Any) -> list[int]:
    """The items of any buffer, many times faster than iterating over it."""
    return memoryview(array).tolist()


class Stack:
    """A growing array of 32-bit integers; `items[:size]` are in use."""

    def __init__(self, capacity: int) -> None:
        self.items = ints(max(capacity, 4), 0)
        self.size = 0

    def push(self, value: int) -> int:
        """Append `value` and return its index."""
        if self.size == len(self.items):
            self.grow()
        self.items[self.size] = value
        self.size += 1
        return self.size - 1

    def pop(self) -> int:
        self.size -= 1
        return self.items[self.size]

    def used(self) -> Ints:
        return self.items[: self.size]

    def grow(self) -> int:
        if self.size >= 1 << 30:
            raise MemoryError("an array outgrew 32-bit indices")
        larger = ints(2 * self.size, 0)
        for index in range(self.size):
            larger[index] = self.items[index]
        self.items = larger
        return 0

"""A hash table that numbers addresses and words from 0, without making Python objects."""

import os

from mmsat import buffers
from mmsat.formats import bits, growing
from mmsat.trace.wording import ValueNames

_ALL_BITS = 2**64 - 1
_SMALL = 256
_GOLDEN = 0x9E3779B97F4A7C15
# Unknown to whoever wrote the input, so that no file can be made to collide. No result shows it.
_SEED = int.from_bytes(os.urandom(8))


def _mix(key: int) -> int:
    key = ((key ^ _SEED) * _GOLDEN) & _ALL_BITS
    return ((key ^ key >> 32) * _GOLDEN) & _ALL_BITS


def _digest(text: bytes, start: int, end: int) -> int:
    digest = group = 0
    for at in range(start, end):
        group = group << 8 | text[at]
        if (at - start) & 7 == 7:
            digest = _mix(digest ^ group)
            digest ^= digest >> 32
            group = 0
    return bits.as_signed(digest ^ group)


class Numbering:
    """Gives each distinct number or word the next index; a new one gets the old `size`.

    Entry `i` has `keys[i]`, which is the number or the word's hash, and the word
    `letters[ends[i]:ends[i + 1]]`, which is empty for a number. A slot holds an entry plus one.
    `small` is a slot for each small number, which spares most lines a search.
    """

    def __init__(self) -> None:
        self.size = 0
        self.keys = buffers.longs(8)
        self.ends = buffers.longs(9)
        self.letters = buffers.octets(32)
        self.slots = buffers.ints(32, 0)
        self.small = buffers.ints(_SMALL, 0)
        self.shift = 64 - 5

    def of_number(self, number: int) -> int:
        small = 0 <= number < _SMALL
        if small and self.small[number]:
            return self.small[number] - 1
        index = self.find_number(number)
        if index < 0:
            index = self._add(number, 0)
        if small:
            self.small[number] = index + 1
        return index

    def find_number(self, number: int) -> int:
        """The index of `number`, or -1 if it has none."""
        slot = _mix(number & _ALL_BITS) >> self.shift
        while self.slots[slot]:
            index = self.slots[slot] - 1
            if self.keys[index] == number and self.is_number(index):
                return index
            slot = (slot + 1) & (len(self.slots) - 1)
        return -1

    def of_word(self, text: bytes, start: int, end: int) -> int:
        """The index of the word `text[start:end]`, which is not empty."""
        index = self.find_word(text, start, end)
        if index >= 0:
            return index
        used = self.ends[self.size]
        if used + end - start > len(self.letters):
            self.letters = growing.more_octets(self.letters, used, 4 * (used + end - start))
        for at in range(start, end):
            self.letters[used + at - start] = text[at]
        return self._add(_digest(text, start, end), end - start)

    def find_word(self, text: bytes, start: int, end: int) -> int:
        """The index of the word `text[start:end]`, or -1 if it has none."""
        key = _digest(text, start, end)
        slot = _mix(key & _ALL_BITS) >> self.shift
        while self.slots[slot]:
            index = self.slots[slot] - 1
            if self.keys[index] == key and self._spells(index, text, start, end):
                return index
            slot = (slot + 1) & (len(self.slots) - 1)
        return -1

    def copy(self) -> "Numbering":
        twin = Numbering()
        twin.size, twin.shift = self.size, self.shift
        twin.keys = growing.more_longs(self.keys, self.size, len(self.keys))
        twin.ends = growing.more_longs(self.ends, self.size + 1, len(self.ends))
        twin.letters = growing.more_octets(self.letters, self.ends[self.size], len(self.letters))
        twin.slots = buffers.copy(self.slots)
        return twin

    def is_number(self, index: int) -> bool:
        return self.ends[index] == self.ends[index + 1]

    def word(self, index: int) -> str:
        return bytes(self.letters[self.ends[index] : self.ends[index + 1]]).decode()

    def words(self, first: int) -> ValueNames:
        """The words as plain data, numbered from `first`."""
        ends = growing.plain_data(self.ends[: self.size + 1], "q")
        return ValueNames(first, bytes(self.letters[: self.ends[self.size]]), ends)

    def _spells(self, index: int, text: bytes, start: int, end: int) -> bool:
        first = self.ends[index]
        if self.ends[index + 1] - first != end - start:
            return False
        at = start
        while at < end and self.letters[first + at - start] == text[at]:
            at += 1
        return at == end

    def _add(self, key: int, length: int) -> int:
        index = self.size
        if index == len(self.keys):
            self._grow()
        self.keys[index] = key
        self.ends[index + 1] = self.ends[index] + length
        self._place(index)
        self.size += 1
        return index

    def _place(self, index: int) -> None:
        slot = _mix(self.keys[index] & _ALL_BITS) >> self.shift
        while self.slots[slot]:
            slot = (slot + 1) & (len(self.slots) - 1)
        self.slots[slot] = index + 1

    def _grow(self) -> int:
        self.keys = growing.more_longs(self.keys, self.size, 2 * self.size)
        self.ends = growing.more_longs(self.ends, self.size + 1, 2 * self.size + 1)
        self.slots = buffers.ints(2 * len(self.slots), 0)
        self.shift -= 1
        for index in range(self.size):
            self._place(index)
        return 0

"""Divides the memory that a draft's sized accesses touch into atoms."""

from array import array

from mmsat import buffers
from mmsat.buffers import Bytes, Stack
from mmsat.formats.draft import Draft
from mmsat.formats.limits import MAX_LOCATIONS, too_many
from mmsat.formats.numbering import Numbering
from mmsat.kinds import NONE
from mmsat.trace.layout import Layout

_ALL_BITS = 2**64 - 1


class Memory:
    """Is told each access by `cover`, and then `divide` makes the trace's locations.

    A place is a location of the draft. Memory is kept in aligned words of 8 bytes.

    Attributes:
        address: by place. A name with several widths gets a word that no address uses.
        covered, cuts: by word, a bit for each byte that is used, and for each that starts an atom.
        atom_at: by word and byte, the atom that starts there.
        first: by place, the location that it starts with.
        names, layout: of the trace's locations: cells, and atoms in the order of a word's bytes.
    """

    def __init__(self, draft: Draft, widest: Bytes) -> None:
        self.draft = draft
        self.widest = widest
        self.words = Numbering()
        self.covered, self.cuts = Stack(0), Stack(0)
        self.address = buffers.longs(len(widest))
        self.seen = buffers.ints(len(widest), 0)
        self.first = buffers.ints(len(widest), NONE)
        self.atom_at = self.size = buffers.ints(0, 0)
        self.names: list[str] = []
        self.misaligned: dict[tuple[int, int], int] = {}
        self.layout = Layout(array("Q"), array("B"), self.misaligned, self.draft.respelled)
        self.word_names: dict[int, str] = {}
        self._find_addresses()

    def cover(self, place: int, size: int, bytewise: bool) -> int:
        shape = size << 5 if bytewise else size
        if self.seen[place] & shape:
            return 0
        self.seen[place] |= shape
        word = NONE
        for offset in range(size):
            address = (self.address[place] + offset) & _ALL_BITS
            if word == NONE or not address & 7:
                word = self.words.of_number(address >> 3)
                if word == self.cuts.size:
                    self.cuts.push(0)
                    self.covered.push(0)
            bit = 1 << (address & 7)
            self.covered.items[word] |= bit
            self.cuts.items[word] |= bit if bytewise or not offset else 0
            self.cuts.items[word] |= bit << 1 if offset == size - 1 else 0
        return 0

    def is_misaligned(self, place: int, size: int) -> bool:
        return self.address[place] & (size - 1) != 0

    def divide(self) -> int:
        self.atom_at = buffers.ints(8 * self.words.size, NONE)
        sizes = Stack(len(self.widest))
        for word in range(self.words.size):
            byte = 0
            while byte < 8:
                size = _atom_size(self.cuts.items[word], byte)
                if self.covered.items[word] >> byte & 1:
                    self.atom_at[8 * word + byte] = sizes.push(size)
                    self._add_atom((self.words.keys[word] << 3 | byte) & _ALL_BITS, size)
                byte += size
        for place in range(len(self.widest)):
            if self.widest[place]:
                self.first[place] = self._atom(self.address[place] & _ALL_BITS)
            else:
                self.first[place] = sizes.push(0)
                self._add(self.draft.locations[place], 0, 0)
        self.size = sizes.used()
        return 0

    def location(self, place: int, offset: int, before: int) -> int:
        """The atom that starts `offset` bytes into `place`, after the atom `before`."""
        if not offset:
            return self.first[place]
        address = (self.address[place] + offset) & _ALL_BITS
        return before + 1 if address & 7 else self._atom(address)

    def overlaps(self, cell: int) -> bool:
        if not self.draft.location_numbers.is_number(cell):
            return False
        address = self.address[cell] & _ALL_BITS
        word = self.words.find_number(address >> 3)
        return word != NONE and self.covered.items[word] >> (address & 7) & 1 != 0

    def _find_addresses(self) -> int:
        numbers = self.draft.location_numbers
        spare = 0
        for place in range(len(self.widest)):
            self.address[place] = numbers.keys[place]
            if self.widest[place] and not numbers.is_number(place):
                spare -= 8
                while self._is_near_an_address(spare):
                    spare -= 8
                self.address[place] = spare
                self.word_names[spare & _ALL_BITS] = self.draft.locations[place]
        return 0

    def _is_near_an_address(self, word: int) -> bool:
        offset = -15
        while offset < 8 and self.draft.location_numbers.find_number(word + offset) == NONE:
            offset += 1
        return offset < 8

    def _atom(self, address: int) -> int:
        return self.atom_at[8 * self.words.find_number(address >> 3) + (address & 7)]

    def _add_atom(self, address: int, size: int) -> int:
        name = self.word_names.get(address >> 3 << 3) if self.word_names else None
        if name is None:
            return self._add(self.layout.name(address, size), address, size)
        return self._add(f"{name}.byte{address & 7}", address, size)

    def _add(self, name: str, address: int, size: int) -> int:
        if len(self.names) >= MAX_LOCATIONS:
            raise too_many("locations", MAX_LOCATIONS, self.draft.file, self.draft.at_line)
        self.names.append(name)
        self.layout.address.append(address)
        self.layout.size.append(size)
        return 0


def _atom_size(cuts: int, byte: int) -> int:
    """The longest aligned run from `byte` on that has no cut within it."""
    size = 8
    while byte & (size - 1) or cuts >> (byte + 1) & ((1 << (size - 1)) - 1):
        size >>= 1
    return size

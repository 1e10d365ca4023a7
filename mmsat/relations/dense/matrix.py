"""A relation on a few thousand nodes at most: a row of bits for each, 64 to a word."""

from collections.abc import Sequence

from mmsat import buffers
from mmsat.kinds import NONE

_ALL = 2**64 - 1
# Times a power of two, this number has a different six bits on top for each of the 64.
_DE_BRUIJN = 0x03F79D71B4CB0A89
_UNSEEN, _CLOSED, _EXPANDED = range(3)  # the rows of marks that `close` keeps

_bit, _place = buffers.longs(64), buffers.ints(64, 0)


def _fill_tables() -> None:
    for place in range(64):
        # Words are signed, so the last bit is a negative number.
        _bit[place] = (2 if place < 63 else -2) * _bit[place - 1] if place else 1
        _place[(_DE_BRUIJN << place & _ALL) >> 58] = place


_fill_tables()


def _lowest(word: int) -> int:
    return _place[((word & (~word + 1)) * _DE_BRUIJN & _ALL) >> 58]


def empty(size: int) -> "Matrix":
    """No pairs, on the nodes from 0 to `size - 1`."""
    return _blank(size, size)


def _blank(size: int, rows: int) -> "Matrix":
    matrix = Matrix.__new__(Matrix)
    matrix.size = size
    matrix.width = (size + 63) >> 6
    matrix.words = buffers.longs(rows * matrix.width)
    return matrix


def from_rows(rows: Sequence[int]) -> "Matrix":
    """From the mask of each node's successors."""
    matrix = empty(len(rows))
    for node in range(matrix.size):
        matrix.set_row(node, rows[node])
    return matrix


class Matrix:
    """Nodes are trusted to be in range. Only its maker changes a matrix, before it hands it on."""

    size: int
    width: int
    words: buffers.Longs

    def has(self, before: int, after: int) -> bool:
        return self.words[before * self.width + (after >> 6)] & _bit[after & 63] != 0

    def next_in_row(self, node: int, start: int) -> int:
        """The first successor of `node` from `start` on, or `NONE`."""
        return self.next_in_both(node, self, node, start)

    def next_in_both(self, node: int, other: "Matrix", row: int, start: int) -> int:
        """The first of those that is also a successor of `row` in `other`."""
        wanted = -_bit[start & 63] if start & 63 < 63 else _bit[63]
        for index in range(start >> 6, self.width):
            word = self.words[node * self.width + index] & other.words[row * self.width + index]
            if word & wanted:
                return 64 * index + _lowest(word & wanted)
            wanted = -1
        return NONE

    def row(self, node: int) -> int:
        """The successors of `node`, as a mask."""
        if self.width == 1:
            return self.words[node] & _ALL
        octets = bytearray(8 * self.width)
        for index in range(self.width):
            word = self.words[node * self.width + index]
            for place in range(8 if word else 0):
                octets[8 * index + place] = word >> 8 * place & 255
        return int.from_bytes(octets, "little")

    def rows(self) -> list[int]:
        return [self.row(node) for node in range(self.size)]

    def leading_to(self, mask: int) -> int:
        """The nodes that have a successor in `mask`."""
        starts, ends = _blank(self.size, 1), _blank(self.size, 1)
        ends.set_row(0, mask)
        for node in range(self.size):
            if self.next_in_both(node, ends, 0, 0) != NONE:
                starts.add(0, node)
        return starts.row(0)

    def is_empty(self) -> bool:
        index = len(self.words)
        while index and not self.words[index - 1]:
            index -= 1
        return index == 0

    def is_irreflexive(self) -> bool:
        node = self.size
        while node and not self.has(node - 1, node - 1):
            node -= 1
        return node == 0

    def equals(self, other: "Matrix") -> bool:
        index = len(self.words)
        while index and self.words[index - 1] == other.words[index - 1]:
            index -= 1
        return index == 0

    def copy(self) -> "Matrix":
        return self.union(self)

    def union(self, other: "Matrix") -> "Matrix":
        result = empty(self.size)
        for index in range(len(self.words)):
            result.words[index] = self.words[index] | other.words[index]
        return result

    def intersection(self, other: "Matrix") -> "Matrix":
        result = empty(self.size)
        for index in range(len(self.words)):
            result.words[index] = self.words[index] & other.words[index]
        return result

    def difference(self, other: "Matrix") -> "Matrix":
        result = empty(self.size)
        for index in range(len(self.words)):
            result.words[index] = self.words[index] & ~other.words[index]
        return result

    def then(self, other: "Matrix") -> "Matrix":
        """`self ; other`."""
        result, width = empty(self.size), self.width
        for node in range(self.size):
            for index in range(width):
                word = self.words[node * width + index]
                while word:
                    place = _lowest(word)
                    word ^= _bit[place]
                    result.add_row(node, other, 64 * index + place)
        return result

    def ending_in(self, members: "Matrix") -> "Matrix":
        """`self ; members` for a set, which is far quicker."""
        result, width = empty(self.size), self.width
        for index in range(width):
            kept = members._diagonal(index)
            for node in range(self.size):
                result.words[node * width + index] = self.words[node * width + index] & kept
        return result

    def times(self, members: "Matrix") -> "Matrix":
        """The product of two sets."""
        result, width = empty(self.size), self.width
        for index in range(width):
            kept = members._diagonal(index)
            for node in range(self.size):
                if self.has(node, node):
                    result.words[node * width + index] = kept
        return result

    def inverse(self) -> "Matrix":
        result, width = empty(self.size), self.width
        for node in range(self.size):
            for index in range(width):
                word = self.words[node * width + index]
                while word:
                    place = _lowest(word)
                    word ^= _bit[place]
                    result.add(64 * index + place, node)
        return result

    def domain(self) -> "Matrix":
        result = empty(self.size)
        for node in range(self.size):
            if self.next_in_row(node, 0) != NONE:
                result.add(node, node)
        return result

    def closure(self) -> "Matrix":
        result = self.copy()
        result.close(-1)
        return result

    # The rest is for the maker.

    def add(self, before: int, after: int) -> None:
        self.words[before * self.width + (after >> 6)] |= _bit[after & 63]

    def remove(self, before: int, after: int) -> None:
        self.words[before * self.width + (after >> 6)] &= ~_bit[after & 63]

    def add_row(self, node: int, other: "Matrix", row: int) -> None:
        for index in range(self.width):
            self.words[node * self.width + index] |= other.words[row * self.width + index]

    def clear_row(self, node: int) -> None:
        for index in range(self.width):
            self.words[node * self.width + index] = 0

    def set_row(self, node: int, mask: int) -> None:
        octets = mask.to_bytes(8 * self.width + 1, "little", signed=True)
        for index in range(self.width):
            word = octets[8 * index + 7]
            word -= 256 if word > 127 else 0
            for place in range(6, -1, -1):
                word = 256 * word + octets[8 * index + place]
            self.words[node * self.width + index] = word

    def close(self, among: int) -> buffers.Ints:
        """Make the rows of the nodes in the mask `among` transitive. None may lead out of it.

        Returns those nodes in postorder. A row is closed after its successors', so on an acyclic
        graph one successor's row spares it all the others that this holds.
        """
        marks = _blank(self.size, 3)
        marks.set_row(_UNSEEN, among)
        stack, finished = buffers.ints(self.size, 0), buffers.ints(self.size, 0)
        depth = count = 0
        while True:
            if depth:
                node = self.next_in_both(stack[depth - 1], marks, _UNSEEN, 0)
            else:
                node = marks.next_in_row(_UNSEEN, 0)
            if 0 <= node < self.size:
                marks.remove(_UNSEEN, node)
                stack[depth] = node
                depth += 1
            elif depth:
                depth -= 1
                self._close_row(stack[depth], marks)
                finished[count] = stack[depth]
                count += 1
            else:
                return finished[:count]

    def _close_row(self, node: int, marks: "Matrix") -> None:
        marks.clear_row(_EXPANDED)
        width, index = self.width, 0
        while index < width:
            pending = self.words[node * width + index] & ~marks.words[_EXPANDED * width + index]
            if not pending:
                index += 1
                continue
            step = 64 * index + _lowest(pending)
            self.add_row(node, self, step)
            marks.add(_EXPANDED, step)
            if marks.has(_CLOSED, step):
                marks.add_row(_EXPANDED, self, step)
            else:  # only a cycle leads to a row that is still open, and it may lead further back
                index = 0
        marks.add(_CLOSED, node)

    def _diagonal(self, index: int) -> int:
        """One word of a set's mask."""
        word = 0
        for node in range(64 * index, min(64 * index + 64, self.size)):
            word |= self.words[node * self.width + index]
        return word

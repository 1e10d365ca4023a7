"""Relations as matrices of bits, and the operations on them."""

from mmsat import buffers
from mmsat.kinds import NONE

_ONE = 1

# The 64 powers of two all leave different remainders when divided by 67.
_exponents = buffers.ints(67, 0)
for _exponent in range(64):
    _exponents[(_ONE << _exponent) % 67] = _exponent


class Matrices:
    """`count` relations on `size` events, known by number. A row has one event's successors.

    An operation overwrites the matrix `into`, which is never one of its operands.
    """

    def __init__(self, count: int, size: int) -> None:
        self.size = size
        self.width = (size + 63) // 64  # words in a row
        self.area = size * self.width
        self.words = memoryview(buffers.longs(count * self.area + 1)).cast("B").cast("Q")

    def has(self, matrix: int, first: int, second: int) -> bool:
        return self.words[self._row(matrix, first) + second // 64] >> second % 64 & 1 != 0

    def add(self, matrix: int, first: int, second: int) -> None:
        self.words[self._row(matrix, first) + second // 64] |= _ONE << second % 64

    def successor(self, matrix: int, event: int, start: int) -> int:
        """The least one from `start` on, or `NONE`."""
        row, skipped = self._row(matrix, event), start % 64
        for column in range(start // 64, self.width):
            word = self.words[row + column] >> skipped << skipped
            if word:
                return 64 * column + _exponents[(word & ~(word - 1)) % 67]
            skipped = 0
        return NONE

    def first_pair(self, matrix: int) -> tuple[int, int] | None:
        for event in range(self.size):
            if self.successor(matrix, event, 0) != NONE:
                return event, self.successor(matrix, event, 0)
        return None

    def clear(self, into: int) -> None:
        for at in range(self.area):
            self.words[into * self.area + at] = 0

    def absorb(self, matrix: int, other: int) -> bool:
        """Add the pairs of `other`, and tell whether any was new."""
        a, b, news = self._row(matrix, 0), self._row(other, 0), 0
        for at in range(self.area):
            news |= self.words[b + at] & ~self.words[a + at]
            self.words[a + at] |= self.words[b + at]
        return news != 0

    def unite(self, into: int, left: int, right: int) -> None:
        result, a, b = self._row(into, 0), self._row(left, 0), self._row(right, 0)
        for at in range(self.area):
            self.words[result + at] = self.words[a + at] | self.words[b + at]

    def intersect(self, into: int, left: int, right: int) -> None:
        result, a, b = self._row(into, 0), self._row(left, 0), self._row(right, 0)
        for at in range(self.area):
            self.words[result + at] = self.words[a + at] & self.words[b + at]

    def subtract(self, into: int, left: int, right: int) -> None:
        result, a, b = self._row(into, 0), self._row(left, 0), self._row(right, 0)
        for at in range(self.area):
            self.words[result + at] = self.words[a + at] & ~self.words[b + at]

    def compose(self, into: int, left: int, right: int) -> None:
        self.clear(into)
        for first in range(self.size):
            middle = self.successor(left, first, 0)
            while middle != NONE:
                self._extend(self._row(into, first), self._row(right, middle))
                middle = self.successor(left, first, middle + 1)

    def close(self, into: int, body: int) -> None:
        """Warshall's algorithm."""
        self.unite(into, body, body)
        for middle in range(self.size):
            for first in range(self.size):
                if self.has(into, first, middle):
                    self._extend(self._row(into, first), self._row(into, middle))

    def invert(self, into: int, body: int) -> None:
        self.clear(into)
        for first in range(self.size):
            second = self.successor(body, first, 0)
            while second != NONE:
                self.add(into, second, first)
                second = self.successor(body, first, second + 1)

    def domain(self, into: int, body: int) -> None:
        """A set is the identity on it."""
        self.clear(into)
        for event in range(self.size):
            if self.successor(body, event, 0) != NONE:
                self.add(into, event, event)

    def multiply(self, into: int, left: int, right: int) -> None:
        """The product of two sets. Its rows that are not empty are all alike."""
        self.clear(into)
        pattern = NONE
        for first in range(self.size):
            if self.has(left, first, first) and pattern != NONE:
                self._extend(self._row(into, first), self._row(into, pattern))
            elif self.has(left, first, first):
                pattern = first
                for second in range(self.size):
                    if self.has(right, second, second):
                        self.add(into, first, second)

    def _row(self, matrix: int, event: int) -> int:
        return matrix * self.area + event * self.width

    def _extend(self, row: int, other: int) -> None:
        for column in range(self.width):
            self.words[row + column] |= self.words[other + column]

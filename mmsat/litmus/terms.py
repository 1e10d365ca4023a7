"""Values that are not known until reads have sources, and the arithmetic of 64-bit registers."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import and_, or_, xor
from typing import Any

Function = Callable[[int, int], int]


class Term:
    """`function(left, right)`; or an unknown, such as what a read returns, if there is none."""

    def __init__(self, function: Function | None = None, left: Any = 0, right: Any = 0) -> None:
        self.function = function
        self.left = left
        self.right = right


Value = int | Term
"""A number is kept in two's complement, from -2^63 up."""


def signed(value: int, bits: int) -> int:
    half = 1 << (bits - 1)
    return ((value + half) & (2 * half - 1)) - half


def unsigned(value: int, bits: int) -> int:
    """For all 64 bits, the result is only fit to print or to compare."""
    return value & ((1 << bits) - 1)


def add(left: int, right: int) -> int:
    return signed(left + right, 64)


def subtract(left: int, right: int) -> int:
    return signed(left - right, 64)


def multiply(left: int, right: int) -> int:
    return signed(left * right, 64)


def shift_left(value: int, places: int) -> int:
    return signed(value << (places & 63), 64)


def shift_right(value: int, places: int) -> int:
    return signed(unsigned(value, 64) >> (places & 63), 64)


def shift_signed(value: int, places: int) -> int:
    return value >> (places & 63)


def clear(value: int, bits: int) -> int:
    return value & ~bits


def second(_: int, value: int) -> int:
    return value


def equal(left: int, right: int) -> int:
    return int(left == right)


def unequal(left: int, right: int) -> int:
    return int(left != right)


def less(left: int, right: int) -> int:
    return int(left < right)


def at_least(left: int, right: int) -> int:
    return int(left >= right)


def greater(left: int, right: int) -> int:
    return int(left > right)


def at_most(left: int, right: int) -> int:
    return int(left <= right)


def below(left: int, right: int) -> int:
    """Without sign. Extending the sign of two narrower numbers keeps this order too."""
    return int(unsigned(left, 64) < unsigned(right, 64))


def not_below(left: int, right: int) -> int:
    return 1 - below(left, right)


def above(left: int, right: int) -> int:
    return below(right, left)


def not_above(left: int, right: int) -> int:
    return 1 - below(right, left)


def unsigned_min(left: int, right: int) -> int:
    return left if below(left, right) else right


def unsigned_max(left: int, right: int) -> int:
    return right if below(left, right) else left


_BLIND_TO_TWINS = frozenset([xor, subtract, equal, unequal, less, at_least, greater, at_most])
_KEPT_BY_ZERO = frozenset([add, subtract, xor, or_, shift_left, shift_right, shift_signed])
_ZEROED = frozenset([and_, multiply])

# Equal terms are then one object, as a rule. Only speed rests on that.
_term = lru_cache(maxsize=4096)(Term)


def apply(function: Function, left: Value, right: Value) -> Value:
    """Works out at once what it can, as in the `xor r,r` that only makes a dependency."""
    if function is second:
        return right
    if not isinstance(left, Term):
        if not isinstance(right, Term):
            return function(left, right)
    elif left is right and function in _BLIND_TO_TWINS:
        return function(0, 0)
    elif _changes_nothing(function, left, right):
        return left
    if function in _ZEROED and 0 in (left, right):
        return 0
    return _term(function, left, right)


def _changes_nothing(function: Function, left: Term, right: Value) -> bool:
    if function is signed:
        return left.function is signed and left.right == right
    return right == 0 and function in _KEPT_BY_ZERO


def extended(value: Value, bits: int, sign: bool = True) -> Value:
    """The low `bits` of `value`, as a whole register."""
    return value if bits == 64 else apply(signed if sign else unsigned, value, bits)


def field(value: Value, offset: int, size: int) -> Value:
    """Some of its bytes, with their sign extended."""
    return extended(apply(shift_signed, value, 8 * offset), 8 * size)


def joined(fields: Iterable[tuple[int, int, Value]]) -> Value:
    """The value that has these fields, each with its offset and its size, from the lowest up."""
    *lower, (offset, _, top) = fields
    whole = apply(shift_left, top, 8 * offset)
    for offset, size, value in lower:
        whole = apply(or_, whole, apply(shift_left, extended(value, 8 * size, False), 8 * offset))
    return whole


def unknowns_in(values: Iterable[Value]) -> set[Term]:
    pending, seen = list(values), set()
    while pending:
        if isinstance(value := pending.pop(), Term) and value not in seen:
            seen.add(value)
            pending += value.left, value.right
    return {term for term in seen if term.function is None}

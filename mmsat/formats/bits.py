"""64-bit arithmetic that gives the same answers compiled and uncompiled."""

from mmsat.kinds import Operator

ALL_BITS = 2**64 - 1
LARGEST = 2**63 - 1
ADD = Operator.ADD
SUB = Operator.SUB
AND = Operator.AND
OR = Operator.OR
XOR = Operator.XOR


def as_signed(pattern: int) -> int:
    """The low 64 bits of `pattern`, in two's complement."""
    pattern &= ALL_BITS
    if pattern <= LARGEST:
        return pattern
    inverse = pattern ^ ALL_BITS
    return -1 - inverse


def apply(operator: int, old: int, operand: int) -> int:
    """What an operator other than a compare-exchange writes, before wrapping to a width."""
    if operator == ADD:
        return as_signed(old + operand)
    if operator == SUB:
        return as_signed(old - operand)
    if operator == AND:
        return as_signed(old & operand)
    if operator == OR:
        return as_signed(old | operand)
    if operator == XOR:
        return as_signed(old ^ operand)
    return as_signed(operand)


def wrap(value: int, width: int) -> int:
    """`value` as a location of `width` bits holds it: unsigned, unless it has all 64."""
    if width == 64:
        return value
    size = 1
    size <<= width
    return value & (size - 1)


def fit(value: int, width: int) -> int:
    """A value that was read: wrapped if it fits `width`, else kept, so that no write equals it."""
    if width == 64:
        return value
    half = 1
    half <<= width - 1
    return value + 2 * half if -half <= value < 0 else value

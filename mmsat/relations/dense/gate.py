"""One operation of a circuit, with the gates that feed it."""

from enum import IntEnum
from typing import Any


class Operation(IntEnum):
    STEP = 0  # `detail` is the `Step`
    SET = 1  # `detail` is the `Events`
    UNION = 2
    SEQUENCE = 3  # of two operands
    CLOSURE = 4
    INTERSECTION = 5
    DIFFERENCE = 6
    PRODUCT = 7
    INVERSE = 8
    DOMAIN = 9
    FIXPOINT = 10  # `detail` is the `Fixpoint`, and the operands are its bodies
    UNKNOWN = 11  # `detail` is the `Fixpoint` that it stands for


class Level(IntEnum):
    """The last of these that a gate depends on. A change in one spares the levels before it."""

    EVENTS = 0  # which of them happened
    SOURCES = 1
    THREAD = 2  # of the view
    ORDER = 3  # of writes
    UNKNOWNS = 4  # of the fixpoint that it is inside


class Gate:
    """`is_set` says that it relates nodes only to themselves."""

    def __init__(
        self, operation: int, operands: "tuple[Gate, ...]", detail: Any, level: int, is_set: bool
    ) -> None:
        self.operation = operation
        self.operands = operands
        self.detail = detail
        self.level = level
        self.is_set = is_set

"""The words and numbers that readers and writers must agree on."""

from mmsat.kinds import BLOCKED, DIFFERS, WOKEN, Dependency, Mark, Operator
from mmsat.sorts import word_for

OPERATORS = tuple(operator.name.lower() for operator in Operator)
MARKS = {word_for(mark): mark for mark in Mark if mark}
DEPENDENCIES = tuple(dependency.name.lower() for dependency in Dependency)
WIDTHS = (8, 16, 32, 64)
SIZES = (1, 2, 4, 8, 16)  # in bytes
WAIT_RESULTS = {WOKEN: "ok", DIFFERS: "not-equal", 0: "timed-out", BLOCKED: "blocked"}
WAIT_BITS = WOKEN | DIFFERS | BLOCKED
COMMITTED, ABORTED, UNLEARNED = range(3)  # how a transaction ends
JSONL_VERSION = 1

Initial = int | str | None
"""A number, a value as `--initial` spells it, or `None` to leave the choice to the format."""

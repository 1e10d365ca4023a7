"""The largest inputs that are read; docs/limits.md gives the reasons."""

from mmsat.errors import InputError

SMALLEST = -(2**63)
LARGEST = 2**64 - 1
SMALLEST_WIDE = -(2**127)  # for M128
LARGEST_WIDE = 2**128 - 1
MAX_LINE_BYTES = 1 << 20
MAX_LINES = 200_000_000
MAX_EVENTS = 50_000_000
MAX_THREADS = 1_000_000
MAX_HARTS = 10_000
MAX_LOCATIONS = 10_000_000
MAX_DECOMPRESSED_BYTES = 2 << 30
MAX_EXPANSION = 100  # decompressed bytes to a compressed one
EXPANSION_ALLOWANCE = 128 << 20  # bytes, up to which any expansion goes
MAX_ENTRY_BYTES = 16 << 20
MAX_NESTING = 100


class LimitError(InputError):
    """An input past a limit. Nothing more of its file is read."""


def too_many(things: str, limit: int, file: str | None, line: int = 0) -> LimitError:
    reason = f"found more than {limit:,} {things}, which is the limit"
    return LimitError(reason, file, line, 1 if line else 0)

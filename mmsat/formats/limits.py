"""The largest inputs that are read; docs/limits.md gives the reasons."""

SMALLEST = -(2**63)
LARGEST = 2**64 - 1
MAX_LINE_BYTES = 1 << 20
MAX_LINES = 1_000_000_000
MAX_EVENTS = 50_000_000
MAX_THREADS = 1_000_000
MAX_LOCATIONS = 10_000_000
MAX_DECOMPRESSED_BYTES = 2 << 30
MAX_EDN_BYTES = 256 << 20
MAX_NESTING = 100


def too_many(things: str, limit: int) -> str:
    return f"found more than {limit:,} {things}, which is the limit"

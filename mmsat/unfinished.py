"""Keeps a verdict from ignoring what a backend, or the verifier, does not handle yet."""

from mmsat.errors import UndecidedError
from mmsat.kinds import ACCESS, NO_SOURCE, WRITE
from mmsat.trace import Trace

SIZES, TRANSACTIONS, UNKNOWN_MEMORY = "sized accesses", "transactions", "'init ?'"
WRITE_PINS, ABORTS = "pins on writes", "aborted transactions"

IGNORED_BY = {
    "preparing": set(),
    # The default backend, with `certify`.
    "lazy": {SIZES, TRANSACTIONS, UNKNOWN_MEMORY, WRITE_PINS},
}


def require_handled(trace: Trace, part: str) -> None:
    """`trace` is prepared."""
    pinned = (e for e, pin in enumerate(trace.pin) if pin != NO_SOURCE)
    used = {
        TRANSACTIONS if trace.transactional else SIZES: len(trace.group),
        UNKNOWN_MEMORY: any(trace.unknown_initial),
        WRITE_PINS: WRITE_PINS in IGNORED_BY[part]
        and any(trace.kind[e] & ACCESS == WRITE for e in pinned),
        ABORTS: any(trace.aborted),
    }
    for feature in sorted(IGNORED_BY[part]):
        if used.get(feature):
            raise UndecidedError(f"{part} does not handle {feature} yet")

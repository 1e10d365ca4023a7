"""Whether the system may refuse this process memory, and what it looks like when it has."""

import errno
import mmap
import os
import sys
from contextlib import suppress
from functools import cache

if sys.platform != "win32":
    import resource

_LARGEST_LIBRARY = 128_000_000  # with the stack and heap of a thread, for a margin

EXPENDABLE = "MMSAT_EXPENDABLE"
"""In the environment of each process that mmsat starts: its crash is only an unknown verdict."""


def needs_isolation() -> bool:
    """Whether a solver must run elsewhere: one that is refused memory may abort its process.

    Only a cap makes the system refuse. Without one, it kills some process when memory is short.
    """
    if sys.platform == "win32":
        return False
    kinds = resource.RLIMIT_AS, resource.RLIMIT_DATA
    limited = any(resource.getrlimit(kind)[0] != resource.RLIM_INFINITY for kind in kinds)
    return (limited or _never_overcommits()) and EXPENDABLE not in os.environ


@cache
def _never_overcommits() -> bool:
    with suppress(OSError), open("/proc/sys/vm/overcommit_memory") as setting:
        return setting.read().strip() == "2"
    return False


def require_room(size: int) -> None:
    """Raise `MemoryError` unless so many bytes are free."""
    try:
        mmap.mmap(-1, size, access=mmap.ACCESS_COPY).close()
    except OSError as error:
        raise MemoryError from error


def ran_out(error: BaseException) -> bool:
    """Whether `error`, which has just been raised, comes of a lack of memory."""
    match error:
        case MemoryError() | OSError(errno=errno.ENOMEM):
            return True
        case ModuleNotFoundError():
            return False
        case ImportError() | OSError(errno=None) | RuntimeError() | SystemError():
            # A library that can't be loaded, or a thread that can't start, does not say why.
            try:
                require_room(_LARGEST_LIBRARY)
            except MemoryError:
                return True
    return False

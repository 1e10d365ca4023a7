"""Whether the system may refuse this process memory, and what it looks like when it has."""

import errno
import mmap
import sys
from contextlib import suppress
from functools import cache

_LARGEST_LIBRARY = 128_000_000  # with the stack and heap of a thread, for a margin


def is_capped() -> bool:
    """Without a cap, a system that is short of memory kills a process, and refuses it nothing."""
    if sys.platform == "win32":
        return False
    from resource import RLIM_INFINITY, RLIMIT_AS, RLIMIT_DATA, getrlimit

    limited = getrlimit(RLIMIT_AS)[0] != RLIM_INFINITY or getrlimit(RLIMIT_DATA)[0] != RLIM_INFINITY
    return limited or _never_overcommits()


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

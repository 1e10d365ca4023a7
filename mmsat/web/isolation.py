"""Runs each check in a process of its own, so that a hang or a crash costs only that check."""

import math
import multiprocessing
import resource
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TypeVar, cast

from mmsat.errors import InputError, OutOfTimeError, UndecidedError

T = TypeVar("T")

# A fork of a process that has everything loaded starts in milliseconds, and the fork server has
# none of the web server's threads or sockets.
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["mmsat.web.preload"])


def isolated(work: Callable[[], T], seconds: float, memory: int) -> T:
    """The result of `work`, which must pickle. Raises its `InputError`, or `UndecidedError`."""
    receiver, sender = _CONTEXT.Pipe(duplex=False)
    process = _CONTEXT.Process(target=_answer, args=(work, sender, seconds, memory), daemon=True)
    with receiver:
        with sender:
            process.start()
        try:
            if not receiver.poll(seconds):
                raise OutOfTimeError(f"the check was stopped at the limit of {seconds:g} s")
            outcome = receiver.recv()
        except (EOFError, OSError):
            raise UndecidedError("the check crashed; please report this with the trace") from None
        finally:
            process.kill()
            process.join()
    if isinstance(outcome, InputError | UndecidedError):
        raise outcome
    return cast(T, outcome)


def _answer(work: Callable[[], object], sender: Connection, seconds: float, memory: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The limit on processor time ends a check whose server was killed.
    processor = math.ceil(seconds) * multiprocessing.cpu_count() + 1
    for kind, limit in ((resource.RLIMIT_AS, memory), (resource.RLIMIT_CPU, processor)):
        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(kind, (limit, limit))
    try:
        outcome = work()
    except InputError as error:
        outcome = error
    except MemoryError:
        outcome = UndecidedError(f"the check was stopped at the limit of {memory >> 20:,} MB")
    sender.send(outcome)

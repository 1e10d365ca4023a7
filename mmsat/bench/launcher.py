"""Runs a command under hard limits, and writes what it cost to a file. Run it as a script.

A process inherits its parent's peak memory, so the parent of a measured one must be this small.
"""

import os
import resource
import signal
import sys
import time


def _launch(report: str, seconds: float, size: int, command: list[str]) -> None:
    stops = {signal.SIGALRM, signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
    signal.pthread_sigmask(signal.SIG_BLOCK, stops)
    start = time.perf_counter()
    if not (child := os.fork()):
        _become(command, size)
    signal.signal(signal.SIGALRM, lambda *_: _kill(child))
    for stop in stops - {signal.SIGALRM}:
        signal.signal(stop, lambda *_: sys.exit(1))
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, stops)
        _, status, usage = os.wait4(child, 0)
        elapsed = time.perf_counter() - start
        signal.setitimer(signal.ITIMER_REAL, 0)
    finally:
        _kill(child)  # with whatever it left running
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    with open(report, "w") as file:
        print(os.waitstatus_to_exitcode(status), elapsed, peak, file=file)


def _become(command: list[str], size: int) -> None:
    try:
        os.setsid()
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        # Not RLIMIT_AS: Go and WebAssembly reserve far more addresses than they use.
        resource.setrlimit(resource.RLIMIT_DATA, (size, size))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.execvp(command[0], command)
    except (OSError, ValueError) as error:
        print(f"can't run {command[0]}: {error}", file=sys.stderr, flush=True)
    finally:
        os._exit(127)


def _kill(group: int) -> None:
    try:  # noqa: SIM105 - contextlib would add to every measured peak
        os.killpg(group, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        pass


if __name__ == "__main__":
    _launch(sys.argv[1], float(sys.argv[2]), int(sys.argv[3]), sys.argv[4:])

"""A script that runs a command, and kills all that it started once it or its owner has ended.

    keeper.py OWNER REPORT BYTES COMMAND...

An owner that is killed can't clean up, and a solver in mid-search would not notice, so a third
process has to. To the descriptor REPORT it writes the command's process id, and at the end its
status, seconds and peak bytes. It imports little: every command waits for it to start, and a
process inherits its parent's peak memory.
"""

import os
import resource
import signal
import sys
import time

_STOPS = {signal.SIGTERM, signal.SIGINT, signal.SIGHUP}
_WAKE_UPS = {signal.SIGCHLD, signal.SIGALRM}
_WATCH_SECONDS = 0.1


def _keep(owner: int, report: int, size: int, command: list[str]) -> None:
    os.set_inheritable(report, False)
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS | _WAKE_UPS)
    for number in _STOPS | _WAKE_UPS:
        signal.signal(number, lambda *_: None)  # a signal that is ignored may never arrive
    start = time.perf_counter()
    if not (child := os.fork()):
        _become(command, size, report)
    signal.setitimer(signal.ITIMER_REAL, _WATCH_SECONDS, _WATCH_SECONDS)
    ended = 0
    while not ended:
        if signal.sigwait(_STOPS | _WAKE_UPS) in _STOPS or os.getppid() != owner:
            kill_tree(child)
        ended, status, usage = os.wait4(child, os.WNOHANG)
    seconds = time.perf_counter() - start
    _kill(-child)  # what it left running
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    os.write(report, f" {os.waitstatus_to_exitcode(status)} {seconds} {peak}".encode())


def _become(command: list[str], size: int, report: int) -> None:
    try:
        os.setpgid(0, 0)
        os.write(report, str(os.getpid()).encode())
        if size:
            # Not RLIMIT_AS: Go and WebAssembly reserve far more addresses than they use.
            _limit(resource.RLIMIT_DATA, size)
            _limit(resource.RLIMIT_CORE, 0)
        for number in signal.SIGPIPE, signal.SIGXFSZ:  # which Python ignores
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        os.execvp(command[0], command)
    except OSError as error:
        print(f"can't run {command[0]}: {error.strerror}", file=sys.stderr, flush=True)
    finally:
        os._exit(127)


def _limit(kind: int, value: int) -> None:
    """Only ever downwards. macOS and some sandboxes refuse, and the command then runs unlimited."""
    try:
        present, _ = resource.getrlimit(kind)
        if present == resource.RLIM_INFINITY or present > value:
            resource.setrlimit(kind, (value, value))
    except (OSError, ValueError):
        pass


def kill_tree(leader: int) -> None:
    """Kill a process group, and on Linux the descendants that left it, as `timeout` does."""
    tree = [leader]
    for process in tree:
        tree += _children(process)
    for process in tree:
        _kill(-process)
        _kill(process)


def _children(process: int) -> list[int]:
    children: list[int] = []
    try:
        for thread in os.listdir(f"/proc/{process}/task"):
            with open(f"/proc/{process}/task/{thread}/children") as listing:
                children += map(int, listing.read().split())
    except OSError:  # it has just ended, or this is not Linux
        pass
    return children


def _kill(target: int) -> None:
    try:  # noqa: SIM105 - contextlib is slow to import
        os.kill(target, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        pass


if __name__ == "__main__":
    _keep(int(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), sys.argv[4:])

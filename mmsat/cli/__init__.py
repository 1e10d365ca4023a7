"""The `mmsat` command: the table of subcommands, and the way into one."""

import gc
import io
import os
import sys
from typing import NoReturn

from mmsat.memory import ran_out

_UNKNOWN = 3

# Each module offers, under the command's name, a function or a `typer.Typer`. Modules are named,
# not imported, so that a command pays only for itself.
COMMANDS = {
    "check": "mmsat.cli.check",
    "classify": "mmsat.cli.check",
    "litmus": "mmsat.cli.litmus",
    "models": "mmsat.cli.listings",
    "backends": "mmsat.cli.listings",
    "generate": "mmsat.cli.generate",
    "record": "mmsat.cli.record",
    "stress": "mmsat.cli.stress",
    "convert": "mmsat.cli.convert",
    "axe": "mmsat.cli.axe",
    "serve": "mmsat.cli.serve",
    "encode": "mmsat.cli.encode",
    "bench": "mmsat.cli.bench",
}


def main() -> NoReturn:
    # Start-up and exit make no garbage, and looking for some there costs a sixth of a small check.
    gc.set_threshold(100_000)
    _prepare_streams()
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run a command line in this process, and return its exit status."""
    try:
        from mmsat.cli.app import invoke
        from mmsat.cli.endings import run_to_the_end
    except Exception as error:
        if not ran_out(error):
            raise
        print("mmsat: out of memory", file=sys.stderr)
        return _UNKNOWN  # Python's own status would be 1, which means inconsistent
    return run_to_the_end(lambda: invoke(COMMANDS, arguments))


def _prepare_streams() -> None:
    """No verdict is lost to a closed stream, as after `>&-`, or a name that it can't encode."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout.buffer, io.RawIOBase):
        # Under PYTHONUNBUFFERED, Python drops without a word the part of a write that didn't fit.
        descriptor, encoding = sys.stdout.fileno(), sys.stdout.encoding
        sys.stdout = open(descriptor, "w", buffering=1, encoding=encoding, closefd=False)  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")

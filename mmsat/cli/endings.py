"""Turns each way that a command can end into a message and an exit status."""

import os
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum

import typer

from mmsat.errors import InputError, UndecidedError
from mmsat.memory import ran_out
from mmsat.report.names import printable


class Status(IntEnum):
    OK = 0
    INCONSISTENT = 1
    BAD_INPUT = 2
    UNKNOWN = 3
    # As a shell reports a process that SIGINT or SIGPIPE ended.
    INTERRUPTED = 130
    CLOSED_PIPE = 141


# The extra that installs each optional module.
EXTRAS = {
    "distributed": "cluster",
    "flask": "web",
    "waitress": "web",
    "matplotlib": "bench",
    "wasmtime": "record",
}


def run_to_the_end(command: Callable[[], None]) -> int:
    """The exit status of `command`, which returns, or raises `typer.Exit` or anything else."""
    try:
        try:
            command()
        finally:
            sys.stdout.flush()
    except typer.Exit as ending:
        return ending.exit_code
    except (Exception, KeyboardInterrupt) as error:
        status, message = _describe(error)
        with suppress(OSError):
            if message:
                print(message, file=sys.stderr)
        _drop_unwritable_output()
        return status
    return Status.OK


def _describe(error: BaseException) -> tuple[Status, str | None]:
    match error:
        case KeyboardInterrupt():
            return Status.INTERRUPTED, "mmsat: interrupted"
        case BrokenPipeError():
            return Status.CLOSED_PIPE, None
        case InputError():
            return Status.BAD_INPUT, printable(str(error) if error.file else f"mmsat: {error}")
        case typer.TyperException():
            return (
                Status.BAD_INPUT,
                f"mmsat: {error.format_message()}\nAdd --help to see the usage.",
            )
        case ModuleNotFoundError(name=str(module)) if module in EXTRAS:
            command = f'pip install ".[{EXTRAS[module]}]"'
            return Status.BAD_INPUT, f"mmsat: this needs {module}; in mmsat's source, run {command}"
        case _ if ran_out(error):
            return Status.UNKNOWN, "mmsat: out of memory"
        case OSError(strerror=str(cause)):
            return Status.BAD_INPUT, printable(f"{error.filename or 'mmsat'}: {cause}")
        case UndecidedError():
            return Status.UNKNOWN, f"mmsat: {error}"
    details = "".join(traceback.format_exception(error))
    return Status.UNKNOWN, f"{details}mmsat: this is a bug in mmsat; please report it"


def _drop_unwritable_output() -> None:
    """Python flushes again as it exits, and would complain and change the status."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())

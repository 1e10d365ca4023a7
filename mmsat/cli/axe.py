"""`mmsat axe`: the command line, output and exit statuses of Matthew Naylor's Axe checker."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Typer

from mmsat import buffers
from mmsat.checking import check
from mmsat.errors import InputError
from mmsat.formats import read
from mmsat.formats.unwritten import refuse_unwritten
from mmsat.report.names import printable
from mmsat.trace import Trace

MODELS = ("SC", "TSO", "PSO", "WMO")
# Axe's statuses, which are not those of the other commands.
BAD_INPUT = 1
FAILED = 255

USAGE = f"""\
Usage:
  axe check <MODEL> <FILE> [-g] [-i]
  axe test  <MODEL> <FILE> <FILE> [-g] [-i]
Where:
  <MODEL> ::= {"|".join(MODELS)}
  -g          assume global clock domain
  -i          ignore timestamps"""

axe = Typer(context_settings={"ignore_unknown_options": True}, subcommand_metavar=" ")


@axe.callback(invoke_without_command=True)
def _axe(
    words: Annotated[
        list[str] | None,
        Argument(metavar="check MODEL FILE [-g] [-i] | test MODEL FILE ANSWERS [-g] [-i]"),
    ] = None,
) -> None:
    """Stand in for the Axe checker.

    The arguments, output and exit statuses are Axe's.
    """
    try:
        match words:
            case ["check", model, file, *flags]:
                _check(_verdicts(model, file, flags))
            case ["test", model, file, answers, *flags]:
                _test(_verdicts(model, file, flags), _answers(answers))
            case _:
                print(USAGE)
                raise Exit(FAILED)
    except InputError as error:
        print(printable(str(error)), file=sys.stderr)
        raise Exit(BAD_INPUT) from None


def _verdicts(model: str, file: str, flags: list[str]) -> Iterator[bool]:
    """Axe has no word for unknown, so that raises `UndecidedError`."""
    for flag in flags:
        if flag not in ("-g", "-i"):  # -g matters to POW alone
            raise InputError(f"Unknown option: '{flag}'")
    if model.upper() == "POW":
        raise InputError(f"Unsupported model '{model}': mmsat has no POW; use {', '.join(MODELS)}")
    if model.upper() not in MODELS:
        raise InputError(f"Unsupported model '{model}'")
    traces = read(file, "trace")
    return (_allows(model, _unstamped(trace) if "-i" in flags else trace) for trace in traces)


def _allows(model: str, trace: Trace) -> bool:
    if check(trace, model):
        return True
    # Axe's shrinker drops lines while the answer is NO. With no error here, it would drop every
    # write, and leave one read.
    refuse_unwritten(trace)
    return False


def _unstamped(trace: Trace) -> Trace:
    trace.begin = trace.end = buffers.longs(0)
    return trace


def _check(verdicts: Iterator[bool]) -> None:
    for allowed in verdicts:
        sys.stdout.write("OK\n" if allowed else "NO\n")
        sys.stdout.flush()  # a test bench keeps its pipe open, and waits


def _answers(file: str) -> list[str]:
    try:
        return Path(file).read_text(encoding="utf-8-sig", errors="replace").rstrip().splitlines()
    except OSError as error:
        raise InputError(f"Can't open answer file: {error.strerror}", file) from None


def _test(verdicts: Iterator[bool], answers: list[str]) -> None:
    for number, answer in enumerate(answers):
        sys.stdout.write(f"{number}\r")
        if not answer.startswith(("O", "N")):
            raise InputError(f"Answer file has invalid format on line {number + 1}")
        allowed = next(verdicts, None)
        if allowed is None:
            raise InputError("Answer file longer than trace file")
        if allowed != answer.startswith("O"):
            print(f"Test {number} failed")
            if len(answer) > len("OK"):
                print(f"Test name: {printable(answer[3:])}")
            raise Exit(FAILED)
    print(f"Ok, passed {len(answers)} tests.")

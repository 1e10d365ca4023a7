"""Runs a program in a process of its own: on Node, or on any runtime with a command line."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from mmsat import processes
from mmsat.budget import Budget
from mmsat.errors import InputError, UndecidedError
from mmsat.workloads.recorder.assembly import Program

_MOST_SECONDS = 600  # for a runtime so stuck that the program's own watchdog is too


def run_on_node(program: Program) -> bytes:
    return run(program, ["node", str(Path(__file__).with_name("node.mjs")), str(program.pages)])


def run(program: Program, command: Sequence[str]) -> bytes:
    """What `command` prints when given the path of the program as its last argument."""
    if not command or not shutil.which(command[0]):
        raise InputError(f"can't find the runtime's command {' '.join(command[:1])!r}")
    with TemporaryDirectory() as folder:
        module = Path(folder, "program.wasm")
        module.write_bytes(program.binary())
        ended = processes.run([*command, str(module)], Budget(_MOST_SECONDS))
    if ended.timed_out:
        raise UndecidedError(f"{command[0]} ran for more than {_MOST_SECONDS} s")
    if ended.status:
        # Some runtimes report a trap on standard output.
        said = (ended.errors or ended.output[-200:]).decode(errors="replace").strip()
        raise UndecidedError(f"{command[0]} failed with status {ended.status}: {said!r}")
    if not ended.output.strip():
        raise UndecidedError(f"{command[0]} printed no trace")
    return ended.output

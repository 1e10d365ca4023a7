"""Records traces from WebAssembly programs on real threads."""

import shlex
from typing import NamedTuple

from mmsat.errors import InputError
from mmsat.workloads.recorder import process_host
from mmsat.workloads.recorder.assembly import HUNG_NOTE, Program, assemble
from mmsat.workloads.recorder.recipe import Recipe, make_recipe

__all__ = ["DEFAULT_RUNTIME", "Recipe", "Recording", "assemble", "make_recipe", "record"]

DEFAULT_RUNTIME = "wasmtime"


class Recording(NamedTuple):
    """A program, and the trace text that it printed."""

    program: Program
    text: str

    @property
    def hung(self) -> bool:
        return self.text.endswith(HUNG_NOTE)


def record(recipe: Recipe, runtime: str = DEFAULT_RUNTIME) -> Recording:
    """Run a recipe on `wasmtime`, on `node`, or with `wasi:COMMAND`.

    Raises:
        UndecidedError: if the runtime fails.
    """
    program = assemble(recipe)
    return Recording(program, _run(program, runtime).decode(errors="replace"))


def _run(program: Program, runtime: str) -> bytes:
    match runtime.partition(":"):
        case ("wasmtime", "", ""):
            from mmsat.workloads.recorder import wasmtime_host

            return wasmtime_host.run(program)
        case ("node", "", ""):
            return process_host.run_on_node(program)
        case ("wasi", ":", command):
            return process_host.run(program, _words(command))
    raise InputError(f"found the runtime {runtime!r}, expected wasmtime, node or wasi:COMMAND")


def _words(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError as error:
        raise InputError(f"can't read the runtime's command: {error}") from None

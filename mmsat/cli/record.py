"""`mmsat record`: a trace from a WebAssembly program on real threads."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mmsat.cli.files import whole_file
from mmsat.workloads import recorder
from mmsat.workloads.recorder.faults import FAULTS
from mmsat.workloads.recorder.recipe import ACCESSES, DEFAULT_OPS, DEFAULT_PATIENCE, WORKLOADS

Ops = Annotated[int, Option(help="The least number of events in a trace.")]
Threads = Annotated[
    int | None, Option(help="Threads.  [default: 4, or 2 for workloads that run in pairs]")
]
Runtime = Annotated[
    str, Option(help="wasmtime, node, or wasi:COMMAND for any runtime with wasi-threads.")
]
Patience = Annotated[float, Option(help="Seconds without progress before the watchdog ends a run.")]


def record(
    workload: Annotated[str, Argument(help=f"One of: {', '.join(WORKLOADS)}.")],
    ops: Ops = DEFAULT_OPS,
    threads: Threads = None,
    seed: Annotated[int, Option(help="Picks the operands; the hardware picks the order.")] = 0,
    width: Annotated[
        int | None, Option(help="Bits in a location: 8, 16, 32 or 64.  [default: the widest]")
    ] = None,
    accesses: Annotated[
        str | None, Option(help=f"How loads and stores are made: {', '.join(ACCESSES)}.")
    ] = None,
    broken: Annotated[
        str | None, Option(help=f"Break one family on purpose: {', '.join(FAULTS)}.")
    ] = None,
    runtime: Runtime = recorder.DEFAULT_RUNTIME,
    patience: Patience = DEFAULT_PATIENCE,
    wasi: Annotated[
        Path | None, Option(help="Write the program to this .wasm or .wat file, and don't run it.")
    ] = None,
) -> None:
    """Run a WebAssembly program on real threads, and print its trace."""
    recipe = recorder.make_recipe(
        workload,
        ops=ops,
        threads=threads,
        seed=seed,
        width=width,
        accesses=accesses,
        broken=broken,
        patience=patience,
    )
    if wasi:
        write_program(recipe, wasi)
        return
    recording = recorder.record(recipe, runtime)
    sys.stdout.write(recording.text)
    if recording.hung:
        print("mmsat: the run hung, and the watchdog ended it", file=sys.stderr)


def write_program(recipe: recorder.Recipe, path: Path) -> None:
    program = recorder.assemble(recipe)
    as_text = path.name.lower().removesuffix(".gz").endswith(".wat")
    with whole_file(path) as file:
        file.buffer.write(program.text.encode() if as_text else program.binary())

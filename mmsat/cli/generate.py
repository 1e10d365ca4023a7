"""`mmsat generate`: a trace from a simulated machine or program."""

import sys
from typing import Annotated, Any

from typer import Argument, Option

from mmsat.errors import InputError
from mmsat.model.catalogue import built_in_models
from mmsat.workloads.shape import Shape


def _share(help: str, default: str) -> Any:
    return Option(help=help, show_default=default)


def generate(
    machine: Annotated[
        str,
        Argument(
            help="A built-in memory model, for a machine whose traces it allows; "
            "or a program: lock, peterson, xor or counter.",
            show_default=False,
        ),
    ],
    ops: Annotated[int, Option(help="Operations in all.")] = Shape.ops,
    threads: Annotated[int, Option(help="Threads.")] = Shape.threads,
    locations: Annotated[int, Option(help="Memory locations.")] = Shape.locations,
    seed: Annotated[int, Option(help="The same seed gives the same trace.")] = Shape.seed,
    values: Annotated[
        int, Option(help="Draw written values from 1 to this; 0 makes each one unique.")
    ] = Shape.values,
    window: Annotated[
        int, Option(help="Pending operations per thread, or the delivery lag.")
    ] = Shape.window,
    burst: Annotated[
        int, Option(help="Mean steps that a thread runs before another does.")
    ] = Shape.burst,
    skew: Annotated[
        int, Option(help="How many times faster the first thread runs than the last.")
    ] = Shape.skew,
    writes: Annotated[float, Option(help="Share of writes among plain accesses.")] = Shape.writes,
    fences: Annotated[float | None, _share("Share of fences.", "0; 0.05 on a processor")] = None,
    rmws: Annotated[
        float | None, _share("Share of atomic read-modify-writes.", "0; 0.03 on a processor")
    ] = None,
    marks: Annotated[
        float | None, _share("Share of accesses with a mark.", "0.1 where there are marks")
    ] = None,
    deps: Annotated[
        float | None, _share("Chance of each kind of dependency.", "0.1 where there are any")
    ] = None,
    uncertain: Annotated[
        float, Option(help="Share of writes whose outcome is never learned (linearizable only).")
    ] = Shape.uncertain,
    sizes: Annotated[
        bool, Option("--sizes", help="Accesses of 1, 2, 4 and 8 bytes, which overlap.")
    ] = False,
    stamps: Annotated[bool, Option("--stamps", help="Give events begin and end stamps.")] = False,
    interleaved: Annotated[
        bool, Option("--interleaved", help="List events as issued, not thread by thread.")
    ] = False,
    bug: Annotated[
        bool, Option("--bug", help="Plant a violation, or the program's own bug.")
    ] = False,
    misread: Annotated[
        bool, Option("--misread", help="Change one read near the end to a stale value.")
    ] = False,
    fault: Annotated[
        str | None,
        Option(help="A rule that rvwmo, armv8, power or rc11 ignores, such as fence or tearing."),
    ] = None,
) -> None:
    """Print a trace from a simulated machine or program."""
    options = {name: value for name, value in locals().items() if name != "machine"}
    from mmsat.workloads import machines, programs

    name = machine.lower()
    if name in programs.PROGRAMS:
        sys.stdout.write(programs.simulate(name, Shape(**options)))
    elif name in machines.MACHINES or name in machines.PROCESSORS or name in built_in_models():
        sys.stdout.write(machines.simulate(name, Shape(**options)))
    else:
        names = ", ".join([*machines.MACHINES, *machines.PROCESSORS, *programs.PROGRAMS])
        raise InputError(f"found the machine {machine!r}, expected one of: {names}")

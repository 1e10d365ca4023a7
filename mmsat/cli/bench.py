"""`mmsat bench`: backends and solvers side by side."""

import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from mmsat.cli.files import whole_file
from mmsat.cli.options import MODEL_DEFAULT, Format, Initial
from mmsat.cli.progress import ProgressBar
from mmsat.errors import InputError, UndecidedError
from mmsat.model.catalogue import load_model

if TYPE_CHECKING:
    from mmsat.bench.cases import Case
    from mmsat.bench.comparison import Comparison

_USUAL_BACKENDS = ("lazy", "sat", "smt", "reference")
_MAX_SECONDS = 1e6


def bench(
    sources: Annotated[
        list[str],
        Argument(
            metavar="SUITE|FILE...",
            help="Files, directories, or suites: "
            "litmus, events, threads, locations, repeats, near-misses, 3sat, all.",
        ),
    ],
    backends: Annotated[
        list[str] | None,
        Option(
            "--backend",
            "-b",
            metavar="NAME[:SOLVER]",
            help="May be repeated. lazy:all, sat:all and all take every solver."
            f"  [default: {', '.join(_USUAL_BACKENDS)}]",
        ),
    ] = None,
    models: Annotated[
        list[str] | None,
        Option(
            "--model", "-m", metavar="MODEL", help=f"For files; may be repeated.  {MODEL_DEFAULT}"
        ),
    ] = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="The limit on each run.")] = 10,
    memory: Annotated[
        int, Option(metavar="MB", min=1, max=10**9, help="The limit on each run.")
    ] = 4000,
    seed: Annotated[
        int, Option(min=0, max=2**64 - 1, help="The same seed gives the same suites.")
    ] = 0,
    out: Annotated[
        Path, Option(metavar="FOLDER", help="Where results go, and a stopped run resumes from.")
    ] = Path("mmsat-bench"),
    plots: Annotated[bool, Option(help="Draw cactus and scaling plots.")] = True,
    format: Format = None,
    initial: Initial = None,
) -> None:
    """Compare backends and solvers, with each run in its own process."""
    from mmsat.bench.comparison import Comparison
    from mmsat.bench.measure import Limits
    from mmsat.bench.runs import expand_backends

    if not 0 < timeout <= _MAX_SECONDS:
        raise InputError(f"found --timeout {timeout:g}, expected over 0, up to {_MAX_SECONDS:,.0f}")
    if plots:
        import_module("matplotlib")  # if it is missing, say so before the long part
    names = expand_backends(backends or _USUAL_BACKENDS)
    cases = _cases(sources, models, seed, format, initial)
    comparison = Comparison(out, Limits(timeout, memory))
    _run(comparison, cases, names)
    for path, text in comparison.reports(plots):
        with whole_file(path) as file:
            file.write(text)
    print(comparison.summary(), end="")
    if comparison.disagreements:
        raise UndecidedError("\n".join(["some verdict is wrong:", *comparison.disagreements]))


def _cases(
    sources: list[str], models: list[str] | None, seed: int, format: str | None, initial: str | None
) -> "list[Case]":
    from mmsat.bench.cases import file_cases
    from mmsat.bench.suites import SUITES
    from mmsat.campaign.inputs import find_inputs

    named = [each for name in sources for each in (SUITES if name == "all" else [name])]
    paths = [name for name in named if name not in SUITES]
    if models and not paths:
        raise InputError("--model is for files; each suite has its own models")
    for path in paths:
        if path != "-" and not Path(path).exists():
            raise InputError(f"no such file, nor one of the suites: {', '.join(SUITES)}, all", path)
    files = []
    for file in find_inputs(paths).files:
        if isinstance(file, InputError):
            raise file
        files.append(file)
    cases = [case for name in named if name in SUITES for case in SUITES[name](seed)]
    cases += file_cases(files, [load_model(model) for model in models or ()], format, initial)
    return list({(case.name, case.model.name, case.digest): case for case in cases}.values())


def _run(comparison: "Comparison", cases: "list[Case]", backends: list[str]) -> None:
    with ProgressBar("comparing", len(cases) * len(backends)) as bar:

        def advance() -> None:
            bar.done += 1

        for case in cases:
            if message := comparison.run(case, backends, advance):
                bar.write(f"{message}\n", sys.stderr)

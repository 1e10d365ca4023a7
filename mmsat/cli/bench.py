"""`mmsat bench`: backends and solvers side by side."""

import sys
from collections import Counter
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
            "litmus, events, threads, locations, repeats, near-misses, 3sat, "
            "updates, axioms, blind-writes, refutations, all.",
        ),
    ],
    backends: Annotated[
        list[str] | None,
        Option(
            "--backend",
            "-b",
            metavar="NAME[-ENCODING][:SOLVER]",
            help="May be repeated. lazy:all, sat:all and all take every solver, "
            "and encodings takes every encoding."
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
    export: Annotated[
        bool, Option("--export", help="Run nothing; write the backends' formulas, with answers.")
    ] = False,
    format: Format = None,
    initial: Initial = None,
) -> None:
    """Compare backends and solvers, with each run in its own process."""
    from mmsat.bench.comparison import Comparison
    from mmsat.bench.measure import Limits
    from mmsat.bench.runs import expand_backends

    if not 0 < timeout <= _MAX_SECONDS:
        raise InputError(f"found --timeout {timeout:g}, expected over 0, up to {_MAX_SECONDS:,.0f}")
    if plots and not export:
        import_module("matplotlib")  # if it is missing, say so before the long part
    names = expand_backends(backends or _USUAL_BACKENDS)
    cases = _cases(sources, models, seed, format, initial)
    if export:
        _export(cases, names, out, timeout)
        return
    comparison = Comparison(out, Limits(timeout, memory))
    _run(comparison, cases, names)
    for path, text in comparison.reports(plots):
        with whole_file(path) as file:
            file.write(text)
    print(comparison.summary(), end="")
    failures = dict(comparison.failures())
    sys.stderr.writelines(f"mmsat: {message}\n" for message in failures)
    if comparison.disagreements:
        raise UndecidedError("\n".join(["some verdict is wrong:", *comparison.disagreements]))
    if any(failures.values()):
        raise UndecidedError("a backend had errors, and solved nothing")


def _export(cases: "list[Case]", backends: list[str], folder: Path, seconds: float) -> None:
    from mmsat.backends import encoding_of
    from mmsat.backends.formula.exports import EXPORTS
    from mmsat.bench.export import exported
    from mmsat.bench.tables import to_csv

    encodings = [each for each in EXPORTS if each in map(encoding_of, backends)]
    if not encodings:
        raise InputError("--export needs a backend that has a whole formula, such as sat or smt")
    for encoding in encodings:
        (folder / encoding).mkdir(parents=True, exist_ok=True)
    entries = []
    with ProgressBar("exporting", len(cases) * len(encodings)) as bar:
        for entry, lines in (each for case in cases for each in exported(case, encodings, seconds)):
            if entry.file:
                with whole_file(folder / entry.file) as file:
                    file.writelines(lines)
            entries.append(entry)
            bar.done += 1
    with whole_file(index := folder / "answers.csv") as file:
        file.write(to_csv([entry._asdict() for entry in entries]))
    written = Counter(entry.answer for entry in entries if entry.file)
    counts = ", ".join(f"{written[answer]} {answer}" for answer in ("sat", "unsat", "unknown"))
    print(f"Wrote {written.total()} of {len(entries)} formulas: {counts}. See {index}.")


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
    for file in find_inputs(paths, format).files:
        if isinstance(file, InputError):
            raise file
        if not isinstance(file, str):
            raise InputError("found a file for each hart, expected them joined in one", file[0])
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

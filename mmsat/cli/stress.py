"""`mmsat stress`: record and check every workload, over many seeds."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from mmsat.campaign.running import validate_timeout
from mmsat.cli.endings import Status
from mmsat.cli.files import whole_file
from mmsat.cli.progress import ProgressBar
from mmsat.cli.record import Ops, Patience, Runtime, Threads, write_program
from mmsat.decide import Verdict
from mmsat.errors import InputError
from mmsat.workloads.recorder import DEFAULT_RUNTIME, Recipe
from mmsat.workloads.recorder.opcodes import FAMILIES
from mmsat.workloads.recorder.recipe import DEFAULT_OPS, DEFAULT_PATIENCE, WORKLOADS
from mmsat.workloads.recorder.stress import Tally, Trial, recipes, try_recipe


def stress(
    workloads: Annotated[
        list[str] | None, Argument(help=f"Any of: {', '.join(WORKLOADS)}.  [default: all]")
    ] = None,
    seeds: Annotated[int, Option(min=1, help="How many seeds; 8 cover every opcode.")] = 16,
    seed: Annotated[int, Option(help="The first seed.")] = 0,
    ops: Ops = DEFAULT_OPS,
    threads: Threads = None,
    runtime: Runtime = DEFAULT_RUNTIME,
    patience: Patience = DEFAULT_PATIENCE,
    timeout: Annotated[float, Option(help="Seconds for each check.")] = 60,
    keep: Annotated[
        Path, Option(help="The folder for failing traces and their explanations.")
    ] = Path("mmsat-failures"),
    broken: Annotated[
        bool, Option("--broken", help="Run the variants that are broken on purpose instead.")
    ] = False,
    wasi: Annotated[
        Path | None,
        Option(help="Write the programs to this folder, by model, and don't run them."),
    ] = None,
) -> None:
    """Record and check every workload, over many seeds."""
    validate_timeout(timeout)
    names = workloads or list(WORKLOADS)
    options = {"ops": ops, "threads": threads, "patience": patience}
    per_seed = len(list(recipes(names, range(seed, seed + 1), broken, **options)))
    if not per_seed:
        raise InputError(f"there is no broken variant of {', '.join(names)}")
    tally = Tally()
    with ProgressBar("stress", seeds * per_seed) as bar:
        for recipe in recipes(names, range(seed, seed + seeds), broken, **options):
            bar.label = recipe.variant
            if wasi:
                (wasi / recipe.model).mkdir(parents=True, exist_ok=True)
                write_program(recipe, wasi / recipe.model / f"{_stem(recipe)}.wasm")
            else:
                trial = try_recipe(recipe, runtime, timeout)
                if trial.verdict is not Verdict.CONSISTENT:
                    bar.write(_keep_and_describe(trial, keep, tally))
                tally.add(trial)
            bar.done += 1
    if wasi:
        count = seeds * per_seed
        print(f"wrote {count} program{'s' * (count != 1)} to {wasi}")
        return
    _print_tables(tally)
    if tally.verdicts[Verdict.INCONSISTENT]:
        raise Exit(Status.INCONSISTENT)
    if tally.verdicts[Verdict.UNKNOWN]:
        raise Exit(Status.UNKNOWN)


def _stem(recipe: Recipe) -> str:
    words = [word.removeprefix("--") for word in recipe.variant.split() if word != "--accesses"]
    return "-".join([*words, str(recipe.seed)])


def _keep_and_describe(trial: Trial, folder: Path, tally: Tally) -> str:
    """Save a failed trial. The first of each variant is explained in full, and the rest named."""
    # A run can't be repeated, so the next one of this seed must not replace its file.
    digest = hashlib.sha256((trial.text + trial.explanation).encode()).hexdigest()[:8]
    path = folder / f"{_stem(trial.recipe)}-{digest}.trace"
    folder.mkdir(parents=True, exist_ok=True)
    with whole_file(path) as trace, whole_file(path.with_suffix(".txt")) as explanation:
        trace.write(trial.text)
        explanation.write(trial.explanation + "\n")
    seen = tally.by_variant[trial.recipe.variant, trial.recipe.model][trial.verdict]
    return f"{path}: {trial.verdict if seen else trial.explanation}\n"


def _print_tables(tally: Tally) -> None:
    verdicts = ["runs", *Verdict]
    _print_table(
        ["workload", "model", *verdicts],
        [[*variant, *_counts(counts)] for variant, counts in tally.by_variant.items()],
    )
    print()
    rows = [
        [
            family.replace("_", " "),
            "" if family in ("fence", "notify") else " ".join(map(str, sorted(widths))),
            *_counts(tally.by_family[family]),
            str(tally.in_core[family]),
        ]
        for family in FAMILIES
        if (widths := tally.widths[family])
    ]
    _print_table(["opcode", "widths", *verdicts, "in a core"], rows)


def _counts(counts: Counter[Verdict]) -> list[str]:
    return [str(counts.total()), *(str(counts[verdict]) for verdict in Verdict)]


def _print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    names = [Column(heading) for heading in headings[:2]]
    numbers = [Column(heading, justify="right") for heading in headings[2:]]
    table = Table(*names, *numbers, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    Console(width=120).print(table)

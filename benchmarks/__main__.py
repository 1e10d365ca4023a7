"""`python -m benchmarks SUITE...`: prints a Markdown table for each suite."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from time import monotonic
from typing import Annotated

import typer
from typer import Argument, Option

from benchmarks import (
    calls,
    commits,
    histories,
    litmus,
    logs,
    peers,
    recorded,
    repeated,
    scale,
    solvers,
    transactions,
)
from benchmarks.lines import Line, table
from benchmarks.session import Session
from mmsat.bench.measure import Limits, environment
from mmsat.errors import UndecidedError

Suite = Callable[[Session], Iterable[Line] | str]
"""Its docstring is its table's heading."""

_SUITES: list[Suite] = [
    *(peers.axe, peers.porcupine, peers.batch, peers.jepsen, histories.histories),
    *(scale.models, scale.classify, scale.model_file, scale.inconsistent, scale.explain),
    *(scale.axioms, scale.ten_million, scale.sweep, scale.sweep_views, scale.sweep_axioms),
    *(repeated.programs, repeated.random_values, repeated.random_values_others),
    *(repeated.random_values_wide, repeated.timeouts),
    *(logs.logs, logs.logs_random, logs.logs_weaker),
    *(litmus.litmus, litmus.litmus_large),
    *(calls.calls, calls.page, calls.jobs, recorded.recorded, recorded.reordering),
    *(commits.commits, transactions.transactions),
    *(solvers.backends, solvers.encodings, solvers.eager),
    *(solvers.lazy_solvers, solvers.sat_solvers),
]
SUITES = {suite.__name__.replace("_", "-"): suite for suite in _SUITES}


def main(
    suites: Annotated[list[str], Argument(help=f"all, or some of: {', '.join(SUITES)}.")],
    axe: Annotated[Path | None, Option(exists=True, resolve_path=True, help="Axe itself.")] = None,
    porcupine: Annotated[
        Path | None, Option(exists=True, resolve_path=True, help="A driver for Porcupine.")
    ] = None,
    awdit: Annotated[Path | None, Option(exists=True, resolve_path=True, help="AWDIT.")] = None,
    batch: Annotated[Path | None, Option(exists=True, help="A file of many small traces.")] = None,
    jepsen: Annotated[
        Path | None, Option(exists=True, help="A folder of histories, with linearizable.txt.")
    ] = None,
    herd7: Annotated[Path | None, Option(exists=True, resolve_path=True, help="herd7.")] = None,
    tests: Annotated[
        Path | None, Option("--litmus", exists=True, help="A folder of folders of litmus tests.")
    ] = None,
    cache: Annotated[Path, Option(help="Where generated traces stay.")] = Path("build/benchmarks"),
    scale: Annotated[float, Option(min=0, help="Multiplies the size of traces.")] = 1.0,
    seed: Annotated[int, Option(min=0)] = 1,
    repeat: Annotated[int, Option(min=1, help="Take the best of so many short runs.")] = 3,
    timeout: Annotated[float, Option(min=1, help="Seconds for a run, unless set lower.")] = 120,
    memory: Annotated[int, Option(min=100, help="Megabytes for a run.")] = 16_000,
) -> None:
    """Measure mmsat against its targets. Tables go to standard output, each run to the other."""
    names = list(SUITES) if suites == ["all"] else suites
    if unknown := [name for name in names if name not in SUITES]:
        raise typer.BadParameter(f"found {unknown[0]!r}, expected all or: {', '.join(SUITES)}")
    cache.mkdir(parents=True, exist_ok=True)
    limits = Limits(timeout, memory)
    session = Session(
        cache, scale, seed, repeat, limits, axe, porcupine, awdit, batch, jepsen, herd7, tests
    )
    print("; ".join(f"{name}: {value}" for name, value in environment().items()))
    if scale != 1:
        print(f"\nTraces are {scale:g} times the size that their lines state.")
    lacking = {"batch": not batch, "jepsen": not jepsen, "litmus": not tests}
    for name in names:
        start = monotonic()
        text = f"Not run: it needs --{name}.\n" if lacking.get(name) else _run(name, session)
        print(f"\n### {SUITES[name].__doc__}\n\n{text}", end="", flush=True)
        print(f"The suite {name} took {monotonic() - start:.0f} s.", file=sys.stderr)
    if session.wrong:
        sys.exit("\n".join(session.wrong))


def _run(name: str, session: Session) -> str:
    try:
        found = SUITES[name](session)
        return found if isinstance(found, str) else table(found)
    except UndecidedError as error:
        return f"Failed: {error}\n"


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.command()(main)
    app(prog_name="python -m benchmarks")

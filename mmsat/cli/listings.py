"""`mmsat models` and `mmsat backends`."""

from typing import Annotated

import typer

from mmsat.backends import BACKENDS, DEFAULT_BACKEND
from mmsat.backends.solvers import DEFAULT_SOLVER, SOLVERS, installed_solvers
from mmsat.model.catalogue import built_in_models, load_model
from mmsat.report.names import printable


def models(
    model: Annotated[
        str | None, typer.Argument(metavar="[MODEL]", help="A built-in name or a model file.")
    ] = None,
) -> None:
    """List the built-in models, or print one's definition."""
    if model is None:
        both = built_in_models() | built_in_models(transactional=True)
        _print_table({name: each.summary for name, each in both.items()})
    else:
        for line in load_model(model).text.rstrip().splitlines():
            print(printable(line.expandtabs()))


def backends() -> None:
    """List the backends, their encodings and the SAT solvers."""
    summaries = {name: entry.summary for name, entry in BACKENDS.items()}
    summaries[DEFAULT_BACKEND] += " (the default)"
    _print_table(summaries)
    print("\nEncodings, as in sat-NAME or dimacs-NAME:COMMAND:")
    default, *others = BACKENDS["sat"].encodings
    print(f"  {default} (the default)", *others, sep="\n  ")
    print("\nSolvers, as in lazy:NAME or sat:NAME:")
    for name in installed_solvers(incremental=False):
        kind = SOLVERS[name]
        notes = " (the default)" * (name == DEFAULT_SOLVER) + " (sat only)" * (not kind.incremental)
        print(f"  {name}{notes}")


def _print_table(rows: dict[str, str]) -> None:
    width = max(map(len, rows))
    for name, summary in rows.items():
        print(f"{name:{width}}  {summary}")

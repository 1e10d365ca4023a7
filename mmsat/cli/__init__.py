"""The `mmsat` command: the table of subcommands, and the way into one."""

import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from mmsat.cli.endings import Status, run_to_the_end

# Each module offers, under the command's name, a function or a `typer.Typer`. Modules are named,
# not imported, so that a command pays only for itself.
COMMANDS = {
    "check": "mmsat.cli.check",
    "classify": "mmsat.cli.check",
    "models": "mmsat.cli.listings",
    "backends": "mmsat.cli.listings",
    "generate": "mmsat.cli.generate",
    "axe": "mmsat.cli.axe",
}


def main() -> NoReturn:
    sys.exit(run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    """Run a command line in this process, and return its exit status."""
    return run_to_the_end(lambda: _invoke(arguments))


def _invoke(arguments: list[str]) -> None:
    names = [name for name in arguments[:1] if name in COMMANDS] or COMMANDS
    command = typer.main.get_command(_app(names))
    # Typer's own main loop would end a closed pipe with status 1, which here means inconsistent.
    with command.make_context("mmsat", arguments or ["--help"]) as context:
        command.invoke(context)


def _app(names: Iterable[str]) -> typer.Typer:
    app = typer.Typer(
        callback=_mmsat,
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name in names:
        command = getattr(import_module(COMMANDS[name]), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("mmsat", version("mmsat"))
        raise typer.Exit(Status.OK)


def _mmsat(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Decide whether a trace of reads and writes is allowed by a memory consistency model."""

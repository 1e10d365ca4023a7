"""Parses a command line with typer, and calls the subcommand."""

from collections.abc import Mapping
from importlib import import_module
from typing import Annotated

import typer

from mmsat.cli.endings import Status


def invoke(commands: Mapping[str, str], arguments: list[str]) -> None:
    named = {name: commands[name] for name in arguments[:1] if name in commands}
    command = typer.main.get_command(_app(named or commands))
    # Typer's own main loop would end a closed pipe with status 1, which here means inconsistent.
    with command.make_context("mmsat", arguments or ["--help"]) as context:
        command.invoke(context)


def _app(commands: Mapping[str, str]) -> typer.Typer:
    app = typer.Typer(
        callback=_mmsat,
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name, module in commands.items():
        command = getattr(import_module(module), name)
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

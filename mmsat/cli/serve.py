"""`mmsat serve`: the web page."""

from typing import Annotated

import typer


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="The address to listen on.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name that browsers may reach the server by."),
    ] = None,
) -> None:
    """Serve a page that checks a trace under every model.

    The same check is offered as JSON, at /check.
    """
    from mmsat.web.app import Limits
    from mmsat.web.server import run_server

    def ready(address: str) -> None:
        print(f"Serving {address} (Ctrl-C stops it)", flush=True)

    run_server(host, port, allow_host or (), Limits(), ready)

"""Puts the application on a socket."""

import socket
from collections.abc import Callable, Sequence
from typing import Any

from waitress.server import create_server

from mmsat.errors import InputError
from mmsat.web.app import Checker, Limits, create_app

_SPARE_THREADS = 4  # serve the page, and refuse checks, while every place is taken
_CONNECTIONS = 400  # a browser keeps up to six open


def run_server(
    host: str, port: int, allowed: Sequence[str], limits: Limits, ready: Callable[[str], Any]
) -> None:
    """Serve until Ctrl-C. `ready` gets the page's address once requests will be answered."""
    name = f"[{host}]" if ":" in host else host
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"can't listen on {name}:{port}: {error.strerror}") from None
    checker = Checker(limits)
    server = create_server(
        create_app(checker, [host, *allowed]),
        sockets=[listener],
        threads=limits.checks_at_once + limits.checks_waiting + _SPARE_THREADS,
        # Waitress takes in a whole body first. Below this size, the application words the refusal.
        max_request_body_size=16 * limits.request_bytes,
        connection_limit=_CONNECTIONS,
        ident="mmsat",
    )
    checker.warm_up()
    ready(f"http://{name}:{listener.getsockname()[1]}/")
    server.run()

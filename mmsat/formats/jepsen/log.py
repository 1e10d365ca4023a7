"""Reads a history from Jepsen's log, or from the table that it saves as history.txt."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from edn_format import Keyword

from mmsat.errors import InputError
from mmsat.formats.jepsen.forms import FormError, forms
from mmsat.formats.jepsen.history import NO_INVOCATION, History
from mmsat.formats.source import Source, quote
from mmsat.trace import Trace

# A line is a client's entry if it, or its message after the logger's name, starts with a number.
_PROCESS = r"([0-9]{1,19})(?=\s+:|\s*$)"
_LOGGED = re.compile(rf"jepsen\.(?:util|print)[\s:-]+{_PROCESS}", re.IGNORECASE)
_BARE = re.compile(rf"\s*{_PROCESS}")
_OPERATION = re.compile(r"\s+:([\w-]+)\s+:([\w-]+)\s+(\S.*)")
_DIGITS = re.compile(r"[0-9]+")


def read(source: Source) -> Iterator[Trace]:
    history = History(source.file)
    heading, logged = "", False
    for line, text in source.lines():
        process = _LOGGED.search(text)
        logged = logged or process is not None
        # In a log, bare entries are the analysis quoting the history.
        process = process if logged else _BARE.match(text)
        try:
            if process:
                _add(history, line, text, process)
                heading = text[: process.end()]
            elif source.cut_off and _begins_like(text, heading):
                raise InputError(f"found {quote(text)}, expected an operation", None, line, 1)
        except InputError as error:
            raise source.explain(error, "log") from None
    if not heading:
        raise source.explain(InputError(NO_INVOCATION, None, 1, 1), "log")
    yield history.trace()


def _begins_like(text: str, heading: str) -> bool:
    """Whether a line could be the start of one like the latest entry's, and so is no message."""
    return bool(text.strip()) and _DIGITS.sub("0", heading).startswith(_DIGITS.sub("0", text))


def _add(history: History, line: int, text: str, process: re.Match[str]) -> None:
    operation = _OPERATION.match(text, process.end())
    if not operation:
        rest = text[process.end() :].strip()
        found = quote(rest) if rest else "the end of the line"
        reason = f"found {found}, expected a type, a function and a value, as in ':ok :read 3'"
        raise InputError(reason, None, line, process.end() + 1)
    type, function, rest = operation.groups()
    try:
        value = _first_value(rest) if type.lower() in ("invoke", "ok") else None
    except FormError as error:
        raise InputError(error.reason, None, line, operation.start(3) + error.offset + 1) from None
    history.add(line, int(process[1]), Keyword(type), Keyword(function), value)


@lru_cache(maxsize=256)
def _first_value(text: str) -> Any:
    """What follows the value is an error message, and need not be EDN."""
    for _, value in forms(text):
        return value
    raise FormError(f"found {quote(text)}, expected a value", 0)

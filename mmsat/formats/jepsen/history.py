"""Pairs the invocations and completions of a register history into events."""

import re
from collections import Counter
from typing import Any, NamedTuple

from edn_format import Keyword

from mmsat.errors import InputError
from mmsat.formats.builder import Builder
from mmsat.formats.source import quote
from mmsat.trace import Trace

NO_INVOCATION = "found an empty history, expected at least one operation's :invoke"
_REGISTER = "register"


class _Entry(NamedTuple):
    """An invocation or a completion."""

    line: int
    stamp: int
    function: str
    value: Any


def word(value: object) -> str | None:
    """The lower-case name of a keyword."""
    return value.name.lower() if isinstance(value, Keyword) else None


class History:
    """Takes a history's entries in order. An event is labelled with its invocation's line.

    Stamps come from the order of entries, which Jepsen guarantees, and not from `:time`.
    """

    def __init__(self, file: str | None) -> None:
        self._file = file
        self._builder = Builder(file=file)
        self._stamp = 0
        self._pending: dict[int | str, _Entry] = {}
        self._crashes: Counter[int | str] = Counter()
        self._locations: dict[object, str] = {}
        self._names: set[str] = set()
        self._keyed: bool | None = None
        self._invoked = False

    def add(self, line: int, process: Any, type: Any, function: Any, value: Any) -> None:
        """Take an entry of a client, as EDN values."""
        self._stamp = max(self._stamp + 1, line)
        process = process.name if isinstance(process, Keyword) else process
        if not _is_integer(process) and not isinstance(process, str):
            raise self._error(line, process, "a process")
        if word(function) not in ("read", "write", "cas"):
            raise self._error(line, function, "a register's :read, :write or :cas")
        entry = _Entry(line, self._stamp, function.name.lower(), value)
        outcome = word(type)
        if outcome == "invoke":
            self._invoke(process, entry)
        elif outcome in ("ok", "fail", "info"):
            self._complete(process, outcome, entry)
        else:
            raise self._error(line, type, "the type :invoke, :ok, :fail or :info")

    def trace(self) -> Trace:
        if not self._invoked:
            raise InputError(NO_INVOCATION, self._file, 1, 1)
        for process, call in self._pending.items():
            self._add_event(process, call, None)
        return self._builder.build(allow_empty=True)

    def _invoke(self, process: int | str, call: _Entry) -> None:
        if process in self._pending:
            expected = f"the completion of line {self._pending[process].line} first"
            raise self._error(call.line, Keyword("invoke"), expected)
        self._pending[process] = call
        self._invoked = True

    def _complete(self, process: int | str, type: str, completion: _Entry) -> None:
        call = self._pending.pop(process, None)
        if call is None or call.function != completion.function:
            expected = f"an :invoke of :{completion.function} by process {quote(process)} first"
            raise self._error(completion.line, Keyword(type), expected)
        if type == "info":
            self._add_event(process, call, None)
        elif type == "ok":
            if call.function != "read" and completion.value not in (None, call.value):
                raise self._error(completion.line, completion.value, f"line {call.line}'s value")
            self._add_event(process, call, completion)

    def _add_event(self, process: int | str, call: _Entry, completion: _Entry | None) -> None:
        """Add what `call` did or, without a completion, may have done."""
        if call.function == "read" and completion is None:
            return
        location, values = self._split(
            completion if completion and call.function == "read" else call
        )
        # An uncertain event ends its thread, so a process that goes on is a new one.
        crashes = self._crashes[process]
        thread = f"{process}.{crashes}" if crashes else process
        end = completion.stamp if completion else None
        self._builder.line = call.line
        if call.function == "read":
            self._builder.read(thread, location, values[0], call.stamp, end)
        elif call.function == "write":
            self._builder.write(thread, location, values[0], call.stamp, end, not completion)
        else:
            self._builder.rmw(
                thread, location, values[0], values[1], call.stamp, end, not completion
            )
        if not completion:
            self._crashes[process] += 1

    def _split(self, entry: _Entry) -> tuple[str, list[Any]]:
        """The entry's location, and its value or its old and new values."""
        value, is_cas = entry.value, entry.function == "cas"
        keyed = _is_pair(value) and (not is_cas or _is_pair(value[1]))
        if self._keyed is not None and keyed != self._keyed:
            expected = "[key value]" if self._keyed else "a value without a key"
            raise self._error(entry.line, value, f"{expected}, as in the rest of the history")
        self._keyed = keyed
        key, value = value if keyed else (None, value)
        if is_cas and not _is_pair(value):
            raise self._error(entry.line, value, "[old new]")
        values = value if is_cas else [value]
        for item in values:
            if item is not None and not _is_integer(item):
                raise self._error(entry.line, item, "an integer or nil as a register's value")
        return self._location(key, entry.line), values

    def _location(self, key: Any, line: int) -> str:
        identity = ("keyword", key.name) if isinstance(key, Keyword) else key
        if not (key is None or _is_integer(key) or isinstance(key, str | Keyword)):
            raise self._error(line, key, "an integer, a string or a keyword as a key")
        if identity not in self._locations:
            spelling = re.sub(r"\W", "_", str(key).removeprefix(":"), flags=re.ASCII)
            name = f"key.{spelling}" if self._keyed else _REGISTER
            if name in self._names:
                name += f".{len(self._names)}"
            self._names.add(name)
            self._locations[identity] = name
            self._builder.line = line
            self._builder.init(name, None)
        return self._locations[identity]

    def _error(self, line: int, found: object, expected: str) -> InputError:
        shown = (
            "nil" if found is None else quote(str(found) if isinstance(found, Keyword) else found)
        )
        return InputError(f"found {shown}, expected {expected}", self._file, line, 1)


def _is_integer(value: object) -> bool:
    return type(value) is int


def _is_pair(value: object) -> bool:
    return isinstance(value, list) and len(value) == 2

"""Reads JSON Lines: one object for each line that trace text would have."""

import json
import re
from collections.abc import Iterator
from typing import Any, NoReturn

from mmsat.errors import InputError
from mmsat.formats.builder import Builder
from mmsat.formats.limits import LimitError
from mmsat.formats.source import NO_OPERATION, Source, quote
from mmsat.formats.spelling import DEPENDENCIES, JSONL_VERSION, OPERATORS
from mmsat.kinds import Operator
from mmsat.trace import Trace
from mmsat.trace.events import UNRECORDED
from mmsat.trace.wording import Wording

Record = dict[str, Any]

# For each op, the fields that it needs and those that it may have. They are `Builder`'s parameters.
_EVENT = "begin end label mark reserved addr data ctrl rmw"
_ACCESS = f"{_EVENT} size"
_ARITHMETIC = OPERATORS[Operator.ADD : Operator.CMPXCHG]
_SCHEMA = {
    "read": ("thread location value", _ACCESS),
    "write": ("thread location value", f"{_ACCESS} maybe"),
    "fence": ("thread", _EVENT),
    "rmw": ("thread location old new", f"{_ACCESS} maybe"),
    **dict.fromkeys(_ARITHMETIC, ("thread location operand old", f"{_ACCESS} maybe width")),
    "cmpxchg": ("thread location expected new old", f"{_ACCESS} maybe width"),
    "wait": ("thread location value result", f"{_ACCESS} width"),
    "notify": ("thread location count woke", _ACCESS),
    "begin": ("thread", "begin"),
    "commit": ("thread", "end maybe"),
    "abort": ("thread", "end"),
    "init": ("location value", "size"),
    "final": ("location value", "size"),
    "pin": ("source read", ""),
    "trace": ("", "name version"),
    "check": ("", ""),
}
_NEEDED = {op: frozenset(needed.split()) for op, (needed, _) in _SCHEMA.items()}
_ALLOWED = {op: frozenset(" ".join(fields).split()) for op, fields in _SCHEMA.items()}
_VALUES = frozenset(["value", "old", "new", "operand", "expected"])
_FLAGS = frozenset(["maybe", "reserved"])
_DEPENDENCIES = frozenset(DEPENDENCIES)
_UNKNOWN = {"value": UNRECORDED}
_EXACT_FLOATS = 2**53
_NUMBER = re.compile(r"(-?[0-9]{1,39})|-?0x[0-9a-f]+", re.IGNORECASE)
_CHECK = re.compile(r'"op"\s*:\s*"check"', re.IGNORECASE)


def read(source: Source) -> Iterator[Trace | InputError]:
    reader = _Reader(source)
    first, in_bad_trace = True, False
    line = 0
    for line, text in source.lines():
        if in_bad_trace:
            in_bad_trace = not _CHECK.search(text)
            continue
        try:
            if not reader.read_line(line, text):
                continue
        except LimitError:
            raise
        except InputError as error:
            in_bad_trace = not _CHECK.search(text)
            yield source.explain(error, "jsonl")
        else:
            yield reader.finish()
        reader, first = _Reader(source), False
    if reader.stated:
        yield reader.finish()
    elif first:
        yield InputError(NO_OPERATION, source.file, max(line, 1), 1)


def _fields(pairs: list[tuple[str, Any]]) -> Record:
    record = {key.lower(): value for key, value in pairs}
    if len(record) < len(pairs):
        raise ValueError("a field is repeated")
    return record


def _whole(value: object) -> object:
    """An integer for a float that stands for one exactly."""
    if isinstance(value, float) and value.is_integer() and abs(value) < _EXACT_FLOATS:
        return int(value)
    return value


_decode = json.JSONDecoder(object_pairs_hook=_fields).decode
_encode = json.JSONEncoder(ensure_ascii=False).encode


class _Extras(Wording):
    """Each event's `meta`, `label` and hexadecimal."""

    def __init__(self) -> None:
        self.texts: dict[int, str] = {}

    def comment(self, event: int) -> str:
        return self.texts.get(event, "")


class _Reader:
    """Reads the lines of one trace."""

    def __init__(self, source: Source) -> None:
        self.file = source.file
        self.line = 0
        self.stated = False
        self.name: str | None = None
        self.extras = _Extras()
        self.builder = Builder(file=source.file, initial=source.initial, wording=self.extras)
        self.labels: dict[int | str, int] = {}
        self.pins: list[tuple[Any, Any, int]] = []

    def read_line(self, line: int, text: str) -> bool:
        """Read a line, and say whether it ends the trace."""
        if text.lstrip()[:1] in ("", "#"):
            return False
        self.builder.line = self.line = line
        op, fields, extras = self._parse(text)
        if op == "trace" and self.stated:
            self._refuse(op, 'it only as the first line of a trace; "check" ends the one before')
        self.stated = True
        if op == "trace":
            self._header(fields.get("name"), fields.get("version", JSONL_VERSION))
        elif op == "pin":
            self.pins.append((fields["source"], fields["read"], line))
        elif op == "init" and fields == _UNKNOWN:
            self.builder.init_unknown()
        elif op != "check":
            label = fields.pop("label", None)
            if op in _ARITHMETIC:
                event = self.builder.operate(operator=op, **fields)
            else:
                event = getattr(self.builder, op)(**fields)
            if label is not None:
                self._define(label, event)
            if extras and event is not None:
                self.extras.texts[event] = _encode(extras)[1:-1]
        return op == "check"

    def finish(self) -> Trace | InputError:
        try:
            for source, read, line in self.pins:
                self.builder.line = self.line = line
                self.builder.pin(
                    None if source == "init" else self._event(source), self._event(read)
                )
            trace = self.builder.build()
        except InputError as error:
            return error
        trace.name = self.name
        return trace

    def _parse(self, text: str) -> tuple[str, Record, Record]:
        """The op, its fields, and the fields that the trace won't have as they were written."""
        try:
            fields = _decode(text)
        except json.JSONDecodeError as error:
            found = quote(text[error.pos :]) if text[error.pos :] else "the end of the line"
            reason = f"found {found}, expected one JSON object to a line ({error.msg.lower()})"
            raise InputError(reason, self.file, self.line, error.colno) from None
        except (ValueError, RecursionError):
            self._refuse(text, "JSON with no repeated field, huge number or deep nesting")
        if not isinstance(fields, dict):
            self._refuse(fields, "one JSON object to a line")
        op = fields.pop("op", None)
        if not isinstance(op, str) or (op := op.lower()) not in _SCHEMA:
            self._refuse(text if op is None else op, f'an "op" among {", ".join(_SCHEMA)}')
        extras = {"meta": fields.pop("meta")} if "meta" in fields else {}
        if op != "init" or fields != _UNKNOWN:
            self._check_fields(op, fields, extras)
        if "label" in fields:
            extras["label"] = fields["label"]
        return op, fields, extras

    def _check_fields(self, op: str, fields: Record, extras: Record) -> None:
        allowed = _ALLOWED[op]
        for key, value in fields.items():
            if key not in allowed:
                self._refuse(key, f"a field of {op}: {', '.join([*sorted(allowed), 'meta'])}")
            if isinstance(value, bool) != (key in _FLAGS):
                self._refuse(value, f'true or false for "maybe" and "reserved" alone, in "{key}"')
            if isinstance(value, str) and key in _VALUES and (number := _NUMBER.fullmatch(value)):
                fields[key] = int(value, 10 if number[1] else 16)
                if not number[1]:
                    extras[key] = value
            elif key in _DEPENDENCIES and value is not None:
                labels = value if isinstance(value, list) else [value]
                fields[key] = [self._event(_whole(label), "an earlier read") for label in labels]
            elif isinstance(value, float):
                fields[key] = _whole(value)
        for key in _NEEDED[op]:
            if key not in fields:
                missing = ", ".join(sorted(_NEEDED[op] - fields.keys()))
                self._refuse(op, f"it to come with {missing}")

    def _header(self, name: object, version: object) -> None:
        if version != JSONL_VERSION:
            self._refuse(version, f"the format version {JSONL_VERSION}; a later mmsat may read it")
        if not isinstance(name, str | None):
            self._refuse(name, "a string as the name")
        self.name = name and name.encode(errors="replace").decode()

    def _define(self, label: object, event: int) -> None:
        if not isinstance(label, int | str) or label == "init" or label in self.labels:
            self._refuse(label, 'a label: a string or integer that is not repeated, nor "init"')
        self.labels[label] = event

    def _event(self, label: Any, expected: str = "an event") -> int:
        if type(label) not in (int, str) or label not in self.labels:
            self._refuse(label, f"the label of {expected}")
        return self.labels[label]

    def _refuse(self, found: object, expected: str) -> NoReturn:
        raise InputError(f"found {quote(found)}, expected {expected}", self.file, self.line, 1)

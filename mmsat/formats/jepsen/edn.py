"""Reads a history that is EDN: one list of maps, or one map after another."""

from collections.abc import Iterator
from typing import Any

from mmsat.errors import InputError
from mmsat.formats.jepsen.forms import Collection, FormError, forms
from mmsat.formats.jepsen.history import History, word
from mmsat.formats.limits import MAX_EDN_BYTES
from mmsat.formats.source import Source
from mmsat.trace import Trace


def read(source: Source) -> Iterator[Trace]:
    text = source.text(MAX_EDN_BYTES)
    history = History(source.file)
    line, counted = 1, 0
    try:
        for offset, form in forms(text, unwrap=True):
            line += text.count("\n", counted, offset)
            counted = offset
            entry = _entry(form, offset)
            if word(entry["process"]) != "nemesis":
                history.add(line, entry["process"], entry["type"], entry["f"], entry.get("value"))
    except FormError as error:
        raise _placed(error, text, source) from None
    yield history.trace()


def _entry(form: Any, offset: int) -> dict[str | None, Any]:
    if not isinstance(form, Collection) or form.opener != "MAP_START":
        raise FormError("found a lone value, expected a map such as {:type :invoke, ...}", offset)
    entry = dict(zip(map(word, form.items[::2]), form.items[1::2], strict=False))
    if None in entry or 2 * len(entry) != len(form.items):
        raise FormError("found a malformed map, expected distinct keywords with values", offset)
    if word(entry.get("process")) != "nemesis":
        for key in ("process", "type", "f"):
            if key not in entry:
                raise FormError(f"found a map without :{key}, expected an operation", offset)
    return entry


def _placed(error: FormError, text: str, source: Source) -> InputError:
    start = text.rfind("\n", 0, error.offset) + 1
    line = text.count("\n", 0, start) + 1
    placed = InputError(error.reason, source.file, line, error.offset - start + 1)
    return source.explain(placed, "edn")

"""The suite on reading Jepsen's files."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.lines import Line, Target
from benchmarks.session import Session
from mmsat.cli.files import whole_file
from mmsat.formats import read
from mmsat.kinds import READ, WRITE

Entry = dict[str, Any]

_FUNCTIONS = {READ: "read", WRITE: "write", READ | WRITE: "cas"}


def histories(session: Session) -> Iterator[Line]:
    """A linearizable history of 500,000 operations, in each of Jepsen's forms"""
    trace = session.trace("linearizable", 500_000, rmws=0.1)
    for case, name, text, spell in (
        ("EDN", "numbers.edn", _edn, int),
        ("EDN, with strings as keys and values", "strings.edn", _edn, "item {}".format),
        ("JSON, on one line", "numbers.json", _json, int),
        ("jepsen.log", "numbers.log", _log, int),
    ):
        path = trace.with_name(f"{trace.stem}-{name}")
        if not path.exists():
            with whole_file(path) as file:
                file.writelines(text(_entries(trace, spell)))
        run = session.check(path, "linearizable", expect="consistent")
        case += f", {path.stat().st_size / 1e6:.0f} MB"
        yield Line(case, run, Target(times=4), session.baseline(), "tso, 1M events")


def _entries(path: Path, spell: Callable[[int], object]) -> Iterator[Entry]:
    """The trace as a history, in which 0 is nil."""
    [trace] = read(path)
    moments = [(trace.begin[event], False, event) for event in range(trace.size)]
    moments += [(trace.end[event], True, event) for event in range(trace.size)]
    for index, (stamp, done, event) in enumerate(sorted(moments)):
        function, process = _FUNCTIONS[trace.kind[event]], trace.thread[event]
        old, new = (spell(v) if v else None for v in (trace.loaded[event], trace.stored[event]))
        value = {"read": old if done else None, "write": new, "cas": [old, new]}[function]
        yield {
            "index": index,
            "time": 1000 * stamp,
            "type": "ok" if done else "invoke",
            "process": process,
            "f": function,
            "value": [spell(trace.location[event]), value],
            "node": f"n{process % 5}",
        }


def _edn(entries: Iterator[Entry]) -> Iterator[str]:
    for entry in entries:
        fields = (
            f":{name} {f':{value}' if name in ('type', 'f') else _form(value)}"
            for name, value in entry.items()
        )
        yield f"{{{', '.join(fields)}}}\n"


def _json(entries: Iterator[Entry]) -> Iterator[str]:
    for entry in entries:
        yield ("," if entry["index"] else "[") + json.dumps(entry, separators=(",", ":"))
    yield "]"


def _log(entries: Iterator[Entry]) -> Iterator[str]:
    for each in entries:
        yield (
            "2030-01-01 10:00:00,000{GMT}\tINFO\t[jepsen worker 0] jepsen.print: "
            f"{each['process']}\t:{each['type']}\t:{each['f']}\t{_form(each['value'])}\n"
        )


def _form(value: object) -> str:
    return json.dumps(value, separators=(" ", "")).replace("null", "nil")

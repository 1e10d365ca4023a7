"""Judges a core as a user would: by cutting its lines out of the file and checking them again."""

from replay import Replay

from mmsat import kinds
from mmsat.checking import check
from mmsat.errors import InputError
from mmsat.formats import parse


def cut(text, lines, relaxed=()):
    """The trace of these lines alone, at their old numbers; a relaxed update is its write."""
    whole = parse(text)
    rows = [row if number in lines else "" for number, row in enumerate(text.splitlines(), 1)]
    for event in range(whole.size):
        if whole.line[event] in relaxed and whole.line[event] in lines:
            rows[whole.line[event] - 1] = _as_write(whole, event, rows[whole.line[event] - 1])
    return parse("\n".join(rows))


def _as_write(trace, event, row):
    thread, _, rest = row.partition(": ")
    label = rest[: rest.index("]") + 1] if rest.startswith("[") else ""
    maybe = "maybe " * bool(trace.kind[event] & kinds.UNCERTAIN)
    write = f"{trace.locations[trace.location[event]]} := {trace.stored[event]}"
    return f"{thread}: {label} {maybe}{write} {''.join(rest.partition('@')[1:])}"


def needs(text, model, lines, relaxed):
    """The lines of the file that these can't do without, lest they fail for the wrong reason."""
    trace = parse(text)
    whole = Replay(
        trace, model, {"core": [*lines, *trace.initial_lines.values()], "relaxed": relaxed}
    )
    needed = set()
    for line in lines:
        event = whole.events.get(line)
        if line in whole.finals:
            needed |= _stated(trace, whole.endings(line), whole.finals[line].location)
        elif event and event.reads:
            needed |= _stated(trace, whole.sources(line), event.location)
    return needed


def _stated(trace, writers, location):
    initial = trace.initial_lines.get(location) if trace.initial[location] else None
    return {initial if writer == "init" else writer for writer in writers} - {None}


def assert_good_core(text, result):
    model, core, relaxed = result.model, set(result.core), result.relaxed
    assert result.minimal
    assert needs(text, model, core, relaxed) <= core
    assert not check(cut(text, core, relaxed), model, backend="reference")
    assert not check(parse(result.core_text()), model, backend="reference")
    for line in core - _wake_ups(result.trace):
        rest = core - {line}
        try:
            smaller = check(cut(text, rest, relaxed), model, backend="reference")
        except InputError:  # no operation or stamp is left, or a pin has lost its label
            continue
        assert smaller or not needs(text, model, rest, relaxed) <= rest, f"line {line} can go"


def _wake_ups(trace):
    return {
        line
        for kind, woke, line in zip(trace.kind, trace.loaded, trace.line, strict=True)
        if kind & kinds.WOKEN or (kind & kinds.NOTIFY and woke)
    }

"""What reports call events and views, and how users' text is made safe to print."""

from collections import Counter

from mmsat.buffers import to_list
from mmsat.kinds import FENCE, READ, WRITE
from mmsat.model.relations import EVERY_EVENT
from mmsat.model.syntax import Family, Model
from mmsat.sorts import HALVES, SORTS, word_for
from mmsat.trace import Trace

_SORTS = {READ: "reads", WRITE: "writes", FENCE: "fences"}


def printable(text: str) -> str:
    """`text` on one line, with whatever a terminal would act on spelled as an escape."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def event_labels(trace: Trace) -> list[int] | list[str]:
    """Each event's line. Events that share a line are told apart as in `7.1` and `7.2`.

    The halves of an update are one event to its author, and have one label. So have the parts of
    an access, and the accesses of a transaction, which their locations tell apart.
    """
    lines = to_list(trace.line)
    if trace.transactional or trace.layout is not None:
        return lines
    halves = trace.sorts & HALVES
    repeats = {e for e in range(trace.size if halves else 0) if half_of(trace, e) == "write"}
    if len(set(lines)) == len(lines) - len(repeats):
        return lines
    passed: Counter[int] = Counter()
    labels = []
    for event, line in enumerate(lines):
        passed[line] += event not in repeats
        labels.append(f"{line}.{passed[line]}")
    return labels


def half_of(trace: Trace, event: int) -> str:
    """`read` or `write`, if the event is that half of an update; otherwise empty."""
    if event < 0 or not HALVES >> trace.sort[event] & 1:
        return ""
    return "read" if trace.kind[event] & READ else "write"


def mark_of(trace: Trace, event: int) -> str:
    """As in `release`, `fence` or `fence r,rw`."""
    kind, mark, _ = SORTS[trace.sort[event]]
    return " ".join(["fence"] * (kind == FENCE) + [word_for(mark)] * bool(mark))


def view_name(trace: Trace, model: Model, family: int, thread: int, location: int) -> str:
    """As in `all`, `writes` or `thread 0, location x`. No two views of a model share a name."""
    scopes = [_scope(each) for each in model.families]
    name = scopes[family].format(
        thread=trace.threads[thread] if thread >= 0 else None,
        location=trace.locations[location] if location >= 0 else None,
    )
    return f"{name} (family {family + 1})" if scopes.count(scopes[family]) > 1 else name


def _scope(family: Family) -> str:
    parts = ["thread {thread}"] * family.per_thread + ["location {location}"] * family.per_location
    if parts:
        return ", ".join(parts)
    if family.members == EVERY_EVENT:
        return "all"
    return " and ".join(name for kind, name in _SORTS.items() if family.members.has(kind, False))

"""What reports call events and views, and how users' text is made safe to print."""

from collections import Counter

from mmsat.buffers import to_list
from mmsat.kinds import FENCE, READ, WRITE
from mmsat.model.relations import EVERY_EVENT
from mmsat.model.syntax import Family, Model
from mmsat.trace import Trace

_SORTS = {READ: "reads", WRITE: "writes", FENCE: "fences"}


def printable(text: str) -> str:
    """`text` on one line, with whatever a terminal would act on spelled as an escape."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def event_labels(trace: Trace) -> list[int] | list[str]:
    """Each event's line. Events that share a line are told apart as in `7.1` and `7.2`."""
    lines = to_list(trace.line)
    if len(set(lines)) == len(lines):
        return lines
    passed: Counter[int] = Counter()
    labels = []
    for line in lines:
        passed[line] += 1
        labels.append(f"{line}.{passed[line]}")
    return labels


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

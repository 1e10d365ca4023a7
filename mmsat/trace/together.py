"""The events that belong with an event: those of its sized access, or of its transaction."""

from collections.abc import Iterable

from mmsat.kinds import ACCESS
from mmsat.trace.columns import Trace


def access_start(trace: Trace, event: int) -> int:
    """The first of the events that a sized access was cut into, aligned or not."""
    while _continues_an_access(trace, event):
        event -= 1
    return event


def access_end(trace: Trace, event: int) -> int:
    while _continues_an_access(trace, event + 1):
        event += 1
    return event + 1


def whole_accesses(trace: Trace, items: Iterable[int]) -> list[int]:
    """In ascending order."""
    found: set[int] = set()
    for item in items:
        if item not in found:
            found.update(range(access_start(trace, item), access_end(trace, item)))
    return sorted(found)


def transaction_of(trace: Trace, event: int) -> list[int]:
    if not len(trace.group):
        return [event]
    found = []
    for other in range(trace.group[event], trace.size):
        if trace.group[other] == trace.group[event]:
            found.append(other)
        elif trace.thread[other] == trace.thread[event]:
            break
    return found


def _continues_an_access(trace: Trace, event: int) -> bool:
    if trace.layout is None or not 0 < event < trace.size:
        return False
    alike = trace.kind[event] == trace.kind[event - 1] and trace.kind[event] & ACCESS != 0
    same_thread = trace.thread[event] == trace.thread[event - 1]
    return alike and same_thread and trace.line[event] == trace.line[event - 1]

"""Checks a draft's pins, and gives them to its trace."""

from mmsat import buffers
from mmsat.formats.draft import Draft
from mmsat.kinds import ACCESS, DIFFERS, INITIAL, NO_SOURCE, READ, UNCERTAIN, WRITE
from mmsat.trace import transactions
from mmsat.trace.columns import Trace


def attach(draft: Draft, trace: Trace) -> int:
    role = transactions.roles(trace) if trace.transactional else buffers.octets(0)
    trace.pin = buffers.ints(trace.size, NO_SOURCE)
    followers: dict[tuple[int, int], int] = {}  # by location and write, the next write
    for at in range(0, draft.pins.size, 3):
        source = draft.pins.items[at]
        event = draft.pins.items[at + 1]
        line = draft.pins.items[at + 2]
        fault = _fault(trace, source, event)
        if fault is None and not trace.kind[event] & READ:
            other = followers.setdefault((trace.location[event], source), event)
            if other != event:
                fault = f"found a second write after one, expected only line {trace.line[other]}"
            elif not role[event] or (source != INITIAL and not role[source]):
                fault = "found a write that is aborted or overwritten in its own transaction, "
                fault += "expected only transactions' last writes to be put in order"
        if fault is not None:
            raise draft.error(fault, line)
        if trace.pin[event] == NO_SOURCE:
            trace.pin[event] = source
            trace.pin_lines[event] = line
    return _refuse_cycles(draft, trace, followers)


def _fault(trace: Trace, source: int, event: int) -> str | None:
    kind, location = trace.kind[event], trace.location[event]
    if not kind & READ and not (kind & WRITE and trace.transactional):
        return f"found a pin to line {trace.line[event]}, which reads nothing, expected a read"
    if trace.transactional and kind & (ACCESS | UNCERTAIN) == ACCESS | UNCERTAIN:
        return "found a pin to an uncertain update, expected none beside transactions"
    if trace.pin[event] != NO_SOURCE and trace.pin[event] != source:
        return f"found a second source, expected only that of line {trace.pin_lines[event]}"
    if source == event:
        return "found an event pinned to itself, expected another event as its source"
    if source == INITIAL:
        if len(trace.unknown_initial) and trace.unknown_initial[location]:
            return None
        value = trace.initial[location]
    elif not trace.kind[source] & WRITE:
        return f"found a pin from line {trace.line[source]}, which writes nothing, expected a write"
    elif trace.location[source] != location:
        found, expected = trace.locations[trace.location[source]], trace.locations[location]
        return f"found a pin from another location, {found}, expected a write to {expected}"
    else:
        value = trace.stored[source]
    if kind & READ and (value != trace.loaded[event]) != (kind & DIFFERS != 0):
        return f"found a pin from another value, expected one that line {trace.line[event]} read"
    return None


def _refuse_cycles(draft: Draft, trace: Trace, followers: dict[tuple[int, int], int]) -> int:
    """Take each chain of writes away from its start. What is left has none."""
    pinned = set(followers.values())
    for location, source in [key for key in followers if key[1] not in pinned]:
        while (location, source) in followers:
            source = followers.pop((location, source))
    if followers:
        line = max([trace.pin_lines[write] for write in followers.values()])
        raise draft.error("found a cycle of pinned writes, expected an order", line)
    return 0

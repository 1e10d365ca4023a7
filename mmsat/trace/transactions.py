"""What the axioms see of a transaction: its external reads and last writes, unless it aborted."""

from mmsat import buffers
from mmsat.buffers import Bytes, Ints, Stack
from mmsat.kinds import DIFFERS, NO_SOURCE, NONE, READ, UNCERTAIN, WRITE
from mmsat.trace import parts, unknowns
from mmsat.trace.columns import Trace

# An event's role. A broken read contradicts its own transaction, or is pinned to a hidden write.
HIDDEN, VISIBLE, BROKEN = range(3)


def roles(trace: Trace) -> Bytes:
    role = buffers.octets(trace.size)
    following = _following(trace)
    written = buffers.ints(trace.location_count, NONE)  # latest, going transaction by transaction
    for first in range(trace.size):
        if _group(trace, first) == first and not (len(trace.aborted) and trace.aborted[first]):
            event = first
            while event != NONE:
                role[event] = _role(trace, event, written, role)
                event = following[event]
    for read in range(len(trace.pin)):
        if role[read] == VISIBLE and trace.pin[read] >= 0 and role[trace.pin[read]] == HIDDEN:
            role[read] = BROKEN
    return role


def reduced(trace: Trace, origins: Stack) -> Trace:
    """The events that are not hidden, which `origins` gets. Nothing can feed a broken read."""
    role = roles(trace)
    broken = Stack(0)
    for event in range(trace.size):
        if role[event] == BROKEN:
            broken.push(origins.size)
        if role[event] != HIDDEN:
            origins.push(event)
    if origins.size == trace.size and not broken.size:
        return trace
    part = parts.subset(trace, origins.used(), ())
    if broken.size:
        _starve(part, broken.used())
    return part


def _group(trace: Trace, event: int) -> int:
    return trace.group[event] if len(trace.group) else event


def _following(trace: Trace) -> Ints:
    """The next event of each one's transaction."""
    following = buffers.ints(trace.size, NONE)
    latest = buffers.ints(trace.thread_count, NONE)
    for event in range(len(trace.group)):
        if trace.group[event] != event:
            following[latest[trace.thread[event]]] = event
        latest[trace.thread[event]] = event
    return following


def _role(trace: Trace, event: int, written: Ints, role: Bytes) -> int:
    kind, location = trace.kind[event], trace.location[event]
    if kind == READ | UNCERTAIN or kind == READ | UNCERTAIN | DIFFERS:
        return HIDDEN
    own = written[location] if location != NONE else NONE
    if kind & WRITE:
        written[location] = event
    if own < _group(trace, event) or _group(trace, own) != _group(trace, event):
        return VISIBLE
    if kind & WRITE:
        role[own] = HIDDEN
        return VISIBLE
    if len(trace.pin) and trace.pin[event] != NO_SOURCE and trace.pin[event] != own:
        return BROKEN
    return HIDDEN if kind & DIFFERS or trace.loaded[event] == trace.stored[own] else BROKEN


def _starve(part: Trace, reads: Ints) -> int:
    """Let `reads` return a value that nobody wrote, and that memory did not start with."""
    unused = unknowns.unused_value(part)
    unknown = buffers.octets(len(part.unknown_initial))
    for location in range(len(unknown)):
        unknown[location] = part.unknown_initial[location]
    part.unknown_initial = unknown
    for at in range(len(reads)):
        read = reads[at]
        part.kind[read] &= ~DIFFERS
        part.loaded[read] = unused
        if len(unknown):
            unknown[part.location[read]] = False
        if len(part.pin):
            part.pin[read] = NO_SOURCE
            part.pin_lines.pop(read, None)
    return 0

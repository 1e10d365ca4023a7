"""Finds the plain writes that must directly follow another, as if they were read-modify-writes.

A pin says so outright. Where no update is lost, so does a read of the location earlier in the
write's own transaction. `reservations` adds the writes of reserved pairs.
"""

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import ACCESS, NO_SOURCE, NONE, WRITE
from mmsat.model.syntax import Model
from mmsat.relations.sparse.links import Links
from mmsat.trace.columns import Trace


def followed_writes(trace: Trace, links: Links, model: Model, sources: Ints) -> Ints:
    """By event, the write that it directly follows or else reads in a view; or NO_SOURCE."""
    has_pins = len(trace.pin) > 0
    updates = trace.transactional and len(trace.group) > 0 and model.loses_no_update
    if model.families and model.families[0].visibility:
        follows = buffers.ints(trace.size, NO_SOURCE)
    else:
        follows = buffers.copy(sources) if has_pins or updates else sources
    for event in range(trace.size if has_pins or updates else 0):
        if trace.kind[event] & ACCESS != WRITE:
            continue
        if has_pins and trace.pin[event] != NO_SOURCE:
            follows[event] = trace.pin[event]
        elif updates and links.previous_here[event] >= trace.group[event]:
            read = read_before(event, trace, links, sources)
            follows[event] = sources[read] if read != NONE else NO_SOURCE
    return follows


def read_before(write: int, trace: Trace, links: Links, sources: Ints) -> int:
    """Its group's last read of the location that has a source, other than itself; or NONE."""
    read = links.previous_here[write]
    while read >= trace.group[write] and sources[read] in (NO_SOURCE, write):
        read = links.previous_here[read]
    return read if read >= trace.group[write] else NONE

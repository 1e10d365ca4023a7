"""Refutes a trace by counting: each read-modify-write uses up one write of the value it read."""

from mmsat import buffers
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.sources.codes import CERTAIN
from mmsat.buffers import Bytes
from mmsat.evidence import Conflict, Count, Lemma, Tally
from mmsat.kinds import ACCESS, DIFFERS, NONE, WRITE
from mmsat.trace.columns import Trace


def overused_value(trace: Trace, candidates: Candidates, status: Bytes) -> int:
    """A value that is replaced more often than it is written, with the fewest writes; or NONE.

    This holds under every model that has a view, since every view has all the writes.
    """
    used = buffers.ints(candidates.value_count, 0)
    found = NONE
    for event in range(trace.size):
        if trace.kind[event] & (ACCESS | DIFFERS) == ACCESS and status[event] == CERTAIN:
            value = candidates.read[event]
            used[value] += 1
            writers = candidates.writers[value]
            if used[value] > writers and (found == NONE or writers < candidates.writers[found]):
                found = value
    return found


def lost_update(trace: Trace, candidates: Candidates, status: Bytes, value: int) -> Conflict:
    """Its suspects are the writes of `value`, and the read-modify-writes that replace it."""
    writes, updates = [], []
    for event in range(trace.size):
        kind = trace.kind[event]
        if kind & WRITE and candidates.wrote[event] == value:
            writes.append(event)
        is_update = kind & (ACCESS | DIFFERS) == ACCESS and status[event] == CERTAIN
        if is_update and candidates.read[event] == value:
            updates.append(event)
    lemmas: list[Lemma] = [Count(Tally.UPDATES, updates)]
    return Conflict(sorted({*writes, *updates}).copy, lemmas.copy)

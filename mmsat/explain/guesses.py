"""Where in a trace to look for a core."""

from collections.abc import Iterator
from itertools import chain, pairwise

from mmsat.buffers import to_list
from mmsat.explain.counts import count_wake_ups
from mmsat.explain.piece import (
    Piece,
    around,
    branches,
    first_reader,
    stand_ins,
    with_sources,
)
from mmsat.explain.proof import WakeCount, WokeTooMany
from mmsat.explain.taken import with_known_initials
from mmsat.kinds import ACCESS, NONE
from mmsat.model.syntax import Model
from mmsat.trace import Trace
from mmsat.trace.together import transaction_of

_CHAIN_STEPS = 4
_LOCATIONS = 64  # each takes a pass over the trace


def guesses(trace: Trace, model: Model, suspects: set[int]) -> Iterator[Piece]:
    """Ever larger pieces, which follow the suspects' chains of read-modify-writes further back."""
    if trace.waits:
        # Here alone, part of a queue's wake-ups will do: the others could not mend the count.
        match count_wake_ups(trace):
            case WokeTooMany(notify):
                yield Piece(trace, [notify], frozenset())
            case WakeCount(notifies, waits):
                yield with_sources(trace, notifies + waits, frozenset())
    piece = around(trace, [*suspects, *_finals(trace, suspects)] if trace.finals else suspects)
    if trace.transactional:
        piece = around(trace, piece.items + _hiding(trace, piece.events()))
    if len(trace.unknown_initial):
        piece = around(trace, piece.items + _telling_initials(trace, piece.events()))
    yield piece
    if trace.transactional:
        piece = around(trace, (e for event in piece.events() for e in transaction_of(trace, event)))
        yield piece
    elif model.axioms:
        piece = around(trace, piece.items + _between(trace, piece.events()))
        yield piece
    for _ in range(_CHAIN_STEPS):
        if not piece.relaxed:
            return
        piece = around(trace, piece.items)
        yield piece
    if chained := {trace.location[event] for event in piece.relaxed}:
        kinds = enumerate(to_list(trace.kind))
        updates = [
            e for e, kind in kinds if kind & ACCESS == ACCESS and trace.location[e] in chained
        ]
        yield around(trace, piece.items + updates)


def _hiding(trace: Trace, events: list[int]) -> list[int]:
    """Their transactions' accesses to their locations, which may hide a write or answer a read."""
    mates = ((event, mate) for event in events for mate in transaction_of(trace, event))
    return [mate for event, mate in mates if trace.location[mate] == trace.location[event]]


def _telling_initials(trace: Trace, events: list[int]) -> list[int]:
    """For each of their locations, a read that shows what unknown memory started with."""
    known = with_known_initials(trace)
    locations = {trace.location[event] for event in events if trace.kind[event] & ACCESS}
    reads = (first_reader(trace, at, known.initial[at]) for at in sorted(locations)[:_LOCATIONS])
    return [read for read in reads if read != NONE]


def _between(trace: Trace, events: list[int]) -> list[int]:
    """The branches, fences and marks that may be what keeps these events in order."""
    by_thread = sorted(events, key=trace.thread.__getitem__)
    passed = (stand_ins(trace, *pair) for pair in pairwise(by_thread))
    return [*branches(trace, events), *chain.from_iterable(passed)]


def _finals(trace: Trace, suspects: set[int]) -> list[int]:
    touched = {trace.location[event] for event in suspects}
    finals = enumerate(trace.finals, trace.size)
    return [item for item, final in finals if final.location in touched or not touched]

"""Proofs that need no order: a value that nobody wrote, and numbers that don't add up."""

from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate

from mmsat.buffers import to_list
from mmsat.explain.proof import (
    LostUpdate,
    Proof,
    Unwritten,
    UnwrittenFinal,
    WakeCount,
    WokeTooMany,
)
from mmsat.explain.taken import may_start_with
from mmsat.kinds import ACCESS, DIFFERS, INITIAL, NO_SOURCE, NOTIFY, READ, UNCERTAIN, WOKEN, WRITE
from mmsat.model.syntax import Model
from mmsat.trace import Trace

UNSIGNED = 2**64 - 1

_ByValue = dict[tuple[int, int], list[int]]


def prove_by_counting(trace: Trace, model: Model) -> Proof | None:
    """Takes time linear in the trace. Only axioms may let two updates share a source."""
    writes: _ByValue = defaultdict(list)
    updates: _ByValue = defaultdict(list)
    reads: _ByValue = defaultdict(list)
    columns = map(to_list, (trace.kind, trace.location, trace.loaded, trace.stored))
    for event, (kind, location, loaded, stored) in enumerate(zip(*columns, strict=True)):
        if kind & WRITE:
            writes[location, stored].append(event)
        if kind & (READ | UNCERTAIN | DIFFERS) == READ:
            (updates if kind & ACCESS == ACCESS else reads)[location, loaded].append(event)

    def writers(location: int, value: int) -> tuple[int, ...]:
        return (
            *[INITIAL] * may_start_with(trace, location, value),
            *writes.get((location, value), ()),
        )

    for key, readers in (*reads.items(), *updates.items()):
        if writers(*key) in ((), (readers[0],)):
            return Unwritten(readers[0])
    for number, final in enumerate(trace.finals):
        if not writers(final.location, final.value):
            return UnwrittenFinal(number)
    for key, readers in () if model.axioms else updates.items():
        pins = {trace.pin[read] for read in readers} if len(trace.pin) else {NO_SOURCE}
        sources = writers(*key) if NO_SOURCE in pins else tuple(sorted(pins))
        if len(readers) > len(sources):
            return LostUpdate(tuple(readers), sources)
    return count_wake_ups(trace) if trace.waits else None


def count_wake_ups(trace: Trace) -> WakeCount | WokeTooMany | None:
    queues: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for event, kind in enumerate(to_list(trace.kind)):
        if kind & NOTIFY and trace.loaded[event]:
            if trace.loaded[event] & UNSIGNED > trace.stored[event] & UNSIGNED:
                return WokeTooMany(event)
            queues[trace.location[event]][0].append(event)
        elif kind & WOKEN:
            queues[trace.location[event]][1].append(event)
    for notifies, waits in queues.values():
        notifies.sort(key=lambda notify: -(trace.loaded[notify] & UNSIGNED))
        totals = [0, *accumulate(trace.loaded[notify] & UNSIGNED for notify in notifies)]
        if totals[-1] != len(waits):
            enough = notifies[: bisect_right(totals, len(waits))]
            return WakeCount(tuple(sorted(enough)), tuple(waits[: totals[-1] + 1]))
    return None

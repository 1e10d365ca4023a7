"""Decides a trace whose memory starts unknown, by cases on its initial values."""

from collections.abc import Callable
from copy import copy

from mmsat import buffers
from mmsat.backends.lazy.sources.hints import is_interleaved
from mmsat.buffers import Longs
from mmsat.evidence import Conflict, Count, Cycle, Lemma, Reason, Tally, Witness, reads_in
from mmsat.kinds import DIFFERS, NONE, READ, WRITE
from mmsat.trace.columns import Trace
from mmsat.trace.unknowns import unused_value
from mmsat.trace.written import FirstWrites

Decide = Callable[[Trace], Witness | Conflict | None]


def by_initial_values(decide: Decide, trace: Trace) -> Witness | Conflict | None:
    """`decide` takes a trace whose memory is known. None if it gives up on one.

    A refutation holds for every case with the same values at the locations that it rests on. So
    what is left has another value at the first of those, or else at the second, and so on.
    """
    unknown = {at for at, flag in enumerate(buffers.to_list(trace.unknown_initial)) if flag}
    guesses = _guesses(trace)
    cases: list[dict[int, int]] = [{}]
    conflicts, proofs = [], []
    while cases:
        fixed = cases.pop()
        answer = decide(_starting_with(trace, guesses, fixed))
        if not isinstance(answer, Conflict):
            return answer
        conflicts.append(answer)
        proofs.append(lemmas := answer.lemmas() if answer.lemmas else None)
        involved = unknown if lemmas is None else unknown & _locations_in(trace, lemmas)
        for location in sorted(involved - fixed.keys()):
            others = _values_of_use(trace, location) - {guesses[location]}
            cases += [fixed | {location: value} for value in sorted(others)]
            fixed = fixed | {location: guesses[location]}
    # The verifier knows that reads of different values can't both be of the initial one. But it
    # takes the sections of a lock for all cases at once, and no case has split on all of those.
    joined = [lemma for lemmas in proofs for lemma in lemmas or ()]
    is_proved = None not in proofs and (len(proofs) == 1 or not _counted(joined, Tally.LOCK))
    return Conflict(conflicts[0].suspects, joined.copy if is_proved else None)


def _guesses(trace: Trace) -> Longs:
    """What each location's first read returns that no earlier line wrote.

    Where the order of the lines tells nothing, 0 is likelier, if any read returns it.
    """
    written, in_order = FirstWrites(trace), is_interleaved(trace)
    initial, guessed = buffers.longs(trace.location_count), buffers.octets(trace.location_count)
    for location in range(trace.location_count):
        initial[location] = trace.initial[location]
    for event in range(trace.size):
        kind, location, value = trace.kind[event], trace.location[event], trace.loaded[event]
        if not kind & (READ | WRITE) or not trace.unknown_initial[location]:
            continue
        if kind & (READ | DIFFERS) == READ:
            is_first = not guessed[location] and written.find(location, value) == NONE
            if is_first or not (value or in_order):
                initial[location], guessed[location] = value, True
        if kind & WRITE and not guessed[location] and trace.stored[event] != initial[location]:
            written.add(event)
    return initial


def _starting_with(trace: Trace, guesses: Longs, fixed: dict[int, int]) -> Trace:
    known = copy(trace)
    known.initial, known.unknown_initial = buffers.longs(len(guesses)), buffers.octets(0)
    for location in range(len(guesses)):
        known.initial[location] = guesses[location]
    for location, value in fixed.items():
        known.initial[location] = value
    return known


def _counted(lemmas: list[Lemma], tally: Tally) -> list[int]:
    return [
        e for each in lemmas if isinstance(each, Count) and each.tally is tally for e in each.events
    ]


def _locations_in(trace: Trace, lemmas: list[Lemma]) -> set[int]:
    """The lock lemma holds whatever a lock starts with."""
    events = {*reads_in(lemmas), *_counted(lemmas, Tally.SOURCES), *_counted(lemmas, Tally.UPDATES)}
    finals = []
    for lemma in lemmas:
        if isinstance(lemma, Cycle):
            events.update([max(path) for reason, path in lemma.edges if reason is Reason.FINAL])
        elif isinstance(lemma, Count) and lemma.tally is Tally.FINALS:
            finals = [final.location for final in trace.finals]
    locks = {trace.location[event] for event in _counted(lemmas, Tally.LOCK)}
    return {*finals, *[trace.location[event] for event in events]} - locks


def _values_of_use(trace: Trace, location: int) -> set[int]:
    """Any other initial value serves only a not-equal wait, and one of those is enough."""
    values = {final.value for final in trace.finals if final.location == location}
    for event in range(trace.size):
        if trace.location[event] == location and trace.kind[event] & (READ | DIFFERS) == READ:
            values.add(trace.loaded[event])
    return values | {unused_value(trace)} if trace.waits else values

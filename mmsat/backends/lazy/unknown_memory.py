"""Decides a trace whose memory starts unknown, by cases on its initial values."""

from collections.abc import Callable
from copy import copy

from mmsat import buffers
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.sources.hints import is_interleaved
from mmsat.buffers import Longs
from mmsat.evidence import Conflict, Count, Lemma, Tally, Witness, reads_in
from mmsat.kinds import DIFFERS, NONE, READ
from mmsat.trace.columns import Trace
from mmsat.trace.unknowns import unused_value

Decide = Callable[[Trace], Witness | Conflict | None]


def by_initial_values(decide: Decide, trace: Trace) -> Witness | Conflict | None:
    """`decide` takes a trace whose memory is known. None if it gives up on one."""
    unknown = {at for at, flag in enumerate(buffers.to_list(trace.unknown_initial)) if flag}
    cases = _Cases(decide, trace, unknown)
    answer = cases.split(_guesses(trace), unknown)
    return cases.conflict() if isinstance(answer, set) else answer


def _guesses(trace: Trace) -> Longs:
    """What each location's first read returns that no earlier line wrote.

    Where the order of the lines tells nothing, 0 is likelier, if any read returns it.
    """
    candidates, in_order = Candidates(trace), is_interleaved(trace)
    initial, guessed = buffers.longs(trace.location_count), buffers.octets(trace.location_count)
    for location in range(trace.location_count):
        initial[location] = trace.initial[location]
        guessed[location] = not trace.unknown_initial[location]
    for event in range(trace.size):
        location, value = trace.location[event], trace.loaded[event]
        if trace.kind[event] & (READ | DIFFERS) != READ or guessed[location]:
            continue
        if not value and not in_order:
            initial[location], guessed[location] = 0, True
        elif not NONE < candidates.first_write(location, value) < event:
            initial[location], guessed[location] = value, in_order
    return initial


class _Cases:
    def __init__(self, decide: Decide, trace: Trace, unknown: set[int]) -> None:
        self.decide = decide
        self.trace = trace
        self.unknown = unknown
        self.refuted: list[tuple[Conflict, list[Lemma] | None]] = []

    def split(self, initial: Longs, free: set[int]) -> Witness | set[int] | None:
        """Try other values for the `free` locations. A set is those that a refutation needs."""
        known = copy(self.trace)
        known.initial, known.unknown_initial = initial, buffers.octets(0)
        answer = self.decide(known)
        if not isinstance(answer, Conflict):
            return answer
        lemmas = answer.lemmas() if answer.lemmas else None
        self.refuted.append((answer, lemmas))
        involved = self.unknown if lemmas is None else self.unknown & self._locations_in(lemmas)
        for location in sorted(involved & free):
            free = free - {location}
            for value in sorted(self._values_of_use(location) - {initial[location]}):
                other = buffers.longs(len(initial))
                for index in range(len(initial)):
                    other[index] = value if index == location else initial[index]
                case = self.split(other, free)
                if not isinstance(case, set):
                    return case
                involved = involved | case
        return involved

    def _locations_in(self, lemmas: list[Lemma]) -> set[int]:
        """The lock lemma holds whatever a lock starts with."""
        reads = reads_in(lemmas)
        acquires: set[int] = set()
        for lemma in lemmas:
            if isinstance(lemma, Count):
                (acquires if lemma.tally is Tally.LOCK else reads).update(lemma.events)
        locations = {self.trace.location[event] for event in reads}
        locations.update([final.location for final in self.trace.finals])
        return locations - {self.trace.location[event] for event in acquires}

    def _values_of_use(self, location: int) -> set[int]:
        """Any other initial value serves only a not-equal wait, and one of those is enough."""
        trace = self.trace
        values = {final.value for final in trace.finals if final.location == location}
        for event in range(trace.size):
            if trace.location[event] == location and trace.kind[event] & (READ | DIFFERS) == READ:
                values.add(trace.loaded[event])
        return values | {unused_value(trace)} if trace.waits else values

    def conflict(self) -> Conflict:
        """The verifier knows that reads of different values can't both be of the initial one."""
        proofs = [lemmas for _, lemmas in self.refuted]
        joined = [lemma for lemmas in proofs for lemma in lemmas or ()]
        return Conflict(self.refuted[0][0].suspects, None if None in proofs else joined.copy)

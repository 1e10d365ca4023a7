"""What a trace leaves open, as propositional variables, and the clauses that say so."""

from collections.abc import Hashable

from mmsat import buffers
from mmsat.evidence import TRUE, Clause
from mmsat.kinds import (
    ACCESS,
    DIFFERS,
    INITIAL,
    NO_SOURCE,
    NOTIFY,
    READ,
    UNCERTAIN,
    WOKEN,
    WRITE,
    Dependency,
)
from mmsat.trace.columns import Trace
from mmsat.verify.flaw import FlawError

_SIEVE = 1 << 10
_RMW = Dependency.RMW


class Choices:
    """Makes each variable when it is first asked for, and states then what holds of it.

    Attributes:
        clauses: each is true of every execution that the model allows.
        contradicted: whether one of them is empty.
        writers: the events that write a value to a location, for the values that `reads` and the
            final lines have.
    """

    def __init__(self, trace: Trace, reads: list[int]) -> None:
        """Only `reads` may be asked for their sources."""
        self.trace = trace
        self.clauses: list[Clause] = []
        self.contradicted = False
        self.variables: dict[Hashable, int] = {}
        self.options: dict[Hashable, dict[int, int]] = {}
        self.writers: dict[tuple[int, int], list[int]] = {}
        self.finals: dict[int, list[int]] = {}
        self._find_writers(reads)

    def event(self, event: int, kinds: int) -> int:
        """`event`, once it is known to exist and to have one of these kinds."""
        if not 0 <= event < self.trace.size or not self.trace.kind[event] & kinds:
            raise FlawError(f"it names event {event}, which does not exist or is of another kind")
        return event

    def forbid(self, literals: list[int]) -> None:
        """State that these don't all hold."""
        clause = [-literal for literal in literals if literal != TRUE]
        self.contradicted |= not clause
        if TRUE not in clause:
            self.clauses.append(clause)

    def happened(self, event: int) -> int:
        if event == INITIAL or not self.trace.kind[event] & UNCERTAIN:
            return TRUE
        return self._variable(("happened", event))

    def precedes(self, order: Hashable, first: int, second: int) -> int:
        """Two members of one order. Events that never happened may be put last, by index."""
        if first == INITIAL or second == INITIAL or first == second:
            return TRUE if first == INITIAL and second != INITIAL else -TRUE
        if first < second:
            return self._variable((order, first, second))
        return -self._variable((order, second, first))

    def sources(self, read: int) -> dict[int, int]:
        """A literal for each possible source. None holds if the read never happened."""
        if read not in self.options:
            self._choose(self.event(read, READ), self.possible_sources(read), self.happened(read))
        return self.options[read]

    def possible_sources(self, read: int) -> list[int]:
        trace = self.trace
        if len(trace.pin) and trace.pin[read] != NO_SOURCE:
            return [trace.pin[read]]
        location, value = trace.location[read], trace.loaded[read]
        if not trace.kind[read] & DIFFERS:
            return [write for write in self.writes_of(location, value) if write != read]
        others = [e for e in self._events_at(location, WRITE) if trace.stored[e] != value]
        return others if trace.initial[location] == value else [INITIAL, *others]

    def writes_of(self, location: int, value: int) -> list[int]:
        events = self.writers[location, value]
        return [INITIAL, *events] if self.trace.initial[location] == value else events

    def last_writes(self, order: Hashable, location: int) -> dict[int, int]:
        """A literal for each write that may be last in the order. It must suit every final line."""
        key = "last", order, location
        if key not in self.options:
            values = set(self.finals.get(location, ()))
            if not values:
                raise FlawError(f"{self.trace.locations[location]} has no final value")
            writes = self.writes_of(location, values.pop())
            self._choose(key, [] if values else writes, TRUE)
        return self.options[key]

    def wakers(self, wait: int) -> dict[int, int]:
        """A literal for each notify that may have woken the wait."""
        key = "waker", self.event(wait, WOKEN)
        if key not in self.options:
            notifies = self._events_at(self.trace.location[wait], NOTIFY)
            self._choose(key, [notify for notify in notifies if self.trace.loaded[notify]], TRUE)
        return self.options[key]

    def reservations_around(self, write: int) -> list[tuple[int, int]]:
        """The pairs of `rmw` on its thread and location that it is in or ends, inner ones first."""
        trace = self.trace
        pairs = []
        for row in range(len(trace.dependency)):
            load, store = trace.dependency_read[row], trace.dependency_event[row]
            if trace.dependency[row] != _RMW or not load < write <= store:
                continue
            same_thread = trace.thread[store] == trace.thread[write]
            if same_thread and trace.location[store] == trace.location[write]:
                pairs.append((load, store))
        return pairs

    def _choose(self, key: Hashable, events: list[int], when: int) -> None:
        """If `when` holds, one of the events is chosen. A chosen event happened."""
        if len(events) == 1:
            literals = dict.fromkeys(events, when)
        else:
            literals = {event: self._variable((key, event)) for event in events}
            self.forbid([when, *[-literal for literal in literals.values()]])
        if self.trace.kinds & UNCERTAIN:
            for event, literal in literals.items():
                self.forbid([literal, -self.happened(event)])
        self.options[key] = literals

    def _variable(self, key: Hashable) -> int:
        return self.variables.setdefault(key, len(self.variables) + 1)

    def _events_at(self, location: int, kinds: int) -> list[int]:
        trace = self.trace
        return [
            event
            for event in range(trace.size)
            if trace.location[event] == location and trace.kind[event] & kinds
        ]

    def _find_writers(self, reads: list[int]) -> None:
        """One pass over the trace. The sieve spares most writes a look in the dictionary."""
        trace = self.trace
        for read in reads:
            self.writers[trace.location[self.event(read, ACCESS)], trace.loaded[read]] = []
        for final in trace.finals:
            self.writers[final.location, final.value] = []
            self.finals.setdefault(final.location, []).append(final.value)
        sieve = buffers.octets(_SIEVE)
        for _, value in self.writers:
            sieve[value & (_SIEVE - 1)] = True
        for event in range(trace.size):
            value = trace.stored[event]
            if sieve[value & (_SIEVE - 1)] and trace.kind[event] & WRITE:
                writers = self.writers.get((trace.location[event], value))
                if writers is not None:
                    writers.append(event)

"""What a trace leaves open, as propositional variables, and the clauses that say so."""

from collections.abc import Hashable

from mmsat import buffers
from mmsat.evidence import TRUE, Clause
from mmsat.kinds import (
    ACCESS,
    DIFFERS,
    FENCE,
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
        initials: for unknown memory, by location, a literal for each value that it may start with.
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
        self.initials: dict[int, dict[int, int]] = {}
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
        return self._variable(("happened", self.group_of(event)))

    def group_of(self, event: int) -> int:
        return self.trace.group[event] if len(self.trace.group) else event

    def has_source(self, event: int) -> bool:
        """A pinned write counts as an update that read its pin: it directly follows that too."""
        is_pinned = len(self.trace.pin) > 0 and self.trace.pin[event] != NO_SOURCE
        return is_pinned or self.trace.kind[event] & READ != 0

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
            if not self.has_source(self.event(read, ACCESS)):
                raise FlawError(f"it gives a source to event {read}, which reads nothing")
            self._choose(read, self.possible_sources(read), self.happened(read))
            kind, location = self.trace.kind[read], self.trace.location[read]
            if kind & READ and kind & (DIFFERS | FENCE) != DIFFERS:  # `?` says nothing of a value
                value = self.trace.loaded[read]
                self._tie_to_initial(self.options[read], location, value, kind & DIFFERS != 0)
        return self.options[read]

    def possible_sources(self, read: int) -> list[int]:
        trace = self.trace
        if len(trace.pin) and trace.pin[read] != NO_SOURCE:
            return [trace.pin[read]]
        location, value = trace.location[read], trace.loaded[read]
        if not trace.kind[read] & DIFFERS:
            return [write for write in self.writes_of(location, value) if write != read]
        writes = self._events_at(location, WRITE)
        others = [e for e in writes if trace.stored[e] != value and e != read]
        is_ruled_out = trace.initial[location] == value and not self._is_unknown(location)
        return others if is_ruled_out else [INITIAL, *others]

    def writes_of(self, location: int, value: int) -> list[int]:
        events = self.writers[location, value]
        may_start_so = self.trace.initial[location] == value or self._is_unknown(location)
        return [INITIAL, *events] if may_start_so else events

    def _is_unknown(self, location: int) -> bool:
        return len(self.trace.unknown_initial) > 0 and self.trace.unknown_initial[location] != 0

    def _tie_to_initial(
        self, options: dict[int, int], location: int, value: int, differs: bool
    ) -> None:
        """To choose the initial write is to say that the location starts with `value`, or not."""
        if INITIAL not in options or not self._is_unknown(location):
            return
        known = self.initials.setdefault(location, {})
        if value not in known:
            literal = self._variable(("initial", location, value))
            for other in known.values():
                self.forbid([literal, other])
            known[value] = literal
        self.forbid([options[INITIAL], known[value] if differs else -known[value]])

    def last_writes(self, order: Hashable, location: int) -> dict[int, int]:
        """A literal for each write that may be last in the order. It must suit every final line."""
        key = "last", order, location
        if key not in self.options:
            values = set(self.finals.get(location, ()))
            if not values:
                raise FlawError(f"{self.trace.locations[location]} has no final value")
            value = values.pop()
            self._choose(key, [] if values else self.writes_of(location, value), TRUE)
            self._tie_to_initial(self.options[key], location, value, False)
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

"""What each position of a view's chains reads and writes, as flat tables."""

from collections.abc import Iterable

from mmsat import buffers
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.sources.beam.chains import Chains
from mmsat.backends.lazy.sources.codes import FINAL, KEPT
from mmsat.buffers import Ints
from mmsat.kinds import ACCESS, DIFFERS, INITIAL, NO_SOURCE, NONE, READ, UNCERTAIN, WRITE
from mmsat.relations.sparse.links import Links
from mmsat.trace.columns import Final, Trace


class Program:
    """Writes give tokens and reads want them.

    A token is the number of a value, so that writes of one value are alike. Only a write that a
    read names as its source, among several, has a token of its own; it serves its value too.

    Attributes:
        kind: by position; 0 at the end of a chain. UNCERTAIN marks the optional events.
        location, wants, gives: by position.
        earlier: by position, the thread's previous access to the location in this view, or NONE.
        own_write: by position, the write that a read must follow or be forwarded from, or NONE.
        forwards: by position, whether it is some read's `own_write`.
        lazy: by position, whether it is a plain write that only accesses of its location need, and
            only such writes follow in its chain.
        twin: for an optional position, an earlier one that wants and gives the same, or NONE.
        initial: by location, its first token.
        finals: pairs of a location and the token that it must end with.
        watched: by location, whether a wait there reads any value but one.
        held: by token, KEPT and FINAL.
        last_reader, last_writer: by token, one more than the last position of some chain that wants
            or gives it, or 0. `next_reader` and `next_writer` lead on to those of the other chains.
    """

    def __init__(
        self,
        trace: Trace,
        links: Links,
        candidates: Candidates,
        chains: Chains,
        sources: Ints,
        finals: Iterable[Final],
        forwarding: bool,
    ) -> None:
        self.trace = trace
        self.candidates = candidates
        self.chains = chains
        self.value_count = candidates.value_count
        size = len(self.chains.event)
        self.kind = buffers.octets(size)
        self.location = buffers.ints(size, 0)
        self.wants = buffers.ints(size, 0)
        self.gives = buffers.ints(size, 0)
        self.named = buffers.octets(self.value_count)
        self.held = buffers.octets(2 * self.value_count)
        self.watched = buffers.octets(trace.location_count)
        self._note_reads(sources)
        self._note_writes()
        self._note_finals(finals)
        self._list_last_accesses()
        self._note_lazy_writes()
        self._pair_twins()
        self._link(links, forwarding)

    def value_of(self, token: int) -> int:
        if token < self.value_count:
            return token
        slot = token - self.value_count
        return self.candidates.wrote[slot] if slot < self.trace.size else slot

    def leaves(self, position: int) -> int:
        """The token that an access leaves its thread with."""
        return self.gives[position] if self.kind[position] & WRITE else self.wants[position]

    def is_demand(self, position: int) -> bool:
        """Whether it reads what another thread must write after its own last access there."""
        earlier = self.earlier[position]
        known = self.initial[self.location[position]] if earlier == NONE else self.leaves(earlier)
        return self.kind[position] & READ != 0 and self.wants[position] != known

    def _note_reads(self, sources: Ints) -> None:
        trace = self.trace
        for position in range(len(self.kind)):
            event = self.chains.event[position]
            if event == NONE:
                continue
            kind = trace.kind[event] & ~UNCERTAIN
            if self.chains.chain[position] >= self.chains.certain:
                kind |= UNCERTAIN
            self.location[position] = location = trace.location[event]
            if kind & READ:
                token = self.candidates.read[event]
                source = sources[event]
                if source == NO_SOURCE:
                    source = self.candidates.sources[event]  # an optional event may have a pin
                if source != NO_SOURCE:
                    token = self._name(trace.size + location if source == INITIAL else source)
                    kind &= ~DIFFERS
                self.wants[position] = token
                if kind & DIFFERS:
                    self.watched[location] = True
                elif kind & UNCERTAIN:
                    self.held[token] = KEPT
            self.kind[position] = kind

    def _name(self, slot: int) -> int:
        """The token of a write that some read must have as its source."""
        value = self.value_of(self.value_count + slot)
        if self.candidates.writers[value] == 1:
            return value
        self.named[slot] = True
        return self.value_count + slot

    def _note_writes(self) -> None:
        self.initial = buffers.ints(self.trace.location_count, 0)
        for location in range(self.trace.location_count):
            self.initial[location] = self._token_of(self.trace.size + location)
        for position in range(len(self.kind)):
            if self.kind[position] & WRITE:
                self.gives[position] = self._token_of(self.chains.event[position])

    def _token_of(self, slot: int) -> int:
        token = self.value_count + slot
        return token if self.named[slot] else self.value_of(token)

    def _note_finals(self, finals: Iterable[Final]) -> None:
        self.finals = []
        for location, value, _ in finals:
            token = self.candidates.number(location, value)
            self.finals.append((location, token))
            self.held[token] |= FINAL

    def _list_last_accesses(self) -> None:
        chain = self.chains.chain
        self.last_reader = buffers.ints(2 * self.value_count, 0)
        self.last_writer = buffers.ints(self.value_count, 0)
        self.next_reader = buffers.ints(len(self.kind), 0)
        self.next_writer = buffers.ints(len(self.kind), 0)
        for position in range(len(self.kind) - 1, -1, -1):
            kind = self.kind[position]
            if kind & (READ | DIFFERS | UNCERTAIN) == READ:
                head = self.last_reader[self.wants[position]]
                if not head or chain[head - 1] != chain[position]:
                    self.next_reader[position] = head
                    self.last_reader[self.wants[position]] = position + 1
            if kind & WRITE:
                head = self.last_writer[self.value_of(self.gives[position])]
                if not head or chain[head - 1] != chain[position]:
                    self.next_writer[position] = head
                    self.last_writer[self.value_of(self.gives[position])] = position + 1

    def _note_lazy_writes(self) -> None:
        chains = self.chains
        self.lazy = buffers.octets(len(self.kind))
        for position in range(chains.start[chains.certain]):
            self.lazy[position] = self.kind[position] == WRITE
        for position in range(len(self.kind)):
            for index in range(chains.first_need[position], chains.first_need[position + 1]):
                if not self.share_location(chains.needs[index], position):
                    self.lazy[chains.needs[index]] = False
        for position in range(len(self.kind) - 1, 0, -1):
            followed = self.lazy[position] and self.share_location(position - 1, position)
            if self.kind[position] and not followed:
                self.lazy[position - 1] = False

    def share_location(self, write: int, other: int) -> bool:
        return self.kind[other] & ACCESS != 0 and self.location[write] == self.location[other]

    def _pair_twins(self) -> None:
        self.twin = buffers.ints(len(self.kind), 0)
        latest: dict[tuple[int, int], int] = {}
        for chain in range(self.chains.certain, self.chains.count):
            position = self.chains.start[chain]
            effect = (
                self.wants[position] if self.kind[position] & READ else NONE,
                self.gives[position],
            )
            self.twin[position] = latest.get(effect, NONE)
            latest[effect] = position

    def _link(self, links: Links, forwarding: bool) -> None:
        chains = self.chains
        self.earlier = buffers.ints(len(self.kind), NONE)
        self.own_write = buffers.ints(len(self.kind), NONE)
        self.forwards = buffers.octets(len(self.kind))
        for position in range(len(self.kind)):
            event = chains.event[position]
            if not self.kind[position] & ACCESS:
                continue
            if links.previous_here[event] != NONE:
                self.earlier[position] = chains.position[links.previous_here[event]]
            if forwarding and self.kind[position] & READ and links.own_write[event] != NONE:
                write = chains.position[links.own_write[event]]
                if chains.chain[write] != chains.chain[position] or write > position:
                    self.own_write[position] = write
                    self.forwards[write] = True

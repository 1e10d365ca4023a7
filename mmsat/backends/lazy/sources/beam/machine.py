"""Runs one view: which events may come next in a state, and what they do to it."""

from mmsat import buffers
from mmsat.backends.lazy.sources.beam.program import Program
from mmsat.backends.lazy.sources.codes import FINAL
from mmsat.buffers import Ints, Stack
from mmsat.kinds import BLOCKED, DIFFERS, NONE, NOTIFY, READ, UNCERTAIN, WOKEN, WRITE

DEAD = -1  # in memory: a token that nothing is left to read
_QUEUED = WOKEN | BLOCKED


class Machine:
    """A state is `size` integers of `rows`, from the index `at`.

    It holds the next position of each chain, the token in each location, the waits that are
    queued, by location and then oldest first, and a checksum of the memory.

    An event is free if placing it at once can lose nothing. States are kept settled, with no free
    event left; the others are moves. Take any order that completes the state, and move the free
    event to its front. All that it must follow is placed, and no read returns anything else:

    - A fence, a read that matches, or a notify that wakes nobody changes no memory and no queue.
    - An update that writes back what it read changes none here. Where it stood it had read that
      value too, so its readers still get it. That fails if they were forwarded from it, or if it
      reads `?` and so may have stood where it restored the value.
    - A write that nothing is left to read, over such a value, had no reader and hides no source.
    - The last use of a value that is written once is the next access to its location anyway.
    """

    def __init__(self, program: Program) -> None:
        self.program = program
        self.trace = trace = self.program.trace
        self.chains = self.program.chains
        self.memory = self.chains.count
        self.queue = self.memory + trace.location_count
        self.checksum = self.queue + (trace.thread_count + 1 if trace.kinds & _QUEUED else 1)
        self.size = self.checksum + 1
        self.rows = buffers.ints(self.size, 0)
        self.order = buffers.ints(0, 0)  # kept only in a replay
        self.placed = 0
        self.varying = Stack(trace.location_count)  # the locations where states may differ
        self.varies = buffers.octets(trace.location_count)

    def start(self, at: int) -> None:
        for chain in range(self.chains.count):
            self.rows[at + chain] = self.chains.start[chain]
        for column in range(self.memory, self.checksum):
            self.rows[at + column] = NONE
        self.rows[at + self.checksum] = 0
        for location in range(self.trace.location_count):
            self._remember(at, location, self.program.initial[location])
        self._settle(at)

    def replay(self, moves: Ints) -> Ints:
        """The events in the order that these moves place them, free ones included."""
        self.order = buffers.ints(len(self.chains.event), 0)
        self.start(0)
        for index in range(len(moves)):
            self.move(0, moves[index])
        return self.order[: self.placed]

    def is_placed(self, at: int, position: int) -> bool:
        return self.rows[at + self.chains.chain[position]] > position

    def has_run_out(self, at: int) -> bool:
        """Whether only optional events are left."""
        for chain in range(self.chains.certain):
            if self.program.kind[self.rows[at + chain]]:
                return False
        return True

    def may_end(self, at: int) -> bool:
        for location, token in self.program.finals:
            if not self._serves(self.rows[at + self.memory + location], token):
                return False
        for column in range(at + self.queue, self.queue_end(at)):
            if self.program.kind[self.rows[column]] & WOKEN:
                return False
        return True

    def can_move(self, at: int, position: int) -> bool:
        """Whether the event at `position`, the next of its chain, is worth placing now."""
        kind = self.program.kind[position]
        if not (kind and self._can_go(at, position)):
            return False
        if self.program.lazy[position]:
            return self._is_due(at, position)
        return not kind & UNCERTAIN or self._is_called_for(at, position)

    def can_wait(self, at: int, position: int) -> bool:
        """Whether its chain would only stall after it, and no other is about to care either way."""
        program, following = self.program, position + 1
        if not program.kind[following] & READ or len(self.chains.needs):
            return False
        if program.kind[position] & WRITE and program.share_location(position, following):
            if self._serves(program.gives[position], program.wants[following]):
                return False
        elif self._matches(at, following):
            return False
        for chain in range(self.chains.certain):
            other = self.rows[at + chain]
            if other == position or not program.kind[other]:
                continue
            if self._affects(at, position, other):
                return False
            # A lazy or optional write would in turn wait for that read.
            if program.lazy[other] and self._affects(at, other, following):
                return False
            if self._matches(at, other) and self._affects(at, position, other + 1):
                return False
        for chain in range(self.chains.certain, self.chains.count):
            other = self.rows[at + chain]
            if program.kind[other] and self._affects(at, other, following):
                return False
        return True

    def _affects(self, at: int, position: int, other: int) -> bool:
        """All events on its location do, but a read that matches neither before nor after it."""
        program = self.program
        if not program.kind[other] or program.location[other] != program.location[position]:
            return False
        if program.kind[other] & (READ | DIFFERS) != READ or not program.kind[position] & WRITE:
            return True
        is_served = self._serves(program.gives[position], program.wants[other])
        return is_served or self._matches(at, other)

    def is_uncontested(self, at: int, position: int, sight: int) -> bool:
        """Whether no other chain could next use its location as it is, within so many events."""
        program = self.program
        location = program.location[position]
        for chain in range(self.chains.certain):
            other = self.rows[at + chain]
            end = min(other + sight, self.chains.start[chain + 1] - 1)
            while other < end and program.location[other] != location:
                other += 1
            is_rival = other < end and other != position and self._matches(at, other)
            if is_rival and not self._outbids(at, position, other):
                return False
        return True

    def _outbids(self, at: int, update: int, other: int) -> bool:
        """As two that take a lock: both go on to read one location, which suits only the first."""
        program = self.program
        if not program.kind[update] == program.kind[other] == READ | WRITE:
            return False
        if not program.kind[update + 1] == program.kind[other + 1] == READ:
            return False
        is_same = program.location[update + 1] == program.location[other + 1]
        is_elsewhere = program.location[update + 1] != program.location[update]
        return (
            is_same
            and is_elsewhere
            and self._matches(at, update + 1) > self._matches(at, other + 1)
        )

    def move(self, at: int, position: int) -> bool:
        """Place it, and whatever is free then. False if that leaves a read without any source."""
        kind = self.program.kind[position]
        location = self.program.location[position]
        lost = self.rows[at + self.memory + location]
        self._place(at, position)
        if kind & WRITE and lost != DEAD and self._orphans(at, lost, self.program.gives[position]):
            return False
        self._settle(at)
        return True

    def _settle(self, at: int) -> None:
        count = self.chains.certain
        chain = 0
        idle = 0
        while idle < count:
            idle += 1
            while self._is_free(at, self.rows[at + chain]):
                self._place(at, self.rows[at + chain])
                idle = 1
            chain = chain + 1 if chain + 1 < count else 0

    def _is_free(self, at: int, position: int) -> bool:
        program = self.program
        kind = program.kind[position]
        if not kind or kind & _QUEUED:
            return False
        if kind & NOTIFY and self.trace.loaded[self.chains.event[position]]:
            return False
        if kind & WRITE:
            token = self.rows[at + self.memory + program.location[position]]
            if kind & READ:
                idle = token == program.gives[position] and not program.forwards[position]
                if kind & DIFFERS or not (idle or self._is_last_use(at, position, token)):
                    return False
            elif token != DEAD or self._alive(at, program.gives[position]) != DEAD:
                return False
        return self._can_go(at, position)

    def _can_go(self, at: int, position: int) -> bool:
        return self._matches(at, position) and self._is_ready(at, position)

    def _is_last_use(self, at: int, position: int, token: int) -> bool:
        """Whether an update must replace this very write, and nothing else is left to read it."""
        program = self.program
        if token != program.wants[position] or token >= program.value_count:
            return False
        if program.candidates.writers[token] > 1 or program.held[token]:
            return False
        if program.watched[program.location[position]]:
            return False
        reader = program.last_reader[token]
        while reader and (reader - 1 == position or self.is_placed(at, reader - 1)):
            reader = program.next_reader[reader - 1]
        return not reader

    def _is_ready(self, at: int, position: int) -> bool:
        for index in range(self.chains.first_need[position], self.chains.first_need[position + 1]):
            if not self.is_placed(at, self.chains.needs[index]):
                return False
        return self.rows[at + self.queue] == NONE or not self._is_asleep(at, position)

    def _matches(self, at: int, position: int) -> bool:
        program = self.program
        kind = program.kind[position]
        if not kind & READ:
            return not kind & NOTIFY or self._wakes_as_told(at, position)
        token = self.rows[at + self.memory + program.location[position]]
        write = program.own_write[position]
        if write != NONE and not self.is_placed(at, write):
            if kind & WRITE:
                return False
            token = program.gives[write]
        return self._serves(token, program.wants[position]) != (kind & DIFFERS != 0)

    def _serves(self, token: int, wanted: int) -> bool:
        if token == wanted:
            return True
        return token >= self.program.value_count and self.program.value_of(token) == wanted

    def _place(self, at: int, position: int) -> None:
        kind = self.program.kind[position]
        location = self.program.location[position]
        self.rows[at + self.chains.chain[position]] += 1
        if len(self.order):
            self.order[self.placed] = self.chains.event[position]
            self.placed += 1
        if kind & WRITE:
            self._remember(at, location, self.program.gives[position])
        elif kind & READ:
            self._remember(at, location, self.rows[at + self.memory + location])
        if kind & _QUEUED:
            self._enqueue(at, position)
        elif kind & NOTIFY:
            self._wake(at, position)

    def _remember(self, at: int, location: int, token: int) -> None:
        """Forgetting what nothing can tell apart lets more states be equal."""
        if token != DEAD and not self.program.watched[location]:
            token = self._alive(at, token)
        column = at + self.memory + location
        self.rows[at + self.checksum] ^= _scramble(self.rows[column]) ^ _scramble(token)
        self.rows[column] = token
        self.note_change(location)

    def note_change(self, location: int) -> None:
        if not self.varies[location]:
            self.varies[location] = True
            self.varying.items[self.varying.size] = location
            self.varying.size += 1

    def _alive(self, at: int, token: int) -> int:
        if self.program.held[token] or self._has_reader(at, token):
            return token
        if token < self.program.value_count:
            return DEAD
        return self._alive(at, self.program.value_of(token))

    def _has_reader(self, at: int, token: int) -> bool:
        reader = self.program.last_reader[token]
        while reader and self.is_placed(at, reader - 1):
            reader = self.program.next_reader[reader - 1]
        return reader != 0

    def _orphans(self, at: int, lost: int, given: int) -> bool:
        """Whether `given` replaced the last of something that is still wanted."""
        program = self.program
        if lost >= program.value_count:
            if self._has_reader(at, lost):
                return True
            lost = program.value_of(lost)
        writer = program.last_writer[lost]
        while writer and self.is_placed(at, writer - 1):
            writer = program.next_writer[writer - 1]
        if writer or self._serves(given, lost):
            return False
        return program.held[lost] & FINAL != 0 or self._has_reader(at, lost)

    def _is_due(self, at: int, position: int) -> bool:
        """A lazy write can wait until another kind of event comes to its location, or the end."""
        program = self.program
        last = True
        for chain in range(self.chains.count):
            other = self.rows[at + chain]
            if program.kind[other] and not program.lazy[other]:
                if program.location[other] == program.location[position]:
                    return True
                last = last and chain >= self.chains.certain
        return last

    def _is_called_for(self, at: int, position: int) -> bool:
        """An optional event can wait until just before its first reader, or else the very end."""
        program = self.program
        twin = program.twin[position]
        if twin != NONE and not self.is_placed(at, twin) and self._can_go(at, twin):
            return False
        location = program.location[position]
        for chain in range(self.chains.count):
            reader = self.rows[at + chain]
            kind = program.kind[reader]
            if not kind & READ or reader == position or program.location[reader] != location:
                continue
            served = self._serves(program.gives[position], program.wants[reader])
            served = served != (kind & DIFFERS != 0)
            if served and not self._matches(at, reader) and self._is_ready(at, reader):
                return True
        return self.has_run_out(at)

    def queue_end(self, at: int) -> int:
        return self._queue_from(at, self.trace.location_count)

    def _queue_from(self, at: int, location: int) -> int:
        """The index of the first wait on `location` or a later one."""
        column = at + self.queue
        while self.rows[column] != NONE and self.program.location[self.rows[column]] < location:
            column += 1
        return column

    def _is_asleep(self, at: int, position: int) -> bool:
        if not len(self.chains.last_wait):
            return False
        wait = self.chains.last_wait[self.chains.event[position]]
        for column in range(at + self.queue, self.queue_end(at)):
            if self.chains.event[self.rows[column]] == wait:
                return True
        return False

    def _enqueue(self, at: int, position: int) -> None:
        place = self._queue_from(at, self.program.location[position] + 1)
        for column in range(self.queue_end(at), place, -1):
            self.rows[column] = self.rows[column - 1]
        self.rows[place] = position

    def _wakes_as_told(self, at: int, position: int) -> bool:
        event = self.chains.event[position]
        asked = self.trace.stored[event]
        first = self._queue_from(at, self.program.location[position])
        woken = self._queue_from(at, self.program.location[position] + 1) - first
        if 0 <= asked < woken:  # it is unsigned
            woken = asked
        for index in range(woken):
            if self.program.kind[self.rows[first + index]] & BLOCKED:
                return False
        return woken == self.trace.loaded[event]

    def _wake(self, at: int, position: int) -> None:
        woken = self.trace.loaded[self.chains.event[position]]
        end = self.queue_end(at)
        for column in range(self._queue_from(at, self.program.location[position]), end):
            self.rows[column] = self.rows[column + woken] if column + woken < end else NONE


def _scramble(token: int) -> int:
    mixed = (token + 1) * 0x61C88647
    return (mixed ^ mixed >> 29) & 0x7FFFFFFF

"""Each location's accesses in the order of a timeline, and what they see there."""

from mmsat import buffers
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.sources.repair.timeline import Timeline
from mmsat.buffers import Ints, Stack
from mmsat.kinds import ACCESS, INITIAL, NONE, READ, WRITE, Dependency
from mmsat.relations.sparse.links import Links

RMW = Dependency.RMW
UNCHECKED, RIGHT, IN_DOUBT = 0, 1, 2


class Slots:
    """A slot is an access. Each location's form a ring, with `size + location` for its end.

    That last slot reads the final value, if there is one.

    Attributes:
        node: by slot, where it is in the timeline.
        last_write: by slot, the write before it in the ring, or INITIAL.
        partner: by slot, the later one whose being right rests on it, or 0.
        reserved: for a store-conditional, one more than its load.
        doubts: the slots that are IN_DOUBT, as a move may have made them wrong.
    """

    def __init__(
        self, candidates: Candidates, links: Links, timeline: Timeline, node: Ints
    ) -> None:
        self.candidates = candidates
        self.trace = self.candidates.trace
        self.links = links
        self.timeline = timeline
        self.node = node
        self.size = self.trace.size
        count = self.size + self.trace.location_count
        self.earlier, self.later = buffers.ints(count, 0), buffers.ints(count, 0)
        self.last_write, self.partner = buffers.ints(count, 0), buffers.ints(count, 0)
        self.reserved = buffers.ints(count, 0)
        self.state = buffers.octets(count)
        self.doubts = Stack(0)
        self.final = buffers.ints(self.trace.location_count, NONE)
        for location, value, _ in self.trace.finals:
            self.final[location] = self.candidates.number(location, value)
        self.forwarding, self.work = False, 0
        for end in range(self.size, count):
            self.earlier[end] = self.later[end] = end
            self.last_write[end] = INITIAL

    def follow(self, forwarding: bool, reserving: bool) -> None:
        """Take on the rules of a model."""
        trace = self.trace
        self.forwarding = forwarding
        for event in range(self.size):
            if self.links.previous_here[event] != NONE:
                self.partner[self.links.previous_here[event]] = event
        for row in range(len(trace.dependency) if reserving else 0):
            if trace.dependency[row] == RMW:
                self.reserved[trace.dependency_event[row]] = trace.dependency_read[row] + 1

    def first_of(self, node: int) -> int:
        """Its first event, or NONE for a relay; `beside` leads on to the rest of its group."""
        return node if node < self.size else NONE

    def beside(self, event: int) -> int:
        around = self.links.around[event] if len(self.links.around) else event
        return around if around > event else NONE

    def time(self, slot: int) -> int:
        return self.timeline.label[self.node[slot]] if slot != INITIAL else 0

    def location(self, slot: int) -> int:
        return self.trace.location[slot] if slot < self.size else slot - self.size

    def kind(self, slot: int) -> int:
        if slot < self.size:
            return self.trace.kind[slot]
        return READ if self.final[slot - self.size] != NONE else 0

    def buffered(self, read: int) -> int:
        """The write that it may be forwarded from, or NONE."""
        return self.links.own_write[read] if self.forwarding and read < self.size else NONE

    def sees(self, read: int) -> int:
        own = self.buffered(read)
        return own if self.time(own) > self.time(read) else self.last_write[read]

    def serves(self, write: int, read: int) -> bool:
        if read < self.size:
            return self.candidates.serves(write, read)
        return self.candidates.value_of(write, read - self.size) == self.final[read - self.size]

    def misreads(self, slot: int) -> bool:
        return self.kind(slot) & READ != 0 and not self.serves(self.sees(slot), slot)

    def reread(self, slot: int) -> int:
        """Its thread's previous access there, if that is a read which sees a later write."""
        first = (
            self.links.previous_here[slot] if self.kind(slot) & READ and slot < self.size else NONE
        )
        if first == NONE or self.trace.kind[first] & WRITE or self.time(first) < self.time(slot):
            return NONE
        return first if self.sees(first) != self.sees(slot) else NONE

    def intruder(self, slot: int) -> int:
        """Another thread's write between a store-conditional and the source of its load."""
        if not self.reserved[slot]:
            return NONE
        write = self.last_write[slot]
        while write != INITIAL and self.trace.thread[write] == self.trace.thread[slot]:
            if write < self.reserved[slot]:
                return NONE
            write = self.last_write[write]
        return write if self.time(write) > self.time(self.sees(self.reserved[slot] - 1)) else NONE

    def check(self, slot: int) -> int:
        """From now on it must be right."""
        self.state[slot] = IN_DOUBT
        return self.doubts.push(slot)

    def first_wrong(self, rank: Ints) -> int:
        """The wrong slot whose node has the lowest rank, or NONE."""
        first, kept = NONE, 0
        for index in range(self.doubts.size):
            slot = self.doubts.items[index]
            if self.misreads(slot) or self.reread(slot) != NONE or self.intruder(slot) != NONE:
                self.doubts.items[kept] = slot
                kept += 1
                if first == NONE or rank[self.node[slot]] < rank[self.node[first]]:
                    first = slot
            else:
                self.state[slot] = RIGHT
        self.doubts.size = kept
        return first

    def admit(self, slot: int, near: int) -> int:
        """Insert it for the first time. Its thread's later accesses may be in already.

        The next there was checked without it, as were the reads that it may be forwarded to.
        """
        self._doubt(slot)
        read = self.partner[slot]
        while read and self.buffered(read) == slot:
            self._doubt(read)
            read = self.partner[read]
        return self._insert(slot, near)

    def _insert(self, slot: int, near: int) -> int:
        """Put it where its node is, searching from `near`, a slot of its ring."""
        while near < self.size and self.is_after(near, slot):
            self._doubt(near)
            near = self.earlier[near]
        while self.is_after(slot, self.later[near]):
            near = self.later[near]
            self._doubt(near)
        self.earlier[slot], self.later[slot] = near, self.later[near]
        self.earlier[self.later[near]] = slot
        self.later[near] = slot
        if near >= self.size:
            self.last_write[slot] = INITIAL
        else:
            self.last_write[slot] = near if self.trace.kind[near] & WRITE else self.last_write[near]
        return self._publish(slot, slot)

    def moved(self, node: int) -> int:
        """It has a new place in the timeline. Its slots leave first, to keep each ring sorted."""
        for leaving in range(1, -1, -1):
            slot = self.first_of(node)
            while slot != NONE and self.trace.kind[slot] & ACCESS:
                if leaving:
                    self._remove(slot)
                else:
                    self._insert(slot, self.earlier[slot])
                    self._doubt(slot)
                slot = self.beside(slot)
        return 0

    def _remove(self, slot: int) -> int:
        earlier, later = self.earlier[slot], self.later[slot]
        self.later[earlier], self.earlier[later] = later, earlier
        return self._publish(slot, self.last_write[slot])

    def is_after(self, slot: int, other: int) -> bool:
        time, other_time = self.time(slot), self.time(other)
        return time > other_time or (time == other_time and slot > other)

    def _publish(self, slot: int, write: int) -> int:
        """If `slot` writes, the slots up to the next that does now follow `write`."""
        goes_on = self.trace.kind[slot] & WRITE != 0
        while goes_on:
            slot = self.later[slot]
            self.last_write[slot] = write
            self._doubt(slot)
            goes_on = slot < self.size and not self.trace.kind[slot] & WRITE
        return 0

    def _doubt(self, slot: int) -> int:
        self.work += 1
        if self.state[slot] == RIGHT:
            self.check(slot)
        if self.partner[slot] and self.state[self.partner[slot]] == RIGHT:
            self.check(self.partner[slot])
        return 0

"""Machines with a memory for each thread, which the others' writes reach late."""

from enum import Enum, Flag, auto

from mmsat import buffers
from mmsat.errors import InputError
from mmsat.kinds import READ, WRITE
from mmsat.workloads.machines.run import Run

_MOST_CELLS = 1 << 28  # threads times locations
_MOST_DELIVERIES = 1 << 33  # threads times operations


class Order(Flag):
    """Which earlier writes reach a replica before a write does."""

    ANY = 0
    SENDER = auto()  # those of its thread
    LOCATION = auto()  # those to its location
    SENDER_AND_LOCATION = auto()  # those of its thread to its location
    READS = auto()  # those that its thread read since its previous write


class Conflicts(Enum):
    """Which of two writes to a location a replica keeps."""

    ARRIVAL_WINS = auto()
    LATEST_WINS = auto()  # by a global clock
    HIGHEST_VERSION_WINS = auto()  # a write's version is above the one that its thread held


def run_replicas(order: Order, conflicts: Conflicts, run: Run) -> None:
    shape = run.shape
    if shape.rmws:
        raise InputError("replicated machines have no atomic read-modify-write")
    if shape.threads * shape.locations > _MOST_CELLS:
        raise InputError(f"replicas need threads times locations to be at most {_MOST_CELLS:,}")
    if shape.threads * shape.ops > _MOST_DELIVERIES:
        raise InputError(f"replicas need threads times ops to be at most {_MOST_DELIVERIES:,}")
    machine = _Replicas(order, conflicts, run)
    while run.left:
        machine.step(run.turns.take())


class _Replicas:
    """Writes are numbered from 1 as they are issued; 0 is the initial write, which all have."""

    def __init__(self, order: Order, conflicts: Conflicts, run: Run) -> None:
        self.run = run
        self.history = run.history
        self.by_sender = Order.SENDER in order
        self.by_location = Order.LOCATION in order
        self.by_both = Order.SENDER_AND_LOCATION in order
        self.by_reads = Order.READS in order
        self.arrival_wins = conflicts is Conflicts.ARRIVAL_WINS
        self.latest_wins = conflicts is Conflicts.LATEST_WINS
        most, cells = run.left + 1, run.threads * run.locations
        self.count = 1
        self.location = buffers.ints(most, 0)
        self.value = buffers.longs(most)
        self.version = buffers.longs(most)
        # What must arrive before a write, or before a thread's next one, as linked lists.
        self.needs = buffers.ints(most, 0)
        self.next_needs = buffers.ints(run.threads, 0)
        self.needed = buffers.ints(2 * most, 0)
        self.link = buffers.ints(2 * most, 0)
        self.links = 1
        self.last_by_sender = buffers.ints(run.threads, 0)
        self.last_by_location = buffers.ints(run.locations, 0)
        self.last_by_both = buffers.ints(cells if self.by_both else 0, 0)
        self.held = buffers.ints(cells, 0)
        self.row = most // 8 + 1
        self.arrived = buffers.octets(run.threads * self.row)  # a bit for each thread and write
        self.oldest_missing = buffers.ints(run.threads, 1)
        self.path = buffers.Stack(64)

    def step(self, thread: int) -> None:
        self._catch_up(thread)
        event = self.run.issue(thread)
        location = self.history.location[event]
        if self.history.form[event] == READ:
            source = self.held[thread * self.run.locations + location]
            self.history.loaded[event] = self.value[source]
            if self.by_reads:
                self._need(thread, source)
        elif self.history.form[event] == WRITE:
            self._write(thread, location, self.history.stored[event])
        self.history.finish(event)

    def _catch_up(self, thread: int) -> None:
        dice, lag = self.run.dice, self.run.window * self.run.threads
        oldest = self.oldest_missing[thread]
        while self.count - oldest > lag or self.count - oldest > dice.below(lag):
            self._deliver(thread, oldest)
            oldest += 1
        self.oldest_missing[thread] = oldest
        if oldest < self.count:
            self._deliver(thread, oldest + dice.below(self.count - oldest))

    def _write(self, thread: int, location: int, value: int) -> None:
        write, cell = self.count, thread * self.run.locations + location
        self.count += 1
        self.location[write] = location
        self.value[write] = value
        if self.latest_wins:
            self.version[write] = write
        else:
            self.version[write] = self.version[self.held[cell]] + 1 + self.run.dice.below(16)
        if self.by_sender:
            self._need(thread, self.last_by_sender[thread])
            self.last_by_sender[thread] = write
        if self.by_location:
            self._need(thread, self.last_by_location[location])
            self.last_by_location[location] = write
        if self.by_both:
            self._need(thread, self.last_by_both[cell])
            self.last_by_both[cell] = write
        self.needs[write] = self.next_needs[thread]
        self.next_needs[thread] = 0
        self._deliver(thread, write)

    def _need(self, thread: int, write: int) -> None:
        if write:
            self.needed[self.links] = write
            self.link[self.links] = self.next_needs[thread]
            self.next_needs[thread] = self.links
            self.links += 1

    def _deliver(self, thread: int, write: int) -> None:
        """Bring a write to a thread, after all that it needs."""
        if self._has(thread, write):
            return
        link = self.needs[write]
        while True:
            while link and self._has(thread, self.needed[link]):
                link = self.link[link]
            if link:
                self.path.push(write)
                self.path.push(link)
                write = self.needed[link]
                link = self.needs[write]
                continue
            self._apply(thread, write)
            if not self.path.size:
                return
            link = self.path.pop()
            write = self.path.pop()

    def _has(self, thread: int, write: int) -> bool:
        return self.arrived[thread * self.row + (write >> 3)] >> (write & 7) & 1 != 0

    def _apply(self, thread: int, write: int) -> None:
        self.arrived[thread * self.row + (write >> 3)] |= 1 << (write & 7)
        cell = thread * self.run.locations + self.location[write]
        if self.arrival_wins or self._beats(write, self.held[cell]):
            self.held[cell] = write

    def _beats(self, write: int, other: int) -> bool:
        if self.version[write] == self.version[other]:
            return write > other
        return self.version[write] > self.version[other]

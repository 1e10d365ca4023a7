"""Carries writes to each thread's replica of memory: late, but never before what they need."""

from enum import Enum, auto

from mmsat import buffers
from mmsat.errors import InputError
from mmsat.kinds import NONE
from mmsat.workloads.machines.run import Run

_MOST_CELLS = 1 << 28  # threads times locations
_MOST_DELIVERIES = 1 << 33  # threads times operations


class Conflicts(Enum):
    """Which of two writes to a location a replica keeps."""

    ARRIVAL_WINS = auto()
    LATEST_WINS = auto()  # by a global clock
    HIGHEST_VERSION_WINS = auto()  # a write's version is above the one that its thread held


class Network:
    """Messages are numbered from 1 as they are sent; 0 is the initial write, which all have.

    A message is a write, or else a barrier, which has no location and only brings what it needs.
    Needs are linked lists of messages, named by their first link; 0 is the empty one.
    """

    def __init__(self, conflicts: Conflicts, run: Run, messages: int, lag: int) -> None:
        """A replica is behind by at most `lag` messages for each thread."""
        shape = run.shape
        if shape.threads * shape.locations > _MOST_CELLS:
            raise InputError(f"replicas need threads times locations to be at most {_MOST_CELLS:,}")
        if shape.threads * shape.ops > _MOST_DELIVERIES:
            raise InputError(f"replicas need threads times ops to be at most {_MOST_DELIVERIES:,}")
        self.dice = run.dice
        self.lag = lag * run.threads
        self.locations = run.memory_size
        self.arrival_wins = conflicts is Conflicts.ARRIVAL_WINS
        self.latest_wins = conflicts is Conflicts.LATEST_WINS
        most = messages + 1
        self.count = 1
        self.location = buffers.ints(most, 0)
        self.value = buffers.longs(most)
        self.version = buffers.longs(most)
        self.needs = buffers.ints(most, 0)
        self.needed = buffers.ints(2 * most, 0)
        self.link = buffers.ints(2 * most, 0)
        self.links = 1
        self.cells = buffers.ints(run.threads * self.locations, 0)
        self.row = most // 8 + 1
        self.arrived = buffers.octets(run.threads * self.row)  # a bit for each thread and message
        self.oldest_missing = buffers.ints(run.threads, 1)
        self.path = buffers.Stack(64)

    def held(self, thread: int, location: int) -> int:
        """The write that the thread's replica has there."""
        return self.cells[thread * self.locations + location]

    def add_need(self, needs: int, message: int) -> int:
        """That list with one more message. There is room for two links to each message."""
        if not message:
            return needs
        self.needed[self.links] = message
        self.link[self.links] = needs
        self.links += 1
        return self.links - 1

    def send(self, thread: int, location: int, value: int, needs: int) -> int:
        """A new message, which its own thread has at once."""
        message = self.count
        self.count += 1
        self.location[message] = location
        self.value[message] = value
        self.needs[message] = needs
        if not self.latest_wins:
            replaced = self.version[self.held(thread, location)]
            self.version[message] = replaced + 1 + self.dice.below(16)
        self.deliver(thread, message)
        return message

    def catch_up(self, thread: int) -> None:
        """Bring a thread the messages that are overdue, and one more at random."""
        dice, lag = self.dice, self.lag
        oldest = self.oldest_missing[thread]
        while self.count - oldest > lag or self.count - oldest > dice.below(lag):
            self.deliver(thread, oldest)
            oldest += 1
        self.oldest_missing[thread] = oldest
        if oldest < self.count:
            self.deliver(thread, oldest + dice.below(self.count - oldest))

    def deliver(self, thread: int, message: int) -> None:
        """Bring a message to a thread, after all that it needs."""
        if self._has(thread, message):
            return
        link = self.needs[message]
        while True:
            while link and self._has(thread, self.needed[link]):
                link = self.link[link]
            if link:
                self.path.push(message)
                self.path.push(link)
                message = self.needed[link]
                link = self.needs[message]
                continue
            self._apply(thread, message)
            if not self.path.size:
                return
            link = self.path.pop()
            message = self.path.pop()

    def _has(self, thread: int, message: int) -> bool:
        return self.arrived[thread * self.row + (message >> 3)] >> (message & 7) & 1 != 0

    def _apply(self, thread: int, message: int) -> None:
        self.arrived[thread * self.row + (message >> 3)] |= 1 << (message & 7)
        if self.location[message] != NONE:
            cell = thread * self.locations + self.location[message]
            if self.arrival_wins or self._beats(message, self.cells[cell]):
                self.cells[cell] = message

    def _beats(self, write: int, other: int) -> bool:
        if self.latest_wins or self.version[write] == self.version[other]:
            return write > other
        return self.version[write] > self.version[other]

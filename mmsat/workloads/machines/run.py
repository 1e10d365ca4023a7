"""Draws the random operations that a machine carries out, and plants faults among them."""

from mmsat import buffers
from mmsat.errors import InputError
from mmsat.kinds import ACCESS, FENCE, READ, UNCERTAIN, WRITE
from mmsat.workloads.chance import Dice, Turns
from mmsat.workloads.history import History
from mmsat.workloads.shape import Shape

_FORMS = {
    READ: "X == L",
    WRITE: "X := S",
    ACCESS: "{ X == L; X := S }",
    FENCE: "sync",
    UNCERTAIN | WRITE: "maybe X := S",
    UNCERTAIN | ACCESS: "maybe { X == L; X := S }",
}
_PLANTED_EVENTS, _PLANTED_LOCATIONS = 8, 2  # at most
_BYTE_VALUES = 127


class Run:
    """One simulation. The form of an event in its history is the event's kind."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.threads, self.locations, self.window = shape.threads, shape.locations, shape.window
        self.memory_size = shape.locations + _PLANTED_LOCATIONS
        self.values, self.writes = shape.values, shape.writes
        self.fences, self.rmws, self.uncertain = shape.fences or 0, shape.rmws or 0, shape.uncertain
        self.left = shape.ops
        self.dice = Dice(shape.seed)
        self.turns = Turns(shape, shape.threads, self.dice)
        forms = [_FORMS.get(kind, "") for kind in range(max(_FORMS) + 1)]
        self.history = History(shape, shape.ops + _PLANTED_EVENTS, forms)
        self.stores = buffers.ints(shape.threads, 0)
        # A client that loses track of an operation goes on under a new name, as in Jepsen.
        self.name = buffers.ints_of(range(shape.threads))
        self.names = shape.threads
        self.bug = _Bug(shape)

    def issue(self, thread: int) -> int:
        """Begin the thread's next operation, and return its event."""
        if self.left == self.bug.writes_at:
            self._plant(WRITE, self.bug.value, self.bug.value + 1)
        if self.left == self.bug.reads_at:
            self._plant(READ, self.bug.value + 1, self.bug.value)
        self.left -= 1
        kind, value, name = self._draw_kind(), 0, self.name[thread]
        if kind & WRITE:
            value = self._draw_value(thread)
            if self.uncertain and self.dice.fraction() < self.uncertain:
                kind |= UNCERTAIN
                self.name[thread] = self.names
                self.names += 1
        event = self.history.start(name, kind, self.dice.below(self.locations), value)
        if self.history.sized:
            spans = 1 << self.dice.below(4)  # each size is as likely, and has this many
            self.history.span[event] = spans - 1 + self.dice.below(spans)
        return event

    def misread(self) -> None:
        """Make a late read return a value that its thread had already seen overwritten."""
        history = self.history
        late = history.size - max(history.size // 20, 100)
        last_read: dict[tuple[int, int], int] = {}
        newest: dict[tuple[int, int], int] = {}
        for event in range(history.size - 1, -1, -1):
            kind, place = history.form[event], (history.thread[event], history.location[event])
            if place not in last_read:
                if kind == READ and event >= late:
                    last_read[place] = event
            elif kind & ACCESS:
                seen = history.stored[event] if kind & WRITE else history.loaded[event]
                if newest.setdefault(place, seen) != seen:
                    read = last_read[place]
                    history.loaded[read] = seen
                    return
        for place, value in newest.items():
            if value:
                read = last_read[place]
                history.loaded[read] = 0
                return
        raise InputError("no late read follows a write that its thread saw; ask for more ops")

    def _draw_kind(self) -> int:
        roll = self.dice.fraction()
        if roll < self.fences:
            return FENCE
        if roll < self.fences + self.rmws:
            return ACCESS
        return WRITE if self.dice.fraction() < self.writes else READ

    def _draw_value(self, thread: int) -> int:
        if self.history.sized:
            return self._draw_bytes()
        if self.values:
            return 1 + self.dice.below(self.values)
        # Counted by thread, so that values don't give away the order of the writes.
        self.stores[thread] += 1
        count = self.stores[thread]
        return count * self.threads + thread

    def _draw_bytes(self) -> int:
        """Each byte tells of its write, as far as seven bits can."""
        value, values = 0, min(self.values or _BYTE_VALUES, _BYTE_VALUES)
        for _ in range(8):
            value = value << 8 | 1 + self.dice.below(values)
        return value

    def _plant(self, kind: int, first_value: int, second_value: int) -> None:
        history, bug = self.history, self.bug
        first = history.start(self.name[bug.first], kind, bug.location, first_value)
        second = history.start(self.name[bug.second], kind, bug.location, second_value)
        history.loaded[first], history.loaded[second] = first_value, second_value


class _Bug:
    """Two threads each write one location and, a little later, read the other's write.

    The machine never sees these events. They are placed by the number of operations left.
    """

    def __init__(self, shape: Shape) -> None:
        dice = Dice(shape.seed ^ 1)  # its own, so that the rest of the trace stays as it was
        self.first = dice.below(shape.threads)
        self.second = (self.first + 1 + dice.below(shape.threads - 1)) % shape.threads
        self.location = dice.below(shape.locations)
        if shape.sizes:  # or else other writes might make up the planted values
            self.location = shape.locations
        self.value = (shape.ops + 1) * shape.threads + shape.values
        self.writes_at = self.reads_at = -1
        if shape.bug:
            self.writes_at = 1 + shape.ops // 10 + dice.below(shape.ops * 4 // 10)
            # With uncertain operations, a thread might not keep its name that long.
            gap = 0 if shape.uncertain else dice.below(3 * shape.threads)
            self.reads_at = max(self.writes_at - gap, 1)

    def take_over(self) -> int:
        """For a machine that plants a bug of its own: when to do so, or -1."""
        at = self.writes_at
        self.writes_at = self.reads_at = -1
        return at

"""Finds all that a relation leads to from some events, by a search of events paired with states."""

import cython

from mmsat import buffers
from mmsat.buffers import Ints, Stack
from mmsat.errors import UndecidedError
from mmsat.kinds import ACCESS
from mmsat.model.regular import image, without_program_order
from mmsat.model.relations import Closure, Here, at, path
from mmsat.sorts import ACCESSES, EVENTS, INITIAL_WRITE
from mmsat.verify.circuits import NOBODY, OWN
from mmsat.verify.clocks import Clock
from mmsat.verify.execution import Execution
from mmsat.verify.links import Links
from mmsat.verify.tables import Tables, tables_of

_MAX_PAIRS = 2**31 - 1
_LAST_EPOCH = 255


class Flood:
    """No pair of an event and a state is visited twice until the next `drain`. So however many
    origins are poured from, the work is linear, and each event is reached only from the first.

    Attributes:
        reached: the events that the last `pour` reached. `size` stands for the initial writes.
        visited: by event and state, the `epoch` if it has been. A last state is for having reached.
        starts: by letter of the tables, where its link starts.
        flat: levels that stop nothing.
    """

    def __init__(self, execution: Execution, overwritten: Ints) -> None:
        self.execution = execution
        self.overwritten = overwritten
        self.is_open = False

    def _open(self, room: int) -> None:
        """Most models never come here."""
        self.links = Links(self.execution, self.overwritten, room)
        self.flat = buffers.ints(self.execution.size + 1, 0)
        self.roles = buffers.octets(self.execution.size + 1)
        self.visited = buffers.octets(0)
        self.pending, self.reached = Stack(64), Stack(self.execution.size + 1)
        self.epoch = 0
        self.is_open = True

    def load(self, tables: Tables, thread: int) -> None:
        """Follow this relation from now on, as it is in the view of `thread`."""
        execution = self.execution
        if not self.is_open:
            self._open(len(tables.letters))
        self.starts = self._list_links(tables)
        self.tables = tables
        pairs = self.width = tables.states + 1
        pairs *= execution.size + 1
        if pairs > _MAX_PAIRS:
            raise UndecidedError("this model's relations are too large to verify on this trace")
        if len(self.visited) < pairs:
            self.visited = buffers.octets(pairs)
        for event in range(execution.size):
            own = execution.trace.thread[event] == thread
            self.roles[event] = execution.trace.sort[event] + OWN * own
        self.roles[execution.size] = INITIAL_WRITE
        self.drain()

    def _list_links(self, tables: Tables) -> Ints:
        for letter in tables.letters:
            if letter not in self.links.starts:
                self.execution.tick()
                if isinstance(letter, Here):
                    self._add_news(letter)
                else:
                    self.links.add_all(letter)
        return buffers.ints_of([self.links.starts[letter] for letter in tables.letters])

    def _add_news(self, term: Here) -> None:
        """To each access from each thread's latest before it, unless an earlier access has that.

        A thread's own accesses follow each other so, and thus these pairs imply all of `Here`.
        """
        execution = self.execution
        self.load_closure(term.closure)
        self.links.begin(term)
        clock = Clock(execution)
        for thread in range(execution.trace.thread_count):
            self.pour_thread(thread, clock.limits)
            clock.restart(thread, ACCESSES)
            for event in range(execution.size):
                if execution.kind[event] & ACCESS and clock.advance_to(event):
                    self.links.add(clock.latest[clock.track[event]], event)

    def load_closure(self, closure: Closure) -> None:
        """For `pour_thread`. It has `po`, so only the ends of its other branches matter."""
        others = without_program_order(closure.body)
        self.load(tables_of(path(closure, at(image(others, EVENTS)))), NOBODY)

    def pour_thread(self, thread: int, limits: Ints) -> None:
        """Give each event one more than the thread's last access that leads to it, or else 0."""
        self.drain()
        buffers.refill(limits, 0)
        threads, kind = self.execution.trace.thread, self.execution.kind
        latest = buffers.ints(self.execution.trace.thread_count, 0)
        with cython.nogil:
            for event in range(self.execution.size - 1, -1, -1):
                if threads[event] == thread and kind[event] & ACCESS:
                    for index in range(self.pour(event, self.flat, 0)):
                        limits[self.reached.items[index]] = event + 1
            for event in range(self.execution.size):
                limits[event] = latest[threads[event]] = max(latest[threads[event]], limits[event])
                if threads[event] == thread and kind[event] & ACCESS:
                    latest[thread] = max(latest[thread], event + 1)

    def drain(self) -> None:
        self.execution.tick()
        if self.epoch == _LAST_EPOCH:
            buffers.clear(self.visited)
        self.epoch = self.epoch % _LAST_EPOCH + 1

    def pour(self, origin: int, levels: Ints, horizon: int) -> int:
        """Pass no event whose level is above the horizon. Returns the size of `reached`."""
        event, state, top, count = origin, 0, 0, 0
        while True:
            row = state * 2 * OWN + self.roles[event]
            if self.tables.accepts[row] and self._visits(event, self.width - 1):
                self.reached.items[count] = event
                count += 1
            for move in range(self.tables.first_move[row], self.tables.first_move[row + 1]):
                slot = self.starts[self.tables.letter[move]] + event
                while self.links.heads.items[slot]:
                    head = self.links.heads.items[slot] - 1
                    if levels[head] <= horizon and self._visits(head, self.tables.state[move]):
                        top = self._push(top, head, self.tables.state[move])
                    slot = self.links.following.items[slot]
            if not top:
                return count
            top -= 2
            event, state = self.pending.items[top], self.pending.items[top + 1]

    def _visits(self, event: int, state: int) -> bool:
        """Whether this is the first time."""
        is_new = self.visited[event * self.width + state] != self.epoch
        self.visited[event * self.width + state] = self.epoch
        return is_new

    def _push(self, top: int, event: int, state: int) -> int:
        if top == len(self.pending.items):
            self.pending.size = top
            self.pending.grow()
        self.pending.items[top], self.pending.items[top + 1] = event, state
        return top + 2

"""Finds all that a relation leads to from some events, by a search of events paired with states."""

from mmsat import buffers
from mmsat.buffers import Ints, Stack
from mmsat.errors import UndecidedError
from mmsat.kinds import ACCESS
from mmsat.model.relations import Here
from mmsat.sorts import ACCESSES, INITIAL_WRITE
from mmsat.verify.circuits import NOBODY, OWN
from mmsat.verify.clocks import Clock
from mmsat.verify.execution import Execution
from mmsat.verify.links import Links
from mmsat.verify.tables import Tables, tables_of

_MAX_PAIRS = 2**31 - 1


class Flood:
    """No pair of an event and a state is visited twice until the next `drain`. So however many
    origins are poured from, the work is linear, and each event keeps the first mark to reach it.

    Attributes:
        marks: by event, or 0. The last entry is for the initial writes.
        starts: by letter of the tables, where its link starts.
    """

    def __init__(self, execution: Execution, overwritten: Ints) -> None:
        self.execution = execution
        self.overwritten = overwritten
        self.is_open = False

    def _open(self, room: int) -> None:
        """Most models never come here."""
        self.links = Links(self.execution, self.overwritten, room)
        self.marks = buffers.ints(self.execution.size + 1, 0)
        self.roles = buffers.octets(self.execution.size + 1)
        self.visited = buffers.octets(0)
        self.pending = Stack(64)
        self.is_open = True

    def load(self, tables: Tables, thread: int) -> None:
        """Follow this relation from now on, as it is in the view of `thread`."""
        execution = self.execution
        if not self.is_open:
            self._open(len(tables.letters))
        self.starts = self._list_links(tables)
        self.tables = tables
        pairs = tables.states
        pairs *= execution.size + 1
        if pairs > _MAX_PAIRS:
            raise UndecidedError("this model's relations are too large to verify on this trace")
        if len(self.visited) < pairs:
            self.visited = buffers.octets(pairs)
        for event in range(execution.size):
            own = execution.trace.thread[event] == thread
            self.roles[event] = execution.trace.sort[event] + OWN * own
        self.roles[execution.size] = INITIAL_WRITE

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
        self.load(tables_of(term.closure), NOBODY)
        self.links.begin(term)
        clock = Clock(execution, self.marks)
        for thread in range(execution.trace.thread_count):
            self.pour_thread(thread)
            clock.restart(thread, ACCESSES)
            for event in range(execution.size):
                if execution.kind[event] & ACCESS and clock.advance_to(event):
                    self.links.add(clock.latest[clock.track[event]], event)

    def pour_thread(self, thread: int) -> None:
        """Mark each event with one more than the thread's last access that leads to it."""
        self.drain()
        for event in range(self.execution.size - 1, -1, -1):
            if self.execution.trace.thread[event] == thread and self.execution.kind[event] & ACCESS:
                self.pour(event, event + 1)

    def drain(self) -> None:
        self.execution.tick()
        buffers.refill(self.marks, 0)
        buffers.clear(self.visited[: self.tables.states * len(self.marks)])

    def pour(self, origin: int, mark: int) -> int:
        event, state, top = origin, 0, 0
        while True:
            row = state * 2 * OWN + self.roles[event]
            if self.tables.accepts[row] and not self.marks[event]:
                self.marks[event] = mark
            for move in range(self.tables.first_move[row], self.tables.first_move[row + 1]):
                slot = self.starts[self.tables.letter[move]] + event
                while self.links.heads.items[slot]:
                    top = self._reach(
                        self.links.heads.items[slot] - 1, self.tables.state[move], top
                    )
                    slot = self.links.following.items[slot]
            if not top:
                return 0
            top -= 2
            event, state = self.pending.items[top], self.pending.items[top + 1]

    def _reach(self, event: int, state: int, top: int) -> int:
        """Put the pair on the stack if it is new. Returns the stack's height."""
        if self.visited[event * self.tables.states + state]:
            return top
        self.visited[event * self.tables.states + state] = True
        if top == len(self.pending.items):
            self.pending.size = top
            self.pending.grow()
        self.pending.items[top], self.pending.items[top + 1] = event, state
        return top + 2

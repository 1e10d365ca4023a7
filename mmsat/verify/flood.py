"""Finds all that a relation leads to from some events, by a search of events paired with states."""

from mmsat import buffers
from mmsat.buffers import Ints, Stack
from mmsat.sorts import INITIAL_WRITE
from mmsat.verify.circuits import OWN
from mmsat.verify.execution import Execution
from mmsat.verify.links import Links
from mmsat.verify.tables import Tables

_LAST_EPOCH = 255


class Flood:
    """No pair of an event and a state is visited twice until the next `drain`. So however many
    origins are poured from, the work is linear, and each event is reached only from the first.

    Attributes:
        reached: the events that the last `pour` reached. `size` stands for the initial writes.
        visited: by event and state, the `epoch` if it has been. A last state is for having reached.
        starts: by letter of the tables, where its link starts.
        work: the pairs visited so far.
        flat: levels that stop nothing.
    """

    def __init__(self, execution: Execution, links: Links) -> None:
        self.execution = execution
        self.links = links
        self.flat = buffers.ints(self.execution.size + 1, 0)
        self.roles = buffers.octets(self.execution.size + 1)
        self.visited = buffers.octets(0)
        self.pending, self.reached = Stack(64), Stack(self.execution.size + 1)
        self.epoch = self.work = 0

    def load(self, tables: Tables, thread: int) -> None:
        """As the relation is in the view of `thread`. Its links have been listed."""
        execution = self.execution
        self.tables = tables
        self.starts = buffers.ints_of([self.links.starts[letter] for letter in tables.letters])
        self.width = tables.states + 1
        if len(self.visited) < self.width * len(self.roles):
            self.visited = buffers.octets(self.width * len(self.roles))
        for event in range(execution.size):
            own = execution.trace.thread[event] == thread
            self.roles[event] = execution.trace.sort[event] + OWN * own
        self.roles[execution.size] = INITIAL_WRITE
        self.drain()

    def drain(self) -> None:
        self.execution.tick()
        if self.epoch == _LAST_EPOCH:
            buffers.clear(self.visited)
        self.epoch = self.epoch % _LAST_EPOCH + 1

    def pour(self, origin: int, levels: Ints, horizon: int) -> int:
        """Pass no event whose level is above the horizon. Returns the size of `reached`."""
        event, state, top, count = origin, 0, 0, 0
        while True:
            self.work += 1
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

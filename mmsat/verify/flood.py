"""Finds all that a relation leads to from some events, by a search of events paired with states."""

from mmsat import buffers
from mmsat.buffers import Stack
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
        starts: by move of the tables, where its link starts.
        accepts, first_move, states, heads: as in the tables and the links, but nearer to hand.
        levels: for the caller to set, if it gives a horizon.
        work: the pairs visited so far.
    """

    def __init__(self, execution: Execution, links: Links) -> None:
        self.execution = execution
        self.links = links
        self.roles = buffers.octets(self.execution.size + 1)
        self.visited = buffers.octets(0)
        self.pending, self.reached = Stack(64), Stack(self.execution.size + 1)
        self.levels = buffers.ints(0, 0)
        self.epoch = self.work = 0

    def load(self, tables: Tables, thread: int) -> None:
        """As the relation is in the view of `thread`. Its links have been listed."""
        execution = self.execution
        self.tables = tables
        self.accepts, self.first_move, self.states = tables.accepts, tables.first_move, tables.state
        starts = buffers.ints_of([self.links.starts[letter] for letter in tables.letters])
        self.starts, self.heads = buffers.gather(starts, tables.letter), self.links.heads.items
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

    def pour(self, origin: int, horizon: int) -> int:
        """Pass no event above the horizon, unless that is 0. Returns the size of `reached`."""
        event, state, top, count = origin, 0, 0, 0
        while True:
            if self.arrives(event, state):
                self.reached.items[count] = event
                count += 1
            top = self.push_moves(top, event, state, horizon)
            if not top:
                return count
            top -= 2
            event, state = self.pending.items[top], self.pending.items[top + 1]

    def arrives(self, event: int, state: int) -> bool:
        """Whether the event is hereby reached for the first time."""
        accepts = self.accepts[state * 2 * OWN + self.roles[event]] != 0
        return accepts and self.visits(event, self.width - 1)

    def push_moves(self, top: int, event: int, state: int, horizon: int) -> int:
        self.work += 1
        row = state * 2 * OWN + self.roles[event]
        for move in range(self.first_move[row], self.first_move[row + 1]):
            rest, onward = self.heads[self.starts[move] + event], self.states[move]
            while rest:
                head = (rest if rest > 0 else self.heads[-rest]) - 1
                rest = 0 if rest > 0 else self.heads[1 - rest]
                if (not horizon or self.levels[head] <= horizon) and self.visits(head, onward):
                    top = self.push(top, head, onward)
        return top

    def visits(self, event: int, state: int) -> bool:
        """Whether this is the first time."""
        is_new = self.visited[event * self.width + state] != self.epoch
        self.visited[event * self.width + state] = self.epoch
        return is_new

    def push(self, top: int, event: int, state: int) -> int:
        if top == len(self.pending.items):
            self.pending.size = top
            self.pending.grow()
        self.pending.items[top], self.pending.items[top + 1] = event, state
        return top + 2

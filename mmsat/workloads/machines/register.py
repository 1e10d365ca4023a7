"""A linearizable store: each operation takes effect at one moment between its call and return."""

from mmsat import buffers
from mmsat.kinds import NONE, READ, UNCERTAIN, WRITE
from mmsat.workloads.machines.run import Run


def run_register(run: Run) -> None:
    machine = _Register(run)
    while run.left:
        machine.step(run.turns.take())
    while machine.pending:
        machine.step(run.dice.below(run.threads))


class _Register:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.history = run.history
        self.memory = buffers.longs(run.locations)
        self.called = buffers.ints(run.threads, NONE)
        self.performed = buffers.octets(run.threads)
        # An uncertain operation that is still on its way; the next one makes it lost for good.
        self.stray = buffers.ints(run.threads, NONE)
        self.pending = 0

    def step(self, client: int) -> None:
        if self.stray[client] != NONE and self.run.dice.below(self.run.window) == 0:
            self._perform(self.stray[client])
            self.stray[client] = NONE
        event = self.called[client]
        if event == NONE:
            if self.run.left:
                self._call(client)
        elif not self.performed[client]:
            self._perform(event)
            self.performed[client] = True
        else:
            self.history.finish(event)
            self.called[client] = NONE
            self.pending -= 1

    def _call(self, client: int) -> None:
        event = self.run.issue(client)
        if not self.history.form[event] & UNCERTAIN:
            self.called[client] = event
            self.performed[client] = False
            self.pending += 1
            return
        self.history.loaded[event] = self.memory[self.history.location[event]]
        if self.run.dice.below(2):
            self.stray[client] = event

    def _perform(self, event: int) -> None:
        kind, location = self.history.form[event], self.history.location[event]
        if kind & READ:
            self.history.loaded[event] = self.memory[location]
        if kind & WRITE:
            self.memory[location] = self.history.stored[event]

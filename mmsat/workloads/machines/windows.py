"""Machines with one memory, and in each thread a window of operations yet to take effect."""

from enum import IntEnum

from mmsat import buffers
from mmsat.kinds import FENCE, READ, WRITE
from mmsat.workloads.machines.run import Run

_EAGERNESS = 0.6  # how often a thread that could do either issues an operation or retires one


class Overtaking(IntEnum):
    """Which operations on different locations may take effect out of program order."""

    NONE = 0
    READS_PASS_WRITES = 1
    ALL_PASS_WRITES = 2
    ALL_PASS_ALL = 3


def run_windows(overtaking: Overtaking, run: Run) -> None:
    machine = _Windows(overtaking, run)
    while run.left:
        machine.step(run.turns.take())
    while machine.pending:
        machine.step(run.dice.below(run.threads))


class _Windows:
    def __init__(self, overtaking: Overtaking, run: Run) -> None:
        self.run = run
        self.history = run.history
        self.reads_pass_writes = overtaking >= Overtaking.READS_PASS_WRITES
        self.all_pass_writes = overtaking >= Overtaking.ALL_PASS_WRITES
        self.all_pass_all = overtaking >= Overtaking.ALL_PASS_ALL
        self.memory = buffers.longs(run.locations)
        self.slots = buffers.ints(run.threads * run.window, 0)
        self.used = buffers.ints(run.threads, 0)
        self.pending = 0

    def step(self, thread: int) -> None:
        run = self.run
        oldest, used = thread * run.window, self.used[thread]
        if run.left and used < run.window and (not used or run.dice.fraction() < _EAGERNESS):
            self.slots[oldest + used] = run.issue(thread)
            self.used[thread] += 1
            self.pending += 1
        elif used:
            slot = oldest + run.dice.below(used)
            if not self._may_go(oldest, slot):
                slot = oldest
            self._perform(oldest, slot)
            for later in range(slot + 1, oldest + used):
                self.slots[later - 1] = self.slots[later]
            self.used[thread] -= 1
            self.pending -= 1

    def _may_go(self, oldest: int, slot: int) -> bool:
        earlier = oldest
        while earlier < slot and self._may_pass(self.slots[slot], self.slots[earlier]):
            earlier += 1
        return earlier == slot

    def _may_pass(self, later: int, earlier: int) -> bool:
        first, second = self.history.form[earlier], self.history.form[later]
        if (first | second) & FENCE:
            return False
        if first == WRITE and second == READ:
            return self.reads_pass_writes
        if self.history.location[earlier] == self.history.location[later]:
            return False
        return self.all_pass_writes if first == WRITE else self.all_pass_all

    def _perform(self, oldest: int, slot: int) -> None:
        history, event = self.history, self.slots[slot]
        kind, location = history.form[event], history.location[event]
        if kind & READ:
            history.loaded[event] = self.memory[location]
            for earlier in range(oldest, slot):
                buffered = self.slots[earlier]
                if history.form[buffered] == WRITE:
                    shared = history.overlap(buffered, event)
                    history.loaded[event] = history.over(history.loaded[event], buffered, shared)
        if kind & WRITE:
            self.memory[location] = history.over(self.memory[location], event, history.mask(event))
        if kind != WRITE:  # a processor gets no answer to a write
            history.finish(event)

"""Machines with a memory for each thread, which the others' writes reach late."""

from enum import Flag, auto

from mmsat import buffers
from mmsat.errors import InputError
from mmsat.kinds import READ, WRITE
from mmsat.workloads.machines.network import Conflicts, Network
from mmsat.workloads.machines.run import Run


class Order(Flag):
    """Which earlier writes reach a replica before a write does."""

    ANY = 0
    SENDER = auto()  # those of its thread
    LOCATION = auto()  # those to its location
    SENDER_AND_LOCATION = auto()  # those of its thread to its location
    READS = auto()  # those that its thread read since its previous write


def run_replicas(order: Order, conflicts: Conflicts, run: Run) -> None:
    if run.shape.rmws:
        raise InputError("replicated machines have no atomic read-modify-write")
    machine = _Replicas(order, conflicts, run)
    while run.left:
        machine.step(run.turns.take())


class _Replicas:
    def __init__(self, order: Order, conflicts: Conflicts, run: Run) -> None:
        self.run = run
        self.history = run.history
        self.network = Network(conflicts, run, run.left, run.window)
        self.by_sender = Order.SENDER in order
        self.by_location = Order.LOCATION in order
        self.by_both = Order.SENDER_AND_LOCATION in order
        self.by_reads = Order.READS in order
        self.next_needs = buffers.ints(run.threads, 0)  # those of each thread's next write
        self.last_by_sender = buffers.ints(run.threads, 0)
        self.last_by_location = buffers.ints(run.locations, 0)
        self.last_by_both = buffers.ints(run.threads * run.locations if self.by_both else 0, 0)

    def step(self, thread: int) -> None:
        self.network.catch_up(thread)
        event = self.run.issue(thread)
        location = self.history.location[event]
        if self.history.form[event] == READ:
            source = self.network.held(thread, location)
            self.history.loaded[event] = self.network.value[source]
            if self.by_reads:
                self._need(thread, source)
        elif self.history.form[event] == WRITE:
            self._write(thread, location, self.history.stored[event])
        self.history.finish(event)

    def _write(self, thread: int, location: int, value: int) -> None:
        write, cell = self.network.count, thread * self.run.locations + location
        if self.by_sender:
            self._need(thread, self.last_by_sender[thread])
            self.last_by_sender[thread] = write
        if self.by_location:
            self._need(thread, self.last_by_location[location])
            self.last_by_location[location] = write
        if self.by_both:
            self._need(thread, self.last_by_both[cell])
            self.last_by_both[cell] = write
        self.network.send(thread, location, value, self.next_needs[thread])
        self.next_needs[thread] = 0

    def _need(self, thread: int, write: int) -> None:
        self.next_needs[thread] = self.network.add_need(self.next_needs[thread], write)

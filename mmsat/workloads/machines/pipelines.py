"""Runs a processor: each thread's operations take effect in any order that its rules leave open."""

from mmsat import buffers
from mmsat.errors import InputError
from mmsat.kinds import ACCESS, NONE, READ, WRITE, Dependency
from mmsat.sorts import NUMBERS, SORTS, Pairing
from mmsat.workloads.machines import processors
from mmsat.workloads.machines.instructions import Instructions
from mmsat.workloads.machines.ordering import Ordering
from mmsat.workloads.machines.processors import Processor, Rule
from mmsat.workloads.machines.run import Run
from mmsat.workloads.machines.storage import Propagation, Storage

RMW = Dependency.RMW
ATOMICS = processors.ATOMICS
_RELEASING = processors.RELEASES | processors.CUMULATIVE_FENCES
# No read misses an earlier `seq_cst` write, so time gives the total order that C asks for.
_FLUSHING = processors.FLUSHING_FENCES | processors.SEQ_CST & processors.RELEASES
_WIDEST_WINDOW = 128  # the time for a step grows with its square
_EVEN = 0x00FF00FF00FF00FF
_EAGERNESS = 0.6  # how often a thread that could do either issues an operation or performs one
_unreserved = buffers.ints_of(
    [NUMBERS.get(sort._replace(pairing=Pairing.NONE), 0) for sort in SORTS]
)


def run_pipelines(processor: Processor, run: Run) -> None:
    if run.window > _WIDEST_WINDOW:
        raise InputError(
            f"found window {run.window}, expected 1 to {_WIDEST_WINDOW} on a processor"
        )
    machine = _Pipelines(processor, run)
    while run.left:
        machine.step(machine.instructions.turn())
    while machine.pending:
        machine.step(run.dice.below(run.threads))
    machine.instructions.finish()


class _Pipelines:
    """
    Attributes:
        slots: each thread's pending events, oldest first.
        torn: by event, whether only half of it has taken effect.
        read_at: by event, the `clock` when it read, or 0.
        writer, written_at: by location, the thread that wrote last, and when.
        contested_at: by location, when a thread other than `writer` last wrote.
    """

    def __init__(self, processor: Processor, run: Run) -> None:
        self.run = run
        self.history = run.history
        self.instructions = Instructions(processor, run)
        self.ordering = Ordering(processor, run.history)
        rules = processor.rules
        cumulative = Rule.CUMULATIVITY in rules
        self.storage = Storage(run) if processor.multi_copy_atomic else Propagation(run, cumulative)
        self.atomicity = Rule.ATOMICITY in rules
        self.tears = run.shape.sizes and Rule.TEARING not in rules
        self.torn = buffers.octets(run.history.capacity)
        self.slots = buffers.ints(run.threads * run.window, 0)
        self.used = buffers.ints(run.threads, 0)
        self.last = buffers.ints(run.threads, NONE)
        self.pending = self.clock = 0
        self.read_at = buffers.ints(run.history.capacity, 0)
        self.writer = buffers.ints(run.memory_size, 0)
        self.written_at = buffers.ints(run.memory_size, 0)
        self.contested_at = buffers.ints(run.memory_size, 0)

    def step(self, thread: int) -> None:
        run = self.run
        first, used = thread * run.window, self.used[thread]
        if run.left and used < run.window and (not used or run.dice.fraction() < _EAGERNESS):
            self._issue(thread, first + used)
        elif used:
            event, oldest = self.slots[first + run.dice.below(used)], self.slots[first]
            while (blocker := self.ordering.blocker(event, oldest)) != NONE:
                event = blocker
            if self._perform(thread, event, oldest):
                self._retire(thread, event, first)

    def _issue(self, thread: int, slot: int) -> None:
        self.slots[slot] = event = self.instructions.issue(thread)
        self.ordering.previous[event] = self.last[thread]
        self.ordering.pending[event] = True
        self.last[thread] = event
        self.used[thread] += 1
        self.pending += 1

    def _retire(self, thread: int, event: int, first: int) -> None:
        self.ordering.pending[event] = False
        self.used[thread] -= 1
        self.pending -= 1
        for slot in range(first, first + self.used[thread]):
            if self.slots[slot] >= event:
                self.slots[slot] = self.slots[slot + 1]
        if self.history.form[event] != WRITE:  # a processor gets no answer to a write
            self.history.finish(event)

    def _perform(self, thread: int, event: int, oldest: int) -> bool:
        """Says whether the event is done: without atomicity, an update takes two steps."""
        kind, sort = self.history.form[event], self.history.sort[event]
        self.clock += 1
        mask = self._next_bits(event) if self.tears else self.history.mask(event)
        if kind & READ and (kind == READ or not self.read_at[event]):
            self._read(thread, event, oldest, mask)
            if kind == ACCESS and not self.atomicity:
                return False
        if _RELEASING >> sort & 1:
            self.storage.release(thread)
        if kind & WRITE:
            self._write(thread, event, mask)
        if _FLUSHING >> sort & 1:
            self.storage.flush(thread)
        return not self.torn[event]

    def _next_bits(self, event: int) -> int:
        """A machine that tears takes the even bytes of a plain access, and later the odd ones."""
        mask = self.history.mask(event)
        if ATOMICS >> self.history.sort[event] & 1 or not mask & _EVEN or not mask & ~_EVEN:
            return mask
        self.torn[event] = not self.torn[event]
        return mask & (_EVEN if self.torn[event] else ~_EVEN)

    def _read(self, thread: int, event: int, oldest: int, mask: int) -> None:
        history = self.history
        self.read_at[event] = self.clock
        if left := self.ordering.forwarded(event, oldest, mask):
            atomic = ATOMICS >> history.sort[event] & 1 != 0
            value = self.storage.load(thread, history.location[event], atomic)
            history.loaded[event] |= value & left

    def _write(self, thread: int, event: int, mask: int) -> None:
        history = self.history
        location, reserved = history.location[event], history.dependency(event, RMW)
        if self.writer[location] != thread:
            self.writer[location] = thread
            self.contested_at[location] = self.written_at[location]
        self.written_at[location] = self.clock
        self.storage.store(thread, location, history.stored[event], mask)
        if reserved == NONE or not self.atomicity:
            return
        if 0 < self.read_at[reserved] < self.contested_at[location]:
            # The store-conditional fails, which leaves no event, and the program stores anyway.
            history.set_dependency(event, RMW, NONE)
            history.sort[event] = _unreserved[history.sort[event]]

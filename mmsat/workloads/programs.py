"""Simulated runs of real programs, whose values repeat, on a sequentially consistent machine."""

from collections.abc import Callable, Iterator

from mmsat import buffers
from mmsat.errors import InputError
from mmsat.workloads.chance import Dice, Turns
from mmsat.workloads.history import History
from mmsat.workloads.shape import Shape

Steps = Iterator[bool]
"""A thread. It yields after each event: True between rounds, when it holds nothing."""

_NAMES = ("counter", "lock", "turn", "flag0", "flag1")
_COUNTER, _LOCK, _TURN, _FLAGS = range(4)
_ACTIONS = ("{} == L", "{} := S", "cmpxchg32 {} 0 S -> L", "xor32 {} S -> L", "add8 {} S -> L")
_LOAD, _STORE, _CMPXCHG, _XOR, _ADD = range(5)
_CELLS = len(_NAMES)
_SPARE_EVENTS = 128  # for the rounds that planting a bug runs to their end
_MACHINES_ONLY = (
    "sizes",
    "window",
    "writes",
    "fences",
    "rmws",
    "marks",
    "deps",
    "uncertain",
    "misread",
    "fault",
)


def simulate(program: str, shape: Shape) -> str:
    """The trace text of `program`: `sc`, unless `shape.bug` plants the loss of one round."""
    if program not in PROGRAMS:
        raise InputError(f"found the program {program!r}, expected one of: {', '.join(PROGRAMS)}")
    code, threads = PROGRAMS[program]
    for name in _MACHINES_ONLY if code is _Machine.xor else (*_MACHINES_ONLY, "values"):
        if getattr(shape, name) not in (getattr(Shape, name), getattr(Shape, name) or 0):
            raise InputError(f"the program {program} has no use for {name}")
    return _Machine(shape, threads or shape.threads, code).run(shape.ops, shape.bug)


class _Machine:
    def __init__(self, shape: Shape, threads: int, code: "Code") -> None:
        forms = [action.format(name) for action in _ACTIONS for name in _NAMES]
        self.history = History(shape, shape.ops + _SPARE_EVENTS, forms)
        self.dice = Dice(shape.seed)
        self.turns = Turns(shape, threads, self.dice)
        self.operands = shape.values or 2**31 - 1
        self.memory = buffers.longs(_CELLS)
        self.threads = [code(self, thread) for thread in range(threads)]
        self.busy = buffers.octets(threads)

    def run(self, ops: int, bug: bool) -> str:
        if not bug:
            self._run_until(ops)
            return self.history.text()
        self._run_until(ops // 2 + self.dice.below(ops * 4 // 10))
        read_twice = self._lose_a_round()
        self._run_until(ops)
        if self.memory[_COUNTER] == read_twice:
            # The lost round could pass for the last one, so move the counter on.
            self._settle()
            self._run_round(0)
        return self.history.text()

    def lock(self, thread: int) -> Steps:
        while True:
            while self._act(thread, _CMPXCHG, _LOCK, 1):
                yield True
            yield False
            yield from self._count(thread)
            self._act(thread, _STORE, _LOCK, 0)
            yield True

    def peterson(self, thread: int) -> Steps:
        other = 1 - thread
        while True:
            self._act(thread, _STORE, _FLAGS + thread, 1)
            yield False
            self._act(thread, _STORE, _TURN, other)
            yield False
            while self._act(thread, _LOAD, _FLAGS + other, 0):
                yield False
                if self._act(thread, _LOAD, _TURN, 0) == thread:
                    break
                yield False
            yield False
            yield from self._count(thread)
            self._act(thread, _STORE, _FLAGS + thread, 0)
            yield True

    def xor(self, thread: int) -> Steps:
        while True:
            self._act(thread, _XOR, _COUNTER, 1 + self.dice.below(self.operands))
            yield True

    def counter(self, thread: int) -> Steps:
        while True:
            self._act(thread, _ADD, _COUNTER, 1)
            yield True

    def _count(self, thread: int) -> Steps:
        count = self._act(thread, _LOAD, _COUNTER, 0)
        yield False
        self._act(thread, _STORE, _COUNTER, count + 1)
        yield False

    def _act(self, thread: int, action: int, cell: int, operand: int) -> int:
        """Carry out and log one event, and return what the cell held before."""
        old = self.memory[cell]
        if action == _STORE or (action == _CMPXCHG and old == 0):
            self.memory[cell] = operand
        elif action == _XOR:
            self.memory[cell] = old ^ operand
        elif action == _ADD:
            self.memory[cell] = (old + operand) & 0xFF
        event = self.history.start(thread, action * _CELLS + cell, cell, operand)
        self.history.loaded[event] = old
        self.history.finish(event)
        return old

    def _step(self, thread: int) -> None:
        self.busy[thread] = not next(self.threads[thread])

    def _run_until(self, events: int) -> None:
        while self.history.size < events:
            self._step(self.turns.take())

    def _run_round(self, thread: int) -> None:
        self._step(thread)
        while self.busy[thread]:
            self._step(thread)

    def _settle(self) -> None:
        while any(self.busy):
            for thread in range(len(self.threads)):
                if self.busy[thread]:
                    self._step(thread)

    def _lose_a_round(self) -> int:
        """Let two threads each run a round from one value of the counter, and return that value.

        Under a lock, that is broken mutual exclusion; without one, a lost update.
        """
        self._settle()
        threads = len(self.threads)
        first, before = self.dice.below(threads), self.memory[_COUNTER]
        self._run_round(first)
        self.memory[_COUNTER] = before
        self._run_round((first + 1 + self.dice.below(threads - 1)) % threads)
        return before


Code = Callable[[_Machine, int], Steps]

# Each program's code, and its number of threads where that is fixed.
PROGRAMS: dict[str, tuple[Code, int | None]] = {
    "lock": (_Machine.lock, None),
    "peterson": (_Machine.peterson, 2),
    "xor": (_Machine.xor, None),
    "counter": (_Machine.counter, None),
}

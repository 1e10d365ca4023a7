"""Runs one thread on symbolic values, along each of its paths.

Where a thread may go two ways, it takes the first, and is later run again from its start to take
the other. So an instruction is a plain function, and no state is ever copied.
"""

from collections.abc import Callable, Hashable, Iterator

from mmsat.kinds import ACCESS, FENCE, READ, WRITE, Dependency, Mark
from mmsat.litmus.limits import MAX_INSTRUCTIONS
from mmsat.litmus.memory import LOCATION_BYTES, Cell, Memory
from mmsat.litmus.terms import Function, Term, Value, apply, equal, extended, unequal

ADDR, DATA, CTRL, RMW = Dependency.ADDR, Dependency.DATA, Dependency.CTRL, Dependency.RMW
UNMARKED = Mark.NONE

_NO_READS: frozenset[int] = frozenset()
_NOWHERE = Cell("", 0, 0)


class Word:
    """A register's value, and the events of its thread that it depends on."""

    def __init__(self, value: Value, reads: frozenset[int] = _NO_READS) -> None:
        self.value = value
        self.reads = reads


ZERO = Word(0)


def compute(function: Function, left: Word, right: Word) -> Word:
    reads = left.reads | right.reads if right.reads else left.reads
    return Word(apply(function, left.value, right.value), reads)


def narrowed(word: Word, bits: int, sign: bool = True) -> Word:
    return word if bits == 64 else Word(extended(word.value, bits, sign), word.reads)


class Action:
    """An access or a fence.

    Attributes:
        loaded, stored: with their signs extended from the size of `cell`.
        unknown: the one that `loaded` is made of.
        function: of an update: what it stores, from the old value and its operand.
        is_conditional: whether it is a compare-and-exchange.
        dependencies: the earlier actions of the thread, by the kind of dependency on them.
        line, text: of its instruction.
    """

    def __init__(self, kind: int, mark: Mark, line: int, text: str) -> None:
        self.kind = kind
        self.mark = mark
        self.line = line
        self.text = text
        self.cell = _NOWHERE
        self.reserved = self.is_conditional = False
        self.function: Function | None = None
        self.unknown: Term | None = None
        self.loaded: Value = 0
        self.stored: Value = 0
        self.dependencies: dict[Dependency, frozenset[int]] = {}


class CutOffError(Exception):
    """A loop would go round more often than it may."""


class StuckError(Exception):
    """A thread does something that has no meaning here. That matters only if it can get there."""


class Thread:
    """One path through a thread: at first the machine that runs it, and then its record.

    Attributes:
        guards: the path is taken just if none of these is 0.
        ending: why it stopped early, if it did.
        line, text: of the instruction that is running.
    """

    def __init__(
        self, registers: dict[Hashable, Word], memory: Memory, unroll: int, turns: list[bool]
    ) -> None:
        self.registers = registers
        self.memory = memory
        self.actions: list[Action] = []
        self.guards: list[Value] = []
        self.ending: CutOffError | StuckError | None = None
        self.line = 0
        self.text = ""
        self._unroll = unroll
        self._turns = turns
        self._turned = self._steps = 0
        self._decided: dict[Term, bool] = {}
        self._rounds: dict[Hashable, tuple[int, int]] = {}
        self._branched_on = _NO_READS
        self._reservation = -1

    def get(self, register: Hashable) -> Word:
        word: Word = self.registers.get(register, ZERO)
        return word

    def set(self, register: Hashable, word: Word) -> None:
        self.registers[register] = word

    def begin(self, line: int, text: str) -> None:
        self.line, self.text = line, text
        self._steps += 1
        if self._steps > MAX_INSTRUCTIONS:
            raise StuckError(f"after {MAX_INSTRUCTIONS} instructions, which is the limit")

    def choose(self) -> bool:
        """True on one path, and false on another."""
        if self._turned == len(self._turns):
            self._turns.append(True)
        self._turned += 1
        return bool(self._turns[self._turned - 1])

    def decide(self, condition: Value) -> bool:
        """Whether it is other than 0 on this path."""
        if not isinstance(condition, Term):
            return bool(condition)
        if condition not in self._decided:
            holds = self._decided[condition] = self.choose()
            self.guards.append(apply(unequal if holds else equal, condition, 0))
        return bool(self._decided[condition])

    def branch_on(self, word: Word) -> None:
        """All later events depend on it, whichever way the branch goes."""
        self._branched_on |= word.reads

    def go_round(self, loop: Hashable, is_counter: bool = False) -> None:
        """A loop on a counter is not bounded, unless its rounds make choices."""
        rounds, turned = self._rounds.get(loop, (0, 0))
        if not is_counter or turned != self._turned:
            rounds += 1
        if rounds > self._unroll:
            raise CutOffError
        self._rounds[loop] = rounds, self._turned

    def fence(self, mark: Mark) -> None:
        self._add(FENCE, mark)

    def load(self, address: Word, size: int, mark: Mark = UNMARKED, reserve: bool = False) -> Word:
        action = self._access(READ, address, size, mark, is_atomic=reserve)
        if reserve:
            action.reserved, self._reservation = True, len(self.actions) - 1
        return self._result(action.loaded)

    def store(self, address: Word, size: int, word: Word, mark: Mark = UNMARKED) -> None:
        self._fill(self._access(WRITE, address, size, mark), word.value, word.reads)

    def update(self, address: Word, size: int, function: Function, word: Word, mark: Mark) -> Word:
        """Atomically store `function(old, word)`, and return the old value."""
        action = self._access(ACCESS, address, size, mark, is_atomic=True)
        action.function = function
        new = apply(function, action.loaded, extended(word.value, 8 * size))
        self._fill(action, new, word.reads)
        return self._result(action.loaded)

    def compare_exchange(
        self,
        address: Word,
        size: int,
        expected: Word,
        new: Word,
        marks: tuple[Mark, Mark],
        writes_back: bool = False,
    ) -> tuple[bool, Word]:
        """Whether it succeeded, and the old value. `marks` are for success and for failure."""
        action = self._access(READ, address, size, marks[1], is_atomic=True)
        action.is_conditional = True
        succeeds = self.decide(apply(equal, action.loaded, extended(expected.value, 8 * size)))
        if succeeds:
            action.kind, action.mark = ACCESS, marks[0]
            self._fill(action, new.value, new.reads)
        elif writes_back:
            action.kind, action.stored = ACCESS, action.loaded
        return succeeds, self._result(action.loaded)

    def store_conditional(self, address: Word, size: int, word: Word, mark: Mark) -> Word | None:
        """A 0 that depends on the store; or `None` if it fails, as it always may.

        As in herd7, it can succeed only on the address of the latest load-reserved.
        """
        read, self._reservation = self._reservation, -1
        if read < 0 or not self.choose():
            return None
        partner = self.actions[read].cell
        reserved = self.memory.address(partner.name) + partner.offset
        if not self.decide(apply(equal, address.value, reserved)):
            return None
        if size != partner.size:
            raise StuckError("with another size than its load-reserved, which is not modelled")
        self.store(Word(reserved, address.reads), size, word, mark)
        self.actions[len(self.actions) - 1].dependencies[RMW] = frozenset([read])
        return self._result(0)

    def _add(self, kind: int, mark: Mark) -> Action:
        action = Action(kind, mark, self.line, self.text)
        if self._branched_on:
            action.dependencies[CTRL], self._branched_on = self._branched_on, _NO_READS
        self.actions.append(action)
        return action

    def _access(
        self, kind: int, address: Word, size: int, mark: Mark, is_atomic: bool = False
    ) -> Action:
        found = self.memory.find(self._resolved(address.value))
        if found is None or found[1] + size > LOCATION_BYTES:
            raise StuckError("with an address that is no location's")
        cell = Cell(found[0], found[1], size)
        if is_atomic and cell.is_misaligned:
            raise StuckError("with a misaligned address, which is not modelled for atomics")
        action = self._add(kind, mark)
        action.cell = cell
        if address.reads:
            action.dependencies[ADDR] = address.reads
        if kind & READ:
            action.unknown = Term()
            action.loaded = extended(action.unknown, 8 * size)
        return action

    def _resolved(self, address: Value) -> int:
        """A computed address makes a path for each location, and one for any other value."""
        if not isinstance(address, Term):
            return address
        for candidate in self.memory.addresses.values():
            if self.decide(apply(equal, address, candidate)):
                return int(candidate)
        raise StuckError("with a computed address that is not the start of a location")

    def _fill(self, action: Action, value: Value, reads: frozenset[int]) -> None:
        action.stored = extended(value, 8 * action.cell.size)
        if reads:
            action.dependencies[DATA] = reads

    def _result(self, value: Value) -> Word:
        return Word(value, frozenset([len(self.actions) - 1]))


Code = Callable[[Thread], None]


def paths(
    code: Code, registers: dict[Hashable, Word], memory: Memory, unroll: int
) -> Iterator[Thread]:
    turns: list[bool] = []
    while True:
        thread = Thread(dict(registers), memory, unroll, turns)
        try:
            code(thread)
        except (CutOffError, StuckError) as ending:
            thread.ending = ending
        yield thread
        while turns and not turns[len(turns) - 1]:
            turns.pop()
        if not turns:
            return
        turns[len(turns) - 1] = False

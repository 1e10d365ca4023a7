"""The machines for models of axioms, as data: what each one runs, and the rules that it keeps."""

from collections.abc import Iterator
from enum import Flag, auto
from typing import NamedTuple

from mmsat.errors import InputError
from mmsat.kinds import ACCESS, FENCE, READ, WRITE, Mark
from mmsat.sorts import (
    ACCESSES,
    EVENTS,
    NUMBERS,
    READS,
    RESERVED,
    SORTS,
    UPDATES,
    WRITES,
    Pairing,
    Sort,
    sorts_marked,
    sorts_where,
)


class Rule(Flag):
    """What waits for an earlier access of its thread. The first 13 are RVWMO's, in its order."""

    OVERWRITE = auto()  # a write, for an access to its location
    REREAD = auto()  # a read, for a read of its location with no write between them
    OWN_ATOMIC = auto()  # a read, for the update or store-conditional that it will read
    FENCE = auto()  # an access, for what a fence keeps before it
    ACQUIRE = auto()  # an access, for an acquire
    RELEASE = auto()  # a release, for an access
    RCSC = auto()  # a marked atomic, for another
    PAIR = auto()  # a store-conditional, for its load-reserved
    ADDRESS = auto()  # an access, for a read that its address depends on
    DATA = auto()  # a write, for a read that its value depends on
    CONTROL = auto()  # a write, for a read that an earlier branch depends on
    FORWARDING = auto()  # a read, for the address and value of the write that it will read
    AFTER_ADDRESS = auto()  # a write, for a read that an earlier address depends on
    REFETCH = auto()  # what follows `fence i`, for reads that earlier branches and addresses need
    SEQUENCE = auto()  # an acquire other than `acquire_pc`, for a release
    RESERVATIONS = auto()  # an atomic, for another
    THIN_AIR = auto()  # a write, for a read
    SEQ_CST = auto()  # a `seq_cst` access, for another
    # These are about memory.
    TEARING = auto()  # all the bytes of an access take effect at once
    PARTIAL_FORWARDING = auto()  # a read sees a pending write that has only some of its bytes
    ATOMICITY = auto()  # no other thread writes inside an update or a reserved pair
    CUMULATIVITY = auto()  # a write after a fence or release brings along what its thread had seen

    def __str__(self) -> str:
        return str(self.name).lower().replace("_", "-")


BETWEEN_SIZES = Rule.TEARING | Rule.PARTIAL_FORWARDING
ATOMICS = UPDATES | RESERVED
SEQ_CST = sorts_marked(Mark.SEQ_CST)
RELEASES = WRITES & sorts_marked(Mark.RELEASE, Mark.ACQ_REL, Mark.SEQ_CST)
_ACQUIRES = READS & sorts_marked(Mark.ACQUIRE, Mark.ACQ_REL, Mark.SEQ_CST)
_RCSC = (_ACQUIRES | RELEASES) & ATOMICS

# The rules that ask only about sorts: those that are waited for, and those that wait.
_BETWEEN_SORTS = {
    Rule.ACQUIRE: (_ACQUIRES | sorts_marked(Mark.ACQUIRE_PC), ACCESSES),
    Rule.RELEASE: (ACCESSES, RELEASES),
    Rule.RCSC: (_RCSC, _RCSC),
    Rule.SEQUENCE: (RELEASES, _ACQUIRES),
    Rule.RESERVATIONS: (ATOMICS, ATOMICS),
    Rule.THIN_AIR: (READS, WRITES),
    Rule.SEQ_CST: (SEQ_CST, SEQ_CST),
}

_SIDES = {"R": READ, "W": WRITE, "RW": ACCESS}
_FENCED = {
    **{Mark[f"{a}_{b}"]: [(_SIDES[a], _SIDES[b])] for a in _SIDES for b in _SIDES},
    Mark.NONE: [(ACCESS, ACCESS)],
    Mark.TSO: [(READ, ACCESS), (WRITE, WRITE)],
    Mark.INSTRUCTION: [],
    Mark.RELAY: [],
    Mark.ACQUIRE: [(READ, ACCESS)],
    Mark.RELEASE: [(ACCESS, WRITE)],
    Mark.ACQ_REL: [(READ, ACCESS), (ACCESS, WRITE)],
}


def fenced(fence: Sort, later: int) -> int:
    """The kinds of access that a fence keeps before one of the kind `later`."""
    kinds = 0
    for before, after in _FENCED[fence.mark] if fence.kind == FENCE else ():
        kinds |= before if after & later else 0
    return kinds


CUMULATIVE_FENCES = sorts_where(lambda sort: fenced(sort, WRITE) & WRITE)
FLUSHING_FENCES = sorts_where(lambda sort: fenced(sort, READ) & WRITE)


class Processor(NamedTuple):
    """
    Attributes:
        sorts: those of its operations.
        dependencies: its operations have them.
        multi_copy_atomic: a write reaches all other threads at once.
    """

    sorts: int
    rules: Rule
    dependencies: bool = True
    multi_copy_atomic: bool = True

    def without(self, fault: str) -> "Processor":
        """This one, but for the rule of that name."""
        rules = {str(rule): rule for rule in self.rules}
        if fault.lower() not in rules:
            raise InputError(f"found the fault {fault!r}, expected one of: {', '.join(rules)}")
        return self._replace(rules=self.rules & ~rules[fault.lower()])

    def awaited(self) -> list[int]:
        """By sort, the earlier sorts that it waits for, whatever their location."""
        awaited = [0] * len(SORTS)
        for earlier, later in self._waits():
            for sort in range(len(SORTS)):
                awaited[sort] |= earlier if later >> sort & 1 else 0
        return awaited

    def _waits(self) -> Iterator[tuple[int, int]]:
        yield from (sorts for rule, sorts in _BETWEEN_SORTS.items() if rule in self.rules)
        if Rule.FENCE not in self.rules:
            return
        for fence, number in NUMBERS.items():
            kinds = fenced(fence, ACCESS)
            yield READS * bool(kinds & READ) | WRITES * bool(kinds & WRITE), 1 << number
        if not self.multi_copy_atomic:  # there a fence has work of its own to do
            yield CUMULATIVE_FENCES, WRITES
            yield FLUSHING_FENCES, EVENTS


def _sorts(kind: int, *marks: Mark, pairing: Pairing = Pairing.NONE) -> int:
    """Those of that kind with one of these marks, or with none."""
    return sum(1 << NUMBERS[Sort(kind, mark, pairing)] for mark in (Mark.NONE, *marks))


_RELEASE_CONSISTENT = (
    _sorts(READ, Mark.ACQUIRE)
    | _sorts(WRITE, Mark.RELEASE)
    | _sorts(ACCESS, Mark.ACQUIRE, Mark.RELEASE, Mark.ACQ_REL)
)
_MARKED_PAIRS = _sorts(READ, Mark.ACQUIRE, pairing=Pairing.RESERVED) | _sorts(
    WRITE, Mark.RELEASE, pairing=Pairing.RESERVED
)
_RISC_V_FENCES = [mark for mark in Mark if Mark.R_R <= mark <= Mark.INSTRUCTION]

_ALWAYS = Rule.OVERWRITE | Rule.REREAD | Rule.FENCE | Rule.ATOMICITY
_MARKS = Rule.ACQUIRE | Rule.RELEASE
_DEPENDENCIES = Rule.ADDRESS | Rule.DATA | Rule.CONTROL | Rule.AFTER_ADDRESS
_ONE_MEMORY = _ALWAYS | _MARKS | _DEPENDENCIES | Rule.OWN_ATOMIC | Rule.PAIR | Rule.FORWARDING
_ONE_MEMORY |= BETWEEN_SIZES

PROCESSORS = {
    "rvwmo": Processor(
        _RELEASE_CONSISTENT | _MARKED_PAIRS | _sorts(FENCE, *_RISC_V_FENCES),
        _ONE_MEMORY | Rule.RCSC,
    ),
    "armv8": Processor(
        _RELEASE_CONSISTENT
        | _MARKED_PAIRS
        | _sorts(READ, Mark.ACQUIRE_PC)
        | _sorts(FENCE, Mark.R_RW, Mark.W_W, Mark.INSTRUCTION),
        _ONE_MEMORY | Rule.REFETCH | Rule.SEQUENCE,
    ),
    "power": Processor(
        (_RELEASE_CONSISTENT | _MARKED_PAIRS) & sorts_marked(Mark.NONE)
        | _sorts(FENCE, Mark.TSO, Mark.W_W, Mark.INSTRUCTION),
        _ALWAYS | _DEPENDENCIES | Rule.REFETCH | Rule.RESERVATIONS | Rule.CUMULATIVITY,
        multi_copy_atomic=False,
    ),
    "rc11": Processor(
        _RELEASE_CONSISTENT
        | SEQ_CST & ~RESERVED
        | _sorts(FENCE, Mark.ACQUIRE, Mark.RELEASE, Mark.ACQ_REL),
        _ALWAYS | _MARKS | Rule.THIN_AIR | Rule.SEQ_CST | Rule.CUMULATIVITY,
        dependencies=False,
        multi_copy_atomic=False,
    ),
}

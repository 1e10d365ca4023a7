"""What the events of a trace are to a `.cat` file: the sets that it may name, as in herd."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mmsat.kinds import FENCE, READ, WRITE, Mark
from mmsat.sorts import (
    ACCESSES,
    EVENTS,
    FENCES,
    FULL_FENCES,
    HALVES,
    INITIAL_WRITE,
    RELAYS,
    RESERVED,
    UPDATES,
    sorts_marked,
    sorts_where,
)


@dataclass(frozen=True, eq=False)
class Architecture:
    """
    Attributes:
        titles: the words that may open a file for it.
        sets: its own sets, by name.
        known: the sorts that a trace may have. A model says nothing about any other.
        ignored: the sorts that are left out of a trace before it is checked.
        splits: a read-modify-write is two events, a read and a write, joined by `rmw`.
    """

    name: str
    titles: tuple[str, ...]
    sets: Mapping[str, int]
    known: int
    ignored: int = 0
    splits: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (self.name,)


def _fences(*marks: Mark) -> int:
    return sorts_marked(*marks, kinds=FENCE) & ~ACCESSES


def _only(kind: int, *marks: Mark) -> int:
    return sorts_where(lambda sort: sort.kind == kind and sort.mark in marks)


def _marked(*marks: Mark) -> int:
    return sorts_marked(*marks, kinds=READ | WRITE | FENCE)


_ORDERED_UPDATES = sorts_marked(Mark.NONE, Mark.ACQUIRE, Mark.RELEASE, Mark.ACQ_REL) & UPDATES
_BETWEEN = [mark for mark in Mark if Mark.R_R <= mark < Mark.RW_RW]

ANY_MACHINE = Architecture("any machine", (), {}, EVENTS, ignored=FENCES & ~FULL_FENCES)
"""For views, and for axioms that name no architecture's sets."""

_RISC_V = Architecture(
    "RISC-V",
    ("riscv",),
    {
        "Acq": sorts_marked(Mark.ACQUIRE),
        "Rel": sorts_marked(Mark.RELEASE),
        "AcqRel": sorts_marked(Mark.ACQ_REL),
        "Sc": 0,
        "AMO": UPDATES,
        "X": UPDATES | RESERVED,
        "EX": RESERVED,
        "Relay": RELAYS,
        "Fence.rw.rw": _fences(Mark.NONE, Mark.RW_RW),
        "Fence.tso": _fences(Mark.TSO),
        "Fence.i": _fences(Mark.INSTRUCTION),
        **{f"Fence.{mark.name.lower().replace('_', '.')}": _fences(mark) for mark in _BETWEEN},
    },
    sorts_marked(Mark.NONE, Mark.ACQUIRE, Mark.RELEASE, Mark.ACQ_REL)
    | _fences(Mark.NONE, *_BETWEEN, Mark.RW_RW, Mark.TSO, Mark.INSTRUCTION, Mark.RELAY),
)

_ARM_BARRIERS = {"SY": Mark.NONE, "LD": Mark.R_RW, "ST": Mark.W_W}
_AARCH64 = Architecture(
    "AArch64",
    ("aarch64", "armv8", "arm"),
    {
        "A": _only(READ, Mark.ACQUIRE, Mark.ACQ_REL),
        "Q": _only(READ, Mark.ACQUIRE_PC),
        "L": _only(WRITE, Mark.RELEASE, Mark.ACQ_REL),
        "X": RESERVED | HALVES,
        "EX": RESERVED,
        "NoRet": 0,
        "FAULT": 0,
        "ISB": _fences(Mark.INSTRUCTION),
        "DMB": _fences(Mark.NONE),  # as the files for 32-bit Arm call `DMB.SY`
        "DSB": 0,
        **{
            f"{barrier}.{domain}{kind if kind != 'SY' or not domain else ''}": (
                _fences(mark) if barrier == "DMB" and not domain else 0
            )
            for barrier in ("DMB", "DSB")
            for domain in ("", "ISH", "OSH")
            for kind, mark in _ARM_BARRIERS.items()
        },
    },
    _only(READ, Mark.NONE, Mark.ACQUIRE, Mark.ACQUIRE_PC)
    | _only(WRITE, Mark.NONE, Mark.RELEASE)
    | _ORDERED_UPDATES
    | HALVES
    | _fences(*_ARM_BARRIERS.values(), Mark.INSTRUCTION),
    splits=True,
)

_POWER_BARRIERS = {
    "SYNC": Mark.NONE,
    "LWSYNC": Mark.TSO,
    "EIEIO": Mark.W_W,
    "ISYNC": Mark.INSTRUCTION,
}
_POWER = Architecture(
    "POWER",
    ("ppc", "power"),
    {
        **dict.fromkeys(("X", "EX"), RESERVED | HALVES),
        **{name: _fences(mark) for name, mark in _POWER_BARRIERS.items()},
    },
    sorts_marked(Mark.NONE) | _fences(*_POWER_BARRIERS.values()),
    splits=True,
)

_C = Architecture(
    "C",
    ("c", "c11", "cpp"),
    {
        "RLX": sorts_marked(Mark.NONE),
        "ACQ": _marked(Mark.ACQUIRE),
        "REL": _marked(Mark.RELEASE),
        "ACQ_REL": _marked(Mark.ACQ_REL),
        "SC": _marked(Mark.SEQ_CST) | _fences(Mark.NONE),
        "CON": 0,
        "NA": _marked(Mark.PLAIN) | FENCES | 1 << INITIAL_WRITE,
        "A": ACCESSES & ~_marked(Mark.PLAIN),
        "RMW": UPDATES,
    },
    _only(READ, Mark.NONE, Mark.ACQUIRE, Mark.SEQ_CST, Mark.PLAIN)
    | _only(WRITE, Mark.NONE, Mark.RELEASE, Mark.SEQ_CST, Mark.PLAIN)
    | UPDATES
    | _fences(Mark.NONE, Mark.ACQUIRE, Mark.RELEASE, Mark.ACQ_REL),
)

_X86 = Architecture(
    "x86",
    ("x86", "x86_64"),
    {"MFENCE": _fences(Mark.NONE, Mark.RW_RW), "LFENCE": 0, "SFENCE": 0, "X": UPDATES},
    EVENTS,
    ignored=ANY_MACHINE.ignored,
)

TRANSACTIONS = Architecture("a database", ("transactions",), {}, EVENTS, ignored=FENCES)
"""For isolation levels. Its groups are transactions, and those of the others are sized accesses."""

ARCHITECTURES = (_RISC_V, _AARCH64, _POWER, _C, _X86, TRANSACTIONS)


def _named(name: str) -> Architecture:
    return next(each for each in (ANY_MACHINE, *ARCHITECTURES) if each.name == name)

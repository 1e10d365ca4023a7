"""An event's sort is all that a model's sets can tell about it. A set is a mask of sorts."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from mmsat.kinds import ACCESS, FENCE, READ, WRITE, Mark


class Pairing(IntEnum):
    """Whether a read or a write is one end of `rmw`."""

    NONE = 0
    RESERVED = 1  # a load-reserved, or its store-conditional
    HALF = 2  # of a read-modify-write that a model takes as two events; both keep its mark


class Sort(NamedTuple):
    kind: int
    mark: Mark = Mark.NONE
    pairing: Pairing = Pairing.NONE


INITIAL_WRITE = 6  # no event of a trace has this sort

_ORDERINGS = (Mark.NONE, Mark.ACQUIRE, Mark.RELEASE, Mark.ACQ_REL)
_ATOMIC = (*_ORDERINGS, Mark.SEQ_CST)
_FENCES = (*_ORDERINGS[1:], *(mark for mark in Mark if mark >= Mark.R_R))

# Without a mark or a pairing, the sort is `kind & SORT`. No event has the kinds 0, 6 and 7.
SORTS = (
    *map(Sort, (0, READ, WRITE, ACCESS, FENCE, READ | FENCE, 0, 0)),
    *(Sort(kind, mark) for kind in (READ, WRITE, ACCESS) for mark in _ATOMIC[1:]),
    Sort(READ, Mark.ACQUIRE_PC),
    *(Sort(kind, Mark.PLAIN) for kind in (READ, WRITE)),
    *(Sort(FENCE, mark) for mark in _FENCES),
    *(Sort(kind, mark, Pairing.RESERVED) for kind in (READ, WRITE) for mark in _ATOMIC),
    *(Sort(kind, mark, Pairing.HALF) for kind in (READ, WRITE) for mark in _ORDERINGS),
)
"""At most 64, so that compiled code holds a set in one word."""

NUMBERS = {sort: number for number, sort in enumerate(SORTS) if sort.kind}


def sorts_where(test: Callable[[Sort], object]) -> int:
    return sum(1 << number for sort, number in NUMBERS.items() if test(sort))


def sorts_with(kinds: int) -> int:
    """Those that have any of these bits of `kind`."""
    return sorts_where(lambda sort: sort.kind & kinds)


def sorts_marked(*marks: Mark, kinds: int = ACCESS) -> int:
    return sorts_where(lambda sort: sort.kind & kinds and sort.mark in marks)


READS, WRITES, FENCES = sorts_with(READ), sorts_with(WRITE), sorts_with(FENCE)
ACCESSES = READS | WRITES
UPDATES = READS & WRITES
EVENTS = ACCESSES | FENCES
RESERVED = sorts_where(lambda sort: sort.pairing is Pairing.RESERVED)
HALVES = sorts_where(lambda sort: sort.pairing is Pairing.HALF)
FULL_FENCES = sorts_marked(Mark.NONE, Mark.RW_RW, kinds=FENCE)
RELAYS = sorts_marked(Mark.RELAY, kinds=FENCE)
DEPENDED_ON = READS | RESERVED | RELAYS

_RELEASING = {Mark.ACQUIRE: Mark.NONE, Mark.ACQ_REL: Mark.RELEASE}
AS_A_WRITE = {
    number: NUMBERS[Sort(WRITE, _RELEASING.get(mark, mark))]
    for (kind, mark, _), number in NUMBERS.items()
    if kind == ACCESS
}
"""For each sort of read-modify-write, that of its write alone."""


def word_for(mark: Mark) -> str:
    """As trace text spells it."""
    name = "i" if mark is Mark.INSTRUCTION else mark.name.lower()
    return name.replace("_", ",") if mark >= Mark.R_R else name


def describe(sort: int) -> str:
    """As in `'fence r,w'` or `read marked 'release'`."""
    kind, mark, _ = SORTS[sort]
    if kind == FENCE:
        return f"'fence {word_for(mark)}'" if mark else "'fence'"
    noun = {READ: "read", WRITE: "write", ACCESS: "read-modify-write"}.get(kind, "wait")
    return f"{noun} marked '{word_for(mark)}'" if mark else noun

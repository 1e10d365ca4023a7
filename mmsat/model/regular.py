"""What can be told of a regular expression over steps without a trace, by the sorts at its ends."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import or_

from mmsat.model.relations import (
    NOTHING,
    UNIVERSE,
    Along,
    At,
    Closure,
    Here,
    Path,
    Relation,
    Step,
    Union,
    at,
    branches,
    parts,
    path,
    steps,
    union,
)
from mmsat.sorts import (
    ACCESSES,
    DEPENDED_ON,
    EVENTS,
    HALVES,
    INITIAL_WRITE,
    READS,
    RELAYS,
    RESERVED,
    WRITES,
)

WITHIN_A_THREAD = frozenset(
    {Step.PO, Step.PO_LOC, Step.PO_RT, Step.ADDR, Step.DATA, Step.BRANCH, Step.RMW, Step.FOREIGN}
)
"""These lead only forwards in program order, or nowhere."""
WITHIN_CAUSAL_ORDER = WITHIN_A_THREAD | {Step.RF, Step.RFE, Step.RFI}
WITHIN_A_LOCATION = frozenset(
    {Step.PO_LOC, Step.SUPERSEDED, Step.RMW, Step.FOREIGN, Step.CO, Step.FR}
    | {Step.RF, Step.RFE, Step.RFI}
)
ON_WRITE_ORDER = frozenset({Step.CO, Step.FR})

_SOURCES = WRITES | 1 << INITIAL_WRITE
_PAIRED = RESERVED | HALVES
# The sorts that each step may lead from, and to.
_ENDS: dict[Relation, tuple[int, int]] = {
    Step.PO: (EVENTS, EVENTS),
    Step.PO_LOC: (ACCESSES, ACCESSES),
    Step.RF: (_SOURCES, READS),
    Step.RFE: (_SOURCES, READS),
    Step.RFI: (WRITES, READS),
    Step.CO: (_SOURCES, WRITES),
    Step.FR: (READS, WRITES),
    Step.ADDR: (DEPENDED_ON, ACCESSES),
    Step.DATA: (DEPENDED_ON, WRITES | RELAYS),
    Step.BRANCH: (DEPENDED_ON, EVENTS),
    Step.RMW: (READS & _PAIRED, WRITES & _PAIRED),
    Step.FOREIGN: (READS, READS),
}


def either(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


@lru_cache(maxsize=1 << 14)
def image(relation: Relation, sorts: int, backwards: bool = False) -> int:
    """At least the sorts that the relation leads to from `sorts`, or `backwards`."""
    match relation:
        case At(events):
            return sorts & events.own
        case Union(options):
            return either(image(branch, sorts, backwards) for branch in options)
        case Path(chain):
            for term in reversed(chain) if backwards else chain:
                sorts = image(term, sorts, backwards)
            return sorts
        case Closure(body):
            reached = 0
            while (more := image(body, sorts | reached, backwards)) & ~reached:
                reached |= more
            return reached
        case Here(closure):
            return image(closure, sorts & ACCESSES, backwards) & ACCESSES
        case Along(step):
            return image(step, sorts, backwards)
    near, far = _ENDS.get(relation, (UNIVERSE, UNIVERSE))[:: -1 if backwards else 1]
    return far if sorts & near else 0


@lru_cache(maxsize=1 << 12)
def staying(relation: Relation) -> int:
    """The sorts that it relates to themselves without taking a step."""
    match relation:
        case At(events):
            return events.own
        case Union(options):
            return either(map(staying, options))
        case Path(chain):
            return reduce(int.__and__, map(staying, chain))
        case Closure(body):
            return staying(body)
    return 0


def moving(relation: Relation) -> Relation:
    """Its paths that take a step."""
    if not staying(relation):
        return relation
    match relation:
        case Union(options):
            return union(*map(moving, options))
        case Path((first, *others)):
            rest = path(*others)
            later = [path(at(staying(first)), moving(rest))] if moving(rest) is not NOTHING else []
            now = [path(moving(first), rest)] if moving(first) is not NOTHING else []
            return union(*now, *later)
        case Closure(body) if moving(body) is not NOTHING:
            return Closure(moving(body))
    return NOTHING


def trimmed(relation: Relation, starts: int, ends: int, sorts: int) -> Relation:
    """The same from `starts` to `ends` on events of these `sorts`, without what makes no odds."""
    if not image(relation, starts) & ends:
        return NOTHING
    match relation:
        case At(events):
            return at(events.own & sorts if starts & ends & ~events.own else sorts)
        case Union(options):
            return union(*(trimmed(branch, starts, ends, sorts) for branch in options))
        case Closure(body):
            body = trimmed(body, sorts, sorts, sorts)
            return NOTHING if body is NOTHING else Closure(body)
        case Here(closure):
            return Here(Closure(trimmed(closure.body, sorts, sorts, sorts)))
        case Path(chain):
            # From the left, so that no two sets are each dropped because of the other.
            kept = []
            for index, term in enumerate(chain):
                wanted = image(path(*chain[index + 1 :]), ends, True) & sorts
                kept.append(trimmed(term, starts, wanted, sorts))
                starts = image(kept[-1], starts) & sorts
            steps_and_sets = [term for term in kept if term is not at(sorts)]
            return NOTHING if NOTHING in kept else path(*steps_and_sets or [at(sorts)])
    return relation


def keeps_location_order(relation: Relation, starts: int, ends: int) -> bool:
    """Whether it plainly contains `[starts] ; po-loc ; [ends]`."""
    sorts = (1 << sort for sort in range(starts.bit_length()) if starts >> sort & 1)
    return all(not ends & ~_one_step(relation, sort) for sort in sorts)


def _one_step(relation: Relation, sort: int) -> int:
    """At most the sorts that it leads to from `sort`, by every pair of `po-loc`."""
    match relation:
        case Step.PO | Step.PO_LOC:
            return ACCESSES
        case Union(options):
            return either(_one_step(branch, sort) for branch in options)
        case Closure(body) | Here(body):
            return _one_step(body, sort)
        case Path((first, *others)):
            rest = path(*others)
            later = _one_step(rest, sort) if staying(first) & sort else 0
            return _one_step(first, sort) & staying(rest) | later
    return 0


@lru_cache(maxsize=256)
def without_program_order(relation: Relation) -> Relation:
    """Its other branches; itself if it has no branch `po`."""
    if Step.PO not in branches(relation):
        return relation
    return union(*(branch for branch in branches(relation) if branch is not Step.PO))


def leaves_location(relation: Relation) -> bool:
    return not steps(relation) <= WITHIN_A_LOCATION


def opening(relation: Relation) -> tuple[Step | None, int, Relation] | None:
    """`(lead, sorts, rest)` if it is `lead ; [sorts] ; rest`, where `po ; rest` is in `rest`.

    The lead is `rf`, `rfe` or nothing. Whatever `rest` leads to from an event, it leads to from the
    thread's earlier events too, so one number for each thread says where it comes from.
    """
    first, *rest = parts(relation)
    lead, sorts = None, EVENTS
    if isinstance(first, Step) and first in (Step.RF, Step.RFE) and rest:
        lead, (first, *rest) = first, rest
    if isinstance(first, At) and first.events.own == first.events.other and rest:
        sorts, (first, *rest) = first.events.own, rest
    if first is Step.PO or (isinstance(first, Closure) and Step.PO in branches(first.body)):
        return lead, sorts, path(first, *rest)
    return None

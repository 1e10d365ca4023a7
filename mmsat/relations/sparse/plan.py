"""Cuts a family's rules into strands, each of which becomes edges in one way."""

from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from mmsat.kinds import ACCESS, WRITE
from mmsat.model import relations
from mmsat.model.relations import At, Closure, Events, Path, Relation, Step, Union
from mmsat.model.syntax import Family
from mmsat.sorts import sorts_with

_WITHIN_A_THREAD = {Step.PO, Step.PO_LOC, Step.PO_RT}
_WITHIN_A_LOCATION = {Step.PO_LOC, Step.RF, Step.SUPERSEDED}


class Reach(Enum):
    """How a strand is kept from relating members of different views of a per-location family."""

    AS_IS = auto()  # it never does, or the family is not per location
    BY_CLOCKS = auto()  # a closure over program order: one pass for each thread will do
    BY_LOCATION = auto()  # anything else: one copy for each location


class Branch(NamedTuple):
    """`[starts] ; relation ; [ends]` between `members`. The two masks are within `members.own`.

    A `gated` strand stays within one thread, and holds only in that thread's view.
    """

    starts: int
    relation: Relation
    ends: int
    members: Events
    gated: bool
    reach: Reach


@lru_cache(maxsize=256)
def branches_of(family: Family) -> tuple[Branch, ...]:
    every = (branch for rule in family.rules for branch in relations.branches(rule.relation))
    return tuple(dict.fromkeys(s for relation in every for s in _strands(relation, family)))


def orders_own_writes(family: Family) -> bool:
    """Whether every view plainly keeps each thread's writes to one location in program order."""
    writes = sorts_with(WRITE)
    for starts, relation, ends, _, gated, _ in branches_of(family):
        steps = relations.branches(relation.body if isinstance(relation, Closure) else relation)
        if starts & ends & writes == writes and not gated and {Step.PO, Step.PO_LOC} & set(steps):
            return True
    return False


def _strands(relation: Relation, family: Family) -> list[Branch]:
    members = family.members
    if not (family.per_thread and relations.steps(relation) <= _WITHIN_A_THREAD):
        return [_strand(relation, members, family)]
    # A path within one thread is wholly the viewer's or wholly another's, so no set is in doubt.
    theirs = _strand(_seen(relation, False), Events(members.other, members.other), family)
    own = _strand(_seen(relation, True), Events(members.own, members.own), family)
    return [theirs] if own == theirs else [theirs, own._replace(gated=True)]


def _strand(relation: Relation, members: Events, family: Family) -> Branch:
    parts = list(relations.parts(relation))
    starts = members.own & _take_filter(parts, 0)
    ends = members.own & _take_filter(parts, -1)
    relation = Path(tuple(parts)) if len(parts) > 1 else parts[0]
    if family.per_location and relation is Step.PO:
        relation = Step.PO_LOC
    strand = Branch(starts, relation, ends, members, False, Reach.AS_IS)
    if not family.per_location or relations.steps(relation) <= _WITHIN_A_LOCATION:
        return strand
    among_all_accesses = starts == ends == members.other == sorts_with(ACCESS)
    if among_all_accesses and not family.per_thread and _closes_program_order(relation):
        return strand._replace(reach=Reach.BY_CLOCKS)
    return strand._replace(reach=Reach.BY_LOCATION)


def _take_filter(parts: list[Relation], end: int) -> int:
    """Remove the set at one end of a path, if it is the same in every view, and return its mask."""
    part = parts[end]
    if isinstance(part, At) and part.events.own == part.events.other:
        del parts[end]
        return part.events.own
    return relations.EVERY_EVENT.own


def _closes_program_order(relation: Relation) -> bool:
    steps = set(relations.branches(relation.body)) if isinstance(relation, Closure) else set()
    return Step.PO in steps and steps <= {Step.PO, *_WITHIN_A_LOCATION}


def _seen(relation: Relation, own: bool) -> Relation:
    """The relation as it reads on the viewer's own events, or on another thread's."""
    match relation:
        case At(events):
            mask = events.own if own else events.other
            return At(Events(mask, mask))
        case Path(parts):
            return Path(tuple(_seen(part, own) for part in parts))
        case Union(branches):
            return Union(tuple(_seen(branch, own) for branch in branches))
        case Closure(body):
            return Closure(_seen(body, own))
        case _:
            return relation

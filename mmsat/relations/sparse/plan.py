"""Cuts a family's rules into branches, each of which becomes edges in one way."""

from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from mmsat.model import regular, relations
from mmsat.model.relations import Along, At, Closure, Events, Here, Path, Relation, Step, Union
from mmsat.model.syntax import Family
from mmsat.sorts import ACCESSES, EVENTS, WRITES

CO_OR_FR = relations.union(Step.CO, Step.FR)
_SELECTIVE = {*regular.WITHIN_A_THREAD, Step.RF, Step.RFE, Step.RFI} - {Step.FOREIGN}
_LEAST_ROOM, _MOST_ROOM = 6, 64
_ALL_ACCESSES = Events(ACCESSES, ACCESSES)


class Reach(Enum):
    """How a branch is kept from relating members of different views of a per-location family."""

    AS_IS = auto()  # it never does, or the family is not per location
    BY_CLOCKS = auto()  # it opens with program order: one pass for each thread will do
    BY_LOCATION = auto()  # anything else: one copy for each location


class Branch(NamedTuple):
    """`[starts] ; relation ; [ends]` between `members`. The two masks are within `members.own`.

    A `gated` branch stays within one thread, and holds only in that thread's view.
    """

    starts: int
    relation: Relation
    ends: int
    members: Events
    gated: bool
    reach: Reach
    in_thread: bool = False


@lru_cache(maxsize=256)
def branches_of(family: Family) -> tuple[Branch, ...]:
    """Those within a thread go first. `co` goes last, so that the scheduler meets it last."""
    every = options_of(relations.union(*(rule.relation for rule in family.rules)))
    branches = dict.fromkeys(each for relation in every for each in _branches(relation, family))
    return tuple(
        sorted(branches, key=lambda b: (b.relation in (Step.CO, CO_OR_FR), not b.in_thread))
    )


@lru_cache(maxsize=1024)
def options_of(relation: Relation) -> tuple[Relation, ...]:
    """The branches of a union, with `co | fr` as one, since they can share a channel."""
    options = () if relation is relations.NOTHING else relations.branches(relation)
    if Step.CO not in options or Step.FR not in options:
        return options
    return *(each for each in options if each not in regular.ON_WRITE_ORDER), CO_OR_FR


@lru_cache(maxsize=4096)
def stages_of(path: Path, wanted: int) -> tuple[tuple[Relation, int], ...]:
    """Each part, with the sorts where it has to end for the whole to end in `wanted`.

    A set that is the same in every view is left out at the end, and after a step that leads only
    to the sorts that are wanted.
    """
    stages: list[tuple[Relation, int]] = []
    for before, part in reversed([*pairwise((path, *path.parts))]):
        is_seen_to = not stages or before in _SELECTIVE or isinstance(before, Along)
        if not (_is_plain_set(part) and is_seen_to):
            stages.append((part, wanted))
        wanted = regular.image(part, wanted, True)
    return tuple(reversed(stages))


@lru_cache(maxsize=256)
def local_closures(family: Family) -> tuple[Branch, ...]:
    """A branch for each `Here` in its rules, inner ones first."""
    terms = relations.terms(*(rule.relation for rule in family.rules))
    return tuple(local_closure(term) for term in terms if isinstance(term, Here))


@lru_cache(maxsize=256)
def can_confirm(family: Family) -> bool:
    """Whether `Clocks.confirms_paths` covers each `Here` in its rules."""
    rule = relations.union(*(rule.relation for rule in family.rules))
    terms = [term for term in relations.terms(rule) if isinstance(term, Here)]
    is_one_order = not (family.per_location or family.per_thread)
    return not terms or (is_one_order and len(terms) == 1 and _passes_within(rule, terms[0]))


def _passes_within(relation: Relation, term: Here) -> bool:
    """Whether each path that passes the term keeps to its closure from end to end."""
    if term not in relations.terms(relation):
        return True
    if isinstance(relation, Union):
        return all(_passes_within(branch, term) for branch in relation.branches)
    if isinstance(relation, Path):
        leaving = [part for part in relation.parts if not _is_within(part, term)]
        if len(leaving) == 1:
            others = (part for part in relation.parts if part is not leaving[0])
            return term not in relations.terms(*others) and _passes_within(leaving[0], term)
    return _is_within(relation, term)


def _is_within(relation: Relation, term: Here) -> bool:
    """Whether it is plainly within `closure?`. That has `po`."""
    if relation in (term, term.closure) or relations.steps(relation) <= regular.WITHIN_A_THREAD:
        return True
    is_compound = isinstance(relation, Path | Union | Closure)
    return is_compound and all(_is_within(child, term) for child in relations.children(relation))


@lru_cache(maxsize=256)
def ends_of(family: Family) -> tuple[int, int]:
    """At least the sorts that its rules lead from, and to."""
    rule = relations.union(*(rule.relation for rule in family.rules))
    return regular.image(rule, EVENTS, True), regular.image(rule, EVENTS)


@lru_cache(maxsize=256)
def room_for(*rules: Relation) -> int:
    """A guess at the edges for each event. In and after a closure, most events have a port."""
    if not any(isinstance(term, Closure) for term in relations.terms(*rules)):
        return _LEAST_ROOM + _LEAST_ROOM * len(relations.steps(*rules) & regular.ON_WRITE_ORDER)
    sizes: dict[Relation, int] = {}
    for term in relations.terms(*rules):
        sizes[term] = sum(map(sizes.__getitem__, relations.children(term))) + isinstance(term, Step)
    return min(max(sum(sizes[rule] for rule in rules), _LEAST_ROOM), _MOST_ROOM)


def local_closure(term: Here) -> Branch:
    return Branch(ACCESSES, term.closure, ACCESSES, _ALL_ACCESSES, False, Reach.BY_CLOCKS)


def is_transitive(branch: Branch) -> bool:
    """Whether it is a closure that may start and end at any member."""
    whole = branch.starts == branch.ends == branch.members.own
    return whole and isinstance(branch.relation, Closure)


def orders_own_writes(family: Family) -> bool:
    """Whether every view plainly keeps each thread's writes to one location in program order."""
    for starts, relation, ends, _, gated, *_ in branches_of(family):
        steps = relations.branches(relation.body if isinstance(relation, Closure) else relation)
        if starts & ends & WRITES == WRITES and not gated and {Step.PO, Step.PO_LOC} & set(steps):
            return True
    return False


def _branches(relation: Relation, family: Family) -> list[Branch]:
    members = family.members
    if not (family.per_thread and relations.steps(relation) <= regular.WITHIN_A_THREAD):
        return [_branch(relation, members, family)]
    # A path within one thread is wholly the viewer's or wholly another's, so no set is in doubt.
    theirs = _branch(_seen(relation, False), Events(members.other, members.other), family)
    own = _branch(_seen(relation, True), Events(members.own, members.own), family)
    return [theirs] if own == theirs else [theirs, own._replace(gated=True)]


def _branch(relation: Relation, members: Events, family: Family) -> Branch:
    parts = list(relations.parts(relation))
    starts = members.own & _take_filter(parts, 0)
    ends = members.own & _take_filter(parts, -1)
    relation = Path(tuple(parts)) if len(parts) > 1 else parts[0]
    if family.per_location and relation is Step.PO:
        relation = Step.PO_LOC
    in_thread = relations.steps(relation) <= {*regular.WITHIN_A_THREAD, Step.RFI}
    branch = Branch(starts, relation, ends, members, False, Reach.AS_IS, in_thread)
    if not (family.per_location and regular.leaves_location(relation)):
        return branch
    by_clocks = _suits_clocks(branch, family)
    return branch._replace(reach=Reach.BY_CLOCKS if by_clocks else Reach.BY_LOCATION)


def _suits_clocks(branch: Branch, family: Family) -> bool:
    """Clocks relate only a thread's latest access, and leave the earlier ones to `po-loc`."""
    if family.per_thread or family.members != _ALL_ACCESSES or not regular.opening(branch.relation):
        return False
    if is_transitive(branch):
        return True
    keeps_order = any(rule.relation in (Step.PO, Step.PO_LOC) for rule in family.rules)
    return keeps_order and not family.forwarding and Step.SUPERSEDED not in family.steps


def _is_plain_set(relation: Relation) -> bool:
    return isinstance(relation, At) and relation.events.own == relation.events.other


def _take_filter(parts: list[Relation], end: int) -> int:
    """Remove the set at one end of a path, if it is the same in every view, and return its mask."""
    if _is_plain_set(parts[end]):
        return regular.staying(parts.pop(end))
    return relations.EVERY_EVENT.own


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

"""Turns a model into the checks that the verifier makes on each order, once for each model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from mmsat.model import regular, relations
from mmsat.model.relations import (
    At,
    Events,
    Here,
    Path,
    Relation,
    Step,
    Union,
    branches,
    parts,
    path,
    union,
)
from mmsat.model.syntax import Family, Model, Rule
from mmsat.sorts import ACCESSES
from mmsat.verify.circuits import both, table
from mmsat.verify.tables import Tables, tables_of

MANY_THREADS = 128  # beyond, a pass for each is far more work than short floods

_ACCESSES = Events(ACCESSES, ACCESSES)
_SCANNED = (Step.PO, Step.PO_LOC, Step.PO_RT, Step.RT, Step.RF)


@dataclass(frozen=True, slots=True)
class Check:
    """Part of a rule, as `[origins] ; middle ; [targets]`.

    Attributes:
        middle: a step that one scan of the order can check, or else a circuit.
        leaves_location: whether it can relate events that are in different views of one order.
        is_causal: if it can, whether all its steps are within `(po | rf)+`.
        nearby: a `Here` of which only some pairs need listing; see `Nearby`.
        steps: those of its rule, if the order has all accesses; see `Rules.check`.
        opening: if it can, and `regular.opening` has `middle` as a lead, some sorts and a rest.
    """

    label: str
    origins: Events
    middle: Step | Tables
    targets: Events
    leaves_location: bool = False
    is_causal: bool = False
    opening: tuple[Step | None, int, Tables] | None = None
    nearby: Here | None = None
    steps: frozenset[Step] | None = None


@dataclass(frozen=True, slots=True)
class Plan:
    """What each order of one family must satisfy."""

    per_thread: bool
    per_location: bool
    forwarding: bool
    bare: bool
    visibility: Rule | None
    grouped: bool
    members: bytes
    checks: tuple[Check, ...]


@lru_cache(maxsize=256)
def plans_for(model: Model, has_groups: bool, has_many_threads: bool) -> tuple[Plan, ...]:
    if has_many_threads and not has_groups:
        return tuple(_plan(family, False, not family.per_thread) for family in model.families)
    rules = (rule.relation for family in model.families for rule in family.rules)
    terms = relations.terms(*rules)
    listed: dict[Relation, Relation] = {t.closure: t for t in terms if isinstance(t, Here)}
    return tuple(_plan(_sharing(family, listed), has_groups, False) for family in model.families)


def _sharing(family: Family, listed: dict[Relation, Relation]) -> Family:
    """On one location a closure is `Here`, whose pairs are listed anyway if a rule names it."""
    rules = (
        replace(rule, relation=listed.get(rule.relation, rule.relation)) for rule in family.rules
    )
    return replace(family, rules=tuple(rules)) if family.per_location else family


def _plan(family: Family, has_groups: bool, stays_near: bool) -> Plan:
    has_all = family.members.other & ACCESSES == ACCESSES
    checks = [
        replace(check, steps=relations.steps(rule.relation)) if has_all else check
        for rule in family.rules
        for check in _checks(rule, family, has_groups, stays_near)
    ]
    needed = tuple(check for check in checks if not any(_covers(c, check) for c in checks))
    shape = family.per_thread, family.per_location, family.forwarding, family.bare
    return Plan(
        *shape, family.visibility, has_groups and family.is_of_all, table(family.members), needed
    )


def _checks(rule: Rule, family: Family, has_groups: bool, stays_near: bool) -> Iterator[Check]:
    """The branches that need no treatment of their own share one circuit."""
    others = []
    for branch in branches(rule.relation):
        origins, middle, targets = _with_ends(branch, family.members)
        if middle is Step.PO_LOC:
            origins, targets = both(origins, _ACCESSES), both(targets, _ACCESSES)
        if isinstance(middle, Step) and middle in _SCANNED:
            yield Check(rule.label, origins, middle, targets)
        elif (
            family.per_location and regular.leaves_location(middle) and not isinstance(middle, Here)
        ):
            yield _across_locations(rule.label, origins, middle, targets, has_groups)
        else:
            others.append(branch)
    if others:
        tables = tables_of(union(*others), has_groups)
        nearby = _causal_here(union(*others)) if stays_near else None
        yield Check(rule.label, family.members, tables, family.members, nearby=nearby)


def _causal_here(relation: Relation) -> Here | None:
    """The first `Here` that only paths within `(po | rf)+` pass."""
    terms = (term for term in relations.terms(relation) if isinstance(term, Here))
    causal = regular.WITHIN_CAUSAL_ORDER
    return next((term for term in terms if _steps_through(term, relation) <= causal), None)


def _steps_through(term: Here, relation: Relation) -> frozenset[Step]:
    """At least the steps of those paths that pass the term."""
    if term not in relations.terms(relation):
        return frozenset()
    found = [_steps_through(term, child) for child in relations.children(relation)]
    if isinstance(relation, Union):
        return frozenset().union(*found)
    if isinstance(relation, Path) and sum(map(bool, found)) == 1:
        around = (
            each or relations.steps(part) for part, each in zip(relation.parts, found, strict=True)
        )
        return frozenset().union(*around)
    return relations.steps(relation)


def _across_locations(
    label: str, origins: Events, middle: Relation, targets: Events, has_groups: bool
) -> Check:
    found = regular.opening(middle)
    opening = found and (*found[:2], tables_of(found[2], has_groups))
    is_causal = relations.steps(middle) <= regular.WITHIN_CAUSAL_ORDER
    return Check(label, origins, tables_of(middle, has_groups), targets, True, is_causal, opening)


def _with_ends(relation: Relation, members: Events) -> tuple[Events, Relation, Events]:
    chain, origins, targets = list(parts(relation)), members, members
    if isinstance(first := chain[0], At):
        origins, chain = both(members, first.events), chain[1:]
    if isinstance(last := chain[-1], At):
        targets, chain = both(members, last.events), chain[:-1]
    return origins, path(*chain), targets


def _covers(wide: Check, narrow: Check) -> bool:
    """Whether `wide` checks every pair that `narrow` does, and more."""
    ends = (narrow.origins, narrow.targets)
    within = (both(wide.origins, narrow.origins), both(wide.targets, narrow.targets)) == ends
    alike = isinstance(wide.middle, Step) and wide.middle is narrow.middle
    return alike and within and ends != (wide.origins, wide.targets)

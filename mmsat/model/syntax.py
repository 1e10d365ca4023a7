"""A model as data: families of views, and the relations that they respect."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from mmsat.kinds import SORT


class Events(NamedTuple):
    """A set of events, as two masks with one bit for each value of `kind & SORT`.

    `own` is for the events of the view's thread `t`, and `other` for the rest. `own` always
    contains `other`, and they are equal where there is no `t`.
    """

    own: int
    other: int

    def has(self, kind: int, own: bool) -> bool:
        return bool((self.own if own else self.other) >> (kind & SORT) & 1)


class Step(StrEnum):
    """A basic relation. `po-loc` relates reads and writes only, never a notify."""

    PO = "po"
    PO_LOC = "po-loc"
    PO_RT = "po-rt"
    RF = "rf"
    RT = "rt"
    # Only ever a branch, beside `po` or `po-loc`, of a closure that is a whole branch of a rule.
    SUPERSEDED = "superseded"


@dataclass(frozen=True)
class At:
    """`[S]`: keeps the paths that are at an event of the set here."""

    events: Events


@dataclass(frozen=True)
class Path:
    """`a ; b`. No part is itself a path, and no two neighbours are both `At`."""

    parts: "tuple[Relation, ...]"


@dataclass(frozen=True)
class Union:
    """`a | b`. No branch is itself a union."""

    branches: "tuple[Relation, ...]"


@dataclass(frozen=True)
class Closure:
    """`a+`. Every path of the body takes at least one step."""

    body: "Relation"


Relation = Step | At | Path | Union | Closure


def branches(relation: Relation) -> tuple[Relation, ...]:
    return relation.branches if isinstance(relation, Union) else (relation,)


def parts(relation: Relation) -> tuple[Relation, ...]:
    return relation.parts if isinstance(relation, Path) else (relation,)


def leaves(relation: Relation) -> Iterator[Step | At]:
    match relation:
        case Path(children) | Union(children):
            for child in children:
                yield from leaves(child)
        case Closure(body):
            yield from leaves(body)
        case _:
            yield relation


def steps(relation: Relation) -> frozenset[Step]:
    return frozenset(leaf for leaf in leaves(relation) if isinstance(leaf, Step))


@dataclass(frozen=True)
class Rule:
    """`respecting relation as "label"`. Every path of the relation takes at least one step."""

    relation: Relation
    label: str


@dataclass(frozen=True, eq=False)
class Family:
    """One `serialize` clause: a view, or one for each thread, location, or both.

    `members` always has every write, so a view holds the source of each of its reads. With
    `per_location`, a view is the members that read or write one location.

    With `forwarding`, a read may come before its thread's latest earlier write to the location,
    if that is its source. A read-modify-write may not: it always follows that write.
    """

    per_thread: bool
    per_location: bool
    members: Events
    rules: tuple[Rule, ...]
    forwarding: bool


class View(NamedTuple):
    """What one order of a witness serializes. `thread` is -1 unless the family is per thread."""

    family: Family
    thread: int


@dataclass(frozen=True, eq=False)
class Model:
    """A consistency model. Models compare by identity, which makes them cheap cache keys.

    Attributes:
        summary: the comment that opens its file.
        text: the whole file.
        agreeing: all views order the writes to each location alike.
        implies: the names of the next weaker built-in models.
    """

    name: str
    summary: str
    text: str
    families: tuple[Family, ...]
    agreeing: bool
    implies: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Model {self.name}>"

    @cached_property
    def steps(self) -> frozenset[Step]:
        rules = (rule for family in self.families for rule in family.rules)
        return frozenset(step for rule in rules for step in steps(rule.relation))

    @cached_property
    def is_one_view_of_all(self) -> bool:
        family, *others = self.families
        divided = others or family.per_thread or family.per_location
        return not divided and family.members == EVERY_EVENT

    def views(self, thread_count: int) -> list[View]:
        return [
            View(family, thread)
            for family in self.families
            for thread in (range(thread_count) if family.per_thread else (-1,))
        ]


def sorts_with(bits: int) -> int:
    """The mask of `Events` for the events that have any of the kind bits `bits`."""
    return sum(1 << sort for sort in range(SORT + 1) if sort & bits)


EVERY_EVENT = Events(sorts_with(SORT), sorts_with(SORT))

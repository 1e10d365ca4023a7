"""A model as data: families of views and the relations that they respect, or else axioms."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from mmsat.model.architectures import ANY_MACHINE, TRANSACTIONS, Architecture
from mmsat.model.relations import EVERY_EVENT, Along, Events, Relation, Runs, Step, at, steps, terms
from mmsat.sorts import RELAYS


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

    A `bare` family has no views, only an order that respects its rules, whatever reads return in
    it. `linear` makes one of an axiom that is no view. If it has a `visibility`, it is the model's
    only family, its order of each location's writes is `co`, and no read's source comes before a
    write to its location that the visibility relates to the read.
    """

    per_thread: bool
    per_location: bool
    members: Events
    rules: tuple[Rule, ...]
    forwarding: bool
    bare: bool = False
    visibility: Rule | None = None

    @cached_property
    def steps(self) -> frozenset[Step]:
        return steps(*(rule.relation for rule in self.rules))

    @cached_property
    def orders_writes(self) -> bool:
        return not self.bare or self.visibility is not None

    @cached_property
    def is_of_all(self) -> bool:
        """Whether it is one order of all events. There, and only there, a group takes one place."""
        return not (self.per_thread or self.per_location) and self.members == EVERY_EVENT

    @cached_property
    def is_static(self) -> bool:
        """Whether it holds or fails whatever the order of writes is."""
        return not self.orders_writes and self.steps.isdisjoint((Step.CO, Step.FR))

    @cached_property
    def compares_sources(self) -> bool:
        """Whether a step from an access to another of its location may rest on what they read."""
        found = terms(*(rule.relation for rule in self.rules))
        runs = any(isinstance(term, Along) and term.runs is Runs.SOURCE for term in found)
        return runs or not self.steps.isdisjoint((Step.FR, Step.FOREIGN))

    @cached_property
    def rests_on_sources(self) -> bool:
        named = (Step.RF, Step.RFE, Step.RFI, Step.SUPERSEDED)
        return self.compares_sources or not self.steps.isdisjoint(named)


class View(NamedTuple):
    """What one order of a witness serializes. `thread` is -1 unless the family is per thread."""

    family: Family
    thread: int


class Test(StrEnum):
    ACYCLIC = "acyclic"
    IRREFLEXIVE = "irreflexive"
    EMPTY = "empty"


@dataclass(frozen=True)
class Axiom:
    """`test relation as name`, or its opposite if `negated`.

    Attributes:
        label: the quoted comment after it, or else its name.
        place: its file and line.
    """

    test: Test
    negated: bool
    relation: Relation
    name: str
    label: str
    place: str


@dataclass(frozen=True)
class Flag:
    """Raised on an execution that satisfies `condition`, which stays consistent.

    Attributes:
        undefined: it comes from `undefined_unless`, so the program has no defined behaviour.
    """

    condition: Axiom
    undefined: bool


@dataclass(frozen=True, eq=False)
class Model:
    """A consistency model. Models compare by identity, which makes them cheap cache keys.

    It has `families` or `axioms`, never both.

    Attributes:
        summary: the comment that opens its file.
        text: the whole file, with those that it includes written out.
        agreeing: all views order the writes to each location alike.
        implies: the names of the next weaker built-in models.
        architecture: the events that it knows, and how it takes them.
        reserving: no other thread's write comes between the source of a load-reserved and its
            store-conditional. Only `linear` sets this, and only where the views keep `po-loc`.
        updating: a bare family forbids lost updates. Only `linear` sets this.
    """

    name: str
    summary: str
    text: str
    families: tuple[Family, ...]
    agreeing: bool
    implies: tuple[str, ...]
    axioms: tuple[Axiom, ...] = ()
    flags: tuple[Flag, ...] = ()
    architecture: Architecture = ANY_MACHINE
    reserving: bool = False
    updating: bool = False

    def __repr__(self) -> str:
        return f"<Model {self.name}>"

    @cached_property
    def steps(self) -> frozenset[Step]:
        in_axioms = steps(*(axiom.relation for axiom in self.axioms))
        return in_axioms.union(*(family.steps for family in self.families))

    @cached_property
    def loses_relays(self) -> bool:
        """It uses dependencies, but would not follow one through a relay."""
        uses = not self.steps.isdisjoint((Step.ADDR, Step.DATA, Step.CTRL, Step.BRANCH))
        return uses and at(RELAYS) not in terms(*(axiom.relation for axiom in self.axioms))

    @property
    def is_isolation_level(self) -> bool:
        return self.architecture is TRANSACTIONS

    @cached_property
    def loses_no_update(self) -> bool:
        """Whether a transaction's write directly follows the source of its read there."""
        views = (each for each in self.families if not (each.bare or each.forwarding))
        return self.updating or any(family.is_of_all for family in views)

    @cached_property
    def is_one_view_of_all(self) -> bool:
        return len(self.families) == 1 and self.families[0].is_of_all and not self.families[0].bare

    def views(self, thread_count: int) -> list[View]:
        return [
            View(family, thread)
            for family in self.families
            for thread in (range(thread_count) if family.per_thread else (-1,))
        ]

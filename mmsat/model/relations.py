"""The language of sets and relations that both notations are parsed into.

A relation of `Step`s, `At`, `Path`, `Union` and `Closure` is a regular expression, and has a graph
of linear size. Views use nothing else. Axioms may use it all, and `linear` rewrites what it can.
"""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple, dataclass_transform
from weakref import WeakValueDictionary

from mmsat.sorts import EVENTS, INITIAL_WRITE


class Events(NamedTuple):
    """A set of events, as two masks of sorts.

    `own` is for the events of the view's thread `t`, and `other` for the rest. `own` always
    contains `other`, and they are equal where there is no `t`.
    """

    own: int
    other: int

    def has(self, sort: int, own: bool) -> bool:
        return bool((self.own if own else self.other) >> sort & 1)


class Step(StrEnum):
    """A basic relation. Initial writes are in `rf`, `co`, `loc`, `ext` and `si` only."""

    __hash__ = str.__hash__  # an enumeration's own is interpreted

    PO = "po"  # never within a group, whose events happen as one
    PO_LOC = "po-loc"  # of reads and writes only, never a notify
    RF = "rf"
    RT = "rt"
    # Views only. `superseded` is only ever a branch, beside `po` or `po-loc`, of a closure that is
    # a whole branch of a rule.
    PO_RT = "po-rt"
    SUPERSEDED = "superseded"
    # Axioms only.
    CO = "co"
    FR = "fr"  # (rf^-1 ; co) \ id
    LOC = "loc"  # accesses to one location, each with itself too
    INT = "int"  # events of one thread, each with itself too
    EXT = "ext"  # all other pairs, but for those of two initial writes
    SI = "si"  # accesses of one group, each with itself too
    ADDR = "addr"
    DATA = "data"
    CTRL = "ctrl"  # to the event after the branch, and to every later one
    RMW = "rmw"
    # Made by `linear` only.
    RFE = "rfe"
    RFI = "rfi"
    BRANCH = "branch"  # `ctrl`, to the event after the branch alone
    FOREIGN = "foreign"  # from each read whose source is another thread's write to itself


_terms: "WeakValueDictionary[tuple[Any, ...], Any]" = WeakValueDictionary()


@dataclass_transform(eq_default=False, frozen_default=True)
class Term:
    """Its annotations are its fields. Making them dataclasses would add 4 ms to every start.

    Equal terms are one object. A term shares its parts, so comparing by value is exponential.
    """

    __match_args__: ClassVar[tuple[str, ...]]

    def __init_subclass__(cls) -> None:
        type.__setattr__(cls, "__match_args__", tuple(cls.__annotations__))

    def __new__(cls, *parts: Any) -> Any:
        term = super().__new__(cls)
        term.__dict__.update(zip(cls.__match_args__, parts, strict=True))
        return _terms.setdefault((cls, *parts), term)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(self.__dict__.values())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.__dict__.values()))})"


class At(Term):
    """`[S]`: relates each event of the set to itself. In an axiom, every set is such a relation."""

    events: Events


class Path(Term):
    """`a ; b`. No part is itself a path, and no two neighbours are both `At`."""

    parts: "tuple[Relation, ...]"


class Union(Term):
    """`a | b`. No branch is itself a union."""

    branches: "tuple[Relation, ...]"


class Closure(Term):
    """`a+`. In a view's rule, every path of the body takes at least one step."""

    body: "Relation"


class Intersection(Term):
    left: "Relation"
    right: "Relation"


class Difference(Term):
    left: "Relation"
    right: "Relation"


class Product(Term):
    """`S * T`, of two sets."""

    left: "Relation"
    right: "Relation"


class Inverse(Term):
    body: "Relation"


class Domain(Term):
    """The set of the events that `body` leads from."""

    body: "Relation"


class Fixpoint(Term):
    """Relation number `index` of a `let rec`: the least solution of `Unknown(i) = bodies[i]`.

    The bodies are monotone in the unknowns, and a fixpoint inside them has none but its own.
    """

    bodies: "tuple[Relation, ...]"
    index: int


class Unknown(Term):
    index: int


class Named(Term):
    """`body`, as a `let` named it. `label` is the quoted comment after that, or is empty."""

    name: str
    label: str
    body: "Relation"


class Runs(StrEnum):
    """What cuts a thread's events into runs."""

    NONE = "none"  # each is a run by itself
    SOURCE = "source"  # among reads of one location, a new source
    LOCATION = "location"  # a new location; each fence is a run by itself


class Along(Term):
    """Made by `linear` only: `step`, which is `po` or `po-loc`, with two more conditions.

    All that it passes on the way has a sort in `through`, and its two ends are in different runs.
    """

    step: Step
    through: int
    runs: Runs


class Here(Term):
    """Made by `linear` only: `closure & loc`, for a closure that has `po` as a branch."""

    closure: Closure


Relation = (
    Step
    | At
    | Path
    | Union
    | Closure
    | Intersection
    | Difference
    | Product
    | Inverse
    | Domain
    | Fixpoint
    | Unknown
    | Named
    | Along
    | Here
)

EVERY_EVENT = Events(EVENTS, EVENTS)
UNIVERSE = EVENTS | 1 << INITIAL_WRITE


def at(sorts: int) -> At:
    return At(Events(sorts, sorts))


NOTHING, IDENTITY = at(0), at(UNIVERSE)
INITIAL_WRITES = at(1 << INITIAL_WRITE)


def branches(relation: Relation) -> tuple[Relation, ...]:
    return relation.branches if isinstance(relation, Union) else (relation,)


def parts(relation: Relation) -> tuple[Relation, ...]:
    return relation.parts if isinstance(relation, Path) else (relation,)


def union(*relations: Relation) -> Relation:
    every = (branch for relation in relations for branch in branches(relation))
    kept = tuple(dict.fromkeys(branch for branch in every if branch is not NOTHING))
    return Union(kept) if len(kept) > 1 else kept[0] if kept else NOTHING


def path(*relations: Relation) -> Relation:
    joined: list[Relation] = []
    for part in (part for relation in relations for part in parts(relation)):
        if joined and isinstance(last := joined[-1], At) and isinstance(part, At):
            joined[-1] = At(Events(*map(int.__and__, last.events, part.events)))
        else:
            joined.append(part)
    return Path(tuple(joined)) if len(joined) > 1 else joined[0] if joined else IDENTITY


def children(relation: Relation) -> tuple[Relation, ...]:
    match relation:
        case Path(terms) | Union(terms) | Fixpoint(terms):
            return terms
        case Intersection(left, right) | Difference(left, right) | Product(left, right):
            return left, right
        case Closure(body) | Inverse(body) | Domain(body) | Named(_, _, body) | Here(body):
            return (body,)
        case Along(step):
            return (step,)
        case _:
            return ()


def terms(*relations: Relation) -> Iterator[Relation]:
    """Every term of these once, each after those that it is made of."""
    seen: set[Relation] = set()
    stack = [(relation, False) for relation in reversed(relations)]
    while stack:
        relation, is_due = stack.pop()
        if is_due:
            yield relation
        elif relation not in seen:
            seen.add(relation)
            stack += [(relation, True), *((child, False) for child in children(relation)[::-1])]


def steps(*relations: Relation) -> frozenset[Step]:
    return frozenset(term for term in terms(*relations) if isinstance(term, Step))

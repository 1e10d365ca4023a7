"""Turns a model into the checks that the verifier makes on each order, once for each model."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from mmsat.kinds import ACCESS
from mmsat.model import syntax
from mmsat.model.syntax import At, Closure, Events, Model, Path, Relation, Step, Union

# A set of events is one mask here: bit `sort` for other threads, and `sort + OWN` for the view's.
OWN = 8
NOBODY = -1  # in place of an event or a thread


def _mask(events: Events) -> int:
    return events.other | events.own << OWN


_EVERY_EVENT = _mask(syntax.EVERY_EVENT)
_ACCESSES = _mask(Events(syntax.sorts_with(ACCESS), syntax.sorts_with(ACCESS)))


class Link(IntEnum):
    """Pairs of events, at most one for each event, that all relations are made of."""

    SAME = 0  # from each event of a set to itself
    NEXT = 1  # to the next event of the thread
    NEXT_HERE = 2  # to the thread's next access to the location
    READER = 3  # from a source to its read
    NEWER = 4  # to the source of the thread's next access to the location, if it saw another
    RELEASED = 5  # to the thread's first later event that began after this one ended
    FIRST_BEGUN = 6  # to the event of any thread that began first after this one ended
    NEXT_BEGUN = 7  # to the event that began next


# A step is its first link, and then any number of its second.
_LINKS = {
    Step.PO: (Link.NEXT, Link.NEXT),
    Step.PO_LOC: (Link.NEXT_HERE, Link.NEXT_HERE),
    Step.PO_RT: (Link.RELEASED, Link.NEXT),
    Step.RT: (Link.FIRST_BEGUN, Link.NEXT_BEGUN),
    Step.RF: (Link.READER,),
    Step.SUPERSEDED: (Link.NEWER,),
}


class Wire(NamedTuple):
    """Joins two layers, each a copy of the events, by a link. `events` is for `Link.SAME`."""

    link: Link
    events: int
    tail: int
    head: int


class Circuit:
    """A relation as the paths from layer 0 to the layer `exit`.

    Attributes:
        loops: whether the relation has a closure. If not, `wires` are in topological order.
        personal: whether the wires depend on the view's thread.
    """

    def __init__(self, relation: Relation) -> None:
        self.wires: list[Wire] = []
        self.layers = 1
        self.loops = self.personal = False
        if isinstance(relation, Closure):
            self.exit = 0
            self._loop(relation.body)
        else:
            self.exit = self._follow(relation, 0)

    def _loop(self, body: Relation) -> None:
        """Lead `body` from layer 0 back to it, which saves the layers of the commonest closures."""
        self.loops = True
        for branch in syntax.branches(body):
            if isinstance(branch, Step) and len(set(_LINKS[branch])) == 1:
                self.wires.append(Wire(_LINKS[branch][0], 0, 0, 0))
            else:
                self._copy(self._follow(branch, 0), 0)

    def _follow(self, relation: Relation, tail: int) -> int:
        """Wire `relation` from the layer `tail` to a new one, and return that."""
        match relation:
            case Path(parts):
                for part in parts:
                    tail = self._follow(part, tail)
                return tail
            case Closure(body):
                self.loops = True
                entry = self._copy(tail, self._layer())
                head = self._follow(body, entry)
                self._copy(head, entry)
            case Union(branches):
                head = self._layer()
                for branch in branches:
                    self._copy(self._follow(branch, tail), head)
            case At(events):
                self.personal |= events.own != events.other
                head = self._copy(tail, self._layer(), _mask(events))
            case Step():
                head = self._layer()
                for link, start in zip(_LINKS[relation], (tail, head), strict=False):
                    self.wires.append(Wire(link, 0, start, head))
        return head

    def _layer(self) -> int:
        self.layers += 1
        return self.layers - 1

    def _copy(self, tail: int, head: int, events: int = _EVERY_EVENT) -> int:
        self.wires.append(Wire(Link.SAME, events, tail, head))
        return head


@dataclass(frozen=True, slots=True)
class Check:
    """One branch of a rule, as `[origins] ; middle ; [targets]`.

    Attributes:
        middle: a step that one scan of the order can check, or else a circuit.
        leaves_location: whether it can relate events that are in different views of one order.
        extends_back: whether all events before an origin in its thread lead where it leads.
    """

    label: str
    origins: int
    middle: Step | Circuit
    targets: int
    leaves_location: bool = False
    extends_back: bool = False


@dataclass(frozen=True, slots=True)
class Plan:
    """What each order of one family must satisfy."""

    per_thread: bool
    per_location: bool
    forwarding: bool
    members: int
    checks: tuple[Check, ...]


@lru_cache(maxsize=256)
def plans_for(model: Model) -> tuple[Plan, ...]:
    return tuple(map(_plan, model.families))


def _plan(family: syntax.Family) -> Plan:
    members = _mask(family.members)
    checks = [
        check
        for rule in family.rules
        for check in _checks(rule.label, members, rule.relation, members, family.per_location)
    ]
    needed = tuple(check for check in checks if not any(_covers(c, check) for c in checks))
    return Plan(family.per_thread, family.per_location, family.forwarding, members, needed)


def _checks(
    label: str, origins: int, relation: Relation, targets: int, per_location: bool
) -> list[Check]:
    match relation:
        case Union(branches):
            return [c for b in branches for c in _checks(label, origins, b, targets, per_location)]
        case Path((At(events), *rest)):
            return _checks(label, origins & _mask(events), _path(rest), targets, per_location)
        case Path((*rest, At(events))):
            return _checks(label, origins, _path(rest), targets & _mask(events), per_location)
        case Step.PO_LOC:
            return [Check(label, origins & _ACCESSES, Step.PO_LOC, targets & _ACCESSES)]
        case Step.PO | Step.PO_RT | Step.RT:
            return [Check(label, origins, relation, targets)]
    leaves = per_location and bool(syntax.steps(relation) & {Step.PO, Step.PO_RT, Step.RT})
    return [Check(label, origins, _circuit(relation), targets, leaves, _extends_back(relation))]


def _path(parts: list[Relation]) -> Relation:
    return Path(tuple(parts)) if len(parts) > 1 else parts[0]


@lru_cache(maxsize=256)
def _circuit(relation: Relation) -> Circuit:
    """Families that respect the same relation get the same circuit, and so share its graph."""
    return Circuit(relation)


def _extends_back(relation: Relation) -> bool:
    first = syntax.parts(relation)[0]
    return Step.PO in (syntax.branches(first.body) if isinstance(first, Closure) else (first,))


def _covers(wide: Check, narrow: Check) -> bool:
    """Whether `wide` checks every pair that `narrow` does, and more."""
    ends = (wide.origins, wide.targets)
    within = (wide.origins | narrow.origins, wide.targets | narrow.targets) == ends
    return wide.middle is narrow.middle and within and ends != (narrow.origins, narrow.targets)

"""Turns a model into the checks that the verifier makes on each order, once for each model."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from mmsat.model import relations, syntax
from mmsat.model.relations import EVERY_EVENT, At, Closure, Events, Path, Relation, Step, Union
from mmsat.model.syntax import Model
from mmsat.sorts import ACCESSES

# A set of events is a table here: an entry for each sort, and from `OWN` on, for the view's thread.
OWN = 64
NOBODY = -1  # in place of an event or a thread


@lru_cache(maxsize=1024)
def table(events: Events) -> bytes:
    return bytes(events.has(role % OWN, role >= OWN) for role in range(2 * OWN))


def _both(first: Events, second: Events) -> Events:
    return Events(first.own & second.own, first.other & second.other)


_ACCESSES = Events(ACCESSES, ACCESSES)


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
    events: Events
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
        for branch in relations.branches(body):
            if isinstance(branch, Step) and len(set(_LINKS[branch])) == 1:
                self.wires.append(Wire(_LINKS[branch][0], EVERY_EVENT, 0, 0))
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
                head = self._copy(tail, self._layer(), events)
            case Step():
                head = self._layer()
                for link, start in zip(_LINKS[relation], (tail, head), strict=False):
                    self.wires.append(Wire(link, EVERY_EVENT, start, head))
        return head

    def _layer(self) -> int:
        self.layers += 1
        return self.layers - 1

    def _copy(self, tail: int, head: int, events: Events = EVERY_EVENT) -> int:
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
    origins: Events
    middle: Step | Circuit
    targets: Events
    leaves_location: bool = False
    extends_back: bool = False


@dataclass(frozen=True, slots=True)
class Plan:
    """What each order of one family must satisfy."""

    per_thread: bool
    per_location: bool
    forwarding: bool
    members: bytes
    checks: tuple[Check, ...]


@lru_cache(maxsize=256)
def plans_for(model: Model) -> tuple[Plan, ...]:
    return tuple(map(_plan, model.families))


def _plan(family: syntax.Family) -> Plan:
    members = family.members
    checks = [
        check
        for rule in family.rules
        for check in _checks(rule.label, members, rule.relation, members, family.per_location)
    ]
    needed = tuple(check for check in checks if not any(_covers(c, check) for c in checks))
    return Plan(family.per_thread, family.per_location, family.forwarding, table(members), needed)


def _checks(
    label: str, origins: Events, relation: Relation, targets: Events, per_location: bool
) -> list[Check]:
    match relation:
        case Union(branches):
            return [c for b in branches for c in _checks(label, origins, b, targets, per_location)]
        case Path((At(events), *rest)):
            return _checks(
                label, _both(origins, events), relations.path(*rest), targets, per_location
            )
        case Path((*rest, At(events))):
            return _checks(
                label, origins, relations.path(*rest), _both(targets, events), per_location
            )
        case Step.PO_LOC:
            return [Check(label, _both(origins, _ACCESSES), Step.PO_LOC, _both(targets, _ACCESSES))]
        case Step.PO | Step.PO_RT | Step.RT:
            return [Check(label, origins, relation, targets)]
    leaves = per_location and bool(relations.steps(relation) & {Step.PO, Step.PO_RT, Step.RT})
    return [Check(label, origins, _circuit(relation), targets, leaves, _extends_back(relation))]


@lru_cache(maxsize=256)
def _circuit(relation: Relation) -> Circuit:
    """Families that respect the same relation get the same circuit, and so share its graph."""
    return Circuit(relation)


def _extends_back(relation: Relation) -> bool:
    first = relations.parts(relation)[0]
    return Step.PO in (relations.branches(first.body) if isinstance(first, Closure) else (first,))


def _covers(wide: Check, narrow: Check) -> bool:
    """Whether `wide` checks every pair that `narrow` does, and more."""
    ends = (narrow.origins, narrow.targets)
    within = (_both(wide.origins, narrow.origins), _both(wide.targets, narrow.targets)) == ends
    return wide.middle is narrow.middle and within and ends != (wide.origins, wide.targets)

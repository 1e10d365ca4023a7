"""A regular expression as an automaton, whose states are layers and whose letters are links."""

from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from mmsat import buffers
from mmsat.model.relations import (
    UNIVERSE,
    Along,
    At,
    Closure,
    Events,
    Here,
    Path,
    Relation,
    Runs,
    Step,
    Union,
    branches,
)

# A set of events is a table here: an entry for each sort, and from `OWN` on, for the view's thread.
OWN = 64
NOBODY = -1  # in place of an event, a thread or a node

_ALL = Events(UNIVERSE, UNIVERSE)


@lru_cache(maxsize=1024)
def table(events: Events) -> bytes:
    return bytes(events.has(role % OWN, role >= OWN) for role in range(2 * OWN))


def both(first: Events, second: Events) -> Events:
    return Events(first.own & second.own, first.other & second.other)


class Link(Enum):
    """Pairs of events, about one for each event, that the other steps are made of."""

    SAME = auto()  # from each event to itself
    NEXT = auto()  # to the next event of the thread
    NEXT_HERE = auto()  # to the thread's next access to the location
    NEXT_ELSEWHERE = auto()  # `NEXT`, unless both access one location
    NEXT_SOURCE = auto()  # `NEXT_HERE`, to a read with another source than the last read had
    NEXT_WRITE = auto()  # to the next write in `co`
    OVERWRITER = auto()  # from a read to the first other write after its source
    RELEASED = auto()  # to the thread's first later event that began after this one ended
    FIRST_BEGUN = auto()  # to the event of any thread that began first after this one ended
    NEXT_BEGUN = auto()  # to the event that began next


Letter = Link | Step | Here
"""A step that has few pairs is a link itself. So is `Here`, cut down to what implies the rest."""

# Each of these steps is its first link, and then any number of its second.
_REPEATED = {
    Step.PO: (Link.NEXT, Link.NEXT),
    Step.PO_LOC: (Link.NEXT_HERE, Link.NEXT_HERE),
    Step.PO_RT: (Link.RELEASED, Link.NEXT),
    Step.RT: (Link.FIRST_BEGUN, Link.NEXT_BEGUN),
    Step.CO: (Link.NEXT_WRITE, Link.NEXT_WRITE),
    Step.FR: (Link.OVERWRITER, Link.NEXT_WRITE),
}
_NEW_RUN = {Runs.SOURCE: Link.NEXT_SOURCE, Runs.LOCATION: Link.NEXT_ELSEWHERE}


class _Place(NamedTuple):
    """Some events of a layer."""

    layer: int
    events: Events = _ALL


class Circuit:
    """The relation's pairs are the paths from layer 0 to the layer `exit`.

    A layer is a copy of the events. A wire joins some events of one layer to another by a link.

    Attributes:
        letters: the links in use, with `Link.SAME` first.
        first_wire: the wires into layer `k` are those from `first_wire[k]` to `first_wire[k + 1]`.
        letter, tail: by wire, its index in `letters`, and the layer that it comes from.
        sets: by wire, the table of the events that it comes from, end to end.
        personal: whether any of those depends on the view's thread.
    """

    def __init__(self, relation: Relation) -> None:
        self._wires: list[list[tuple[Letter, _Place]]] = [[]]
        self.exit = self._layer()
        self._lead(relation, _Place(0), self.exit)
        wires = [wire for into_layer in self._wires for wire in into_layer]
        self.layers = len(self._wires)
        self.letters = list(dict.fromkeys([Link.SAME, *(letter for letter, _ in wires)]))
        counts = [len(into_layer) for into_layer in self._wires]
        self.first_wire = buffers.ints_of([sum(counts[:end]) for end in range(self.layers + 1)])
        self.letter = buffers.ints_of([self.letters.index(letter) for letter, _ in wires])
        self.tail = buffers.ints_of([place.layer for _, place in wires])
        self.sets = b"".join(table(place.events) for _, place in wires)
        self.personal = any(place.events.own != place.events.other for _, place in wires)

    def _layer(self, *wires: tuple[Letter, _Place]) -> int:
        self._wires.append([*wires])
        return len(self._wires) - 1

    def _lead(self, relation: Relation, start: _Place, head: int) -> None:
        match relation:
            case Union(options):
                for option in options:
                    self._lead(option, start, head)
            case Path((*before, last)):
                for part in before:
                    start = self._follow(part, start)
                self._lead(last, start, head)
            case Step() if relation not in _REPEATED:
                self._wires[head].append((relation, start))
            case _:
                end = self._follow(relation, start)
                self._wires[head].append((Link.SAME, end))

    def _follow(self, relation: Relation, start: _Place) -> _Place:
        match relation:
            case At(events):
                return _Place(start.layer, both(start.events, events))
            case Step() if relation in _REPEATED:
                return self._repeat(start, *_REPEATED[relation])
            case Here():
                return self._repeat(start, relation, relation)
            case Along(step, through, runs):
                return self._along(start, _REPEATED[step][0], Events(through, through), runs)
            case Closure(body):
                return self._loop(body, start)
        head = self._layer()
        self._lead(relation, start, head)
        return _Place(head)

    def _repeat(self, start: _Place, first: Letter, then: Letter, through: Events = _ALL) -> _Place:
        head = self._layer((first, start))
        self._wires[head].append((then, _Place(head, through)))
        return _Place(head)

    def _along(self, start: _Place, link: Link, through: Events, runs: Runs) -> _Place:
        anywhere = self._repeat(start, link, link, through)
        if runs is Runs.NONE:
            return anywhere
        end = self._repeat(start, _NEW_RUN[runs], link, through)
        self._wires[end.layer].append((_NEW_RUN[runs], _Place(anywhere.layer, through)))
        return end

    def _loop(self, body: Relation, start: _Place) -> _Place:
        end = self._layer()
        entry = _Place(self._layer((Link.SAME, start), (Link.SAME, _Place(end))))
        for option in branches(body):
            if option is Step.PO or option is Step.PO_LOC:  # the loop does the repeating
                self._wires[end].append((_REPEATED[option][0], entry))
            else:
                self._lead(option, entry, end)
        return _Place(end)


@lru_cache(maxsize=256)
def circuit_of(relation: Relation) -> Circuit:
    """Families that respect the same relation get the same circuit, and so share its graph."""
    return Circuit(relation)

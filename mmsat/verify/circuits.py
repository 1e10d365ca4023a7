"""A regular expression as an automaton, whose letters are links between events."""

from enum import Enum, auto
from functools import lru_cache, reduce
from itertools import product
from typing import NamedTuple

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
from mmsat.sorts import WRITES

# A set of events is a table here: an entry for each sort, and from `OWN` on, for the view's thread.
OWN = 64
NOBODY = -1  # in place of an event or a thread
TOO_WIDE = -2  # in place of an event: the search for one gave up

_FEW_MOVES = 4
_ALL, _NONE = Events(UNIVERSE, UNIVERSE), Events(0, 0)


@lru_cache(maxsize=1024)
def table(events: Events) -> bytes:
    return bytes(events.has(role % OWN, role >= OWN) for role in range(2 * OWN))


def both(first: Events, second: Events) -> Events:
    return Events(first.own & second.own, first.other & second.other)


def _either(first: Events, second: Events) -> Events:
    return Events(first.own | second.own, first.other | second.other)


class Link(Enum):
    """Pairs of events, about one for each event, that the other steps are made of."""

    SAME = auto()  # from each event to itself
    NEXT = auto()  # to the next event of the thread
    NEXT_GROUP = auto()  # to the first event of the thread's next group
    AROUND = auto()  # to the next access of its group, and from the last to the first
    NEXT_HERE = auto()  # to the thread's next access to the location
    NEXT_ELSEWHERE = auto()  # `NEXT`, unless both access one location
    NEXT_SOURCE = auto()  # `NEXT_HERE`, to a read with another source than the last read had
    NEXT_WRITE = auto()  # to the next write in `co`
    OVERWRITER = auto()  # from a read to the first other write after its source
    RELEASED = auto()  # to the thread's first later event that began after this one ended
    FIRST_BEGUN = auto()  # to the event of any thread that began first after this one ended
    NEXT_BEGUN = auto()  # to the event that began next


class Skip(NamedTuple):
    """`NEXT` or `NEXT_HERE`, taken again and again up to the first event of one of these sorts."""

    link: Link
    sorts: int


Letter = Link | Skip | Step | Here
"""A step that has few pairs is a link itself. So is `Here`, cut down to what implies the rest."""

# Each of these steps is its first link, and then any number of its second.
_REPEATED = {
    Step.PO: (Link.NEXT, Link.NEXT),
    Step.PO_LOC: (Link.NEXT_HERE, Link.NEXT_HERE),
    Step.PO_RT: (Link.RELEASED, Link.NEXT),
    Step.RT: (Link.FIRST_BEGUN, Link.NEXT_BEGUN),
    Step.SI: (Link.AROUND, Link.AROUND),
    Step.CO: (Link.NEXT_WRITE, Link.NEXT_WRITE),
    Step.FR: (Link.OVERWRITER, Link.NEXT_WRITE),
}
_FROM_WRITES = {Step.RF, Step.RFE, Step.RFI}
_NEW_RUN = {Runs.SOURCE: Link.NEXT_SOURCE, Runs.LOCATION: Link.NEXT_ELSEWHERE}


class Move(NamedTuple):
    """From any of `events`, along a link, to a state."""

    events: Events
    letter: Letter
    state: int


class Circuit(NamedTuple):
    """A path is in the relation if it leads by moves from state 0 to where a state accepts."""

    moves: list[list[Move]]
    accepting: list[Events]


class _Place(NamedTuple):
    """A state, on some events."""

    state: int
    events: Events = _ALL


class _Construction:
    """Thompson's. `Link.SAME` is the empty letter."""

    def __init__(self, relation: Relation, has_groups: bool) -> None:
        self.has_groups = has_groups
        self.moves: list[list[Move]] = [[]]
        self.exit = self._state()
        self._lead(relation, _Place(0), self.exit)

    def _state(self, *entrances: tuple[Letter, _Place]) -> int:
        self.moves.append([])
        for letter, start in entrances:
            self._add(letter, start, len(self.moves) - 1)
        return len(self.moves) - 1

    def _add(self, letter: Letter, start: _Place, head: int) -> None:
        tails = Events(WRITES, WRITES) if letter in _FROM_WRITES else _ALL
        self.moves[start.state].append(Move(both(start.events, tails), letter, head))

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
                self._add(relation, start, head)
            case _:
                self._add(Link.SAME, self._follow(relation, start), head)

    def _follow(self, relation: Relation, start: _Place) -> _Place:
        match relation:
            case At(events):
                return _Place(start.state, both(start.events, events))
            case Step.PO if self.has_groups:
                return self._repeat(start, Link.NEXT_GROUP, Link.NEXT)
            case Step() if relation in _REPEATED:
                return self._repeat(start, *_REPEATED[relation])
            case Here():
                return self._repeat(start, relation, relation)
            case Along(step, through, runs):
                return self._along(start, _REPEATED[step][0], Events(through, through), runs)
            case Closure(body):
                return self._loop(body, start)
        head = self._state()
        self._lead(relation, start, head)
        return _Place(head)

    def _repeat(self, start: _Place, first: Letter, then: Letter, through: Events = _ALL) -> _Place:
        head = self._state((first, start))
        self._add(then, _Place(head, through), head)
        return _Place(head)

    def _along(self, start: _Place, link: Link, through: Events, runs: Runs) -> _Place:
        anywhere = self._repeat(start, link, link, through)
        if runs is Runs.NONE:
            return anywhere
        end = self._repeat(start, _NEW_RUN[runs], link, through)
        self._add(_NEW_RUN[runs], _Place(anywhere.state, through), end.state)
        return end

    def _loop(self, body: Relation, start: _Place) -> _Place:
        end = self._state()
        entry = _Place(self._state((Link.SAME, start), (Link.SAME, _Place(end))))
        for option in branches(body):
            if option is Step.PO_LOC or (option is Step.PO and not self.has_groups):
                self._add(_REPEATED[option][0], entry, end)  # the loop does the repeating
            else:
                self._lead(option, entry, end)
        return _Place(end)

    def is_empty(self, letter: Letter, head: int) -> bool:
        """A state with many moves stays a state, or each way into it would repeat them."""
        return letter is Link.SAME and len(self.moves[head]) <= _FEW_MOVES

    def staying_from(self, state: int) -> dict[int, Events]:
        """The states that empty letters lead to, and on which events."""
        reached, pending = {state: _ALL}, [state]
        while pending:
            tail = pending.pop()
            for events, letter, head in self.moves[tail]:
                more = _either(reached.get(head, _NONE), both(reached[tail], events))
                if self.is_empty(letter, head) and more != reached.get(head, _NONE):
                    reached[head] = more
                    pending.append(head)
        return reached


def circuit_of(relation: Relation, has_groups: bool) -> Circuit:
    """With few empty letters, and without the states that only those led to."""
    made = _Construction(relation, has_groups)
    numbers, circuit = {0: 0}, Circuit([], [])
    states = [0]
    for state in states:
        staying = made.staying_from(state)
        moves: dict[tuple[Letter, int], Events] = {}
        for tail, where in staying.items():
            for events, letter, head in made.moves[tail]:
                if not made.is_empty(letter, head):
                    states += [head] * (head not in numbers)
                    move = letter, numbers.setdefault(head, len(numbers))
                    moves[move] = _either(moves.get(move, _NONE), both(where, events))
        circuit.moves.append([Move(events, *move) for move, events in moves.items()])
        circuit.accepting.append(staying.get(made.exit, _NONE))
    for state, link in product(range(len(states)), (Link.NEXT, Link.NEXT_HERE)):
        _skip_idle_events(circuit, state, link)
    return circuit


def _skip_idle_events(circuit: Circuit, state: int, link: Link) -> None:
    """A state that goes on along the link anywhere need only stop where it does something else."""
    loop = Move(_ALL, link, state)
    if loop in circuit.moves[state]:
        others = (move.events for move in circuit.moves[state] if move != loop)
        skip = Skip(link, reduce(_either, others, circuit.accepting[state]).own)
        for moves in circuit.moves:
            moves[:] = [m._replace(letter=skip) if m[1:] == loop[1:] else m for m in moves]

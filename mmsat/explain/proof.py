"""A proof that a core is inconsistent, as data. Events are indices into the core's own trace.

Nothing here names a thread, a location or a value, so cores of one shape can share a proof.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from mmsat.evidence import Reason
from mmsat.model.relations import Step
from mmsat.model.syntax import Axiom
from mmsat.relations.dense.derivations import Route

NOBODY = -3  # in place of an event; unlike `INITIAL` and `NO_SOURCE`


class ViewId(NamedTuple):
    """A view, by its family's number, an event of its thread and an event on its location."""

    family: int
    thread_of: int
    location_of: int


class Hop(NamedTuple):
    """One basic step of a rule's path.

    `through` is the read that makes it `superseded`, the event whose stamp makes it `po-rt`, or the
    one that follows the branch behind `ctrl`.
    """

    step: Step
    before: int
    after: int
    through: int = NOBODY


class Forcing(StrEnum):
    """Under axioms, more reasons for one write to precede another."""

    FORCED = "forced"  # an axiom would fail otherwise
    TRANSITIVE = "transitive"
    PINNED = "pinned"  # by the pin of the write that the edge is `about`


class Choice(NamedTuple):
    """One fact about an execution, as a question's topic and subject, with the answer.

    Under `FIRST`, the answer is a write that precedes the subject.
    """

    topic: "Topic"
    subject: int
    answer: int


class Edge(NamedTuple):
    """`before` precedes `after`, for `reason`, as the chain `because` leads where it does.

    Attributes:
        about: a third event that the reason names; for `FINAL`, an index into `Trace.finals`.
        label, path: a rule, and its steps. Under axioms, a step by itself has no label.
        name: of the `let` that the rule is.
        marked: the fences that it passes, and the accesses whose marks it needs.
        parts: in place of a path, the edges that together make the rule hold.
        otherwise: what the opposite order would break.
    """

    before: int
    after: int
    reason: Reason | Forcing
    about: int = NOBODY
    label: str = ""
    path: tuple[Hop, ...] = ()
    because: "Chain | None" = None
    name: str = ""
    marked: tuple[int, ...] = ()
    parts: "tuple[Edge, ...]" = ()
    otherwise: "Violation | None" = None


class Chain(NamedTuple):
    """Edges of one view, each starting where the last ended. As a proof, it is a cycle.

    Under axioms there is no view, and the edges are of one location's order of writes.
    """

    view: ViewId | None
    edges: tuple[Edge, ...]


class Violation(NamedTuple):
    """The axiom fails. Unless it is negated, `edges` are a pair of its relation that shows so.

    Attributes:
        start: where they lead from; without any, the event that is related to itself.
        given: what else it rests on, such as sources that keep a pair out of a subtracted term.
        choices: all that it assumes.
        route: every term behind the edges, on the nodes of the dense relations.
    """

    axiom: Axiom
    start: int
    edges: tuple[Edge, ...]
    given: tuple[Edge, ...]
    choices: tuple[Choice, ...]
    route: Route


class Topic(StrEnum):
    """What the trace leaves open. Each answer is an event, or `INITIAL`."""

    SOURCE = "source"  # which write the read `subject` returned
    LAST = "last"  # which write gives the final value number `subject`, in `view`
    WAKER = "waker"  # which notify woke the wait `subject`
    FIRST = "first"  # which of `subject` and `other` comes first, in `view`
    TURN = "turn"  # which of the acquires `subject` and `other` took their lock first
    HAPPENED = "happened"  # whether the uncertain `subject` did: itself, or else `NOBODY`


class Question(NamedTuple):
    topic: Topic
    subject: int
    other: int = NOBODY
    view: ViewId | None = None


class Split(NamedTuple):
    """A proof for each possible answer."""

    question: Question
    cases: "tuple[tuple[int, Proof], ...]"


class Unwritten(NamedTuple):
    """A read that has no possible source."""

    read: int


class UnwrittenFinal(NamedTuple):
    """A final value, by its index in `Trace.finals`, that is neither written nor initial."""

    final: int


class Discord(NamedTuple):
    """Two claims about what a location started with, where that is unknown, can't both be true.

    Each is a `SOURCE` or a `LAST` question, whose answer is `INITIAL`.
    """

    one: Question
    other: Question


class LostUpdate(NamedTuple):
    """More read-modify-writes returned one value than there are writes of it."""

    updates: tuple[int, ...]
    writes: tuple[int, ...]


class WakeCount(NamedTuple):
    """On one location, more or fewer waits returned `ok` than the notifies woke.

    The smaller side is here in full, and of the larger just enough to exceed it.
    """

    notifies: tuple[int, ...]
    waits: tuple[int, ...]


class WokeTooMany(NamedTuple):
    """A notify woke more threads than it was asked to."""

    notify: int


Proof = (
    Chain
    | Violation
    | Split
    | Unwritten
    | UnwrittenFinal
    | Discord
    | LostUpdate
    | WakeCount
    | WokeTooMany
)


def edges_in(edges: Iterable[Edge]) -> Iterator[Edge]:
    """These, and all that are beneath them."""
    for edge in edges:
        yield edge
        yield from edges_in(edge.because.edges if edge.because else edge.parts)
        if edge.otherwise:
            yield from edges_in(edge.otherwise.edges + edge.otherwise.given)


def violations_in(proof: Proof) -> Iterator[Violation]:
    if isinstance(proof, Split):
        for _, case in proof.cases:
            yield from violations_in(case)
    elif isinstance(proof, Chain):
        yield from (edge.otherwise for edge in edges_in(proof.edges) if edge.otherwise)
    elif isinstance(proof, Violation):
        yield proof
        yield from violations_in(Chain(None, proof.edges + proof.given))


def events_by_depth(proof: Proof) -> Iterator[int]:
    """The ends of its edges, with those that it rests on after its own. Some come repeatedly."""
    queue: deque[Proof | Edge] = deque([proof])
    while queue:
        match queue.popleft():
            case Split(_, cases):
                queue += (case for _, case in cases)
            case Chain(edges=edges) | Violation(edges=edges):
                queue += edges
            case Edge(before, after, parts=parts, because=because, otherwise=otherwise):
                yield from (event for event in (before, after) if event >= 0)
                queue.extendleft(parts)
                queue += filter(None, (because, otherwise))

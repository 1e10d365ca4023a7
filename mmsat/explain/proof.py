"""A proof that a core is inconsistent, as data. Events are indices into the core's own trace.

Nothing here names a thread, a location or a value, so cores of one shape can share a proof.
"""

from enum import StrEnum
from typing import NamedTuple

from mmsat.evidence import Reason
from mmsat.model.relations import Step

NOBODY = -3  # in place of an event; unlike `INITIAL` and `NO_SOURCE`


class ViewId(NamedTuple):
    """A view, by its family's number, an event of its thread and an event on its location."""

    family: int
    thread_of: int
    location_of: int


class Hop(NamedTuple):
    """One basic step of a rule's path.

    `through` is the read that makes it `superseded`, or the event whose stamp makes it `po-rt`.
    """

    step: Step
    before: int
    after: int
    through: int = NOBODY


class Edge(NamedTuple):
    """`before` precedes `after`, for `reason`, as the chain `because` leads where it does.

    `about` is a third event that the reason names; for `FINAL`, an index into `Trace.finals`.
    """

    before: int
    after: int
    reason: Reason
    about: int = NOBODY
    label: str = ""
    path: tuple[Hop, ...] = ()
    because: "Chain | None" = None


class Chain(NamedTuple):
    """Edges of one view, each starting where the last ended. As a proof, it is a cycle."""

    view: ViewId
    edges: tuple[Edge, ...]


class Topic(StrEnum):
    """What the trace leaves open. Each answer is an event, or `INITIAL`."""

    SOURCE = "source"  # which write the read `subject` returned
    LAST = "last"  # which write gives the final value number `subject`, in `view`
    WAKER = "waker"  # which notify woke the wait `subject`
    FIRST = "first"  # which of `subject` and `other` comes first, in `view`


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


Proof = Chain | Split | Unwritten | UnwrittenFinal | LostUpdate | WakeCount | WokeTooMany

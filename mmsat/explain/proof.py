"""A proof that a core is inconsistent, as data. Events are indices into the core's own trace.

Nothing here names a thread, a location or a value, so cores of one shape can share a proof.
"""

from enum import StrEnum
from typing import NamedTuple

from mmsat.model.syntax import Step

NOBODY = -3  # in place of an event; unlike `INITIAL` and `NO_SOURCE`


class ViewId(NamedTuple):
    """A view, by its family's number, an event of its thread and an event on its location."""

    family: int
    thread_of: int
    location_of: int


class Reason(StrEnum):
    """Why `before` precedes `after`. `about` and `because` are the edge's other fields."""

    RULE = "rule"  # the model says so
    INITIAL = "initial"  # `before` is the initial write
    SOURCE = "source"  # `after` read from `before`
    OVERWRITTEN = "overwritten"  # `before` read from `about`, which precedes the write `after`
    OLDER = "older"  # `about` read from `after`, and the write `before` precedes `about`
    UNFORWARDED = "unforwarded"  # `before` is the thread's latest write, and was not forwarded
    FINAL = "final"  # `after` wrote the final value; `about` is an index into `Trace.finals`
    AGREEING = "agreeing"  # these writes are in this order in another view
    ASSUMED = "assumed"  # by the case that this is in
    WOKEN = "woken"  # the notify `after` woke the wait `before`
    RESUMED = "resumed"  # the notify `before` woke `about`, an earlier event of `after`'s thread
    MISSED = "missed"  # the notify `before` emptied the queue, and `after` was woken later or never
    LEFT = "left"  # `about` waited before `after` emptied the queue, and `before` woke it
    QUEUED_FIRST = "queued-first"  # the wait `before` was woken before the wait `after`, if ever
    WOKEN_FIRST = "woken-first"  # these notifies woke waits that were queued in this order


class Hop(NamedTuple):
    """One basic step of a rule's path.

    `through` is the read that makes it `superseded`, or the event whose stamp makes it `po-rt`.
    """

    step: Step
    before: int
    after: int
    through: int = NOBODY


class Edge(NamedTuple):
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

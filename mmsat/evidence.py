"""What a backend answers with: a witness, or a conflict and the lemmas that prove it."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.kinds import INITIAL
from mmsat.model.syntax import Axiom, Model, View


class Witness(NamedTuple):
    """Why a trace is consistent, by event index.

    Attributes:
        sources: for each event its source: an event, `INITIAL`, or `NO_SOURCE` if it is no read
            or was omitted.
        orders: one order for each entry of `Model.views`. Where the family has a view for each
            location, one order holds them all, and each view is its events on that location.
            Under axioms there is one order, of the writes, and `co` is that on each location.
        omitted: the uncertain events that never happened. They are in no order.
        form: under axioms, their linear form, if `orders` are those of its views instead. They
            save the verifier a search, and `co` is then in the first.
    """

    sources: Ints
    orders: list[Ints]
    omitted: tuple[int, ...] = ()
    form: Model | None = None


class Reason(StrEnum):
    """Why an edge's first event precedes its last. Each comment lists the edge's events."""

    RULE = "rule"  # a path that one of the model's relations has
    INITIAL = "initial"  # INITIAL, any event
    SOURCE = "source"  # a write, its reader
    OVERWRITTEN = "overwritten"  # a read, its source or that one's source and so on, a later write
    OLDER = "older"  # a write, a later read, its source
    UNFORWARDED = "unforwarded"  # the thread's latest write, a read that has another source
    FINAL = "final"  # a write, the location's last write
    AGREEING = "agreeing"  # as ASSUMED, of two writes: views that agree share what is assumed
    RESERVED = "reserved"  # an update twice: a reservation holds it behind another than its source
    ASSUMED = "assumed"  # any two events
    WOKEN = "woken"  # a wait, the notify that woke it
    RESUMED = "resumed"  # a notify, a wait that it woke, a later event of that thread
    MISSED = "missed"  # a notify that emptied the queue, any later one that woke it, a wait
    LEFT = "left"  # a notify, a wait that it woke, a later notify that emptied the queue
    QUEUED_FIRST = "queued-first"  # a wait, its notify and a later one, the wait that this woke
    WOKEN_FIRST = "woken-first"  # a notify, a wait that it woke and a later one, that one's notify


Edge = tuple[Reason, tuple[int, ...]]


class Cycle(NamedTuple):
    """Edges in one view, each starting where the last ended, so not all that they assume holds.

    They assume whatever their reasons call later or last, and these:

    Attributes:
        sources: the source of some reads. A write that a reservation holds counts as an update of
            the write before it.
        orders: pairs of writes in `co`, for the paths that take `co` or `fr`.
    """

    view: View
    edges: list[Edge]
    sources: dict[int, int]
    orders: Sequence[tuple[int, int]] = ()


class Tally(StrEnum):
    """What a `Count` says of its events."""

    SOURCES = "sources"  # each is a read, and has one of its possible sources
    FINALS = "finals"  # there are none: each final value is that of a location's last write
    UPDATES = "updates"  # these read-modify-writes have too few possible sources between them
    WAKE_UPS = "wake-ups"  # on the location of this one, the waits and notifies don't add up
    WAKER = "waker"  # a notify, and more waits than it can have woken
    LOCK = "lock"  # acquires; the other lemmas speak of a trace whose locks have no other sections


class Count(NamedTuple):
    """A lemma that needs no order."""

    tally: Tally
    events: Sequence[int]


class Failure(NamedTuple):
    """Under these assumptions the axiom fails, whatever the rest of the execution is.

    The events in `sources` and `orders` are assumed to have happened. A read with one possible
    source need not be listed, nor a pair that follows by transitivity. No lemma is needed against
    a cycle of writes, a wrong final value, or a read that is left without a source.

    Attributes:
        sources: the source of some reads.
        orders: pairs of writes in `co`.
        present, omitted: uncertain events that happened, and that did not.
    """

    axiom: Axiom
    sources: dict[int, int]
    orders: Sequence[tuple[int, int]]
    present: Sequence[int] = ()
    omitted: Sequence[int] = ()


Lemma = Cycle | Count | Failure
Clause = Sequence[int]
"""Literals as in DIMACS, and as Python integers."""
TRUE = 1 << 30  # a literal that always holds, and so never reaches a clause


Resolve = Callable[[list[Clause], Budget], Iterable[Clause]]


class Refutation(NamedTuple):
    """Why a trace is inconsistent. Each lemma is a clause, and no execution satisfies them all.

    Attributes:
        resolve: given those clauses, a DRUP proof: further clauses, each of which follows by unit
            propagation. It is called only if propagation alone finds no contradiction.
    """

    lemmas: list[Lemma]
    resolve: Resolve


class Conflict(NamedTuple):
    """A backend's claim that a trace is inconsistent. Both parts are worked out on demand.

    Attributes:
        suspects: returns events that the search failed at. They are only a hint for where to look.
        lemmas: returns those of a refutation, if the search left one.
    """

    suspects: Callable[[], Iterable[int]] | None = None
    lemmas: Callable[[], list[Lemma]] | None = None


def counted(tally: Tally, events: Sequence[int]) -> Conflict:
    """The conflict that one count proves."""
    return Conflict(lambda: events, lambda: [Count(tally, events)])


def events_in(lemmas: list[Lemma]) -> set[int]:
    events: set[int] = set()
    for lemma in lemmas:
        match lemma:
            case Count(_, counted):
                events.update(counted)
            case Cycle(_, edges, sources, orders):
                events.update(sources, sources.values(), *orders, *[path for _, path in edges])
            case Failure(_, sources, orders, present, omitted):
                events.update(sources, sources.values(), *orders, present, omitted)
    return events - {INITIAL}


def reads_in(lemmas: list[Lemma]) -> set[int]:
    """Those whose sources are assumed."""
    return {read for lemma in lemmas if not isinstance(lemma, Count) for read in lemma.sources}


def renamed(lemmas: list[Lemma], events: Ints | Sequence[int]) -> list[Lemma]:
    """Lemmas about the trace of `events`, as lemmas about the trace that those are from."""

    def name(event: int) -> int:
        return events[event] if event >= 0 else event

    def rename(lemma: Lemma) -> Lemma:
        if isinstance(lemma, Count):
            return Count(lemma.tally, [*map(name, lemma.events)])
        sources = {name(read): name(source) for read, source in lemma.sources.items()}
        orders = [(name(earlier), name(later)) for earlier, later in lemma.orders]
        if isinstance(lemma, Cycle):
            edges = [(reason, (*map(name, path),)) for reason, path in lemma.edges]
            return Cycle(lemma.view, edges, sources, orders)
        present, omitted = [*map(name, lemma.present)], [*map(name, lemma.omitted)]
        return Failure(lemma.axiom, sources, orders, present, omitted)

    return [*map(rename, lemmas)]


def lifted(conflict: Conflict, kept: Ints | Sequence[int]) -> Conflict:
    """A conflict in the trace of the `kept` events, as one in the whole trace."""
    suspects, lemmas = conflict
    return Conflict(
        suspects and (lambda: [kept[event] for event in suspects()]),
        lemmas and (lambda: renamed(lemmas(), kept)),
    )

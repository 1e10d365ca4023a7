"""Finds what the verifier needs to check a conflict, where the search itself did not leave it.

Nothing here is trusted. The work is counted, not timed, so a conflict is checked in every run or
in none.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mmsat.backends import lazy
from mmsat.backends.solvers import resolve
from mmsat.budget import Budget
from mmsat.buffers import to_list
from mmsat.errors import ConsistentError, TangledError
from mmsat.evidence import Conflict, Lemma, Refutation, renamed
from mmsat.kinds import BLOCKED, NONE, NOTIFY, READ, WOKEN
from mmsat.model.forms import views_for
from mmsat.model.syntax import Model
from mmsat.relations.sparse.links import Links
from mmsat.trace import Trace
from mmsat.verify import find_gap

if TYPE_CHECKING:
    from mmsat.explain.piece import Piece

_WORK = 200_000  # events times views, over all the passes of the engine
_PASS = 100  # what a pass costs besides
_SMALL = 32  # events; no piece of such a trace is worth the trouble
_SHORT = 100  # events
_FEW_WAKE_UPS = 64  # events
_DENSE_WORK = 400_000  # events squared, over all the cases


def find_lemmas(
    trace: Trace, model: Model, conflict: Conflict, budget: Budget
) -> list[Lemma] | None:
    """None if there are none within reach. Raises `ConsistentError` if there can't be any."""
    if trace.size > _SMALL and (
        lemmas := _in_a_piece(trace, model, _hints(trace, conflict), budget)
    ):
        return lemmas
    try:
        lemmas = _prove(trace, views_for(model, trace), budget)
    except TangledError:
        return _prove_densely(trace, model, budget)
    return lemmas if lemmas is not None else _in_a_piece(trace, model, _locations(trace), budget)


def _in_a_piece(
    trace: Trace, model: Model, hints: Iterator[list[int]], budget: Budget
) -> list[Lemma] | None:
    views = views_for(model, trace)
    for suspects in hints:
        piece = _piece_around(trace, views, suspects)
        try:
            if len(piece.items) < trace.size and (found := _prove(piece.subtrace(), views, budget)):
                lemmas = renamed(found, piece.events())
                # An axiom may forbid a piece because of what the piece leaves out.
                if not (
                    model.axioms and find_gap(trace, model, Refutation(lemmas, resolve), budget)
                ):
                    return lemmas
        except (ConsistentError, TangledError):
            pass  # suspects are only a hint
    return None


def _locations(trace: Trace) -> Iterator[list[int]]:
    """The events of each, in a short trace."""
    places = to_list(trace.location) if trace.size <= _SHORT else []
    for location in sorted({*places} - {NONE}):
        yield [event for event, place in enumerate(places) if place == location]


def _hints(trace: Trace, conflict: Conflict) -> Iterator[list[int]]:
    if conflict.suspects:
        yield [*conflict.suspects()]
    if trace.waits:
        kinds = enumerate(to_list(trace.kind))
        queued = [event for event, kind in kinds if kind & (WOKEN | BLOCKED | NOTIFY)]
        if len(queued) <= _FEW_WAKE_UPS:
            yield queued


def _piece_around(trace: Trace, model: Model, suspects: list[int]) -> "Piece":
    """With their final values, nearby wake-ups, and the own write that each read answers to."""
    from mmsat.explain.piece import Piece, around, neighbours

    events = {*suspects, *(neighbours(trace, suspects, 2) if trace.waits else ())}
    locations = {trace.location[event] for event in events}
    finals = enumerate(trace.finals, trace.size)
    piece = around(trace, events | {item for item, final in finals if final.location in locations})
    if not any(family.forwarding for family in model.families):
        return piece
    own_write = Links(trace).own_write
    reads = (e for e in piece.events() if trace.kind[e] & READ and e not in piece.relaxed)
    added = {own_write[read] for read in reads}.difference(piece.items, [NONE])
    return Piece(trace, sorted([*piece.items, *added]), piece.relaxed | added)


def _prove(trace: Trace, model: Model, budget: Budget) -> list[Lemma] | None:
    if trace.size > _WORK:
        return None
    if model.axioms:
        return _prove_densely(trace, model, budget)
    views = len(model.views(trace.thread_count))
    answer = lazy.prove(trace, model, budget, max(_WORK // (trace.size * views + _PASS), 1))
    if isinstance(answer, Conflict):
        return answer.lemmas and answer.lemmas()
    if trace.waits:
        return _prove_densely(trace, model, budget) if trace.size <= _FEW_WAKE_UPS else None
    if answer is not None:
        raise ConsistentError
    return None


def _prove_densely(trace: Trace, model: Model, budget: Budget) -> list[Lemma] | None:
    """By the prover behind explanations. It is slow, but knows queues, and any relation."""
    from mmsat.explain.lemmas import lemmas_of
    from mmsat.explain.prover import prove

    proof = prove(trace, model, budget, max(_DENSE_WORK // (trace.size + 1) ** 2, 1))
    budget.tick()
    return proof and lemmas_of(proof, trace, model)

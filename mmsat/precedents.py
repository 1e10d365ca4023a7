"""Answers for one model from the evidence found for another, on the same trace.

Nothing here rests on which model implies which; that only says what is worth trying. A borrowed
witness goes to the verifier, and a borrowed conflict is refuted again and checked.
"""

from contextlib import suppress

from mmsat.backends import Backend
from mmsat.budget import Budget
from mmsat.carrying import Carrier, view_of
from mmsat.decide import Decision, decide
from mmsat.evidence import Conflict, Witness
from mmsat.explain.piece import Piece, around
from mmsat.model.architectures import Architecture
from mmsat.model.catalogue import implied_by
from mmsat.model.forms import views_for
from mmsat.model.syntax import Model, View
from mmsat.relations.sparse import grouping
from mmsat.trace.columns import Trace
from mmsat.trace.preparing import Prepared, prepare

_SMALL_SHARE = 4  # a piece is worth trying if the trace is this many times its size
_PIECE_SECONDS = 0.25


class Precedents:
    """Decides built-in models one after another. It gains most if the strongest come first."""

    def __init__(self, trace: Trace, backend: Backend) -> None:
        self.trace = trace
        self.backend = backend
        self.witnesses: list[tuple[Model, Witness]] = []
        self.taken: dict[Architecture, Prepared] = {}
        self.pieces: list[Piece] = []

    def decide(self, model: Model, budget: Budget) -> Decision:
        decision = None
        with suppress(MemoryError):
            decision = self._by_a_witness(model, budget) or self._by_a_piece(model, budget)
        if decision is None:
            decision = decide(self.trace, model, self.backend, budget)
            if decision.conflict is not None and decision.conflict.suspects is not None:
                with suppress(Exception):  # a shortcut for other models must not cost this verdict
                    self._keep_piece(list(decision.conflict.suspects()))
        if decision.witness is not None:
            self.witnesses.append((model, decision.witness))
        return decision

    def _keep_piece(self, suspects: list[int]) -> None:
        piece = around(self.trace, suspects)
        if 0 < len(piece.items) * _SMALL_SHARE < self.trace.size:
            self.pieces.append(piece)

    def _by_a_piece(self, model: Model, budget: Budget) -> Decision | None:
        for piece in self.pieces:
            seconds = budget.remaining()
            brief = Budget(_PIECE_SECONDS if seconds is None else min(seconds, _PIECE_SECONDS))
            if decide(piece.subtrace(), model, self.backend, brief).conflict is not None:
                whole = Prepared(self.trace, grouping.indices(self.trace.size))
                events = Carrier(whole, self._as_taken(model), self.trace.size).events(
                    piece.events()
                )
                decision = decide(self.trace, model, _answering(Conflict(events.copy)), budget)
                # Axioms may forbid a piece for what it leaves out, so only a proof will do.
                if decision.checked or not model.axioms:
                    return decision
        return None

    def _by_a_witness(self, model: Model, budget: Budget) -> Decision | None:
        # The latest is the nearest in strength, whose orders can most often be shared as they are.
        for donor, witness in reversed(self.witnesses):
            if model.name in implied_by(donor.name) and not donor.axioms:
                borrowed = self._borrow(witness, donor, model)
                if borrowed is not None:
                    decision = decide(self.trace, model, _answering(borrowed), budget)
                    if decision.witness is not None:
                        return decision
        return None

    def _as_taken(self, model: Model) -> Prepared:
        architecture, trace = model.architecture, self.trace
        if architecture not in self.taken:
            prepared = prepare(trace, architecture.ignored, architecture.splits)
            self.taken[architecture] = prepared or Prepared(trace, grouping.indices(trace.size))
        return self.taken[architecture]

    def _borrow(self, witness: Witness, donor: Model, model: Model) -> Witness | None:
        """`witness`, with an order for each view of `model` cut from one that covers it."""
        given, taken = self._as_taken(donor), self._as_taken(model)
        trace = taken.trace
        if model.axioms:
            carrier, model = Carrier(given, taken, self.trace.size), views_for(model, trace)
            sources, omitted = carrier.sources(witness.sources), carrier.events([*witness.omitted])
            witness = Witness(sources, [*map(carrier.order, witness.orders)], (*omitted,), model)
        offers = dict(zip(donor.views(self.trace.thread_count), witness.orders, strict=True))
        orders = []
        for view in model.views(self.trace.thread_count):
            covering = [
                View(family, view.thread if family.per_thread else -1) for family in donor.families
            ]
            offer = next((other for other in covering if _covers(other, view)), None)
            if offer is None:
                return None
            same = offer.family.members == view.family.members
            orders.append(offers[offer] if same else view_of(trace, offers[offer], view))
        return witness._replace(orders=orders)


def _answering(answer: Witness | Conflict) -> Backend:
    return lambda trace, model, budget: answer


def _covers(offer: View, view: View) -> bool:
    offered, wanted = offer.family, view.family
    return (
        (wanted.per_thread or not offered.per_thread)
        and (wanted.per_location or not offered.per_location)
        and not wanted.members.own & ~offered.members.own
        and not wanted.members.other & ~offered.members.other
    )

"""A trace and a model to decide, with what every method needs to know about them."""

from collections.abc import Generator, Iterable
from functools import partial

from mmsat import buffers
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.engine import order_writes
from mmsat.backends.lazy.repeats import presence
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.evidence import Conflict, Witness
from mmsat.model.syntax import Model
from mmsat.subtrace import select
from mmsat.trace import Final, Trace
from mmsat.views.links import Links

Answer = Witness | Conflict

Method = Generator[float, None, Answer | None]
"""Works in short steps, and yields the share that it has done. It ends in None if it gives up."""


class Question:
    """`known` has the sources that every witness has; see `Presence` for the other attributes."""

    def __init__(
        self, trace: Trace, model: Model, candidates: Candidates, budget: Budget, solver: str
    ) -> None:
        self.trace = trace
        self.model = model
        self.candidates = candidates
        self.budget = budget
        self.solver = solver
        self.links = Links(trace)
        self.presence = presence.Presence(trace, candidates)
        self.known = self.presence.sources

    def order(
        self, sources: Ints, omitted: list[int], finals: Iterable[Final] | None = None
    ) -> Answer:
        """As `order_writes`, on the trace without the `omitted` events, whose sources are unset."""
        if not omitted:
            return order_writes(self.trace, self.model, sources, self.budget, self.solver)
        kept = presence.all_but(self.trace.size, omitted)
        part = select(self.trace, buffers.to_list(kept), finals=finals)
        if part.finals and Candidates(part).impossible_final:
            return Conflict(list)
        within = presence.sources_within(sources, kept)
        answer = order_writes(part, self.model, within, self.budget, self.solver)
        if isinstance(answer, Conflict):
            return lifted(answer, kept)
        orders = [presence.events_at(order, kept) for order in answer.orders]
        return Witness(sources, orders, tuple(sorted(omitted)))

    def confirm(self, sources: Ints, omitted: list[int]) -> Witness | None:
        answer = self.order(sources, omitted)
        return answer if isinstance(answer, Witness) else None


def lifted(conflict: Conflict, kept: Ints) -> Conflict:
    """A conflict in the trace of the `kept` events, as one in the whole trace."""
    return Conflict(partial(_suspects_at, conflict, kept)) if conflict.suspects else conflict


def _suspects_at(conflict: Conflict, kept: Ints) -> list[int]:
    return [kept[event] for event in conflict.suspects()] if conflict.suspects else []

"""States a trace's consistency as clauses over total orders, and reads a witness back."""

from array import array
from collections.abc import Callable, Iterable, Set
from typing import cast

from mmsat.backends.formula.axioms import Axioms
from mmsat.backends.formula.clauses import TRUE, Clauses, require_at_most
from mmsat.backends.formula.finals import last_writes
from mmsat.backends.formula.initial import state_unknown_memory
from mmsat.backends.formula.order import TotalOrder
from mmsat.backends.formula.views import Views
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.errors import UndecidedError
from mmsat.evidence import Witness
from mmsat.kinds import NO_SOURCE
from mmsat.model.syntax import Model
from mmsat.relations.dense.bounds import Bounds
from mmsat.relations.dense.execution import PartialExecution
from mmsat.trace import Trace

MAX_EVENTS = 20_000
MAX_EVENTS_UNDER_AXIOMS = 5_000


class Formula:
    """Satisfiable, with every order transitive, exactly if `model` allows `trace`.

    Args:
        simplify: fix the pairs that need no search, instead of giving them variables.

    Attributes:
        refuted: whether one of its clauses is empty.
        orders: those that have to be transitive.

    Raises:
        UndecidedError: if it would be too large.
    """

    def __init__(self, trace: Trace, model: Model, budget: Budget, simplify: bool = True) -> None:
        require_at_most(
            trace.size, MAX_EVENTS_UNDER_AXIOMS if model.axioms else MAX_EVENTS, "events"
        )
        self.trace = trace
        self.model = model
        self.clauses = Clauses(budget)
        bounds = Bounds(model, PartialExecution(trace, model).matching_values(), budget)
        finals = last_writes(trace)
        given = bounds, finals, self.clauses, simplify
        self._stated = Axioms(*given) if model.axioms else Views(model, *given)
        if not all(final.options for final in finals):
            self.clauses.require()  # even where no order has the location
        if len(trace.unknown_initial):
            state_unknown_memory(self._stated.sources)
        self.refuted = () in self.clauses.stated
        self.orders = [] if self.refuted else self._stated.orders

    def witness(
        self, true: Set[int], pairs: Callable[[TotalOrder], Iterable[tuple[int, int]]]
    ) -> Witness:
        """From the variables that hold, and the pairs that they put in each order."""
        if self.refuted:
            raise UndecidedError("found a model of a formula that has an empty clause")
        true = {TRUE, *true}
        sources = [NO_SOURCE] * self.trace.size
        for read, choices in self._stated.sources.of.items():
            chosen = (source for source, literal in choices.items() if literal in true)
            sources[read] = next(chosen, NO_SOURCE)
        happened = self._stated.sources.happened
        omitted = {e for e, literal in enumerate(happened) if literal not in true}
        orders = []
        for group in self._stated.witnessed:
            events: list[int] = []
            for order in group:
                place = order.places(pairs(order))
                present = order.after.keys() - omitted
                events += [e for _, e in sorted((place[order.leader(e)], e) for e in present)]
            orders.append(_ints(events))
        return Witness(_ints(sources), orders, tuple(sorted(omitted)))


def _ints(values: list[int]) -> Ints:
    return cast(Ints, array("i", values))

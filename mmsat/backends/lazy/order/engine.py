"""Decides a trace whose sources are fixed, by finding an order of each location's writes."""

from itertools import chain, repeat

from mmsat.backends.lazy.order.codes import DONE, REFUTED
from mmsat.backends.lazy.order.guesser import Guesser
from mmsat.backends.lazy.order.lemmas import Lemmas
from mmsat.backends.lazy.order.scheduler import Scheduler
from mmsat.backends.lazy.order.search import Search
from mmsat.backends.lazy.order.sessions import sources_around, with_sessions
from mmsat.backends.lazy.order.strategies import Strategy, strategies_for
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.carrying import view_of
from mmsat.errors import UndecidedError
from mmsat.evidence import Conflict, Witness
from mmsat.kinds import NONE
from mmsat.model.regular import WITHIN_CAUSAL_ORDER
from mmsat.model.relations import EVERY_EVENT, Step, union
from mmsat.model.syntax import Family, Model, Rule, View
from mmsat.parallel import in_parallel
from mmsat.relations.sparse import holding
from mmsat.relations.sparse.blocks import Blocks
from mmsat.relations.sparse.graph import Graph, Horizons
from mmsat.relations.sparse.links import Links
from mmsat.relations.sparse.network import LocalPairs
from mmsat.relations.sparse.plan import Branch
from mmsat.relations.sparse.reservations import Reservations
from mmsat.relations.sparse.visibility import Visibility
from mmsat.trace.columns import Trace

LARGE = 1 << 14  # events; from here on, views are worth a thread each
MAX_VIEW_EVENTS = 1 << 30  # views times events; the orders alone would take gigabytes
FIRST_PATIENCE = 10  # steps for each node; a search that never backs up takes about 3

_SEQUENTIAL = Family(False, False, EVERY_EVENT, (Rule(Step.PO, ""),), False)
_CAUSAL = Family(False, False, EVERY_EVENT, (Rule(union(Step.PO, Step.RF), ""),), False, bare=True)


def order_writes(
    trace: Trace, model: Model, sources: Ints, budget: Budget, solver: str
) -> Witness | Conflict:
    """Serialize every view with these sources, or show that it can't be done.

    A read with NO_SOURCE is left unconstrained, so a conflict holds whatever it read. Queues are
    ignored, uncertain events count as having happened, and a location may have one final value.
    Pins on writes and groups come from the trace. No value is looked at but the final ones.
    With the sources of their reads, and theirs in turn, a conflict's suspects are inconsistent.
    """
    return _Engine(trace, model, sources, budget, solver).decide()


class _Engine:
    def __init__(
        self, trace: Trace, model: Model, sources: Ints, budget: Budget, solver: str
    ) -> None:
        self.trace = trace
        self.model = model
        self.budget = budget
        self.solver = solver
        self.links = Links(trace)
        follows = holding.followed_writes(trace, self.links, model, sources)
        self.reservations = Reservations(trace, self.links, follows) if model.reserving else None
        follows = follows if self.reservations is None else self.reservations.follows
        self.blocks = Blocks(trace, sources, follows)
        self.known: dict[Branch, LocalPairs] = {}
        self.graphs: dict[Family, Graph] = {}
        self.visibility: Visibility | None = None
        self.horizons: Horizons | None = None
        self.successes: dict[View, tuple[Strategy, int]] = {}
        self.guesser = Guesser(self.links, self.blocks, model)
        self.tries_sessions = trace.transactional and len(trace.group) > 0

    def decide(self) -> Witness | Conflict:
        views = self.model.views(self.trace.thread_count)
        if len(views) * self.trace.size > MAX_VIEW_EVENTS:
            size = f"{len(views):,} views of {self.trace.size:,} events"
            raise UndecidedError(f"{size} pass the limit of {MAX_VIEW_EVENTS:,} in all")
        if self.reservations is not None and self.reservations.broken != NONE:
            restated = Lemmas(self.blocks, self.reservations)
            restated.add_broken_reservation(
                self.reservations.broken, self.reservations.breaker, views[0]
            )
            return Conflict(restated.suspects().copy, restated.lemmas.copy)
        if self._is_costly(views) and (order := self._sequential_order()) is not None:
            return Witness(
                self.blocks.sources, [view_of(self.trace, order, view) for view in views]
            )
        orders: dict[View, Ints] = {}
        # A cycle in one of these is often one of relays alone in the others, so it must come first.
        for view in [view for view in views if view.family.is_static] if len(views) > 1 else ():
            if self._orders_causally(view, orders):
                continue
            if conflict := self._order([[view]], orders):
                return conflict
        rest = [view for view in views if view not in orders] if orders else views
        groups = [rest] if self.model.agreeing and rest else [[view] for view in rest]
        return self._order(groups, orders) or Witness(
            self.blocks.sources, [orders[view] for view in views]
        )

    def _is_costly(self, views: list[View]) -> bool:
        """Whether it is worth trying one sequence first, and that would serve every view."""
        is_simple = len(self.trace.group) == 0 and Step.RT not in self.model.steps
        return is_simple and self.trace.size >= LARGE and self.model.agreeing and len(views) > 2

    def _sequential_order(self) -> Ints | None:
        """By one brief search. Every step but `rt` leads forwards in such an order."""
        view, graph = View(_SEQUENTIAL, NONE), self._graph(_SEQUENTIAL)
        guesser = self.guesser
        strategy = strategies_for(_SEQUENTIAL, False, guesser.has_hint, guesser.is_brief)[0]
        first_guess = guesser.guess(view, graph, strategy, self.budget)
        guesser.guesses.clear()
        scheduler = Scheduler(self.blocks, [(graph, NONE)], first_guess, self.budget)
        search = Search(scheduler, [view], self.reservations, self.solver)
        return search.orders()[view] if search.run(FIRST_PATIENCE, self.budget) == DONE else None

    def _orders_causally(self, view: View, orders: dict[View, Ints]) -> bool:
        """An order of `po | rf` serves any rule within it. It is usual, and far cheaper."""
        steps, found = view.family.steps, dict[View, Ints]()
        if self.trace.size < LARGE or not steps <= WITHIN_CAUSAL_ORDER or steps <= _CAUSAL.steps:
            return False
        if self._order([[View(_CAUSAL, NONE)]], found):
            return False
        (orders[view],) = found.values()
        return True

    def _order(self, groups: list[list[View]], orders: dict[View, Ints]) -> Conflict | None:
        """The views of a group agree. Adds their orders. Clocks may ask for another round."""
        while True:
            self.graphs, unconfirmed = {}, []
            for view in chain(*groups):
                if view.family not in self.graphs:
                    graph = self.graphs[view.family] = self._graph(view.family)
                    # No clocks stop for a family with several views, so this is its one order.
                    unconfirmed += [(confirms, view) for confirms in graph.unconfirmed]
            if conflict := self._serialize_all(groups, orders):
                return conflict
            # Each has its turn, so that one more round serves them all.
            answers = [confirms(orders[view], self.budget) for confirms, view in unconfirmed]
            if all(answers):
                return None

    def _graph(self, family: Family) -> Graph:
        if self.horizons is None and self.guesser.stops_clocks(family):
            self.horizons = Horizons(self.guesser.by_time(), {})
        graph = Graph(
            self.links, self.blocks, family, self.known, self.budget, self.horizons, self.visibility
        )
        self.visibility = graph.visibility
        return graph

    def _serialize_all(self, groups: list[list[View]], orders: dict[View, Ints]) -> Conflict | None:
        if self.trace.size >= LARGE and len(groups) > 1:
            answers = in_parallel(self.serialize, groups, self.budget)
        else:
            answers = map(self.serialize, groups, repeat(self.budget))
        for answer in answers:
            if isinstance(answer, Conflict):
                return answer
            orders.update(answer)
            if len(orders) * self.trace.size > LARGE:  # a short search never looks at the clock
                self.budget.tick()
        return None

    def serialize(self, views: list[View], budget: Budget) -> dict[View, Ints] | Conflict:
        """Try each strategy briefly, then again with more patience, the most promising first."""
        family = views[0].family
        strategies = strategies_for(
            family, self.model.agreeing, self.guesser.has_hint, self.guesser.is_brief
        )
        if self.tries_sessions and any(with_sessions(each) is not each for each, _ in views):
            stricter = [each._replace(sessions=True) for each in strategies]
            strategies = (strategies[0], *stricter, *strategies[1:])
        rates: dict[Strategy, int] = {}
        patience = FIRST_PATIENCE
        if views[0] in self.successes:  # in an earlier round
            best, patience = self.successes[views[0]]
            strategies = (best, *[each for each in strategies if each != best])
        while True:
            for strategy in strategies:
                if strategy.sessions and not self.tries_sessions:
                    continue
                first_guess = self.guesser.guess(views[0], self.graphs[family], strategy, budget)
                schedules = [(self._graph_for(each, strategy), viewer) for each, viewer in views]
                scheduler = Scheduler(self.blocks, schedules, first_guess, budget)
                search = Search(scheduler, views, self.reservations, self.solver)
                ending = search.run(patience, budget)
                if ending == DONE:
                    self.successes[views[0]] = strategy, patience
                    return search.orders()
                if ending == REFUTED and strategy.sessions:
                    self.tries_sessions = False
                    if conflict := self._conflict_among(search.suspects()):
                        return conflict
                    rates = {each: rate for each, rate in rates.items() if not each.sessions}
                    continue
                if ending == REFUTED:
                    if self.trace.size < LARGE:
                        return Conflict(search.suspects, search.lemmas)
                    # A large search must not live on in the result.
                    return Conflict(search.suspects().copy, search.lemmas().copy)
                rates[strategy] = search.steps_per_node(0)
            strategies = tuple(sorted(rates, key=rates.__getitem__))
            patience = 6 * min(rates.values())

    def _graph_for(self, family: Family, strategy: Strategy) -> Graph:
        family = with_sessions(family) if strategy.sessions else family
        if family not in self.graphs:
            self.graphs[family] = self._graph(family)
        return self.graphs[family]

    def _conflict_among(self, suspects: list[int]) -> Conflict | None:
        sources = sources_around(suspects, self.links, self.blocks.sources)
        engine = _Engine(self.trace, self.model, sources, self.budget, self.solver)
        engine.tries_sessions = False
        answer = engine.decide()
        return answer if isinstance(answer, Conflict) else None

"""Decides a trace whose sources are fixed, by finding an order of each location's writes."""

from itertools import chain, repeat

from mmsat import buffers
from mmsat.backends.lazy.order import guess, hints, timing
from mmsat.backends.lazy.order.codes import DONE, REFUTED
from mmsat.backends.lazy.order.guess import Guess
from mmsat.backends.lazy.order.lemmas import Lemmas
from mmsat.backends.lazy.order.scheduler import Scheduler
from mmsat.backends.lazy.order.search import Search
from mmsat.backends.lazy.order.sessions import sources_around, with_sessions
from mmsat.backends.lazy.order.strategies import Strategy, Timing, strategies_for
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.errors import UndecidedError
from mmsat.evidence import Conflict, Witness
from mmsat.kinds import ACCESS, NONE, WRITE
from mmsat.model.syntax import Family, Model, View
from mmsat.parallel import in_parallel
from mmsat.relations.sparse import holding
from mmsat.relations.sparse.blocks import Blocks
from mmsat.relations.sparse.clocks import Clocks
from mmsat.relations.sparse.graph import Graph
from mmsat.relations.sparse.links import Links
from mmsat.relations.sparse.network import LocalPairs
from mmsat.relations.sparse.plan import Branch, local_closures
from mmsat.relations.sparse.reservations import Reservations
from mmsat.trace.columns import Trace

SMALL = 32  # events; up to here a wrong guess costs less than making a good one
LARGE = 1 << 14  # from here on, views are worth a thread each
MAX_VIEW_EVENTS = 1 << 30  # views times events; the orders alone would take gigabytes
MANY_THREADS = 256  # so many seldom all run from start to end
FIRST_PATIENCE = 10  # steps for each node; a search that never backs up takes about 3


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
        self.guesses: dict[tuple[Family, Timing], Guess] = {}
        self.tries_sessions = trace.transactional and len(trace.group) > 0
        self.is_brief = trace.thread_count > MANY_THREADS
        self.hint = buffers.ints(0, 0)
        if trace.size > SMALL and not all(family.bare for family in model.families):
            self.hint = hints.hinted_times(trace, sources)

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
        orders: dict[View, Ints] = {}
        # A cycle in one of these is often one of relays alone in the others, so it must come first.
        for view in [view for view in views if view.family.is_static] if len(views) > 1 else ():
            if conflict := self._order([[view]], orders):
                return conflict
        rest = [view for view in views if view not in orders] if orders else views
        groups = [rest] if self.model.agreeing and rest else [[view] for view in rest]
        return self._order(groups, orders) or Witness(
            self.blocks.sources, [orders[view] for view in views]
        )

    def _order(self, groups: list[list[View]], orders: dict[View, Ints]) -> Conflict | None:
        """The views of a group agree. Adds their orders."""
        unconfirmed: list[tuple[Clocks, View]] = []
        while True:
            self.graphs = {}
            for view in chain(*groups):
                if view.family not in self.graphs:
                    graph = self.graphs[view.family] = self._graph(view.family)
                    unconfirmed += [(clocks, view) for clocks in graph.unconfirmed]
            if conflict := self._serialize_all(groups, orders):
                return conflict
            if all(clocks.confirms(orders[view], self.budget) for clocks, view in unconfirmed):
                return None

    def _graph(self, family: Family) -> Graph:
        by_time = None
        if self._stops_clocks(family):
            times = self._times(family, Timing.HINTED if len(self.hint) else Timing.RELATIVE)
            by_time = guess.in_order(times)
        return Graph(self.links, self.blocks, family, self.known, self.budget, by_time)

    def _stops_clocks(self, family: Family) -> bool:
        """Not where another family takes pairs from them, and nothing would confirm its order."""
        if not (self.is_brief and family.per_location):
            return False
        others = [other for other in self.model.families if other is not family]
        is_shared = any(local_closures(other) or other.per_location for other in others)
        return not (is_shared or local_closures(family))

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
        family, thread = views[0]
        strategies = strategies_for(family, self.model.agreeing, len(self.hint) > 0, self.is_brief)
        if self.tries_sessions and any(with_sessions(each) is not each for each, _ in views):
            stricter = [each._replace(sessions=True) for each in strategies]
            strategies = (strategies[0], *stricter, *strategies[1:])
        rates: dict[Strategy, int] = {}
        patience = FIRST_PATIENCE
        while True:
            for strategy in strategies:
                if strategy.sessions and not self.tries_sessions:
                    continue
                first_guess = self._guess(family, thread, strategy)
                schedules = [(self._graph_for(each, strategy), viewer) for each, viewer in views]
                scheduler = Scheduler(self.blocks, schedules, first_guess, budget)
                search = Search(scheduler, views, self.reservations, self.solver)
                ending = search.run(patience, budget)
                if ending == DONE:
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

    def _times(self, family: Family, source: Timing) -> Ints:
        if source is Timing.HINTED:
            return buffers.copy(self.hint)
        if source is Timing.RELATIVE:
            return timing.relative_times(self.trace, self.links, self.blocks)
        late = source is Timing.LATEST
        return timing.estimate_times(self.trace, self.links, self.graphs[family], late)

    def _guess(self, family: Family, thread: int, strategy: Strategy) -> Guess:
        if self.trace.size <= SMALL or family.bare:
            return guess.no_guess(self.trace)
        key = family, strategy.timing
        if key not in self.guesses:
            # Clocks that stop early need the reads in the order of time too.
            kinds = ACCESS if self._stops_clocks(family) else WRITE
            times = self._times(family, strategy.timing)
            self.guesses[key] = guess.guess_from(times, self.trace, self.blocks, kinds)
        by_time = self.guesses[key]
        if strategy.own_first:
            threads = self.links.threads
            return by_time.after(threads.items[threads.start[thread] : threads.start[thread + 1]])
        if strategy.by_location:
            return by_time.by_location(self.trace)
        return by_time.with_rivals(self.trace, self.blocks) if strategy.rivals else by_time

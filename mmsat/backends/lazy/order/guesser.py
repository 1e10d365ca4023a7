"""Makes the guess that a strategy asks for, and keeps the times that several share."""

from mmsat import buffers
from mmsat.backends.lazy.order import guess, hints, timing
from mmsat.backends.lazy.order.guess import Guess
from mmsat.backends.lazy.order.strategies import Strategy, Timing
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.kinds import ACCESS, WRITE
from mmsat.model.syntax import Family, Model, View
from mmsat.relations.sparse.blocks import Blocks
from mmsat.relations.sparse.graph import Graph
from mmsat.relations.sparse.links import Links
from mmsat.relations.sparse.plan import local_closures

SMALL = 32  # events; up to here a wrong guess costs less than making a good one
MANY_THREADS = 256  # so many seldom all run from start to end


class Guesser:
    """
    Attributes:
        has_hint: whether the lines or the stamps look like time.
        is_brief: whether the threads are likely to be short.
    """

    def __init__(self, links: Links, blocks: Blocks, model: Model) -> None:
        self.links = links
        self.blocks = blocks
        self.trace = self.blocks.trace
        self.model = model
        self.guesses: dict[tuple[Family, Timing], Guess] = {}
        self.is_brief = self.trace.thread_count > MANY_THREADS
        self.has_hint = False
        if self.trace.size > SMALL and model.families and not model.families[0].bare:
            self.hint = hints.hinted_times(self.trace, self.blocks.sources)
            self.has_hint = len(self.hint) > 0

    def stops_clocks(self, family: Family) -> bool:
        """Not where another order rests on their pairs, as nothing would confirm that one."""
        if not (self.is_brief and family.per_location):
            return False
        families = self.model.families
        local = [other for other in families if other.per_location]
        return len(local) == 1 and not any(map(local_closures, families))

    def by_time(self) -> Ints:
        """The events, by the times that need no graph."""
        if self.has_hint:
            return guess.in_order(self.hint)
        return guess.in_order(timing.relative_times(self.trace, self.links, self.blocks))

    def guess(self, view: View, graph: Graph, strategy: Strategy, budget: Budget) -> Guess:
        family, thread = view
        if self.trace.size <= SMALL or family.bare:
            return guess.no_guess(self.trace)
        key = family, strategy.timing
        if key not in self.guesses:
            # Clocks that stop early need the reads in the order of time too.
            kinds = ACCESS if self.stops_clocks(family) else WRITE
            times = self._times(graph, strategy.timing, budget)
            self.guesses[key] = guess.guess_from(times, self.trace, self.blocks, kinds)
        by_time = self.guesses[key]
        if strategy.own_first:
            threads = self.links.threads
            return by_time.after(threads.items[threads.start[thread] : threads.start[thread + 1]])
        if strategy.by_location:
            return by_time.by_location(self.trace)
        return by_time.with_rivals(self.trace, self.blocks) if strategy.rivals else by_time

    def _times(self, graph: Graph, source: Timing, budget: Budget) -> Ints:
        if source is Timing.HINTED:
            return buffers.copy(self.hint)
        if source is Timing.RELATIVE:
            return timing.relative_times(self.trace, self.links, self.blocks)
        if source is Timing.SATURATED or source is Timing.SNAPSHOTS:
            from mmsat.backends.lazy.order.saturation import Saturation

            snapshots = source is Timing.SNAPSHOTS
            return Saturation(self.trace, self.links, self.blocks.sources, snapshots).times(budget)
        return timing.estimate_times(self.trace, self.links, graph, source is Timing.LATEST)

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
from mmsat.relations.sparse.plan import can_confirm, local_closures

SMALL = 32  # events; up to here a wrong guess costs less than making a good one
BRIEF_THREADS = 256  # so many seldom all run from start to end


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
        self.is_brief = self.trace.thread_count > BRIEF_THREADS
        self.has_hint = False
        if self.trace.size > SMALL and model.families and not model.families[0].bare:
            self.hint = hints.hinted_times(self.trace, self.blocks.sources)
            self.has_hint = len(self.hint) > 0

    def stops_clocks(self, family: Family) -> bool:
        """Only where every order that rests on their pairs can be confirmed."""
        if not self.is_brief or not (family.per_location or local_closures(family)):
            return False
        return all(map(can_confirm, self.model.families))

    def by_time(self) -> Ints:
        """The events, by the times that need no graph."""
        if self.has_hint:
            return self._in_order(self.hint)
        return self._in_order(timing.relative_times(self.trace, self.links, self.blocks))

    def _in_order(self, times: Ints) -> Ints:
        return timing.causally(guess.in_order(times), self.trace, self.links, self.blocks.sources)

    def guess(self, view: View, graph: Graph, strategy: Strategy, budget: Budget) -> Guess:
        family, thread = view
        if self.trace.size <= SMALL or family.bare:
            return guess.no_guess(self.trace)
        key = family, strategy.timing
        if key not in self.guesses:
            times = self._times(graph, strategy.timing, budget)
            self.guesses[key] = self._guess_from(times, family)
        by_time = self.guesses[key]
        if strategy.own_first:
            threads = self.links.threads
            return by_time.after(threads.items[threads.start[thread] : threads.start[thread + 1]])
        if strategy.by_location:
            return by_time.by_location(self.trace)
        # Rivals would cost many conflicts where the times are only estimates.
        needs_rivals = strategy.timing is Timing.HINTED and self._is_punctual(family)
        if strategy.rivals or needs_rivals:
            return by_time.with_rivals(self.trace, self.blocks)
        return by_time

    def _guess_from(self, times: Ints, family: Family) -> Guess:
        """The further an order is from that of time, the further clocks must go to confirm it."""
        if self._is_punctual(family):
            return guess.punctual(self._in_order(times), times, self.blocks)
        kinds = ACCESS if self.stops_clocks(family) else WRITE
        return guess.guess_from(times, self.trace, self.blocks, kinds)

    def _is_punctual(self, family: Family) -> bool:
        """A bare family's reads don't wait for their sources, so a write must not be put off."""
        return self.stops_clocks(family) and any(map(local_closures, self.model.families))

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

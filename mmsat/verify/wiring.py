"""Builds the graphs of circuits, and keeps those that a later view can use."""

from mmsat.buffers import Ints
from mmsat.errors import UndecidedError
from mmsat.kinds import ACCESS
from mmsat.model.relations import Here
from mmsat.sorts import ACCESSES
from mmsat.verify.circuits import NOBODY, Circuit, circuit_of
from mmsat.verify.clocks import Clock
from mmsat.verify.execution import Execution
from mmsat.verify.graphs import SortedGraph, Sorter
from mmsat.verify.links import Links

_MAX_STATES = 2**30


class Wiring:
    """Threads share one. `overwritten` has `co`, once the first order has been replayed."""

    def __init__(self, execution: Execution, overwritten: Ints) -> None:
        self.execution = execution
        self.overwritten = overwritten
        self._graphs: dict[Circuit, SortedGraph] = {}

    def graph_of(self, circuit: Circuit, thread: int) -> SortedGraph:
        """In the view of `thread`."""
        if circuit.personal:
            return self._build(circuit, thread)
        if circuit not in self._graphs:
            self._graphs[circuit] = self._build(circuit, thread)
        return self._graphs[circuit]

    def _build(self, circuit: Circuit, thread: int) -> SortedGraph:
        execution, letters = self.execution, circuit.letters[1:]
        if max(circuit.layers, len(letters)) * (execution.size + 1) > _MAX_STATES:
            raise UndecidedError("this model's relations are too large to verify on this trace")
        links = Links(execution, self.overwritten, len(letters))
        for letter in letters:
            execution.tick()
            if isinstance(letter, Here):
                self._add_news(links, self.graph_of(circuit_of(letter.closure), NOBODY))
            else:
                links.add_all(letter)
            links.start += execution.size + 1
        return Sorter(execution, circuit, links, thread).sort()

    def _add_news(self, links: Links, closure: SortedGraph) -> None:
        """To each access from each thread's latest before it, unless an earlier access has that.

        A thread's own accesses follow each other so, and thus these pairs imply all of `Here`.
        """
        execution = self.execution
        clock = Clock(execution, closure)
        for thread in range(execution.trace.thread_count):
            clock.wind(thread)
            clock.restart(ACCESSES)
            for event in range(execution.size):
                if execution.kind[event] & ACCESS:
                    known = clock.latest[clock.track[event]]
                    clock.first_not_before(event)
                    if clock.latest[clock.track[event]] != known:
                        links.add(clock.latest[clock.track[event]], event)

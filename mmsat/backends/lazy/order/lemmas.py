"""Restates the scheduler's cycles in the terms of the definitions, for the verifier to check."""

from mmsat.backends.lazy.order.cycles import Cycles
from mmsat.evidence import Cycle, Edge, Reason
from mmsat.kinds import INITIAL, NO_SOURCE, NONE, WRITE
from mmsat.model.syntax import View
from mmsat.relations.sparse.blocks import Blocks
from mmsat.relations.sparse.graph import Graph

_RULE, _INITIAL, _SOURCE, _ASSUMED = Reason.RULE, Reason.INITIAL, Reason.SOURCE, Reason.ASSUMED
_OVERWRITTEN, _UNFORWARDED, _FINAL = Reason.OVERWRITTEN, Reason.UNFORWARDED, Reason.FINAL


class Lemmas:
    """Takes cycles in the graphs of views, which have relays and blocks where a lemma has neither.

    Attributes:
        sources: those that the lemma at hand assumes.
        superseding: the reads behind the steps of `superseded`, which no edge names.
    """

    def __init__(self, blocks: Blocks) -> None:
        self.blocks = blocks
        self.trace = self.blocks.trace
        self.lemmas: list[Cycle] = []
        self.superseding: list[int] = []
        self.sources: dict[int, int] = {}
        self.ended: set[tuple[View, int]] = set()

    def add_clause(self, cycles: Cycles, clause: int, graph: Graph, view: View) -> None:
        self.graph = graph
        self.view = view
        nodes, causes = cycles.nodes_and_causes(clause)
        if cycles.is_about_a_final(clause):
            self._add_last_writes(nodes[0])
            return
        edges: list[Edge] = []
        rivals: list[int] = []
        updates: list[int] = []
        start = 0
        while nodes[start] >= self.trace.size:
            start += 1
        relays: list[int] = []
        first = nodes[start]
        for turn in range(1, len(nodes) + 1):
            at = (start + turn) % len(nodes)
            if nodes[at] >= self.trace.size:
                relays.append(nodes[at])
                continue
            last, cause = nodes[at], causes[at]
            if cause != NONE:
                edges.append(self._before_block(first, self.blocks.head[cause], last))
            elif relays:
                edges += self._through_relays(first, relays, last)
            else:
                edges += self._direct(first, last, updates, rivals)
            first, relays = last, []
        self._add(edges)
        for update in updates:
            source = self._assume_source(update)
            self._add([(_SOURCE, (source, update)), (_ASSUMED, (update, source))])
        for rival in rivals:
            self._add_last_writes(rival)

    def suspects(self) -> list[int]:
        """The events that the lemmas turn at. With their sources, they are inconsistent."""
        events = set(self.superseding)
        for lemma in self.lemmas:
            for _, path in lemma.edges:
                events.update(path)
        return sorted(events - {INITIAL})

    def _add(self, edges: list[Edge]) -> None:
        self.lemmas.append(Cycle(self.view, edges, self.sources))
        self.sources = {}

    def _assume_source(self, read: int) -> int:
        source = self.sources[read] = self.blocks.sources[read]
        return source

    def _before_block(self, event: int, head: int, later: int) -> Edge:
        """From `head`, or from a reader of any write in its block, to the head `later`."""
        if head != INITIAL and self.blocks.sources[head] == INITIAL:
            head = INITIAL
        if event == head:
            return _ASSUMED, (event, later)
        link = event
        while link != head:
            link = self._assume_source(link)
        return _OVERWRITTEN, (event, head, later)

    def _through_relays(self, first: int, relays: list[int], last: int) -> list[Edge]:
        if relays[0] >= self.graph.first_source_relay:
            return [self._before_block(first, INITIAL, last)]
        return self._by_rule(self.graph.path(first, relays, last), last)

    def _direct(self, first: int, last: int, updates: list[int], rivals: list[int]) -> list[Edge]:
        """An edge does not say why it is there, and any reason that holds will do.

        The events added to `updates` and `rivals` need lemmas of their own.
        """
        trace, sources = self.trace, self.blocks.sources
        writes = trace.kind[last] & WRITE
        is_own_write = self.graph.forwards and self.graph.links.own_write[last] == first
        if sources[last] == first and (writes or not is_own_write):
            self._assume_source(last)
            return [(_SOURCE, (first, last))]
        if is_own_write and sources[last] != NO_SOURCE and sources[last] != first:
            self._assume_source(last)
            return [(_UNFORWARDED, (first, last))]
        rival = writes and first != last and trace.location[first] == trace.location[last]
        if rival and sources[first] == sources[last] != NO_SOURCE:
            if self._assume_source(first) != INITIAL:
                updates.append(last)
            return [(_OVERWRITTEN, (first, sources[first], last))]
        if rival and self.blocks.starts_block(first) and self.blocks.is_final_head(last):
            rivals.append(first)
            return [(_ASSUMED, (first, last))]
        return self._by_rule(self.graph.path(first, [], last), last)

    def _by_rule(self, path: list[int], last: int) -> list[Edge]:
        """A path that ends at an initial write leads on to any member, such as `last`."""
        for at in range(1, len(path)):
            earlier, later = path[at - 1], path[at]
            if later != INITIAL and self.blocks.sources[later] == earlier:
                self._assume_source(later)
            read = self.graph.superseding_read(earlier)
            if read != NONE and self.blocks.sources[read] == later:
                self._assume_source(read)
                self.superseding.append(read)
                if not self.trace.kind[earlier] & WRITE:
                    self._assume_source(earlier)
            if later == INITIAL:
                return [(_RULE, tuple(path[: at + 1])), (_INITIAL, (INITIAL, last))]
        return [(_RULE, tuple(path))]

    def _add_last_writes(self, rival: int) -> None:
        """For each write of the final value: it is not last, unless its block follows `rival`."""
        if (self.view, rival) in self.ended:
            return
        self.ended.add((self.view, rival))
        self._add([(_FINAL, (rival, INITIAL)), (_INITIAL, (INITIAL, rival))])
        for write in self.blocks.final_writes[self.trace.location[rival]]:
            later = self.blocks.successor[write]
            if later == write:
                continue
            if later != NONE:
                self._assume_source(later)
                edge: Edge = _SOURCE, (write, later)
            elif len(self.graph.next_write) and self.graph.next_write[write] != NONE:
                later = self.graph.next_write[write]
                edge = _RULE, (write, later)
            else:
                later = rival
                edge = self._before_block(write, self.blocks.head[write], rival)
            self._add([edge, (_FINAL, (later, write))])

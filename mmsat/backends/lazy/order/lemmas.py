"""Restates the scheduler's cycles in the terms of the definitions, for the verifier to check."""

from mmsat.backends.lazy.order.codes import SAME_GROUP
from mmsat.backends.lazy.order.cycles import Cycles
from mmsat.evidence import Cycle, Edge, Lemma, Reason
from mmsat.kinds import INITIAL, NO_SOURCE, NONE, READ, UNCERTAIN, WRITE
from mmsat.model.syntax import View
from mmsat.relations.sparse import holding
from mmsat.relations.sparse.blocks import Blocks
from mmsat.relations.sparse.graph import Graph
from mmsat.relations.sparse.reservations import Reservations

_RULE, _INITIAL, _SOURCE, _ASSUMED = Reason.RULE, Reason.INITIAL, Reason.SOURCE, Reason.ASSUMED
_OVERWRITTEN, _UNFORWARDED, _FINAL = Reason.OVERWRITTEN, Reason.UNFORWARDED, Reason.FINAL


class Lemmas:
    """Takes cycles in the graphs of views, which have relays and blocks where a lemma has neither.

    Attributes:
        sources, orders: those that the lemma at hand assumes.
        events: all that the lemmas rest on.
    """

    def __init__(self, blocks: Blocks, reservations: Reservations | None) -> None:
        self.reservations = reservations
        self.orders: list[tuple[int, int]] = []
        self.blocks = blocks
        self.trace = self.blocks.trace
        self.lemmas: list[Lemma] = []
        self.events: set[int] = set()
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
                if causes[at] != NONE:
                    self._assume_order(causes[at], graph.event_at(nodes[at]))
                continue
            last, cause = nodes[at], causes[at]
            if cause == SAME_GROUP:
                pass  # the next edge may start there
            elif cause != NONE:
                edges.append(self._before_block(first, self.blocks.head[cause], last))
            elif relays or graph.bare:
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

    def add_broken_reservation(self, update: int, row: int, view: View) -> None:
        self.view = view
        self._assume_source(update)
        self._assume_reservation(row)
        self._add([(Reason.RESERVED, (update, update))])

    def suspects(self) -> list[int]:
        """The events that the lemmas turn at. With their sources, they are inconsistent."""
        return sorted(self.events - {INITIAL})

    def _add(self, edges: list[Edge]) -> None:
        self.lemmas.append(Cycle(self.view, edges, self.sources, self.orders))
        for _, path in edges:
            self.events.update(path)
        is_held = self.blocks.holds_writes or self.reservations is not None
        if self.view.family.compares_sources or self.orders or is_held:
            self.events.update(self.sources)
        self.sources, self.orders = {}, []

    def _assume_source(self, read: int) -> int:
        """Or, for a write that is held in its place, what it follows."""
        reads = self.trace.kind[read] & READ
        source = self.blocks.sources[read] if reads else self.blocks.follows[read]
        self.sources[read] = source
        if self.reservations is not None and self.reservations.holder[read]:
            self._assume_reservation(self.reservations.holder[read] - 1)
        elif not reads and not (len(self.trace.pin) and self.trace.pin[read] != NO_SOURCE):
            links, sources = self.graph.links, self.blocks.sources
            self._assume_source(holding.read_before(read, self.trace, links, sources))
        return source

    def _assume_reservation(self, row: int) -> None:
        load, store = self.trace.dependency_read[row], self.trace.dependency_event[row]
        self.events.update((load, store))
        # The lemma holds only if the store happened, so it must name one that may not have.
        if self.trace.kind[store] & UNCERTAIN and self.blocks.follows[store] != NO_SOURCE:
            self.sources[store] = self.blocks.follows[store]
        if self.blocks.sources[load] != NO_SOURCE:
            self._assume_source(load)

    def _assume_order(self, slot: int, write: int) -> None:
        """What puts the one before the other: the links of their blocks, and perhaps a choice."""
        for link in (write, slot if slot < self.trace.size else INITIAL):
            while link != INITIAL and self.blocks.follows[link] != NO_SOURCE:
                link = self._assume_source(link)
        if self.blocks.is_open_order(slot, write):
            self.orders.append((self.blocks.head[slot], self.blocks.head[write]))

    def _before_block(self, event: int, head: int, later: int) -> Edge:
        """From `head`, or from a reader of any write in its block, to the head `later`."""
        if head != INITIAL and self.blocks.follows[head] == INITIAL:
            head = INITIAL
        if event == head:
            return _ASSUMED, (event, later)
        link = event
        while link != head:
            link = self._assume_source(link)
        return _OVERWRITTEN, (event, head, later)

    def _through_relays(self, first: int, relays: list[int], last: int) -> list[Edge]:
        if relays and relays[0] >= self.graph.first_source_relay:
            return [self._before_block(first, INITIAL, last)]
        return self._by_rule(self.graph.path(first, relays, last), last)

    def _direct(self, first: int, last: int, updates: list[int], rivals: list[int]) -> list[Edge]:
        """An edge does not say why it is there, and any reason that holds will do.

        The events added to `updates` and `rivals` need lemmas of their own.
        """
        trace, sources = self.trace, self.blocks.follows
        writes = trace.kind[last] & WRITE
        forwards = self.graph.forwards and trace.kind[last] & READ != 0
        is_own_write = forwards and self.graph.links.own_write[last] == first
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
        if self.graph.visibility is not None and (path := self.graph.visibility.path(first, last)):
            return self._by_visibility(path, last)
        return self._by_rule(self.graph.path(first, [], last), last)

    def _by_visibility(self, path: list[int], last: int) -> list[Edge]:
        self._by_rule(path, last)
        source = self._assume_source(path[len(path) - 1])
        older: Edge = Reason.OLDER, (*path, source)
        return [older, (_INITIAL, (INITIAL, last))] if source == INITIAL else [older]

    def _by_rule(self, path: list[int], last: int) -> list[Edge]:
        """A path that ends at an initial write leads on to any member, such as `last`."""
        for at in range(1, len(path)):
            earlier, later = path[at - 1], path[at]
            if later != INITIAL and self.blocks.sources[later] == earlier:
                self._assume_source(later)
            if later != INITIAL and self.view.family.compares_sources:
                self._assume_compared(earlier, later)
            read = self.graph.superseding_read(earlier)
            if read != NONE and self.blocks.sources[read] == later:
                self._assume_source(read)
                self.events.add(read)
                if not self.trace.kind[earlier] & WRITE:
                    self._assume_source(earlier)
            if later == INITIAL:
                return [(_RULE, tuple(path[: at + 1])), (_INITIAL, (INITIAL, last))]
        return [(_RULE, tuple(path))]

    def _assume_compared(self, earlier: int, later: int) -> None:
        """The sources of two accesses to a location; if they are alike, also one between them."""
        sources, previous = self.blocks.sources, self.graph.links.previous_here
        if self.trace.location[earlier] != self.trace.location[later]:
            return
        between = later
        if self.trace.thread[earlier] == self.trace.thread[later] and sources[earlier] != NO_SOURCE:
            while between > earlier and sources[between] in (NO_SOURCE, sources[earlier]):
                between = previous[between]
        for read in (earlier, later, max(between, earlier)):
            if sources[read] != NO_SOURCE:
                self._assume_source(read)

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

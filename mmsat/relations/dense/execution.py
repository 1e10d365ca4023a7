"""The nodes that relations are on, and the choices that are made so far."""

from mmsat import buffers
from mmsat.kinds import ACCESS, DIFFERS, INITIAL, NO_SOURCE, NONE, READ, UNCERTAIN, WRITE
from mmsat.model.relations import Events
from mmsat.model.syntax import Model
from mmsat.relations.dense import matrix
from mmsat.relations.dense.matrix import Matrix
from mmsat.sorts import INITIAL_WRITE
from mmsat.trace.columns import Trace

_OMITTED, _OPEN, _PRESUMED, _HAPPENED = range(4)


class Nodes:
    """A trace's events, by their own numbers, and after them the initial writes.

    Axioms have one for each location that an event accesses. For views one node stands for them
    all, and no step leads from it: it precedes everything anyway.

    Attributes:
        kind, sort, thread, location, group: as in a trace, or `NONE`. Fences lack the last two.
        initial: for each access, the initial write of its location.
    """

    def __init__(self, trace: Trace, model: Model) -> None:
        self.trace = trace
        self.for_views = not model.axioms
        most = 2 * trace.size + 1
        self.kind, self.sort = buffers.ints(most, WRITE), buffers.ints(most, INITIAL_WRITE)
        self.thread, self.location = buffers.ints(most, NONE), buffers.ints(most, NONE)
        self.initial, self.group = buffers.ints(most, NONE), buffers.ints(most, NONE)
        self._number()

    def _number(self) -> None:
        trace = self.trace
        initials: dict[int, int] = {}
        for event in range(trace.size):
            self.kind[event], self.sort[event] = trace.kind[event], trace.sort[event]
            self.thread[event] = trace.thread[event]
            if trace.kind[event] & ACCESS:
                self.group[event] = trace.group[event] if len(trace.group) else event
                location = NONE if self.for_views else trace.location[event]
                initial = initials.setdefault(location, trace.size + len(initials))
                self.location[event], self.location[initial] = trace.location[event], location
                self.initial[event] = self.initial[initial] = self.group[initial] = initial
        self.size = trace.size + (1 if self.for_views else len(initials))

    def members(self, events: Events, thread: int) -> int:
        """A set as a mask, where `t` is `thread`."""
        return self.identity_on(events, thread).leading_to(-1)

    def identity_on(self, events: Events, thread: int) -> Matrix:
        own, other = events
        pairs = matrix.empty(self.size)
        for node in range(self.size):
            if (own if self.thread[node] == thread else other) >> self.sort[node] & 1:
                pairs.add(node, node)
        return pairs

    def of_source(self, read: int, source: int) -> int:
        """The node of an event, or of `INITIAL`, as the source of `read`."""
        return self.initial[read] if source == INITIAL else source

    def event(self, node: int) -> int:
        """The other way: an event, or `INITIAL`."""
        return node if node < self.trace.size else INITIAL

    def are_rivals(self, write: int, other: int) -> bool:
        """Whether these are two writes to one location."""
        both_write = self.kind[write] & self.kind[other] & WRITE != 0
        return both_write and self.location[write] == self.location[other] and write != other


class PartialExecution:
    """What is known of an execution. Each method returns another that knows more.

    At first a read may have any write to its location as its source, whatever the values are. Under
    views, an uncertain event counts as having happened: it ends its thread and has no end stamp, so
    no path leads on from it unless it is chosen as a source. What it read is only presumed, though,
    until a source is chosen for it.

    Attributes:
        candidates: from each read to the sources that it may still have, if it happened.
        order: pairs of writes that are in `co`, if both happened.
        has_open_events, has_open_sources: whether any such choice is left.
    """

    def __init__(self, trace: Trace, model: Model) -> None:
        nodes = Nodes(trace, model)
        self.nodes = nodes
        self.candidates = matrix.empty(nodes.size)
        self.order = matrix.empty(nodes.size)
        self.fates = buffers.ints(nodes.size, _HAPPENED)
        for event in range(nodes.trace.size):
            if nodes.kind[event] & UNCERTAIN:
                self.fates[event] = _PRESUMED if nodes.for_views else _OPEN
            if nodes.kind[event] & READ:
                self._offer_all_writes(event)
        self._survey()

    def may_happen(self, node: int) -> bool:
        return self.fates[node] != _OMITTED

    def happened(self, node: int) -> bool:
        return self.fates[node] in (_HAPPENED, _PRESUMED)

    def surely_happened(self, node: int) -> bool:
        return self.fates[node] == _HAPPENED

    def has_the_events_of(self, other: "PartialExecution") -> bool:
        node = self.nodes.size
        while node and self.fates[node - 1] == other.fates[node - 1]:
            node -= 1
        return node == 0

    def source(self, read: int) -> int:
        """The only candidate of `read`, or else `NONE`."""
        first = self.candidates.next_in_row(read, 0)
        return first if self.candidates.next_in_row(read, first + 1) == NONE else NONE

    def choosing(self, read: int, source: int) -> "PartialExecution":
        """`source` is a node, or `INITIAL`."""
        candidates = self.candidates.copy()
        candidates.clear_row(read)
        candidates.add(read, self.nodes.of_source(read, source))
        chosen = self.with_candidates(candidates)
        return chosen.settling(read, True) if self.fates[read] == _PRESUMED else chosen

    def matching_values(self) -> "PartialExecution":
        """Only the candidates that fit each read's value and its pin. Unknown memory fits all."""
        candidates = self.candidates.copy()
        for read in range(self.nodes.trace.size):
            write = candidates.next_in_row(read, 0)
            while write != NONE:
                if not self._fits(read, self.nodes.event(write)):
                    candidates.remove(read, write)
                write = candidates.next_in_row(read, write + 1)
        return self.with_candidates(candidates)

    def ordering(self, earlier: int, later: int) -> "PartialExecution":
        """Two writes to one location are in this order."""
        order = self.order.copy()
        order.add(earlier, later)
        return self.with_order(order)

    def settling(self, event: int, happened: bool) -> "PartialExecution":
        """For its whole group."""
        other = self._copy()
        other.fates = buffers.copy(self.fates)
        for member in range(self.nodes.trace.size):
            if self.nodes.group[member] == self.nodes.group[event]:
                other.fates[member] = _HAPPENED if happened else _OMITTED
        return other._survey()

    def with_candidates(self, candidates: Matrix) -> "PartialExecution":
        other = self._copy()
        other.candidates = candidates
        return other._survey()

    def with_order(self, order: Matrix) -> "PartialExecution":
        other = self._copy()
        other.order = order
        return other

    def _copy(self) -> "PartialExecution":
        other = PartialExecution.__new__(PartialExecution)
        other.nodes, other.fates = self.nodes, self.fates
        other.candidates, other.order = self.candidates, self.order
        other.has_open_events, other.has_open_sources = self.has_open_events, self.has_open_sources
        return other

    def _survey(self) -> "PartialExecution":
        self.has_open_events = self.has_open_sources = False
        for event in range(self.nodes.trace.size):
            if self.fates[event] == _OPEN:
                self.has_open_events = True
            is_open = self.fates[event] == _PRESUMED or self.source(event) == NONE
            if self.nodes.kind[event] & READ and is_open:
                self.has_open_sources = True
        return self

    def _offer_all_writes(self, read: int) -> None:
        nodes = self.nodes
        self.candidates.add(read, nodes.initial[read])
        for write in range(nodes.trace.size):
            if nodes.location[write] == nodes.location[read] and nodes.kind[write] & WRITE:
                self.candidates.add(read, write)
        self.candidates.remove(read, read)

    def _fits(self, read: int, source: int) -> bool:
        trace = self.nodes.trace
        if len(trace.pin) and trace.pin[read] != NO_SOURCE and trace.pin[read] != source:
            return False
        location = trace.location[read]
        if source == INITIAL and len(trace.unknown_initial) and trace.unknown_initial[location]:
            return True
        value = trace.initial[location] if source == INITIAL else trace.stored[source]
        return (value == trace.loaded[read]) != (trace.kind[read] & DIFFERS != 0)

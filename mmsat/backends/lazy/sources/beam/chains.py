"""Covers one view with chains, so that a set of placed events is one position in each."""

from mmsat import buffers
from mmsat.backends.lazy.sources.codes import CERTAIN, IDLE, OPTIONAL
from mmsat.budget import Budget
from mmsat.buffers import Bytes, Ints, Stack
from mmsat.errors import UndecidedError
from mmsat.kinds import NONE, WOKEN, WRITE
from mmsat.relations.sparse.graph import Graph
from mmsat.relations.sparse.links import Links
from mmsat.trace.columns import Trace

_OPEN = -2  # in place of a clock: the node is on the stack
_TICK_WORK = 1 << 20
_MAX_POOL = 1 << 26


class Chains:
    """The members of a view in chains, each of which the view's relation puts in order.

    Positions number the members chain by chain, with one more at the end of each chain. There is
    about one chain for each thread under `sc`, two under `tso`, and one for each concurrent
    operation in real time. Optional events come last, in a chain each: nothing waits for them.

    Attributes:
        count: how many chains there are; the first `certain` hold the events that are not optional.
        start: by chain, its first position; one more entry closes the last chain.
        event, chain: by position; the event is NONE at the end of a chain.
        position: by event; NONE unless it is a member.
        needs: `needs[first_need[p] : first_need[p + 1]]` are the positions in other chains that
            must be placed before `p`.
        last_wait: by event, its thread's latest earlier woken wait, or NONE. Empty without waits.
        exact: False if the graph has a cycle, and so one of its edges was left out.
    """

    def __init__(
        self, trace: Trace, links: Links, graph: Graph, thread: int, status: Bytes, budget: Budget
    ) -> None:
        self.viewer = thread
        self.last_wait = _last_waits(trace, links)
        self._cover(_Cover(trace, graph, thread, status, self.last_wait), budget)

    def _cover(self, cover: "_Cover", budget: Budget) -> None:
        cover.visit_all(budget)
        self.exact = cover.exact
        self.certain = cover.count
        self.count = cover.count + cover.optional_count
        self._number(cover, cover.trace.size)
        self._list_needs(cover)

    def _number(self, cover: "_Cover", size: int) -> None:
        positions = cover.met.size + self.count
        self.start = buffers.ints(self.count + 1, 0)
        self.event = buffers.ints(positions, NONE)
        self.chain = buffers.ints(positions, 0)
        self.position = buffers.ints(size, NONE)
        cursor = buffers.ints(self.count, 0)
        for turn in range(cover.met.size):
            cursor[cover.chain_at(turn)] += 1
        for chain in range(self.count):
            self.start[chain + 1] = self.start[chain] + cursor[chain] + 1
            cursor[chain] = self.start[chain]
            self.chain[self.start[chain + 1] - 1] = chain
        for turn in range(cover.met.size):
            chain = cover.chain_at(turn)
            self.event[cursor[chain]] = cover.met.items[turn]
            self.position[cover.met.items[turn]] = cursor[chain]
            self.chain[cursor[chain]] = chain
            cursor[chain] += 1

    def _list_needs(self, cover: "_Cover") -> None:
        self.first_need = buffers.ints(len(self.event) + 1, 0)
        self.needs = buffers.ints(cover.needs.size, 0)
        for turn in range(cover.met.size):
            count = cover.first_need[turn + 1] - cover.first_need[turn]
            self.first_need[self.position[cover.met.items[turn]] + 1] = count
        for position in range(len(self.event)):
            self.first_need[position + 1] += self.first_need[position]
        for turn in range(cover.met.size):
            shift = self.first_need[self.position[cover.met.items[turn]]] - cover.first_need[turn]
            for index in range(cover.first_need[turn], cover.first_need[turn + 1]):
                self.needs[index + shift] = self.position[cover.met.items[cover.needs.items[index]]]


def _last_waits(trace: Trace, links: Links) -> Ints:
    last_wait = buffers.ints(trace.size if trace.kinds & WOKEN else 0, NONE)
    for event in range(len(last_wait)):
        previous = links.previous[event]
        if previous != NONE:
            last_wait[event] = previous if trace.kind[previous] & WOKEN else last_wait[previous]
    return last_wait


class _Cover:
    """Meets the members in an order that the graph allows, and appends each to a chain.

    A member's turn is its index in `met`. A node's clock holds, for each chain, the turn of the
    latest member with a path to it. Clocks are rows of one pool, reused after their last edge.
    """

    def __init__(
        self, trace: Trace, graph: Graph, thread: int, status: Bytes, last_wait: Ints
    ) -> None:
        self.trace = trace
        self.graph = graph
        self.thread = thread
        self.status = status
        self.last_wait = last_wait
        self.exact = True
        self.count = self.optional_count = self.work = 0
        self.met = Stack(trace.size)
        self.chains = buffers.ints(trace.size, 0)  # by turn; optional events count down from -1
        self.first_need = buffers.ints(trace.size + 1, 0)
        self.needs = Stack(trace.size)
        self.tails = Stack(0)  # by chain, a copy of its last member's clock
        self.unmet = buffers.ints(trace.thread_count, 0)
        self.clock = buffers.ints(graph.size, NONE)
        self.uses = buffers.ints(graph.size, 0)
        self.stack = Stack(0)
        self.spare = Stack(0)
        self.clock_count = 0
        self.width = 8
        self.pool = buffers.ints(16 * self.width, 0)

    def chain_at(self, turn: int) -> int:
        chain = self.chains[turn]
        return chain if chain >= 0 else self.count - 1 - chain

    def visit_all(self, budget: Budget) -> None:
        for node in range(self.graph.size):
            if self._exists(node):
                for index in range(self._degree(node)):
                    earlier = self._predecessor(node, index)
                    if earlier != NONE:
                        self.uses[earlier] += 1
                if node < self.trace.size and self.status[node] == CERTAIN:
                    self.unmet[self.trace.thread[node]] += 1
        for event in range(self.trace.size):
            if self.clock[event] == NONE and self._exists(event):
                self._visit(event, budget)

    def _exists(self, node: int) -> bool:
        return node >= self.trace.size or self.status[node] != IDLE

    def _degree(self, node: int) -> int:
        after_wait = node < len(self.last_wait) and self.last_wait[node] != NONE
        return self.graph.start[node + 1] - self.graph.start[node] + after_wait

    def _predecessor(self, node: int, index: int) -> int:
        """NONE where the edge is not in this view."""
        edge = self.graph.start[node] + index
        if edge == self.graph.start[node + 1]:
            return self.last_wait[node]
        earlier = self.graph.before[edge]
        if earlier < 0:
            if self.trace.thread[self.graph.event_at(node)] != self.thread:
                return NONE
            earlier = ~earlier
        if earlier < self.trace.size and self.status[earlier] != CERTAIN:
            return NONE  # only a final value comes after it, and the machine sees to that
        return earlier if self._exists(earlier) else NONE

    def _visit(self, root: int, budget: Budget) -> None:
        """Depth first, with a node and the index of its next edge on the stack."""
        node = root
        index = 0
        while True:
            self.clock[node] = _OPEN
            if index < self._degree(node):
                earlier = self._predecessor(node, index)
                index += 1
                if earlier != NONE and self.clock[earlier] == NONE:
                    self.stack.push(node)
                    self.stack.push(index)
                    node = earlier
                    index = 0
                continue
            self._finish(node)
            if self.work > _TICK_WORK:
                self.work = 0
                budget.tick()
            if not self.stack.size:
                return
            index = self.stack.pop()
            node = self.stack.pop()

    def _finish(self, node: int) -> None:
        clock = self._new_clock()
        for index in range(self._degree(node)):
            earlier = self._predecessor(node, index)
            if earlier == NONE:
                continue
            if self.clock[earlier] == _OPEN:
                self.exact = False
                continue
            self._join(clock, self.clock[earlier])
            self.uses[earlier] -= 1
            if not self.uses[earlier]:
                self.spare.push(self.clock[earlier])
        if node < self.trace.size:
            self._append(node, clock)
        self.clock[node] = clock
        if not self.uses[node]:
            self.spare.push(clock)

    def _append(self, event: int, clock: int) -> None:
        turn = self.met.push(event)
        if self.status[event] == OPTIONAL:
            self.optional_count += 1
            self.chains[turn] = -self.optional_count
            self._note_needs(turn, clock, NONE)
            return
        chain = self._best_chain(event, clock)
        tail = self.tails.items[chain]
        self.chains[turn] = chain
        self.unmet[self.trace.thread[event]] -= 1
        self._note_needs(turn, clock, tail)
        self.pool[clock * self.width + chain] = turn
        self._join(tail, clock)

    def _note_needs(self, turn: int, clock: int, known: int) -> None:
        for chain in range(self.count):
            latest = self.pool[clock * self.width + chain]
            if latest > (NONE if known == NONE else self.pool[known * self.width + chain]):
                self.needs.push(latest)
        self.first_need[turn + 1] = self.needs.size

    def _best_chain(self, event: int, clock: int) -> int:
        """Keeping threads apart, and then writes from reads, leaves the fewest chains."""
        trace = self.trace
        best = NONE
        best_fit = 0
        for chain in range(self.count):
            turn = self.pool[self.tails.items[chain] * self.width + chain]
            if self.pool[clock * self.width + chain] != turn:
                continue
            last = self.met.items[turn]
            if trace.thread[last] == trace.thread[event]:
                fit = 2 if (trace.kind[last] ^ trace.kind[event]) & WRITE else 3
            else:
                fit = 0 if self.unmet[trace.thread[last]] else 1
            if fit > best_fit:
                best = chain
                best_fit = fit
        return best if best != NONE else self._new_chain()

    def _new_chain(self) -> int:
        if self.count > max(4 * self.trace.thread_count, _MAX_POOL // 4 // self.graph.size):
            raise UndecidedError("the relation leaves too many events unordered")
        if self.count == self.width:
            self._resize(len(self.pool) // self.width, 2 * self.width)
        self.count += 1
        return self.tails.push(self._new_clock())

    def _new_clock(self) -> int:
        if self.spare.size:
            clock = self.spare.pop()
        else:
            if self.clock_count * self.width == len(self.pool):
                self._resize(2 * self.clock_count, self.width)
            clock = self.clock_count
            self.clock_count += 1
        for chain in range(self.width):
            self.pool[clock * self.width + chain] = NONE
        self.work += self.width
        return clock

    def _join(self, clock: int, other: int) -> None:
        for chain in range(self.count):
            at = clock * self.width + chain
            self.pool[at] = max(self.pool[at], self.pool[other * self.width + chain])

    def _resize(self, clocks: int, width: int) -> None:
        if clocks * width > _MAX_POOL:
            raise UndecidedError("the relation leaves too many events unordered")
        pool = buffers.ints(clocks * width, NONE)
        for clock in range(self.clock_count):
            for chain in range(self.count):
                pool[clock * width + chain] = self.pool[clock * self.width + chain]
        self.pool = pool
        self.width = width

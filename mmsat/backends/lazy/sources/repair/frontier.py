"""Takes the nodes in the order of a hint, and mends the order before it takes the next."""

from mmsat import buffers
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.sources.repair.learning import Learner
from mmsat.backends.lazy.sources.repair.mending import Mender
from mmsat.backends.lazy.sources.repair.moves import Moves
from mmsat.backends.lazy.sources.repair.precedence import Precedence
from mmsat.backends.lazy.sources.repair.slots import Slots
from mmsat.backends.lazy.sources.repair.timeline import Timeline
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.kinds import ACCESS, DIFFERS, INITIAL, NONE, READ, WRITE
from mmsat.relations.sparse.links import Links

REACH = 24  # nodes for each thread, or more among many relays: how far back a search starts
MOST_THREADS = 32  # more are seldom running at once
FIRST_WORK = 400  # for each node in reach
_LOOK_AHEAD = 2  # after more failures than this, a read may have come before its source
_OFTEN, _SELDOM = 3, 40  # so many such reads, less than so many reaches apart, call for a lead
_CYCLE = 5  # after so many searches that ran out of work, a narrow one has another try
_TURN_WORK = 1 << 18


class Frontier:
    """The first `checked` nodes of the sequence are right, and the first `admitted` have a place.

    Attributes:
        stage: how many searches have failed at this node.
        radius: how many nodes back the next may move.
        lead: how many nodes are admitted ahead, once `early` reads show a log in order of issue.
    """

    def __init__(
        self, candidates: Candidates, links: Links, precedence: Precedence, budget: Budget
    ) -> None:
        self.precedence = precedence
        self.sequence = self.precedence.sequence
        self.timeline = Timeline(self.precedence.size)
        self.slots = Slots(candidates, links, self.timeline, self.precedence.node)
        self.trace = self.slots.trace
        self.learner = Learner()
        self.mender = Mender(Moves(precedence, self.slots, self.learner), budget)
        spread = max(self.sequence.size / (2.0 * self.precedence.leaders + 1), 1.0)
        self.reach = int(REACH * min(self.trace.thread_count, MOST_THREADS) * spread)
        self.radius = self.reach
        self.checked = self.admitted = self.stage = self.lead = self.early = 0

    def advance(self) -> bool:
        """Go on for a while, or to a search that fails. True once all is right."""
        enough = self.work() + _TURN_WORK
        while self.work() < enough:
            if self.slots.first_wrong(self.precedence.rank) != NONE and not self._search():
                return False
            if self.checked > self.sequence.size:
                return True
            self._admit_up_to(self.checked + 1 + self.lead)
            self._check_next()
        return False

    def work(self) -> int:
        return self.mender.work()

    def done(self) -> float:
        return self.checked / (self.sequence.size + 1.0)

    def wrong(self) -> list[int]:
        """The accesses that the last search failed to mend."""
        self.slots.first_wrong(self.precedence.rank)
        slots = buffers.to_list(self.slots.doubts.used())
        return sorted([slot for slot in slots if slot < self.trace.size])

    def order(self) -> Ints:
        events = buffers.ints(self.trace.size, 0)
        count, node = 0, self.timeline.later[self.timeline.start]
        while node != self.timeline.end:
            slot = self.slots.first_of(node)
            while slot != NONE:
                events[count] = slot
                count, slot = count + 1, self.slots.beside(slot)
            node = self.timeline.later[node]
        return events

    def _search(self) -> bool:
        """A narrow search is quick, and keeps near the hint. Only a refuted one widens fast."""
        work = int(FIRST_WORK * self.reach * 1.5 ** min(self.stage, 40))
        if self.mender.mend(self._node_back(self.checked - self.radius), work):
            self.early += self.stage > _LOOK_AHEAD
            if self.early >= _OFTEN and self.early * _SELDOM * self.reach > self.checked:
                self.lead = self.reach // 2
            self.stage, self.radius = 0, self.reach
            return True
        self.stage += 1
        is_refuted = self.learner.refuted
        if not is_refuted and self.stage % _CYCLE == 0:
            self.radius = self.reach
        self.radius += self.radius if is_refuted else self.radius // 3
        self.radius = min(self.radius, self.sequence.size + 1)
        may_be_early = self.stage > _LOOK_AHEAD and (is_refuted or not self.lead)
        if may_be_early or self.radius > self.sequence.size:
            self._admit_up_to(self.checked + self.lead + max(self.radius // 8, self.stage))
        return False

    def _node_back(self, rank: int) -> int:
        return self.sequence.items[rank] if rank >= 0 else self.timeline.start

    def _check_next(self) -> int:
        slots = self.slots
        if self.checked == self.sequence.size:
            for end in range(slots.size, len(slots.node)):
                slots.check(end)
        else:
            slot = slots.first_of(self.sequence.items[self.checked])
            while slot != NONE:
                if self.trace.kind[slot] & READ or slots.reserved[slot]:
                    slots.check(slot)
                slot = slots.beside(slot)
        self.checked += 1
        return 0

    def _admit_up_to(self, count: int) -> int:
        while self.admitted < min(count, self.sequence.size):
            self._admit(self.sequence.items[self.admitted])
            self.admitted += 1
            self.learner.work += 8
        return 0

    def _admit(self, node: int) -> int:
        """What changes no memory goes as early as it can, which leaves the most room after it."""
        slots, timeline = self.slots, self.timeline
        if node >= slots.size or not self.trace.kind[node] & ACCESS:
            timeline.insert(node, self._latest_predecessor(node))
            return 0
        if self._only_looks(node) and self._place_early(node):
            return 0
        timeline.insert(node, timeline.earlier[timeline.end])
        slot = node
        while slot != NONE:
            slots.admit(slot, slots.earlier[slots.size + self.trace.location[slot]])
            slot = slots.beside(slot)
        return 0

    def _only_looks(self, node: int) -> bool:
        trace, partner = self.trace, self.slots.partner[node]
        if not trace.kind[node] & READ or self.slots.beside(node) != NONE:
            return False
        if trace.kind[node] & WRITE:
            return trace.loaded[node] == trace.stored[node] and not trace.kind[node] & DIFFERS
        return self.slots.reserved[partner] != node + 1

    def _latest_predecessor(self, node: int) -> int:
        before, latest = self.precedence.before, self._node_back(self.admitted - self.reach)
        for edge in range(before.start[node], before.start[node + 1]):
            latest = self._later(latest, before.items[edge])
        return latest

    def _later(self, node: int, other: int) -> int:
        return other if self.timeline.label[other] > self.timeline.label[node] else node

    def _place_early(self, read: int) -> bool:
        """At the first place that gives it its value, if there is one."""
        slots = self.slots
        end, previous = slots.size + self.trace.location[read], slots.links.previous_here[read]
        own, place = slots.buffered(read), self._latest_predecessor(read)
        if previous != NONE and (previous != own or self.trace.kind[read] & WRITE):
            place = self._later(place, slots.node[previous])
        source, write = end, slots.last_write[end]
        while True:
            if slots.serves(write, read):
                source = write
            if write == own or slots.time(write) <= self.timeline.label[place]:
                break
            write = slots.last_write[write]
            self.learner.work += 1
        if source == end:
            return False
        if source != INITIAL and (source != own or self.trace.kind[read] & WRITE):
            place = self._later(place, slots.node[source])
        self.timeline.insert(read, place)
        near = previous if slots.time(previous) > slots.time(source) else source
        slots.admit(read, near if near != INITIAL else slots.earlier[end])
        return True

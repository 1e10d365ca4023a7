"""One local search: turns each wrong slot into a clause, until none is wrong."""

from mmsat import buffers
from mmsat.backends.lazy.sources.codes import CYCLE, HOLDS, NEVER, UNSET
from mmsat.backends.lazy.sources.repair.moves import Moves
from mmsat.budget import Budget
from mmsat.buffers import Stack
from mmsat.kinds import INITIAL, NONE

_TICK_WORK = 1 << 20
_FIRST_DEPTH = 8  # decisions
_SKIP = 64  # of 256: the chance of passing over the nearest source
_JITTER = 40  # 256 over the most that noise multiplies a cost by


class Mender:
    """A literal says that one access comes before another, or that a read has a certain source.

    Each move may make other slots wrong, and after a bad one that spreads faster than it is
    mended. So a search that goes deep restarts, with some noise in its choices.

    Attributes:
        offer: by read, where its sources start in `offers`, or 0.
        offers: for each read in `offered`: how many it has, and pairs of a write and a literal.
    """

    def __init__(self, moves: Moves, budget: Budget) -> None:
        self.budget = budget
        self.ticked = 0
        self.moves = moves
        self.slots = self.moves.slots
        self.learner = self.moves.learner
        self.seed = 1
        self.offer = buffers.ints(len(self.slots.node), 0)
        self.offers, self.offered, self.later_writes = Stack(0), Stack(0), Stack(0)

    def mend(self, anchor: int, work: int) -> bool:
        """Move nothing up to `anchor`. After so much work, undo all moves and give up."""
        moves, learner = self.moves, self.learner
        moves.reset(anchor)
        work += self.work()
        while self.offered.size:
            self.offer[self.offered.pop()] = 0
        self.offers.size = 1
        self.restarts = 0
        while not learner.refuted and self.work() < work:
            learner.work += 8
            if self.work() > self.ticked + _TICK_WORK:
                self.ticked = self.work()
                self.budget.tick()
            if learner.decisions > _FIRST_DEPTH + self.restarts:
                learner.undo_to(0)
                self.restarts += 1
            moves.retract(learner.head)
            if learner.head == learner.trail.size:
                slot = self.slots.first_wrong(moves.precedence.rank)
                if slot == NONE:
                    return True
                self._object_to(slot)
            elif moves.enforce(learner.trail.items[learner.head]):
                learner.propagate()
            else:
                learner.add_draft(NONE)
        moves.retract(0)
        return False

    def work(self) -> int:
        return self.learner.work + self.slots.work

    def _noise(self) -> int:
        """Below 256 once the search has restarted; until then, 256."""
        self.seed = self.seed * 1103515245 + 12345 & 0x7FFFFFFF
        return self.seed >> 23 if self.restarts else 256

    def _object_to(self, slot: int) -> int:
        slots = self.slots
        if slots.misreads(slot):
            return self._object_to_value(slot)
        if slots.reread(slot) != NONE:
            first = slots.reread(slot)
            return self._keep_out(slots.sees(first), slot, first)
        return self._keep_out(slots.intruder(slot), slots.reserved[slot] - 1, slot)

    def _keep_out(self, write: int, read: int, last: int) -> int:
        """The write may not come between what `read` sees and `last`."""
        moves, own = self.moves, self.slots.buffered(read)
        hidden = moves.order(write, own) if own != NONE else NEVER
        return self._require(moves.order(write, read), moves.order(last, write), hidden)

    def _object_to_value(self, read: int) -> int:
        moves, slots, draft = self.moves, self.slots, self.learner.draft
        if not self.offer[read]:
            self._make_offer(read)
        choice, at, skips = NONE, self.offer[read], False
        for index in range(at + 1, at + 1 + 2 * self.offers.items[at], 2):
            source, literal = self.offers.items[index], self.offers.items[index + 1]
            value = self.learner.value.items[literal]
            if value == HOLDS:
                seen, own = slots.sees(read), slots.buffered(read)
                if source != own and slots.is_after(source, read):
                    return self._require(literal ^ 1, moves.order(source, read), NEVER)
                passed = moves.order(read, seen) if seen != own else NEVER
                return self._require(literal ^ 1, moves.order(seen, source), passed)
            if value == UNSET and (choice == NONE or skips):
                skips = self._noise() < _SKIP
                choice = literal
        for index in range(self.offers.items[at]):
            draft.push(self.offers.items[at + 2 + 2 * index])
        return self.learner.add_draft(choice)

    def _make_offer(self, read: int) -> int:
        """The writes that it could come to see, by how many others lie between."""
        slots = self.slots
        floor = self.moves.timeline.label[self.moves.anchor]
        self.offered.push(read)
        self.offer[read] = self.offers.push(0)
        earlier, write = slots.last_write[read], slots.last_write[slots.size + slots.location(read)]
        while write != earlier:
            self.later_writes.push(write)
            write = slots.last_write[write]
        is_left = True
        while is_left or self.later_writes.size:
            if is_left:
                self._offer(read, earlier)
                is_left = slots.time(earlier) > floor
                earlier = slots.last_write[earlier] if is_left else earlier
            if self.later_writes.size:
                self._offer(read, self.later_writes.pop())
        return 0

    def _offer(self, read: int, write: int) -> int:
        """Few models let a thread read its own future, or past its own latest write."""
        slots = self.slots
        self.learner.work += 1
        if not slots.serves(write, read):
            return 0
        trace = slots.trace
        is_other = read < slots.size and write != slots.links.own_write[read]
        if is_other and (write == INITIAL or trace.thread[write] == trace.thread[read]):
            return 0
        self.offers.items[self.offer[read]] += 1
        self.offers.push(write)
        return self.offers.push(self.moves.new_literal(NONE, NONE))

    def _require(self, first: int, second: int, third: int) -> int:
        """One of the three, and for now the order that moves the fewest accesses."""
        learner = self.learner
        choice, least = NONE, 0
        for index in range(3):
            literal = first if index == 0 else second if index == 1 else third
            if learner.value.items[literal] == UNSET:
                cost = self.moves.cost(literal)
                if cost == CYCLE:
                    return learner.add_draft(NONE)
                cost += (cost * self._noise() + self._noise()) // _JITTER
                if choice == NONE or cost < least:
                    choice, least = literal, cost
        learner.draft.push(first)
        learner.draft.push(second)
        learner.draft.push(third)
        return learner.add_draft(choice)

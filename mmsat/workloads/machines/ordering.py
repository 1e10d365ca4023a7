"""Applies a processor's rules: says what a pending operation still has to wait for."""

from mmsat import buffers
from mmsat.kinds import FENCE, NONE, WRITE, Dependency, Mark
from mmsat.sorts import NUMBERS, SORTS, Sort
from mmsat.workloads.history import History
from mmsat.workloads.machines import processors
from mmsat.workloads.machines.processors import Processor, Rule

ADDR, DATA, CTRL, RMW = Dependency
ATOMICS = processors.ATOMICS
_REFETCH = NUMBERS[Sort(FENCE, Mark.INSTRUCTION)]


class Ordering:
    """Events take effect in an order that keeps the rules. With one memory, that order is the
    global memory order of RVWMO, or one that includes Arm's ordered-before.

    Attributes:
        previous: by event, the one before it in its thread.
        pending: by event, whether it is yet to take effect.
        forwards: a read may take the value of its thread's pending write.
    """

    def __init__(self, processor: Processor, history: History) -> None:
        self.history = history
        self.previous = buffers.ints(history.capacity, 0)
        self.pending = buffers.octets(history.capacity)
        rules = processor.rules
        self.forwards = processor.multi_copy_atomic
        self.overwrite = Rule.OVERWRITE in rules
        self.reread = Rule.REREAD in rules
        self.own_atomic = Rule.OWN_ATOMIC in rules
        self.pair = Rule.PAIR in rules
        self.address = Rule.ADDRESS in rules
        self.data = Rule.DATA in rules
        self.control = Rule.CONTROL in rules
        self.forwarding = Rule.FORWARDING in rules
        self.after_address = Rule.AFTER_ADDRESS in rules
        self.refetch = Rule.REFETCH in rules
        self.partial = Rule.PARTIAL_FORWARDING in rules
        self.awaited = buffers.longs(len(SORTS))
        self.fenced = buffers.octets(len(SORTS) * (FENCE + 1))  # by sort, and a later event's kind
        self._tabulate(processor)

    def _tabulate(self, processor: Processor) -> None:
        for sort, awaited in enumerate(processor.awaited()):
            self.awaited[sort] = awaited
            for kind in range(FENCE if Rule.FENCE in processor.rules else 0):
                self.fenced[sort * (FENCE + 1) + kind] = processors.fenced(SORTS[sort], kind)

    def blocker(self, event: int, oldest: int) -> int:
        """A pending event that must go first, or `NONE`. None is older than `oldest`."""
        blocker = self._by_dependency(event, oldest)
        if blocker == NONE:
            blocker = self._by_sort(event, oldest)
        if blocker == NONE and self.history.form[event] != FENCE:
            blocker = self._by_location(event, oldest)
        return blocker

    def forwarded(self, read: int, oldest: int, mask: int) -> int:
        """Give a read each byte in `mask` whose latest earlier write in its thread is pending.

        Returns the bits that are left for memory to give.
        """
        history, earlier = self.history, self.previous[read]
        left = unwritten = mask
        while earlier >= oldest and unwritten:
            shared = history.overlap(earlier, read) if history.form[earlier] & WRITE else 0
            if self.pending[earlier] and not self.partial and shared != history.mask(read):
                shared = 0
            if self.pending[earlier]:
                history.loaded[read] = history.over(
                    history.loaded[read], earlier, shared & unwritten
                )
                left &= ~(shared & unwritten)
            unwritten &= ~shared
            earlier = self.previous[earlier]
        return left

    def _by_dependency(self, event: int, oldest: int) -> int:
        blocker = self._operand(event, self.address, self.data, False)
        writes = self.history.form[event] & WRITE != 0
        refetched = False
        earlier = event
        while earlier >= oldest and blocker == NONE:
            refetched |= self.refetch and self.history.sort[earlier] == _REFETCH
            addresses = refetched or (writes and self.after_address and earlier != event)
            blocker = self._operand(
                earlier, addresses, False, refetched or (writes and self.control)
            )
            earlier = self.previous[earlier]
        return blocker

    def _by_sort(self, event: int, oldest: int) -> int:
        history = self.history
        awaited, fenced = self.awaited[history.sort[event]], 0
        earlier = self.previous[event]
        while earlier >= oldest:
            sort = history.sort[earlier]
            if self.pending[earlier] and (awaited >> sort & 1 or history.form[earlier] & fenced):
                return earlier
            fenced |= self.fenced[sort * (FENCE + 1) + history.form[event]]
            earlier = self.previous[earlier]
        return NONE

    def _by_location(self, event: int, oldest: int) -> int:
        history, earlier = self.history, self.previous[event]
        unwritten, blocker = history.mask(event), NONE
        while earlier >= oldest and unwritten and blocker == NONE:
            kind = history.form[earlier]
            if kind != FENCE and history.overlap(earlier, event) & unwritten:
                if history.form[event] & WRITE:
                    paired = earlier == history.dependency(event, RMW)
                    if self.pending[earlier] and (self.pair if paired else self.overwrite):
                        blocker = earlier
                elif kind & WRITE:
                    blocker = self._before_reading(event, earlier)
                    unwritten &= ~history.mask(earlier)
                elif self.pending[earlier] and self.reread:
                    blocker = earlier
            earlier = self.previous[earlier]
        return blocker

    def _before_reading(self, read: int, write: int) -> int:
        """What a read waits for, given its thread's last write there. Only memory reserves."""
        if not self.pending[write]:
            return NONE
        if not self.forwards or ATOMICS >> self.history.sort[read] & 1:
            return write
        if self.own_atomic and ATOMICS >> self.history.sort[write] & 1:
            return write
        return self._operand(write, self.forwarding, self.forwarding, False)

    def _operand(self, event: int, address: bool, data: bool, control: bool) -> int:
        """A pending read that the event depends on in one of these ways, or `NONE`."""
        if address and self._awaits(event, ADDR):
            return self.history.dependency(event, ADDR)
        if data and self._awaits(event, DATA):
            return self.history.dependency(event, DATA)
        if control and self._awaits(event, CTRL):
            return self.history.dependency(event, CTRL)
        return NONE

    def _awaits(self, event: int, dependency: int) -> bool:
        read = self.history.dependency(event, dependency)
        return read != NONE and self.pending[read] != 0

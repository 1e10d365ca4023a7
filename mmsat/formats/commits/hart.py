"""Follows syntactic dependencies through one hart's registers, and states them in a draft."""

from mmsat import buffers
from mmsat.formats.commits.effects import REGISTER_COUNT
from mmsat.formats.draft import Draft
from mmsat.kinds import FENCE, NONE, Dependency, Mark

CTRL, DATA, RELAY = Dependency.CTRL, Dependency.DATA, Mark.RELAY
_MOST = 4


class Hart:
    """A register depends on a few events. Past `_MOST` a relay stands for them, so that a sum of
    many loads costs each later use one dependency, and a log's dependencies stay linear in it.

    Attributes:
        counts, events: register `r` depends on the first `counts[r]` of `events[r * _MOST :]`,
            which ascend.
        branched: the events that branches since the latest access or fence were the first to use.
        controlling: by event, for all harts, whether any branch has used it. Later events depend
            on it from then on, so another branch adds nothing.
        reserved_size, reserved_address, reserved: the latest `lr`, and its event unless it is
            ignored. The size is 0 after an `sc`, and `NONE` while the log has shown neither.
    """

    def __init__(self, draft: Draft, thread: int, controlling: buffers.Stack) -> None:
        self.draft = draft
        self.thread = thread
        self.counts = buffers.ints(REGISTER_COUNT, 0)
        self.events = buffers.ints(REGISTER_COUNT * _MOST, 0)
        self.merged = buffers.ints(2 * _MOST, 0)
        self.branched = buffers.Stack(0)
        self.controlling = controlling
        self.reserved_size = self.reserved = NONE
        self.reserved_address = 0

    def assign(self, register: int, event: int) -> int:
        """The register now depends on `event` alone, or on nothing for `NONE`. x0 never does."""
        self.counts[register] = register != 0 and event != NONE
        self.events[register * _MOST] = event
        return 0

    def unite(self, destination: int, first: int, second: int) -> int:
        count = self._merge(first, second)
        if count > _MOST:
            relay = self.draft.add(FENCE, self.thread, NONE, 0, 0)
            self.draft.set_mark(relay, RELAY)
            for index in range(count):
                self.draft.add_dependency(DATA, self.merged[index], relay)
            return self.assign(destination, relay)
        for index in range(count):
            self.events[destination * _MOST + index] = self.merged[index]
        self.counts[destination] = count
        return 0

    def branch(self, register: int) -> int:
        for index in range(self.counts[register]):
            event = self.events[register * _MOST + index]
            while self.controlling.size <= event:
                self.controlling.push(False)
            if not self.controlling.items[event]:
                self.controlling.items[event] = True
                self.branched.push(event)
        return 0

    def depend(self, dependency: int, register: int, event: int) -> int:
        for index in range(self.counts[register]):
            self.draft.add_dependency(dependency, self.events[register * _MOST + index], event)
        return 0

    def follow_branches(self, event: int) -> int:
        for index in range(self.branched.size):
            self.draft.add_dependency(CTRL, self.branched.items[index], event)
        self.branched.size = 0
        return 0

    def _merge(self, first: int, second: int) -> int:
        """Put the events of both registers in `merged`, and count them."""
        left, right, count = first * _MOST, second * _MOST, 0
        left_end, right_end = left + self.counts[first], right + self.counts[second]
        while left < left_end or right < right_end:
            if right == right_end or (left < left_end and self.events[left] <= self.events[right]):
                event = self.events[left]
                left += 1
            else:
                event = self.events[right]
                right += 1
            if not count or self.merged[count - 1] != event:
                self.merged[count] = event
                count += 1
        return count

"""Checks a cycle edge by edge, and gathers what the edges assume."""

from collections.abc import Hashable

from mmsat.evidence import TRUE, Cycle, Reason
from mmsat.kinds import ACCESS, INITIAL, READ, SORT, WRITE
from mmsat.model.relations import Step
from mmsat.model.syntax import Model, View
from mmsat.verify import matching, waking
from mmsat.verify.choices import Choices
from mmsat.verify.flaw import FlawError
from mmsat.verify.letters import Assumptions
from mmsat.verify.matching import ENDED, LATER, OWN, PO, PO_LOC, RF, SI, SUPERSEDED

_RULE, _INITIAL, _SOURCE, _ASSUMED = Reason.RULE, Reason.INITIAL, Reason.SOURCE, Reason.ASSUMED
_OVERWRITTEN, _OLDER, _UNFORWARDED = Reason.OVERWRITTEN, Reason.OLDER, Reason.UNFORWARDED
_FINAL, _AGREEING, _RESERVED = Reason.FINAL, Reason.AGREEING, Reason.RESERVED
_SUPERSEDED = Step.SUPERSEDED


def order_of_writes(model: Model, view: View) -> Hashable:
    """Names the order of each location's writes in `view`. Views that agree have one in common."""
    return "agreed" if model.agreeing else view


class CycleCheck:
    """Each edge puts one member of the view before another, if all that is `assumed` holds.

    No order has a cycle, so not all of it does. Where a group takes one place, an edge may start in
    the group that the last one ended in.

    Attributes:
        last_readers: by thread, location and source, the last read that is assumed to have it.
    """

    def __init__(self, choices: Choices, model: Model, cycle: Cycle) -> None:
        self.choices = choices
        self.trace = self.choices.trace
        self.model = model
        self.view, self.edges, self.sources, self.orders = cycle
        self.family, self.thread = self.view
        self.own, self.other = self.family.members
        self.assumed: list[int] = []
        self.last_readers: dict[tuple[int, int, int], int] = {}

    def state(self) -> None:
        """Add the cycle's clause, or raise `FlawError`."""
        exists = 0 <= self.thread < self.trace.thread_count
        has_thread = exists if self.family.per_thread else self.thread == -1
        if self.family not in self.model.families or not has_thread:
            raise FlawError("it has a cycle in a view that the model does not have")
        for read, source in self.sources.items():
            if self.choices.has_source(read):
                self.assumed.append(self.choices.sources(read).get(source, -TRUE))
            elif self._updates(self.choices.event(read, WRITE), source):
                pass
            elif self._held_behind(read, False) != source:
                raise FlawError("it has a write that no reservation holds where it says")
        for earlier, later in self.orders:
            if not self._writes_beside(
                self.choices.event(earlier, WRITE), self.choices.event(later, WRITE)
            ):
                raise FlawError("it orders two writes to different locations")
            self._assume_order(earlier, later)
        self._check_members()
        if _SUPERSEDED in self.model.steps:
            for read in sorted(self.sources):
                place = self.trace.thread[read], self.trace.location[read], self.sources[read]
                self.last_readers[place] = read
        for reason, events in self.edges:
            if not self._holds(reason, events):
                lines = [self.trace.line[event] for event in events if event != INITIAL]
                raise FlawError(f"the edge '{reason}' on the lines {lines[:20]} does not hold")
        self.choices.forbid(self.assumed)

    def _check_members(self) -> None:
        """Every event exists, and the edges lead from member to member and back to the start."""
        if not self.edges or min([len(events) for _, events in self.edges]) < 2:
            raise FlawError("it has an empty cycle or edge")
        for _, events in self.edges:
            for event in events:
                if event != INITIAL:
                    self.assumed.append(self.choices.happened(self.choices.event(event, SORT)))
        _, events = self.edges[len(self.edges) - 1]
        locations, places = set(), set()
        goes_back = has_rule = False
        for reason, following in self.edges:
            at, start, events = events[len(events) - 1], following[0], following
            if self._place(at) != self._place(start):
                raise FlawError("a cycle breaks off, or does not close")
            if at != INITIAL and not self._is_member(at):
                raise FlawError("a cycle leaves its view")
            if at != INITIAL and self.family.per_location:
                locations.add(self.trace.location[at])
            places.add(self._place(at))
            goes_back |= start < at
            has_rule |= reason is _RULE
        if len(locations) > 1:
            raise FlawError("a cycle leaves its location")
        # A group's events are in program order, and no rule may relate two of them.
        if len(places) == 1 and goes_back and not has_rule:
            raise FlawError("a cycle only goes back within a group")

    def _place(self, event: int) -> int:
        return self.choices.group_of(event) if event != INITIAL and self.family.is_of_all else event

    def _holds(self, reason: Reason, events: tuple[int, ...]) -> bool:
        first, last = events[0], events[len(events) - 1]
        if reason is _RULE:
            return self.follows_a_rule(events)
        if self.family.bare:
            if self.family.visibility is None:
                return False
            if reason is _OLDER:
                return self._is_visible(events[: len(events) - 1], last)
            reader = last if reason is _SOURCE else first
            # Only a pinned write has a place after its source here.
            is_pinned = reader != INITIAL and not self.trace.kind[reader] & READ
            if reason not in (_INITIAL, _ASSUMED, _FINAL) and not is_pinned:
                return False
        if reason is _INITIAL:
            return first == INITIAL and last != INITIAL
        if reason is _RESERVED:
            # An update can't directly follow two writes, so anything holds.
            is_update = first in self.sources and self.trace.kind[first] & WRITE != 0
            return is_update and self._held_behind(first, True) not in (None, self.sources[first])
        if reason is _ASSUMED or reason is _AGREEING:
            return self._assume_order(first, last)
        if reason is _SOURCE:
            return self.sources.get(last) == first and not self._may_be_forwarded(first, last)
        if reason is _UNFORWARDED:
            # Had the read come first, it would have returned that write.
            is_stale = self.sources.get(last, first) != first and self.trace.kind[last] & READ != 0
            return is_stale and self.family.forwarding and self._is_own_write(first, last)
        if reason is _OVERWRITTEN:
            return self._is_overwritten(first, events[1], last)
        if reason is _OLDER:
            # The write precedes the read, and can't come between that and its source.
            read = events[1]
            is_rival = self.sources.get(read) == last != first and self._writes_beside(first, read)
            return is_rival and self._is_member(read) and self._assume_order(first, read)
        if reason is _FINAL:
            return first != last and self._assume_last(first, last)
        needs = waking.premises(self.choices, self.model, self.view, reason, events)
        self.assumed += needs or ()
        return needs is not None

    def _is_visible(self, path: tuple[int, ...], source: int) -> bool:
        """Whether it leads from a write to a read that must have seen that, and has this source."""
        write, read = path[0], path[len(path) - 1]
        if not self._writes_beside(write, read) or not self.trace.kind[read] & READ:
            return False
        is_rival = self.sources.get(read) == source != write
        return is_rival and matching.is_visible(self.family, self._word(path))

    def _is_overwritten(self, read: int, origin: int, write: int) -> bool:
        """A write after a read's source is after the read too, as nothing comes between those.

        That source may be a read-modify-write, which is then such a read, and so on to `origin`.
        """
        for _ in range(len(self.sources)):
            if read not in self.sources or not self._writes_beside(write, read):
                return False
            read = self.sources[read]
            if read == origin:
                return self._assume_order(origin, write)
        return False

    def _updates(self, write: int, source: int) -> bool:
        """Whether its transaction read `source` there, and so it directly follows that."""
        if not (self.trace.transactional and self.model.loses_no_update):
            return False
        first = self.choices.group_of(write)
        for read in range(first, write):
            is_beside = self.choices.group_of(read) == first and self._writes_beside(write, read)
            if is_beside and self.trace.kind[read] & READ and self.sources.get(read) == source:
                return True
        return False

    def _held_behind(self, write: int, outermost: bool) -> int | None:
        """The write that it directly follows by being within a reserved pair, if that is known.

        Only the thread's own writes come between the load's source and the store. Coherence puts
        there just those between the two in program order, and in that order.
        """
        pairs = self.choices.reservations_around(write) if self.model.reserving else []
        if not pairs:
            return None
        load, store = pairs.pop() if outermost else pairs[0]
        self.assumed.append(self.choices.happened(store))
        for earlier in range(write - 1, load, -1):
            if self.trace.thread[earlier] == self.trace.thread[write] and self._writes_beside(
                earlier, write
            ):
                return earlier
        return self.sources.get(load)

    def _assume_order(self, first: int, second: int) -> bool:
        """Both are members of the view."""
        rivals = self._writes_beside(first, second) and self._writes_beside(second, first)
        order = order_of_writes(self.model, self.view) if rivals else self.view
        self.assumed.append(self.choices.precedes(order, first, second))
        return True

    def _assume_last(self, write: int, last: int) -> bool:
        location = self.trace.location[self.choices.event(write, WRITE)]
        options = self.choices.last_writes(order_of_writes(self.model, self.view), location)
        self.assumed.append(options.get(last, -TRUE))
        return True

    def _is_member(self, event: int) -> bool:
        members = self.own if self.trace.thread[event] == self.thread else self.other
        return members >> self.trace.sort[event] & 1 != 0

    def _writes_beside(self, write: int, access: int) -> bool:
        """Whether `write` is another event, that writes to the location of `access`."""
        if write == INITIAL or access == INITIAL or write == access:
            return False
        same_location = self.trace.location[write] == self.trace.location[access]
        return same_location and self.trace.kind[write] & WRITE != 0

    def _may_be_forwarded(self, write: int, read: int) -> bool:
        plain_read = not self.trace.kind[read] & WRITE
        return self.family.forwarding and plain_read and self._is_own_write(write, read)

    def _is_own_write(self, write: int, read: int) -> bool:
        """Whether it is the reading thread's latest earlier write to the location."""
        thread = self.trace.thread[read]
        if not self._writes_beside(write, read) or self.trace.thread[write] != thread:
            return False
        for between in range(write + 1, read):
            if self.trace.thread[between] == thread and self._writes_beside(between, read):
                return False
        return write < read

    def _word(self, path: tuple[int, ...]) -> tuple[int, ...]:
        """Empty if it goes on from an initial write."""
        letters: list[int] = []
        previous = INITIAL
        for event in path:
            if letters and previous == INITIAL:
                return ()
            steps = self._steps(previous, event) if letters else 0
            if event != INITIAL:
                steps |= self.trace.sort[event]
                steps |= OWN if self.trace.thread[event] == self.thread else 0
            letters.append(steps)
            previous = event
        return tuple(letters)

    def follows_a_rule(self, path: tuple[int, ...]) -> bool:
        extras: matching.Extras = ()
        if further := matching.further_terms(self.family):
            if INITIAL in path:
                return False
            extras = Assumptions(self.trace, self.sources, self.orders).extras(path, further)
        return matching.follows_a_rule(self.family, self._word(path), extras)

    def _steps(self, first: int, second: int) -> int:
        """The basic relations that have this pair."""
        trace = self.trace
        steps = SUPERSEDED if self._is_superseded(first, second) else 0
        if second == INITIAL:
            return steps
        accesses = trace.kind[first] & ACCESS != 0 and trace.kind[second] & ACCESS != 0
        if trace.thread[first] == trace.thread[second] and first < second:
            steps |= LATER
        if self.choices.group_of(first) == self.choices.group_of(second):
            steps |= SI if accesses else 0
        elif steps & LATER:
            same_location = accesses and trace.location[first] == trace.location[second]
            steps |= PO | PO_LOC if same_location else PO
        if len(trace.begin) and trace.end[first] < trace.begin[second]:
            steps |= ENDED
        reads_it = trace.kind[second] & READ != 0 and self.sources.get(second) == first
        return steps | RF if reads_it else steps

    def _is_superseded(self, event: int, write: int) -> bool:
        """Whether `event` saw another write, and its thread later read `write` there."""
        trace = self.trace
        if not self.last_readers or not trace.kind[event] & ACCESS:
            return False
        saw = event if trace.kind[event] & WRITE else self.sources.get(event, write)
        read = self.last_readers.get((trace.thread[event], trace.location[event], write), event)
        return saw != write and read > event

"""Lists the pairs of links, by their tails. The event `size` stands for the initial writes."""

from mmsat import buffers
from mmsat.buffers import Ints, Stack
from mmsat.kinds import ACCESS, INITIAL, READ, SORT, WRITE, Dependency
from mmsat.model.relations import Step
from mmsat.verify.circuits import NOBODY, Letter, Link, Skip
from mmsat.verify.execution import Execution

_NEXT, _NEXT_HERE, _NEXT_ELSEWHERE = Link.NEXT, Link.NEXT_HERE, Link.NEXT_ELSEWHERE
_NEXT_SOURCE, _NEXT_WRITE, _OVERWRITER = Link.NEXT_SOURCE, Link.NEXT_WRITE, Link.OVERWRITER
_RF, _RFE, _RFI, _FOREIGN, _SUPERSEDED = Step.RF, Step.RFE, Step.RFI, Step.FOREIGN, Step.SUPERSEDED
_DEPENDENCIES: dict[Link | Step, int] = {
    Step.ADDR: Dependency.ADDR,
    Step.DATA: Dependency.DATA,
    Step.BRANCH: Dependency.CTRL,
    Step.RMW: Dependency.RMW,
}


class Links:
    """Lists each link when it is first needed. Each thread needs its own.

    Attributes:
        overwritten: for each write, the one before it in `co`.
        starts: for each link, the slot that has the first pair from event 0. The next slot has that
            from event 1, and so on.
        heads: by slot, one more than a pair's head, or 0. Where a tail has several, it is minus
            a slot with one of them, and the slot after that has the rest in the same way.
    """

    def __init__(self, execution: Execution, overwritten: Ints, room: int) -> None:
        """`room` is for so many links; more only take longer."""
        self.execution = execution
        self.overwritten = overwritten
        self.starts: dict[Letter, int] = {}
        self.heads = Stack(2 * room * (self.execution.size + 1) + 1)
        self.heads.size = self.start = 1

    def begin(self, letter: Letter) -> None:
        """Make `add` serve this link."""
        self.start = self.starts[letter] = self.heads.size
        end = self.start + self.execution.size + 1
        while len(self.heads.items) < end:
            self.heads.size = len(self.heads.items)
            self.heads.grow()
        self.heads.size = end

    def add(self, tail: int, head: int) -> int:
        slot = self.start + tail
        entry = head + 1
        if self.heads.items[slot]:
            entry = -self.heads.push(entry)
            self.heads.push(self.heads.items[slot])
        self.heads.items[slot] = entry
        return 0

    def add_all(self, link: Link | Skip | Step) -> None:
        execution = self.execution
        self.begin(link)
        if isinstance(link, Skip):
            self._add_skips(link.link is _NEXT_HERE, link.sorts)
        elif link is Link.SAME:
            for event in range(execution.size + 1):
                self.add(event, event)
        elif link is _NEXT or link is _NEXT_ELSEWHERE:
            self._add_next(link is _NEXT_ELSEWHERE)
        elif link is Link.NEXT_GROUP:
            self._add_next_groups()
        elif link is Link.AROUND:
            self._add_rings()
        elif link is _NEXT_HERE or link is _NEXT_SOURCE:
            self.add_next_here(link is _NEXT_SOURCE)
        elif link is _RF or link is _RFE or link is _RFI or link is _FOREIGN:
            self._add_reads(link is _RF or link is _RFI, link is not _RFI, link is _FOREIGN)
        elif link is _SUPERSEDED:
            self._add_superseded()
        elif link is _NEXT_WRITE or link is _OVERWRITER:
            self._add_overwrites(link is _OVERWRITER)
        elif link in _DEPENDENCIES:
            self._add_dependencies(_DEPENDENCIES[link])
        elif link is Link.RELEASED:
            release = execution.releases()
            for event in range(execution.size):
                if release[event] < execution.size:
                    self.add(event, release[event])
        elif len(execution.trace.begin):
            self._add_begun(link is Link.FIRST_BEGUN)

    def _add_skips(self, here: bool, sorts: int) -> None:
        execution = self.execution
        group = execution.tracks() if here else execution.trace.thread
        stops = buffers.ints(
            execution.track_count if here else execution.trace.thread_count, NOBODY
        )
        for event in range(execution.size - 1, -1, -1):
            if execution.kind[event] & (ACCESS if here else SORT):
                stop = stops[group[event]]
                self.heads.items[self.start + event] = stop + 1
                stops[group[event]] = event if sorts >> execution.trace.sort[event] & 1 else stop

    def _add_next(self, elsewhere: bool) -> None:
        trace, kind = self.execution.trace, self.execution.kind
        latest = buffers.ints(trace.thread_count, NOBODY)
        for event in range(trace.size):
            if not kind[event] & SORT:
                continue
            previous, latest[trace.thread[event]] = latest[trace.thread[event]], event
            if previous != NOBODY and not (elsewhere and self._share_location(previous, event)):
                self.add(previous, event)

    def _add_next_groups(self) -> None:
        trace = self.execution.trace
        following = buffers.ints(trace.thread_count, NOBODY)
        for event in range(trace.size - 1, -1, -1):
            if self.execution.kind[event]:
                self.heads.items[self.start + event] = following[trace.thread[event]] + 1
                if trace.group[event] == event:
                    following[trace.thread[event]] = event

    def _add_rings(self) -> None:
        trace = self.execution.trace
        following = buffers.ints(trace.thread_count, NOBODY)
        for event in range(trace.size - 1, -1, -1):
            if self.execution.kind[event] & ACCESS:
                later = following[trace.thread[event]]
                first = trace.group[event] if len(trace.group) else event
                self.heads.items[self.start + event] = (first if later == NOBODY else later) + 1
                following[trace.thread[event]] = NOBODY if first == event else event

    def _share_location(self, first: int, second: int) -> bool:
        trace = self.execution.trace
        accesses = trace.kind[first] & ACCESS != 0 and trace.kind[second] & ACCESS != 0
        return accesses and trace.location[first] == trace.location[second]

    def add_next_here(self, new_source: bool) -> None:
        execution = self.execution
        track, source = execution.tracks(), execution.source
        latest = buffers.ints(execution.track_count, NOBODY)
        last_read = buffers.ints(execution.track_count, NOBODY)
        for event in range(execution.size):
            if not execution.kind[event] & ACCESS:
                continue
            previous, latest[track[event]] = latest[track[event]], event
            is_news = False
            if new_source and execution.kind[event] & READ:
                read, last_read[track[event]] = last_read[track[event]], event
                is_news = read != NOBODY and source[read] != source[event]
            if previous != NOBODY and (is_news or not new_source):
                self.add(previous, event)

    def _add_reads(self, own: bool, foreign: bool, staying: bool) -> None:
        """Those of the thread's `own` writes, and those of others'; or such reads to themselves."""
        thread = self.execution.trace.thread
        for read in range(self.execution.size):
            source = self.execution.source[read]
            if source >= 0 and (own if thread[source] == thread[read] else foreign):
                self.add(read if staying else source, read)

    def _add_superseded(self) -> None:
        """To the source of the thread's next access to the location, if that saw another write."""
        execution = self.execution
        track, source = execution.tracks(), execution.source
        latest = buffers.ints(execution.track_count, NOBODY)
        for read in range(execution.size):
            if not execution.kind[read] & ACCESS:
                continue
            event, latest[track[read]] = latest[track[read]], read
            if event != NOBODY and execution.kind[read] & READ:
                seen = event if execution.kind[event] & WRITE else source[event]
                if source[read] != seen:
                    self.add(event, execution.size if source[read] == INITIAL else source[read])

    def _add_overwrites(self, of_reads: bool) -> None:
        execution, location = self.execution, self.execution.trace.location
        next_write = buffers.ints(execution.size, NOBODY)
        first_write = buffers.ints(execution.trace.location_count, NOBODY)
        for write in range(execution.size):
            if execution.kind[write] & WRITE and self.overwritten[write] == INITIAL:
                first_write[location[write]] = write
            elif execution.kind[write] & WRITE:
                next_write[self.overwritten[write]] = write
        for event in range(execution.size):
            if not execution.kind[event] & (READ if of_reads else WRITE):
                continue
            # The first view has shown that an update comes right after its source.
            seen = event if execution.kind[event] & WRITE else execution.source[event]
            head = first_write[location[event]] if seen == INITIAL else next_write[seen]
            if head != NOBODY:
                self.add(event, head)

    def _add_dependencies(self, dependency: int) -> None:
        trace = self.execution.trace
        for row in range(len(trace.dependency)):
            event = trace.dependency_event[row]
            if trace.dependency[row] == dependency and self.execution.kind[event]:
                self.add(trace.dependency_read[row], event)

    def _add_begun(self, first: bool) -> None:
        begin, end = self.execution.trace.begin, self.execution.trace.end
        present = [event for event in range(self.execution.size) if self.execution.kind[event]]
        events = buffers.ints_of(sorted(present, key=buffers.to_list(begin).__getitem__))
        for index in range(len(events)):
            low, high = index + 1, len(events) if first else 0
            while low < high:
                middle = (low + high) // 2
                if begin[events[middle]] > end[events[index]]:
                    high = middle
                else:
                    low = middle + 1
            if low < len(events):
                self.add(events[index], events[low])

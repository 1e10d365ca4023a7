"""Finds a data race in a long execution: by a pass for each thread, or among many by ripples."""

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import ACCESS
from mmsat.model.linear.races import Race
from mmsat.sorts import ACCESSES
from mmsat.verify.circuits import NOBODY, OWN
from mmsat.verify.execution import Execution
from mmsat.verify.plan import MANY_THREADS
from mmsat.verify.ripple import Ripple
from mmsat.verify.spreading import Spreader
from mmsat.verify.tables import tables_of


def find_race(execution: Execution, race: Race, order: Ints) -> tuple[int, int] | None:
    """Two accesses of different threads that conflict, and that the closure does not relate.

    On each location, `order` respects the closure.
    """
    return Races(execution, race, order).find()


class Races:
    """There is no race if each access leads to its rivals: the later ones that it conflicts with.

    It need only be shown to lead to those up to its thread's next access of its own class, and up
    to the first that conflicts with everything. Either of these leads to the rest in its turn.

    Attributes:
        classes: by sort, its index in `race.conflicts`, or `NOBODY`.
        exclusive: the sorts that conflict with every access.
        rivals: by class and then by access, the next in the order there that the class races with.
        limit: by access, the position of its thread's next of its class there, or one past all.
        origin: the access that was last asked about.
        earliest: by thread, its first event that the search has reached, if `reached_by` the
            thread at hand. The closure has `po`, so it leads to the later ones too.
    """

    def __init__(self, execution: Execution, race: Race, order: Ints) -> None:
        self.execution = execution
        self.trace = self.execution.trace
        self.position = buffers.ints(self.trace.size, 0)
        self.classes, self.exclusive = buffers.ints(OWN, NOBODY), 0
        self.rivals = buffers.ints(len(race.conflicts) * self.trace.size, 0)
        self.limit = buffers.ints(self.trace.size, 0)
        for number, (sorts, rivals) in enumerate(race.conflicts):
            self.exclusive |= 0 if self.trace.sorts & ACCESSES & ~rivals else sorts
            self._list_rivals(number, sorts, rivals, order)
        self.spreader = Spreader(execution, buffers.ints(0, 0), {})
        self.ripples = self.trace.thread_count > MANY_THREADS
        passes = 1 if self.ripples else self.trace.thread_count
        self.spreader.load(tables_of(race.closure), NOBODY, passes)
        self.origin = NOBODY
        self.flood = self.spreader.flood
        self.ripple = Ripple(self.flood)
        self.earliest = buffers.ints(self.trace.thread_count, 0)
        self.reached_by = buffers.ints(self.trace.thread_count, NOBODY)

    def _list_rivals(self, number: int, sorts: int, rivals: int, order: Ints) -> None:
        trace, track = self.trace, self.execution.tracks()
        following = buffers.ints(trace.location_count, NOBODY)
        own = buffers.ints(self.execution.track_count, len(order))
        for index in range(len(order) - 1, -1, -1):
            event = order[index]
            if not self.execution.kind[event] & ACCESS:
                continue
            self.position[event] = index
            self.rivals[number * trace.size + event] = following[trace.location[event]]
            if rivals >> trace.sort[event] & 1:
                following[trace.location[event]] = event
            if sorts >> trace.sort[event] & 1:
                self.classes[trace.sort[event]] = number
                self.limit[event], own[track[event]] = own[track[event]], index

    def find(self) -> tuple[int, int] | None:
        """Goes back along each thread, as what an access leads to, the earlier ones do too."""
        events, starts = self.execution.by_thread(), self.execution.thread_starts()
        for thread in range(self.trace.thread_count):
            for index in range(starts[thread + 1] - 1, starts[thread] - 1, -1):
                event = events[index]
                rival = self._unreached_rival(event) if self.execution.kind[event] else NOBODY
                if rival != NOBODY:
                    return min(event, rival), max(event, rival)
            self.ripple.reset()
        return None

    def _unreached_rival(self, access: int) -> int:
        trace, number = self.trace, self.classes[self.trace.sort[access]]
        rival = NOBODY if number == NOBODY else self.rivals[number * trace.size + access]
        while rival != NOBODY and self.position[rival] < self.limit[access]:
            if trace.thread[rival] != trace.thread[access] and not self._leads(access, rival):
                return rival
            if self.exclusive >> trace.sort[rival] & 1:
                break
            rival = self.rivals[number * trace.size + rival]
        return NOBODY

    def _leads(self, access: int, rival: int) -> bool:
        thread, previous, self.origin = self.trace.thread[access], self.origin, access
        if self.ripples:
            if access != previous:
                self.ripple.add_origin(access)
            return self._reaches(thread, rival)
        if previous == NOBODY or self.trace.thread[previous] != thread:
            self.spreader.spread_from(thread)
        return self.spreader.arrivals[rival] > access

    def _reaches(self, thread: int, rival: int) -> bool:
        """Takes the search from `thread` only as far as it needs to."""
        while not self._has_reached(thread, rival):
            event = self.ripple.next_reached(0)
            if event == NOBODY:
                return False
            if event < self.trace.size and not self._has_reached(thread, event):
                other = self.trace.thread[event]
                self.reached_by[other], self.earliest[other] = thread, event
                if self._has_reached(thread, rival):
                    self.ripple.compress_path()
        return True

    def _has_reached(self, thread: int, event: int) -> bool:
        other = self.trace.thread[event]
        return self.reached_by[other] == thread and self.earliest[other] <= event

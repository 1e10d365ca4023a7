"""Carries marks along a relation: by a flood, or by sweeps where it is done often."""

import threading

import cython

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.errors import UndecidedError
from mmsat.kinds import ACCESS
from mmsat.model.relations import Here
from mmsat.verify.circuits import NOBODY
from mmsat.verify.clocks import Clock
from mmsat.verify.execution import Execution
from mmsat.verify.flood import Flood
from mmsat.verify.links import Links
from mmsat.verify.sweep import Sweep
from mmsat.verify.tables import Tables, tables_of

_MAX_PAIRS = 2**30  # of an event and a state
_WORTH_SORTING = 4  # passes
_SHORT = 64  # events

_sorting = threading.Lock()


class Spreader:
    """Each thread needs its own, and they may share `sweeps`.

    Attributes:
        origins: for the caller to fill: at index `k` the event with the mark `k + 1`, or `NOBODY`.
        arrivals: after `spread`, the highest mark of the events that the relation has before each
            event, or 0. The last entry is for the initial writes.
    """

    def __init__(
        self, execution: Execution, overwritten: Ints, sweeps: dict[Tables, Sweep]
    ) -> None:
        self.execution = execution
        self.overwritten = overwritten
        self.sweeps = sweeps
        self.is_open = False

    def _open(self, room: int) -> None:
        """Most models never come here."""
        self.flood = Flood(self.execution, Links(self.execution, self.overwritten, room))
        self.origins = buffers.ints(self.execution.size, 0)
        self.marks = buffers.ints(0, 0)
        self.is_open = True

    def load(self, tables: Tables, thread: int, passes: int) -> None:
        """Follow this relation from now on, as in the view of `thread`, about so many times."""
        stride = self.execution.size + 1
        if tables.states >= _MAX_PAIRS // stride:
            raise UndecidedError("this model's relations are too large to verify on this trace")
        if not self.is_open:
            self._open(len(tables.letters))
        self.sweep = self.sweeps.get(tables)
        if self.sweep is None:
            self._list_links(tables)
            self.flood.load(tables, thread)
            is_worth_it = passes >= _WORTH_SORTING and stride > _SHORT and not tables.personal
            self.sweep = self._sorted(tables) if is_worth_it else None
        nodes = stride if self.sweep is None else stride * (tables.states + 1)
        if len(self.marks) != nodes:
            self.marks = buffers.ints(nodes, 0)
        self.arrivals = self.marks[nodes - stride :]

    def _sorted(self, tables: Tables) -> Sweep | None:
        with _sorting:
            if tables not in self.sweeps:
                sweep = Sweep(self.flood)
                self.sweeps.update({tables: sweep} if sweep.is_sorted else {})
            return self.sweeps.get(tables)

    def _list_links(self, tables: Tables) -> None:
        for letter in tables.letters:
            if letter not in self.flood.links.starts:
                self.execution.tick()
                if isinstance(letter, Here):
                    self._add_news(letter)
                else:
                    self.flood.links.add_all(letter)

    def _add_news(self, term: Here) -> None:
        """To each access from each thread's latest before it, unless an earlier access has that.

        With each thread's own accesses in their order, these pairs imply all of `Here`.
        """
        execution, links = self.execution, self.flood.links
        self.load(tables_of(term.closure), NOBODY, execution.trace.thread_count)
        links.begin(term)
        links.add_next_here(False)  # on a cycle, the latest before an access may be a later one
        clock = Clock(execution, self.arrivals)
        for thread in range(execution.trace.thread_count):
            self.spread_from(thread)
            clock.restart(thread)
            for event in range(execution.size):
                if execution.kind[event] & ACCESS and clock.advance_to(event):
                    latest = clock.latest[clock.track[event]]
                    if execution.trace.thread[event] != thread or latest >= event:
                        links.add(latest, event)

    def spread_from(self, thread: int) -> None:
        """From each of its accesses, with one more than its index as the mark."""
        for event in range(self.execution.size):
            is_own = self.execution.trace.thread[event] == thread
            self.origins[event] = (
                event if is_own and self.execution.kind[event] & ACCESS else NOBODY
            )
        self.spread(self.execution.size)

    def spread(self, count: int) -> None:
        """From the first so many entries of `origins`."""
        self.flood.drain()
        origins, marks = self.origins, self.marks
        with cython.nogil:
            buffers.refill(marks, 0)
            for index in range(count - 1, -1, -1):
                if origins[index] != NOBODY and self.sweep is not None:
                    marks[origins[index]] = index + 1
                elif origins[index] != NOBODY:
                    for each in range(self.flood.pour(origins[index], 0)):
                        marks[self.flood.reached.items[each]] = index + 1
            if self.sweep is not None:
                self.sweep.spread(marks)

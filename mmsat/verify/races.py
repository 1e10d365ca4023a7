"""Finds a data race in a long execution, in one pass for each thread."""

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import ACCESS
from mmsat.model.linear.races import Race
from mmsat.verify.circuits import NOBODY
from mmsat.verify.clocks import Clock
from mmsat.verify.execution import Execution
from mmsat.verify.spreading import Spreader
from mmsat.verify.tables import tables_of


def find_race(execution: Execution, race: Race, order: Ints) -> tuple[int, int] | None:
    """Two accesses of different threads that conflict, and that the closure does not relate.

    On each location, `order` respects the closure.
    """
    position = buffers.ints(execution.size, 0)
    for index in range(len(order)):
        position[order[index]] = index
    spreader, threads = Spreader(execution, buffers.ints(0, 0), {}), execution.trace.thread_count
    spreader.load(tables_of(race.closure), NOBODY, threads)
    clock = Clock(execution, spreader.arrivals)
    for thread in range(threads):
        spreader.spread_from(thread)
        for sorts, rivals in race.conflicts:
            clock.restart(thread, rivals)
            if pair := _racing_with(clock, thread, sorts, position):
                return pair
    return None


def _racing_with(clock: Clock, thread: int, sorts: int, position: Ints) -> tuple[int, int] | None:
    """Of two events that race, the later in the order is found in the pass of the other."""
    trace = clock.execution.trace
    for event in range(trace.size):
        counts = clock.execution.kind[event] & ACCESS and sorts >> trace.sort[event] & 1
        if counts and trace.thread[event] != thread:
            clock.advance_to(event)
            rival = clock.following(event)
            if rival != NOBODY and position[rival] < position[event]:
                return min(rival, event), max(rival, event)
    return None

"""Finds a data race in a long execution, in one pass for each thread."""

from mmsat import buffers
from mmsat.errors import UndecidedError
from mmsat.kinds import ACCESS
from mmsat.model.linear.races import Race
from mmsat.verify.circuits import NOBODY, circuit_of
from mmsat.verify.clocks import Clock
from mmsat.verify.execution import Execution
from mmsat.verify.wiring import Wiring


def find_race(execution: Execution, race: Race) -> tuple[int, int] | None:
    """Two accesses of different threads that conflict, and that the closure does not relate."""
    if not race.conflicts:
        return None
    graph = Wiring(execution, buffers.ints(0, 0)).graph_of(circuit_of(race.closure), NOBODY)
    if graph.loops:
        raise UndecidedError("the order that it is about has a cycle")
    clock = Clock(execution, graph)
    for thread in range(execution.trace.thread_count):
        clock.wind(thread)
        for sorts, rivals in race.conflicts:
            clock.restart(rivals)
            if pair := _racing_with(clock, sorts):
                return pair
    return None


def _racing_with(clock: Clock, sorts: int) -> tuple[int, int] | None:
    """An event has a higher exit than those before it, so one with no higher an exit is not after.

    Of two events that race, the one with the higher exit is thus found in the other's pass.
    """
    trace, exits = clock.execution.trace, clock.graph.exits
    for event in range(trace.size):
        counts = clock.execution.kind[event] & ACCESS and sorts >> trace.sort[event] & 1
        if counts and trace.thread[event] != clock.thread:
            rival = clock.first_not_before(event)
            if rival != NOBODY and exits[rival] <= exits[event]:
                return min(rival, event), max(rival, event)
    return None

"""Runs an order against the queues of waiting threads."""

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import BLOCKED, NOTIFY, WOKEN
from mmsat.verify.circuits import NOBODY
from mmsat.verify.execution import Execution


def check_queues(execution: Execution, order: Ints) -> None:
    """Raise `FlawError` unless each wait and notify has its result. `order` has every event."""
    trace = execution.trace
    woken_at = _wake(execution, order)
    position = buffers.ints(execution.size, 0)
    for index in range(len(order)):
        position[order[index]] = index
    asleep_until = buffers.ints(trace.thread_count, NOBODY)
    for event in range(execution.size):
        thread = trace.thread[event]
        if execution.kind[event] and position[event] <= asleep_until[thread]:
            raise execution.flaw(event, "runs while its thread is waiting")
        if (trace.kind[event] & WOKEN != 0) != (woken_at[event] != NOBODY):
            raise execution.flaw(event, "is not woken as its result says")
        asleep_until[thread] = max(asleep_until[thread], woken_at[event])


def _wake(execution: Execution, order: Ints) -> Ints:
    """For each wait, the position of the notify that removes it from its queue, or `NOBODY`."""
    trace = execution.trace
    woken_at = buffers.ints(execution.size, NOBODY)
    behind = buffers.ints(execution.size, NOBODY)
    front = buffers.ints(trace.location_count, NOBODY)
    back = buffers.ints(trace.location_count, NOBODY)
    for index in range(len(order)):
        event = order[index]
        location = trace.location[event]
        if trace.kind[event] & (WOKEN | BLOCKED):
            if front[location] == NOBODY:
                front[location] = event
            else:
                behind[back[location]] = event
            back[location] = event
        elif trace.kind[event] & NOTIFY:
            woken = 0
            while front[location] != NOBODY and woken != trace.stored[event]:
                woken_at[front[location]] = index
                front[location] = behind[front[location]]
                woken += 1
            if woken != trace.loaded[event]:
                raise execution.flaw(event, f"would wake {woken} threads")
    return woken_at

"""When each event was, as far as its file tells."""

from mmsat import buffers
from mmsat.buffers import Longs
from mmsat.kinds import NO_BEGIN, NO_END
from mmsat.trace.columns import Trace


def is_grouped(trace: Trace) -> bool:
    """Whether a few long threads stand one after the other, so that nothing tells time."""
    runs = 1
    for event in range(1, 0 if len(trace.begin) else trace.size):
        runs += trace.thread[event] != trace.thread[event - 1]
    return not len(trace.begin) and runs <= trace.thread_count and runs <= trace.size // runs


def moments_of(trace: Trace) -> Longs:
    """An event's end, its begin, or its line; in a grouped file, threads run in step.

    They never fall in a thread, so a prefix skips nothing.
    """
    grouped = is_grouped(trace)
    moments = buffers.longs(trace.size)
    latest = buffers.longs(trace.thread_count)
    for thread in range(trace.thread_count):
        latest[thread] = thread if grouped else NO_BEGIN
    for event in range(trace.size):
        thread = trace.thread[event]
        moment = latest[thread] + trace.thread_count if grouped else trace.line[event]
        if len(trace.begin):
            moment = trace.begin[event] if trace.end[event] == NO_END else trace.end[event]
        moments[event] = latest[thread] = max(latest[thread], moment)
    return moments


def earliest(moments: Longs) -> int:
    least = NO_END
    for event in range(len(moments)):
        if NO_BEGIN < moments[event] < least:
            least = moments[event]
    return least


def before(moments: Longs, limit: int) -> list[int]:
    events = []
    for event in range(len(moments)):
        if moments[event] < limit:
            events.append(event)
    return events

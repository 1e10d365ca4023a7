"""When each event was, as far as its file tells: by stamps, or else by lines."""

from mmsat import buffers
from mmsat.buffers import Longs
from mmsat.kinds import NO_BEGIN, NO_END
from mmsat.trace.columns import Trace


def moments_of(trace: Trace) -> Longs:
    """An event's end, or its begin. They never fall in a thread, so a prefix skips nothing."""
    moments = buffers.longs(trace.size)
    latest = buffers.longs(trace.thread_count)
    for thread in range(trace.thread_count):
        latest[thread] = NO_BEGIN
    for event in range(trace.size):
        moment = trace.line[event]
        if len(trace.begin):
            moment = trace.begin[event] if trace.end[event] == NO_END else trace.end[event]
        thread = trace.thread[event]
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

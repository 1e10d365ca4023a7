"""Checks the edges that rest on a location's first-in first-out queue of waiting threads."""

from mmsat.evidence import TRUE, Reason
from mmsat.kinds import BLOCKED, NOTIFY, UNSIGNED, WOKEN
from mmsat.model.syntax import Model, View
from mmsat.verify.choices import Choices


def premises(
    choices: Choices, model: Model, view: View, reason: Reason, events: tuple[int, ...]
) -> list[int] | None:
    """Literals that together put the first of `events` before the last; `None` if none do."""
    trace = choices.trace
    if not model.is_one_view_of_all or min(events) < 0:
        return None
    one_queue = len({trace.location[event] for event in events}) == 1

    def woke(notify: int, wait: int) -> int:
        return choices.wakers(wait).get(notify, -TRUE)

    def precedes(first: int, second: int) -> int:
        return choices.precedes(view, first, second)

    def emptied(notify: int) -> bool:
        """It woke fewer than it might have, so it left nobody waiting."""
        fewer = trace.loaded[notify] & UNSIGNED < trace.stored[notify] & UNSIGNED
        return fewer and bool(trace.kind[notify] & NOTIFY)

    match reason, events:
        case Reason.WOKEN, (wait, notify):
            return [woke(notify, wait)]
        case Reason.RESUMED, (notify, wait, later):
            goes_on = trace.thread[wait] == trace.thread[later] and wait < later
            return [woke(notify, wait)] if goes_on else None
        case _ if not one_queue:
            return None
        case Reason.MISSED, (notify, wait) if emptied(notify) and trace.kind[wait] & BLOCKED:
            return []
        case Reason.MISSED, (notify, waker, wait) if emptied(notify):
            return [woke(waker, wait), precedes(notify, waker)]
        case Reason.LEFT, (waker, wait, notify) if emptied(notify) and waker != notify:
            return [woke(waker, wait), precedes(wait, notify)]
        case Reason.QUEUED_FIRST, (wait, other):
            return [] if trace.kind[wait] & WOKEN and trace.kind[other] & BLOCKED else None
        case Reason.QUEUED_FIRST, (wait, waker, other_waker, other):
            return [woke(waker, wait), woke(other_waker, other), precedes(waker, other_waker)]
        case Reason.WOKEN_FIRST, (waker, wait, other, other_waker) if waker != other_waker:
            return [woke(waker, wait), woke(other_waker, other), precedes(wait, other)]
    return None

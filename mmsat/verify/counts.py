"""Checks the lemmas that need no order."""

from collections.abc import Sequence

from mmsat.buffers import to_list
from mmsat.evidence import TRUE, Count, Tally
from mmsat.kinds import DIFFERS, INITIAL, NO_SOURCE, NOTIFY, READ, UNSIGNED, WOKEN, WRITE
from mmsat.model.syntax import Model
from mmsat.verify.choices import Choices
from mmsat.verify.cycles import order_of_writes
from mmsat.verify.flaw import FlawError


def reads_of(count: Count) -> Sequence[int]:
    """The reads whose sources it is about."""
    return count.events if count.tally in (Tally.SOURCES, Tally.UPDATES) else ()


def state(choices: Choices, model: Model, count: Count) -> None:
    """Add the lemma's clauses, or raise `FlawError`."""
    match count:
        case Count(Tally.SOURCES, reads):
            for read in reads:
                choices.sources(read)
        case Count(Tally.FINALS, ()):
            # Without a view, memory ends as it began, and the initial write stands for the last.
            for view in model.views(max(choices.trace.thread_count, 1))[:1]:
                for final in choices.trace.finals:
                    choices.last_writes(order_of_writes(model, view), final.location)
        case Count(Tally.UPDATES, updates) if not model.axioms:  # those may let two share a source
            _state_lost_update(choices, set(updates))
        case Count(Tally.WAKE_UPS, (event,)):
            _state_wake_ups(choices, choices.trace.location[choices.event(event, WOKEN | NOTIFY)])
        case Count(Tally.WAKER, (notify, *waits)):
            woke = choices.trace.loaded[choices.event(notify, NOTIFY)] & UNSIGNED
            if len(set(waits)) <= woke:
                raise FlawError("a notify can have woken all the waits that it is said not to")
            choices.forbid([choices.wakers(wait).get(notify, -TRUE) for wait in waits])
        case _:
            raise FlawError(f"it has a malformed count of {count.tally}")


def _state_lost_update(choices: Choices, updates: set[int]) -> None:
    """An update directly follows its source among a view's writes, so no two share one."""
    trace = choices.trace
    sources: set[tuple[int, int]] = set()
    values = set()
    for update in updates:
        location = trace.location[choices.event(choices.event(update, READ), WRITE)]
        if trace.kind[update] & DIFFERS or (len(trace.pin) and trace.pin[update] != NO_SOURCE):
            sources.update((location, write) for write in choices.possible_sources(update))
        else:
            values.add((location, trace.loaded[update]))
    for location, value in values:
        sources.update((location, write) for write in choices.writes_of(location, value))
    happened = [choices.happened(update) for update in updates]
    if len(sources) == len(updates) and len(trace.unknown_initial):
        # Each source is then used, so unknown memory has the value that one of them read.
        for location in [location for location, write in sources if write == INITIAL]:
            here = (choices.sources(u) for u in updates if trace.location[u] == location)
            choices.forbid(happened + [-options.get(INITIAL, -TRUE) for options in here])
    elif len(sources) >= len(updates):
        raise FlawError("there are enough writes for the updates that it counts")
    else:
        choices.forbid(happened)


def _state_wake_ups(choices: Choices, location: int) -> None:
    """A notify wakes no more than it is asked to, and each woken wait is woken by just one."""
    trace = choices.trace
    here = [event for event, at in enumerate(to_list(trace.location)) if at == location]
    waits = [event for event in here if trace.kind[event] & WOKEN]
    woke = {event: trace.loaded[event] & UNSIGNED for event in here if trace.kind[event] & NOTIFY}
    within_limits = all(count <= trace.stored[event] & UNSIGNED for event, count in woke.items())
    if within_limits and sum(woke.values()) == len(waits):
        raise FlawError("the wake-ups that it counts do add up")
    choices.forbid([])

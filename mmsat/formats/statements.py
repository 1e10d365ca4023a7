"""What a written trace has to state, in whichever format."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from mmsat.formats import wholes
from mmsat.formats.spelling import ABORTED, COMMITTED, DEPENDENCIES, UNLEARNED
from mmsat.kinds import ACCESS, FENCE, INITIAL, NO_BEGIN, NO_END, SORT, UNCERTAIN, Dependency
from mmsat.sorts import SORTS, Pairing, word_for
from mmsat.trace import parts
from mmsat.trace.columns import Trace

_MARKS = [word_for(sort.mark) if sort.mark else "" for sort in SORTS]


class Step(NamedTuple):
    """An access or another event, and what stands around it.

    Attributes:
        enclosed: whether a transaction has it, and so has its stamps and its outcome.
        begins, outcome: whether that begins before it, and how it ends if it does so after it.
    """

    events: range
    enclosed: bool = False
    begins: bool = False
    outcome: int | None = None


def steps(trace: Trace) -> Iterator[Step]:
    groups = memoryview(trace.group) if trace.transactional else ()
    last = {first: event for event, first in enumerate(groups)}
    event = 0
    while event < trace.size:
        yield (step := _step(trace, event, last))
        event = step.events.stop


def _step(trace: Trace, event: int, last: dict[int, int]) -> Step:
    """`last` has the last event of each transaction by its first, if any is long."""
    events = wholes.events_of(trace, event)
    first = trace.group[event] if last else event
    if not trace.transactional or not _is_enclosed(trace, event, first != last.get(first)):
        return Step(events)
    outcome = _outcome(trace, event) if last.get(first, event) == event else None
    return Step(events, True, first == event, outcome)


def _is_enclosed(trace: Trace, event: int, is_long: bool) -> bool:
    """Without a group column everything counts as long, so that the trace stays transactional."""
    kind = trace.kind[event]
    if kind & FENCE or kind & ACCESS == ACCESS or (len(trace.operator) and trace.operator[event]):
        return False
    return is_long or _outcome(trace, event) != COMMITTED


def _outcome(trace: Trace, event: int) -> int:
    if len(trace.aborted) and trace.aborted[event]:
        return ABORTED
    return UNLEARNED if trace.kind[event] & UNCERTAIN else COMMITTED


def stamps(trace: Trace, event: int) -> dict[str, int]:
    found = {}
    if len(trace.begin) and trace.begin[event] != NO_BEGIN:
        found["begin"] = trace.begin[event]
    if len(trace.end) and trace.end[event] != NO_END:
        found["end"] = trace.end[event]
    return found


def stated_initials(trace: Trace) -> list[int]:
    """The locations in use whose initial value is stated, or is not what they have by default."""
    used = {*memoryview(trace.location), *[final.location for final in trace.finals]} - {-1}
    if len(trace.unknown_initial):
        return [at for at in sorted(used) if not trace.unknown_initial[at]]
    return [at for at in sorted(used) if trace.initial[at] or at in trace.initial_lines]


class Links:
    """A trace's pins and dependencies, where an access goes by its first event.

    Attributes:
        pins: each pin's source, and the event that has it.
        labelled: the events that a pin or a dependency names.
        paired: the load-reserveds whose store-conditional is in the trace.
    """

    def __init__(self, trace: Trace) -> None:
        pins = [(pin, event) for event, pin in enumerate(memoryview(trace.pin)) if pin >= INITIAL]
        reads = memoryview(trace.dependency_read)
        self.pins = list(dict.fromkeys([(_first(trace, a), _first(trace, b)) for a, b in pins]))
        self.labelled = {*[event for pin in self.pins for event in pin]}
        self.labelled.update([_first(trace, read) for read in set(reads)])
        rows = zip(memoryview(trace.dependency), reads, strict=True)
        self.paired = {_first(trace, read) for kind, read in rows if kind == Dependency.RMW}


def words_of(trace: Trace, events: range, links: Links | None) -> dict[str, Any]:
    """An access's `builder.Words`. With `links`, a paired read needs no `reserved`."""
    words: dict[str, Any] = {}
    start, stop = events.start, events.stop
    sort = trace.sort[start]
    if sort <= SORT and not len(trace.dependency):
        return words
    if _MARKS[sort]:
        words["mark"] = _MARKS[sort]
    row = parts.first_dependency(trace, start)
    while row < len(trace.dependency) and trace.dependency_event[row] < stop:
        reads = words.setdefault(DEPENDENCIES[trace.dependency[row]], [])
        read = _first(trace, trace.dependency_read[row])
        if trace.layout is None or read not in reads:
            reads.append(read)
        row += 1
    paired = "rmw" in words or (links is not None and start in links.paired)
    if SORTS[sort].pairing is Pairing.RESERVED and not paired:
        words["reserved"] = True
    return words


def names_of(trace: Trace, *values: int) -> dict[int, str]:
    """The names of those of `values` that have one."""
    if trace.value_names is None:
        return {}
    return {value: name for value in values if (name := trace.value_names.get(value))}


def _first(trace: Trace, event: int) -> int:
    return event if trace.layout is None or event < 0 else wholes.events_of(trace, event).start

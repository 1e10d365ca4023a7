"""Checks a draft's marks and dependencies, and gives them to its trace."""

from mmsat import buffers
from mmsat.buffers import Bytes, Stack
from mmsat.formats.draft import RESERVED, Draft
from mmsat.formats.numbering import Numbering
from mmsat.formats.spelling import DEPENDENCIES
from mmsat.kinds import ACCESS, FENCE, NONE, NOTIFY, READ, SORT, WRITE, Dependency, Mark
from mmsat.sorts import NUMBERS, Pairing, Sort, describe, word_for
from mmsat.trace.columns import Trace

ADDR, DATA, RMW = Dependency.ADDR, Dependency.DATA, Dependency.RMW
RELAY = Mark.RELAY
_MARKINGS = 2 * RESERVED

# By kind and an entry of `Draft.mark`, the sort; 0 if there is none.
_sorts = buffers.octets((SORT + 1) * _MARKINGS)
for _sort, _number in NUMBERS.items():
    if _sort.pairing is not Pairing.HALF:
        _place = _sort.kind * _MARKINGS + _sort.mark + RESERVED * _sort.pairing
        _sorts[_place] = _number

# By the mark of a compare-exchange, what is left of it if it fails.
_WEAKER = {Mark.RELEASE: Mark.NONE, Mark.ACQ_REL: Mark.ACQUIRE}
_acquiring = buffers.ints_of([_WEAKER.get(mark, mark) for mark in Mark])


def annotate(draft: Draft, trace: Trace) -> int:
    count = draft.dependencies.size // 3
    kinds, reads, events = buffers.octets(count), buffers.ints(count, 0), buffers.ints(count, 0)
    places, conditionals = Numbering(), Stack(0)
    for row in range(count):
        kinds[row] = kind = draft.dependencies.items[3 * row]
        reads[row] = read = draft.dependencies.items[3 * row + 1]
        events[row] = event = draft.dependencies.items[3 * row + 2]
        _check_dependency(draft, kind, read, event)
        if kind == RMW:
            _pair(draft, read, event, places, conditionals)
    sort = trace.sort  # compiled, a borrowed argument would be freed as it replaces itself
    if len(draft.mark):
        _mark_events(draft, sort)
    trace.annotate(sort, kinds, reads, events)
    return 0


def _check_dependency(draft: Draft, kind: int, read: int, event: int) -> int:
    gives = draft.kind[read] & READ or _is_relay(draft, read) or _mark(draft, read) & RESERVED
    if read >= event or draft.thread[read] != draft.thread[event] or not gives:
        thread = draft.threads[draft.thread[event]]
        raise _refusal(draft, kind, read, event, f"an earlier read of thread {thread}")
    if kind == ADDR and draft.kind[event] == FENCE:
        raise draft.error("found 'addr' on a fence, expected it on an access", draft.line[event])
    if kind == DATA and not draft.kind[event] & WRITE and not _is_relay(draft, event):
        reason = "found 'data' on an event that writes nothing, expected it on a write"
        raise draft.error(f"{reason} or a read-modify-write", draft.line[event])
    return 0


def _mark(draft: Draft, event: int) -> int:
    return draft.mark[event] if len(draft.mark) else 0


def _is_relay(draft: Draft, event: int) -> bool:
    return _mark(draft, event) == RELAY


def _pair(draft: Draft, read: int, write: int, places: Numbering, conditionals: Stack) -> int:
    """`conditionals` has the latest store-conditional of each thread and location in `places`."""
    if _stated_kind(draft, write) != WRITE:
        reason = f"found 'rmw' on a {_noun(draft, write)}, expected it on a write"
        raise draft.error(reason, draft.line[write])
    location = draft.location[write]
    if _stated_kind(draft, read) != READ or draft.location[read] != location:
        expected = f"a read of {draft.locations[location]} with '=='"
        raise _refusal(draft, RMW, read, write, expected)
    thread = draft.thread[write]
    place = places.of_number(thread << 32 | location)
    if place == conditionals.size:
        conditionals.push(NONE)
    if conditionals.items[place] > read:
        line = draft.line[conditionals.items[place]]
        expected = f"a read after line {line}, whose store-conditional ended the reservation"
        raise _refusal(draft, RMW, read, write, expected)
    conditionals.items[place] = write
    draft.set_mark(read, RESERVED)
    return draft.set_mark(write, RESERVED)


def _mark_events(draft: Draft, sort: Bytes) -> int:
    for event in range(draft.size):
        mark = draft.mark[event]
        if not mark:
            continue
        kind = _stated_kind(draft, event)
        if kind & NOTIFY or not _sorts[kind * _MARKINGS + mark]:
            raise draft.error(_unknown_sort(draft, event), draft.line[event])
        if kind == ACCESS and not draft.kind[event] & WRITE:
            kind, mark = READ, _acquiring[mark]
        sort[event] = _sorts[kind * _MARKINGS + mark]
    return 0


def _stated_kind(draft: Draft, event: int) -> int:
    """A compare-exchange was stated as a read-modify-write, even if it failed."""
    if len(draft.operator) and draft.operator[event]:
        return ACCESS
    return draft.kind[event] & (SORT | NOTIFY)


def _unknown_sort(draft: Draft, event: int) -> str:
    kind, noun = _stated_kind(draft, event), _noun(draft, event)
    pairing = Pairing.RESERVED if draft.mark[event] & RESERVED else Pairing.NONE
    if pairing and kind != READ and kind != WRITE:
        return f"found 'reserved' on a {noun}, expected it on a read or a write"
    known = [repr(word_for(mark)) for mark in Mark if mark and Sort(kind, mark, pairing) in NUMBERS]
    found = f"'{word_for(Mark(draft.mark[event] & ~RESERVED))}' on a {'reserved ' * pairing}{noun}"
    return f"found {found}, expected no mark{' or one of ' if known else ''}{', '.join(known)}"


def _noun(draft: Draft, event: int) -> str:
    kind = _stated_kind(draft, event)
    return "notify" if kind & NOTIFY else "fence" if kind == FENCE else describe(kind)


def _refusal(draft: Draft, kind: int, read: int, event: int, expected: str) -> Exception:
    reason = f"found '{DEPENDENCIES[kind]}' from line {draft.line[read]}, expected {expected}"
    return draft.error(reason, draft.line[event])

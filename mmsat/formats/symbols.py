"""Finds numbers to stand for a draft's other values: nil, and those with names."""

from mmsat import buffers
from mmsat.buffers import Bytes
from mmsat.formats.draft import LOADED, NIL_INDEX, OPERAND, STORED, Draft
from mmsat.formats.limits import SMALLEST

_ALL_BITS = 2**64 - 1


def number(draft: Draft) -> int | None:
    """Put a number in the place of every name, and return nil's."""
    if not _has_names(draft):
        return None
    nil = _free_run(draft, SMALLEST, 1)  # no value that is wrapped to a width is that small
    if draft.value_names is not None:
        draft.first_name = _free_run(draft, 1, draft.value_names.size)
    if draft.initial_is_named:
        draft.initial = of_name(draft, draft.initial, nil)
    for event in range(draft.size if len(draft.named_fields) else 0):
        fields = draft.named_fields[event]
        if fields & LOADED:
            draft.loaded[event] = of_name(draft, draft.loaded[event], nil)
        if fields & STORED:
            draft.stored[event] = of_name(draft, draft.stored[event], nil)
        if fields & OPERAND:
            draft.operand[event] = of_name(draft, draft.operand[event], nil)
    return nil


def of_name(draft: Draft, index: int, nil: int) -> int:
    return nil if index == NIL_INDEX else draft.first_name + index - 1


def _has_names(draft: Draft) -> bool:
    for stated in draft.initials + draft.finals:
        if stated[1] is None:
            return True
    return len(draft.named_fields) > 0 or draft.initial_is_named or draft.value_names is not None


def _free_run(draft: Draft, start: int, length: int) -> int:
    """The first of `length` numbers in a row that no value equals.

    Cut into runs of that length, the numbers from `start` on have more runs than there are values.
    """
    stated = draft.initials + draft.finals
    taken = buffers.octets(3 * draft.size + len(stated) + 2)
    for event in range(draft.size):
        fields = draft.named_fields[event] if len(draft.named_fields) else 0
        if not fields & LOADED:
            _take(taken, draft.loaded[event], start, length)
        if not fields & STORED:
            _take(taken, draft.stored[event], start, length)
        if len(draft.operand):
            _take(taken, draft.operand[event], start, length)
    for _, value, _, _ in stated:
        if value is not None:
            _take(taken, value & _ALL_BITS, start, length)
    if not draft.initial_is_named:
        _take(taken, draft.initial, start, length)
    free = 0
    while taken[free]:
        free += 1
    return start + free * length


def _take(taken: Bytes, value: int, start: int, length: int) -> int:
    offset = (value - start) & _ALL_BITS
    if offset < length * len(taken):
        taken[offset // length] = True
    return 0

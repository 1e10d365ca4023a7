"""Works out a draft's values: what operators write, the number for nil, and wrapping to widths."""

from mmsat import buffers
from mmsat.buffers import Bytes, Ints
from mmsat.formats import bits
from mmsat.formats.draft import LOADED, OPERAND, STORED, Draft
from mmsat.formats.limits import SMALLEST
from mmsat.kinds import FENCE, NOTIFY, WRITE, Operator

XCHG = Operator.XCHG
CMPXCHG = Operator.CMPXCHG
_ALL_BITS = 2**64 - 1


def settle(draft: Draft, width: Ints, narrowed: list[int]) -> int | None:
    """Rewrite the draft's values in place, and return the number for nil.

    Fills in `width`, and lists in `narrowed` the lines that a width named elsewhere has changed.
    """
    narrow = False
    if len(draft.operator):
        narrow = _find_widths(draft, width)
        _apply_operators(draft)
    nil = _choose_nil(draft) if _has_nil(draft) else None
    if narrow:
        _wrap_events(draft, width, narrowed)
    if nil is not None and len(draft.nil_fields):
        _place_nil(draft, nil)
    if len(draft.operator):
        _fail_compare_exchanges(draft)
    return nil


def _find_widths(draft: Draft, width: Ints) -> bool:
    """Give each location its operators' width, and say whether any is below 64 bits."""
    first_line = buffers.ints(len(width), 0)
    apart = buffers.octets(len(width))
    narrow = False
    for event in range(draft.size):
        if not draft.operator[event]:
            continue
        location = draft.location[event]
        named = draft.named_width[event]
        size = named if named else 64
        if not first_line[location]:
            first_line[location] = draft.line[event]
            width[location] = size
            narrow = narrow or size < 64
        elif width[location] != size:
            raise draft.error(
                f"found {size} bits of {draft.locations[location]}, expected {width[location]} "
                f"as on line {first_line[location]}: mixed sizes are not supported",
                draft.line[event],
            )
        if named and not apart[location]:
            apart[location] = True
            _refuse_overlap(draft, event, location, named)
    return narrow


def _refuse_overlap(draft: Draft, event: int, location: int, size: int) -> int:
    if not draft.location_numbers.is_number(location):
        return 0
    address = draft.location_numbers.keys[location] & _ALL_BITS
    for offset in range(1, size // 8):
        other = draft.location_numbers.find_number(bits.as_signed(address + offset))
        if other >= 0:
            raise draft.error(
                f"found {size} bits at {draft.locations[location]} that cover "
                f"{draft.locations[other]}, expected no overlap: mixed sizes are not supported",
                draft.line[event],
            )
    return 0


def _apply_operators(draft: Draft) -> int:
    for event in range(draft.size):
        operator = draft.operator[event]
        if not operator or operator == CMPXCHG:
            continue
        if len(draft.nil_fields) and draft.nil_fields[event]:
            if operator != XCHG:
                raise draft.error("found nil, expected a number to compute with", draft.line[event])
            if draft.nil_fields[event] & OPERAND:
                draft.nil_fields[event] |= STORED
        draft.stored[event] = bits.apply(operator, draft.loaded[event], draft.operand[event])
    return 0


def _has_nil(draft: Draft) -> bool:
    for stated in draft.initials + draft.finals:
        if stated[1] is None:
            return True
    return len(draft.nil_fields) > 0


def _choose_nil(draft: Draft) -> int:
    """The smallest number that no value equals. No value wrapped to a width is that small."""
    stated = draft.initials + draft.finals
    taken = buffers.octets(3 * draft.size + len(stated) + 1)
    for event in range(draft.size):
        _take(taken, draft.loaded[event])
        _take(taken, draft.stored[event])
        if len(draft.operand):
            _take(taken, draft.operand[event])
    for _, value, _ in stated:
        if value is not None:
            _take(taken, value)
    free = 0
    while taken[free]:
        free += 1
    return SMALLEST + free


def _take(taken: Bytes, value: int) -> int:
    if value < SMALLEST + len(taken):
        taken[value - SMALLEST] = True
    return 0


def _wrap_events(draft: Draft, width: Ints, narrowed: list[int]) -> int:
    for event in range(draft.size):
        kind = draft.kind[event]
        if draft.location[event] < 0 or kind & NOTIFY:
            continue
        size = width[draft.location[event]]
        loaded, stored = draft.loaded[event], draft.stored[event]
        # A wait's value is an operand, not something that was read.
        draft.loaded[event] = bits.wrap(loaded, size) if kind & FENCE else bits.fit(loaded, size)
        draft.stored[event] = bits.wrap(stored, size)
        changed = loaded != draft.loaded[event] or stored != draft.stored[event]
        if changed and not draft.operator[event]:
            narrowed.append(draft.line[event])
        draft.operand[event] = bits.wrap(draft.operand[event], size)
    return 0


def _place_nil(draft: Draft, nil: int) -> int:
    for event in range(draft.size):
        fields = draft.nil_fields[event]
        if fields & LOADED:
            draft.loaded[event] = nil
        if fields & STORED:
            draft.stored[event] = nil
        if fields & OPERAND:
            draft.operand[event] = nil
    return 0


def _fail_compare_exchanges(draft: Draft) -> int:
    for event in range(draft.size):
        if draft.operator[event] == CMPXCHG and draft.loaded[event] != draft.operand[event]:
            draft.kind[event] &= ~WRITE
    return 0

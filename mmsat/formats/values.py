"""Works out a draft's values: what operators write, numbers for names, and wrapping to widths."""

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.formats import bits, symbols
from mmsat.formats.draft import OPERAND, STORED, Draft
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
    if narrow:
        _wrap_events(draft, width, narrowed)
    nil = symbols.number(draft)
    if len(draft.operator):
        _fail_compare_exchanges(draft)
    return nil


def _find_widths(draft: Draft, width: Ints) -> bool:
    """Give each location the width of its operators and waits; say if any is below 64 bits."""
    first_line = buffers.ints(len(width), 0)
    apart = buffers.octets(len(width))
    narrow = False
    for event in range(draft.size):
        if not draft.operator[event] and not draft.named_width[event]:
            continue
        location = draft.location[event]
        named = draft.named_width[event]
        size = named if named else 64
        if not first_line[location]:
            first_line[location] = draft.line[event]
            width[location] = size
            narrow = narrow or size < 64
            if narrow and draft.value_names is not None:
                reason = f"found {size} bits, expected 64 in a trace whose values have names"
                raise draft.error(reason, draft.line[event])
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
        if len(draft.named_fields) and draft.named_fields[event]:
            if operator != XCHG:
                raise draft.error("found nil, expected a number to compute with", draft.line[event])
            if draft.named_fields[event] & OPERAND:
                draft.named_fields[event] |= STORED
        draft.stored[event] = bits.apply(operator, draft.loaded[event], draft.operand[event])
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
        if changed and not draft.operator[event] and not draft.named_width[event]:
            narrowed.append(draft.line[event])
        draft.operand[event] = bits.wrap(draft.operand[event], size)
    return 0


def _fail_compare_exchanges(draft: Draft) -> int:
    for event in range(draft.size):
        if draft.operator[event] == CMPXCHG and draft.loaded[event] != draft.operand[event]:
            draft.kind[event] &= ~WRITE
    return 0

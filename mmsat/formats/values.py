"""Works out a draft's values: what operators write, numbers for names, and wrapping to widths."""

from mmsat.buffers import Bytes
from mmsat.formats import bits, symbols, widths
from mmsat.formats.draft import OPERAND, STORED, Draft
from mmsat.kinds import FENCE, NOTIFY, WRITE, Operator

XCHG = Operator.XCHG
CMPXCHG = Operator.CMPXCHG


def settle(draft: Draft, widest: Bytes, narrowed: list[int]) -> int | None:
    """Rewrite the draft's values in place, and return the number for nil.

    Lists in `narrowed` the lines that a width named elsewhere has changed.
    """
    if len(draft.operator):
        _apply_operators(draft)
    if len(draft.operator) or draft.sized:
        _wrap_events(draft, widest, narrowed)
    nil = symbols.number(draft)
    if len(draft.operator):
        _fail_compare_exchanges(draft)
    return nil


def fitted(draft: Draft, value: int, width: int, line: int) -> int:
    """A value that was read. If it does not fit nothing wrote it, but `init ?` would excuse it."""
    value = bits.fit(value, width)
    if draft.starts_unknown and value != bits.wrap(value, width):
        raise draft.error(f"found {value}, expected a value of {width} bits", line)
    return value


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


def _wrap_events(draft: Draft, widest: Bytes, narrowed: list[int]) -> int:
    for event in range(draft.size):
        kind, line = draft.kind[event], draft.line[event]
        if draft.location[event] < 0 or kind & NOTIFY:
            continue
        width = 8 * widths.size_of(draft, event, widest)
        if not 0 < width < 64:
            continue
        loaded, stored = draft.loaded[event], draft.stored[event]
        # A wait's value is an operand, not something that was read.
        if kind & FENCE:
            draft.loaded[event] = bits.wrap(loaded, width)
        else:
            draft.loaded[event] = fitted(draft, loaded, width, line)
        draft.stored[event] = bits.wrap(stored, width)
        if len(draft.operator):
            draft.operand[event] = bits.wrap(draft.operand[event], width)
        changed = loaded != draft.loaded[event] or stored != draft.stored[event]
        if changed and not (draft.sized or draft.operator[event] or draft.named_width[event]):
            narrowed.append(line)
    return 0


def _fail_compare_exchanges(draft: Draft) -> int:
    for event in range(draft.size):
        if draft.operator[event] == CMPXCHG and draft.loaded[event] != draft.operand[event]:
            draft.kind[event] &= ~WRITE
    return 0

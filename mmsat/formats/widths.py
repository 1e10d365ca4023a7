"""Finds how wide a draft's locations and accesses are, and whether they overlap."""

from mmsat import buffers
from mmsat.buffers import Bytes
from mmsat.formats import bits
from mmsat.formats.draft import Draft

_ALL_BITS = 2**64 - 1


def widest(draft: Draft) -> Bytes:
    """By location, the most bytes that a line names there, or 0. Sets `sized` if they mix.

    An operator that names no width has 8 bytes, but a location with only those is still a cell.
    """
    sizes = buffers.octets(len(draft.locations))  # a bit for each
    named = buffers.octets(len(sizes))
    for event in range(draft.size if len(draft.operator) or len(draft.access_size) else 0):
        size = _named_size(draft, event)
        if size:
            named[draft.location[event]] = True
            _check(draft, event, size)
        if size or (len(draft.operator) and draft.operator[event]):
            sizes[draft.location[event]] |= size or 8
    for location, _, _, size in draft.initials + draft.finals:
        sizes[location] |= size
        named[location] |= size != 0
    for location in range(len(sizes)):
        size = sizes[location] if named[location] else 0
        while size & (size - 1):
            size &= size - 1
            draft.sized = True
        sizes[location] = size
        draft.sized = draft.sized or _covers_another(draft, location, size)
    return sizes


def size_of(draft: Draft, event: int, widest: Bytes) -> int:
    """The bytes of an access, or 0 on a cell. One that does not say has its location's most."""
    most = widest[draft.location[event]]
    if most and len(draft.operator) and draft.operator[event]:
        return _named_size(draft, event) or 8
    return _named_size(draft, event) or most


def _named_size(draft: Draft, event: int) -> int:
    if len(draft.access_size) and draft.access_size[event]:
        return draft.access_size[event]
    return draft.named_width[event] // 8 if len(draft.named_width) else 0


def _check(draft: Draft, event: int, size: int) -> int:
    width = draft.named_width[event] if len(draft.named_width) else 0
    if width and width != 8 * size:
        reason = f"found an operation of {width} bits on M{8 * size}, expected one width"
    elif size == 16 and len(draft.operator) and draft.operator[event]:
        reason = "found an operator on M128, expected '{ }' for more than 64 bits"
    elif size < 8 and draft.value_names is not None:
        reason = f"found {8 * size} bits, expected 64 in a trace whose values have names"
    else:
        return 0
    raise draft.error(reason, draft.line[event])


def _covers_another(draft: Draft, location: int, size: int) -> bool:
    if size > 1 and draft.location_numbers.is_number(location):
        address = draft.location_numbers.keys[location] & _ALL_BITS
        for offset in range(1, size):
            if draft.location_numbers.find_number(bits.as_signed(address + offset)) >= 0:
                return True
    return False

"""What counts as the name of a thread or a location, and which spellings are the same one."""

from mmsat.formats.cursor import Cursor, keyword
from mmsat.formats.draft import Draft

_ALL_BITS = 2**64 - 1
LOCATION = "a location, such as x or M[0]"

# An address is shown as it was first spelled.
DECIMAL = "M[{}]"
HEXADECIMAL = "M[{:#x}]"
VARIABLE = "v{}"

_M8, _M16, _M32 = keyword("m8"), keyword("m16"), keyword("m32")
_M64, _M128 = keyword("m64"), keyword("m128")


def thread(cursor: Cursor, draft: Draft) -> int:
    """The thread that the latest word names."""
    if cursor.word_is_number(cursor.start):
        return numbered_thread(draft, cursor.magnitude)
    index = cursor.word_index(draft.thread_numbers)
    if index == len(draft.threads):
        draft.name_thread(cursor.name())
    return index


def size(cursor: Cursor) -> int:
    """The bytes that the latest word names if it starts a location such as `M32[0]`; else 0."""
    word = cursor.keyword if cursor.peek() == ord("[") else 0
    if word == _M8 or word == _M16:
        return 1 if word == _M8 else 2
    return 4 if word == _M32 else 8 if word == _M64 else 16 if word == _M128 else 0


def location(cursor: Cursor, draft: Draft) -> int:
    """The location that starts with the latest word."""
    if (cursor.keyword == ord("m") or size(cursor)) and cursor.take(ord("[")):
        number = cursor.number("an address")
        if cursor.negative:
            raise cursor.error("an address", cursor.start)
        cursor.expect(ord("]"))
        return address(draft, number, HEXADECIMAL if cursor.hexadecimal else DECIMAL)
    if cursor.text[cursor.start] == ord("v") and cursor.word_is_number(cursor.start + 1):
        return address(draft, cursor.magnitude, VARIABLE)
    if ord("0") <= cursor.text[cursor.start] <= ord("9"):
        raise cursor.error(LOCATION, cursor.start)
    index = cursor.word_index(draft.location_numbers)
    if index == len(draft.locations):
        draft.name_location(cursor.name())
    return index


def numbered_thread(draft: Draft, number: int) -> int:
    index = draft.thread_numbers.of_number(number)
    if index == len(draft.threads):
        draft.name_thread(f"{number & _ALL_BITS}")
    return index


def address(draft: Draft, number: int, spelling: str) -> int:
    """The location at an address."""
    index = draft.location_numbers.of_number(number)
    if index == len(draft.locations):
        draft.name_location(spelling.format(number & _ALL_BITS))
        if spelling != DECIMAL:
            draft.respelled = True
    return index

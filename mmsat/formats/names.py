"""What counts as the name of a thread or a location, and which spellings are the same one."""

from mmsat.formats.cursor import Cursor
from mmsat.formats.draft import Draft

_ALL_BITS = 2**64 - 1
LOCATION = "a location, such as x or M[0]"

# An address is shown as it was first spelled.
DECIMAL = "M[{}]"
HEXADECIMAL = "M[{:#x}]"
VARIABLE = "v{}"


def thread(cursor: Cursor, draft: Draft) -> int:
    """The thread that the latest word names."""
    if cursor.word_is_number(cursor.start):
        return numbered_thread(draft, cursor.magnitude)
    index = cursor.word_index(draft.thread_numbers)
    if index == len(draft.threads):
        draft.name_thread(cursor.name())
    return index


def location(cursor: Cursor, draft: Draft) -> int:
    """The location that starts with the latest word."""
    if cursor.keyword == ord("m") and cursor.take(ord("[")):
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

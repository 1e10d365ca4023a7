"""What counts as the name of a thread or a location, and which spellings are the same one."""

from mmsat.formats.cursor import Cursor
from mmsat.formats.draft import Draft

_ALL_BITS = 2**64 - 1
LOCATION = "a location, such as x or M[0]"


def thread(cursor: Cursor, draft: Draft) -> int:
    """The thread that the latest word names."""
    if cursor.is_digits(cursor.start):
        number = cursor.word_number(cursor.start)
        index = draft.thread_numbers.of_number(number)
        if index == len(draft.threads):
            draft.name_thread(f"{number & _ALL_BITS}")
    else:
        index = cursor.word_index(draft.thread_numbers)
        if index == len(draft.threads):
            draft.name_thread(cursor.name())
    return index


def location(cursor: Cursor, draft: Draft) -> int:
    """The location that starts with the latest word. It is shown as it was first spelled."""
    if cursor.keyword == ord("m") and cursor.take(ord("[")):
        address = cursor.number("an address")
        if cursor.negative:
            raise cursor.error("an address", cursor.start)
        cursor.expect(ord("]"))
        index = draft.location_numbers.of_number(address)
        if index == len(draft.locations):
            number = address & _ALL_BITS
            draft.name_location(f"M[0x{number:x}]" if cursor.hexadecimal else f"M[{number}]")
    elif cursor.text[cursor.start] == ord("v") and cursor.is_digits(cursor.start + 1):
        address = cursor.word_number(cursor.start + 1)
        index = draft.location_numbers.of_number(address)
        if index == len(draft.locations):
            draft.name_location(f"v{address & _ALL_BITS}")
    elif ord("0") <= cursor.text[cursor.start] <= ord("9"):
        raise cursor.error(LOCATION, cursor.start)
    else:
        index = cursor.word_index(draft.location_numbers)
        if index == len(draft.locations):
            draft.name_location(cursor.name())
    return index

"""A shortcut past the grammar for the lines that large traces consist of: `0: M[12] := 345`.

It also takes a pair of stamps, and decides nothing: any other spelling is left to the grammar.
"""

from mmsat.formats import names
from mmsat.formats.cursor import Cursor
from mmsat.formats.draft import Draft
from mmsat.kinds import READ, WRITE

_SAFE_DIGITS = 18


def read_lines(cursor: Cursor, draft: Draft) -> int:
    """Read the plain lines that come next, if any. The cursor is between lines."""
    text = cursor.text
    while cursor.at < len(text):
        thread, at = decimal(text, cursor.at)
        if thread < 0 or text[at] != ord(":") or text[at + 1] != ord(" "):
            break
        if text[at + 2] != ord("M") or text[at + 3] != ord("["):
            break
        address, at = decimal(text, at + 4)
        if address < 0 or text[at] != ord("]") or text[at + 1] != ord(" "):
            break
        writes = text[at + 2] == ord(":")
        if writes + (text[at + 2] == ord("=")) == 0:  # no branch on which: it can't be predicted
            break
        if text[at + 3] != ord("=") or text[at + 4] != ord(" "):
            break
        value, at = decimal(text, at + 5)
        begin, end, at = _stamps(text, at)
        if value < 0 or text[at] != ord("\n"):
            break
        cursor.line_start = cursor.at
        cursor.at = at + 1
        cursor.line += 1
        draft.at_line = cursor.line
        event = draft.add(
            READ + writes * (WRITE - READ),
            names.numbered_thread(draft, thread),
            names.address(draft, address, names.DECIMAL),
            value - value * writes,
            value * writes,
        )
        if begin >= 0:
            draft.set_stamps(event, begin, end)
    return 0


def _stamps(text: bytes, start: int) -> tuple[int, int, int]:
    """The two stamps of ` @ 6:7` at `start`, and where they end; or -1, -1 and `start`."""
    if text[start] == ord(" ") and text[start + 1] == ord("@") and text[start + 2] == ord(" "):
        begin, at = decimal(text, start + 3)
        if begin >= 0 and text[at] == ord(":"):
            end, at = decimal(text, at + 1)
            if end >= begin:
                return begin, end, at
    return -1, -1, start


def decimal(text: bytes, start: int) -> tuple[int, int]:
    """The number at `start`, or -1 if there is none that surely fits, and where it ends."""
    number, at = 0, start
    while ord("0") <= text[at] <= ord("9") and at < start + _SAFE_DIGITS:
        number = 10 * number + text[at] - ord("0")
        at += 1
    return (number if at > start else -1), at

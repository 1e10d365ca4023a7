"""The labels of one trace, which pins may use before the line that defines them."""

from mmsat import buffers
from mmsat.formats.cursor import Cursor
from mmsat.formats.draft import Draft
from mmsat.formats.numbering import Numbering
from mmsat.formats.source import quote
from mmsat.kinds import INITIAL, NO_SOURCE


class Labels:
    """Numbers labels as they appear. A draft's pins hold those numbers until `resolve`."""

    def __init__(self) -> None:
        self.numbers = Numbering()
        self.events = buffers.Stack(0)

    def number(self, cursor: Cursor) -> int:
        """The number of the label that is the latest word."""
        label = cursor.word_index(self.numbers)
        if label == self.events.size:
            cursor.check_name()
            self.events.push(NO_SOURCE)
        return label

    def define(self, cursor: Cursor, draft: Draft) -> int:
        """Give the latest word as a label to the draft's next event."""
        label = self.number(cursor)
        event = self.events.items[label]
        if event != NO_SOURCE:
            line = draft.line[event] if event < draft.size else cursor.line
            raise cursor.error(f"a label that is not repeated from line {line}", cursor.start)
        self.events.items[label] = draft.size
        return 0

    def earlier(self, cursor: Cursor) -> int:
        """Pass a label that is already defined, and return its event."""
        cursor.word("the label of an earlier read")
        label = self.number(cursor)
        if self.events.items[label] == NO_SOURCE:
            raise cursor.error("the label of an earlier read", cursor.start)
        return self.events.items[label]

    def resolve(self, draft: Draft) -> int:
        for at in range(0, draft.pins.size, 3):
            line = draft.pins.items[at + 2]
            if draft.pins.items[at] != INITIAL:
                draft.pins.items[at] = self._event(draft.pins.items[at], draft, line)
            draft.pins.items[at + 1] = self._event(draft.pins.items[at + 1], draft, line)
        return 0

    def _event(self, label: int, draft: Draft, line: int) -> int:
        if self.events.items[label] == NO_SOURCE:
            name = quote(self.numbers.word(label))
            raise draft.error(f"found the unknown label {name}, expected an event's", line)
        return self.events.items[label]

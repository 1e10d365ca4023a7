"""A trace's lines and values as their author wrote them."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mmsat.formats import writer
from mmsat.kinds import NO_END, READ, UNCERTAIN, WRITE
from mmsat.trace import Trace

_LONGEST_LINE = 200
_NUMBER = r"(?i)(?<![\w\[.$-])-?(?:0x[0-9a-f]{1,32}|[0-9]{19,20})\b"
_DEPENDENCY = r" (?:addr|data|ctrl)=line\S+"
_VALUE = r"(?<=[=:]= )-?[0-9]{1,19}\b"


class Row(NamedTuple):
    """One quoted line."""

    label: str
    text: str
    note: str = ""


def aligned(rows: Sequence[Row]) -> list[str]:
    digits = max([len(row.label) for row in rows], default=0)
    return [f"{label:<{digits}}  {text}{note and f'  ({note})'}" for label, text, note in rows]


class Quotes:
    """Quotes the events of `whole`, or those of a part of it: `events` then gives each one's index.

    Where the file's own text was not kept, the event is written out as trace text.
    """

    def __init__(self, whole: Trace, events: Sequence[int] | None = None) -> None:
        self.whole = whole
        self.wording = whole.wording
        self.events = range(whole.size) if events is None else events

    def line(self, event: int) -> str:
        event = self.events[event]
        if written := self._written(event):
            return _fitted(written)
        text, comment = self._tidied(writer.event_text, event), self.wording.comment(event)
        return _fitted(f"{text}  # {comment}" if comment else text)

    def box(self, event: int) -> tuple[str, list[str]]:
        """For a picture: a name, and operations."""
        return str(self.whole.line[self.events[event]]), [self.operation(event)]

    def statement(self, line: int, otherwise: str) -> str:
        """A line that holds no event."""
        return _fitted(self.wording.line(line)) or otherwise

    def operation(self, event: int) -> str:
        """The line without its thread, stamps and comment."""
        event = self.events[event]
        operation = re.split("[@#]", self._written(event))[0].partition(":")[2]
        return " ".join(operation.split()) or self._tidied(writer.operation_text, event)

    def value(self, event: int, value: int) -> str:
        """One of the event's values, which its line may have in hexadecimal or unsigned."""
        event = self.events[event]
        layout, location = self.whole.layout, self.whole.location[event]
        if layout is not None and layout.hexadecimal and layout.size[location]:
            return _in_bytes(value % 256 ** layout.size[location])
        return self._spelled(value, self._written(event) or self.wording.comment(event))

    def stated_value(self, line: int, value: int) -> str:
        return self._spelled(value, self.wording.line(line))

    def failed_write(self, read: int) -> int:
        """The line on which a write failed that alone can have given `read` its value; or 0.

        Of the whole trace's writes this sees only those among `events`; a core has all that count.
        """
        trace, read = self.whole, self.events[read]
        if not self.wording.has_failures or trace.kind[read] & (READ | UNCERTAIN) != READ:
            return 0
        location, value = trace.location[read], trace.loaded[read]
        if value == trace.initial[location]:
            return 0
        end = trace.end[read] if len(trace.end) else NO_END
        for write in self.events:
            same = trace.location[write] == location and trace.stored[write] == value
            in_time = not len(trace.begin) or trace.begin[write] <= end
            if trace.kind[write] & WRITE and write != read and same and in_time:
                return 0
        return self.wording.failed_write(location, value, end)

    def _written(self, event: int) -> str:
        return self.wording.event(event, self.whole.line[event])

    def _tidied(self, write: Callable[[Trace, int], str], event: int) -> str:
        """A commit log's many dependencies only clutter. Hexadecimal values show bytes."""
        text, layout = write(self.whole, event), self.whole.layout
        if layout is not None and self.wording.comment(event):
            text = re.sub(_DEPENDENCY, "", text)
        if layout is not None and layout.hexadecimal:
            text = re.sub(_VALUE, lambda found: _in_bytes(int(found[0]) % 2**64), text)
        return text

    def _spelled(self, value: int, line: str) -> str:
        line = line.partition("#")[0]
        numbers = re.findall(_NUMBER, line)
        for number in numbers:
            if (int(number, 16 if "x" in number.lower() else 10) - value) % 2**64 == 0:
                return str(number)
        text = writer.value_text(self.whole, value)
        if text.startswith("-") and text not in line and any("x" in n.lower() for n in numbers):
            return hex(value % 2**64)  # what an operator made of hexadecimal operands
        return text[:_LONGEST_LINE]


def _in_bytes(value: int) -> str:
    return hex(value) if value > 9 else str(value)


def _fitted(text: str) -> str:
    text = text.replace("\t", " ")
    return text if len(text) <= _LONGEST_LINE else f"{text[: _LONGEST_LINE - 3]}..."

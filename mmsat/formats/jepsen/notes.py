"""What a history tells beside its events: each one's `:node` and `:time`, and the failed writes."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence

from mmsat import buffers
from mmsat.formats import symbols
from mmsat.formats.draft import STORED, Draft
from mmsat.formats.growing import Rows
from mmsat.formats.jepsen.operations import Operation
from mmsat.formats.jepsen.tape import Tape
from mmsat.formats.jepsen.tokens import ABSENT, INTEGER, NIL
from mmsat.formats.limits import SMALLEST
from mmsat.formats.numbering import Numbering
from mmsat.trace.columns import Trace
from mmsat.trace.wording import ValueNames, Wording

# A note is a field's value if that is a natural number. Below these, it is the index of its text.
NO_NOTE = -1
_FIRST_TEXT = -(2**62)
_LONGEST_TEXT = 100


class HistoryWording(Wording):
    """Plain data, in rows.

    Attributes:
        notes: each operation's first event and node, and the times of its two entries.
        failures: each failed write's location, value, begin stamp and `:fail` line.
        pin_lines, objections: by event, what `Lists` found.
    """

    def __init__(
        self,
        notes: Sequence[int],
        texts: ValueNames,
        failures: Sequence[int],
        pin_lines: Sequence[int],
        objections: Mapping[int, str],
    ) -> None:
        self.notes = notes
        self.texts = texts
        self.failures = failures
        self.has_failures = len(failures) > 0
        self.pin_lines = pin_lines
        self.objections = objections

    def comment(self, event: int) -> str:
        end = 4 * bisect_right(range(0, len(self.notes), 4), event, key=self.notes.__getitem__)
        if not end:
            return ""
        node, *times = [self._text(note) for note in self.notes[end - 3 : end]]
        fields = {":node": node, ":time": " to ".join(filter(None, times))}
        return ", ".join([f"{name} {text}" for name, text in fields.items() if text])

    def failed_write(self, location: int, value: int, before: int) -> int:
        rows = zip(*[self.failures[column::4] for column in range(4)], strict=True)
        lines = [row[3] for row in rows if row[:2] == (location, value) and row[2] <= before]
        return max(lines, default=0)

    def pinned_by(self, write: int) -> int:
        return self.pin_lines[write] if self.pin_lines else 0

    def objection(self, read: int) -> str:
        return self.objections.get(read, "")

    def _text(self, note: int) -> str:
        return "" if note == NO_NOTE else self.texts.get(note) or str(note)


class Notes:
    """Collects a `HistoryWording`."""

    def __init__(self, tape: Tape) -> None:
        self.tape = tape
        self.texts = Numbering()
        self.notes = Rows()
        self.noted = False
        self.failures = Rows()
        self.failed_names = buffers.Stack(0)

    def of(self, token: int) -> int:
        tape = self.tape
        if token == ABSENT or tape.sort[token] == NIL:
            return NO_NOTE
        self.noted = True
        if tape.sort[token] == INTEGER and tape.number[token] >= 0:
            return tape.number[token]
        if tape.end[token] - tape.start[token] > _LONGEST_TEXT:
            return NO_NOTE
        return _FIRST_TEXT + self.texts.of_word(tape.text, tape.start[token], tape.end[token])

    def add_events(self, first: int, node: int, invoked: int, completed: int) -> int:
        if self.noted:
            self.notes.push(first)
            self.notes.push(node)
            self.notes.push(invoked)
            self.notes.push(completed)
        return 0

    def add_failure(self, write: Operation, begin: int, line: int) -> int:
        self.failed_names.push(write.named & STORED)
        self.failures.push(write.location)
        self.failures.push(write.stored)
        self.failures.push(begin)
        self.failures.push(line)
        return 0

    def wording(
        self, draft: Draft, trace: Trace, pin_lines: Sequence[int], objections: Mapping[int, str]
    ) -> Wording:
        """Once `draft` has become `trace`, and its names have their numbers."""
        nil = SMALLEST if trace.nil is None else trace.nil
        names = 0 if draft.value_names is None else draft.value_names.size
        rows = self.failures.items
        for row in range(self.failed_names.size):
            value = rows[4 * row + 1]
            if self.failed_names.items[row]:
                rows[4 * row + 1] = symbols.of_name(draft, value, nil)
            elif value == nil or draft.first_name <= value < draft.first_name + names:
                rows[4 * row] = ABSENT  # nobody read this number, so a name took it
        texts = self.texts.words(_FIRST_TEXT)
        return HistoryWording(self.notes.data(), texts, self.failures.data(), pin_lines, objections)

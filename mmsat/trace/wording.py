"""What a file says beyond a trace's columns. Reports show it, and it never affects a verdict."""

from collections.abc import Sequence
from typing import NamedTuple


class ValueNames(NamedTuple):
    """The values that are no numbers, such as `"open"`. They stand as `first`, `first + 1`, ...

    The `i`-th is spelled `letters[ends[i]:ends[i + 1]]`. No other value of the trace is equal.
    """

    first: int
    letters: bytes
    ends: Sequence[int]

    def get(self, value: int) -> str | None:
        index = value - self.first
        if not 0 <= index < len(self.ends) - 1:
            return None
        return self.letters[self.ends[index] : self.ends[index + 1]].decode()


class Wording:
    """How the author put things. A format overrides what it knows, and must pickle."""

    has_failures = False

    def line(self, line: int) -> str:
        """That line of trace text; empty if writing the trace out again would say the same."""
        return ""

    def event(self, event: int, line: int) -> str:
        """As `line`, but without the other events there."""
        return self.line(line)

    def comment(self, event: int) -> str:
        """What another format tells of the event, and trace text has no place for."""
        return ""

    def carriers(self, source_line: int, line: int, dependency: int) -> list[tuple[int, str]]:
        """The line and text of each instruction that carries a `Dependency` between two events."""
        return []

    def unexplained(self, read: int) -> str:
        """Advice, if something that the file does not show may have written what `read` saw."""
        return ""

    def failed_write(self, location: int, value: int, before: int) -> int:
        """The line on which a write of `value` failed, if one began before that stamp; or 0."""
        return 0

    def pinned_by(self, write: int) -> int:
        """The line of a read of a list that shows what `write` directly follows; or 0."""
        return 0

    def objection(self, read: int) -> str:
        """Why the list that `read` returned can't be, if that is so."""
        return ""


class CutWording(Wording):
    """A wording by accesses, for the events that those were cut into."""

    def __init__(self, whole: Wording, origins: Sequence[int]) -> None:
        self.whole = whole
        self.origins = origins

    def line(self, line: int) -> str:
        return self.whole.line(line)

    def event(self, event: int, line: int) -> str:
        return self.whole.event(self.origins[event], line)

    def comment(self, event: int) -> str:
        return self.whole.comment(self.origins[event])

    def carriers(self, source_line: int, line: int, dependency: int) -> list[tuple[int, str]]:
        return self.whole.carriers(source_line, line, dependency)

    def unexplained(self, read: int) -> str:
        return self.whole.unexplained(self.origins[read])

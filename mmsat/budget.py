"""The time that one check may take, and a record of what it spent."""

from collections.abc import Callable, Sequence
from time import monotonic
from typing import Self

from mmsat.errors import OutOfTimeError

Progress = Callable[[float], None]
"""Called now and then with the share of the current step that is done, from any thread."""


class Stalled(float):
    """The share that a search has done, when it is stuck there. `note` is for the user."""

    note: str

    def __new__(cls, done: float, lines: Sequence[int], advice: str) -> Self:
        stalled = super().__new__(cls, done)
        where = f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}"
        stalled.note = (
            f"the search ordered {int(100 * done)}% of the events, and stalled at {where}. {advice}"
        )
        return stalled


class Budget:
    """Long loops call `tick` every few milliseconds.

    This module is not compiled on purpose: running interpreted code is what delivers Ctrl-C.
    """

    # The size of the formula, and the time to build it. Backends add to these.
    variables = 0
    clauses = 0
    encode_seconds = 0.0

    cancelled = False
    done = 0.0

    def __init__(self, seconds: float | None = None, progress: Progress | None = None) -> None:
        self.seconds = seconds
        self.deadline = None if seconds is None else monotonic() + seconds
        self.progress = progress

    def remaining(self) -> float | None:
        return None if self.deadline is None else max(self.deadline - monotonic(), 0.0)

    def tick(self, done: float | None = None) -> None:
        """Raise `OutOfTimeError` if time is up; otherwise report the share `done`."""
        self.done = self.done if done is None else done
        if self.cancelled:
            raise OutOfTimeError("cancelled")
        if self.deadline is not None and monotonic() >= self.deadline:
            note = f"; {self.done.note}" if isinstance(self.done, Stalled) else ""
            raise OutOfTimeError(f"timed out after {self.seconds:g} s{note}")
        if self.progress and done is not None:
            self.progress(done)

"""Counts work. Unlike a clock it reads the same in every run, so the same method always wins."""

from collections.abc import Iterable

from mmsat.backends.lazy.sources.hints import is_interleaved
from mmsat.budget import Stalled
from mmsat.trace import Trace

_SHOWN = 8  # lines
_IN_ORDER = "It would help to list the lines in the order that they happened, or to record stamps"
_UNIQUE = "A violation may lie there. It would help to write each value once, or to pin sources"


class Meter:
    """`seconds` is about what the work takes; only the proportions matter."""

    seconds = 0.0
    farthest = -1.0  # the share that was done at the farthest dead end
    lines: tuple[int, ...] = ()
    advice = ""

    def add_step(self) -> None:
        self.seconds += 2e-5

    def add_pass(self, events: int) -> None:
        """Building a graph of that many events, and going through it."""
        self.seconds += 1e-5 + 2e-7 * events

    def add_work(self, integers: int) -> None:
        self.seconds += 4e-9 * integers

    def add_solve(self, variables: int) -> None:
        self.seconds += 1e-4 + 1e-6 * variables

    def note_dead_end(self, done: float, lines: Iterable[int]) -> None:
        if done >= self.farthest:
            self.farthest, self.lines = done, (*sorted(set(lines))[:_SHOWN],)

    def progress(self, done: float, trace: Trace) -> float:
        """`done`, with where the search stands if it has not got past the farthest dead end."""
        if not self.lines or done > self.farthest + 0.01:
            return done
        if not self.advice:
            self.advice = _UNIQUE if len(trace.begin) or is_interleaved(trace) else _IN_ORDER
        return Stalled(max(done, self.farthest), self.lines, self.advice)

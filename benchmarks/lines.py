"""A line of a table: a run, held against its target."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from benchmarks.session import Run
from mmsat.bench.tables import markdown

HEADINGS = ("Case", "Verdict", "Time", "Memory", "Baseline", "Ratio", "Target", "Met")


class Target(NamedTuple):
    """Every bound that is given must hold, and the run must have reached a verdict."""

    seconds: float | None = None
    megabytes: float | None = None
    faster: float | None = None  # than the baseline, at least so many times
    times: float | None = None  # the baseline's time, at most
    times_memory: float | None = None
    also: tuple[str, bool] | None = None  # any other bound, and whether it held
    verdict: bool = True


class Line(NamedTuple):
    case: str
    run: Run
    target: Target = Target()
    baseline: Run | None = None
    baseline_name: str = ""

    @property
    def ratio(self) -> float:
        return self.run.seconds / self.baseline.seconds if self.baseline else self.run.seconds

    def bounds(self) -> list[tuple[str, bool]]:
        """Each bound in words, and whether it held."""
        run, target, found = self.run, self.target, []
        if target.seconds:
            found.append((f"within {_time(target.seconds)}", run.seconds <= target.seconds))
        if self.baseline and target.faster:
            found.append((f"{target.faster:g}x faster", self.ratio * target.faster <= 1))
        if self.baseline and target.times:
            held = self.baseline.decided and self.ratio <= target.times
            found.append((f"within {target.times:g}x", held))
        if self.baseline and target.times_memory:
            held = run.megabytes <= target.times_memory * self.baseline.megabytes
            found.append((f"{target.times_memory:g}x the memory", held))
        if target.megabytes:
            found.append((f"under {target.megabytes:,g} MB", run.megabytes < target.megabytes))
        return found + ([target.also] if target.also else [])

    @property
    def met(self) -> bool:
        answered = self.run.decided or not self.target.verdict
        return answered and all(held for _, held in self.bounds())

    def cells(self) -> tuple[str, ...]:
        baseline = ratio = ""
        if self.baseline:
            cost = f"{_time(self.baseline.seconds)}, {self.baseline.megabytes:,.0f} MB"
            failed = "" if self.baseline.decided else ", no verdict"
            baseline = f"{self.baseline_name}: {cost}{failed}"
            faster = self.target.faster and self.ratio < 1
            ratio = f"{1 / self.ratio:.1f}x faster" if faster else f"{self.ratio:.2f}x the time"
        target = ", ".join(words for words, _ in self.bounds())
        met = ("yes" if self.met else "NO") if target else ""
        cost_cells = _time(self.run.seconds), f"{self.run.megabytes:,.0f} MB"
        return self.case, _verdicts(self.run), *cost_cells, baseline, ratio, target, met


def worst(case: str, lines: Iterable[Line]) -> Line:
    """One line for many: a miss before a hit, and then the slowest."""
    every = list(lines)
    line = max(every, key=lambda line: (not line.met, line.ratio))
    good = sum(line.met for line in every)
    count = f"{good} of {len(every)} {'met' if line.bounds() else 'decided'}"
    return line._replace(case=f"{case} ({count}; worst: {line.case})")


def table(lines: Iterable[Line]) -> str:
    """Without the columns that no line uses."""
    columns = zip(HEADINGS, *(line.cells() for line in lines), strict=True)
    used = [column for column in columns if any(column[1:])]
    headings, *rows = zip(*used, strict=True)
    return markdown(headings, rows)


def _time(seconds: float) -> str:
    if seconds < 0.001:
        return f"{seconds * 1e6:.3g} us"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.1 else f"{seconds:.3g} s"


def _verdicts(run: Run) -> str:
    counts = Counter(run.verdicts)
    if len(run.verdicts) <= 1:
        return next(iter(counts), "none")
    return ", ".join(f"{count:,} {verdict}" for verdict, count in sorted(counts.items()))

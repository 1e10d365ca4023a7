"""A whole comparison: every backend on every case, in a folder that can be resumed."""

from collections.abc import Callable, Iterator
from pathlib import Path

from mmsat.bench import tables
from mmsat.bench.cases import Case
from mmsat.bench.measure import Limits
from mmsat.bench.rows import Ending, Journal, Row
from mmsat.bench.runs import disagreement, run_case
from mmsat.decide import FALSE_CONFLICT
from mmsat.report.names import printable


class Comparison:
    """
    Attributes:
        disagreements: a message for each case that got both verdicts.
    """

    def __init__(self, folder: Path, limits: Limits) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.limits = limits
        self.journal = Journal(folder / "rows.jsonl", limits)
        self.rows: list[Row] = []
        self.disagreements: list[str] = []

    def run(self, case: Case, backends: list[str], on_row: Callable[[], None]) -> str | None:
        """Returns the disagreement on this case, if there is one."""
        verdicts: dict[str, str | None] = {"construction": case.expected}
        for row in run_case(case, backends, self.limits, self.journal):
            self.rows.append(row)
            verdicts[row.backend] = row.verdict
            if row.reason == FALSE_CONFLICT:
                verdicts |= {row.backend: "inconsistent", "the search for a proof": "consistent"}
            on_row()
        if not (sides := disagreement(verdicts)):
            return None
        kept = self.folder / f"disagreement-{case.digest}.trace"
        kept.write_text(case.text, encoding="utf-8")
        message = f"DISAGREEMENT on {case.name} under {case.model.name}: {sides}; see {kept}"
        self.disagreements.append(printable(message))
        return self.disagreements[-1]

    def summary(self) -> str:
        return tables.summary(self.rows, self.limits.seconds)

    def failures(self) -> Iterator[tuple[str, bool]]:
        """A message for each backend that had errors, and whether it solved nothing."""
        for backend, own in tables.by_backend(self.rows).items():
            if errors := [row for row in own if row.ending is Ending.ERROR]:
                count, first = f"{len(errors)} of {len(own)}", errors[0]
                message = f"{backend} failed on {count} cases, first {first.case}: {first.reason}"
                yield printable(message), not any(row.solved for row in own)

    def reports(self, plots: bool) -> Iterator[tuple[Path, str]]:
        """The files to write, with the text of each."""
        yield self.folder / "results.csv", tables.to_csv([row.record() for row in self.rows])
        yield self.folder / "results.json", tables.to_json(self.journal.heading, self.rows)
        if plots:
            from mmsat.bench.plots import cactus, scaling

            yield self.folder / "cactus.svg", cactus(self.rows, self.limits.seconds)
            if scaled := [row for row in self.rows if row.axis]:
                yield self.folder / "scaling.svg", scaling(scaled, self.limits.seconds)

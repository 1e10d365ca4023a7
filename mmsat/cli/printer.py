"""Prints a campaign's findings as they come, with progress and a closing summary."""

import sys
from collections import Counter, defaultdict

from mmsat.campaign.inputs import Inputs
from mmsat.campaign.plan import ERROR
from mmsat.campaign.running import Finding
from mmsat.cli.endings import Status
from mmsat.cli.progress import ProgressBar
from mmsat.decide import Verdict
from mmsat.report.names import printable


class Printer:
    """Keeps count of what it printed."""

    def __init__(self, inputs: Inputs, bar: ProgressBar, as_json: bool) -> None:
        self.inputs = inputs
        self.bar = bar
        self.as_json = as_json
        self.traces = 0
        self.latest: tuple[int, int] | None = None
        self.verdicts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.flagged: Counter[str] = Counter()
        self.file_count = len(inputs.files)

    def show_share(self, share: float) -> None:
        """How far a check has come. That is the whole story only while there is one trace."""
        if self.file_count == 1 and self.traces <= 1:
            self.bar.show_share(share)

    def print(self, finding: Finding) -> None:
        outcome = finding.outcome
        if outcome.problem:
            self.bar.write(f"{printable(outcome.problem)}\n", sys.stderr)
        if self.as_json:
            import json

            self.bar.write("".join([f"{json.dumps(record)}\n" for record in finding.records()]))
        elif not outcome.problem:
            self.bar.write(f"{printable(finding.place)}: {outcome.text}\n")
        self._count(finding)

    def _count(self, finding: Finding) -> None:
        for record in finding.outcome.records:
            self.verdicts[record["model"]][record["verdict"]] += 1
            if record.get("flags"):
                self.flagged[record["model"]] += 1
        if self.latest == (finding.source, finding.trace):
            return
        self.latest = (finding.source, finding.trace)
        self.traces += 1
        if self.traces > 1 or self.file_count > 1:
            self.bar.label = f"checked {self.traces:,}"
            self.bar.done = finding.source
            self.bar.total = self.file_count if self.file_count > 1 else None

    def print_summary(self) -> None:
        if skipped := self.inputs.skipped:
            note = f"skipped {_counted(len(skipped), 'file')} without a trace format's extension"
            self.bar.write(f"mmsat: {note}, such as {printable(skipped[0])}\n", sys.stderr)
        if self.traces > 1:
            # Standard output holds nothing but JSON, if any.
            self.bar.write(self._summary(), sys.stderr if self.as_json else sys.stdout)

    def _summary(self) -> str:
        lines = ["", f"{self.traces:,} traces in {_counted(self.file_count, 'file')}"]
        width = max(map(len, self.verdicts))
        for model, counts in self.verdicts.items():
            kinds = [f"{counts[kind]:,} {kind}" for kind in (*Verdict, ERROR) if counts[kind]]
            flagged = f"; {self.flagged[model]:,} flagged" if self.flagged[model] else ""
            lines.append(f"  {printable(model):{width}}  {', '.join(kinds)}{flagged}")
        return "\n".join(lines) + "\n"

    def status(self, classifying: bool) -> Status:
        seen = {verdict for counts in self.verdicts.values() for verdict in +counts}
        if ERROR in seen:
            return Status.BAD_INPUT
        if Verdict.INCONSISTENT in seen and not classifying:
            return Status.INCONSISTENT
        return Status.UNKNOWN if Verdict.UNKNOWN in seen else Status.OK


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

"""The report on many traces: a count of verdicts, and an index whose entries unfold."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from mmsat.campaign.plan import ERROR
from mmsat.campaign.running import Finding
from mmsat.decide import Verdict
from mmsat.report.markup import element, to_html

_CLASSIFIED = "classified"
_KINDS = (ERROR, Verdict.INCONSISTENT, Verdict.UNKNOWN, Verdict.CONSISTENT)


def contents(findings: Sequence[Finding], sections: Sequence[str]) -> Iterator[str]:
    """Each finding's section under its entry, with those that need attention first."""
    groups: dict[str, list[str]] = {kind: [] for kind in (*_KINDS, _CLASSIFIED)}
    for finding, section in zip(findings, sections, strict=True):
        groups[_kind(finding)].append(f"<details>{to_html(_entry(finding))}{section}</details>")
    groups = {kind: entries for kind, entries in groups.items() if entries}
    traces = len({(finding.source, finding.trace) for finding in findings})
    files = len({finding.source for finding in findings})
    links = [element("a", kind, href=f"#{kind}") for kind in groups]
    summary = f"{traces:,} traces in {files:,} file{'s' * (files != 1)}. Go to: "
    yield to_html(element("p", summary, *[part for link in links for part in (", ", link)][1:]))
    yield to_html(_counts(findings))
    for kind, entries in groups.items():
        yield to_html(element("h2", f"{kind.capitalize()} ({len(entries):,})", id=kind))
        yield from entries


def _kind(finding: Finding) -> str:
    verdicts = {record["verdict"] for record in finding.outcome.records}
    is_whole = finding.outcome.model is None and finding.outcome.html
    return _CLASSIFIED if is_whole else next(kind for kind in _KINDS if kind in verdicts)


def _entry(finding: Finding) -> Element:
    outcome = finding.outcome
    strongest = [record["model"] for record in outcome.records if record.get("strongest")]
    notes = [
        outcome.name,
        outcome.model and f"under {outcome.model}",
        _kind(finding) == _CLASSIFIED and f"strongest that hold: {', '.join(strongest) or 'none'}",
        any(record.get("flags") for record in outcome.records) and "flagged",
    ]
    told = element("span", " · ".join(note for note in notes if note), class_="note")
    return element("summary", element("code", finding.place), " ", told)


def _counts(findings: Sequence[Finding]) -> Element:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for finding in findings:
        for record in finding.outcome.records:
            counts[record["model"]][record["verdict"]] += 1
    kinds = [kind for kind in _KINDS if any(each[kind] for each in counts.values())]
    rows = [
        [element("th", "model"), *(element("th", kind, class_=kind) for kind in kinds)],
        *(
            [element("th", model), *(element("td", f"{each[kind]:,}") for kind in kinds)]
            for model, each in counts.items()
        ),
    ]
    return element("table", *(element("tr", *row) for row in rows), class_="counts")

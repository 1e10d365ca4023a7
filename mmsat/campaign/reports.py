"""The files that a campaign can leave behind. Each imports what it needs only when asked for."""

from collections.abc import Callable, Sequence

from mmsat.campaign.running import Finding

Report = Callable[[Sequence[Finding]], str]

CORE_MARK = "# Written by mmsat --core\n"


def html_report(findings: Sequence[Finding]) -> str:
    from mmsat.campaign.contents import contents
    from mmsat.report.html import notice, page

    sections = [each.outcome.html or notice(each.place, each.outcome.text) for each in findings]
    has_several = len({(each.source, each.trace) for each in findings}) > 1
    return page(contents(findings, sections) if has_several else sections)


def core_batch(findings: Sequence[Finding]) -> str:
    """Trace text with the core of each inconsistent verdict."""
    cores = [f"{core.rstrip()}\ncheck\n" for finding in findings for core in finding.outcome.cores]
    return "".join(cores or ["# No verdict was inconsistent, so there is no core.\n"]) + CORE_MARK


def junit_report(findings: Sequence[Finding]) -> str:
    from mmsat.campaign.junit import to_xml

    return to_xml(findings)

"""A campaign as JUnit XML, which CI systems show as tests."""

from collections.abc import Sequence
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mmsat.campaign.plan import ERROR
from mmsat.campaign.running import Finding
from mmsat.decide import Verdict
from mmsat.report.names import printable

# The attribute that counts each element.
_COUNTS = {"testcase": "tests", "failure": "failures", "error": "errors"}


def to_xml(findings: Sequence[Finding]) -> str:
    """A suite for each file, and a test for each check or classification."""
    root = Element("testsuites", name="mmsat")
    for (_, file), group in groupby(findings, key=lambda each: (each.source, each.file)):
        suite = SubElement(root, "testsuite", name=printable(file))
        suite.extend([_test_case(finding) for finding in group])
    for element in (root, *root):
        for tag, attribute in _COUNTS.items():
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _test_case(finding: Finding) -> Element:
    """XML can't hold control characters, so users' text must be `printable`, as `text` is."""
    outcome, file = finding.outcome, printable(finding.file)
    name = f"trace {finding.trace}"
    name += f" ({outcome.name})" if outcome.name else ""
    name += f" under {outcome.model}" if outcome.model else ""
    case = Element("testcase", name=printable(name), classname=file)
    verdicts = {record["verdict"] for record in outcome.records}
    headline = outcome.text.partition("\n")[0]
    if verdicts & {ERROR, Verdict.UNKNOWN}:
        detail = SubElement(case, "error", message=headline)
    elif outcome.model and Verdict.INCONSISTENT in verdicts:
        detail = SubElement(case, "failure", message=headline)
    else:
        detail = SubElement(case, "system-out")
    # The schema of Jenkins's xUnit allows no `file` or `line` on a test case.
    detail.text = f"{printable(finding.place)}: {outcome.text}" if outcome.line else outcome.text
    return case

"""`mmsat litmus`: herd7's answers to litmus tests, or a hardware log held against a model."""

import sys
from collections import Counter
from contextlib import ExitStack, closing
from typing import Annotated

from typer import Argument, Exit, Option

from mmsat.cli.endings import Status
from mmsat.cli.files import keep_apart, whole_file
from mmsat.cli.options import Html
from mmsat.errors import InputError
from mmsat.formats.files import chunks
from mmsat.litmus.answer import validate
from mmsat.litmus.batch import Finding, Plan, findings, is_test, tests_at
from mmsat.litmus.limits import UNROLL
from mmsat.litmus.logs import read_log
from mmsat.model.catalogue import load_model
from mmsat.report.names import printable


def litmus(
    paths: Annotated[
        list[str], Argument(metavar="FILE...", help="Tests or directories; - is standard input.")
    ],
    models: Annotated[
        list[str] | None,
        Option(
            "--model",
            "-m",
            metavar="MODEL",
            help="A built-in name or a model file; may be repeated.  [default: the architecture's]",
        ),
    ] = None,
    explain: Annotated[
        bool, Option("--explain", help="Show a witness of the condition, or what forbids it.")
    ] = False,
    observed: Annotated[
        str | None,
        Option(metavar="LOG", help="Report the states in this litmus7 log that are forbidden."),
    ] = None,
    unroll: Annotated[
        int, Option(metavar="N", help="How often a loop may go round again.")
    ] = UNROLL,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="Give up on a test and model after this long.")
    ] = None,
    as_json: Annotated[
        bool, Option("--json", help="Print a line of JSON for each test and model.")
    ] = False,
    html: Html = None,
    jobs: Annotated[
        int | None, Option("--jobs", "-j", metavar="N", min=1, help="Work in N other processes.")
    ] = None,
) -> None:
    """List the final states of litmus tests, as herd7 does."""
    validate(timeout, unroll)
    files = [file for path in paths for file in tests_at(path)]
    if html and is_test(html.name):
        raise InputError("this would overwrite a test; name another file", str(html))
    keep_apart([*files, *(models or ()), observed], [html] if html else [])
    log = None if observed is None else read_log(chunks(observed), observed)
    loaded = [load_model(model) for model in models or ()]
    plan = Plan(loaded or [None], timeout, unroll, explain, as_json, html is not None, log)
    tally: Counter[str] = Counter()
    with ExitStack() as stack:
        report = html and stack.enter_context(whole_file(html))
        kept = []
        for finding in stack.enter_context(closing(findings(files, plan, jobs))):
            _print(finding, as_json)
            _count(finding, tally)
            kept += [finding] if report else []
        if report:
            report.write(_page(kept))
    if log is not None:
        print(_summary(tally), file=sys.stderr if as_json else sys.stdout)
        if not tally["logged"] and not tally["errors"] and not tally["unknown"]:
            raise InputError("found none of these tests in the log", observed)
    raise Exit(_status(tally))


def _print(finding: Finding, as_json: bool) -> None:
    if problem := finding.error or finding.unknown:
        sys.stdout.flush()
        print(printable(problem), file=sys.stderr)
    if as_json:
        import json

        print(json.dumps(finding.record))
    else:
        sys.stdout.write(finding.text)


def _count(finding: Finding, tally: Counter[str]) -> None:
    logged = "absent" if finding.seen is None else "logged"
    tally["errors" if finding.error else "unknown" if finding.unknown else logged] += 1
    tally["seen"] += finding.seen or 0
    tally["forbidden"] += finding.forbidden


def _summary(tally: Counter[str]) -> str:
    counts = {
        "tests in the log": "logged",
        "states seen": "seen",
        "forbidden": "forbidden",
        "tests not in the log": "absent",
    }
    return "; ".join(f"{words}: {tally[key]:,}" for words, key in counts.items())


def _page(found: list[Finding]) -> str:
    from mmsat.report.html import notice, page

    told = [each for each in found if each.html or each.error or each.unknown]
    return page(
        each.html or notice(each.record["file"], each.error or each.unknown) for each in told
    )


def _status(tally: Counter[str]) -> Status:
    if tally["errors"]:
        return Status.BAD_INPUT
    if tally["forbidden"]:
        return Status.INCONSISTENT
    return Status.UNKNOWN if tally["unknown"] else Status.OK

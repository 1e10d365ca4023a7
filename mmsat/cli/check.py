"""`mmsat check` and `mmsat classify`, which differ only in their models and exit status."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from mmsat.backends import DEFAULT_BACKEND
from mmsat.campaign.inputs import Inputs, find_inputs
from mmsat.campaign.plan import Plan
from mmsat.campaign.reports import Report, core_batch, html_report, junit_report
from mmsat.campaign.running import findings, validate
from mmsat.cli.files import protect, whole_file
from mmsat.cli.options import MODEL_DEFAULT, Format, Html, Ignore, Initial
from mmsat.cli.printer import Printer
from mmsat.cli.progress import ProgressBar
from mmsat.errors import InputError
from mmsat.formats.ranges import address_ranges
from mmsat.model.catalogue import load_model


def _command(classifying: bool, summary: str) -> Callable[..., None]:
    def command(
        paths: Annotated[
            list[str],
            Argument(metavar="FILE...", help="Files or directories; - is standard input."),
        ],
        models: Annotated[
            list[str] | None,
            Option(
                "--model",
                "-m",
                metavar="MODEL",
                help=f"A built-in name or a model file; may be repeated.  {MODEL_DEFAULT}",
                hidden=classifying,
            ),
        ] = None,
        backend: Annotated[
            str, Option(metavar="NAME[:SOLVER]", help="See `mmsat backends`.")
        ] = DEFAULT_BACKEND,
        timeout: Annotated[
            float | None,
            Option(metavar="SECONDS", help="Give up on a trace and model after this long."),
        ] = None,
        witness: Annotated[
            bool, Option("--witness", help="Show the orders that make a trace consistent.")
        ] = False,
        explain: Annotated[bool, Option(help="Show why a trace is inconsistent.")] = True,
        as_json: Annotated[
            bool, Option("--json", help="Print a line of JSON for each trace and model.")
        ] = False,
        html: Html = None,
        junit: Annotated[
            Path | None, Option(metavar="FILE", help="Write a JUnit XML report.")
        ] = None,
        core: Annotated[
            Path | None, Option(metavar="FILE", help="Write each core as a trace.")
        ] = None,
        jobs: Annotated[
            int | None, Option("--jobs", "-j", metavar="N", help="Work in N other processes.")
        ] = None,
        scheduler: Annotated[
            str | None, Option(metavar="ADDRESS", help="Work on this Dask cluster.")
        ] = None,
        format: Format = None,
        initial: Initial = None,
        ignore: Ignore = None,
    ) -> None:
        if classifying and models:
            raise InputError("classify takes every built-in model; to choose some, use check")
        plan = Plan(
            None if classifying else tuple(map(load_model, models or ())),
            backend,
            timeout,
            witness,
            explain,
            details=as_json,
            text=not as_json or junit is not None,
            html=html is not None,
            cores=core is not None,
            format=format,
            initial=initial,
            ignore=address_ranges(ignore or ()),
        )
        validate(plan, jobs)
        asked = [(html_report, html), (junit_report, junit), (core_batch, core)]
        reports: dict[Report, Path] = {report: path for report, path in asked if path}
        inputs = find_inputs(paths, format)
        protect([*inputs.paths(), *(models or ())], list(reports.values()))
        printer = _run(inputs, plan, reports, jobs, scheduler)
        raise Exit(printer.status(classifying))

    command.__doc__ = summary
    return command


check = _command(False, "Decide whether a model allows each trace.")
classify = _command(True, "Find the strongest built-in models that allow each trace.")


def _run(
    inputs: Inputs,
    plan: Plan,
    reports: dict[Report, Path],
    jobs: int | None,
    scheduler: str | None,
) -> Printer:
    with ExitStack() as stack:
        files = {report: stack.enter_context(whole_file(path)) for report, path in reports.items()}
        executor = None
        if scheduler is not None:
            from mmsat.campaign.cluster import cluster

            executor, width = stack.enter_context(cluster(scheduler))
            jobs = jobs or width
        printer = Printer(inputs, stack.enter_context(ProgressBar("checking")), plan.details)
        found = findings(inputs, plan, executor=executor, jobs=jobs, progress=printer.show_share)
        kept = []
        for finding in stack.enter_context(closing(found)):
            printer.print(finding)
            if files:
                kept.append(finding)
        printer.print_summary()
        for report, file in files.items():
            file.write(report(kept))
    return printer

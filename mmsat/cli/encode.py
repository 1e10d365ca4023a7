"""`mmsat encode`: a trace's formula for outside solvers, their models, and proofs."""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

from mmsat.backends import BACKENDS
from mmsat.backends.solvers import DEFAULT_SOLVER, SOLVERS
from mmsat.budget import Budget
from mmsat.campaign.running import validate_timeout
from mmsat.cli.endings import Status
from mmsat.cli.files import STANDARD_OUTPUT, protect, whole_file
from mmsat.cli.options import MODEL_DEFAULT, Format, Ignore, Initial
from mmsat.decide import Decision, Verdict, require_meaning
from mmsat.errors import InputError, UndecidedError
from mmsat.evidence import Conflict
from mmsat.formats import chunks, read_all
from mmsat.model.catalogue import load_model
from mmsat.result import Result
from mmsat.trace import Trace
from mmsat.trace.preparing import prepare

if TYPE_CHECKING:
    from mmsat.backends.formula.cnf import Cnf
    from mmsat.backends.formula.exports import Export

_PROVERS = [name for name, kind in SOLVERS.items() if kind.proves]
_STATUS = {
    Verdict.CONSISTENT: Status.OK,
    Verdict.INCONSISTENT: Status.INCONSISTENT,
    Verdict.UNKNOWN: Status.UNKNOWN,
}


def encode(
    file: Annotated[str, Argument(help="A trace; - is standard input.", show_default=False)],
    model: Annotated[
        str | None,
        Option(
            "--model",
            "-m",
            metavar="MODEL",
            help=f"A built-in name or a model file.  {MODEL_DEFAULT}",
        ),
    ] = None,
    to: Annotated[
        Literal["dimacs", "smtlib"] | None,
        Option(
            case_sensitive=False,
            help="The formula's format.  [default: dimacs; smtlib for an --output in .smt2]",
        ),
    ] = None,
    encoding: Annotated[
        Literal["elimination", "triples", "difference"] | None,
        Option(case_sensitive=False, help="How orders are kept transitive; DIMACS has a choice."),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write the formula here.")
    ] = None,
    number: Annotated[
        int | None, Option("--trace", metavar="N", min=0, help="Which trace of a batch, from 0.")
    ] = None,
    simplify: Annotated[bool, Option(help="Fix the pairs that need no search.")] = True,
    decode: Annotated[
        str | None,
        Option(metavar="FILE", help="Verify and show the witness in a solver's output."),
    ] = None,
    proof: Annotated[
        Path | None,
        Option(metavar="FILE", help="Solve the formula; if inconsistent, write a DRUP proof."),
    ] = None,
    solver: Annotated[
        str, Option(metavar="NAME", help=f"For --proof: {', '.join(_PROVERS)}.")
    ] = DEFAULT_SOLVER,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="Give up after this long.")
    ] = None,
    as_json: Annotated[
        bool, Option("--json", help="Print the verdict of --decode or --proof as JSON.")
    ] = False,
    format: Format = None,
    initial: Initial = None,
    ignore: Ignore = None,
) -> None:
    """Write a trace's formula as DIMACS or SMT-LIB 2.

    With --decode or --proof, print a verdict instead; the formula then goes only to --output.
    """
    from mmsat.backends.formula.cnf import Cnf
    from mmsat.backends.formula.encoding import Formula
    from mmsat.backends.formula.exports import EXPORTS

    is_script = output and output.name.lower().removesuffix(".gz").endswith(".smt2")
    to = to or ("smtlib" if is_script else "dimacs")
    encodings = BACKENDS[to].encodings
    if encoding and encoding not in encodings:
        raise InputError(
            f"found --encoding {encoding}, but --to {to} takes: {', '.join(encodings)}"
        )
    if proof and (decode or to != "dimacs" or solver.lower() not in _PROVERS):
        raise InputError(f"--proof needs DIMACS, no --decode, and one of: {', '.join(_PROVERS)}")
    if as_json and not (decode or proof):
        raise InputError("--json prints a verdict, so it needs --decode or --proof")
    if file == decode == "-":
        raise InputError("the trace and --decode can't both be standard input")
    validate_timeout(timeout)
    protect([file, model, decode], [path for path in (output, proof) if path])
    chosen = None if model is None else load_model(model)
    trace = _one_trace(read_all(file, format, initial=initial, ignore=ignore or ()), file, number)
    loaded = chosen or load_model(trace.default_model)
    require_meaning(trace, loaded)
    budget = Budget(timeout)
    prepared = prepare(trace, loaded.architecture.ignored, loaded.architecture.splits)
    formula = Formula(prepared.trace if prepared else trace, loaded, budget, simplify)
    exported = EXPORTS[encoding or encodings[0]](formula)
    if output or not (decode or proof):
        _write(exported, output or STANDARD_OUTPUT)
    if decode:
        decision = _decode(exported, decode, budget)
    elif proof and isinstance(exported, Cnf):
        decision = _prove(trace, exported, solver.lower(), proof, budget)
    else:
        return
    result = Result(trace, loaded, decision)
    record = {"file": file, "trace": number or 0, **result.to_json(witness=True, explain=False)}
    print(json.dumps(record) if as_json else result.to_text(witness=True, explain=False))
    raise Exit(_STATUS[decision.verdict])


def _one_trace(traces: Iterator[Trace | InputError], file: str, number: int | None) -> Trace:
    passed = list(islice(traces, min(number or 0, sys.maxsize)))
    trace = next(traces, None)
    if trace is None and not isinstance(trace := passed[-1], InputError):
        raise InputError(f"found --trace {number}, expected 0 to {len(passed) - 1}", file)
    if isinstance(trace, InputError):
        raise trace
    if number is None and next(traces, None) is not None:
        raise InputError("this holds several traces; choose one with --trace N", file)
    return trace


def _write(exported: "Export", path: Path) -> None:
    from mmsat.backends.formula.legend import legend

    with whole_file(path) as file:
        file.writelines(legend(exported.formula, exported.comment))
        file.writelines(exported.lines())


def _decode(exported: "Export", file: str, budget: Budget) -> Decision:
    from mmsat.backends.external import decode

    try:
        answer = decode(exported, b"".join(chunks(file)), budget)
    except UndecidedError as error:
        budget.tick()
        raise InputError(f"{error}; is it the answer to this very formula?", file) from None
    if isinstance(answer, Conflict):
        # Nothing ties the file to this formula, so its word alone is no verdict.
        return Decision(Verdict.UNKNOWN, reason="the solver says unsatisfiable: no model to verify")
    return Decision(Verdict.CONSISTENT, answer, checked=True, prepared=exported.formula.trace)


class _NoProofError(Exception):
    """Leaves the proof's file as it was."""


def _prove(trace: Trace, cnf: "Cnf", solver: str, path: Path, budget: Budget) -> Decision:
    from mmsat.backends.sat import prove
    from mmsat.decide import decide

    with suppress(_NoProofError), whole_file(path) as file:
        answer = prove(cnf, solver, budget, file.buffer)
        if not isinstance(answer, Conflict):
            raise _NoProofError
    return decide(trace, cnf.formula.model, lambda *_: answer, budget)

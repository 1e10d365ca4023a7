"""Runs a backend, and hands its witness or its refutation to the verifier."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from mmsat import verify
from mmsat.backends import Backend
from mmsat.budget import Budget
from mmsat.buffers import to_list
from mmsat.errors import ConsistentError, InputError, UndecidedError
from mmsat.evidence import Conflict, Refutation, Witness, lifted
from mmsat.kinds import ACCESS, UNCERTAIN
from mmsat.memory import ran_out
from mmsat.model.relations import Step
from mmsat.model.syntax import Model
from mmsat.sorts import RELAYS, describe
from mmsat.trace import Trace
from mmsat.trace.preparing import prepare

FALSE_CONFLICT = (
    "this is a bug in mmsat or in the solver; please report it with the trace "
    "(the backend refuted the trace, but the search for a proof found an order)"
)


class Verdict(StrEnum):
    CONSISTENT = "consistent"
    INCONSISTENT = "inconsistent"
    UNKNOWN = "unknown"


class Decision(NamedTuple):
    """A verdict, with its witness, its conflict or its reason.

    Attributes:
        checked: whether the verifier accepted the witness, or a refutation behind the conflict.
        prepared: the trace that the witness speaks of, if the model takes it otherwise than it is.
    """

    verdict: Verdict
    witness: Witness | None = None
    conflict: Conflict | None = None
    reason: str | None = None
    checked: bool = False
    prepared: Trace | None = None


def refusal(trace: Trace, model: Model) -> str | None:
    """Why `model` says nothing about `trace`, if that is so."""
    if trace.waits and not model.is_one_view_of_all:
        return "wait and notify need a model with one view of all events"
    if len(trace.group) and (reason := _refusal_of_groups(trace, model)):
        return reason
    if Step.RT in model.steps and trace.size and not len(trace.begin):
        return "real time needs stamps, and the trace has none"
    name = model.architecture.name
    if unknown := trace.sorts & ~model.architecture.known:
        event = next(event for event in range(trace.size) if unknown >> trace.sort[event] & 1)
        return f"{name} has no {describe(trace.sort[event])}, as on line {trace.line[event]}"
    if trace.sorts & RELAYS and model.loses_relays:
        return "the trace has relays, and the axioms lack a rule such as 'data ; [Relay]'"
    splits = model.architecture.splits and trace.kinds & UNCERTAIN
    for event, kind in enumerate(to_list(trace.kind) if splits else ()):
        if kind & UNCERTAIN and kind & ACCESS == ACCESS:
            line = trace.line[event]
            return f"{name} takes an update as two events, so line {line} can't be 'maybe'"
    return None


def _refusal_of_groups(trace: Trace, model: Model) -> str | None:
    if trace.transactional:
        if model.is_isolation_level:
            return None
        found = "it is a model of single accesses, and line {} is in a longer transaction"
    elif model.is_isolation_level:
        found = "it is an isolation level, and line {} overlaps an access of another size"
    elif model.is_one_view_of_all or Step.SI in model.steps:
        return None
    else:
        found = "it says nothing of accesses that overlap with different sizes, as on line {}"
    first = next((first for event, first in enumerate(trace.group) if first != event), None)
    return None if first is None else found.format(trace.line[first])


def refusals(trace: Trace, models: Mapping[str, Model]) -> dict[str, str]:
    """The refusal of each of `models` that has one, by name."""
    return {name: why for name, model in models.items() if (why := refusal(trace, model))}


def require_meaning(trace: Trace, model: Model) -> None:
    if reason := refusal(trace, model):
        line = trace.line[0] if trace.size else 0
        raise InputError(f"{model.name} does not apply: {reason}", trace.file, line)


def decide(trace: Trace, model: Model, backend: Backend, budget: Budget) -> Decision:
    """Never raises, but for Ctrl-C: whatever goes wrong is an unknown verdict."""
    try:
        prepared = prepare(trace, model.architecture.ignored, model.architecture.splits)
        if prepared is None:
            return _decide(trace, model, backend, budget)
        decision = _decide(prepared.trace, model, backend, budget)
        conflict = decision.conflict and lifted(decision.conflict, prepared.origins)
        return decision._replace(conflict=conflict, prepared=prepared.trace)
    except ConsistentError:
        reason = FALSE_CONFLICT
    except Exception as error:
        reason = reason_for(error)
    return Decision(Verdict.UNKNOWN, reason=reason)


def _decide(trace: Trace, model: Model, backend: Backend, budget: Budget) -> Decision:
    answer = backend(trace, model, budget)
    if isinstance(answer, Conflict):
        return _refuted(trace, model, answer, budget)
    flaw = verify.find_flaw(trace, model, answer, budget)
    if flaw is None:
        return Decision(Verdict.CONSISTENT, answer, None, None, True)
    return Decision(Verdict.UNKNOWN, reason=_bug(f"the verifier rejected the witness: {flaw}"))


def _refuted(trace: Trace, model: Model, conflict: Conflict, budget: Budget) -> Decision:
    from mmsat.backends.solvers import resolve
    from mmsat.certify import find_lemmas

    lemmas = conflict.lemmas() if conflict.lemmas else find_lemmas(trace, model, conflict, budget)
    if lemmas is None:
        return Decision(Verdict.INCONSISTENT, None, conflict)
    gap = verify.find_gap(trace, model, Refutation(lemmas, resolve), budget)
    if gap is None:
        return Decision(Verdict.INCONSISTENT, None, conflict, None, True)
    return Decision(Verdict.UNKNOWN, reason=_bug(f"the verifier rejected the refutation: {gap}"))


def reason_for(error: Exception) -> str:
    """Why the verdict is unknown after `error`."""
    if isinstance(error, UndecidedError):
        return str(error)
    if ran_out(error):
        return "out of memory"
    return _bug(f"{type(error).__name__}: {error}")


def _bug(what: str) -> str:
    return f"this is a bug in mmsat; please report it with the trace ({what})"

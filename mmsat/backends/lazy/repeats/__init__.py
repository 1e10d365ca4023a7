"""Decides traces whose sources are part of the question; docs/repeated-values.md has the method."""

from functools import partial

from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.repeats import counting, views
from mmsat.backends.lazy.repeats.locations import location_by_location
from mmsat.backends.lazy.repeats.proposals import by_proposals
from mmsat.backends.lazy.repeats.question import Answer, Method, Question
from mmsat.backends.lazy.repeats.race import race
from mmsat.budget import Budget
from mmsat.evidence import Conflict
from mmsat.kinds import NONE
from mmsat.model.catalogue import load_model
from mmsat.model.syntax import Model
from mmsat.trace import Trace


def decide(
    trace: Trace, model: Model, candidates: Candidates, budget: Budget, solver: str
) -> Answer:
    """For a trace in which every certain read, and every final value, has a possible source."""
    method = _solve(Question(trace, model, candidates, budget, solver))
    try:
        while True:
            budget.tick(next(method))
    except StopIteration as stop:
        answer: Answer = stop.value
        return answer
    finally:
        method.close()


def _solve(question: Question) -> Method:
    trace, candidates = question.trace, question.candidates
    if question.presence.unwritten != NONE:
        return Conflict([question.presence.unwritten].copy)
    value = counting.overused_value(trace, candidates, question.presence.status)
    if value != NONE:
        return Conflict(partial(counting.writes_around, trace, candidates, value))
    return (yield from race(_methods(question), 1e-3 + 1e-6 * trace.size, question.budget))


def _methods(question: Question) -> list[Method]:
    trace, model = question.trace, question.model
    methods = []
    if model.is_one_view_of_all:
        methods.append(views.by_the_one_view(question))
    if not trace.waits:
        for name in ("sc", "tso"):
            (family,) = load_model(name).families
            if (family,) != model.families:
                methods.append(views.by_a_stricter_view(question, family))
    if trace.location_count > 1:
        methods.append(location_by_location(question, _solve))
    few = 8 * question.candidates.open_count < trace.size and not trace.waits
    methods.insert(
        0 if few or (not model.is_one_view_of_all and trace.size < 32) else len(methods),
        by_proposals(question),
    )
    return methods

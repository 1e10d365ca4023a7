"""Runs one method of the search for sources, and judges its answer."""

from itertools import islice

from mmsat.backends import find_backend
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.sources.meter import Meter
from mmsat.backends.lazy.sources.problem import Problem
from mmsat.budget import Budget
from mmsat.decide import refusal
from mmsat.errors import TangledError
from mmsat.evidence import Conflict, Witness
from mmsat.model.forms import views_for
from mmsat.trace.preparing import prepare
from mmsat.verify import find_flaw


def problem_of(trace, model):
    """None where the backend answers before it comes to a method."""
    if refusal(trace, model):
        return None
    prepared = prepare(trace, model.architecture.ignored, model.architecture.splits)
    trace = prepared.trace if prepared else trace
    model, candidates = views_for(model, trace), Candidates(trace)
    if candidates.unwritten >= 0 or candidates.impossible_final:
        return None
    problem = Problem(trace, model, candidates, Budget(20), "glucose4", Meter())
    return problem if problem.presence.unwritten < 0 else None


def finish(method, steps=None):
    try:
        for _ in islice(iter(int, 1), steps):
            next(method)
    except StopIteration as stop:
        return stop.value
    except TangledError:
        return None
    return None


def judge(problem, answer, backend="reference"):
    """Fails unless the answer is right, and names its kind."""
    trace, model = problem.trace, problem.model
    if isinstance(answer, Witness):
        assert find_flaw(trace, model, answer, Budget()) is None
    elif answer is not None:
        assert isinstance(find_backend(backend)(trace, model, Budget()), Conflict)
    return type(answer)

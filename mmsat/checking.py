"""The public calls that give verdicts."""

from collections.abc import Callable

from mmsat.backends import DEFAULT_BACKEND, Backend, find_backend
from mmsat.budget import Budget, Progress
from mmsat.decide import Decision, decide, refusals, require_meaning
from mmsat.errors import InputError
from mmsat.model.catalogue import ModelLike, built_in_models, load_model
from mmsat.model.syntax import Model
from mmsat.result import Classification, Result
from mmsat.trace import Trace

_WORTH_REUSING = 64  # events; below this, deciding anew is faster than borrowing evidence


def check(
    trace: Trace,
    model: ModelLike | None = None,
    *,
    backend: str = DEFAULT_BACKEND,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Result:
    """Decide whether `model` allows `trace`.

    Args:
        model: a built-in name, the path of a model file, or a `Model`. By default it is the
            trace's `default_model`: `sc`, or `linearizable` for a history.
        backend: `lazy`, `sat`, `smt` or `reference`; `lazy:glucose4` also picks the solver.
        timeout: seconds, after which the verdict is unknown.
        progress: called now and then with the share of the current step that is done.

    Raises:
        InputError: for an unknown model or backend, or a model that says nothing about the trace.
    """
    loaded = model_for(trace, model, timeout)
    budget = Budget(timeout, progress)
    decision = decide(trace, loaded, find_backend(backend), budget)
    return Result(trace, loaded, decision, budget.remaining())


def classify(
    trace: Trace,
    *,
    backend: str = DEFAULT_BACKEND,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Classification:
    """Check `trace` under every built-in model that applies. `timeout` is for each model.

    Those are the isolation levels if it has transactions, and otherwise the memory models.
    """
    _validate(trace, timeout)
    models = built_in_models(trace.transactional)
    left_out = refusals(trace, models)
    decide_model = _decider(trace, find_backend(backend))
    results = {}
    for name, model in models.items():
        if name not in left_out:
            budget = Budget(timeout, progress)
            results[name] = Result(trace, model, decide_model(model, budget), budget.remaining())
    return Classification(results, left_out)


def model_for(trace: Trace, model: ModelLike | None, timeout: float | None) -> Model:
    """Raises what `check` does for bad arguments."""
    _validate(trace, timeout)
    loaded = load_model(trace.default_model if model is None else model)
    require_meaning(trace, loaded)
    return loaded


def _validate(trace: Trace, timeout: float | None) -> None:
    # Compiled code trusts its arguments, so this can't be left to it.
    if not isinstance(trace, Trace):
        found = type(trace).__name__
        raise TypeError(f"found {found}, expected a Trace from mmsat.parse or mmsat.read")
    validate_timeout(timeout)


def validate_timeout(timeout: float | None) -> None:
    if timeout is not None and not timeout >= 0:
        raise InputError(f"found the timeout {timeout}, expected a number of seconds")


def _decider(trace: Trace, backend: Backend) -> Callable[[Model, Budget], Decision]:
    if trace.size < _WORTH_REUSING:
        return lambda model, budget: decide(trace, model, backend, budget)
    from mmsat.precedents import Precedents

    return Precedents(trace, backend).decide


def assert_consistent(
    trace: Trace,
    model: ModelLike | None = None,
    *,
    backend: str = DEFAULT_BACKEND,
    timeout: float | None = None,
) -> None:
    """For test suites: unless `trace` is consistent, raise `AssertionError` and say why."""
    __tracebackhide__ = True
    result = check(trace, model, backend=backend, timeout=timeout)
    if result.verdict != "consistent":
        raise AssertionError(str(result))

"""The `smt` backend: the formula in difference logic, on Z3."""

from concurrent.futures import Future, wait
from queue import Empty, SimpleQueue
from threading import Thread
from time import perf_counter

import z3

from mmsat.backends import Backend
from mmsat.backends.formula.encoding import Formula
from mmsat.backends.formula.smtlib import Script
from mmsat.backends.solvers import require_room
from mmsat.budget import Budget
from mmsat.errors import InputError, UndecidedError
from mmsat.evidence import Conflict, Witness
from mmsat.model.syntax import Model
from mmsat.trace import Trace

_POLL_SECONDS = 0.02
_PATIENCE_SECONDS = 0.5
_BYTES_TO_START = 100_000_000  # a context, and a thread with its stack and heap
_BYTES_PER_CHARACTER = 20

# A context costs more than a small check, and serves one thread at a time.
_idle_contexts: SimpleQueue[z3.Context] = SimpleQueue()


def backend(solver: str | None) -> Backend:
    if solver and solver.lower() != "z3":
        raise InputError(f"found the solver {solver!r}, expected z3; for others use smtlib:COMMAND")
    return _decide


def _decide(trace: Trace, model: Model, budget: Budget) -> Witness | Conflict:
    start = perf_counter()
    script = Script(Formula(trace, model, budget))
    text = "".join(script.assertions())
    budget.variables += script.variable_count
    budget.clauses += script.clause_count
    budget.encode_seconds += perf_counter() - start
    found = None if script.formula.refuted else _solve(text, budget)
    return Conflict() if found is None else script.witness(found)


def _solve(assertions: str, budget: Budget) -> str | None:
    """A model, if there is one. Z3 works on another thread, so this one can see Ctrl-C."""
    require_room(_BYTES_TO_START + _BYTES_PER_CHARACTER * len(assertions))
    try:
        context = _idle_contexts.get_nowait()
    except Empty:
        context = z3.Context()
    answer: Future[str | None] = Future()
    try:
        Thread(target=_search, args=(assertions, context, answer), daemon=True).start()
        while not wait([answer], _POLL_SECONDS).done:
            budget.tick()
    except BaseException:
        stopper = Thread(target=_stop, args=(context, answer), daemon=True)
        stopper.start()
        stopper.join(_PATIENCE_SECONDS)
        raise
    found = answer.result()
    _idle_contexts.put(context)
    return found


def _search(assertions: str, context: z3.Context, answer: Future[str | None]) -> None:
    try:
        answer.set_result(_check(assertions, context))
    except Exception as error:
        answer.set_exception(MemoryError() if "out of memory" in str(error) else error)


def _check(assertions: str, context: z3.Context) -> str | None:
    solver = z3.SimpleSolver(ctx=context)
    solver.set(ctrl_c=False)
    solver.from_string(assertions)
    status = solver.check()
    if status == z3.unknown:
        raise UndecidedError(f"Z3 gave up: {solver.reason_unknown()}")
    return str(solver.model().sexpr()) if status == z3.sat else None


def _stop(context: z3.Context, answer: Future[str | None]) -> None:
    """Z3 forgets an interrupt that comes before its search, so ask until it ends."""
    while not answer.done():
        context.interrupt()
        wait([answer], _POLL_SECONDS)

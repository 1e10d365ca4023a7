"""The `smt` backend: the formula in difference logic, on Z3."""

import builtins
import sys
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread
from time import perf_counter
from typing import Any

from mmsat.backends import Backend
from mmsat.backends.formula.encoding import Formula
from mmsat.backends.formula.smtlib import Script
from mmsat.budget import Budget
from mmsat.errors import InputError, UndecidedError
from mmsat.evidence import Conflict, Witness
from mmsat.memory import needs_isolation, require_room
from mmsat.model.syntax import Model
from mmsat.processes import patiently
from mmsat.processes.workers import SHARED_POOL
from mmsat.trace import Trace

_POLL_SECONDS = 0.02
_PATIENCE_SECONDS = 0.5
_BYTES_TO_START = 100_000_000  # the library; or a context, and a thread with its stack and heap
_BYTES_PER_CHARACTER = 20

# A context costs more than a small check, and serves one thread at a time.
_idle_contexts: SimpleQueue[Any] = SimpleQueue()


def backend(solver: str | None) -> Backend:
    if solver and solver.lower() != "z3":
        raise InputError(f"found the solver {solver!r}, expected z3; for others use smtlib:COMMAND")
    if not needs_isolation():
        with suppress(MemoryError):
            _z3()  # now, and not in the time of the first check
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
    """A model, if there is one."""
    if needs_isolation():
        return SHARED_POOL.call(partial(_solve, assertions, Budget()), budget)
    search = _Search(assertions)
    try:
        found = patiently(search.run, budget)
    except BaseException:
        search.stop()
        raise
    _idle_contexts.put(search.context)
    return found


class _Search:
    """One thread runs it, and another may stop it."""

    def __init__(self, assertions: str) -> None:
        self.z3 = _z3()
        require_room(_BYTES_TO_START + _BYTES_PER_CHARACTER * len(assertions))
        self.assertions = assertions
        self.context: Any = None
        self.ended = Event()

    def run(self) -> str | None:
        try:
            return self._check()
        except Exception as error:
            if "out of memory" in str(error):
                raise MemoryError from error
            raise
        finally:
            self.ended.set()

    def _check(self) -> str | None:
        try:
            self.context = _idle_contexts.get_nowait()
        except Empty:
            self.context = self.z3.Context()
        solver = self.z3.SimpleSolver(ctx=self.context)
        solver.set(ctrl_c=False)
        solver.from_string(self.assertions)
        status = solver.check()
        if status == self.z3.unknown:
            raise UndecidedError(f"Z3 gave up: {solver.reason_unknown()}")
        return str(solver.model().sexpr()) if status == self.z3.sat else None

    def stop(self) -> None:
        if not self.ended.is_set():
            Thread(target=self._interrupt, daemon=True).start()
            self.ended.wait(_PATIENCE_SECONDS)

    def _interrupt(self) -> None:
        """Z3 forgets an interrupt that comes before its search, so ask until it ends."""
        while not self.ended.is_set():
            if self.context:
                self.context.interrupt()
            self.ended.wait(_POLL_SECONDS)


@cache
def _z3() -> Any:
    """Unless told where to look, Z3 would first try to load its library from the working folder."""
    require_room(_BYTES_TO_START)  # or it says, on standard output, that it found no library
    spec = find_spec("z3")
    if spec and spec.origin:
        package = Path(spec.origin).parent
        folders = [package, package / "lib", Path(sys.prefix, "lib")]
        vars(builtins).setdefault("Z3_LIB_DIRS", list(map(str, folders)))
    return import_module("z3")

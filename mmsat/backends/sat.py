"""The `sat` backend: the whole formula, transitivity included, on a PySAT solver."""

from functools import partial
from time import perf_counter
from typing import IO

from mmsat.backends import Backend
from mmsat.backends.formula.cnf import Cnf
from mmsat.backends.formula.encoding import Formula
from mmsat.backends.solvers import Solver, solver_name
from mmsat.budget import Budget
from mmsat.evidence import Conflict, Witness
from mmsat.model.syntax import Model
from mmsat.trace import Trace


def backend(solver: str | None) -> Backend:
    return partial(_decide, solver=solver_name(solver, incremental=False))


def _decide(trace: Trace, model: Model, budget: Budget, solver: str) -> Witness | Conflict:
    start = perf_counter()
    cnf = Cnf(Formula(trace, model, budget))
    budget.encode_seconds += perf_counter() - start
    return solve(cnf, solver, budget)


def solve(
    cnf: Cnf, solver: str, budget: Budget, proof: IO[bytes] | None = None
) -> Witness | Conflict:
    """With `proof`, a conflict leaves a DRUP refutation of `cnf` there."""
    budget.variables += cnf.variable_count
    budget.clauses += cnf.clause_count
    with Solver(solver, budget, proof) as search:
        start = perf_counter()
        search.add(cnf.clauses())
        budget.encode_seconds += perf_counter() - start
        return cnf.witness(search.model()) if search.solve() else Conflict()

"""The `sat` backend: the whole formula, transitivity included, on a PySAT solver."""

import tempfile
from functools import partial
from time import perf_counter
from typing import IO

from mmsat.backends import Backend
from mmsat.backends.formula.cnf import Cnf
from mmsat.backends.formula.encoding import Formula
from mmsat.backends.formula.exports import AS_CLAUSES
from mmsat.backends.solvers import Solver, solver_name
from mmsat.budget import Budget
from mmsat.evidence import Conflict, Witness
from mmsat.model.syntax import Model
from mmsat.trace import Trace


def backend(solver: str | None, encoding: str) -> Backend:
    return partial(_decide, solver=solver_name(solver, incremental=False), encoding=encoding)


def _decide(
    trace: Trace, model: Model, budget: Budget, solver: str, encoding: str
) -> Witness | Conflict:
    start = perf_counter()
    cnf = AS_CLAUSES[encoding](Formula(trace, model, budget))
    budget.encode_seconds += perf_counter() - start
    return solve(cnf, solver, budget)


def prove(cnf: Cnf, solver: str, budget: Budget, proof: IO[bytes]) -> Witness | Conflict:
    """Like `solve`, but a conflict also writes a DRUP refutation of `cnf` to `proof`."""
    with tempfile.TemporaryFile() as steps:
        answer = solve(cnf, solver, budget, steps)
        if isinstance(answer, Conflict):
            steps.seek(0)
            # A solver that meets the conflict while it takes in clauses leaves out the last step.
            proof.writelines(step for step in steps if step.strip() != b"0")
            proof.write(b"0\n")
    return answer


def solve(
    cnf: Cnf, solver: str, budget: Budget, proof: IO[bytes] | None = None
) -> Witness | Conflict:
    budget.variables += cnf.variable_count
    budget.clauses += cnf.clause_count
    with Solver(solver, budget, proof) as search:
        start = perf_counter()
        search.add(cnf.clauses())
        budget.encode_seconds += perf_counter() - start
        return cnf.witness(search.model()) if search.solve() else Conflict()

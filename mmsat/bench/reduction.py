"""Random 3-SAT, reduced to traces."""

from random import Random

from mmsat.backends.solvers import DEFAULT_SOLVER, Solver
from mmsat.bench.cases import Case
from mmsat.budget import Budget
from mmsat.decide import Verdict
from mmsat.model.catalogue import load_model

_CLAUSES_PER_VARIABLE = 4.26  # where random 3-SAT is hardest, and about half is satisfiable


def random_case(rng: Random, variables: int, name: str) -> Case:
    """Its verdict is known from the clauses themselves."""
    count = round(variables * _CLAUSES_PER_VARIABLE)
    clauses = [_random_clause(rng, variables) for _ in range(count)]
    with Solver(DEFAULT_SOLVER, Budget()) as solver:
        solver.add(clauses)
        expected = Verdict.CONSISTENT if solver.solve() else Verdict.INCONSISTENT
    text = three_sat_trace(variables, clauses)
    return Case(name, load_model("sc"), text, expected, "3-SAT variables", variables)


def three_sat_trace(variables: int, clauses: list[list[int]]) -> str:
    """A trace that is sequentially consistent exactly if the clauses can all hold.

    Two writes race on each variable's location. A literal's thread must see them in one order,
    and then marks the clauses that it satisfies. The judge reads every mark, and only then writes
    both orders, which lets the threads of the false literals finish.
    """
    lines = [f"judge: c{number} == 1" for number in range(len(clauses))]
    for variable in range(1, variables + 1):
        x = f"x{variable}"
        for name, literal, first, second in (("yes", variable, 1, 2), ("no", -variable, 2, 1)):
            thread = f"{name}{variable}"
            lines += [f"set_{thread}: {x} := {first}"]
            lines += [f"{thread}: {x} == {first}", f"{thread}: {x} == {second}"]
            lines += [f"{thread}: c{n} := 1" for n, each in enumerate(clauses) if literal in each]
        lines += [f"judge: {x} := {value}" for value in (1, 2, 1)]
    return "\n".join(lines) + "\n"


def _random_clause(rng: Random, variables: int) -> list[int]:
    return [rng.choice((each, -each)) for each in rng.sample(range(1, variables + 1), 3)]

"""The propositional step: checks a DRUP proof by reverse unit propagation."""

from collections import defaultdict

from mmsat.budget import Budget
from mmsat.evidence import Clause, Resolve
from mmsat.verify.flaw import FlawError


def check_contradiction(clauses: list[Clause], resolve: Resolve, budget: Budget) -> None:
    """Raise `FlawError` unless the clauses can't all hold."""
    formula = _Formula()
    for clause in clauses:
        formula.add(clause)
    if formula.implies(()):
        return
    for step in resolve([tuple(clause) for clause in clauses], budget):
        budget.tick()
        if not formula.implies(step):
            raise FlawError("a step of its resolution proof does not follow")
        formula.add(step)
    if not formula.implies(()):
        raise FlawError("its lemmas don't contradict each other")


class _Formula:
    def __init__(self) -> None:
        self.units: list[Clause] = []
        self.containing: dict[int, list[Clause]] = defaultdict(list)

    def add(self, clause: Clause) -> None:
        literals = tuple(set(clause))
        if len(literals) <= 1:
            self.units.append(literals)
        for literal in literals:
            self.containing[literal].append(literals)

    def implies(self, clause: Clause) -> bool:
        """Whether unit propagation meets a conflict once all of the clause is false."""
        false: set[int] = set()
        pending = [*self.units, *[(-literal,) for literal in clause]]
        while pending:
            left = [literal for literal in pending.pop() if literal not in false]
            if not left:
                return True
            if len(left) == 1 and -left[0] not in false:
                false.add(-left[0])
                pending += self.containing[-left[0]]
        return False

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
        if 0 in step or not formula.implies(step):
            raise FlawError("a step of its resolution proof does not follow")
        formula.add(step)
    if not formula.implies(()):
        raise FlawError("its lemmas don't contradict each other")


class _Formula:
    """`containing` has, for each literal, the numbers of its clauses."""

    def __init__(self) -> None:
        self.clauses: list[set[int]] = []
        self.units: list[int] = []
        self.containing: dict[int, list[int]] = defaultdict(list)

    def add(self, clause: Clause) -> None:
        literals = set(clause)
        if len(literals) <= 1:
            self.units.append(len(self.clauses))
        for literal in literals:
            self.containing[literal].append(len(self.clauses))
        self.clauses.append(literals)

    def implies(self, clause: Clause) -> bool:
        """Whether unit propagation meets a conflict once all of the clause is false."""
        false: set[int] = set()
        lost: dict[int, int] = {}  # by clause, how many of its literals are false
        pending = [self.clauses[unit] for unit in self.units] + [{-each} for each in clause]
        while pending:
            left = pending.pop() - false
            if not left:
                return True
            opposite = -left.pop()
            if opposite not in false:
                false.add(opposite)
                for number in self.containing[opposite]:
                    lost[number] = lost.get(number, 0) + 1
                    if lost[number] >= len(self.clauses[number]) - 1:
                        pending.append(self.clauses[number])
        return False

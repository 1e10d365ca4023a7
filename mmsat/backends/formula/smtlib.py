"""A formula as an SMT-LIB 2 script in difference logic, with positions for events."""

import re
from collections.abc import Iterator
from itertools import chain

from mmsat.backends.formula.encoding import Formula
from mmsat.backends.formula.order import TotalOrder
from mmsat.errors import UndecidedError
from mmsat.evidence import Conflict, Witness
from mmsat.relations.dense.masks import mask_of

_DEFINITION = re.compile(
    r"\(\s*define-fun\s+(\w+)\s*\(\s*\)\s*(?:Int|Bool)\s*(?:\(\s*(-)\s*)?(-?\d{1,40}|true|false)\b"
)


class Script:
    """Only the events that have a variable need a position: the fixed pairs skip the others.

    Positions may be equal. The lower index then comes first, so every order is total.
    """

    comment = ";"
    suffix = ".smt2"

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self._edges = [_fixed_edges(order) for order in formula.orders]
        positions = sum(len(_positions(order)) for order in formula.orders)
        atoms = sum(len(order.variables) for order in formula.orders)
        self.variable_count = formula.clauses.variable_count + positions
        self.clause_count = len(formula.clauses.stated) + atoms + sum(map(len, self._edges))

    def lines(self) -> Iterator[str]:
        yield "(set-option :produce-models true)\n(set-logic QF_IDL)\n"
        yield from self.assertions()
        yield "(check-sat)\n(get-model)\n"

    def assertions(self) -> Iterator[str]:
        clauses = self.formula.clauses
        for variable in range(1, clauses.variable_count + 1):
            yield f"(declare-const v{variable} Bool)\n"
        for order, edges in zip(self.formula.orders, self._edges, strict=True):
            clauses.budget.tick()
            at = _positions(order)
            yield from (f"(declare-const {name} Int)\n" for name in at.values())
            yield from (f"(assert (< {at[first]} {at[second]}))\n" for first, second in edges)
            for (first, second), variable in order.variables.items():
                yield f"(assert (= v{variable} (<= {at[first]} {at[second]})))\n"
        for count, clause in enumerate(clauses.stated):
            if not count % 4096:
                clauses.budget.tick()
            terms = " ".join(f"v{v}" if v > 0 else f"(not v{-v})" for v in clause)
            yield (
                f"(assert (or {terms}))\n" if len(clause) > 1 else f"(assert {terms or 'false'})\n"
            )

    def witness(self, model: str) -> Witness:
        """From `define-fun`s. What they leave out is false, or 0."""
        values = {name: sign + value for name, sign, value in _DEFINITION.findall(model)}
        variables = range(1, self.formula.clauses.variable_count + 1)
        true = {variable for variable in variables if values.get(f"v{variable}") == "true"}
        numbers = {name: int(value) for name, value in values.items() if value[-1].isdigit()}

        def chosen(order: TotalOrder) -> Iterator[tuple[int, int]]:
            at = {event: numbers.get(name, 0) for event, name in _positions(order).items()}
            return ((a, b) if at[a] <= at[b] else (b, a) for a, b in order.variables)

        return self.formula.witness(true, chosen)

    def decode(self, output: str) -> Witness | Conflict:
        """Read what a solver printed for the script."""
        status = re.search(r"^(unsat\s*$|sat\s*$|\(error )", output, re.MULTILINE)
        # A solver may skip a command that it rejects, and answer for the others.
        if not status or "error" in status[0]:
            raise UndecidedError("found no line 'sat' or 'unsat' before any error")
        return Conflict() if status[0].startswith("unsat") else self.witness(output)


def _positions(order: TotalOrder) -> dict[int, str]:
    name = order.name.replace(" ", "").replace(".", "_")
    return {event: f"e{event}_in_{name}" for event in sorted({*chain(*order.variables)})}


def _fixed_edges(order: TotalOrder) -> list[tuple[int, int]]:
    events = _positions(order)
    placed = mask_of(events)
    return [(event, later) for event in events for later in order.next_after(event, placed)]

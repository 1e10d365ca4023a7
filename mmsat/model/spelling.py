"""A term as it would be written, for messages."""

from mmsat.model.relations import (
    IDENTITY,
    Along,
    At,
    Closure,
    Difference,
    Domain,
    Here,
    Intersection,
    Inverse,
    Named,
    Path,
    Product,
    Relation,
    Step,
    Union,
    children,
)
from mmsat.sorts import INITIAL_WRITE, READS, WRITES

_INFIX = {Path: " ; ", Union: " | ", Intersection: " & ", Difference: " \\ ", Product: " * "}
_AROUND = {Closure: "{}+", Inverse: "{}^-1", Domain: "domain({})", Here: "{} & loc", Along: "{}"}
_DEPTH = 3
_OPERANDS = 6


def spelled(term: Relation, depth: int = 0) -> str:
    """Deep or long parts are cut short, and a set is only roughly named."""
    if isinstance(term, Step | Named):
        return term.value if isinstance(term, Step) else term.name
    if isinstance(term, At):
        sorts = term.events.own & ~(1 << INITIAL_WRITE)
        kinds = (
            name for name, all_ in (("R", READS), ("W", WRITES)) if sorts and not sorts & ~all_
        )
        return "id" if term is IDENTITY else f"[{next(kinds, '...')}]"
    if depth > _DEPTH:
        return "..."
    operands = [spelled(child, depth + 1) for child in children(term)[:_OPERANDS]]
    if type(term) in _AROUND:
        return _AROUND[type(term)].format(*operands)
    if type(term) not in _INFIX:
        return "let rec"
    text = _INFIX[type(term)].join(operands + ["..."] * (len(children(term)) > _OPERANDS))
    return f"({text})" if depth else text

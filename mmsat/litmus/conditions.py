"""What a test asks about its final states: places, propositions, and their text."""

import sys
from collections.abc import Callable, Iterator, Sequence
from operator import and_, or_
from typing import NamedTuple

from mmsat.litmus.scanner import NAME, NUMBER, Scanner, token
from mmsat.litmus.terms import Function, Value, apply, equal

MEMORY = sys.maxsize


class Place(NamedTuple):
    """A thread's register, or a location if `thread` is `MEMORY`. They sort as herd7 lists them."""

    thread: int
    rank: int
    name: str

    def __str__(self) -> str:
        return f"[{self.name}]" if self.thread == MEMORY else f"{self.thread}:{self.name}"


def location(name: str) -> Place:
    return Place(MEMORY, 0, name)


class Equality(NamedTuple):
    """`value` is a number, or the name of the location that it points to."""

    place: Place
    value: int | str


class Connection(NamedTuple):
    """`true` is the conjunction of no parts, and `false` their disjunction."""

    connective: str
    parts: "Sequence[Proposition]"


Proposition = Equality | Connection

OR, AND, IMPLIES, NOT = "\\/", "/\\", "=>", "not"
TRUE, FALSE = Connection(AND, ()), Connection(OR, ())

PLACE = rf"(?:P?(\d{{1,4}})\s*:\s*(%?{NAME})|\[\s*({NAME})\s*\]|(%?{NAME}))"
"""Its groups are a thread and its register, a location in brackets, and a bare name."""

_EQUALITY = token(rf"{PLACE}\s*(==?|!=|<>)\s*(?:({NUMBER})|&?({NAME}))")
_OPEN, _CLOSE = token(r"\("), token(r"\)")
_CONSTANT, _NOT = token(r"(true|false)\b"), token(r"not\b|~")
_AND, _OR, _IMPLIES = token(r"/\\|&&"), token(r"\\/|\|\|"), token("=>")

PlaceOf = Callable[[str | None, str | None, str | None, str | None], Place]
"""From the groups of `PLACE`."""


def parse_proposition(scanner: Scanner, place_of: PlaceOf) -> Proposition:
    with scanner.nested():
        alternatives: list[Proposition] = []
        while not alternatives or scanner.take(_OR):
            parts = [_implication(scanner, place_of)]
            while scanner.take(_AND):
                parts.append(_implication(scanner, place_of))
            alternatives.append(connect(AND, parts))
        return connect(OR, alternatives)


def parse_equality(scanner: Scanner, place_of: PlaceOf) -> Proposition | None:
    if not (found := scanner.take(_EQUALITY)):
        return None
    thread, register, bracketed, bare, relation, digits, pointee = found.groups()
    place = place_of(thread, register, bracketed, bare)
    equality = Equality(place, pointee or scanner.number(digits))
    return equality if relation[0] == "=" else negation(equality)


def _implication(scanner: Scanner, place_of: PlaceOf) -> Proposition:
    """As in herd7, and unlike in logic, `=>` binds tighter than a conjunction."""
    premise = _operand(scanner, place_of)
    if not scanner.take(_IMPLIES):
        return premise
    with scanner.nested():
        return Connection(IMPLIES, (premise, _implication(scanner, place_of)))


def _operand(scanner: Scanner, place_of: PlaceOf) -> Proposition:
    if equality := parse_equality(scanner, place_of):
        return equality
    if scanner.take(_NOT):
        with scanner.nested():
            return negation(_operand(scanner, place_of))
    if constant := scanner.take(_CONSTANT):
        return TRUE if constant[1] == "true" else FALSE
    scanner.expect(_OPEN, "a condition on a register or a location, such as 0:r1=1 or x=1")
    inner = parse_proposition(scanner, place_of)
    scanner.expect(_CLOSE, "')'")
    return inner


def connect(connective: str, parts: Sequence[Proposition]) -> Proposition:
    return parts[0] if len(parts) == 1 else Connection(connective, parts)


def negation(proposition: Proposition) -> Proposition:
    return Connection(NOT, (proposition,))


def spelled(proposition: Proposition, within: str | None = None) -> str:
    if isinstance(proposition, Equality):
        return f"{proposition.place}={proposition.value}"
    connective, parts = proposition
    if not parts:
        return "true" if connective == AND else "false"
    if connective == NOT:
        return f"not ({spelled(parts[0])})"
    if connective == IMPLIES:
        text = f"{spelled(parts[0], NOT)} => {spelled(parts[1], IMPLIES)}"
    else:
        text = f" {connective} ".join([spelled(part, connective) for part in parts])
    is_plain = within in (None, connective) or (connective, within) == (AND, OR)
    return text if is_plain else f"({text})"


def equalities(proposition: Proposition) -> Iterator[Equality]:
    pending = [proposition]
    while pending:
        if isinstance(part := pending.pop(), Equality):
            yield part
        else:
            pending += part.parts


def conjuncts(proposition: Proposition) -> list[Proposition]:
    if isinstance(proposition, Equality) or proposition.connective != AND:
        return [proposition]
    return [each for part in proposition.parts for each in conjuncts(part)]


def truth(proposition: Proposition, holds: Callable[[Equality], Value]) -> Value:
    """1 if it holds, and else 0."""
    if isinstance(proposition, Equality):
        return holds(proposition)
    connective, parts = proposition
    values = [truth(part, holds) for part in parts]
    if connective in (NOT, IMPLIES):
        values[0] = apply(equal, values[0], 0)
    return _folded(and_, values or [1]) if connective == AND else _folded(or_, values or [0])


def _folded(function: Function, values: list[Value]) -> Value:
    """By halves, so that a long list makes a shallow term."""
    if not (half := len(values) // 2):
        return values[0]
    return apply(function, _folded(function, values[:half]), _folded(function, values[half:]))

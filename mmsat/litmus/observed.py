"""Finds the states in a log from hardware that a model forbids."""

from functools import partial
from typing import Any, NamedTuple

from mmsat.budget import Budget
from mmsat.errors import UndecidedError
from mmsat.litmus.answer import Answer, State, shown_rows
from mmsat.litmus.conditions import Equality, Place, parse_equality
from mmsat.litmus.logs import Entry
from mmsat.litmus.parser import Test
from mmsat.litmus.scanner import Scanner, token
from mmsat.litmus.states import find_states
from mmsat.litmus.terms import signed

_SEMICOLON, _END = token(";"), token(r"\Z")


class Sighting(NamedTuple):
    """A state that was seen, and that the model forbids."""

    entry: Entry
    state: State
    equalities: list[Equality]

    def to_json(self) -> dict[str, Any]:
        return {"state": self.state, "times": self.entry.times, "line": self.entry.line}


def forbidden(answer: Answer, entries: list[Entry]) -> list[Sighting]:
    """Those that the answer's model does not allow. They may have other places than its test."""
    test, found = answer.test, []
    allowed = {tuple(test.places): {outcome[:-1] for outcome in answer.outcomes}}
    for entry in entries:
        equalities = sorted(_equalities(test, entry), key=lambda each: each.place)
        places = tuple(place for place, _ in equalities)
        if places not in allowed:
            states = find_states(test, answer.model, places, answer.unroll, Budget(answer.seconds))
            allowed[places] = {outcome[:-1] for outcome in states.outcomes}
        values = tuple(
            signed(test.value_of(v), test.type_of(place).bits) for place, v in equalities
        )
        if values not in allowed[places]:
            found.append(Sighting(entry, _state(test, places, values), equalities))
    if found and answer.cut_off:
        line = found[0].entry.line
        raise UndecidedError(f"the state on line {line} of the log may need a loop to go on longer")
    return found


def _state(test: Test, places: tuple[Place, ...], values: tuple[int, ...]) -> State:
    return dict(zip(map(str, places), shown_rows(test, places, [values])[0], strict=True))


def _equalities(test: Test, entry: Entry) -> list[Equality]:
    scanner, found = Scanner(entry.text, entry.file, entry.line), []
    while not scanner.take(_END):
        equality = parse_equality(scanner, partial(test.place, scanner))
        if not isinstance(equality, Equality):
            raise scanner.unexpected("the value of a register or a location, as in '0:r1=1;'")
        found.append(equality)
        scanner.expect(_SEMICOLON, "';'")
    return found

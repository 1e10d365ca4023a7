"""Parses the sets and relations of a model file."""

from collections.abc import Callable
from typing import NamedTuple

from mmsat.kinds import FENCE, READ, SORT, WRITE
from mmsat.model import relations
from mmsat.model.relations import At, Closure, Events, Path, Relation, Step, Union, children, path
from mmsat.model.tokens import Token, Tokens
from mmsat.sorts import sorts_with

MAX_NESTING = 16
MAX_TERMS = 128  # basic relations and [sets] in one relation, with its names written out

KEYWORDS = frozenset(
    "agreeing and as each for forwarding implies let respecting serialize".split()  # noqa: SIM905
)
_STEPS = (Step.PO, Step.PO_LOC, Step.PO_RT, Step.RF, Step.RT, Step.SUPERSEDED)


class Set(NamedTuple):
    """A set of events: its part on the view's location `x`, and its part elsewhere."""

    here: Events
    elsewhere: Events


Value = Set | Relation


def _uniform(bits: int) -> Set:
    events = Events(sorts_with(bits), sorts_with(bits))
    return Set(events, events)


THREAD = Set(Events(sorts_with(SORT), 0), Events(sorts_with(SORT), 0))
LOCATION = Set(_uniform(READ | WRITE).here, Events(0, 0))
PREDEFINED: dict[str, Value] = {
    "all": _uniform(SORT),
    "R": _uniform(READ),
    "W": _uniform(WRITE),
    "F": _uniform(FENCE),
    **{step.value: step for step in _STEPS},
}


class Expressions:
    """Tightest first: `+`, then `&`, `;` and `|`. `names` holds what is in scope."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.names = dict(PREDEFINED)
        self.nesting = 0

    def set(self) -> Set:
        first = self.tokens.next
        return self._as_set(self.value(), first)

    def relation(self) -> Relation:
        first = self.tokens.next
        return self._as_relation(self.value(), first)

    def value(self) -> Value:
        first = self.tokens.next
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise self.tokens.error(first, f"brackets nest deeper than the limit of {MAX_NESTING}")
        value = self._union()
        self.nesting -= 1
        return value

    def _union(self) -> Value:
        value = self._path()
        while self.tokens.accept("|"):
            token = self.tokens.next
            if isinstance(value, Set):
                value = _combine(value, self._as_set(self._path(), token), int.__or__)
            else:
                right = self._as_relation(self._path(), token)
                merged = (*relations.branches(value), *relations.branches(right))
                value = self._bounded(Union(merged), token)
        return value

    def _path(self) -> Value:
        first = self.tokens.next
        value = self._intersection()
        while self.tokens.accept(";"):
            token = self.tokens.next
            left = self._as_relation(value, first)
            right = self._as_relation(self._intersection(), token)
            value = self._bounded(path(left, right), token)
        return value

    def _intersection(self) -> Value:
        first = self.tokens.next
        value = self._closure()
        while self.tokens.accept("&"):
            token = self.tokens.next
            left = self._as_set(value, first)
            value = _combine(left, self._as_set(self._closure(), token), int.__and__)
        return value

    def _closure(self) -> Value:
        first = self.tokens.next
        value = self._atom()
        while self.tokens.accept("+"):
            body = self._as_relation(value, first)
            self.require_a_step(body, first)
            value = body if isinstance(body, Closure) else self._bounded(Closure(body), first)
        return value

    def _atom(self) -> Value:
        token = self.tokens.next
        if self.tokens.accept("("):
            value = self.value()
            self.tokens.expect(")")
            return value
        if self.tokens.accept("["):
            events = self.set()
            self.tokens.expect("]")
            if events.here != events.elsewhere:
                reason = "a relation can't name the view's location; use po-loc to stay on one"
                raise self.tokens.error(token, reason)
            return At(events.here)
        if token.sort != "word" or token.text.lower() in KEYWORDS:
            raise self.tokens.unexpected("a set or a relation")
        if token.text not in self.names:
            raise self.tokens.unexpected(f"a known name: {', '.join(self.names)}")
        return self.names[self.tokens.take().text]

    def require_a_step(self, relation: Relation, token: Token) -> None:
        if _can_stand_still(relation):
            reason = "this relates an event to itself: a [set] needs a step such as po beside it"
            raise self.tokens.error(token, reason)

    def _as_set(self, value: Value, token: Token) -> Set:
        if not isinstance(value, Set):
            raise self.tokens.error(token, "found a relation, expected a set of events")
        return value

    def _as_relation(self, value: Value, token: Token) -> Relation:
        if isinstance(value, Set):
            reason = "found a set of events, expected a relation; write a set as [S] in one"
            raise self.tokens.error(token, reason)
        return value

    def _bounded(self, relation: Relation, token: Token) -> Relation:
        if _size(relation) > MAX_TERMS:
            reason = f"with its names written out, this passes the limit of {MAX_TERMS} terms"
            raise self.tokens.error(token, reason)
        if _depth(relation) > MAX_NESTING:
            reason = f"with its names written out, this nests past the limit of {MAX_NESTING}"
            raise self.tokens.error(token, reason)
        return relation


def _combine(left: Set, right: Set, operator: Callable[[int, int], int]) -> Set:
    return Set(*(Events(*map(operator, a, b)) for a, b in zip(left, right, strict=True)))


def _can_stand_still(relation: Relation) -> bool:
    match relation:
        case Path(parts):
            return all(map(_can_stand_still, parts))
        case Union(branches):
            return any(map(_can_stand_still, branches))
        case _:
            return isinstance(relation, At)


def _size(relation: Relation) -> int:
    return sum(map(_size, children(relation))) or 1


def _depth(relation: Relation) -> int:
    return max((1 + _depth(child) for child in children(relation)), default=0)

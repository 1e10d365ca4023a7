"""Evaluates the expressions of a `.cat` file to terms of the language of relations."""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import NamedTuple

from mmsat.errors import InputError
from mmsat.model.architectures import ARCHITECTURES
from mmsat.model.cat.grammar import Binding, Expression
from mmsat.model.relations import (
    IDENTITY,
    NOTHING,
    At,
    Closure,
    Difference,
    Domain,
    Fixpoint,
    Intersection,
    Inverse,
    Named,
    Path,
    Product,
    Relation,
    Union,
    Unknown,
    at,
    branches,
    children,
    parts,
    path,
    union,
)

MAX_STEPS = 20_000  # expressions evaluated, counting a function's body at each call
MAX_PARTS = 1_000  # of one sequence or union
MAX_NAMES = 2_000
MAX_DEPTH = 100  # of a term, with its names written out; and of calls


class Set(NamedTuple):
    identity: Relation


class Function(NamedTuple):
    call: "Callable[[Expression, list[Value]], Value]"


Value = Relation | Set | Function
Scope = Mapping[str, Value]

EMPTY = Set(NOTHING)
"""`0` and `{}`. Either serves as a set or as a relation."""


# herd defines these, so a `try` must not take them for missing, and go on with something else.
_HERDS_ONLY = frozenset(
    "ADDR B BCC BR DATA EXEC FW NDATA PRED PoD SPEC aligned classes classes-loc co0 cobase "  # noqa: SIM905
    "different-values fromto generate_cos generate_orders iico_ctrl iico_data iico_order "
    "linearisations map partition pco rf-reg same-instance same-instr tag2events".split()
)


class UnknownNameError(InputError):
    pass


class Evaluator:
    """Holds all of one model's expressions to the limits."""

    def __init__(self) -> None:
        self.steps = self.depth = 0
        self.recursing = False
        self.depths: dict[Relation, int] = {}

    def bind(self, bindings: Iterable[Binding], recursive: bool, scope: Scope) -> Scope:
        """`scope` with the bindings, which see each other only if they are recursive."""
        bindings = tuple(bindings)
        if len(scope) + len(bindings) > MAX_NAMES:
            raise bindings[0].value.error(f"past the limit of {MAX_NAMES:,} names")
        if recursive:
            values: list[Value] = [*self._solve(bindings, scope)]
        else:
            values = [self.value(binding.value, scope) for binding in bindings]
        named = {
            name: value if isinstance(value, Set | Function) else Named(name, label, value)
            for (name, _, label), value in zip(bindings, values, strict=True)
        }
        return {**scope, **named}

    def relation(self, expression: Expression, scope: Scope) -> Relation:
        return as_relation(expression, self.value(expression, scope))

    def value(self, expression: Expression, scope: Scope) -> Value:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise expression.error(f"the model passes the limit of {MAX_STEPS:,} operations here")
        self.depth += 1
        try:
            value = self._value(expression, scope) if self.depth <= MAX_DEPTH else None
        finally:
            self.depth -= 1
        term = value.identity if isinstance(value, Set) else value
        if isinstance(term, Path | Union) and len(children(term)) > MAX_PARTS:
            raise expression.error(f"this passes the limit of {MAX_PARTS:,} parts in a row")
        if term is None or (not isinstance(term, Function) and self._depth(term) > MAX_DEPTH):
            reason = f"with its names written out, this nests past the limit of {MAX_DEPTH}"
            raise expression.error(reason)
        assert value is not None
        return value

    def _value(self, expression: Expression, scope: Scope) -> Value:
        form, token, _, operands, bindings, _ = expression
        match form:
            case "name" if token.text in scope:
                return scope[token.text]
            case "name" if token.text in _HERDS_ONLY:
                raise expression.error(f"found herd's {token.text!r}, which is not supported")
            case "name":
                raise UnknownNameError(*expression.error(_not_defined(token.text)).args)
            case "let" | "let rec":
                return self.value(operands[0], self.bind(bindings, form == "let rec", scope))
            case "try":
                try:
                    return self.value(operands[0], scope)
                except UnknownNameError:
                    return self.value(operands[1], scope)
            case "fun":
                return Function(lambda call, values: self._call(expression, scope, call, values))
        return _operate(expression, [self.value(operand, scope) for operand in operands])

    def _call(
        self, function: Expression, scope: Scope, call: Expression, values: list[Value]
    ) -> Value:
        _require_arguments(call, values, len(function.parameters))
        arguments = dict(zip(function.parameters, values, strict=True))
        return self.value(function.operands[0], {**scope, **arguments})

    def _solve(self, bindings: tuple[Binding, ...], scope: Scope) -> list[Relation]:
        first = bindings[0].value
        if self.recursing or any(binding.value.form == "fun" for binding in bindings):
            found = "a 'let rec' inside another" if self.recursing else "a recursive function"
            raise first.error(f"found {found}, which is not supported")
        unknowns: Scope = {binding.name: Unknown(i) for i, binding in enumerate(bindings)}
        self.recursing = True
        try:
            bodies = tuple(self.relation(each.value, {**scope, **unknowns}) for each in bindings)
        finally:
            self.recursing = False
        if not _are_monotone(bodies):
            raise first.error("found a 'let rec' that subtracts or complements its own relations")
        if len(bodies) == 1 and (closed := _closed_form(bodies[0])):
            return [closed]
        return [Fixpoint(bodies, index) for index in range(len(bodies))]

    def _depth(self, term: Relation) -> int:
        """Without recursion, as one long row of `&` is as deep."""
        pending = [] if term in self.depths else [term]
        while pending:
            below = children(pending[-1])
            if unknown := [child for child in below if child not in self.depths]:
                pending += unknown
            else:
                self.depths[pending.pop()] = 1 + max(map(self.depths.__getitem__, below), default=0)
        return self.depths[term]


def _not_defined(name: str) -> str:
    owners = " and ".join(each.name for each in ARCHITECTURES if name in each.sets)
    reason = f"is a set of {owners} only" if owners else "is not defined"
    return f"found the name {name[:40]!r}, which {reason}"


def as_relation(where: Expression, value: Value) -> Relation:
    if value == EMPTY:
        return NOTHING
    if isinstance(value, Set | Function):
        found = "a set" if isinstance(value, Set) else "a function"
        raise where.error(f"found {found}, expected a relation; write a set as [S] in one")
    return value


def _require_arguments(call: Expression, values: list[Value], count: int) -> None:
    if len(values) != count:
        raise call.error(f"found {len(values)} arguments of {call.token.text}, expected {count}")


def _as_set(where: Expression, value: Value) -> Relation:
    if not isinstance(value, Set):
        found = "a function" if isinstance(value, Function) else "a relation"
        raise where.error(f"found {found}, expected a set")
    return value.identity


def _operate(expression: Expression, values: list[Value]) -> Value:
    form, operands = expression.form, expression.operands
    if form in ("0", "_"):
        return EMPTY if form == "0" else Set(IDENTITY)
    if form == "call":
        function, *arguments = values
        if not isinstance(function, Function):
            raise operands[1].error(f"found an operand after {expression.token.text}, no function")
        return function.call(expression, arguments)
    on_sets = form in ("|", "&", "\\", "~") and all(isinstance(value, Set) for value in values)
    if on_sets or form in ("[]", "product"):
        sets = [*map(_as_set, operands, values)]
        if form == "~":
            return Set(_combine_sets("\\", IDENTITY, *sets))
        if on_sets:
            return Set(reduce(lambda left, right: _combine_sets(form, left, right), sets))
        return sets[0] if form == "[]" else Product(*sets)
    first, *rest = relations = [*map(as_relation, operands, values)]
    match form:
        case "|":
            return union(*relations)
        case ";":
            return path(*relations)
        case "&":
            return reduce(Intersection, relations)
        case "\\":
            return Difference(first, union(*rest))
        case "~":
            return Difference(Product(IDENTITY, IDENTITY), first)
        case "+":
            return Closure(first)
        case "*":
            return union(IDENTITY, Closure(first))
        case "?":
            return union(IDENTITY, first)
        case _:
            return Inverse(first)


def _combine_sets(form: str, left: Relation, right: Relation) -> Relation:
    if isinstance(left, At) and isinstance(right, At):
        a, b = left.events.own, right.events.own
        return at({"|": a | b, "&": a & b, "\\": a & ~b}[form])
    if form == "|":
        return union(left, right)
    return Intersection(left, right) if form == "&" else Difference(left, right)


def domain(call: Expression, values: list[Value]) -> Value:
    _require_arguments(call, values, 1)
    relation = as_relation(call, values[0])
    return EMPTY if relation is NOTHING else Set(Domain(relation))


def _signs(term: Relation, known: dict[Relation, frozenset[bool]]) -> frozenset[bool]:
    """True if the term grows with some unknown, and False if it shrinks with one."""
    if term not in known:
        inner = [] if isinstance(term, Fixpoint) else [_signs(t, known) for t in children(term)]
        if isinstance(term, Difference):
            inner[1] = frozenset(not sign for sign in inner[1])
        known[term] = frozenset([True] * isinstance(term, Unknown)).union(*inner)
    return known[term]


def _are_monotone(bodies: tuple[Relation, ...]) -> bool:
    known: dict[Relation, frozenset[bool]] = {}
    return all(False not in _signs(body, known) for body in bodies)


def _closed_form(body: Relation) -> Relation | None:
    """By Arden's rule, `x = a | b;x | x;c` is `b*;a;c*`. With `x;x` too, it is that repeated."""
    x = Unknown(0)
    known: dict[Relation, frozenset[bool]] = {}
    bases, lefts, rights, repeats = [], [], [], False
    for branch in branches(body):
        *before, last = first, *after = parts(branch)
        if branch is path(x, x):
            repeats = True
        elif not _signs(branch, known):
            bases.append(branch)
        elif last is x and not _signs(path(*before), known):
            lefts.append(path(*before))
        elif first is x and not _signs(path(*after), known):
            rights.append(path(*after))
        else:
            return None
    before, after = (
        [union(IDENTITY, Closure(union(*ends)))] * bool(ends) for ends in (lefts, rights)
    )
    solution = path(*before, union(*bases), *after)
    return Closure(solution) if repeats else solution

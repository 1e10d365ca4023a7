"""Turns a `.cat` file, with those that it includes, into a model."""

import re
from collections.abc import Mapping
from functools import cache

from mmsat.model.architectures import ANY_MACHINE, ARCHITECTURES, Architecture
from mmsat.model.cat import library
from mmsat.model.cat.evaluation import Evaluator, Scope, Set, UnknownNameError, as_relation
from mmsat.model.cat.grammar import Check, Let
from mmsat.model.cat.includes import Reader, Source
from mmsat.model.cat.lexer import CatTokens
from mmsat.model.relations import IDENTITY, Named, Relation, at, terms
from mmsat.model.syntax import Axiom, Flag, Model, Test

MAX_AXIOMS = 64

_IMPLIES = re.compile(r"\s*implies\s+([\w+-]+(?:\s*,\s*[\w+-]+)*)\s*")

# For every architecture's sets, a term that can be found again in an axiom. No `let` has that name.
_TRACERS: dict[str, Relation] = {
    name: Named("", name, IDENTITY) for architecture in ARCHITECTURES for name in architecture.sets
}


def parse_cat(text: str, name: str, file: str, read: Reader | None) -> Model:
    """Raises `InputError` at the first mistake. Without `read`, it includes no file from disk."""
    tokens = CatTokens(text, file)
    source = Source(tokens, read)
    titled = _by_title(source.title)
    statements = [*_prelude(titled), *source.statements]
    architecture = titled or _by_sets(statements, tokens)
    axioms, flags = _evaluate(statements, _sets_of(architecture))
    if len(axioms) == sum(isinstance(statement, Check) for statement in _prelude(titled)):
        raise tokens.unexpected("an axiom: 'acyclic', 'irreflexive' or 'empty'")
    claims = (match[1] for comment in source.comments if (match := _IMPLIES.fullmatch(comment)))
    implies = tuple(word.strip() for claim in claims for word in claim.split(","))
    summary = " ".join(source.title[-1].split()) if source.title else ""
    # The file's own axioms come first, as an explanation prefers the first that fails.
    axioms = axioms[1:] + axioms[:1]
    return Model(
        name, summary, source.text, (), False, implies, (*axioms,), (*flags,), architecture
    )


@cache
def _prelude(architecture: Architecture | None) -> list[Let | Check]:
    if architecture is None:
        return _built_in(library.PRELUDE)
    return _prelude(None) + _built_in(library.PRELUDES.get(architecture, ""))


def _built_in(text: str) -> list[Let | Check]:
    return Source(CatTokens(text, "built in"), None).statements


def _by_title(title: list[str]) -> Architecture | None:
    word = next(iter(" ".join(title).lower().split()), "")
    return next((each for each in ARCHITECTURES if word in each.titles), None)


def _by_sets(statements: list[Let | Check], tokens: CatTokens) -> Architecture:
    """The one that best fits the sets that the axioms rest on.

    herd's files try the sets of many architectures, so a mere mention of one says nothing.
    """
    axioms, _ = _evaluate(statements, _TRACERS)
    reached = set(terms(*(axiom.relation for axiom in axioms)))
    used = {name for name, tracer in _TRACERS.items() if tracer in reached}
    unshared = {name for name in used if sum(name in each.sets for each in ARCHITECTURES) == 1}

    def fit(architecture: Architecture) -> tuple[int, int]:
        return len(unshared & architecture.sets.keys()), len(used & architecture.sets.keys())

    if not used and _has_every_name(statements, ANY_MACHINE):
        return ANY_MACHINE
    best = [each for each in ARCHITECTURES if fit(each) == max(map(fit, ARCHITECTURES))]
    complete = [each for each in best if _has_every_name(statements, each)]
    if len(complete) > 1:
        titles = " or ".join(each.titles[0].upper() for each in complete)
        reason = f"its sets suit several architectures; open the file with {titles}"
        raise tokens.error(tokens.tokens[0], reason)
    return (complete or best)[0]


def _has_every_name(statements: list[Let | Check], architecture: Architecture) -> bool:
    try:
        _evaluate(statements, _sets_of(architecture))
    except UnknownNameError:
        return False
    return True


def _sets_of(architecture: Architecture) -> dict[str, Relation]:
    return {name: at(sorts) for name, sorts in architecture.sets.items()}


def _evaluate(
    statements: list[Let | Check], sets: Mapping[str, Relation]
) -> tuple[list[Axiom], list[Flag]]:
    evaluator = Evaluator()
    scope: Scope = {**library.PRIMITIVES, **{name: Set(term) for name, term in sets.items()}}
    axioms: list[Axiom] = []
    flags: list[Flag] = []
    for statement in statements:
        if isinstance(statement, Let):
            scope = evaluator.bind(statement.bindings, statement.recursive, scope)
            continue
        role, test, negated, expression, name, label, token = statement
        value, tokens = evaluator.value(expression, scope), expression.file
        if isinstance(value, Set) and test is Test.EMPTY:
            value = value.identity
        relation = as_relation(expression, value)
        place = f"{tokens.file}:{tokens.line_of(token)}"
        undefined = role == "undefined_unless"
        axiom = Axiom(test, negated != undefined, relation, name, label, place)
        if role:
            flags.append(Flag(axiom, undefined))
        else:
            axioms.append(axiom)
        if len(axioms) + len(flags) > MAX_AXIOMS:
            raise tokens.error(token, f"past the limit of {MAX_AXIOMS} axioms and flags")
    return axioms, flags

"""Turns a `.cat` file, with those that it includes, into a model."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from mmsat.errors import InputError
from mmsat.model.architectures import ANY_MACHINE, ARCHITECTURES, Architecture
from mmsat.model.cat import library
from mmsat.model.cat.evaluation import Evaluator, Scope, Set, UnknownNameError, as_relation
from mmsat.model.cat.grammar import Check, Include, Let, Parser
from mmsat.model.cat.lexer import CatTokens
from mmsat.model.relations import at
from mmsat.model.syntax import Axiom, Flag, Model, Test

MAX_FILES = 32
MAX_AXIOMS = 64

Reader = Callable[[Path], str]

_IMPLIES = re.compile(r"\s*implies\s+([\w+-]+(?:\s*,\s*[\w+-]+)*)\s*")


def parse_cat(text: str, name: str, file: str, read: Reader | None) -> Model:
    """Raises `InputError` at the first mistake. Without `read`, it includes no file from disk."""
    tokens = CatTokens(text, file)
    parser = Parser(tokens)
    title = parser.title()
    statements = [*_prelude(), *_with_includes(parser, read, {Path(file).resolve()})]
    architecture = _by_title(title) or _by_names(statements)
    axioms, flags = _evaluate(statements, architecture)
    if len(axioms) == sum(isinstance(statement, Check) for statement in _prelude()):
        raise tokens.unexpected("an axiom: 'acyclic', 'irreflexive' or 'empty'")
    claims = (match[1] for comment in tokens.comments if (match := _IMPLIES.fullmatch(comment)))
    implies = tuple(word.strip() for claim in claims for word in claim.split(","))
    summary = " ".join(title[-1].split()) if title else ""
    # The file's own axioms come first, as an explanation prefers the first that fails.
    axioms = axioms[1:] + axioms[:1]
    return Model(name, summary, text, (), False, implies, (*axioms,), (*flags,), architecture)


@cache
def _prelude() -> list[Let | Check]:
    return [*_with_includes(Parser(CatTokens(library.PRELUDE, "built in")), None, set())]


def _with_includes(parser: Parser, read: Reader | None, seen: set[Path]) -> Iterator[Let | Check]:
    """As in herd, a file is included only the first time."""
    tokens = parser.tokens
    for statement in parser.statements():
        if not isinstance(statement, Include):
            yield statement
            continue
        name, token = statement
        if name not in library.FILES and (read is None or not name.isprintable()):
            built_in = ", ".join(library.FILES)
            raise tokens.error(token, f"found the file {name[:40]!r}, expected one of {built_in}")
        path = Path(name) if name in library.FILES else Path(tokens.file).parent / name
        if path.resolve() in seen:
            continue
        seen.add(path.resolve())
        if len(seen) > MAX_FILES:
            raise tokens.error(token, f"past the limit of {MAX_FILES} files")
        try:
            text = library.FILES[name] if name in library.FILES or not read else read(path)
        except InputError as error:
            raise tokens.error(token, f"{error.file}: {error.reason}") from None
        included = Parser(CatTokens(text, str(path)))
        included.title()
        yield from _with_includes(included, read, seen)


def _by_title(title: list[str]) -> Architecture | None:
    word = next(iter(" ".join(title).lower().split()), "")
    return next((each for each in ARCHITECTURES if word in each.titles), None)


def _by_names(statements: list[Let | Check]) -> Architecture:
    """The architecture that has the most of the names that the file lacks."""
    evaluator = Evaluator()
    scope = library.PRIMITIVES
    for statement in statements:
        try:
            if isinstance(statement, Let):
                scope = evaluator.bind(statement.bindings, statement.recursive, scope)
            else:
                evaluator.value(statement.value, scope)
        except UnknownNameError:
            continue
    wanted = {name for each in ARCHITECTURES for name in each.sets}.intersection(evaluator.missed)
    fitting = max(ARCHITECTURES, key=lambda each: len(wanted.intersection(each.sets)))
    return fitting if wanted else ANY_MACHINE


def _evaluate(
    statements: list[Let | Check], architecture: Architecture
) -> tuple[list[Axiom], list[Flag]]:
    evaluator = Evaluator()
    sets = {name: Set(at(sorts)) for name, sorts in architecture.sets.items()}
    scope: Scope = {**library.PRIMITIVES, **sets}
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

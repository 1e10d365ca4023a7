"""Parses a model file.

file   = { "let" NAME "=" value | family | "agreeing" | "implies" NAME { "," NAME } }
family = [ "for" "each" scope [ "and" scope ] ] "serialize" set { clause }
scope  = ( "thread" | "location" ) NAME
clause = "respecting" relation [ "as" LABEL ] | "forwarding"
"""

import re

from mmsat.model import relations
from mmsat.model.relations import Closure, Events, Relation, Step
from mmsat.model.syntax import Family, Model, Rule
from mmsat.model.tokens import Token, Tokens
from mmsat.model.views.expressions import KEYWORDS, LOCATION, THREAD, Expressions, Value
from mmsat.sorts import WRITES

MAX_FAMILIES = 8
MAX_RULES = 32  # in one family

_SCOPES = {"thread": THREAD, "location": LOCATION}


_TOKEN = re.compile(
    r"""(?P<skip>\s+|\#[^\n]*)
      | (?P<word>[A-Za-z_]\w*(?:[-+][A-Za-z_]\w*)*)
      | (?P<label>"[^"\n]*")
      | (?P<mark>[][()|&;+=,])
      | (?P<stray>.)""",
    re.VERBOSE,
)


def parse_views(text: str, name: str, file: str) -> Model:
    """Raises `InputError` at the first mistake."""
    matches = (match for match in _TOKEN.finditer(text) if match.lastgroup != "skip")
    tokens = (Token(match.lastgroup or "", match[0], match.start()) for match in matches)
    return _Parser(Tokens(text, file, tokens, folds_case=True)).model(name)


class _Parser:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.expressions = Expressions(tokens)

    def model(self, name: str) -> Model:
        tokens = self.tokens
        families: list[Family] = []
        implies: list[str] = []
        agreeing = False
        while tokens.next.sort != "end" or not families:
            first = tokens.next
            if tokens.accept("let"):
                self._let()
            elif tokens.accept("agreeing"):
                agreeing = True
            elif tokens.accept("implies"):
                implies.append(self._word("a model's name").text)
                while tokens.accept(","):
                    implies.append(self._word("a model's name").text)
            elif first.text.lower() in ("for", "serialize"):
                families.append(self._family())
                if len(families) > MAX_FAMILIES:
                    raise tokens.error(first, f"past the limit of {MAX_FAMILIES} 'serialize's")
            else:
                more = "'respecting', 'forwarding', " if families else ""
                raise tokens.unexpected(
                    f"{more}'serialize', 'for each', 'let', 'agreeing' or 'implies'"
                )
        summary = _opening_comment(tokens.text)
        return Model(name, summary, tokens.text, tuple(families), agreeing, tuple(implies))

    def _let(self) -> None:
        name = self._word("a name")
        self.tokens.expect("=")
        self._define(name, self.expressions.value())

    def _family(self) -> Family:
        tokens = self.tokens
        scopes = self._scopes() if tokens.accept("for") else {}
        tokens.expect("serialize")
        members = self._members("location" in scopes)
        rules: list[Rule] = []
        forwarding = False
        while True:
            first = tokens.next
            if tokens.accept("forwarding"):
                forwarding = True
            elif tokens.accept("respecting"):
                rules.append(self._rule())
                if len(rules) > MAX_RULES:
                    raise tokens.error(first, f"past the limit of {MAX_RULES} rules for one view")
            else:
                break
        for variable in scopes.values():
            del self.expressions.names[variable]
        return Family("thread" in scopes, "location" in scopes, members, tuple(rules), forwarding)

    def _scopes(self) -> dict[str, str]:
        """The variable that stands for the thread, the location, or each."""
        self.tokens.expect("each")
        scopes: dict[str, str] = {}
        while not scopes or (len(scopes) < len(_SCOPES) and self.tokens.accept("and")):
            scope = self.tokens.next.text.lower()
            open_scopes = [name for name in _SCOPES if name not in scopes]
            if scope not in open_scopes:
                raise self.tokens.unexpected(" or ".join(map(repr, open_scopes)))
            self.tokens.take()
            variable = self._word(f"a name for the {scope}")
            self._define(variable, _SCOPES[scope])
            scopes[scope] = variable.text
        return scopes

    def _members(self, per_location: bool) -> Events:
        first = self.tokens.next
        members = self.expressions.set()
        if per_location and members.elsewhere.own:
            reason = "a view for each location holds events on that location only; add '& x'"
            raise self.tokens.error(first, reason)
        if members.here.other & WRITES != WRITES:
            reason = "a view holds every write that its reads might return; start from 'W | ...'"
            raise self.tokens.error(first, reason)
        return members.here

    def _rule(self) -> Rule:
        first = self.tokens.next
        relation = self.expressions.relation()
        self.expressions.require_a_step(relation, first)
        if not all(map(_places_superseded_well, relations.branches(relation))):
            reason = (
                "'superseded' must be a branch of a closure that also has 'po-loc' or 'po', "
                "as in (po-loc | rf | superseded)+, and nothing may be composed with that closure"
            )
            raise self.tokens.error(first, reason)
        label = self.tokens.text_since(first)
        if self.tokens.accept("as"):
            if self.tokens.next.sort != "label":
                raise self.tokens.unexpected("a label in straight double quotes")
            label = self.tokens.take().text[1:-1]
        return Rule(relation, label)

    def _word(self, expected: str) -> Token:
        if self.tokens.next.sort != "word" or self.tokens.next.text.lower() in KEYWORDS:
            raise self.tokens.unexpected(expected)
        return self.tokens.take()

    def _define(self, name: Token, value: Value) -> None:
        if name.text in self.expressions.names:
            raise self.tokens.error(name, f"'{name.text}' is already defined")
        self.expressions.names[name.text] = value


def _places_superseded_well(relation: Relation) -> bool:
    """Only there does one edge for each event generate all of its pairs."""
    if Step.SUPERSEDED not in relations.steps(relation):
        return True
    if not isinstance(relation, Closure):
        return False
    branches = relations.branches(relation.body)
    others = (branch for branch in branches if branch is not Step.SUPERSEDED)
    nested = any(Step.SUPERSEDED in relations.steps(branch) for branch in others)
    return not nested and (Step.PO in branches or Step.PO_LOC in branches)


def _opening_comment(text: str) -> str:
    lines = []
    for line in text.strip().splitlines():
        if not line.lstrip().startswith("#") or not line.strip("# \t"):
            break
        lines.append(line.strip("# \t"))
    return " ".join(lines)

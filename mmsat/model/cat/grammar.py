r"""Parses a `.cat` file into statements and expressions, which `evaluation` gives a meaning.

file       = [ title ] { statement }
statement  = "let" bindings [ "in" ] | "include" STRING | show
           | [ "flag" | "undefined_unless" ] test
test       = [ "~" ] ( "acyclic" | "irreflexive" | "empty" ) expression [ "as" NAME ]
bindings   = [ "rec" ] binding { "and" binding }
binding    = NAME [ parameters ] "=" expression
expression = "let" bindings "in" expression | "try" expression "with" expression
           | "fun" parameters "->" expression | operations

The operators, loosest first, are `|`, `;`, `\`, `&`, the product `*`, `~`, and the postfix ones.
"""

from collections.abc import Callable
from typing import NamedTuple

from mmsat.errors import InputError
from mmsat.model.cat.lexer import CatTokens
from mmsat.model.syntax import Test
from mmsat.model.tokens import Token

MAX_NESTING = 40

_KEYWORDS = frozenset(
    "let rec and in as try with fun begin end include flag undefined_unless show unshow "  # noqa: SIM905
    "acyclic irreflexive empty".split()
)
_UNSUPPORTED = frozenset(
    "assert call catdep debug default do else enum forall from if instructions match not "  # noqa: SIM905
    "procedure subset then variant when ++ ||".split()
)
_INFIX = ("|", ";", "\\", "&")
_POSTFIX = ("*", "+", "?", "^-1")


class Expression(NamedTuple):
    """`form` is an operator, a bracket, a keyword, `name`, `call` or `product`."""

    form: str
    token: Token
    file: CatTokens
    operands: "tuple[Expression, ...]" = ()
    bindings: "tuple[Binding, ...]" = ()
    parameters: tuple[str, ...] = ()

    def error(self, reason: str) -> InputError:
        return self.file.error(self.token, reason)


class Binding(NamedTuple):
    name: str
    value: Expression
    label: str


class Let(NamedTuple):
    recursive: bool
    bindings: tuple[Binding, ...]


class Include(NamedTuple):
    name: str
    token: Token
    end: int


class Check(NamedTuple):
    """`role` is empty, `flag` or `undefined_unless`. A test without a name has its own text."""

    role: str
    test: Test
    negated: bool
    value: Expression
    name: str
    label: str
    token: Token


Statement = Let | Include | Check


class Parser:
    def __init__(self, tokens: CatTokens) -> None:
        self.tokens = tokens
        self.nesting = 0

    def title(self) -> list[str]:
        """The one or two names or strings that may open a file."""
        words: list[str] = []
        while len(words) < 2 and (self._at_name() or self.tokens.next.sort == "label"):
            words.append(self.tokens.take().text.strip('"'))
        return words

    def statements(self) -> list[Statement]:
        found = []
        while self.tokens.next.sort != "end":
            if statement := self._statement():
                found.append(statement)
        return found

    def _statement(self) -> Statement | None:
        tokens, first = self.tokens, self.tokens.next
        if tokens.accept("let"):
            definitions = Let(tokens.accept("rec"), self._bindings())
            tokens.accept("in")
            return definitions
        if tokens.accept("include"):
            if tokens.next.sort != "label":
                raise self._unexpected("a file's name in double quotes")
            return Include(tokens.take().text[1:-1], first, tokens.last.end)
        if tokens.accept("show") or tokens.accept("unshow"):
            self._separated(self._operations)  # only herd's pictures heed these
            if tokens.accept("as"):
                self._name()
            return None
        role = tokens.take().text if first.text in ("flag", "undefined_unless") else ""
        start, negated = tokens.next, tokens.accept("~")
        if tokens.next.text not in tuple(Test):
            raise self._unexpected("'let', 'include', 'acyclic', 'irreflexive', 'empty' or 'flag'")
        test, value = Test(tokens.take().text), self._expression()
        name = self._name() if tokens.accept("as") else tokens.text_since(start)
        return Check(role, test, negated, value, name, tokens.label() or name, first)

    def _bindings(self) -> tuple[Binding, ...]:
        bindings: dict[str, Binding] = {}
        while not bindings or self.tokens.accept("and"):
            token, binding = self.tokens.next, self._binding()
            if bindings.setdefault(binding.name, binding) is not binding:
                raise self.tokens.error(token, f"found {token.text[:40]!r} twice in one 'let'")
        return tuple(bindings.values())

    def _binding(self) -> Binding:
        token, name = self.tokens.next, self._name()
        if self.tokens.accept("="):
            return Binding(name, self._expression(), self.tokens.label())
        return Binding(name, self._function(token, "="), "")

    def _function(self, token: Token, arrow: str) -> Expression:
        if self.tokens.accept("("):
            parameters = [self._name()]
            while self.tokens.accept(","):
                parameters.append(self._name())
            self.tokens.expect(")")
        else:
            parameters = [self._name(f"'{arrow}' or a parameter")]
        self.tokens.expect(arrow)
        return self._node("fun", token, self._expression())._replace(parameters=tuple(parameters))

    def _expression(self) -> Expression:
        tokens, token = self.tokens, self.tokens.next
        self._descend()
        if tokens.accept("let"):
            form, bindings = "let rec" if tokens.accept("rec") else "let", self._bindings()
            tokens.expect("in")
            expression = self._node(form, token, self._expression())._replace(bindings=bindings)
        elif tokens.accept("try"):
            attempt = self._expression()
            tokens.expect("with")
            expression = self._node("try", token, attempt, self._expression())
        else:
            expression = self._function(token, "->") if tokens.accept("fun") else self._operations()
        self.nesting -= 1
        return expression

    def _operations(self, level: int = 0) -> Expression:
        if level == len(_INFIX):
            left, token = self._unary(), self.tokens.next
            is_product = self.tokens.accept("*")
            return self._node("product", token, left, self._unary()) if is_product else left
        operands, token = [self._operations(level + 1)], self.tokens.next
        while self.tokens.accept(_INFIX[level]):
            operands.append(self._operations(level + 1))
        return self._node(_INFIX[level], token, *operands) if operands[1:] else operands[0]

    def _unary(self) -> Expression:
        tokens, nesting = self.tokens, self.nesting
        if tokens.accept("~"):
            self._descend()
            expression = self._node("~", tokens.last, self._unary())
        elif self._at_name():
            expression = self._node("name", tokens.take())
            while self._at_operand(tokens.index) and tokens.next.text != "~":
                self._descend()
                expression = self._node("call", expression.token, expression, *self._arguments())
        else:
            expression = self._simple()
        while tokens.next.text in _POSTFIX:
            if tokens.next.text == "*" and self._at_operand(tokens.index + 1):
                break
            self._descend()
            expression = self._node(tokens.next.text, tokens.take(), expression)
        self.nesting = nesting
        return expression

    def _arguments(self) -> list[Expression]:
        if not self.tokens.accept("("):
            return [self._node("name", self.tokens.take()) if self._at_name() else self._simple()]
        arguments = self._separated(self._expression)
        self.tokens.expect(")")
        return arguments

    def _simple(self) -> Expression:
        tokens, token = self.tokens, self.tokens.next
        if tokens.accept("0") or tokens.accept("_"):
            return self._node(token.text, token)
        if tokens.accept("{"):
            if not tokens.accept("}"):
                raise tokens.error(token, "found a set in braces, of which only {} is supported")
            return self._node("0", token)
        for opener, closer in (("(", ")"), ("begin", "end"), ("[", "]")):
            if tokens.accept(opener):
                inner = self._expression()
                tokens.expect(closer)
                return self._node("[]", token, inner) if opener == "[" else inner
        raise self._unexpected("a set or a relation")

    def _separated(self, parse: Callable[[], Expression]) -> list[Expression]:
        items = [parse()]
        while self.tokens.accept(","):
            items.append(parse())
        return items

    def _at_name(self) -> bool:
        return _is_name(self.tokens.next)

    def _at_operand(self, index: int) -> bool:
        token = self.tokens.tokens[index]
        if token.text == "~":  # it may also begin the next test
            return self.tokens.tokens[index + 1].text not in tuple(Test)
        return _is_name(token) or token.text in ("0", "_", "(", "[", "{", "begin")

    def _name(self, expected: str = "a name") -> str:
        if not self._at_name():
            raise self._unexpected(expected)
        return self.tokens.take().text

    def _node(self, form: str, token: Token, *operands: Expression) -> Expression:
        return Expression(form, token, self.tokens, operands)

    def _descend(self) -> None:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise self.tokens.error(self.tokens.next, f"this nests past the limit of {MAX_NESTING}")

    def _unexpected(self, expected: str) -> InputError:
        token = self.tokens.next
        if token.text in _UNSUPPORTED or token.text == "with":
            return self.tokens.error(token, f"found '{token.text}', which is not supported")
        return self.tokens.unexpected(expected)


def _is_name(token: Token) -> bool:
    return token.sort == "word" and token.text not in _KEYWORDS and token.text not in _UNSUPPORTED

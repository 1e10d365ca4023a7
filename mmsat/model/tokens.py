"""Splits a model file into tokens, and words errors at their place."""

import re
from typing import NamedTuple

from mmsat.errors import InputError

_TOKEN = re.compile(
    r"""(?P<skip>\s+|\#[^\n]*)
      | (?P<word>[A-Za-z_]\w*(?:[-+][A-Za-z_]\w*)*)
      | (?P<label>"[^"\n]*")
      | (?P<mark>[][()|&;+=,])
      | (?P<stray>.)""",
    re.VERBOSE,
)


class Token(NamedTuple):
    sort: str  # "word", "label", "mark" or "end"
    text: str
    offset: int


class Tokens:
    """A cursor over the tokens of one file."""

    def __init__(self, text: str, file: str) -> None:
        self.text = text
        self.file = file
        self.tokens = [
            Token(match.lastgroup or "", match[0], match.start())
            for match in _TOKEN.finditer(text)
            if match.lastgroup != "skip"
        ]
        self.tokens.append(Token("end", "", len(text.rstrip())))
        self.index = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    def take(self) -> Token:
        self.index += 1
        return self.tokens[self.index - 1]

    def accept(self, text: str) -> bool:
        """Take the next token if it is the keyword or mark `text`. Keywords ignore case."""
        found = self.next.text.lower() == text
        self.index += found
        return found

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected(f"'{text}'")

    def text_since(self, first: Token) -> str:
        """The tokens taken from `first` on, as written, on one line and without comments."""
        last = self.tokens[self.index - 1]
        written = self.text[first.offset : last.offset + len(last.text)]
        return " ".join(re.sub("#.*", "", written).split())

    def unexpected(self, expected: str) -> InputError:
        found = "the end of the file" if self.next.sort == "end" else repr(self.next.text[:40])
        return self.error(self.next, f"found {found}, expected {expected}")

    def error(self, token: Token, reason: str) -> InputError:
        line = self.text.count("\n", 0, token.offset) + 1
        column = token.offset - self.text.rfind("\n", 0, token.offset)
        return InputError(reason, self.file, line, column)

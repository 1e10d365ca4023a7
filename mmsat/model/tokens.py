"""Splits a model file of either notation into tokens, and words errors at their place."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from mmsat.errors import InputError

MAX_CHARACTERS = 1 << 16


class Token(NamedTuple):
    sort: str  # "word", "label", "mark", "stray" or "end"
    text: str
    offset: int

    @property
    def end(self) -> int:
        return self.offset + len(self.text)


class Tokens:
    """A cursor over the tokens of one file. With `folds_case`, keywords ignore case."""

    def __init__(self, text: str, file: str, tokens: Iterable[Token], folds_case: bool) -> None:
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"longer than the limit of {MAX_CHARACTERS:,} characters", file)
        self.text = text
        self.file = file
        self.folds_case = folds_case
        self.tokens = [*tokens, Token("end", "", len(text.rstrip()))]
        self.index = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    @property
    def last(self) -> Token:
        return self.tokens[self.index - 1]

    def take(self) -> Token:
        self.index += 1
        return self.last

    def accept(self, text: str) -> bool:
        """Take the next token if it is the keyword or mark `text`."""
        found = (self.next.text.lower() if self.folds_case else self.next.text) == text
        self.index += found
        return found

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected(f"'{text}'")

    def text_since(self, first: Token) -> str:
        """The tokens taken from `first` on, as written, on one line and without comments."""
        start = bisect_left(self.tokens, first.offset, key=lambda token: token.offset)
        taken = pairwise(self.tokens[start : self.index])
        return first.text + "".join(" " * (a.end < b.offset) + b.text for a, b in taken)

    def unexpected(self, expected: str) -> InputError:
        found = "the end of the file" if self.next.sort == "end" else repr(self.next.text[:40])
        return self.error(self.next, f"found {found}, expected {expected}")

    def line_of(self, token: Token) -> int:
        return self.text.count("\n", 0, token.offset) + 1

    def error(self, token: Token, reason: str) -> InputError:
        column = token.offset - self.text.rfind("\n", 0, token.offset)
        return InputError(reason, self.file, self.line_of(token), column)

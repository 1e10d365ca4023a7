"""The tokens of a `.cat` file, and the comments that say something to mmsat."""

import re
from collections.abc import Iterator

from mmsat.model.tokens import Token, Tokens

_TOKEN = re.compile(
    r"""(?P<skip>\s+|(?:\#|//)[^\n]*)
      | (?P<comment>\(\*)
      | (?P<word>_?[A-Za-z][A-Za-z0-9_.-]*'?)
      | (?P<label>"[^"]*")
      | (?P<mark>\^\s*-1|\+\+|\|\||->|[][(){}_0|&*~+\\?=;,])
      | (?P<stray>.)""",
    re.VERBOSE,
)
_BRACKET = re.compile(r"\(\*|\*\)")
_QUOTED = re.compile(r'\s*"([^"]*)"\s*')


class CatTokens(Tokens):
    """
    Attributes:
        comments: the text of each comment in brackets.
        labels: by the offset of a token, the quoted comment that directly follows it.
    """

    def __init__(self, text: str, file: str) -> None:
        self.comments: list[str] = []
        self.labels: dict[int, str] = {}
        super().__init__(text, file, self._scan(), folds_case=False)

    def label(self) -> str:
        """The one after the last token that was taken, or nothing."""
        return self.labels.get(self.last.offset, "")

    def _scan(self) -> Iterator[Token]:
        at, previous = 0, -1
        while match := _TOKEN.match(self.text, at):
            token, at = Token(match.lastgroup or "", match[0], match.start()), match.end()
            if token.sort == "comment":
                at = self._end_of_comment(token)
                self.comments.append(self.text[match.end() : at - 2])
                if quoted := _QUOTED.fullmatch(self.comments[-1]):
                    self.labels.setdefault(previous, " ".join(quoted[1].split()))
            elif token.sort != "skip":
                previous = token.offset
                yield token._replace(text="^-1") if token.text[0] + token.sort == "^mark" else token

    def _end_of_comment(self, opening: Token) -> int:
        depth = 0
        for bracket in _BRACKET.finditer(self.text, opening.offset):
            depth += 1 if bracket[0] == "(*" else -1
            if not depth:
                return bracket.end()
        raise self.error(opening, "found a comment that never ends, expected '*)'")

"""Gathers the statements of a `.cat` file and of those that it includes."""

import os
from collections.abc import Callable
from pathlib import Path

from mmsat.errors import InputError
from mmsat.model.cat import library
from mmsat.model.cat.grammar import Check, Include, Let, Parser
from mmsat.model.cat.lexer import CatTokens
from mmsat.model.tokens import MAX_CHARACTERS

MAX_INCLUDES = 32

Reader = Callable[[Path], str]


class Source:
    """As in herd, a file counts each time that it is included.

    Attributes:
        text: the same model as one file, with those from disk written out.
        comments: the text of each comment in brackets.
    """

    def __init__(self, tokens: CatTokens, read: Reader | None) -> None:
        """Without `read`, only the built-in files can be included."""
        self.read = read
        self.includes = 0
        self.statements: list[Let | Check] = []
        self.comments: list[str] = []
        parser = Parser(tokens)
        self.title = parser.title()
        self.text = self._gather(parser, 0, [os.path.realpath(tokens.file)] if read else [])

    def _gather(self, parser: Parser, start: int, open_files: list[str]) -> str:
        """Returns the file's text from `start` on."""
        tokens, text = parser.tokens, ""
        self.comments += tokens.comments
        for statement in parser.statements():
            if not isinstance(statement, Include):
                self.statements.append(statement)
            elif (included := self._include(tokens, statement, open_files)) is not None:
                text += f"{tokens.text[start : statement.token.offset]}\n{included}\n"
                start = statement.end
                if len(text) + len(tokens.text) - start > MAX_CHARACTERS:
                    reason = f"with this file, past the limit of {MAX_CHARACTERS:,} characters"
                    raise tokens.error(statement.token, reason)
        return text + tokens.text[start:]

    def _include(self, tokens: CatTokens, include: Include, open_files: list[str]) -> str | None:
        """Returns the text that takes the statement's place, if the file is not built in."""
        name, token, _ = include
        self.includes += 1
        if self.includes > MAX_INCLUDES:
            raise tokens.error(token, f"past the limit of {MAX_INCLUDES} includes")
        if name in library.FILES:
            self._gather(Parser(CatTokens(library.FILES[name], name)), 0, open_files)
            return None
        if self.read is None or not name.isprintable():
            built_in = ", ".join(library.FILES)
            raise tokens.error(token, f"found the file {name[:40]!r}, expected one of {built_in}")
        path = Path(tokens.file).parent / name
        if os.path.realpath(path) in open_files:
            raise tokens.error(token, f"found the file {name!r}, which includes itself")
        try:
            text = self.read(path)
        except InputError as error:
            raise tokens.error(token, f"{error.file}: {error.reason}") from None
        parser = Parser(CatTokens(text, str(path)))
        start = parser.tokens.last.end if parser.title() else 0
        rest = self._gather(parser, start, [*open_files, os.path.realpath(path)])
        return f"# {name}\n{rest.strip()}\n# end of {name}"

"""Reads trace text: splits a batch into traces, and goes on after a bad one."""

import re
from collections.abc import Iterator

from mmsat.errors import InputError
from mmsat.formats import rules
from mmsat.formats.cursor import Cursor
from mmsat.formats.draft import Draft
from mmsat.formats.grammar import Grammar
from mmsat.formats.limits import MAX_EVENTS, MAX_LINES, too_many
from mmsat.formats.source import NO_OPERATION, Source
from mmsat.trace import Trace

_CHECK_LINE = re.compile(rb"^[ \t]*check[ \t]*(#.*)?\n", re.IGNORECASE | re.MULTILINE)
_SHORT_LINE_BYTES = 10


def read(source: Source) -> Iterator[Trace | InputError]:
    scanner = Scanner(source)
    while (outcome := scanner.next_trace()) is not None:
        yield outcome


class Scanner:
    """Takes no more from its source than the next trace needs, so that a pipe may stay open."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.cursor = Cursor(source.file)
        self.cursor.load(b"")
        self.expected = min(source.size // _SHORT_LINE_BYTES, MAX_EVENTS)
        self.cursor.line = source.first_line - 1
        self.first = source.first_line == 1
        self.in_bad_trace = False

    def next_trace(self) -> Trace | InputError | None:
        """The next trace or its fault; None at the end. Raises if the file can't be read on."""
        if self.in_bad_trace:
            self._skip_trace()
        grammar = Grammar(self.cursor, Draft(self.source.file, self.expected))
        first = self.first
        self.first = ended = False
        while not ended and (self.cursor.at < len(self.cursor.text) or self._load()):
            try:
                while not ended and self.cursor.begin_line():
                    ended = grammar.read_line()
            except InputError as error:
                return self._give_up(error)
        if not grammar.stated and not first:
            return None
        self.expected = grammar.draft.size
        try:
            return self._finish(grammar)
        except InputError as error:
            return error

    def _finish(self, grammar: Grammar) -> Trace:
        if not grammar.draft.size:
            raise grammar.draft.error(NO_OPERATION, max(self.cursor.line, 1))
        if grammar.labels is not None:
            grammar.labels.resolve(grammar.draft)
        return rules.finish(grammar.draft)

    def _load(self) -> bool:
        if self.cursor.line > MAX_LINES:
            raise InputError(too_many("lines", MAX_LINES), self.source.file, self.cursor.line, 1)
        self.cursor.load(self.source.next_block(self.cursor.line + 1))
        return len(self.cursor.text) > 0

    def _give_up(self, error: InputError) -> InputError:
        self.in_bad_trace = True
        self.expected = 0
        self.cursor.skip_line()
        line = self.cursor.text[self.cursor.line_start : self.cursor.at]
        return self.source.explain(error, line.decode(errors="replace"), "trace")

    def _skip_trace(self) -> int:
        self.in_bad_trace = False
        while True:
            check = _CHECK_LINE.search(self.cursor.text, self.cursor.at)
            end = check.end() if check else len(self.cursor.text)
            self.cursor.line += self.cursor.text.count(b"\n", self.cursor.at, end)
            self.cursor.at = end
            if check or not self._load():
                return 0

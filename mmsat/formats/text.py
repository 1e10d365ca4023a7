"""Reads trace text: splits a batch into traces, and goes on after a bad one."""

from collections.abc import Iterator

from mmsat.errors import InputError
from mmsat.formats import plain, rules
from mmsat.formats.cursor import Cursor
from mmsat.formats.draft import Draft
from mmsat.formats.grammar import Grammar
from mmsat.formats.limits import MAX_EVENTS, LimitError
from mmsat.formats.source import NO_OPERATION, Source
from mmsat.formats.transcript import Copyist
from mmsat.trace.columns import Trace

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
        self.copyist = Copyist()
        self.expected = min(source.size // _SHORT_LINE_BYTES, MAX_EVENTS)
        self.cursor.line = source.first_line - 1
        self.first = source.first_line == 1
        self.in_bad_trace = False

    def next_trace(self) -> Trace | InputError | None:
        """The next trace or its fault; None at the end. Raises if the file can't be read on."""
        if self.in_bad_trace:
            self._skip_trace()
        grammar = Grammar(self.cursor, Draft(self.source.file, self.expected, self.source.initial))
        self.copyist.begin()
        first = self.first
        self.first = False
        while not grammar.ended and self._has_line():
            try:
                self._read_block(grammar)
            except LimitError:
                raise
            except InputError as error:
                self.in_bad_trace = not grammar.ended
                return self._give_up(error)
        if not grammar.stated and not first:
            return None
        self.expected = grammar.draft.size
        try:
            return self._finish(grammar)
        except InputError as error:
            return error

    def _read_block(self, grammar: Grammar) -> int:
        cursor = self.cursor
        while not grammar.ended and cursor.begin_line():
            start, line, states = cursor.line_start, cursor.line, not cursor.at_end()
            grammar.read_line()
            if states:
                self.copyist.keep(cursor.text, start, cursor.at, line, line)
            if grammar.stated and not grammar.ended:
                start = cursor.at
                plain.read_lines(cursor, grammar.draft)
                if grammar.draft.respelled and cursor.at > start:
                    self.copyist.keep(cursor.text, start, cursor.at, line + 1, cursor.line)
        return 0

    def _finish(self, grammar: Grammar) -> Trace:
        if not grammar.draft.size:
            raise grammar.draft.error(NO_OPERATION, max(self.cursor.line, 1))
        if grammar.labels is not None:
            grammar.labels.resolve(grammar.draft)
        grammar.draft.wording = self.copyist.finish(grammar.shared)
        trace = rules.finish(grammar.draft)
        by_default = self.source.initial is None and not grammar.draft.starts_unknown
        for location in grammar.start_as_nil if by_default else ():
            if location not in trace.initial_lines:
                trace.initial[location] = trace.nil or 0
        return trace

    def _has_line(self) -> bool:
        if self.cursor.at == len(self.cursor.text):
            self.cursor.load(self.source.next_block(self.cursor.line + 1))
        return len(self.cursor.text) > 0

    def _give_up(self, error: InputError) -> InputError:
        self.expected = 0
        self.cursor.skip_line()
        return self.source.explain(error, "trace")

    def _skip_trace(self) -> int:
        self.in_bad_trace = False
        grammar = Grammar(self.cursor, Draft(None, 0))
        while not grammar.ended and self._has_line():
            self.cursor.begin_line()
            grammar.skip_line()
        return 0

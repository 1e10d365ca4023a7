"""Reads a history of maps, one at a time: a list of them, or one after another."""

from mmsat.errors import InputError
from mmsat.formats.cursor import keyword
from mmsat.formats.jepsen.entry import Entry
from mmsat.formats.jepsen.history import History
from mmsat.formats.jepsen.tape import RanOutError, Tape
from mmsat.formats.jepsen.tokens import ABSENT, CLOSER, END, MAP, OPENER
from mmsat.formats.limits import MAX_ENTRY_BYTES, too_many
from mmsat.formats.source import CUT_OFF, Source
from mmsat.trace.columns import Trace

_PROCESS = keyword("process")
_TYPE = keyword("type")
_FUNCTION = keyword("f")
_KEY = keyword("key")
_VALUE = keyword("value")
_INDEX = keyword("index")
_NODE = keyword("node")
_TIME = keyword("time")


class MapReader:
    """Holds a block of the text at a time. A map that the block cuts is read again with the next.

    Attributes:
        closer: the byte that ends the list of maps, while one is open; else 0.
        done, done_line: where the text has been read up to for good.
    """

    def __init__(self, source: Source, format: str, syntax: int) -> None:
        self.source = source
        self.format = format
        self.tape = Tape(source.file, syntax)
        self.entry = Entry()
        self.history = History(self.tape, source)
        self.closer = self.done = 0
        self.done_line = 1

    def trace(self) -> Trace:
        unfinished: InputError | None = None
        while self._load():
            try:
                self._read_block()
                unfinished = None
            except RanOutError as error:
                unfinished = error
            except InputError as error:
                raise self._explained(error) from None
        if unfinished is not None:
            reason = f"{unfinished.reason}: {CUT_OFF}"
            raise self._explained(InputError(reason, None, unfinished.line, unfinished.column))
        if not self.history.started:
            raise self._explained(self.history.nothing())
        return self.history.trace()

    def _load(self) -> bool:
        """Go on with more text, if any. What is held doubles, so a long map takes linear time."""
        tape = self.tape
        parts = [tape.text[self.done : len(tape.text) - 1]]
        held = size = len(parts[0])
        if held > MAX_ENTRY_BYTES:
            raise too_many("bytes in an entry", MAX_ENTRY_BYTES, tape.file, self.done_line)
        line = self.done_line + parts[0].count(b"\n")
        while size <= min(2 * held, MAX_ENTRY_BYTES) and (block := self.source.next_maps(line)):
            parts.append(block)
            size += len(block)
            line += block.count(b"\n")
        if size == held:
            return False
        tape.load(b"".join([*parts, b"\0"]), self.done_line, tape.column_at(self.done))
        self.done = 0
        return True

    def _read_block(self) -> int:
        tape = self.tape
        while True:
            tape.size = 0
            code = tape.skip(0)
            if code == END and not self.closer and tape.tag == ABSENT:
                return 0
            if code == OPENER and tape.text[tape.at] != ord("{") and not self.closer:
                self.closer = tape.closer()
                tape.at += 1
            elif self.closer and (code == CLOSER or code == END):
                if tape.text[tape.at] != self.closer:
                    raise tape.unexpected(f"'{self.closer:c}'")
                self.closer = 0
                tape.at += 1
            else:
                line = tape.line
                self._find_fields(tape.read_here(code, self.closer != 0), line)
                self.history.add(self.entry)
            self.done, self.done_line = tape.at, tape.line

    def _find_fields(self, whole: int, line: int) -> int:
        tape = self.tape
        if tape.sort[whole] != MAP:
            raise tape.error(whole, "a map such as {:process 0, :type :invoke, ...}")
        self.entry.clear(whole, line)
        name, end = whole + 1, tape.after[whole]
        while name < end:
            value = tape.after[name]
            if not self._is_name(name):
                raise tape.error(name, "the name of a field")
            if value == end or self._before_comma(name):
                raise tape.error(name, "it to have a value")
            ignored = not self._take(name, value)
            # Clojure prints some values as several forms, such as a keyword with a space in it.
            while ignored and not tape.is_json and self._goes_on(value, end):
                value = tape.after[value]
            name = tape.after[value]
        return 0

    def _take(self, name: int, value: int) -> bool:
        """Note a field, if it is one that matters."""
        entry, word = self.entry, self.tape.word(name)
        if word == _PROCESS:
            earlier, entry.process = entry.process, value
        elif word == _TYPE:
            earlier, entry.type = entry.type, value
        elif word == _FUNCTION:
            earlier, entry.function = entry.function, value
        elif word == _VALUE:
            earlier, entry.value = entry.value, value
        elif word == _KEY:
            earlier, entry.key = entry.key, value
        elif word == _INDEX:
            earlier, entry.index = entry.index, value
        elif word == _TIME:
            earlier, entry.time = entry.time, value
        elif word == _NODE:
            earlier, entry.node = entry.node, value
        else:
            return False
        if earlier != ABSENT:
            raise self.tape.error(name, "each field only once")
        return True

    def _is_name(self, token: int) -> bool:
        mark = self.tape.text[self.tape.start[token]]
        return mark == ord('"') if self.tape.is_json else mark == ord(":")

    def _before_comma(self, token: int) -> bool:
        return self.tape.text[self.tape.end[token]] == ord(",")

    def _goes_on(self, value: int, end: int) -> bool:
        following = self.tape.after[value]
        return following < end and not self._is_name(following) and not self._before_comma(value)

    def _explained(self, error: InputError) -> InputError:
        self.source.cut_off = False  # it would say nothing about an earlier map
        return self.source.explain(error, self.format)

"""Reads the request and response logs of Rocket Chip's and BOOM's trace generator."""

import re
from collections.abc import Iterator

from mmsat import buffers
from mmsat.errors import InputError
from mmsat.formats import names, rules
from mmsat.formats.cursor import Cursor
from mmsat.formats.draft import Draft
from mmsat.formats.numbering import Numbering
from mmsat.formats.source import NO_OPERATION, Source
from mmsat.kinds import ACCESS, FENCE, NO_END, READ, WRITE
from mmsat.trace.columns import Trace
from mmsat.trace.parts import select

_LOAD, _RESERVE, _STORE, _CONDITIONAL, _SWAP, _FENCE, _RESPONSE, _FENCE_RESPONSE = range(8)
_COMMANDS = {
    b"load-req": _LOAD,
    b"load-reserve-req": _RESERVE,
    b"store-req": _STORE,
    b"store-cond-req": _CONDITIONAL,
    b"swap-req": _SWAP,
    b"fence-req": _FENCE,
    b"resp": _RESPONSE,
    b"fence-resp": _FENCE_RESPONSE,
}
# A line of the generator's, even one that is unknown or damaged, after any other output.
_GENERATED = re.compile(
    rb"\b[0-9]+[ \t]*:[ \t]*(?:[\w-]*(?:-req|\bresp)\b|[a-z][\w-]* [\w ]*#[ 0-9]+@)", re.IGNORECASE
)
_REQUEST_ENDING = int.from_bytes(b"-req")
_RESPONSE_ENDING = int.from_bytes(b"resp")
_FENCE_TAG = 2**32 - 1
_NONE = -1


def read(source: Source) -> Iterator[Trace]:
    yield _Log(source).trace()


class _Log:
    """Makes each request a row of a draft. Its kind says what it is known to have done so far.

    Attributes:
        commands: each row's command.
        tags, waiting: number each pair of thread and tag, and give its unanswered row.
        reserved: each thread's load-reserve that no store-conditional has followed.
        reserves: the load-reserve of each store-conditional that has no answer yet.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self.cursor = Cursor(source.file)
        self.draft = Draft(source.file, source.size // 48, source.initial)
        self.commands = buffers.Stack(0)
        self.tags = Numbering()
        self.waiting = buffers.Stack(0)
        self.reserved: dict[int, int] = {}
        self.reserves: dict[int, int] = {}

    def trace(self) -> Trace:
        while block := self.source.next_block(self.cursor.line + 1):
            self.cursor.load(block)
            try:
                while self.cursor.begin_line():
                    self._read_line()
            except InputError as error:
                raise self.source.explain(error, "tracegen") from None
        if self.reserves:
            self._infer_conditionals()
        return self._happened()

    def _read_line(self) -> int:
        if not self.cursor.at_end():
            if not self._starts_usually() and not self._find_start():
                return self.cursor.skip_line()
            self.draft.at_line = self.cursor.line
            thread = self.cursor.number("a thread number, as in '0: load-req 0x10 #0 @5'")
            self.cursor.expect(ord(":"))
            self._command(names.numbered_thread(self.draft, thread))
        return self.cursor.end_line()

    def _starts_usually(self) -> bool:
        """Whether the line starts as in `0: resp` or `0: load-req`, which spares it a search."""
        text, at = self.cursor.text, self.cursor.at
        while ord("0") <= text[at] <= ord("9"):
            at += 1
        if at == self.cursor.at or text[at] != ord(":") or text[at + 1] != ord(" "):
            return False
        at, ending = at + 2, 0
        while text[at] > ord(" "):
            ending = (ending & 0xFFFFFF) << 8 | text[at]
            at += 1
        return ending == _REQUEST_ENDING or ending == _RESPONSE_ENDING

    def _find_start(self) -> bool:
        """Go to the generator's part of the line, unless it is all the simulator's."""
        text, start = self.cursor.text, self.cursor.at
        if self.source.cut_off and self.cursor.at_number():
            return True  # too little may be left to tell
        end, has_colon = start, False
        while text[end] != ord("\n"):
            has_colon |= text[end] == ord(":")
            end += 1
        found = _GENERATED.search(text, start, end) if has_colon else None
        if found is not None:
            self.cursor.at = found.start()
        return found is not None

    def _command(self, thread: int) -> int:
        expected = "a request or a response, such as 'load-req' or 'resp'"
        self.cursor.word(expected)
        command = _COMMANDS.get(
            self.cursor.text[self.cursor.start : self.cursor.end].lower(), _NONE
        )
        if command == _NONE:
            raise self.cursor.error(expected, self.cursor.start)
        fence = command == _FENCE or command == _FENCE_RESPONSE
        loads = command == _LOAD or command == _RESERVE
        value = 0 if fence or loads else self.cursor.number("a value")
        location = -1
        if not fence and command != _RESPONSE:
            location = names.address(self.draft, self.cursor.address(), names.HEXADECIMAL)
        tag = self._tag(thread, _FENCE_TAG if fence else self._count(ord("#"), _FENCE_TAG - 1))
        cycle = self._count(ord("@"), NO_END)
        if command == _RESPONSE or command == _FENCE_RESPONSE:
            return self._answer(tag, value, cycle)
        self.waiting.items[tag] = self._request(command, thread, location, value, cycle)
        return 0

    def _count(self, mark: int, largest: int) -> int:
        self.cursor.expect(mark)
        expected = "a tag" if mark == ord("#") else "a cycle"
        count = self.cursor.number(expected)
        if not 0 <= count <= largest:
            raise self.cursor.error(expected, self.cursor.start)
        return count

    def _tag(self, thread: int, tag: int) -> int:
        index = self.tags.of_number(thread * (_FENCE_TAG + 1) + tag)
        if index == self.waiting.size:
            self.waiting.push(_NONE)
        return index

    def _request(self, command: int, thread: int, location: int, value: int, cycle: int) -> int:
        kind = WRITE if command == _STORE or command == _SWAP else 0
        row = self.draft.add(kind, thread, location, 0, value)
        self.draft.set_stamps(row, cycle, NO_END)
        self.commands.push(command)
        if command == _RESERVE:
            self.reserved[thread] = row
        elif command == _CONDITIONAL:
            self.reserves[row] = self.reserved.pop(thread, _NONE)
        return row

    def _answer(self, tag: int, value: int, cycle: int) -> int:
        row = self.waiting.items[tag]
        if row == _NONE:
            reason = "found a response, expected an unanswered request of its thread and tag first"
            raise self.draft.error(reason, self.cursor.line)
        self.waiting.items[tag] = _NONE
        command = self.commands.items[row]
        if command == _CONDITIONAL:
            reserve = self.reserves.pop(row)
            return 0 if value else self._succeed(row, reserve)
        if command == _FENCE:
            self.draft.kind[row] = FENCE
        elif command != _STORE:
            self.draft.kind[row] |= READ
            self.draft.loaded[row] = value
        # The answer to a write does not say that other threads can see it, so it has no end stamp.
        if command != _STORE and command != _SWAP:
            self.draft.set_stamps(row, self.draft.begin[row], cycle)
        return 0

    def _succeed(self, conditional: int, reserve: int) -> int:
        """Fold a store-conditional into its load-reserve."""
        if reserve == _NONE or self.draft.location[reserve] != self.draft.location[conditional]:
            reason = "found a store-conditional that succeeded, expected a load-reserve of its"
            raise self.draft.error(f"{reason} address first", self.draft.line[conditional])
        self.draft.kind[reserve] |= WRITE
        self.draft.stored[reserve] = self.draft.stored[conditional]
        return 0

    def _infer_conditionals(self) -> int:
        """A store-conditional without an answer succeeded if anything read its value."""
        draft = self.draft
        unanswered: dict[tuple[int, int], list[int]] = {}
        for row in self.reserves:
            unanswered.setdefault((draft.location[row], draft.stored[row]), []).append(row)
        seen, written = set(), set()
        for row in range(draft.size):
            if draft.kind[row] & READ and (draft.location[row], draft.loaded[row]) in unanswered:
                seen.add((draft.location[row], draft.loaded[row]))
            if draft.kind[row] & WRITE and (draft.location[row], draft.stored[row]) in unanswered:
                written.add((draft.location[row], draft.stored[row]))
        for stored, rows in unanswered.items():
            if stored not in seen:
                continue
            first = rows[0]
            if len(rows) > 1 or stored in written or stored[1] == 0:
                reason = "found a store-conditional with no response, expected one: its value"
                raise draft.error(f"{reason} was read, but is not unique", draft.line[first])
            self._succeed(first, self.reserves[first])
        return 0

    def _happened(self) -> Trace:
        kept = []
        for row in range(self.draft.size):
            if self.draft.kind[row] & (ACCESS | FENCE):
                kept.append(row)
        if not kept:
            self.source.cut_off = False
            error = self.draft.error(NO_OPERATION, max(self.cursor.line, 1))
            raise self.source.explain(error, "tracegen")
        return select(rules.finish(self.draft), kept)

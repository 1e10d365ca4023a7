"""Turns what a history's reads of lists say into pins on its appends.

An append is a write of its element, and a read of a list is a read of the last element. Every list
that is read must be a start of the longest one, so only that is kept, and it is the location's
order of writes. A read whose list can't be is changed to return what nothing wrote.
"""

from mmsat import buffers
from mmsat.buffers import Bytes, Stack
from mmsat.formats import growing
from mmsat.formats.draft import LOADED, NIL_INDEX, Draft
from mmsat.formats.jepsen.tape import Tape
from mmsat.formats.jepsen.tokens import INTEGER, NAME
from mmsat.formats.numbering import Numbering
from mmsat.kinds import INITIAL, NO_SOURCE, NONE, READ

_PLAIN = 1 << 20  # an element below this is its own code
_BLOCK = 16
_SHOWN = 8  # elements of a list, in words


class Lists:
    """An element has a code, a place in a longest list is a node, and appends count from 0.

    Attributes:
        head: by location, the first node; or `NONE`.
        latest: by location, its latest append; or `NONE`.
        code, following, reader: by node: its element, the next node, and its first read.
        blocks, appends: the append of each location and code, unless it aborted. Elements mostly
            count up, so a block holds those of `_BLOCK` codes in a row, which spares cache misses.
        event, appended, earlier, later: by append: its write, its code, and its neighbours there
            in its own transaction.
        events: all that append to a list or read one.
        pins, pin_lines, objections: by event, once it is settled.
    """

    def __init__(self, tape: Tape, draft: Draft) -> None:
        self.tape = tape
        self.draft = draft
        self.others, self.blocks = Numbering(), Numbering()
        self.appends, self.appended = Stack(0), Stack(0)
        self.head, self.latest, self.events = Stack(0), Stack(0), Stack(0)
        self.code, self.following, self.reader = Stack(0), Stack(0), Stack(0)
        self.event, self.earlier, self.later = Stack(0), Stack(0), Stack(0)
        self.pins = self.pin_lines = buffers.ints(0, 0)
        self.objections: dict[int, str] = {}

    def element(self, token: int) -> int:
        if self.tape.sort[token] == INTEGER and 0 <= self.tape.number[token] < _PLAIN:
            return self.tape.number[token]
        tape = self.tape
        sort = tape.settle(token)
        if sort == INTEGER:
            if 0 <= tape.number[token] < _PLAIN:
                return tape.number[token]
            return _PLAIN + 2 * self.others.of_number(tape.number[token])
        if sort != NAME:
            raise tape.error(token, "a scalar, such as a number or a string, as an element")
        return _PLAIN + 2 * tape.index(token, self.draft.names()) + 1

    def value(self, code: int) -> int:
        """As a draft has it."""
        if code < _PLAIN:
            return code
        index = (code - _PLAIN) >> 1
        return index + 1 if code & 1 else self.others.keys[index]

    def is_named(self, code: int) -> bool:
        return code >= _PLAIN and code & 1 != 0

    def append(self, write: int, code: int, first: int, aborted: bool) -> int:
        """`first` is the first event of its transaction."""
        location = self._note(write)
        if aborted:
            return 0
        slot, append = self._slot(location, code), self.event.size
        if self.appends.items[slot] != NONE:
            found = f"{self._shown(code)} appended to {self.draft.locations[location]} again"
            line = self.draft.line[self.event.items[self.appends.items[slot]]]
            reason = f"found {found}, expected only the append on line {line}: elements must differ"
            raise self.draft.error(reason, self.draft.line[write])
        earlier = self.latest.items[location]
        if earlier != NONE and self.event.items[earlier] >= first:
            self.later.items[earlier] = append
        else:
            earlier = NONE
        self.latest.items[location] = self.appends.items[slot] = append
        self.event.push(write)
        self.appended.push(code)
        self.earlier.push(earlier)
        self.later.push(NONE)
        return 0

    def set_result(self, read: int, token: int, length: int) -> int:
        """Let `read` return the first `length` elements of the list at `token`."""
        self._note(read)
        if length <= 0:
            self.draft.loaded[read] = NIL_INDEX
            return self.draft.set_named(read, LOADED)
        # An item that had items of its own would be refused here, or else by `compare`.
        return self._let_read(read, self.element(token + length))

    def compare(self, read: int, token: int) -> int:
        """Hold the list at `token` against the longest so far, and lengthen that."""
        tape, location = self.tape, self.draft.location[read]
        item, last, node = token + 1, NONE, self.head.items[location]
        while item < tape.after[token]:
            code = self.element(item)
            if node == NONE:
                node = self.code.push(code)
                self.following.push(NONE)
                self.reader.push(read)
                if last == NONE:
                    self.head.items[location] = node
                else:
                    self.following.items[last] = node
            elif self.code.items[node] != code:
                other = self._list(location, node, self.code.items[node], self._goes_on(node))
                line = self.draft.line[self.reader.items[node]]
                own = self._list(location, node, code, tape.after[item] < tape.after[token])
                return self._refute(read, own, f"line {line} read {other}, in another order")
            item, last, node = tape.after[item], node, self.following.items[node]
        return 0

    def settle(self) -> int:
        """Once the draft has all its events."""
        if not self.events.size:
            return 0
        self._refuse_registers()
        self.pins = buffers.ints(self.draft.size, NO_SOURCE)
        self.pin_lines = buffers.ints(self.draft.size, 0)
        seen = buffers.octets(self.event.size)
        for location in range(self.head.size):
            self._pin(location, seen)
        return 0

    def _pin(self, location: int, seen: Bytes) -> int:
        """Each transaction's last append follows the element before its first."""
        node, before = self.head.items[location], NONE
        while node != NONE:
            code, read = self.code.items[node], self.reader.items[node]
            slot = self._slot(location, code)
            append = self.appends.items[slot]
            if append == NONE:
                return self._let_read(read, code)
            objection = self._objection(append, before, seen)
            if objection is not None:
                shown = self._list(location, node, code, self._goes_on(node))
                return self._refute(read, shown, objection)
            seen[append] = True
            if self.earlier.items[append] == NONE:
                last = append
                while self.later.items[last] != NONE:
                    last = self.later.items[last]
                write = self.event.items[last]
                self.pins[write] = INITIAL if before == NONE else self.event.items[before]
                self.pin_lines[write] = self.draft.line[read]
            node, before = self.following.items[node], append
        return 0

    def _objection(self, append: int, before: int, seen: Bytes) -> str | None:
        """Why `append` can't come right after `before` in a list."""
        if seen[append]:
            return f"it has {self._shown(self.appended.items[append])} twice"
        if self.earlier.items[append] != NONE and self.earlier.items[append] != before:
            before = self.earlier.items[append]
        elif before != NONE and self.later.items[before] not in (NONE, append):
            append = self.later.items[before]
        else:
            return None
        line = self.draft.line[self.event.items[append]]
        both = " and then ".join([self._shown(self.appended.items[at]) for at in (before, append)])
        return f"line {line} appended {both} in one transaction, so nothing can part them"

    def _refuse_registers(self) -> int:
        draft = self.draft
        on_list, is_list = buffers.octets(draft.size), buffers.octets(len(draft.locations))
        for at in range(self.events.size):
            event = self.events.items[at]
            on_list[event] = is_list[draft.location[event]] = True
        for event in range(draft.size):
            if is_list[draft.location[event]] and not on_list[event] and not self._is_empty(event):
                name = draft.locations[draft.location[event]]
                reason = f"found {name} used as a register, expected a list as elsewhere"
                raise draft.error(reason, draft.line[event])
        for location in range(len(is_list) if draft.given_initial != "nil" else 0):
            if is_list[location]:
                draft.add_initial(location, None, 0)
        return 0

    def _is_empty(self, event: int) -> bool:
        draft = self.draft
        named = len(draft.named_fields) > 0 and draft.named_fields[event] & LOADED != 0
        return draft.kind[event] == READ and named and draft.loaded[event] == NIL_INDEX

    def _slot(self, location: int, code: int) -> int:
        block = self.blocks.of_number(location << 32 | code // _BLOCK)
        growing.extend(self.appends, _BLOCK * (block + 1), NONE)
        return _BLOCK * block + code % _BLOCK

    def _note(self, event: int) -> int:
        location = self.draft.location[event]
        if location >= self.head.size:
            growing.extend(self.head, location + 1, NONE)
            growing.extend(self.latest, location + 1, NONE)
        self.events.push(event)
        return location

    def _let_read(self, read: int, code: int) -> int:
        draft = self.draft
        draft.loaded[read] = self.value(code)
        if self.is_named(code):
            draft.set_named(read, LOADED)
        elif len(draft.named_fields):
            draft.named_fields[read] &= ~LOADED
        return 0

    def _refute(self, read: int, shown: str, objection: str) -> int:
        """No element has brackets around it, so nothing wrote a value with this name."""
        name = shown.encode()
        self.draft.loaded[read] = self.draft.name_value(name, 0, len(name))
        self.objections[read] = objection
        return self.draft.set_named(read, LOADED)

    def _goes_on(self, node: int) -> bool:
        following = self.following.items[node]
        return following != NONE and self.reader.items[following] == self.reader.items[node]

    def _list(self, location: int, end: int, last: int, goes_on: bool) -> str:
        """The longest list before the node `end`, and then the element `last`."""
        codes, node = [], self.head.items[location]
        while node != end:
            codes.append(self.code.items[node])
            node = self.following.items[node]
        codes.append(last)
        shown = [self._shown(code) for code in codes[max(len(codes) - _SHOWN, 0) :]]
        return f"[{'... ' * (len(codes) > _SHOWN)}{' '.join(shown)}{' ...' * goes_on}]"

    def _shown(self, code: int) -> str:
        if self.is_named(code):
            return self.draft.names().word(self.value(code) - 1)
        return str(self.value(code))

"""Reads the steps of a transaction, such as `[[:r 1 [4 5]] [:append 2 6]]`, and adds its events."""

from mmsat.buffers import Stack
from mmsat.formats import growing
from mmsat.formats.cursor import keyword
from mmsat.formats.draft import LOADED, STORED, Draft
from mmsat.formats.growing import Rows
from mmsat.formats.jepsen import operations
from mmsat.formats.jepsen.entry import Entry
from mmsat.formats.jepsen.lists import Lists
from mmsat.formats.jepsen.operations import Operation, Operations
from mmsat.formats.jepsen.tape import Tape
from mmsat.formats.jepsen.tokens import SEQUENCE
from mmsat.kinds import NONE, READ, WRITE

_APPEND_WORD = keyword("append")
_APPEND = READ + WRITE + 1

# A plan has a row for each step. The value is an element's code in an append, and a token in a read
# of a list, whose `_NAMED` is `_LIST`. `_EXTERNAL` is the event that `_add_external_reads` added.
_KIND, _LOCATION, _VALUE, _NAMED, _EXTERNAL, _ROW = range(6)
_LIST = -1


class Steps:
    """`appended` counts, by location, the appends so far of the transaction that is being added."""

    def __init__(self, tape: Tape, draft: Draft, reader: Operations) -> None:
        self.tape = tape
        self.draft = draft
        self.operations = reader
        self.lists = Lists(tape, draft)
        self.outcome = Rows()
        self.scalar = Operation()
        self.appended = Stack(0)

    def is_one_access(self, steps: int) -> bool:
        """Whether a transaction is no more than a register's operation."""
        tape = self.tape
        if tape.number[steps] != 1 or self.operations.length(steps + 1) != 3:
            return tape.number[steps] <= 1
        value = tape.after[tape.after[steps + 2]]
        return tape.word(steps + 2) != _APPEND_WORD and tape.sort[value] != SEQUENCE

    def read(self, plan: Rows, entry: Entry, has_results: bool) -> int:
        tape, step = self.tape, entry.value + 1
        plan.size = 0
        while step < tape.after[entry.value]:
            if tape.sort[step] != SEQUENCE or tape.number[step] != 3:
                raise tape.error(step, "[:r key value], [:w key value] or [:append key value]")
            word, key = tape.word(step + 1), tape.after[step + 1]
            kind = _APPEND if word == _APPEND_WORD else operations.access(word)
            if not kind:
                raise tape.error(step + 1, ":r, :w or :append")
            row = _add_row(
                plan, kind, self.operations.locate(self.operations.registers, entry, key)
            )
            if kind != READ or has_results:
                self._read_value(plan, row, tape.after[key])
            step = tape.after[step]
        return 0

    def complete(self, call: Rows, entry: Entry, line: int) -> int:
        """Add to `call`, which is from `line`, what its `:ok` tells; the two must agree."""
        outcome = self.outcome
        if self.operations.is_nil(entry.value) and not _has(call, READ):
            return 0
        if not self.operations.is_sequence(entry.value):
            raise self.tape.error(self.operations.value_or_all(entry), f"the steps of line {line}")
        self.read(outcome, entry, True)
        step = entry.value + 1
        for index in range(min(call.size, outcome.size) // _ROW):
            row = _ROW * index
            for field in range(_VALUE if call.items[row + _KIND] == READ else _EXTERNAL):
                if call.items[row + field] != outcome.items[row + field]:
                    raise self.tape.error(step, f"the step that line {line} has here")
            step = self.tape.after[step]
        if call.size != outcome.size:
            raise self.tape.error(entry.value, f"as many steps as on line {line}")
        call.items, outcome.items = outcome.items, call.items
        return 0

    def widen(self, plan: Rows, call: Operation, entry: Entry) -> int:
        """Plan for `call`, which looked like one access. A read that has no key may be of many."""
        plan.size = 0
        if call.kind == READ and call.location == NONE:
            self.read(plan, entry, False)
            for index in range(plan.size // _ROW):
                row = _ROW * index
                plan.items[row + _KIND] = READ
        elif call.kind:
            row = _add_row(plan, call.kind, call.location)
            plan.items[row + _VALUE], plan.items[row + _NAMED] = call.stored, call.named
        return 0

    def has_events(self, plan: Rows, with_reads: bool) -> bool:
        return plan.size > 0 if with_reads else _has(plan, WRITE) or _has(plan, _APPEND)

    def add(self, plan: Rows, thread: int, with_reads: bool, aborted: bool) -> int:
        draft, lists, first = self.draft, self.lists, self.draft.size
        growing.extend(self.appended, len(draft.locations), 0)
        if with_reads:
            self._add_external_reads(plan, thread)
        for index in range(plan.size // _ROW):
            row = _ROW * index
            kind, location = plan.items[row + _KIND], plan.items[row + _LOCATION]
            value, named = plan.items[row + _VALUE], plan.items[row + _NAMED]
            if kind == READ and not with_reads:
                continue
            if kind == READ:
                event = draft.add(READ, thread, location, value, 0)
            elif kind == WRITE:
                event = draft.add(WRITE, thread, location, 0, value)
            else:
                self.appended.items[location] = 0
                event = draft.add(WRITE, thread, location, 0, lists.value(value))
                lists.append(event, value, first, aborted)
                named = STORED if lists.is_named(value) else 0
            if named == _LIST:
                external = plan.items[row + _EXTERNAL]
                lists.set_result(event, value, self.tape.number[value])
                lists.compare(event if external == NONE else external, value)
            elif named:
                draft.set_named(event, named)
        return 0

    def _read_value(self, plan: Rows, row: int, token: int) -> int:
        kind = plan.items[row + _KIND]
        if kind == _APPEND:
            plan.items[row + _VALUE] = self.lists.element(token)
        elif kind == READ and self.tape.sort[token] == SEQUENCE:
            plan.items[row + _VALUE], plan.items[row + _NAMED] = token, _LIST
        else:
            self.scalar.named = 0
            field = LOADED if kind == READ else STORED
            plan.items[row + _VALUE] = self.operations.value(self.scalar, token, field)
            plan.items[row + _NAMED] = self.scalar.named
        return 0

    def _add_external_reads(self, plan: Rows, thread: int) -> int:
        """A list that ends with the transaction's own appends also shows what was there before.

        That is a read of its own, which goes first, as a register's would have to.
        """
        for index in range(plan.size // _ROW):
            row = _ROW * index
            location, token = plan.items[row + _LOCATION], plan.items[row + _VALUE]
            own = self.appended.items[location]
            if plan.items[row + _KIND] == _APPEND:
                self.appended.items[location] += 1
            elif own and plan.items[row + _NAMED] == _LIST:
                plan.items[row + _EXTERNAL] = read = self.draft.add(READ, thread, location, 0, 0)
                self.lists.set_result(read, token, self.tape.number[token] - own)
        return 0


def _add_row(plan: Rows, kind: int, location: int) -> int:
    plan.push(kind)
    plan.push(location)
    plan.push(0)
    plan.push(0)
    plan.push(NONE)
    return plan.size - _ROW


def _has(plan: Rows, kind: int) -> bool:
    row = 0
    while row < plan.size and plan.items[row + _KIND] != kind:
        row += _ROW
    return row < plan.size

"""What an entry's function, key and value mean."""

from mmsat import buffers
from mmsat.errors import InputError
from mmsat.formats.cursor import keyword
from mmsat.formats.draft import LOADED, NIL_INDEX, STORED, Draft
from mmsat.formats.jepsen.entry import Entry
from mmsat.formats.jepsen.naming import Names, plain
from mmsat.formats.jepsen.tape import Tape
from mmsat.formats.jepsen.tokens import ABSENT, INTEGER, NAME, NIL, SEQUENCE
from mmsat.formats.numbering import Numbering
from mmsat.kinds import ACCESS, NONE, READ, WRITE

_READ = keyword("read")
_GET = keyword("get")
_R = keyword("r")
_WRITE = keyword("write")
_PUT = keyword("put")
_W = keyword("w")
_CAS = keyword("cas")
_ACQUIRE = keyword("acquire")
_RELEASE = keyword("release")
_TXN = keyword("txn")
_FREE, _HELD = b"free", b"held"
_FUNCTIONS = ":read, :get, :write, :put, :cas, :acquire, :release or :txn"


class Operation:
    """What an entry does, in the terms of a draft's event.

    Attributes:
        kind: 0 for a transaction of nothing.
        location: `NONE` if the invocation of a read does not say.
        key_in_value: whether the value names the location, as in `[key value]`.
        named: the fields that hold a name's index.
    """

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> int:
        self.kind = self.named = self.loaded = self.stored = 0
        self.location = NONE
        self.key_in_value = False
        return 0

    def same_as(self, other: "Operation") -> bool:
        same_values = self.loaded == other.loaded and self.stored == other.stored
        same_place = self.kind == other.kind and self.location == other.location
        return same_values and same_place and self.named == other.named


class _Keys:
    """The locations of one kind of object: the only one, or one for each key."""

    def __init__(self, alone: str, prefix: str) -> None:
        self.alone = alone
        self.prefix = prefix
        self.numbers = Numbering()
        self.locations = buffers.Stack(0)
        self.first_line = 0
        self.keyed = False


class Operations:
    """Reads operations off a tape, and gives their keys locations in a draft."""

    def __init__(self, tape: Tape, draft: Draft) -> None:
        self.tape = tape
        self.draft = draft
        self.registers = _Keys("register", "key.")
        self.locks = _Keys("lock", "lock.")
        self.names = Names()
        self.outcome = Operation()

    def function(self, entry: Entry) -> int:
        """The word in `:f`, which Elle lets a transaction leave out."""
        if entry.function != ABSENT:
            return self.tape.word(entry.function)
        if not self._is_transaction(entry.value):
            raise self.lacking(entry, "f")
        return _TXN

    def has_steps(self, entry: Entry) -> bool:
        """Whether the value is a transaction's."""
        function = self.function(entry)
        if function == _TXN:
            return self.is_sequence(entry.value)
        return access(function) != 0 and self._is_transaction(entry.value)

    def lacking(self, entry: Entry, field: str) -> InputError:
        reason = f"found a map without :{field}, expected an operation"
        return self.tape.error_at(self.tape.start[entry.whole], reason)

    def read(self, operation: Operation, entry: Entry, has_result: bool) -> int:
        """Fill in `operation` from an entry that stands for all of it, or for its start."""
        return self._read(operation, entry, has_result, NONE)

    def complete(self, call: Operation, entry: Entry, line: int) -> int:
        """Add to `call`, which is from `line`, what its `:ok` tells; the two must agree."""
        function = self.function(entry)
        is_lock = function == _ACQUIRE or function == _RELEASE
        if is_lock or (call.kind != READ and self.is_nil(entry.value)):
            # What a lock returns, such as a fencing token, is no part of a mutex.
            keys = self.locks if is_lock else self.registers
            if not self.is_nil(entry.key) and self.locate(keys, entry, ABSENT) != call.location:
                raise self.tape.error(entry.key, f"the key of line {line}")
            return 0
        outcome = self.outcome
        if call.key_in_value and not self.is_sequence(entry.value):
            raise self.tape.error(self.value_or_all(entry), f"it with the key of line {line}")
        self._read(outcome, entry, True, NONE if call.key_in_value else call.location)
        if call.location != NONE and outcome.location != call.location:
            blamed = self.value_or_all(entry) if self.is_nil(entry.key) else entry.key
            raise self.tape.error(blamed, f"the key of line {line}")
        if call.kind == READ == outcome.kind:
            call.location, call.loaded, call.named = outcome.location, outcome.loaded, outcome.named
        elif not outcome.same_as(call):
            raise self.tape.error(self.value_or_all(entry), f"line {line}'s value")
        return 0

    def free_name(self) -> int:
        return self.draft.name_value(_FREE, 0, len(_FREE))

    def _read(self, operation: Operation, entry: Entry, has_result: bool, known: int) -> int:
        """`known` is the location to take if the entry names none."""
        operation.clear()
        function, value = self.function(entry), entry.value
        if function == _ACQUIRE or function == _RELEASE:
            return self._lock(operation, entry, function == _ACQUIRE)
        operation.kind = ACCESS if function == _CAS else access(function)
        if not operation.kind and function != _TXN:
            raise self.tape.error(entry.function, _FUNCTIONS)
        key = ABSENT
        if function == _TXN or self.has_steps(entry):
            step = self._only_step(entry)
            if step == ABSENT:
                return 0
            operation.kind = access(self.tape.word(step + 1))
            key, value = self._item(step, 1), self._item(step, 2)
        elif self.length(value) == 2 and (function != _CAS or self.length(self._item(value, 1))):
            key, value = value + 1, self._item(value, 1)
        if operation.kind == ACCESS:
            if self.length(value) == 3 and key == ABSENT:
                key = value + 1
            elif self.length(value) != 2:
                raise self.tape.error(self.value_or_all(entry), "[old new] or [key [old new]]")
            old = self._item(value, self.length(value) - 2)
            operation.loaded = self.value(operation, old, LOADED)
            operation.stored = self.value(operation, self.tape.after[old], STORED)
        elif operation.kind == WRITE:
            if value == ABSENT:
                raise self.lacking(entry, "value")
            operation.stored = self.value(operation, value, STORED)
        elif has_result:
            operation.loaded = self.value(operation, value, LOADED)
        operation.key_in_value = key != ABSENT
        keyless = key == ABSENT and self.is_nil(entry.key)
        if keyless and (known != NONE or (operation.kind == READ and not has_result)):
            operation.location = known
        else:
            operation.location = self.locate(self.registers, entry, key)
        return 0

    def _lock(self, operation: Operation, entry: Entry, acquires: bool) -> int:
        """A mutex is a register that a compare-and-set takes from free to held, and back."""
        keyed = self.length(entry.value) == 2
        if not self.is_nil(self._item(entry.value, 1) if keyed else entry.value):
            raise self.tape.error(entry.value, "nil or [key nil] as a mutex's value")
        free, held = self.free_name(), self.draft.name_value(_HELD, 0, len(_HELD))
        operation.kind = ACCESS
        operation.named = LOADED | STORED
        operation.loaded = free if acquires else held
        operation.stored = held if acquires else free
        operation.location = self.locate(self.locks, entry, entry.value + 1 if keyed else ABSENT)
        return 0

    def _is_transaction(self, value: int) -> bool:
        """Some tests call one `:read` or `:write`."""
        if not self.length(value) or self.length(value + 1) != 3:
            return False
        return self.tape.word(value + 2) != 0

    def _only_step(self, entry: Entry) -> int:
        """The one `[:r key value]` or `[:w key value]` of a transaction, or `ABSENT`."""
        tape, steps = self.tape, entry.value
        if not self.is_sequence(steps):
            raise tape.error(self.value_or_all(entry), "a transaction such as [[:r key value]]")
        if not tape.number[steps]:
            return ABSENT
        if self.length(steps + 1) != 3:
            raise tape.error(steps + 1, "[:r key value], [:w key value] or [:append key value]")
        if not access(tape.word(steps + 2)):
            raise tape.error(steps + 2, ":r, :w or :append")
        return steps + 1

    def value(self, operation: Operation, token: int, field: int) -> int:
        sort = NIL if token == ABSENT else self.tape.settle(token)
        if sort == INTEGER:
            return self.tape.number[token]
        operation.named |= field
        if sort == NIL:
            return NIL_INDEX
        if sort != NAME:
            raise self.tape.error(token, "a scalar, such as a number or a string, as a value")
        return self.tape.index(token, self.draft.names()) + 1

    def locate(self, keys: _Keys, entry: Entry, key: int) -> int:
        """The location of `key`, which is from the value, or of the entry's `:key`."""
        field = ABSENT if self.is_nil(entry.key) else entry.key
        keyed = key != ABSENT or field != ABSENT
        if not keys.first_line:
            keys.first_line, keys.keyed = entry.line, keyed
        elif keyed != keys.keyed:
            expected = f"{'a' if keys.keyed else 'no'} key, as on line {keys.first_line}"
            raise self.tape.error(self.value_or_all(entry) if field == ABSENT else field, expected)
        location = self._location(keys, field if key == ABSENT else key)
        if key != ABSENT and field != ABSENT and self._location(keys, field) != location:
            raise self.tape.error(entry.value, "a scalar, as the entry has a :key")
        return location

    def _location(self, keys: _Keys, key: int) -> int:
        index = 0
        if key != ABSENT:
            sort = self.tape.settle(key)
            if sort == NIL:
                index = keys.numbers.of_word(b"nil", 0, 3)
            elif sort == INTEGER or sort == NAME:
                index = self.tape.index(key, keys.numbers)
            else:
                raise self.tape.error(key, "a scalar, such as a number or a string, as a key")
        if index == keys.locations.size:
            name = keys.alone if key == ABSENT else keys.prefix + plain(self.tape.source(key))
            keys.locations.push(len(self.draft.locations))
            self.draft.name_location(self.names.fresh(name))
        return keys.locations.items[index]

    def value_or_all(self, entry: Entry) -> int:
        return entry.whole if entry.value == ABSENT else entry.value

    def is_nil(self, token: int) -> bool:
        return token == ABSENT or self.tape.sort[token] == NIL

    def is_sequence(self, token: int) -> bool:
        return token != ABSENT and self.tape.sort[token] == SEQUENCE

    def length(self, token: int) -> int:
        return self.tape.number[token] if self.is_sequence(token) else 0

    def _item(self, sequence: int, place: int) -> int:
        token = sequence + 1
        for _ in range(place):
            token = self.tape.after[token]
        return token


def access(function: int) -> int:
    if function == _READ or function == _GET or function == _R:
        return READ
    return WRITE if function == _WRITE or function == _PUT or function == _W else 0

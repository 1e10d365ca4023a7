"""A trace as its author stated it: what every reader fills in, and `rules.finish` completes."""

from mmsat import buffers
from mmsat.errors import InputError
from mmsat.formats import bits, growing
from mmsat.formats.growing import Rows
from mmsat.formats.limits import LARGEST, MAX_EVENTS, MAX_LOCATIONS, MAX_THREADS, too_many
from mmsat.formats.numbering import Numbering
from mmsat.formats.spelling import Initial
from mmsat.kinds import NO_BEGIN, NO_END
from mmsat.trace.wording import Wording

# The fields of an event that may hold a name's index in place of a number.
LOADED = 1
STORED = 2
OPERAND = 4

NIL_INDEX = 0  # the index of the name nil
RESERVED = 32  # beside a `Mark`: a load-reserved or a store-conditional

_SURELY_LARGE = 1 << 13

Statement = tuple[int, int | None, int, int]
"""An `init` or a `final`: its location, its value or `None` for nil, its line, and a size or 0."""


class Draft:
    """Growing columns like a `Trace`'s, with values not yet wrapped and pins not yet checked.

    Attributes:
        at_line: the line being read, which labels whatever is added.
        expected: a guess of the final size, which spares a large trace repeated copying.
        given_initial: what `--initial` says that a location without `init` starts as.
        initial, initial_is_named: that, as a field would hold it.
        starts_unknown: whether it has `init ?`.
        access_size: the bytes that each access names, as `M32` does, or 0.
        sized: whether memory is to be cut into atoms.
        high_halves: of values of 128 bits, by event and field.
        named_width: the width that each operator or wait names, or 0.
        named_fields: the fields of each event that hold `NIL_INDEX`, or an index from `name_value`.
        first_name: the number that the first of `value_names` gets in the trace.
        respelled: whether an address is shown in another way than `M[16]`.
        pins: source, read and line, three items to a pin.
        mark: each event's `Mark`, and perhaps `RESERVED`.
        dependencies: `Dependency`, read and event, three items to each, in the order of events.
        transactions, open_rows: see `transactions.py`.
        wording: what the reader knows beyond all this, by the events of the draft.
    """

    def __init__(self, file: str | None, expected: int, initial: Initial = None) -> None:
        self.file = file
        self.name: str | None = None
        self.at_line = 0
        self.expected = expected
        self.given_initial = initial
        self.initial = self.first_name = self.size = 0
        self.initial_is_named = self.respelled = self.starts_unknown = self.sized = False
        self.value_names: Numbering | None = None
        self.kind = self.operator = self.named_width = self.named_fields = buffers.octets(0)
        self.mark = self.access_size = self.kind
        self.high_halves: dict[tuple[int, int], int] = {}
        self.thread = self.location = self.line = buffers.ints(0, 0)
        self.loaded = self.stored = self.begin = self.end = self.operand = buffers.longs(0)
        self.thread_numbers = Numbering()
        self.location_numbers = Numbering()
        self.threads: list[str] = []
        self.locations: list[str] = []
        self.initials: list[Statement] = []
        self.finals: list[Statement] = []
        self.pins = buffers.Stack(0)
        self.dependencies = buffers.Stack(0)
        self.transactions = Rows()
        self.open_rows = buffers.Stack(0)
        self.wording: Wording | None = None

    def copy(self) -> "Draft":
        twin = Draft(self.file, self.expected, self.given_initial)
        twin.name, twin.wording, twin.at_line = self.name, self.wording, self.at_line
        twin.respelled, twin.starts_unknown = self.respelled, self.starts_unknown
        twin.size, twin.sized, twin.high_halves = self.size, self.sized, dict(self.high_halves)
        twin._take_columns(self, max(self.size, 1))
        if self.value_names is not None:
            twin.value_names = self.value_names.copy()
        twin.thread_numbers = self.thread_numbers.copy()
        twin.location_numbers = self.location_numbers.copy()
        twin.threads, twin.locations = list(self.threads), list(self.locations)
        twin.initials, twin.finals = list(self.initials), list(self.finals)
        twin.pins = growing.copy_stack(self.pins)
        twin.dependencies = growing.copy_stack(self.dependencies)
        twin.transactions = self.transactions.copy()
        twin.open_rows = growing.copy_stack(self.open_rows)
        return twin

    def error(self, reason: str, line: int) -> InputError:
        return InputError(reason, self.file, line, 1)

    def name_thread(self, name: str) -> int:
        """Name the thread that `thread_numbers` has just numbered."""
        if len(self.threads) >= MAX_THREADS:
            raise too_many("threads", MAX_THREADS, self.file, self.at_line)
        self.threads.append(name)
        return 0

    def name_location(self, name: str) -> int:
        """Name the location that `location_numbers` has just numbered."""
        if len(self.locations) >= MAX_LOCATIONS:
            raise too_many("locations", MAX_LOCATIONS, self.file, self.at_line)
        self.locations.append(name)
        return 0

    def name_value(self, text: bytes, start: int, end: int) -> int:
        """The index of the value that is spelled `text[start:end]`, and is no number."""
        return self.names().of_word(text, start, end) + 1

    def names(self) -> Numbering:
        """`value_names`, which most traces never need. It numbers from 0, and has no nil."""
        if self.value_names is None:
            self.value_names = Numbering()
        return self.value_names

    def add(self, kind: int, thread: int, location: int, loaded: int, stored: int) -> int:
        """Append an event and return its index."""
        event = self.size
        if event == len(self.kind):
            self._grow()
        self.kind[event] = kind
        self.thread[event] = thread
        self.location[event] = location
        self.loaded[event] = loaded
        self.stored[event] = stored
        self.line[event] = self.at_line
        if len(self.begin):
            self.begin[event] = NO_BEGIN
            self.end[event] = NO_END
        self.size += 1
        return event

    def check_stamps(self, begin: int, end: int) -> int:
        if end < begin:
            reason = f"found the end stamp {end}, expected none before the begin stamp {begin}"
            raise self.error(reason, self.at_line)
        return 0

    def set_stamps(self, event: int, begin: int, end: int) -> int:
        self.check_stamps(begin, end)
        if not len(self.begin):
            self.begin = buffers.longs(len(self.kind))
            self.end = buffers.longs(len(self.kind))
            for earlier in range(self.size):
                self.begin[earlier] = NO_BEGIN
                self.end[earlier] = NO_END
        self.begin[event] = begin
        self.end[event] = end
        return 0

    def set_operator(self, event: int, operator: int, width: int, operand: int) -> int:
        """Spell a read-modify-write as an operator. A compare-exchange expects `operand`.

        A wait has no operator, but may name a `width`.
        """
        if not len(self.operator):
            self.operator = buffers.octets(len(self.kind))
            self.named_width = buffers.octets(len(self.kind))
            self.operand = buffers.longs(len(self.kind))
        self.operator[event] = operator
        self.named_width[event] = width
        self.operand[event] = operand
        return 0

    def set_size(self, event: int, size: int) -> int:
        """Make an access to an address sized: one of 1, 2, 4, 8 or 16 bytes."""
        if not len(self.access_size):
            self.access_size = buffers.octets(len(self.kind))
            self.sized = True
        self.access_size[event] = size
        return 0

    def set_wide(self, event: int, field: int, value: int) -> int:
        """Keep the high half of a value of 128 bits, and return the low one."""
        self.high_halves[event, field] = bits.as_signed(value >> 64 & LARGEST)
        return bits.as_signed(value & LARGEST)

    def set_named(self, event: int, fields: int) -> int:
        if not len(self.named_fields):
            self.named_fields = buffers.octets(len(self.kind))
        self.named_fields[event] |= fields
        return 0

    def set_mark(self, event: int, mark: int) -> int:
        if not len(self.mark):
            self.mark = buffers.octets(len(self.kind))
        self.mark[event] |= mark
        return 0

    def add_dependency(self, dependency: int, read: int, event: int) -> int:
        if self.dependencies.size >= 3 * MAX_EVENTS:
            raise too_many("dependencies", MAX_EVENTS, self.file, self.at_line)
        self.dependencies.push(dependency)
        self.dependencies.push(read)
        self.dependencies.push(event)
        return 0

    def add_initial(self, location: int, value: int | None, size: int) -> int:
        if len(self.initials) >= MAX_LOCATIONS:
            raise too_many("initial values", MAX_LOCATIONS, self.file, self.at_line)
        self.initials.append((location, value, self.at_line, size))
        self.sized |= size != 0
        return 0

    def add_final(self, location: int, value: int | None, size: int) -> int:
        if len(self.finals) >= MAX_LOCATIONS:
            raise too_many("final values", MAX_LOCATIONS, self.file, self.at_line)
        self.finals.append((location, value, self.at_line, size))
        self.sized |= size != 0
        return 0

    def add_pin(self, source: int, read: int) -> int:
        if self.pins.size >= 3 * MAX_EVENTS:
            raise too_many("pins", MAX_EVENTS, self.file, self.at_line)
        self.pins.push(source)
        self.pins.push(read)
        self.pins.push(self.at_line)
        return 0

    def _grow(self) -> int:
        size = self.size
        if size >= MAX_EVENTS:
            raise too_many("events", MAX_EVENTS, self.file, self.at_line)
        capacity = max(2 * size, 32)
        if size >= _SURELY_LARGE or self.expected <= _SURELY_LARGE:
            capacity = max(capacity, self.expected)
        return self._take_columns(self, min(capacity, MAX_EVENTS))

    def _take_columns(self, other: "Draft", capacity: int) -> int:
        size = other.size
        self.kind = growing.more_octets(other.kind, size, capacity)
        self.thread = growing.more_ints(other.thread, size, capacity)
        self.location = growing.more_ints(other.location, size, capacity)
        self.line = growing.more_ints(other.line, size, capacity)
        self.loaded = growing.more_longs(other.loaded, size, capacity)
        self.stored = growing.more_longs(other.stored, size, capacity)
        if len(other.begin):
            self.begin = growing.more_longs(other.begin, size, capacity)
            self.end = growing.more_longs(other.end, size, capacity)
        if len(other.operator):
            self.operator = growing.more_octets(other.operator, size, capacity)
            self.named_width = growing.more_octets(other.named_width, size, capacity)
            self.operand = growing.more_longs(other.operand, size, capacity)
        if len(other.named_fields):
            self.named_fields = growing.more_octets(other.named_fields, size, capacity)
        if len(other.mark):
            self.mark = growing.more_octets(other.mark, size, capacity)
        if len(other.access_size):
            self.access_size = growing.more_octets(other.access_size, size, capacity)
        return 0

"""The events of a simulated run, and their trace text."""

from collections.abc import Sequence

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.formats.spelling import DEPENDENCIES
from mmsat.kinds import FENCE, NONE, Dependency
from mmsat.sorts import SORTS, Pairing, word_for
from mmsat.workloads.shape import Shape

# In a form, these stand for the event's location, the value that it read, and its operand.
_LOCATION, _LOADED, _STORED = ord("X"), ord("L"), ord("S")
_CHUNK = 1 << 16
_LONGEST_LINE = 256
_DIGITS = b"0123456789abcdef"
RMW = Dependency.RMW
_DEPENDENCIES = len(DEPENDENCIES)
_DEPENDENCY_WORDS = [f" {word}=r".encode() for word in DEPENDENCIES]
_MARKS = [f" {word_for(sort.mark)}".encode() if sort.mark else b"" for sort in SORTS]
_reserved = buffers.ints_of([sort.pairing is Pairing.RESERVED for sort in SORTS])

# A span is the size and offset of an aligned access within its location. The first is all of it.
SPANS = [(size, offset) for size in (8, 4, 2, 1) for offset in range(0, 8, size)]
_sizes = buffers.ints_of([size for size, _ in SPANS])
_offsets = buffers.ints_of([offset for _, offset in SPANS])
_masks = buffers.longs(len(SPANS))  # without bit 63, which no value has
for _span, (_size, _offset) in enumerate(SPANS):
    _masks[_span] = ((1 << 8 * _size) - 1 << 8 * _offset) % 2**63


class History:
    """Events in the order of their issue. Each has a form: its line, with letters for numbers.

    The values of a sized access lie where its bytes do within the location.
    """

    def __init__(self, shape: Shape, capacity: int, forms: Sequence[str]) -> None:
        self.capacity = capacity
        self.stamped = shape.stamps
        self.sized = shape.sizes
        self.interleaved = shape.interleaved
        self.forms = [form.encode() for form in forms]
        self.size = self.clock = self.threads = 0
        self.form = buffers.octets(capacity)
        self.span = buffers.octets(capacity)
        self.thread = buffers.ints(capacity, 0)
        self.location = buffers.ints(capacity, 0)
        self.loaded = buffers.longs(capacity)
        self.stored = buffers.longs(capacity)
        self.begin = buffers.ints(capacity if self.stamped else 0, 0)
        self.end = buffers.ints(capacity if self.stamped else 0, 0)  # 0 where it never ended
        self.annotated = False

    def annotate(self) -> None:
        """Give each event a `sort`, and room for one dependency of each kind."""
        self.annotated = True
        self.forms[FENCE] = b"fence"
        self.sort = buffers.octets(self.capacity)
        self.reads = buffers.ints(_DEPENDENCIES * self.capacity, 0)  # each plus one

    def dependency(self, event: int, dependency: int) -> int:
        """The read that the event depends on in that way, or `NONE`."""
        return self.reads[_DEPENDENCIES * event + dependency] - 1

    def set_dependency(self, event: int, dependency: int, read: int) -> None:
        self.reads[_DEPENDENCIES * event + dependency] = read + 1

    def mask(self, event: int) -> int:
        """The bits of its location that the event accesses."""
        return _masks[self.span[event]]

    def overlap(self, event: int, other: int) -> int:
        """The bits that two accesses share."""
        same = self.location[event] == self.location[other]
        return self.mask(event) & self.mask(other) if same else 0

    def over(self, old: int, write: int, mask: int) -> int:
        """`old`, with those bits from the write."""
        return old & ~mask | self.stored[write] & mask

    def start(self, thread: int, form: int, location: int, stored: int) -> int:
        """Add an event that begins now, and return it."""
        event = self.size
        self.size += 1
        self.threads = max(self.threads, thread + 1)
        self.form[event] = form
        self.thread[event] = thread
        self.location[event] = location
        self.stored[event] = stored
        if self.stamped:
            self.clock += 1
            self.begin[event] = self.clock
        return event

    def finish(self, event: int) -> None:
        if self.stamped:
            self.clock += 1
            self.end[event] = self.clock

    def text(self) -> str:
        page = _Page()
        chunks = []
        order = self._order()
        if self.annotated:
            self._label(order)
        for index in range(self.size):
            self._write(order[index], page)
            if page.used > _CHUNK:
                chunks.append(page.tear_off())
        chunks.append(page.tear_off())
        return "".join(chunks)

    def _order(self) -> Ints:
        order = buffers.ints(self.size, 0)
        if self.interleaved:
            for event in range(self.size):
                order[event] = event
            return order
        place = buffers.ints(self.threads + 1, 0)
        for event in range(self.size):
            place[self.thread[event] + 1] += 1
        for thread in range(self.threads):
            place[thread + 1] += place[thread]
        for event in range(self.size):
            order[place[self.thread[event]]] = event
            place[self.thread[event]] += 1
        return order

    def _label(self, order: Ints) -> None:
        """Number the reads that others depend on as they are listed, which gives no timing away."""
        self.label = buffers.ints(self.size, 0)
        self.paired = buffers.octets(self.size)
        for event in range(self.size):
            for dependency in range(_DEPENDENCIES):
                if (read := self.dependency(event, dependency)) != NONE:
                    self.label[read] = True
            if (read := self.dependency(event, RMW)) != NONE:
                self.paired[read] = self.paired[event] = True
        labels = 0
        for index in range(self.size):
            if self.label[order[index]]:
                labels += 1
                self.label[order[index]] = labels

    def _write_words(self, event: int, page: "_Page") -> None:
        sort = self.sort[event]
        page.word(_MARKS[sort])
        if _reserved[sort] and not self.paired[event]:
            page.word(b" reserved")
        for dependency in range(_DEPENDENCIES):
            if (read := self.dependency(event, dependency)) != NONE:
                page.word(_DEPENDENCY_WORDS[dependency])
                page.number(self.label[read])

    def _write_location(self, event: int, page: "_Page") -> None:
        if self.sized:
            page.word(b"M")
            page.number(8 * _sizes[self.span[event]])
            page.word(b"[0x")
            page.hexadecimal(8 * self.location[event] + _offsets[self.span[event]])
        else:
            page.word(b"M[")
            page.number(self.location[event])
        page.word(b"]")

    def _write_value(self, event: int, value: int, page: "_Page") -> None:
        if self.sized:
            page.word(b"0x")
            page.hexadecimal((value & self.mask(event)) >> 8 * _offsets[self.span[event]])
        else:
            page.number(value)

    def _write(self, event: int, page: "_Page") -> None:
        page.number(self.thread[event])
        page.word(b": ")
        if self.annotated and self.label[event]:
            page.word(b"[r")
            page.number(self.label[event])
            page.word(b"] ")
        form = self.forms[self.form[event]]
        for letter in form:
            if letter == _LOCATION:
                self._write_location(event, page)
            elif letter == _LOADED:
                self._write_value(event, self.loaded[event], page)
            elif letter == _STORED:
                self._write_value(event, self.stored[event], page)
            else:
                page.letter(letter)
        if self.annotated:
            self._write_words(event, page)
        if self.stamped:
            page.word(b" @ ")
            page.number(self.begin[event])
            page.word(b":")
            if self.end[event]:
                page.number(self.end[event])
        page.word(b"\n")


class _Page:
    """Text in the making; several times faster and smaller than a string for each line."""

    def __init__(self) -> None:
        self.letters = buffers.octets(_CHUNK + _LONGEST_LINE)
        self.used = 0

    def letter(self, letter: int) -> None:
        self.letters[self.used] = letter
        self.used += 1

    def word(self, word: bytes) -> None:
        for letter in word:
            self.letter(letter)

    def number(self, number: int) -> None:
        if number >= 10:
            self.number(number // 10)
        self.letter(ord("0") + number % 10)

    def hexadecimal(self, number: int) -> None:
        if number >= 16:
            self.hexadecimal(number // 16)
        self.letter(_DIGITS[number % 16])

    def tear_off(self) -> str:
        text = str(self.letters[: self.used], "ascii")
        self.used = 0
        return text

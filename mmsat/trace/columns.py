"""A trace: events as columns, and the facts about its locations."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from mmsat import buffers
from mmsat.buffers import Bytes, Ints, Longs
from mmsat.kinds import FENCE, SORT
from mmsat.trace.events import Event, event_at
from mmsat.trace.layout import Layout
from mmsat.trace.wording import ValueNames, Wording

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

DEFAULT_MODEL = "sc"

_NO_LINES: frozenset[int] = frozenset()
_NO_WORDING = Wording()
# What a pickle holds: the constructor's columns, then the other columns, then everything else.
_COLUMNS = {"kind": "B", "thread": "i", "location": "i", "loaded": "q", "stored": "q", "line": "i"}
_OTHER_COLUMNS = {
    "begin": "q",
    "end": "q",
    "pin": "i",
    "operator": "B",
    "operand": "q",
    "initial": "q",
    "width": "i",
    "group": "i",
    "aborted": "B",
    "unknown_initial": "B",
}
_ANNOTATIONS = {"sort": "B", "dependency": "B", "dependency_read": "i", "dependency_event": "i"}
_FACTS = (
    *("finals", "initial_lines", "pin_lines", "narrowed_lines", "nil", "value_names", "wording"),
    *("default_model", "name", "file", "transactional", "layout"),
)


array_readers: "list[Callable[..., Trace]]" = []
"""`formats` puts the reader behind `Trace.from_arrays` here, as a trace knows no format."""


class Final(NamedTuple):
    """`final location == value`, stated at `line`."""

    location: int
    value: int
    line: int


class Trace:
    """The events of one run. Make one with `parse`, `read`, `Builder` or `from_arrays`.

    An event is an index into the columns, and a thread's events are in program order. Indexing or
    iterating gives each as an `Event`. Columns are buffers that `numpy.asarray` views without a
    copy; never change one. A column that no event uses (`begin` and `end`, `pin`, `operator` and
    `operand`, `group`, `aborted`) is empty.

    Attributes:
        kind: the bits in `mmsat.kinds`.
        sort: an index into `mmsat.sorts.SORTS`, which has the event's mark.
        dependency, dependency_read, dependency_event: a row for each `Dependency` of an event on
            an earlier read of its thread, in the order of the events. Set them by `annotate`.
        thread: an index into `threads`.
        location: an index into `locations`; -1 for a plain fence.
        loaded: the value read, in two's complement.
        stored: the value written, wrapped to the location's width. A failed compare-exchange
            keeps here what it would have written.
        line: the label that results name the event by: its line, or else its row, from 1.
        begin, end: stamps; `NO_BEGIN` and `NO_END` where absent.
        pin: a read's pinned source: an event, `INITIAL`, or `NO_SOURCE` if it is free. That of a
            plain write is the write directly before it in the location's order.
        operator, operand: how an atomic operator was spelled. They never affect a verdict.
        group: the first event of those that happen as one with it: the parts of a sized access,
            or a transaction. They are consecutive in program order.
        transactional: whether the groups are transactions.
        aborted: whether the event's transaction aborted.
        layout: where each location lies in memory, if accesses have sizes.
        initial: each location's initial value.
        unknown_initial: whether a location starts with unknown contents; empty if none does.
        width: each location's width in bits.
        initial_lines: the line of each `init`, by location.
        pin_lines: the line of each pin, by read.
        narrowed_lines: the lines without an operator whose value the location's width changed.
        nil: the number that stands for `nil` in this trace, if it has one; no other value is equal.
        value_names: the numbers that stand for strings and the like, if it has any.
        wording: how its file put each event; a part of a trace has none.
        default_model: the name of the model to check it under, if none is asked for.
        kinds: the union of all `kind` bits.
        sorts: the mask of the sorts that its events have.
        waits: whether any event is a wait or a notify.
    """

    def __init__(
        self,
        kind: Bytes,
        thread: Ints,
        location: Ints,
        loaded: Longs,
        stored: Longs,
        line: Ints,
        threads: Sequence[str],
        locations: Sequence[str],
    ) -> None:
        """Trusts its arguments. The maker of a trace sets the other attributes afterwards."""
        self.size = len(kind)
        self.kind = kind
        self.thread = thread
        self.location = location
        self.loaded = loaded
        self.stored = stored
        self.line = line
        self.threads = threads
        self.locations = locations
        self.thread_count = len(threads)
        self.location_count = len(locations)
        self.begin = self.end = self.operand = buffers.longs(0)
        self.pin = self.dependency_read = self.dependency_event = buffers.ints(0, 0)
        self.operator = self.dependency = buffers.octets(0)
        self.group = self.pin
        self.aborted = self.unknown_initial = self.operator
        self.transactional = False
        self.layout: Layout | None = None
        self.initial = buffers.longs(self.location_count)
        self.width = buffers.ints(self.location_count, 64)
        self.finals: tuple[Final, ...] = ()
        self.initial_lines: dict[int, int] = {}
        self.pin_lines: dict[int, int] = {}
        self.narrowed_lines = _NO_LINES
        self.nil: int | None = None
        self.value_names: ValueNames | None = None
        self.wording = _NO_WORDING
        self.default_model = DEFAULT_MODEL
        self.name: str | None = None
        self.file: str | None = None
        self._survey()

    @staticmethod
    def from_arrays(
        *,
        kind: "ArrayLike",
        thread: "ArrayLike",
        location: "ArrayLike",
        loaded: "ArrayLike",
        stored: "ArrayLike",
        begin: "ArrayLike | None" = None,
        end: "ArrayLike | None" = None,
        pin: "ArrayLike | None" = None,
        operator: "ArrayLike | None" = None,
        operand: "ArrayLike | None" = None,
        width: "ArrayLike | None" = None,
        size: "ArrayLike | None" = None,
        loaded_high: "ArrayLike | None" = None,
        stored_high: "ArrayLike | None" = None,
        mark: "ArrayLike | None" = None,
        reserved: "ArrayLike | None" = None,
        transaction: "ArrayLike | None" = None,
        aborted: "ArrayLike | None" = None,
        dependencies: "ArrayLike | None" = None,
        initial: Mapping[int, int] | None = None,
        finals: Mapping[int, int] | None = None,
        name: str | None = None,
        unknown_initial: bool = False,
    ) -> "Trace":
        """A trace from integer columns with a row for each event. They are checked and copied.

        The columns mean what the attributes of the same names do, except that `thread` holds any
        numbers, `location` holds addresses, and `width` is each operator's, or 0. What an event
        has no use for is ignored, so one array can be both `loaded` and `stored`. `initial` and
        `finals` map addresses to values. Results name an event by its row, from 1; errors give its
        index, from 0.

        The codes are in `mmsat.kinds`. A `kind` is `READ`, `WRITE`, `READ | WRITE` or `FENCE`; a
        write `| UNCERTAIN`; a read `| DIFFERS` for `?`; `NOTIFY | FENCE`, which loads the number
        woken and stores the most to wake; or for a wait, `READ | FENCE` with `WOKEN`, `DIFFERS`,
        `BLOCKED`, or none of them if it timed out. An absent stamp is `NO_BEGIN` or `NO_END`.
        `pin` has the index of a read's source, `INITIAL`, or `NO_SOURCE`.

        `operator` has an `Operator` or 0 on `READ | WRITE` rows, and `operand` its operand or
        expected value. `stored` then matters only to a compare-exchange.

        `size` makes an access sized: it is in bytes, or 0. With 16, `loaded_high` and `stored_high`
        hold the upper halves of its values. `unknown_initial` is `init ?`.

        `mark` holds each event's `Mark`, and `reserved` is true for a load-reserved or a
        store-conditional without its partner. `dependencies` has a row for each: a `Dependency`,
        the index of the read, and that of the event that depends on it.

        A transaction lasts while its thread's rows have the same number in `transaction`. They must
        agree on their stamps, on `aborted`, and on `UNCERTAIN`, which is `maybe commit`.
        """
        columns = {
            "kind": kind,
            "thread": thread,
            "location": location,
            "loaded": loaded,
            "stored": stored,
            "begin": begin,
            "end": end,
            "pin": pin,
            "operator": operator,
            "operand": operand,
            "width": width,
            "size": size,
            "loaded_high": loaded_high,
            "stored_high": stored_high,
            "mark": mark,
            "reserved": reserved,
            "transaction": transaction,
            "aborted": aborted,
        }
        read = array_readers[0]
        return read(columns, dependencies, initial or {}, finals or {}, name, unknown_initial)

    def annotate(self, sort: Bytes, dependency: Bytes, read: Ints, event: Ints) -> None:
        """For the maker of a trace that has marks or dependencies. Trusts its arguments."""
        self.sort = sort
        self.dependency = dependency
        self.dependency_read = read
        self.dependency_event = event
        self._survey_sorts()

    def _survey(self) -> None:
        self.sort = buffers.octets(self.size)
        kinds = waits = 0
        for event in range(self.size):
            self.sort[event] = self.kind[event] & SORT
            kinds |= self.kind[event]
            waits |= self.kind[event] & FENCE if self.kind[event] != FENCE else 0
        self.kinds = kinds
        self.waits = waits != 0
        self._survey_sorts()

    def _survey_sorts(self) -> None:
        sorts, one = 0, 1
        for event in range(self.size):
            sorts |= one << self.sort[event]
        self.sorts = sorts

    def __reduce__(self) -> tuple[Any, ...]:
        keys = _COLUMNS | _OTHER_COLUMNS | _ANNOTATIONS
        columns = {key: bytearray(getattr(self, key)) for key in keys}
        facts = {key: getattr(self, key) for key in _FACTS}
        return _unpickle, (columns, self.threads, self.locations, facts)

    def __copy__(self) -> "Trace":
        """It shares the columns."""
        first = {key: getattr(self, key) for key in _COLUMNS}
        twin = Trace(**first, threads=self.threads, locations=self.locations)
        for key in (*_OTHER_COLUMNS, *_FACTS):
            setattr(twin, key, getattr(self, key))
        twin.annotate(*[getattr(self, key) for key in _ANNOTATIONS])
        return twin

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: int) -> Event:
        if not -self.size <= index < self.size:
            raise IndexError(f"no event {index} in {self!r}")
        return event_at(self, index + self.size if index < 0 else index)

    def __iter__(self) -> Iterator[Event]:
        return map(self.__getitem__, range(self.size))

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        shape = f"{self.size} events, {self.thread_count} threads, {self.location_count} locations"
        return f"<Trace{name}: {shape}>"


def _unpickle(
    columns: dict[str, bytearray],
    threads: Sequence[str],
    locations: Sequence[str],
    facts: dict[str, Any],
) -> Trace:
    def column(key: str, code: Any) -> Any:
        return memoryview(columns[key]).cast(code)

    first = {key: column(key, code) for key, code in _COLUMNS.items()}
    trace = Trace(**first, threads=threads, locations=locations)
    for key, code in _OTHER_COLUMNS.items():
        setattr(trace, key, column(key, code))
    trace.annotate(*[column(key, code) for key, code in _ANNOTATIONS.items()])
    for key, fact in facts.items():
        setattr(trace, key, fact)
    return trace

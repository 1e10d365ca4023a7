"""A witness in the terms of the trace as it was written, as data and as text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import groupby
from typing import NamedTuple

from mmsat.buffers import to_list
from mmsat.evidence import Witness
from mmsat.kinds import INITIAL, NO_SOURCE, WRITE
from mmsat.model.syntax import Model
from mmsat.report.names import printable, view_name
from mmsat.trace import Trace
from mmsat.trace.preparing import prepare
from mmsat.trace.together import access_start, whole_accesses

_SERIAL = "transactions"


class ViewOrder(NamedTuple):
    """The name of a view, and its events in order."""

    view: str
    order: list[int]


class Execution:
    """A witness speaks of the trace as the model takes it. Here, events are those of `trace`."""

    def __init__(self, trace: Trace, model: Model, witness: Witness) -> None:
        self.trace = trace
        self.model = model
        self.witness = witness
        prepared = prepare(trace, model.architecture.ignored, model.architecture.splits)
        self.taken = prepared.trace if prepared else trace
        self.origins = to_list(prepared.origins) if prepared else None
        self.omitted = sorted(self._as_written(list(witness.omitted)))

    @cached_property
    def sources(self) -> list[int]:
        """For each event, as in a witness."""
        if self.origins is None:
            return to_list(self.witness.sources)
        sources = [NO_SOURCE] * self.trace.size
        for read, source in zip(self.origins, to_list(self.witness.sources), strict=True):
            if source != NO_SOURCE:
                sources[read] = source if source == INITIAL else self.origins[source]
        return sources

    def orders(self) -> Iterator[ViewOrder]:
        """Each view's. A family's one order for all locations is split up, and so is `co`."""
        trace, model, orders = self.trace, self.model, iter(self.witness.orders)
        if model.axioms:
            for location, writes in self._by_location(self._writes()):
                yield ViewOrder(f"writes to {trace.locations[location]}", writes)
        if trace.transactional and (form := self.witness.form) and form.is_one_view_of_all:
            order = self._as_written(to_list(self.witness.orders[0]))
            yield ViewOrder(_SERIAL, [*dict.fromkeys(map(self._transaction, order))])
        for number, family in enumerate(model.families):
            for thread in range(trace.thread_count) if family.per_thread else (-1,):
                order = self._accesses(self._as_written(to_list(next(orders))))
                views = self._by_location(order) if family.per_location else [(-1, order)]
                for location, events in views:
                    yield ViewOrder(view_name(trace, model, number, thread, location), events)

    def tables(self) -> Iterator[ViewOrder]:
        """What a reader is shown, with titles. Under axioms, each read stands after its source."""
        if not self.model.axioms:
            for view, order in self.orders():
                title = "of all events" if view == "all" else f"for the view of {view}"
                yield ViewOrder(f"An order {title}", order)
            return
        if self.trace.transactional:
            serial = (order for view, order in self.orders() if view == _SERIAL)
            yield from (
                ViewOrder("A serial order of the transactions", self._members(o)) for o in serial
            )
        readers = defaultdict(list)
        for read, (kind, source) in enumerate(zip(self.trace.kind, self.sources, strict=True)):
            if source != NO_SOURCE and not kind & WRITE:
                readers[source].append(read)
        writes = (event for write in self._writes() for event in (write, *readers.get(write, ())))
        for location, order in self._by_location([*readers[INITIAL], *writes]):
            place = self.trace.locations[location]
            yield ViewOrder(f"The writes to {place} in order, each with its reads", order)

    def line_orders(self) -> list[ViewOrder]:
        lines = to_list(self.trace.line)
        return [ViewOrder(view, [lines[event] for event in order]) for view, order in self.orders()]

    def line_sources(self) -> list[dict[str, int | str]]:
        """Each read's line, with that of its source or `init`; and its location, if it has many."""
        trace = self.trace
        names: list[int | str] = [*to_list(trace.line), "init"]
        reads = [read for read, source in enumerate(self.sources) if source != NO_SOURCE]
        records = [{"read": names[read], "source": names[self.sources[read]]} for read in reads]
        if trace.transactional or trace.layout is not None:
            for read, record in zip(reads, records, strict=True):
                record["location"] = trace.locations[self._locations[read]]
        return records

    def lines(self) -> list[str]:
        from mmsat.report.quotes import Quotes

        trace, quotes = self.trace, Quotes(self.trace)
        texts = [printable(quotes.line(event)) for event in range(trace.size)]
        digits = len(str(max(to_list(trace.line), default=0)))
        width = max(map(len, texts), default=0)
        rows = [
            f"  line {line:<{digits}}  {text:<{width}}  {self._source_note(event)}".rstrip()
            for event, (line, text) in enumerate(zip(to_list(trace.line), texts, strict=True))
        ]
        lines = []
        for title, order in self.tables():
            lines.append(printable(f"{title}:"))
            lines += [rows[event] for event in order]
        if self.omitted:
            lines += ["Never happened:", *(rows[event] for event in self._accesses(self.omitted))]
        return lines

    def _source_note(self, event: int) -> str:
        """Of its whole access, byte by byte if those have several sources."""
        trace, sources = self.trace, self.sources
        if sources[event] == NO_SOURCE:
            return ""
        parts = [event] if trace.layout is None else whole_accesses(trace, [event])
        names = [
            "the initial value" if sources[e] == INITIAL else f"line {trace.line[sources[e]]}"
            for e in parts
        ]
        if len(set(names)) == 1:
            return f"reads {names[0]}"
        places = (trace.locations[trace.location[part]] for part in parts)
        return "reads " + ", ".join(map("{} from {}".format, places, names))

    def _accesses(self, events: list[int]) -> list[int]:
        """One event for the parts of an access that stand together."""
        if self.trace.layout is None:
            return events
        return [start for start, _ in groupby(events, partial(access_start, self.trace))]

    def _transaction(self, event: int) -> int:
        return self.trace.group[event] if len(self.trace.group) else event

    def _members(self, transactions: list[int]) -> list[int]:
        members = defaultdict(list)
        for event in range(self.trace.size):
            members[self._transaction(event)].append(event)
        return [event for first in transactions for event in members[first]]

    @cached_property
    def _locations(self) -> list[int]:
        return to_list(self.trace.location)

    def _as_written(self, events: list[int]) -> list[int]:
        return events if self.origins is None else [*map(self.origins.__getitem__, events)]

    def _writes(self) -> list[int]:
        kinds = to_list(self.taken.kind)
        return self._as_written([e for e in to_list(self.witness.orders[0]) if kinds[e] & WRITE])

    def _by_location(self, order: Iterable[int]) -> list[tuple[int, list[int]]]:
        locations, views = self._locations, defaultdict(list)
        for event in order:
            views[locations[event]].append(event)
        return sorted(views.items())

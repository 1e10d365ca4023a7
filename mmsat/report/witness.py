"""A witness in the terms of the trace as it was written, as data and as text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from mmsat.buffers import to_list
from mmsat.evidence import Witness
from mmsat.kinds import INITIAL, NO_SOURCE, WRITE
from mmsat.model.syntax import Model
from mmsat.report.names import printable, view_name
from mmsat.trace import Trace
from mmsat.trace.preparing import prepare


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
        for number, family in enumerate(model.families):
            for thread in range(trace.thread_count) if family.per_thread else (-1,):
                order = self._as_written(to_list(next(orders)))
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

    def line_sources(self) -> list[tuple[int, int | str]]:
        """Each read's line, with that of its source or `init`."""
        names: list[int | str] = [*to_list(self.trace.line), "init"]
        reads = zip(to_list(self.trace.line), self.sources, strict=True)
        return [(line, names[source]) for line, source in reads if source != NO_SOURCE]

    def lines(self) -> list[str]:
        from mmsat.report.quotes import Quotes

        trace, quotes = self.trace, Quotes(self.trace)
        texts = [printable(quotes.line(event)) for event in range(trace.size)]
        digits = len(str(max(to_list(trace.line), default=0)))
        width = max(map(len, texts), default=0)
        rows = [
            f"  line {line:<{digits}}  {text:<{width}}  {_source_note(trace, source)}".rstrip()
            for line, text, source in zip(to_list(trace.line), texts, self.sources, strict=True)
        ]
        lines = []
        for title, order in self.tables():
            lines.append(printable(f"{title}:"))
            lines += [rows[event] for event in order]
        if self.omitted:
            lines += ["Never happened:", *(rows[event] for event in self.omitted)]
        return lines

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


def _source_note(trace: Trace, source: int) -> str:
    if source == NO_SOURCE:
        return ""
    return "reads the initial value" if source == INITIAL else f"reads line {trace.line[source]}"

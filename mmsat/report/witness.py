"""A witness, view by view, as data and as text."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mmsat.buffers import to_list
from mmsat.evidence import Witness
from mmsat.kinds import INITIAL, NO_SOURCE
from mmsat.model.syntax import Model
from mmsat.report.names import printable, view_name
from mmsat.trace import Trace


class ViewOrder(NamedTuple):
    """The name of a view, and its events in order."""

    view: str
    order: list[int]


def event_orders(trace: Trace, model: Model, witness: Witness) -> Iterator[ViewOrder]:
    """Each view's order by event index. A family's one order for all locations is split up."""
    orders = iter(witness.orders)
    locations: list[int] = []
    for number, family in enumerate(model.families):
        for thread in range(trace.thread_count) if family.per_thread else (-1,):
            order = to_list(next(orders))
            if not family.per_location:
                yield ViewOrder(view_name(trace, model, number, thread, -1), order)
                continue
            locations = locations or to_list(trace.location)
            views = defaultdict(list)
            for event in order:
                views[locations[event]].append(event)
            for location in sorted(views):
                yield ViewOrder(view_name(trace, model, number, thread, location), views[location])


def view_orders(trace: Trace, model: Model, witness: Witness) -> list[ViewOrder]:
    """Each view's order by line."""
    lines = to_list(trace.line)
    return [
        ViewOrder(view, [lines[event] for event in order])
        for view, order in event_orders(trace, model, witness)
    ]


def source_note(trace: Trace, source: int) -> str:
    if source == NO_SOURCE:
        return ""
    return "reads the initial value" if source == INITIAL else f"reads line {trace.line[source]}"


def witness_lines(trace: Trace, model: Model, witness: Witness) -> list[str]:
    from mmsat.report.quotes import Quotes

    quotes = Quotes(trace)
    texts = [printable(quotes.line(event)) for event in range(trace.size)]
    digits = len(str(max(to_list(trace.line), default=0)))
    width = max(map(len, texts), default=0)
    rows = [
        f"  line {line:<{digits}}  {text:<{width}}  {source_note(trace, source)}".rstrip()
        for line, text, source in zip(
            to_list(trace.line), texts, to_list(witness.sources), strict=True
        )
    ]
    lines = []
    for view, order in event_orders(trace, model, witness):
        lines.append(printable(f"{order_title(view)}:"))
        lines += [rows[event] for event in order]
    if witness.omitted:
        lines += ["Never happened:", *(rows[event] for event in sorted(witness.omitted))]
    return lines


def order_title(view: str) -> str:
    return "An order of all events" if view == "all" else f"An order for the view of {view}"

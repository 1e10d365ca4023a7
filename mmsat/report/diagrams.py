"""Pictures of evidence, with a column for each thread: a proof's cycle, a witness's timeline."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from mmsat.evidence import Reason
from mmsat.explain.proof import Chain, Edge, Forcing, Hop, LostUpdate, Violation
from mmsat.kinds import FENCE, INITIAL
from mmsat.model.relations import Step
from mmsat.report.anomalies import Anomaly, Phenomenon
from mmsat.report.drawing import PAPER, Box, Drawing, caption, shortened, stroke, width_of
from mmsat.report.forcing import rest_of_cycle
from mmsat.report.markup import element
from mmsat.report.names import half_of, printable
from mmsat.report.quotes import Quotes
from mmsat.report.shortcuts import is_relay, shortened_edges
from mmsat.report.transactions import TransactionQuotes, Transactions
from mmsat.report.witness import Execution
from mmsat.trace import Trace
from mmsat.trace.together import access_start

MAX_EVENTS = 40  # in one picture

# The field's names for edges.
LEGEND = {
    "po": "program order",
    "fence": "kept in order by a fence",
    "rt": "real time",
    "rf": "a write, then a read of it",
    "fr": "a read, then a write over its value",
    "co": "write order",
    "final": "a write, then the write of the final value",
    "drain": "a write leaves its thread's buffer",
    "sup": "superseded: an access, then a write that its thread read later",
    "init": "the initial values come first",
    "assumed": "the case at hand",
    "wake": "a wait, its notify, then the rest of its thread",
    "missed": "a notify that left nobody waiting, then a wait",
    "queue": "waiters wake in turn",
    "addr": "an address dependency",
    "data": "a data dependency",
    "ctrl": "a control dependency",
    "rmw": "a reserved pair, or the halves of an update",
    "si": "one access",
    "loc": "one location",
    "int": "one thread",
    "ext": "different threads",
    "rule": "a pair that the axiom names",
}
_NAMES = {
    Step.PO: "po",
    Step.PO_LOC: "po",
    Step.PO_RT: "po",
    Step.SUPERSEDED: "sup",
    Reason.INITIAL: "init",
    Reason.SOURCE: "rf",
    Reason.OVERWRITTEN: "fr",
    Reason.OLDER: "co",
    Reason.AGREEING: "co",
    Forcing.FORCED: "co",
    Forcing.TRANSITIVE: "co",
    Forcing.PINNED: "co",
    Reason.UNFORWARDED: "drain",
    Reason.WOKEN: "wake",
    Reason.RESUMED: "wake",
    Reason.LEFT: "queue",
    Reason.QUEUED_FIRST: "queue",
    Reason.WOKEN_FIRST: "queue",
}
_DEPENDENCIES = {"po": "so", "rf": "wr", "co": "ww", "fr": "rw"}  # their names between transactions
_BOX_HEIGHT = 30
_ROW = 18  # for each further operation in a box


class Arrow(NamedTuple):
    """`rule` is the label of the model's own rule, if that is what `label` names."""

    before: int
    after: int
    label: str
    style: str
    rule: str = ""


def arrows_of(trace: Trace, proof: Chain | Violation | LostUpdate) -> list[Arrow]:
    """The proof's own edges, strong, and then those that they rest on, dashed."""
    if isinstance(proof, LostUpdate):
        rivals = proof.updates if len(proof.writes) == 1 else ()
        return [Arrow(proof.writes[0], update, "rf", "strong") for update in rivals]
    strong = _arrows_along(trace, proof.edges, "strong")
    given = _dashed(trace, proof.given if isinstance(proof, Violation) else ())
    unique: dict[tuple[int, int], Arrow] = {}
    for arrow in _between_boxes(trace, (*strong, *_support(trace, proof.edges), *given)):
        unique.setdefault((arrow.before, arrow.after), arrow)
    return list(unique.values())


def events_diagram(trace: Trace, events: Iterable[int]) -> Element:
    """Where there are no orderings to draw."""
    boxes = dict.fromkeys(access_start(trace, e) for e in events if not is_relay(trace, e))
    return _graph(trace, Quotes(trace), boxes, []).svg("The events to blame, by thread")


def bad_read_diagram(transactions: Transactions, anomaly: Anomaly) -> Element:
    """A read of a write that nobody may see."""
    trace, quotes = transactions.whole, TransactionQuotes(transactions)
    read, write, *_ = anomaly.events
    arrows = [Arrow(write, read, "rf", "strong")]
    arrows = _between_boxes(trace, arrows if anomaly.phenomenon is not Phenomenon.INTERNAL else ())
    boxes = dict.fromkeys(_box_of(trace, event) for event in (write, read))
    return _graph(trace, quotes, boxes, arrows).svg("The transactions involved", _key(arrows))


def proof_diagram(trace: Trace, quotes: Quotes, arrows: list[Arrow], claim: str) -> Element | None:
    """`None` if there is nothing to draw, or too much. Any `claim` opens its key."""
    events = dict.fromkeys(end for arrow in arrows for end in (arrow.before, arrow.after))
    if not 0 < len(events) <= MAX_EVENTS:
        return None
    title = "The events of the proof, by thread, and the orderings between them"
    return _graph(trace, quotes, events, arrows).svg(title, [*filter(None, [claim]), *_key(arrows)])


def execution_diagram(execution: Execution) -> Element:
    """Every event of a short trace, with the sources and the order of writes."""
    trace = execution.trace
    arrows = [Arrow(w, read, "rf", "plain") for read, w in enumerate(execution.sources) if w >= 0]
    for _, writes in execution.orders():
        arrows += [Arrow(*pair, "co", "dashed") for pair in pairwise(writes)]
    events = [e for e in range(trace.size) if e not in execution.omitted and not is_relay(trace, e)]
    quotes = Quotes(trace)
    if trace.transactional:
        quotes = TransactionQuotes(Transactions(trace, events))
    boxes = dict.fromkeys(_box_of(trace, event) for event in events)
    arrows = _between_boxes(trace, arrows)
    title = "The events by thread, with each read's source and the order of writes"
    return _graph(trace, quotes, boxes, arrows).svg(title, _key(arrows))


def _key(arrows: list[Arrow]) -> list[str]:
    """What the labels mean that the legend lacks. One may end in a location."""
    named = (arrow for arrow in arrows if arrow.rule not in ("", arrow.label))
    return [*dict.fromkeys(f"{arrow.label.split()[0]}: {arrow.rule}" for arrow in named)]


def _box_of(trace: Trace, event: int) -> int:
    """The event that stands for its transaction, or its access."""
    if event == INITIAL:
        return event
    return (
        trace.group[event]
        if trace.transactional and len(trace.group)
        else access_start(trace, event)
    )


def _between_boxes(trace: Trace, arrows: Iterable[Arrow]) -> list[Arrow]:
    """Where a box may have several locations, an arrow names its own."""
    moved = []
    for before, after, label, style, rule in arrows:
        ends = _box_of(trace, before), _box_of(trace, after)
        name = _DEPENDENCIES.get(label, label) if trace.transactional else label
        if label in ("rf", "co", "fr") and (trace.transactional or len(trace.group)):
            name += f" {printable(trace.locations[trace.location[max(before, after)]])}"
        rule = rule or LEGEND[label] * (name != label)
        moved.append(Arrow(*ends, name, style, rule))
    return moved


def _graph(trace: Trace, quotes: Quotes, events: Collection[int], arrows: list[Arrow]) -> Drawing:
    # Columns in the order that the cycle visits them keep most arrows short.
    threads = list(dict.fromkeys(_thread(trace, event) for event in events))
    columns = [sorted(e for e in events if _thread(trace, e) == thread) for thread in threads]
    if len(columns) <= 2 or INITIAL in events:
        columns.sort()
    places = {event: row for column in columns for row, event in enumerate(column)}
    picked = {end for a in arrows if a.style == "strong" for end in (a.before, a.after)}
    drawing = Drawing()
    gap = 170 if len(columns) <= 2 else 88
    step = 80 + _ROW * (max(len(_texts(trace, quotes, event)[1]) for event in events) - 1)
    gap += 50 * trace.transactional
    boxes = _lay_out(drawing, trace, quotes, columns, places, picked, complex(gap, step))
    for arrow in arrows:
        drawing.arrow(boxes[arrow.before], boxes[arrow.after], shortened(arrow.label), arrow.style)
    return drawing


def timeline(trace: Trace, quotes: Quotes, order: list[int], sources: Sequence[int]) -> Element:
    """The first events of `order`, from top to bottom."""
    places = {event: row for row, event in enumerate(order[:MAX_EVENTS])}
    threads = sorted({trace.thread[event] for event in places})
    columns = [[event for event in places if trace.thread[event] == thread] for thread in threads]
    drawing = Drawing()
    boxes = _lay_out(drawing, trace, quotes, columns, places, set(), spacing=44 + 44j)
    left = min(box.corners()[0].real for box in boxes.values()) - 34
    top, bottom = Box(complex(left, -42), 36, 20), Box(complex(left, 44 * len(places) - 26), 1, 1)
    drawing.add(top, caption("time", top.centre, font_size=11.5, opacity=0.7))
    drawing.arrow(top, bottom)
    for read in places:
        if sources[read] in places:
            drawing.arrow(boxes[sources[read]], boxes[read], style="dashed")
    return drawing.svg("The events of one view, in an order that the model allows")


def _arrows_along(trace: Trace, edges: Sequence[Edge], style: str) -> Iterator[Arrow]:
    for edge in shortened_edges(trace, edges):
        yield from _arrows(trace, edge, style)


def _arrows(trace: Trace, edge: Edge, style: str) -> Iterator[Arrow]:
    """A rule that is no more than a name for several edges is drawn as those."""
    rule = edge.label if edge.name else ""
    if edge.path:
        for hop in edge.path:
            yield Arrow(
                hop.before, hop.after, edge.name or _hop_name(trace, edge, hop), style, rule
            )
    elif edge.parts[bool(edge.name) :] and (rule == edge.name or edge.before == edge.after):
        yield from _arrows_along(trace, edge.parts, style)
    else:
        name = edge.name or _NAMES.get(edge.reason, edge.reason)
        yield Arrow(edge.before, edge.after, name, style, rule)


def _hop_name(trace: Trace, edge: Edge, hop: Hop) -> str:
    is_a_rule = edge.label or edge.path[1:]
    if (
        is_a_rule
        and hop.step is Step.PO
        and FENCE in (trace.kind[hop.before], trace.kind[hop.after])
    ):
        return "fence"
    return _NAMES.get(hop.step, hop.step)


def _support(trace: Trace, edges: Sequence[Edge]) -> Iterator[Arrow]:
    for edge in shortened_edges(trace, edges):
        reads = [(hop.after, hop.through) for hop in edge.path if hop.step is Step.SUPERSEDED]
        if edge.reason is Reason.OVERWRITTEN:
            reads.append((edge.about, edge.before))
        elif edge.reason is Reason.OLDER:
            reads.append((edge.after, edge.about))
        yield from (Arrow(*ends, "rf", "dashed") for ends in reads if INITIAL not in ends)
        rest = rest_of_cycle(edge) or ()
        yield from _dashed(trace, edge.because.edges if edge.because else rest or edge.parts)
        if rest and rest[-1].after != edge.after:
            yield Arrow(edge.after, rest[-1].after, "rf", "dashed")


def _dashed(trace: Trace, edges: Sequence[Edge]) -> Iterator[Arrow]:
    yield from _arrows_along(trace, edges, "dashed")
    yield from _support(trace, edges)


def _thread(trace: Trace, event: int) -> int:
    return -1 if event == INITIAL else trace.thread[event]


def _lay_out(
    drawing: Drawing,
    trace: Trace,
    quotes: Quotes,
    columns: list[list[int]],
    rows: dict[int, int],
    picked: set[int],
    spacing: complex,
) -> dict[int, Box]:
    """`spacing` is the gap between columns, and the step from row to row."""
    boxes, left = {}, 0.0
    for column in columns:
        thread = _thread(trace, column[0])
        heading = shortened(printable(f"thread {trace.threads[thread]}")) if thread >= 0 else ""
        texts = {event: _texts(trace, quotes, event) for event in column}
        widths = (width_of(line + text) + 30 for line, each in texts.values() for text in each)
        width = max(width_of(heading), *widths)
        top = Box(complex(left + width / 2, -42), width, 22)
        drawing.add(top, caption(heading, top.centre, font_weight="bold"))
        foot = complex(top.centre.real, max(rows.values()) * spacing.imag + _BOX_HEIGHT * 0.8)
        if heading:
            drawing.below.append(stroke(top.centre + 14j, foot, opacity=0.1, stroke_width=1))
        for event in column:
            extra = _ROW * (len(texts[event][1]) - 1)
            centre = complex(top.centre.real, rows[event] * spacing.imag + extra / 2)
            box = Box(centre, width, _BOX_HEIGHT + extra)
            drawn = _event_box(box, *texts[event], event in picked)
            if event != INITIAL:
                drawn.insert(0, element("title", quotes.line(event)))  # shown under the pointer
            drawing.add(box, drawn)
            boxes[event] = box
        left += width + spacing.real
    return boxes


def _texts(trace: Trace, quotes: Quotes, event: int) -> tuple[str, list[str]]:
    """What its box is called, and what is in it."""
    if event == INITIAL:
        return "", ["initial value"]
    name, operations = quotes.box(event)
    half = half_of(trace, event)
    return name, [shortened(printable(text)) + (half and f" ({half})") for text in operations]


def _event_box(box: Box, name: str, operations: list[str], picked: bool) -> Element:
    outline = {"stroke_width": 1.8} if picked else {"stroke_opacity": 0.55}
    inside = box.centre - box.width / 2 + 9 - 1j * (box.height - _BOX_HEIGHT) / 2
    first = inside + (box.width - 10 + width_of(name)) / 2 - 3
    return element(
        "g",
        box.rectangle(class_="paper", fill=PAPER, stroke="currentColor", rx=6, **outline),
        caption(name, inside, "start", font_size=11, opacity=0.7),
        *(caption(text, first + 1j * _ROW * row) for row, text in enumerate(operations)),
    )

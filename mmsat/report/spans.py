"""A violation of real time as a timeline: a bar for each operation, from its begin to its end."""

from collections.abc import Iterable, Sequence
from functools import partial
from textwrap import wrap
from xml.etree.ElementTree import Element

from mmsat.kinds import INITIAL, NO_BEGIN, NO_END
from mmsat.report.diagrams import Arrow
from mmsat.report.drawing import PAPER, Box, Drawing, caption, stroke, width_of
from mmsat.report.markup import element
from mmsat.report.names import printable
from mmsat.report.quotes import Quotes
from mmsat.trace import Trace

KEY = (
    "Time is not to scale. An arrow spans the gap between two operations. "
    "A faint bar lacks a stamp."
)

_WIDE, _NARROW = 560, 320
_LINE, _BAR, _GAP = 17, 10, 12
_SMALL = 11.5


def of_real_time(trace: Trace, arrows: Iterable[Arrow]) -> list[Arrow]:
    """A model may give that name to a rule of its own, so the stamps must agree."""
    named = (arrow for arrow in arrows if arrow.label == "rt" and INITIAL not in arrow[:2])
    return [a for a in named if len(trace.begin) and trace.end[a.before] < trace.begin[a.after]]


def timeline(trace: Trace, quotes: Quotes, arrows: Sequence[Arrow], width: int = _WIDE) -> Element:
    """The events that `arrows` join, in the order in which they began."""
    joined = {end for arrow in arrows for end in (arrow.before, arrow.after)} - {INITIAL}
    events = sorted(joined, key=lambda event: (trace.begin[event], event))
    stamps = sorted({stamp for e in events for stamp in (trace.begin[e], trace.end[e])})
    place = {stamp: width * rank / max(len(stamps) - 1, 1) for rank, stamp in enumerate(stamps)}
    drawing = Drawing(narrow=partial(timeline, trace, quotes, arrows, _NARROW))
    bars, top = {}, 0.0
    for event in events:
        left, right = place[trace.begin[event]], place[trace.end[event]]
        top = _describe(drawing, _description(trace, quotes, event), complex(left, top), width)
        bar = bars[event] = Box(complex((left + right) / 2, top), max(right - left, 3), _BAR)
        is_open = trace.begin[event] == NO_BEGIN or trace.end[event] == NO_END
        faint = bar.rectangle(rx=2, opacity=0.2 if is_open else 0.55)
        drawing.add(bar, element("g", element("title", quotes.line(event)), faint))
        top += _BAR + _GAP
    for arrow in of_real_time(trace, arrows):
        start, end = bars[arrow.before].port(1) - 2, bars[arrow.after].port(-1)
        drawing.arrow_along([start, complex(start.real, end.imag), end], style=arrow.style)
    _add_axis(drawing, place, top, width)
    return drawing.svg("Each operation of the proof, from its begin to its end")


def _description(trace: Trace, quotes: Quotes, event: int) -> tuple[str, str]:
    comment = quotes.wording.comment(quotes.events[event])
    thread = ", ".join(filter(None, (f"thread {trace.threads[trace.thread[event]]}", comment)))
    return f"line {trace.line[event]}: {quotes.operation(event)}", thread


def _describe(drawing: Drawing, texts: tuple[str, str], corner: complex, width: int) -> float:
    """From `corner` on, or as far left of it as they need. Returns the height beneath them."""
    top = corner.imag
    for text, size in zip(texts, (13, _SMALL), strict=True):
        scale = size / 13
        for line in wrap(printable(text), int(width / width_of("0") / scale), max_lines=3):
            length = width_of(line) * scale
            start = complex(max(min(corner.real + 4, width - length), 0), top)
            box = Box(start + length / 2, length, _LINE - 2)
            words = caption(line, start, "start", font_size=size, opacity=1 if scale == 1 else 0.7)
            drawing.add(box, box.rectangle(class_="paper", fill=PAPER, opacity=0.8), words)
            top += _LINE
    return top


def _add_axis(drawing: Drawing, place: dict[int, float], level: float, width: int) -> None:
    """A line up from each stamp, which is written beneath if there is room."""
    drawing.arrow_along([complex(0, level), complex(width + 14, level)])
    free = float("-inf")
    for stamp, across in place.items():
        if stamp in (NO_BEGIN, NO_END):
            continue
        drawing.below.insert(
            0, stroke(complex(across, -8), complex(across, level + 4), opacity=0.15)
        )
        length = width_of(str(stamp)) * _SMALL / 13
        middle = min(max(across, length / 2 - 12), width + 12 - length / 2)
        if middle - length / 2 > free:
            box, free = Box(complex(middle, level + 15), length, _LINE), middle + length / 2 + 8
            drawing.add(box, caption(str(stamp), box.centre, font_size=_SMALL))
    name = Box(complex(width / 2, level + 32), 40, _LINE)
    drawing.add(name, caption("time", name.centre, font_size=_SMALL, opacity=0.7))

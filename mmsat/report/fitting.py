"""Gives each wide picture a narrow twin, which the style sheet shows where it is too wide."""

from itertools import groupby
from textwrap import wrap
from xml.etree.ElementTree import Element

from mmsat.report.drawing import Box, Drawing, Picture
from mmsat.report.markup import element, to_html

_SMALLEST_SCALE = 0.8
_PHONE, *_WIDTHS = (
    350,
    400,
    480,
    570,
    700,
    900,
    1200,
)  # style.css has a rule for each of these widths
_KEY_LETTERS = 46
_GAP, _GAP_FOR_A_LABEL = 16, 40


def fitted(section: Element) -> str:
    """As HTML. The pictures must be in figures."""
    for figure in [*section.iter("figure")]:
        if isinstance(picture := figure[0], Picture):
            figure[:1] = _variants(picture)
    return to_html(section)


def _variants(picture: Picture) -> list[Element]:
    needed = float(picture.attrib["width"]) * _SMALLEST_SCALE
    if needed <= _PHONE:
        return [picture]
    narrow = picture.drawing.narrow() if picture.drawing.narrow else _in_one_column(picture)
    width = next((width for width in _WIDTHS if width >= needed), None)
    if width is None:
        return [narrow]
    return [
        element("div", picture, class_=f"needs-{width}"),
        element("div", narrow, class_="narrow"),
    ]


def _in_one_column(picture: Picture) -> Picture:
    """Column after column; or row after row if no two boxes share one, since rows are then time.

    A box above the first row heads its column, and is repeated wherever that column goes on.
    """
    wide, narrow = picture.drawing, Drawing()
    headings = {box.centre.real: box for box in wide.contents if box.centre.imag < 0}
    boxes = sorted((box for box in wide.contents if box.centre.imag >= 0), key=_row)
    if len({*map(_row, boxes)}) < len(boxes):
        boxes.sort(key=_column)
    gap = _GAP_FOR_A_LABEL if any(label for _, _, label, _ in wide.arrows) else _GAP
    moved, top = {}, 0.0
    for column, run in groupby(boxes, _column):
        for box in (*filter(None, [headings.get(column)]), *run):
            moved[box] = box._replace(centre=complex(0, top + box.height / 2))
            shift = moved[box].centre - box.centre
            place = f"translate({shift.real:.1f} {shift.imag:.1f})"
            narrow.add(moved[box], element("g", *wide.contents[box], transform=place))
            top += box.height + (gap if box.centre.imag >= 0 else 0)
    for start, end, label, style in wide.arrows:
        if start in moved and end in moved:
            narrow.arrow(moved[start], moved[end], label, style)
    key = [part for line in picture.key for part in wrap(line, _KEY_LETTERS)]
    return narrow.svg(picture.title, key)


def _row(box: Box) -> float:
    return box.centre.imag


def _column(box: Box) -> float:
    return box.centre.real

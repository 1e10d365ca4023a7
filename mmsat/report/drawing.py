"""An SVG drawing of boxes, and of labelled arrows that bend to keep clear of them.

Points are complex numbers. Colours are attributes, for a light page; a style sheet may override
them through the classes `paper` and `accent`, and the `color` of the whole.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element

from mmsat.report.markup import element

INK, PAPER, ACCENT = "#1c2128", "#ffffff", "#c2410c"
LETTER = 7.9  # the width of a letter of the monospaced font, at size 13
_FONT = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace"
_MARGIN = 12
_SAMPLES = 40
_BENDS = (28, 48, 75, 120)
_LABEL_PLACES = (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8)
_HEAD = 8
_LONGEST_TEXT, _LONGEST_KEY = 44, 100


_Controls = tuple[complex, complex, complex, complex]


class Box(NamedTuple):
    centre: complex
    width: float
    height: float

    def covers(self, point: complex, across: float = 0, down: float = 0) -> bool:
        """Whether `point` is within these margins of the box."""
        offset = point - self.centre
        return (
            abs(offset.real) < self.width / 2 + across and abs(offset.imag) < self.height / 2 + down
        )

    def port(self, facing: complex) -> complex:
        """Just outside the middle of the side that faces this way."""
        return self.centre + complex(
            facing.real * (self.width / 2 + 2), facing.imag * (self.height / 2 + 2)
        )

    def corners(self) -> tuple[complex, complex]:
        half = complex(self.width, self.height) / 2
        return self.centre - half, self.centre + half

    def rectangle(self, **attributes: str | float) -> Element:
        corner = self.corners()[0]
        place = {"x": corner.real, "y": corner.imag, "width": self.width, "height": self.height}
        return element("rect", **place, **attributes)


def shortened(text: str, longest: int = _LONGEST_TEXT) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def width_of(text: str) -> float:
    return LETTER * sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def caption(text: str, at: complex, anchor: str = "middle", **attributes: str | float) -> Element:
    """Text whose middle height is at `at`."""
    return element("text", text, x=at.real, y=at.imag + 4.3, text_anchor=anchor, **attributes)


def stroke(*points: complex, **attributes: str | float) -> Element:
    return element(
        "polyline", points=_spell(*points), fill="none", stroke="currentColor", **attributes
    )


class Drawing:
    """Add every box before the first arrow."""

    def __init__(self) -> None:
        self.boxes: list[Box] = []
        self.labels: list[tuple[str, list[complex], bool]] = []  # placed once all arrows are
        self.drawn: list[complex] = []  # points along the arrows
        self.inked: set[tuple[int, int]] = set()
        self.below: list[Element] = []
        self.above: list[Element] = []

    def add(self, box: Box, *content: Element) -> None:
        self.boxes.append(box)
        self.above += content

    def arrow(self, start: Box, end: Box, label: str = "", style: str = "plain") -> None:
        """`style` is `strong`, `plain` or `dashed`."""
        self.arrow_along(self._route(start, end), label, style)

    def arrow_along(self, points: list[complex], label: str = "", style: str = "plain") -> None:
        self.drawn += points
        self.inked.update(map(_cell, points))
        tip = points[-1]
        size = _HEAD + 2 * (style == "strong")
        behind = next((point for point in reversed(points) if abs(point - tip) > size), points[0])
        heading = (tip - behind) / abs(tip - behind)
        base = tip - heading * size
        head = _spell(tip, base + heading * 0.42j * size, base - heading * 0.42j * size)
        shaft = [point for point in points if abs(point - tip) > size]
        line = stroke(*shaft, base, stroke_width=2.4 if style == "strong" else 1.1)
        if style == "dashed":
            line.set("stroke-dasharray", "4 3")
        colour = {"class_": "accent", "color": ACCENT} if style == "strong" else {"opacity": "0.7"}
        self.below.append(
            element("g", line, element("polygon", points=head), **colour, fill="currentColor")
        )
        if label:
            self.labels.append((label, points, style == "strong"))

    def svg(self, title: str, key: Sequence[str] = ()) -> Element:
        """The lines of `key` go beneath the rest."""
        while self.labels:
            self._label(*self.labels.pop(0))
        for row, line in enumerate(shortened(line, _LONGEST_KEY) for line in key):
            low, high = self._extent()
            start, width = complex(low.real, high.imag + (9 if row else 28)), width_of(line) * 0.9
            self.add(
                Box(start + width / 2, width, 16), caption(line, start, "start", font_size=11.5)
            )
        low, high = self._extent()
        size = high - low + complex(2 * _MARGIN, 2 * _MARGIN)
        sheet = Box((low + high) / 2, round(size.real), round(size.imag))
        return element(
            "svg",
            element("title", title),
            sheet.rectangle(class_="paper", fill=PAPER),
            *self.below,
            *self.above,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"{_spell(sheet.corners()[0])} {sheet.width} {sheet.height}",
            width=sheet.width,
            height=sheet.height,
            color=INK,
            fill="currentColor",
            font_family=_FONT,
            font_size=13,
        )

    def _extent(self) -> tuple[complex, complex]:
        points = [*self.drawn, *(corner for box in self.boxes for corner in box.corners())]
        across, down = [point.real for point in points], [point.imag for point in points]
        return complex(min(across), min(down)), complex(max(across), max(down))

    def _route(self, start: Box, end: Box) -> list[complex]:
        best, least = [], float("inf")
        for detour, controls in sorted(_ways(start, end), key=lambda way: way[0]):
            if detour >= least:
                break
            points = curve(*controls)
            cost = detour + self._clutter(points, start, end)
            if cost < least:
                best, least = points, cost
        return best

    def _clutter(self, points: list[complex], start: Box, end: Box) -> float:
        reach = max(abs(point - points[0]) for point in points)
        near = [box for box in self.boxes if abs(box.centre - points[0]) < reach + box.width]
        margins = [(box, 0 if box in (start, end) else 6) for box in near]
        through_boxes = sum(box.covers(at, wide, wide) for box, wide in margins for at in points)
        return 400 * through_boxes + 9 * len(self.inked.intersection(map(_cell, points[3:-3])))

    def _label(self, text: str, points: list[complex], strong: bool) -> None:
        width, height = width_of(text) * 0.9 + 8, 16

        others = set(self.drawn).difference(points)

        def crowding(at: complex) -> float:
            boxes = sum(box.covers(at, width / 2, height / 2) for box in self.boxes)
            around = Box(at, width + 8, height + 6)
            return (
                boxes + any(around.covers(point) for point in others if abs(point - at) < width) / 2
            )

        places = (points[round(share * (len(points) - 1))] for share in _LABEL_PLACES)
        box = Box(min(places, key=crowding), width, height)
        self.boxes.append(box)
        emphasis = {"class_": "accent", "color": ACCENT, "font_weight": "bold"} if strong else {}
        self.above.append(box.rectangle(class_="paper", fill=PAPER, rx=8))
        self.above.append(
            caption(text, box.centre, font_size=11.5, fill="currentColor", **emphasis)
        )


def _ways(start: Box, end: Box) -> Iterator[tuple[float, _Controls]]:
    """Curves from the edge of one box to the edge of the other, with how roundabout each is."""
    span = end.centre - start.centre
    rise = 6j * ((span.imag > 0) - (span.imag <= 0))  # keeps arrivals and departures apart
    if not span.real:
        if span:
            yield 0, _straight(start.port(rise / 6), end.port(-rise / 6))
        for side, bend in product((1, -1), _BENDS):
            one, other = start.port(side) + rise, end.port(side) - rise
            yield bend, (one, one + side * bend, other + side * bend, other)
        return
    toward = 1 if span.real > 0 else -1
    rise *= bool(span.imag)
    one, other = start.port(toward) + rise, end.port(-toward) - rise
    yield 0, _straight(one, other)
    pull = (other - one).real / 3
    for sag, bend in product((1j, -1j), _BENDS):
        aside = 0 if rise else 9 * sag
        yield bend, (one + aside, one + pull + sag * bend, other - pull + sag * bend, other + aside)
    for leaving, arriving, bend in product((1j, -1j), (1j, -1j), _BENDS[1:]):
        one = start.port(leaving) + toward * start.width / 4
        other = end.port(arriving) - toward * end.width / 4
        yield bend + 20, (one, one + leaving * bend, other + arriving * bend, other)


def _cell(point: complex) -> tuple[int, int]:
    return round(point.real / 12), round(point.imag / 12)


def _straight(one: complex, other: complex) -> _Controls:
    return one, (2 * one + other) / 3, (one + 2 * other) / 3, other


def curve(a: complex, b: complex, c: complex, d: complex, steps: int = _SAMPLES) -> list[complex]:
    """Points along the cubic Bezier curve from `a` to `d`."""
    shares = ((1 - step / steps, step / steps) for step in range(steps + 1))
    return [s**3 * a + 3 * s * s * t * b + 3 * s * t * t * c + t**3 * d for s, t in shares]


def _spell(*points: complex) -> str:
    return " ".join(f"{point.real:.1f} {point.imag:.1f}" for point in points)

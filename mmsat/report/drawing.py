"""An SVG drawing of boxes, and of labelled arrows that bend to keep clear of them.

Points are complex numbers. Colours are attributes, for a light page; a style sheet may override
them through the classes `paper` and `accent`, and the `color` of the whole.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element

from mmsat.report.markup import element

INK, PAPER, ACCENT = "#1c2128", "#ffffff", "#c2410c"
LETTER = 7.9  # the width of a letter of the monospaced font, at size 13
_FONT = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace"
_MARGIN = 12
_SAMPLES = 40
_STRIDE = 12  # between the points of a long arrow that are tested; no box fits in there
_BENDS = (28, 48, 75, 120)
_CLEARANCE = 6
_BLOCKED = 1e6  # the cost of passing behind a box
_BY_GUTTERS = 200  # the cost of going round in straight lines
_GUTTERS = (14, 24, 34)
_LABEL_PLACES = (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1)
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

    def meets(self, other: "Box") -> bool:
        return self.covers(other.centre, other.width / 2, other.height / 2)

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


class Picture(Element):
    """An `svg` that remembers what it was made from, so that it can be laid out again."""

    drawing: "Drawing"
    title: str
    key: Sequence[str]


class Drawing:
    """Add every box before the first arrow.

    Attributes:
        contents, arrows: what `add` and `arrow` were given.
        narrow: makes what a narrow page shows in its place, if not its boxes in one column.
    """

    def __init__(self, narrow: Callable[[], Element] | None = None) -> None:
        self.narrow = narrow
        self.contents: dict[Box, tuple[Element, ...]] = {}
        self.arrows: list[tuple[Box, Box, str, str]] = []
        self.boxes: list[Box] = []  # all that a label must keep clear of
        self.near: dict[tuple[int, int], list[Box]] = defaultdict(list)  # by tile
        self.heads: list[Box] = []
        self.labels: list[tuple[str, list[complex], bool]] = []  # placed once all arrows are
        self.drawn: list[complex] = []  # points along the arrows
        self.inked: set[tuple[int, int]] = set()
        self.below: list[Element] = []
        self.above: list[Element] = []

    def add(self, box: Box, *content: Element) -> None:
        self.contents[box] = content
        low, high = box.corners()
        margin = complex(_CLEARANCE, _CLEARANCE)
        ranges = zip(_tile(low - margin), _tile(high + margin), strict=True)
        across, down = (range(first, last + 1) for first, last in ranges)
        for tile in product(across, down):
            self.near[tile].append(box)
        self.boxes.append(box)
        self.above += content

    def arrow(self, start: Box, end: Box, label: str = "", style: str = "plain") -> None:
        """`style` is `strong`, `plain` or `dashed`."""
        self.arrows.append((start, end, label, style))
        self.arrow_along(self._route(start, end), label, style)

    def arrow_along(self, points: list[complex], label: str = "", style: str = "plain") -> None:
        self.drawn += points
        self.inked.update(map(_cell, points))
        tip = points[-1]
        size = _HEAD + 2 * (style == "strong")
        behind = next((point for point in reversed(points) if abs(point - tip) > size), points[0])
        heading = (tip - behind) / abs(tip - behind)
        base = tip - heading * size
        self.heads.append(Box((tip + base) / 2, size + 2, size + 2))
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

    def svg(self, title: str, key: Sequence[str] = ()) -> Picture:
        """The lines of `key` go beneath the rest."""
        while self.labels:
            self._label(*self.labels.pop(0))
        for row, line in enumerate(shortened(line, _LONGEST_KEY) for line in key):
            low, high = self._extent()
            start, width = complex(low.real, high.imag + (9 if row else 28)), width_of(line) * 0.9
            self.boxes.append(Box(start + width / 2, width, 16))
            self.above.append(caption(line, start, "start", font_size=11.5))
        low, high = self._extent()
        size = high - low + complex(2 * _MARGIN, 2 * _MARGIN)
        sheet = Box((low + high) / 2, round(size.real), round(size.imag))
        svg = element(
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
        picture = Picture(svg.tag, svg.attrib)
        picture.extend(svg)
        picture.drawing, picture.title, picture.key = self, title, key
        return picture

    def _extent(self) -> tuple[complex, complex]:
        corners = [corner for box in self.boxes for corner in box.corners()]
        return _around([*self.drawn, *corners]).corners()

    def _route(self, start: Box, end: Box) -> list[complex]:
        best, least = [], float("inf")
        for detour, points in self._ways(start, end):
            if detour >= least:
                break
            cost = detour + self._clutter(points, start, end)
            if cost < least:
                best, least = points, cost
            if detour >= _BY_GUTTERS and least < _BLOCKED:
                break
        return best

    def _ways(self, start: Box, end: Box) -> Iterator[tuple[float, list[complex]]]:
        """With how roundabout each is, the least first. The last pass under every box."""
        for detour, (a, b, c, d) in sorted(_curves(start, end), key=lambda way: way[0]):
            length = abs(b - a) + abs(c - b) + abs(d - c)
            yield detour, curve(a, b, c, d, max(_SAMPLES, round(length / _STRIDE)))
        beside = [
            box.centre.imag + side * (box.height / 2 + 7)
            for box, side in product((start, end), (1, -1))
        ]
        floor = max(box.corners()[1].imag for box in self.boxes)
        beneath = [floor + gutter for gutter in _GUTTERS]
        for detour, levels in ((_BY_GUTTERS, beside), (2 * _BY_GUTTERS, beneath)):
            for gutter, level in product(_GUTTERS, levels):
                yield from ((detour, way) for way in _by_gutters(start, end, gutter, level))

    def _clutter(self, points: list[complex], start: Box, end: Box) -> float:
        for at in points:
            for box in self.near.get(_tile(at), ()):
                margin = 0 if box in (start, end) else _CLEARANCE
                if box.covers(at, margin, margin):
                    return _BLOCKED
        return 9 * len(self.inked.intersection(map(_cell, points[3:-3])))

    def _label(self, text: str, points: list[complex], strong: bool) -> None:
        """On its arrow; or beside it, where it would hide a box, a label or an arrow's head."""
        width, height = width_of(text) * 0.9 + 8, 16
        others = set(self.drawn).difference(points)
        on = [points[round(share * (len(points) - 1))] for share in _LABEL_PLACES]
        steps = (0, width / 2 + 6, -width / 2 - 6, 14j, -14j)
        places = [Box(at + step, width, height) for step in steps for at in on]
        hidden = [sum(map(each.meets, (*self.boxes, *self.heads))) for each in places]
        least = min(hidden)
        clearest = [each for each, count in zip(places, hidden, strict=True) if count == least]
        upon = [each for each in clearest if each.centre in on] or clearest
        aside = (each for each in upon if not any(each.covers(at, 4, 3) for at in others))
        box = next(aside, upon[0])
        self.boxes.append(box)
        emphasis = {"class_": "accent", "color": ACCENT, "font_weight": "bold"} if strong else {}
        self.above.append(box.rectangle(class_="paper", fill=PAPER, rx=8))
        self.above.append(
            caption(text, box.centre, font_size=11.5, fill="currentColor", **emphasis)
        )


def _curves(start: Box, end: Box) -> Iterator[tuple[float, _Controls]]:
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


def _by_gutters(start: Box, end: Box, gutter: float, level: float) -> Iterator[list[complex]]:
    """Out of a side, along the column, across at the height `level`, and so into the other."""
    for leaving, arriving in product((1, -1), repeat=2):
        first, last = start.port(leaving) + 6j, end.port(arriving) - 6j
        one, other = first + leaving * gutter, last + arriving * gutter
        across = [complex(one.real, level), complex(other.real, level)] * (one.real != other.real)
        corners = [first, one, *across, other, last]
        yield [
            at
            for a, b in pairwise(corners)
            for at in curve(*_straight(a, b), round(abs(b - a) / _STRIDE) + 1)
        ]


def _around(points: Sequence[complex]) -> Box:
    across, down = [point.real for point in points], [point.imag for point in points]
    low, high = complex(min(across), min(down)), complex(max(across), max(down))
    return Box((low + high) / 2, (high - low).real, (high - low).imag)


def _tile(point: complex) -> tuple[int, int]:
    return int(point.real // 48), int(point.imag // 24)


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

"""A picture of the built-in models, the strongest on top, with each one's verdict."""

from collections.abc import Mapping
from functools import cache, partial
from itertools import pairwise
from xml.etree.ElementTree import Element

from mmsat.decide import Verdict
from mmsat.model.catalogue import built_in_models, implied_by, load_model
from mmsat.report.drawing import PAPER, Box, Drawing, caption, curve, stroke, width_of
from mmsat.report.layers import Layers
from mmsat.report.markup import element

Equals = tuple[str, ...]
"""Models that allow the same traces."""

_ROW, _HEIGHT, _EQUALS_SIGN = 62, 26, 18
_SIGNS = {Verdict.CONSISTENT: "✓", Verdict.INCONSISTENT: "✗", Verdict.UNKNOWN: "?", None: "-"}
_TICK = (-4.5 + 0.5j, -1.5 + 3.5j, 4.5 - 4j)
_CROSS = (-3.5 - 3.5j, 3.5 + 3.5j, 0j, 3.5 - 3.5j, -3.5 + 3.5j)


def hierarchy(verdicts: Mapping[str, Verdict], clickable: bool = False) -> Element:
    """The hierarchy that those models are of. One that has no verdict is drawn faintly."""
    transactional = any(load_model(name).is_isolation_level for name in verdicts)
    drawing = Drawing(narrow=partial(_as_a_list, transactional, verdicts, clickable))
    boxes, arrows = _layout(transactional)
    for points in arrows:
        drawing.arrow_along(points)
    for equals, box in boxes.items():
        drawing.add(box)
        left = box.corners()[0].real
        for name in equals:
            own = Box(complex(left + _width(name) / 2, box.centre.imag), _width(name), _HEIGHT)
            node = _model_box(own, name, verdicts.get(name))
            if clickable:
                node = element("a", node, href="#", data_model=name)
            drawing.above.append(node)
            left += own.width + _EQUALS_SIGN
            if name != equals[-1]:
                drawing.above.append(
                    caption("=", complex(left - _EQUALS_SIGN / 2, own.centre.imag))
                )
    return drawing.svg("The models, each above those that it implies, with their verdicts")


def _as_a_list(transactional: bool, verdicts: Mapping[str, Verdict], clickable: bool) -> Element:
    items = element("ul", class_="models")
    for name in built_in_models(transactional):
        verdict = verdicts.get(name)
        link = {"href": "#", "data_model": name} if clickable else {}
        text, title = f"{_SIGNS[verdict]} {name}", _title(name, verdict)
        item = element("a", text, class_=verdict or "left-out", title=title, **link)
        items.append(element("li", item))
    return items


def _title(name: str, verdict: Verdict | None) -> str:
    return f"{name}: {verdict or 'left out'}"


def _model_box(box: Box, name: str, verdict: Verdict | None) -> Element:
    at = box.centre - box.width / 2 + 14
    frame = box.rectangle(class_="paper", fill=PAPER, stroke="currentColor", rx=_HEIGHT / 2)
    if verdict is Verdict.CONSISTENT:
        frame.attrib.update({"class": "tint", "fill": "#dcf5e3", "stroke-width": "1.8"})
        mark = stroke(*(at + point for point in _TICK), stroke_width=2)
    elif verdict is Verdict.INCONSISTENT:
        frame.set("stroke-opacity", "0.5")
        mark = stroke(*(at + point for point in _CROSS), stroke_width=1.6)
    else:
        frame.set("stroke-dasharray", "3 3")
        mark = caption(_SIGNS[verdict], at)
    return element(
        "g",
        element("title", _title(name, verdict)),
        frame,
        mark,
        caption(name, box.centre + 7, font_weight="bold" if verdict == "consistent" else "normal"),
        opacity=1 if verdict else 0.5,
    )


@cache
def _layout(transactional: bool) -> tuple[dict[Equals, Box], list[list[complex]]]:
    """The box around each set of equal models, and the points of each arrow."""
    classes = _classes(transactional)
    widths = {e: sum(_width(name) + _EQUALS_SIGN for name in e) - _EQUALS_SIGN for e in classes}
    edges = [(upper, lower) for upper in widths for lower in _just_below(upper, classes)]
    layers = Layers(list(widths.items()), edges)
    centres = {node: complex(layers.x[node], row * _ROW) for node, row in layers.row.items()}
    boxes = {node: Box(at, layers.widths.get(node, 0), _HEIGHT) for node, at in centres.items()}
    links = [(boxes[upper], boxes[lower]) for upper, lower in layers.links]
    arrows = [
        [at for upper, lower in pairwise(route) for at in _link(boxes[upper], boxes[lower], links)]
        for route in layers.routes
    ]
    return {equals: boxes[equals] for equals in widths}, arrows


def _link(upper: Box, lower: Box, links: list[tuple[Box, Box]]) -> list[complex]:
    """Waypoints are passed upright."""
    leaving = _berth(upper, lower, [below for above, below in links if above == upper])
    arriving = _berth(lower, upper, [above for above, below in links if below == lower])
    start = upper.port(1j) + leaving if upper.width else upper.centre + 6j
    end = lower.port(-1j) + arriving if lower.width else lower.centre - 6j
    return curve(start, start + 22j * (not upper.width), end - 22j * (not lower.width), end, 12)


def _berth(box: Box, toward: Box, neighbours: list[Box]) -> float:
    """How far from its middle a box meets a link. Links share a side evenly, so none meet."""
    place = sum(other.centre.real < toward.centre.real for other in neighbours)
    return ((place + 0.5) / len(neighbours) - 0.5) * (box.width - _HEIGHT / 2)


def _classes(transactional: bool) -> list[Equals]:
    """Each after all that are stronger."""
    models = built_in_models(transactional)
    equal = (tuple(n for n in models if implied_by(n) == implied_by(name)) for name in models)
    return list(dict.fromkeys(equal))


def _just_below(upper: Equals, classes: list[Equals]) -> list[Equals]:
    weaker = [each for each in classes if implied_by(each[0]) < implied_by(upper[0])]
    return [e for e in weaker if not any(implied_by(e[0]) < implied_by(w[0]) for w in weaker)]


def _width(name: str) -> float:
    return width_of(name) + 33

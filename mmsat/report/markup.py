"""Builds HTML and SVG as trees, so that users' text can only ever be text."""

from xml.etree.ElementTree import Element, tostring

from mmsat.report.names import printable


def element(tag: str, *children: Element | str | None, **attributes: str | float) -> Element:
    """An attribute is spelled `class_` or `font_size` for `class` or `font-size`."""
    node = Element(tag)
    for name, value in attributes.items():
        text = printable(value) if isinstance(value, str) else f"{round(value, 1):g}"
        node.set(name.rstrip("_").replace("_", "-"), text)
    for child in children:
        if isinstance(child, Element):
            node.append(child)
        elif child and len(node):
            node[-1].tail = (node[-1].tail or "") + printable(child)
        elif child:
            node.text = (node.text or "") + printable(child)
    return node


def preformatted(text: str) -> Element:
    node = element("pre")
    node.text = "\n".join(printable(line.expandtabs(4)) for line in text.splitlines())
    return node


def to_html(node: Element) -> str:
    return tostring(node, encoding="unicode", method="html")

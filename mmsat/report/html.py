"""Results as HTML that needs no other file and no script, and is small for any trace."""

from collections.abc import Iterable, Iterator
from functools import cache
from heapq import nlargest
from importlib.resources import files
from itertools import count, islice
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from mmsat.evidence import Witness
from mmsat.explain.proof import Chain, LostUpdate, Proof, Split
from mmsat.report import diagrams
from mmsat.report.explanation import MAX_SENTENCES, PROOF_GOES_ON, Explanation
from mmsat.report.hierarchy import hierarchy
from mmsat.report.markup import element, preformatted, to_html
from mmsat.report.phrases import Sentence
from mmsat.report.quotes import Quotes
from mmsat.report.witness import event_orders, order_title
from mmsat.report.words import Narrator

if TYPE_CHECKING:
    from mmsat.result import Classification, Result

MAX_CASES = 2  # of a proof, as pictures: those with the most to show
MAX_VIEWS = 6  # of a witness

HIERARCHY_KEY = "A tick marks a model that allows the trace. Arrows lead to weaker models."
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def section(results: "Result | Classification", title: str | None = None) -> str:
    """One trace's part of a page. The title defaults to its file and name."""
    if isinstance(results, dict):
        trace, body = next(iter(results.values())).trace, _classification(results)
    else:
        trace, body = results.trace, [verdict_heading(results), *evidence(results)]
    place = f"{trace.file}:{trace.line[0]}" if trace.file and trace.size else trace.file
    title = title or " · ".join(filter(None, (trace.name, place)))
    return to_html(element("section", element("h2", title) if title else None, *body))


def notice(title: str, text: str) -> str:
    """A section for a trace that has no result."""
    return to_html(element("section", element("h2", title), preformatted(text)))


def page(sections: Iterable[str]) -> str:
    """A whole document around what `section` and `notice` returned."""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<title>mmsat report</title><style>{style_sheet()}</style></head>\n"
        '<body class="mmsat report"><h1>mmsat report</h1>\n'
        + "\n".join(sections)
        + "\n</body></html>\n"
    )


def fragment(results: "Result | Classification") -> str:
    """For a notebook, which has no style sheet of ours."""
    return f'<style>{style_sheet()}</style><div class="mmsat notebook">{section(results)}</div>'


def picture(results: "Result | Classification") -> str:
    parts = [_hierarchy(results)] if isinstance(results, dict) else evidence(results)
    return next((to_html(svg) for part in parts for svg in part.iter("svg")), "")


@cache
def style_sheet() -> str:
    return files(__package__).joinpath("style.css").read_text(encoding="utf-8")


def verdict_heading(result: "Result") -> Element:
    verdict = element("span", result.verdict, class_=f"verdict {result.verdict}")
    return element("h3", verdict, " under ", element("code", result.model.name))


def evidence(result: "Result") -> list[Element]:
    if result.decision.conflict:
        parts = result.explained(_explanation)
        return parts or [element("p", f"There is no explanation: {result.unexplained}")]
    if result.decision.witness:
        return _witness(result, result.decision.witness)
    return [element("p", result.reason)]


def _hierarchy(results: "Classification") -> Element:
    return hierarchy({name: result.verdict for name, result in results.items()})


def _classification(results: "Classification") -> list[Element]:
    parts = [
        element("p", "Strongest that hold: ", element("b", ", ".join(results.strongest) or "none")),
        _figure(_hierarchy(results), HIERARCHY_KEY),
        *(element("p", f"Left out {note}.", class_="note") for note in results.notes_on_left_out()),
    ]
    unknown = [result for result in results.values() if result.reason]
    for result in results.telling(witness=True) + unknown:
        parts += [verdict_heading(result), *evidence(result)]
    return parts


def _explanation(explanation: Explanation) -> list[Element]:
    rows = (
        element(
            "tr", element("th", label), element("td", element("code", text)), element("td", note)
        )
        for label, text, note in explanation.rows()
    )
    narrator = explanation.narrator()
    leaves = _leaves(narrator, explanation.proof, "") if explanation.proof else ()
    return [
        element("div", *_pictures(narrator, leaves), class_="pictures"),
        element("div", _sentences(explanation.argument(), count()), class_="proof"),
        element("p", explanation.excerpt_heading() or "These lines are inconsistent on their own:"),
        element("table", *rows, class_="core"),
        *(element("p", remark, class_="note") for remark in explanation.remarks()),
    ]


def _leaves(narrator: Narrator, proof: Proof, cases: str) -> Iterator[tuple[str, Proof]]:
    if not isinstance(proof, Split):
        yield cases, proof
        return
    for answer, case in proof.cases:
        condition = narrator.condition(proof.question, answer)
        yield from _leaves(narrator, case, f"{cases}{', and' if cases else 'if'} {condition}")


def _pictures(narrator: Narrator, leaves: Iterable[tuple[str, Proof]]) -> Iterator[Element]:
    drawable = [
        (cases, diagrams.arrows_of(narrator.trace, proof))
        for cases, proof in leaves
        if isinstance(proof, Chain | LostUpdate)
    ]
    for cases, arrows in nlargest(MAX_CASES, drawable, key=lambda each: len(each[1])):
        diagram = diagrams.proof_diagram(narrator.trace, narrator.quotes, arrows)
        if diagram is not None:
            legend = (
                element("span", element("b", label), f" {diagrams.LEGEND[label]}")
                for label in dict.fromkeys(arrow.label for arrow in arrows)
            )
            yield _figure(diagram, cases and element("div", f"One case: {cases}."), *legend)


def _sentences(sentences: Iterable[Sentence], told: Iterator[int]) -> Element:
    items = element("ul")
    for text, beneath in sentences:
        number = next(told)
        if number >= MAX_SENTENCES:
            items.extend([element("li", PROOF_GOES_ON)] * (number == MAX_SENTENCES))
            break
        items.append(element("li", text, _sentences(beneath, told) if beneath else None))
    return items


def _witness(result: "Result", witness: Witness) -> list[Element]:
    orders = (view for view in event_orders(result.ordered, result.model, witness) if view.order)
    figures = []
    for view, order in islice(orders, MAX_VIEWS):
        title = order_title(view)
        if len(order) > diagrams.MAX_EVENTS:
            title += f": the first {diagrams.MAX_EVENTS} of {len(order):,}"
        timeline = diagrams.timeline(result.ordered, Quotes(result.ordered), order, witness.sources)
        figures.append(_figure(timeline, title))
    notes = ["Each read returns the latest write above it (a dashed arrow), or the initial value."]
    if any(family.forwarding for family in result.model.families):
        notes.append("It may also return its own thread's write early, from the store buffer.")
    if witness.omitted:
        notes.append(f"Uncertain events that never happened: {len(witness.omitted):,}.")
    if next(orders, None):
        notes.append("There are more views; --witness prints them all.")
    return [
        element("div", *figures, class_="pictures"),
        element("p", " ".join(notes), class_="note"),
    ]


def _figure(svg: Element, *caption: Element | str) -> Element:
    return element("figure", element("div", svg), element("figcaption", *caption))

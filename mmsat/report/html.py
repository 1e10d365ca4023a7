"""Evidence as HTML that needs no other file and no script, and is small for any trace."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from heapq import nlargest
from importlib.resources import files
from itertools import count, islice
from xml.etree.ElementTree import Element

from mmsat.decide import Verdict
from mmsat.explain.proof import Chain, LostUpdate, Proof, Split, Violation
from mmsat.report import diagrams, spans
from mmsat.report.explanation import MAX_SENTENCES, Explanation
from mmsat.report.fitting import fitted
from mmsat.report.flags import Flags
from mmsat.report.hierarchy import hierarchy
from mmsat.report.markup import element, preformatted, to_html
from mmsat.report.phrases import Sentence
from mmsat.report.quotes import Quotes, Row
from mmsat.report.violations import name_of_axiom
from mmsat.report.witness import Execution
from mmsat.report.words import Narrator
from mmsat.trace import Trace

MAX_CASES = 2  # of a proof, as pictures: those with the most to show
MAX_VIEWS = 6  # of a witness
MAX_GRAPH = 24  # events; under axioms, a longer witness is drawn location by location

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def section(trace: Trace, body: Iterable[Element]) -> str:
    """One trace's part of a page."""
    place = f"{trace.file}:{trace.line[0]}" if trace.file and trace.size else trace.file
    title = " · ".join(filter(None, (trace.name, place)))
    return fitted(element("section", element("h2", title) if title else None, *body))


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


def fragment(section: str) -> str:
    """For a notebook, which has no style sheet of ours."""
    return f'<style>{style_sheet()}</style><div class="mmsat notebook">{section}</div>'


def first_picture(parts: Iterable[Element]) -> str:
    return next((to_html(svg) for part in parts for svg in part.iter("svg")), "")


@cache
def style_sheet() -> str:
    return files(__package__).joinpath("style.css").read_text(encoding="utf-8")


def heading(verdict: Verdict, model: str) -> Element:
    word = element("span", verdict, class_=f"verdict {verdict}")
    return element("h3", word, " under ", element("code", model))


def paragraph(text: str | None) -> Element:
    return element("p", text)


def of_classification(
    verdicts: Mapping[str, Verdict],
    strongest: Sequence[str],
    left_out: Iterable[str],
    clickable: bool = False,
    about: str = "the trace",
) -> list[Element]:
    names = element("b", ", ".join(strongest) or "none")
    key = f"A tick marks a model that allows {about}. Stronger models come first."
    key += " Pick one to see why." * clickable
    return [
        element("p", "Strongest that hold: ", names, role="status"),
        _figure(hierarchy(verdicts, clickable), key),
        *(element("p", f"Left out {note}.", class_="note") for note in left_out),
    ]


def of_flags(flags: Flags) -> list[Element]:
    parts = []
    for sentence, rows in flags.paragraphs():
        parts += [paragraph(sentence), _table(rows)] if rows else [paragraph(sentence)]
    return parts


def of_explanation(explanation: Explanation) -> list[Element]:
    narrator = explanation.narrator()
    leaves = _leaves(narrator, explanation.shown_proof, "") if explanation.shown_proof else ()
    pictures, anomaly = [*_pictures(narrator, leaves)], explanation.anomaly
    if explanation.transactions and anomaly and anomaly.is_a_bad_read:
        pictures.append(_figure(diagrams.bad_read_diagram(explanation.transactions, anomaly)))
    if not pictures and (events := explanation.unargued_events()):
        pictures.append(_figure(diagrams.events_diagram(explanation.whole, events)))
    return [
        element("div", *pictures, class_="pictures"),
        element("div", _sentences(explanation.argument(), count()), class_="proof"),
        element("p", explanation.heading()),
        _table(explanation.rows()),
        *(element("p", remark, class_="note") for remark in explanation.remarks()),
    ]


def of_witness(execution: Execution) -> list[Element]:
    trace, omitted = execution.trace, len(execution.omitted)
    if execution.model.axioms and omitted < trace.size <= MAX_GRAPH:
        legend = () if trace.transactional or len(trace.group) else _legend(["rf", "co"])
        figures = [_figure(diagrams.execution_diagram(execution), *legend)]
        notes = ["A read that no arrow leads to returns the initial value."]
    else:
        figures, notes = _timelines(execution)
    if omitted:
        notes.append(f"Uncertain events that never happened: {omitted:,}.")
    return [
        element("div", *figures, class_="pictures"),
        element("p", " ".join(notes), class_="note"),
    ]


def _timelines(execution: Execution) -> tuple[list[Element], list[str]]:
    trace, tables = execution.trace, (table for table in execution.tables() if table.order)
    figures = []
    for title, order in islice(tables, MAX_VIEWS):
        cut = f": the first {diagrams.MAX_EVENTS} of {len(order):,}"
        timeline = diagrams.timeline(trace, Quotes(trace), order, execution.sources)
        figures.append(_figure(timeline, title + cut * (len(order) > diagrams.MAX_EVENTS)))
    notes = ["Each read returns the latest write above it (a dashed arrow), or the initial value."]
    if any(family.forwarding for family in execution.model.families):
        notes.append("It may also return its own thread's write early, from the store buffer.")
    if next(tables, None):
        notes.append("The witness has more orders than are drawn.")
    return figures, notes


def _leaves(narrator: Narrator, proof: Proof, cases: str) -> Iterator[tuple[str, Proof]]:
    if not isinstance(proof, Split):
        yield cases, proof
        return
    for answer, case in proof.cases:
        condition = narrator.condition(proof.question, answer)
        yield from _leaves(narrator, case, f"{cases}{', and' if cases else 'if'} {condition}")


def _pictures(narrator: Narrator, leaves: Iterable[tuple[str, Proof]]) -> Iterator[Element]:
    drawable = [
        (cases, proof, diagrams.arrows_of(narrator.trace, proof))
        for cases, proof in leaves
        if isinstance(proof, Chain | Violation | LostUpdate)
    ]
    for cases, proof, arrows in nlargest(MAX_CASES, drawable, key=lambda each: len(each[2])):
        claim = f"This breaks {name_of_axiom(proof.axiom)}." if isinstance(proof, Violation) else ""
        diagram = diagrams.proof_diagram(narrator.trace, narrator.quotes, arrows, claim)
        if spans.of_real_time(narrator.trace, arrows) and diagram is not None:
            timeline = spans.timeline(narrator.trace, narrator.quotes, arrows)
            yield _figure(timeline, spans.KEY)
        if diagram is not None:
            legend = _legend(dict.fromkeys(arrow.label for arrow in arrows if not arrow.rule))
            yield _figure(diagram, cases and element("div", f"One case: {cases}."), *legend)


def _legend(labels: Iterable[str]) -> list[Element]:
    return [element("span", element("b", label), f" {diagrams.LEGEND[label]}") for label in labels]


def _sentences(sentences: Iterable[Sentence], told: Iterator[int]) -> Element:
    items = element("ul")
    for text, beneath in sentences:
        number = next(told)
        if number >= MAX_SENTENCES:
            items.extend([element("li", "… The proof goes on.")] * (number == MAX_SENTENCES))
            break
        items.append(element("li", text, _sentences(beneath, told) if beneath else None))
    return items


def _table(rows: Iterable[Row]) -> Element:
    cells = (
        (element("th", label), element("td", element("code", text)), element("td", note))
        for label, text, note in rows
    )
    return element("table", *(element("tr", *row) for row in cells), class_="core")


def _figure(svg: Element, *caption: Element | str) -> Element:
    return element("figure", svg, element("figcaption", *caption))

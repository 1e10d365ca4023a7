"""What the pages on models and the files in examples/ say is true."""

import re

import corpus
import pytest
from corpus import EXAMPLES, ROOT

from mmsat.checking import check
from mmsat.errors import InputError
from mmsat.formats import parse, read
from mmsat.model import tokens
from mmsat.model.catalogue import built_in_models, implied_by, load_model, parse_model
from mmsat.model.views import expressions, parser

MODELS_PAGE = (ROOT / "docs" / "models.md").read_text()
NOTATION_PAGE = (ROOT / "docs" / "model-files.md").read_text()


def names(text):
    return re.findall(r"`(.+?)`", text)


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page)


SEPARATORS = [
    (text, names(allowed), names(forbidden))
    for text, allowed, forbidden in re.findall(
        r"```trace\n([^`]*)```\s+Allowed by ([^.]*)\.\s+Forbidden by ([^.]*)\.", MODELS_PAGE
    )
]
NEXT_WEAKER = [
    (strong, weak)
    for strong, weaker in re.findall(r"(?m)^\| `(\S+)` \| ((?:`\S+`,? )+)\|$", MODELS_PAGE)
    for weak in names(weaker)
]


@pytest.mark.parametrize(("text", "allowed", "forbidden"), SEPARATORS)
def test_each_separating_trace_has_the_stated_verdicts(text, allowed, forbidden):
    for backend in ("lazy", "reference"):
        holding = [m for m in allowed + forbidden if check(parse(text), m, backend=backend)]
        assert holding == allowed


def test_every_trace_on_the_page_has_stated_verdicts():
    assert [text for text, _, _ in SEPARATORS] == blocks(MODELS_PAGE, "trace")


def test_the_table_of_neighbours_is_that_of_the_implies_lines():
    strength = {name: implied_by(name) for name in built_in_models()}
    ranks = set(strength.values())
    steps = {(a, b) for a in ranks for b in ranks if a > b and not any(a > c > b for c in ranks)}
    assert {(strength[strong], strength[weak]) for strong, weak in NEXT_WEAKER} == steps


@pytest.mark.parametrize(("strong", "weak"), NEXT_WEAKER)
def test_a_trace_separates_each_model_from_its_neighbours(strong, weak):
    assert any(weak in allowed and strong in forbidden for _, allowed, forbidden in SEPARATORS)


def test_every_implication_that_is_not_stated_has_a_counterexample():
    known = [case.allowed for case in corpus.verdicts()]
    known += [{m for m in corpus.MODELS if check(parse(text), m)} for text, _, _ in SEPARATORS]
    for model in corpus.MODELS:
        always = set(corpus.MODELS).intersection(*(other for other in known if model in other))
        assert always == implied_by(model) & set(corpus.MODELS)


def test_the_models_on_the_notation_page_run():
    first, *others = blocks(NOTATION_PAGE, "model")
    assert first == (EXAMPLES / "ibm370.model").read_text()
    for text in others:
        assert check(parse("0: x := 1\n1: x == 1"), parse_model(text))


@pytest.mark.parametrize("text", blocks(NOTATION_PAGE, "refused"))
def test_what_the_notation_page_calls_refused_is_refused_for_its_meaning(text):
    with pytest.raises(InputError) as error:
        parse_model(text)
    assert not error.value.reason.startswith("found")


def test_the_notation_page_has_the_parsers_limits():
    stated = re.findall(r"(?m)\| ([\d,]+) \|$", NOTATION_PAGE)
    assert [int(limit.replace(",", "")) for limit in stated] == [
        *(tokens.MAX_CHARACTERS, parser.MAX_FAMILIES, parser.MAX_RULES),
        *(expressions.MAX_TERMS, expressions.MAX_NESTING),
    ]


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.trace")), ids=lambda path: path.stem)
def test_each_example_is_one_named_trace_that_the_strongest_model_forbids(path):
    (trace,) = read(path)
    assert trace.name
    assert not check(trace, "linearizable" if len(trace.begin) else None)


def test_the_example_model_lies_strictly_between_sc_and_tso():
    model = load_model(EXAMPLES / "ibm370.model")
    for case in corpus.verdicts():
        assert ("sc" in case.allowed) <= bool(check(case.trace, model)) <= ("tso" in case.allowed)
    (buffering,) = read(EXAMPLES / "store-buffering.trace")
    (forwarding,) = read(EXAMPLES / "store-forwarding.trace")
    assert check(buffering, model)
    assert check(forwarding, "tso")
    assert not check(forwarding, model)

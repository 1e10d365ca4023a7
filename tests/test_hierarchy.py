"""The built-in models are related as docs/models.md and their own `implies` lines say."""

from itertools import pairwise

import corpus
import strategies
from hypothesis import given, settings
from hypothesis import strategies as st

from mmsat.checking import check, classify
from mmsat.decide import refusals
from mmsat.formats import parse
from mmsat.model.catalogue import built_in_models, implied_by

CHAINS = [
    "gpo pram gpo",
    "gdo cache gdo",
    "gpo+gwo causal gpo+gwo",
    "causal pram slow",
    "pc gpo+gdo cache slow",
    "tso pso wmo cache",
    "tso sra ra cache",
    *(f"sc {model} cache" for model in corpus.AXIOMATIC),
    *(f"linearizable sc {model} local" for model in corpus.MODELS),
    *(f"{model} {part}" for model in corpus.MODELS for part in model.split("+")),
]


def applying(trace):
    return built_in_models().keys() - refusals(trace, built_in_models())


def allowed(trace):
    return {name for name in applying(trace) if check(trace, name)}


def test_the_implies_lines_give_every_known_implication():
    pairs = {pair for chain in CHAINS for pair in pairwise(chain.split())}
    assert not [(strong, weak) for strong, weak in pairs if weak not in implied_by(strong)]


@settings(max_examples=3 * settings().max_examples)
@given(strategies.traces(events=12, threads=4))
def test_a_model_allows_whatever_a_stronger_one_does(trace):
    models = allowed(trace)
    assert {weak for strong in models for weak in implied_by(strong)} & applying(trace) == models


@given(strategies.trace_texts(events=12, threads=4))
def test_what_classify_borrows_from_other_models_changes_no_verdict(text):
    # It borrows a conflict only if that is a small part of the trace.
    padding = "".join(f"idle: spare := {value}\n" for value in range(1, 60))
    results = classify(parse(padding + text))
    assert {name for name, result in results.items() if result} == allowed(parse(text))


def test_classify_gives_marked_traces_their_known_verdicts():
    padding = "".join(f"idle: spare := {value}\n" for value in range(1, 80))
    for case in corpus.marked()[::6]:
        results = classify(parse(padding + case.text))
        assert results[case.model].verdict == case.verdict, case.text
        if results["sc"] and "rmw=" not in case.text:
            assert results[case.model]
        assert results["cache"] or not results[case.model]


@given(strategies.trace_texts(events=12, threads=4), st.randoms(use_true_random=True))
def test_only_the_order_of_each_threads_own_lines_matters(text, rng):
    threads = {}
    for line in text.splitlines():
        threads.setdefault(line.partition(":")[0], []).append(line)
    turns = [thread for thread, lines in threads.items() for _ in lines]
    rng.shuffle(turns)
    mixed = "\n".join(threads[thread].pop(0) for thread in turns)
    assert allowed(parse(mixed)) == allowed(parse(text))

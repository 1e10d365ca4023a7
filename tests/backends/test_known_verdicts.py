"""Every backend gives the verdicts that were worked out by brute force, and Axe's."""

import os

import corpus
import pytest

from mmsat.checking import check
from mmsat.formats.writer import to_text

BACKENDS = ["lazy", "sat", "smt", "reference"]

# The slow backends take every n-th trace, and another n-th for each model.
STRIDES = {
    "verdicts": {"sat": 2, "smt": 8, "reference": 3},
    "marked": {"smt": 4},
    "transactions": {"sat": 2, "smt": 8, "reference": 8},
    "litmus": {"smt": 4},
    "random": {"sat": 50, "smt": 150, "reference": 50},
}


def wrong_verdicts(cases, model, backend, strides):
    stride = 1 if os.environ.get("MMSAT_EVERY_TRACE") else strides.get(backend, 1)
    sample = cases[
        [*corpus.MODELS, *corpus.AXIOMATIC, *corpus.LEVELS].index(model) % stride :: stride
    ]
    assert sample
    return [
        f"{to_text(trace)}is {expected}, but {backend} says {result.reason or result.verdict}"
        for trace, expected in sample
        if (result := check(trace, model, backend=backend)).verdict != expected
    ]


@pytest.mark.parametrize("model", corpus.MODELS)
@pytest.mark.parametrize("backend", BACKENDS)
def test_small_traces_get_their_verdicts(backend, model):
    cases = [(case.trace, case.verdict(model)) for case in corpus.verdicts()]
    assert not wrong_verdicts(cases, model, backend, STRIDES["verdicts"])


@pytest.mark.parametrize("backend", BACKENDS)
def test_operators_waits_and_notifies_get_their_verdicts(backend):
    cases = [(case.trace, case.verdict("sc")) for case in corpus.atomics()]
    assert not wrong_verdicts(cases, "sc", backend, {})


@pytest.mark.parametrize("model", corpus.AXIOMATIC)
@pytest.mark.parametrize("backend", BACKENDS)
def test_marked_traces_get_herds_verdicts(backend, model):
    cases = [(case.trace, case.verdict) for case in corpus.marked() if case.model == model]
    assert not wrong_verdicts(cases, model, backend, STRIDES["marked"])


@pytest.mark.parametrize("model", ["rvwmo", "power", "rc11"])
def test_herds_own_files_give_its_verdicts(model):
    for case in (case for case in corpus.marked() if case.model == model):
        result = check(case.trace, corpus.herds_model(model))
        assert (result.verdict, result.checked) == (case.verdict, True), case.text


@pytest.mark.parametrize("model", corpus.AXE_MODELS)
@pytest.mark.parametrize("suite", ["litmus", "random"])
@pytest.mark.parametrize("backend", BACKENDS)
def test_axes_traces_get_its_answers(backend, suite, model):
    cases = list(zip(corpus.axe_traces(suite), corpus.axe_verdicts(suite, model), strict=True))
    assert not wrong_verdicts(cases, model, backend, STRIDES[suite])


@pytest.mark.parametrize("level", corpus.LEVELS)
@pytest.mark.parametrize("format", ["trace", "edn"])
@pytest.mark.parametrize("backend", BACKENDS)
def test_transactions_get_their_verdicts(backend, format, level):
    cases = [(case.trace, case.verdict(level)) for case in corpus.transactions(format, level)]
    assert not wrong_verdicts(cases, level, backend, STRIDES["transactions"])

"""The linear form against the axioms, and the verifier against that form, pair by pair."""

import random
import re
from collections import Counter
from itertools import chain, permutations

import corpus
import pytest
from executions import Meaning, is_acyclic, random_execution, shuffled_order, valueless_trace
from hypothesis import settings
from random_cats import EVERY_ARCHITECTURE, realistic_cat
from strategies import random_cycle, random_trace

from mmsat import load_model, parse_model
from mmsat.budget import Budget
from mmsat.buffers import ints_of
from mmsat.kinds import ACCESS
from mmsat.model.linear import form_for
from mmsat.model.relations import Runs, Step
from mmsat.verify import find_flaw
from mmsat.verify.letters import Assumptions
from mmsat.verify.matching import further_terms

FEATURES = {"fences", "rmws", "uncertain"}
THOROUGHNESS = max(settings().max_examples // 400, 1)


_SETS = "R W M F _ IW (R&W) (R\\W)"
_RELATIONS = "po po-loc rf rfe rfi co coe coi fr fre fri rmw addr data ctrl id loc int ext 0"
_TWISTS = "{1} {1} {1} ({0}|{1}) ({0}&{1}) ({0}\\{1})"


def twisted(rng, text):
    """With one name replaced or qualified, which takes a model to the edge of a rewriting rule."""
    names, twists = rng.choice(
        [(_SETS, _TWISTS), *[(_RELATIONS, _TWISTS + " ({0};{1}) ({0}?)")] * 3]
    )
    places = [
        word for word in re.finditer(r"(?<![\w.^-])[\w.-]+", text) if word[0] in names.split()
    ]
    if not places:
        return text
    word = rng.choice(places)
    twist = rng.choice(twists.split()).format(word[0], rng.choice(names.split()))
    return text[: word.start()] + twist + text[word.end() :]


def any_model(rng):
    text = realistic_cat(rng, rng.choice(EVERY_ARCHITECTURE))
    for _ in range(rng.randrange(3)):
        text = twisted(rng, text)
    return parse_model(text)


def executions(rng, model, text, count, drift=1):
    """Each with the form for its trace's sorts, and what to show of a failure."""
    trace = valueless_trace(model, text)
    if trace and not isinstance(form := form_for(model, trace.sorts), str):
        for _ in range(count):
            candidate = random_execution(rng, trace, drift, drift < 1 or rng.random() < 0.8)
            chosen = candidate.sources, candidate.orders, candidate.omitted
            yield Meaning(candidate), model, form, f"{model.text}\n{text}\n{chosen}"


def short_executions(rng, models):
    for _ in range(models * THOROUGHNESS):
        model = any_model(rng)
        marks = model.architecture
        yield from executions(rng, model, random_cycle(rng, marks, threads=3), 12)
        yield from executions(rng, model, random_trace(rng, FEATURES, 10, 3, 2, marks=marks), 6)


def test_an_execution_fits_the_form_just_if_it_satisfies_the_axioms():
    outcomes = Counter()
    for meaning, model, form, case in short_executions(random.Random(0), 150):
        allowed = not meaning.candidate.broken(model)
        assert meaning.fits(form) == allowed, case
        outcomes[allowed] += 1
    assert min(outcomes[True], outcomes[False]) >= 50


def verifier_agrees(rng, meaning, form):
    """On orders that respect all of the form, or all but the pairs into one event."""
    candidate, orders, is_valid = meaning.candidate, [], not meaning.loses_a_reservation(form)
    for family in form.families:
        members = [
            event
            for event in candidate.events
            if candidate.trace.kind[event] & ACCESS or not family.per_location
        ]
        ruled, given = meaning.ruled(family), meaning.communication(family)
        freed = rng.choice(members) if members and rng.random() < 0.7 else None
        kept = {pair for pair in ruled if pair[1] != freed}
        pairs = next(filter(is_acyclic, [given | kept, given]), None)
        if pairs is None:
            return None
        orders.append(shuffled_order(rng, members, pairs))
        place = {event: index for index, event in enumerate(orders[-1])}
        is_valid &= all(place[earlier] < place[later] for earlier, later in ruled)
    witness = candidate.witness()._replace(orders=[*map(ints_of, orders)])
    return is_valid, find_flaw(candidate.trace, form, witness, Budget())


def hold_the_verifier(rng, cases):
    outcomes = Counter()
    for meaning, _, form, case in cases:
        if found := verifier_agrees(rng, meaning, form):
            is_valid, flaw = found
            assert is_valid == (flaw is None), f"{case}\n{flaw}"
            outcomes[is_valid] += 1
    return min(outcomes[True], outcomes[False])


def test_the_verifier_takes_just_the_orders_that_respect_a_random_form():
    rng = random.Random(1)
    assert hold_the_verifier(rng, short_executions(rng, 80)) >= 20


@pytest.mark.parametrize("name", corpus.AXIOMATIC)
def test_so_it_does_on_traces_long_enough_for_sweeps_and_windows(name):
    rng, model = random.Random(name), load_model(name)
    texts = (
        random_trace(rng, FEATURES, 140, 30, 30, marks=model.architecture)
        for _ in range(4 * THOROUGHNESS)
    )
    assert hold_the_verifier(
        rng, chain.from_iterable(executions(rng, model, each, 4, 0.05) for each in texts)
    )


def test_a_lemma_has_only_the_steps_that_hold_wherever_its_assumptions_do():
    rng, found = random.Random(2), set()
    models = [load_model(name) for name in corpus.AXIOMATIC]
    for model in models * 30 * THOROUGHNESS:
        text = random_trace(rng, FEATURES, 12, 2, 2, marks=model.architecture)
        for meaning, _, form, case in executions(rng, model, text, 2, drift=0.9):
            candidate = meaning.candidate
            sources = dict(each for each in candidate.sources.items() if rng.random() < 0.8)
            assumed = Assumptions(candidate.trace, sources, candidate.pairs)
            terms = [term for family in form.families for term in further_terms(family)]
            for first, second in permutations(candidate.events, 2):
                for step in assumed.extras((first, second), terms)[1].steps:
                    assert (second if step is Step.FOREIGN else first, second) in meaning.of(
                        step
                    ), case
                    found.add(step if isinstance(step, Step) else step.runs)
    assert found >= {*Runs, Step.CO, Step.FR, Step.FOREIGN, Step.RFI, Step.BRANCH}

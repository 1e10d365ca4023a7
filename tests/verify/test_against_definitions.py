"""The verifier accepts exactly the witnesses that the definitions do."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from corpus import MODELS
from definitions import is_valid
from hypothesis import settings
from strategies import ALL_FEATURES, FEATURES, random_model, random_trace

from mmsat import buffers
from mmsat.backends import find_backend
from mmsat.budget import Budget
from mmsat.evidence import Witness
from mmsat.formats import parse
from mmsat.model.catalogue import load_model
from mmsat.model.parser import parse_model
from mmsat.verify import find_flaw

PER_LOCATION = """for each location x serialize x
respecting [{}] ; (po | rf)+ ; [{}] respecting {} ; rf ; po"""


def any_model(rng):
    return random_model(rng), random_trace(rng, FEATURES)


def built_in(rng):
    return load_model(rng.choice([*MODELS, "linearizable"])).text, random_trace(rng, FEATURES)


def with_waits(rng):
    return random_model(rng, one_view=True), random_trace(rng, ALL_FEATURES, locations=2)


def many_locations(rng):
    """Here the verifier goes thread by thread, and not location by location."""
    sets = ["all", "all", "R", "W"]
    model = PER_LOCATION.format(*rng.choices(sets, k=2), rng.choice(["po", "po-loc", "[W] ; po"]))
    models = [model, random_model(rng), "for each thread t and location x serialize (W | t) & x"]
    models[2] += " respecting (po | [t] ; rf | superseded)+"
    return rng.choice(models), random_trace(rng, FEATURES, events=14, threads=2, locations=4)


def long_stamped_threads(rng):
    model = f"serialize all respecting {rng.choice(['[R] ; po-rt', 'po-rt ; [F]', '(po-rt)+'])}"
    return model, random_trace(rng, {"stamps", "fences"}, events=20, threads=1, locations=9)


@pytest.mark.parametrize(
    "draw", [any_model, built_in, with_waits, many_locations, long_stamped_threads]
)
def test_the_verifier_accepts_just_the_valid_witnesses(draw):
    outcomes = Counter()
    for seed in range(settings().max_examples):
        rng = random.Random(seed)
        model_text, trace_text = draw(rng)
        trace, model = parse(trace_text), parse_model(model_text)
        for witness in near_witnesses(rng, trace, model):
            flaw = flaw_of(trace, model, witness)
            assert (flaw is None) == is_valid(trace, model, *witness), (
                f"{model_text}\n{trace_text}\n{witness}\n{flaw}"
            )
            outcomes[flaw is None] += 1
    assert min(outcomes[True], outcomes[False]) > outcomes.total() / 10


def flaw_of(trace, model, witness):
    sources, orders, omitted = witness
    packed = Witness(buffers.ints_of(sources), list(map(buffers.ints_of, orders)), tuple(omitted))
    return find_flaw(trace, model, packed, Budget())


def near_witnesses(rng, trace, model):
    """A random walk from a witness of the model, or else of the model without its rules."""
    families = tuple(replace(family, rules=()) for family in model.families)
    lax = replace(model, families=families, agreeing=False)
    for guide in (model, lax):
        answer = find_backend("reference")(trace, guide, Budget())
        if isinstance(answer, Witness):
            break
    else:
        return
    witness = list(answer.sources), [list(order) for order in answer.orders], list(answer.omitted)
    yield witness
    for _ in range(12):
        changed = tamper(rng, trace, witness)
        yield changed
        if flaw_of(trace, guide, changed) is None:
            witness = changed


def tamper(rng, trace, witness):
    sources, orders, omitted = list(witness[0]), list(map(list, witness[1])), list(witness[2])
    order, event = rng.choice(orders), rng.randrange(trace.size)
    anything = rng.randint(-3, trace.size + 1)
    match rng.randrange(16):
        case 0 | 1:
            sources[event] = anything
        case 2 if order:
            order[rng.randrange(len(order))] = anything
        case 3:
            omitted.append(event)
            sources[event] = -2
            orders = [[other for other in order if other != event] for order in orders]
        case _ if order:
            order.insert(rng.randrange(len(order)), order.pop(rng.randrange(len(order))))
    return sources, orders, omitted

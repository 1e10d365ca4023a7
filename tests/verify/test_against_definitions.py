"""The verifier accepts exactly the witnesses that the definitions do."""

import random
from collections import Counter
from dataclasses import replace
from itertools import permutations, product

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
from mmsat.kinds import INITIAL, NO_SOURCE, READ, UNCERTAIN, WRITE
from mmsat.model.catalogue import load_model, parse_model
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


ONE_VIEW = "serialize all respecting "
EACH_LOCATION = "for each location x serialize W & x respecting "
SPARE_LOCATIONS = "".join(f" / init spare{number} := 1" for number in range(40))

# Places where one pair decides, which random cases seldom reach: a model, a trace, and whether
# the trace is consistent.
CORNERS = {
    "a step inside a path spans many events": (
        ONE_VIEW + "po-loc ; rf",
        "0: x := 1 / 0: x := 2 / 0: x := 3 / 1: x == 3",
        True,
    ),
    "a closure inside a path repeats": (
        "serialize W | F respecting po ; (rf ; po)+ ; [F]",
        "0: y := 1 / 0: x := 1 / 1: x == 1 / 1: z := 1 / 2: z == 1 / 2: sync",
        True,
    ),
    "a path names the thread midway": (
        "for each thread t serialize W respecting po ; [t] ; po",
        "0: x := 1 / 0: y := 1 / 0: z := 1 / 1: sync",
        True,
    ),
    "a path runs through a cycle of others": (
        "serialize W respecting (po | rt)+",
        "0: z == 0 @ 5:6 / 0: z == 0 @ 1:2 / 0: y := 1 / 1: x := 1 @ :0",
        True,
    ),
    "a path starts in real time": (
        ONE_VIEW + "rt ; po",
        "0: x := 1 @ 1:2 / 1: sync @ 3:4 / 2: sync @ 5:6 / 2: y := 1",
        True,
    ),
    "an event begins just as another ends": (
        ONE_VIEW + "po-rt",
        "0: x := 1 @ 1:4 / 0: sync @ 2: / 0: sync @ 3: / 0: sync @ 4: / 0: sync @ 5:",
        True,
    ),
    "real time does not join locations": (
        EACH_LOCATION + "rt respecting rt+",
        "0: x := 1 @ 1:2 / 1: y := 1 @ 3:4 / 2: x := 2 @ 5:6",
        True,
    ),
    "a relation does not extend back in program order": (
        EACH_LOCATION + "rf ; po",
        "0: x := 1 / 0: y := 1 / 1: y == 1 / 1: x := 2 / 1: y := 2" + SPARE_LOCATIONS,
        True,
    ),
    "a vector clock stops at the origin itself": (
        EACH_LOCATION + "(po | rf)+",
        "0: x := 1 / 1: x == 1 / 1: x := 2 / 1: y := 1" + SPARE_LOCATIONS,
        True,
    ),
    "a vector clock reaches an initial write": (
        EACH_LOCATION + "(po | superseded)+",
        "0: x := 1 / 0: x == 0" + SPARE_LOCATIONS,
        False,
    ),
    "few threads use each location": (
        ONE_VIEW + "po-loc",
        "0: x := 1 / 1: x := 2 / 0: y := 1 / 1: x := 3" + SPARE_LOCATIONS,
        True,
    ),
    "the queue is first in, first out": (
        "serialize all",
        "0: wait x 0 -> ok / 1: wait x 0 -> blocked / 2: notify x 1 -> 1 / 0: maybe y := 1",
        True,
    ),
    "a thread wakes itself": ("serialize all", "0: wait x 0 -> ok / 0: notify x 1 -> 1", False),
    "a wake-up is spurious": ("serialize all", "0: wait x 0 -> ok / 1: notify x 1 -> 0", False),
    "a wake-up is lost": ("serialize all", "0: wait x 0 -> blocked / 1: notify x 1 -> 1", False),
}


@pytest.mark.parametrize("corner", CORNERS)
def test_the_verifier_judges_every_witness_of_a_corner_case_rightly(corner):
    model_text, lines, consistent = CORNERS[corner]
    trace, model = parse(lines.replace(" / ", "\n")), parse_model(model_text)
    outcomes = set()
    for witness in every_witness(trace, model):
        valid = is_valid(trace, model, *witness)
        assert (flaw_of(trace, model, witness) is None) == valid, witness
        outcomes.add(valid)
    assert outcomes == {False, consistent}


def every_witness(trace, model):
    """For a trace whose values are unique, and that has at most one uncertain event."""
    events, kind = range(trace.size), trace.kind
    writer = {(trace.location[e], trace.stored[e]): e for e in events if kind[e] & WRITE}
    sources = [
        writer.get((trace.location[e], trace.loaded[e]), INITIAL) if kind[e] & READ else NO_SOURCE
        for e in events
    ]
    for omitted in {(), tuple(e for e in events if kind[e] & UNCERTAIN)}:
        present = [event for event in events if event not in omitted]
        views = [
            [e for e in present if family.members.has(trace.sort[e], trace.thread[e] == thread)]
            for family, thread in model.views(trace.thread_count)
        ]
        for orders in product(*map(permutations, views)):
            yield sources, orders, omitted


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
    for _ in range(30):
        changed = tamper(rng, trace, witness)
        yield changed
        if flaw_of(trace, guide, changed) is None:
            witness = changed


def tamper(rng, trace, witness):
    sources, orders, omitted = list(witness[0]), list(map(list, witness[1])), list(witness[2])
    order, event = rng.choice(orders), rng.randrange(trace.size)
    anything = rng.randint(-3, trace.size + 1)
    match rng.randrange(24):
        case 0 | 1:
            sources[event] = anything
        case 2 if order:
            order[rng.randrange(len(order))] = anything
        case 3:
            omitted.append(event)
            sources[event] = NO_SOURCE
            orders = [[other for other in order if other != event] for order in orders]
        case _ if order:
            order.insert(rng.randrange(len(order)), order.pop(rng.randrange(len(order))))
    return sources, orders, omitted

"""Against the reference backend's sets of pairs, on random models and every tiny execution."""

import random
from functools import cache

from candidates import tiny_case

import mmsat
from mmsat.budget import Budget
from mmsat.kinds import NONE, UNCERTAIN
from mmsat.model.relations import Domain, Inverse, Named, Product, Step
from mmsat.relations.dense.bounds import Bounds
from mmsat.relations.dense.derivations import Deriver
from mmsat.relations.dense.execution import PartialExecution
from mmsat.relations.dense.masks import bits
from mmsat.relations.dense.propagation import propagate


@cache
def cases():
    rng = random.Random(1)
    drawn = (tiny_case(rng) for _ in range(300))
    return [(text, trace, model, rng.choice(every)) for text, trace, model, every in drawn if every]


def start(trace, model):
    return Bounds(model, PartialExecution(trace, model).matching_values(), Budget())


def choices(candidate):
    trace = candidate.trace
    uncertain = [event for event in range(trace.size) if trace.kind[event] & UNCERTAIN]
    return [
        *((PartialExecution.choosing, pair) for pair in candidate.sources.items()),
        *((PartialExecution.ordering, pair) for pair in candidate.pairs),
        *((PartialExecution.settling, (e, e in candidate.present)) for e in uncertain),
    ]


def after(bounds, made):
    for choose, arguments in made:
        bounds = bounds.under(choose(bounds.execution, *arguments))
    return bounds


def pairs_of(bounds, matrix):
    nodes = bounds.execution.nodes
    name = [n if n < nodes.trace.size else ~nodes.location[n] for n in range(nodes.size)]
    return {(name[a], name[b]) for a, row in enumerate(matrix.rows()) for b in bits(row)}


def test_the_bounds_hold_after_each_choice_and_meet_after_the_last():
    rng, early = random.Random(2), 0
    for text, trace, model, candidate in cases():
        bounds, made = start(trace, model), choices(candidate)
        broken = candidate.broken(model)
        for choice in rng.sample(made, len(made)):
            for axiom in model.axioms:
                lower, upper = bounds.lower(axiom.relation), bounds.upper(axiom.relation)
                truth = candidate.relations.of(axiom.relation)
                assert pairs_of(bounds, lower) <= truth <= pairs_of(bounds, upper), text
            assert bounds.failing() in (None, *broken), text
            early += bounds.failing() is not None
            bounds = after(bounds, [choice])
        for axiom in model.axioms:
            lower, upper = bounds.lower(axiom.relation), bounds.upper(axiom.relation)
            assert pairs_of(bounds, lower) == candidate.relations.of(axiom.relation), text
            assert lower.equals(upper), text
        assert [axiom for axiom in model.axioms if bounds.fails(axiom)] == broken, text
    assert early > 50


def links_in(route, before, after):
    """Every link at any depth, once each route is found to be unbroken."""
    assert [before, *(link.after for link in route)] == [*(link.before for link in route), after]
    for link in route:
        yield link
        ends = [(link.before, link.after)] * len(link.routes)
        match link.term:
            case Inverse():
                ends = [(link.after, link.before)]
            case Product():
                ends = [(link.before, link.before), (link.after, link.after)]
            case Domain():
                ends = [(link.before, [link, *link.routes[0]][-1].after)]
        for inner, pair in zip(link.routes, ends, strict=True):
            yield from links_in(inner, *pair)


def test_each_sure_pair_has_an_unbroken_route_of_sure_steps():
    seen = set()
    for text, trace, model, candidate in cases():
        bounds = after(start(trace, model), choices(candidate))
        deriver = Deriver(bounds)
        for axiom in model.axioms:
            for a, row in enumerate(bounds.lower(axiom.relation).rows()):
                for b in bits(row):
                    for link in links_in(deriver.route(axiom.relation, a, b), a, b):
                        seen.add(type(link.term).__name__)
                        if isinstance(link.term, Step):
                            assert bounds.lower(link.term).has(link.before, link.after), text
    assert seen == {
        "Step",
        "At",
        "Named",
        "Inverse",
        "Domain",
        "Product",
        "Intersection",
        "Difference",
    }


def test_a_violation_is_the_shortest_cycle_with_the_names_on_it():
    model = mmsat.parse_model(
        "let rec order = po | order ; order ; order and talk = rf | fr\nacyclic order | talk"
    )
    trace = mmsat.parse("0: x := 1\n0: z := 1\n0: y := 1\n1: y == 1\n1: x == 0")
    bounds = start(trace, model)
    node, route = Deriver(bounds).violation(bounds.failing())
    links = [*links_in(route, node, node)]
    assert [link.term.name for link in links if isinstance(link.term, Named)] == [
        *("talk", "order", "talk", "order")
    ]
    initial_x = bounds.execution.nodes.initial[0]
    assert [(link[:3], link.through) for link in links if not link.routes] == [
        (("rf", 2, 3), NONE),
        (("po", 3, 4), NONE),
        (("fr", 4, 0), initial_x),
        (("po", 0, 2), NONE),
    ]


def test_a_choice_leaves_alone_what_does_not_depend_on_it():
    model = mmsat.parse_model("acyclic (po ; po) | rf | co")
    bounds = start(mmsat.parse("0: x := 1\n1: x := 1\n2: x == 1"), model)
    chosen = bounds.under(bounds.execution.choosing(2, 0))
    ordered = chosen.under(chosen.execution.ordering(0, 1))
    static = model.axioms[0].relation.branches[0]
    assert ordered.lower(static) is bounds.lower(static)
    assert ordered.lower(Step.RF) is chosen.lower(Step.RF)
    assert (bounds.lower(Step.RF).has(0, 2), chosen.lower(Step.RF).has(0, 2)) == (False, True)


def test_propagation_keeps_every_execution_that_the_model_allows():
    rng, narrowed = random.Random(3), 0
    for _ in range(300):
        text, trace, model, every = tiny_case(rng)
        first = start(trace, model)
        bounds = propagate(first)
        for candidate in (each for each in every if not each.broken(model)):
            for step in (Step.RF, Step.CO):
                assert candidate.relations.of(step) <= pairs_of(first, bounds.upper(step)), text
        narrowed += bounds not in (None, first)
    assert narrowed > 30

"""Every candidate execution of a tiny trace, judged by the reference backend's sets of pairs."""

from functools import cached_property
from itertools import chain, combinations, islice, permutations, product

from random_cats import EVERY_ARCHITECTURE, random_cat, realistic_cat
from strategies import random_trace

import mmsat
from mmsat.backends.reference.axioms import relations_of
from mmsat.backends.reference.relations import Execution
from mmsat.budget import Budget
from mmsat.buffers import ints_of
from mmsat.decide import refusal
from mmsat.evidence import Witness
from mmsat.kinds import INITIAL, NO_SOURCE, READ, UNCERTAIN, WRITE
from mmsat.trace.preparing import prepare


class Candidate:
    """Which events happened, a source for each read, and an order for each location's writes."""

    def __init__(self, trace, omitted, sources, orders):
        self.trace, self.omitted, self.sources, self.orders = trace, omitted, sources, orders
        self.events = [event for event in range(trace.size) if event not in omitted]
        self.present = [event for event in self.events if trace.kind[event] & UNCERTAIN]
        self.pairs = [pair for order in orders.values() for pair in combinations(order, 2)]

    @cached_property
    def relations(self):
        execution = Execution(self.trace, self.events, {}, Budget())
        return relations_of(execution)(self.sources, self.orders)

    def witness(self):
        sources = [self.sources.get(event, NO_SOURCE) for event in range(self.trace.size)]
        return Witness(ints_of(sources), [ints_of([*chain(*self.orders.values())])], self.omitted)

    def ends_right(self):
        return all(
            _value(self.trace, x, (INITIAL, *self.orders.get(x, ()))[-1]) == value
            for x, value, _ in self.trace.finals
        )

    def broken(self, model):
        return [axiom for axiom in model.axioms if not self.relations.satisfies(axiom)]


def candidates(trace):
    """Also those that end with a wrong final value."""
    uncertain = [event for event in range(trace.size) if trace.kind[event] & UNCERTAIN]
    for count in range(len(uncertain) + 1):
        for omitted in combinations(uncertain, count):
            events = [event for event in range(trace.size) if event not in omitted]
            writes = {
                x: [e for e in events if trace.kind[e] & WRITE and trace.location[e] == x]
                for x in range(trace.location_count)
            }
            reads = [event for event in events if trace.kind[event] & READ]
            options = [_sources(trace, read, writes[trace.location[read]]) for read in reads]
            orders = [permutations(here) for here in writes.values()]
            for chosen, ordered in product(product(*options), product(*orders)):
                sources = dict(zip(reads, chosen, strict=True))
                yield Candidate(trace, omitted, sources, dict(enumerate(ordered)))


def tiny_case(rng, events=6, limit=60):
    """A random case: its text, the trace as the verifier sees it, the model, and the candidates."""
    while True:
        architecture = rng.choice(EVERY_ARCHITECTURE)
        model = mmsat.parse_model(rng.choice([random_cat, realistic_cat])(rng, architecture))
        text = random_trace(rng, events=events, locations=2, marks=architecture)
        trace = mmsat.parse(text)
        if not refusal(trace, model):
            prepared = prepare(trace, architecture.ignored, architecture.splits)
            trace = prepared.trace if prepared else trace
            if len(every := [*islice(candidates(trace), limit + 1)]) <= limit:
                return f"{model.text}\n{text}", trace, model, every


def _sources(trace, read, writes):
    pin = trace.pin[read] if len(trace.pin) else NO_SOURCE
    return [
        write
        for write in (INITIAL, *writes)
        if write != read and pin in (NO_SOURCE, write)
        if _value(trace, trace.location[read], write) == trace.loaded[read]
    ]


def _value(trace, location, write):
    return trace.initial[location] if write == INITIAL else trace.stored[write]

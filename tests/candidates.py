"""Every candidate execution of a tiny trace, judged by the reference backend's sets of pairs."""

from functools import cached_property
from itertools import chain, combinations, islice, pairwise, permutations, product

from random_cats import EVERY_ARCHITECTURE, random_cat, realistic_cat
from random_groups import random_level, random_sized, random_transactions
from strategies import random_trace
from twins import with_unknowns

import mmsat
from mmsat.backends.reference.axioms import relations_of
from mmsat.backends.reference.relations import Execution, group_of
from mmsat.budget import Budget
from mmsat.buffers import ints_of
from mmsat.decide import refusal
from mmsat.evidence import Witness
from mmsat.kinds import DIFFERS, INITIAL, NO_SOURCE, READ, UNCERTAIN, WRITE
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
        """Whether it suits the final values, the pins on writes, and one start of memory."""
        trace, starts = self.trace, {}
        seen = [(x, (INITIAL, *self.orders.get(x, ()))[-1], value) for x, value, _ in trace.finals]
        seen += [
            (trace.location[read], source, trace.loaded[read])
            for read, source in self.sources.items()
            if not trace.kind[read] & DIFFERS
        ]
        neighbours = (
            pair for order in self.orders.values() for pair in pairwise((INITIAL, *order))
        )
        return all(
            (starts.setdefault(x, value) if _is_unknown(trace, x, w) else _value(trace, x, w))
            == value
            for x, w, value in seen
        ) and all(trace.kind[w] & READ or _pin(trace, w) in (NO_SOURCE, v) for v, w in neighbours)

    def broken(self, model):
        return [axiom for axiom in model.axioms if not self.relations.satisfies(axiom)]


def candidates(trace):
    """Also those that don't end right."""
    uncertain = [event for event in range(trace.size) if trace.kind[event] & UNCERTAIN]
    groups = sorted({group_of(trace, event) for event in uncertain})
    for count in range(len(groups) + 1):
        for dropped in combinations(groups, count):
            omitted = tuple(event for event in uncertain if group_of(trace, event) in dropped)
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


def tiny_case(rng, events=6, limit=60, grouped=False):
    """A random case: its text, the trace as the verifier sees it, the model, and the candidates."""
    while True:
        model, text = _with_groups(rng) if grouped else _marked(rng, events)
        try:
            trace, architecture = mmsat.parse(text), model.architecture
        except mmsat.InputError:  # as a random pin may be
            continue
        if not refusal(trace, model):
            prepared = prepare(trace, architecture.ignored, architecture.splits)
            trace = prepared.trace if prepared else trace
            if len(every := [*islice(candidates(trace), limit + 1)]) <= limit:
                return f"{model.text}\n{text}", trace, model, every


def _marked(rng, events):
    architecture = rng.choice(EVERY_ARCHITECTURE)
    model = mmsat.parse_model(rng.choice([random_cat, realistic_cat])(rng, architecture))
    return model, random_trace(rng, events=events, locations=2, marks=architecture)


def _with_groups(rng):
    if rng.random() < 0.6:
        model, text = mmsat.parse_model(random_level(rng)), random_transactions(rng)
    else:
        model = mmsat.load_model(rng.choice(["rvwmo", "armv8"]))
        text = random_sized(rng, 5, marks=model.architecture)
    return model, with_unknowns(rng, text) if rng.random() < 0.5 else text


def _pin(trace, event):
    return trace.pin[event] if len(trace.pin) else NO_SOURCE


def _is_unknown(trace, location, write):
    return write == INITIAL and len(trace.unknown_initial) and trace.unknown_initial[location]


def _sources(trace, read, writes):
    x, is_unrecorded = trace.location[read], trace.kind[read] & DIFFERS
    return [
        write
        for write in (INITIAL, *writes)
        if write != read and _pin(trace, read) in (NO_SOURCE, write)
        if is_unrecorded
        or _is_unknown(trace, x, write)
        or _value(trace, x, write) == trace.loaded[read]
    ]


def _value(trace, location, write):
    return trace.initial[location] if write == INITIAL else trace.stored[write]

"""Random executions, and what the terms and the views of a linear form mean in one."""

import re
from graphlib import CycleError, TopologicalSorter
from itertools import groupby, pairwise

from candidates import Candidate

from mmsat.backends.reference.axioms import Relations
from mmsat.decide import refusal
from mmsat.formats import parse
from mmsat.kinds import ACCESS, INITIAL, READ, UNCERTAIN, WRITE, Dependency
from mmsat.model.relations import Along, Here, Intersection, Runs, Step, path
from mmsat.trace.preparing import prepare


def random_execution(rng, trace, drift, coherent=True):
    """One interleaving, but a location has its own with the chance `drift`. Ignores values."""
    uncertain = [e for e in range(trace.size) if trace.kind[e] & UNCERTAIN]
    omitted = tuple(event for event in uncertain if rng.random() < 0.5)
    accesses = [e for e in range(trace.size) if trace.kind[e] & ACCESS and e not in omitted]
    sources, orders, shared = {}, {}, _interleaved(rng, trace, accesses)
    for x in range(trace.location_count):
        order = [event for event in shared if trace.location[event] == x]
        if rng.random() < drift:
            in_order = coherent or rng.random() < 0.5
            order = _interleaved(rng, trace, order) if in_order else rng.sample(order, len(order))
        writes = [INITIAL]
        for event in order:
            if trace.kind[event] & READ:
                is_fresh = coherent or rng.random() < 0.8
                sources[event] = writes[-1] if is_fresh else rng.choice(writes)
            writes += [event] * bool(trace.kind[event] & WRITE)
        orders[x] = writes[1:]
    return Candidate(trace, omitted, sources, orders)


def _interleaved(rng, trace, events):
    threads = [trace.thread[event] for event in events]
    own = {t: iter(sorted(e for e in events if trace.thread[e] == t)) for t in threads}
    return [next(own[thread]) for thread in rng.sample(threads, len(threads))]


class Meaning(Relations):
    """The reference backend's relations, and those that only a linear form has."""

    def __init__(self, candidate):
        super().__init__(candidate.relations.sorts, candidate.relations.given)
        self.candidate, self.trace = candidate, candidate.trace
        trace, rf = self.trace, self.of(Step.RF)
        rows = zip(trace.dependency, trace.dependency_read, trace.dependency_event, strict=True)
        branches = {(read, event) for kind, read, event in rows if kind == Dependency.CTRL}
        self.known |= {
            Step.RFE: rf - self.of(Step.INT),
            Step.RFI: rf & self.of(Step.INT),
            Step.BRANCH: branches & self.of(Step.PO),
            Step.FOREIGN: {(read, read) for write, read in rf - self.of(Step.INT) if write >= 0},
        }

    def of(self, term):
        if isinstance(term, Here):
            return self.of(term.closure) & self.of(Step.LOC)
        if isinstance(term, Along) and term not in self.known:
            self.known[term] = {pair for pair in self.of(term.step) if self._is_along(term, *pair)}
        return super().of(term)

    def _is_along(self, line, first, last):
        steps, sources = self.of(line.step), self.candidate.sources
        way = [first, *(e for e in range(first, last + 1) if (first, e) in steps)]
        if not all(line.through >> self.sorts[event] & 1 for event in way[1:-1]):
            return False
        if line.runs is Runs.SOURCE:
            return len([*groupby(sources[event] for event in way if event in sources)]) > 1
        return line.runs is Runs.NONE or not {*pairwise(way)} <= self.of(Step.LOC)

    def ruled(self, family):
        """The pairs of events that its rules order."""
        pairs = {pair for rule in family.rules for pair in self.of(rule.relation) if pair[0] >= 0}
        return pairs & self.of(Step.LOC) if family.per_location else pairs

    def communication(self, family):
        """The pairs that give an order of `family` these sources and this order of writes."""
        pairs = self.of(Step.RF) | self.of(Step.CO) | self.of(Step.FR)
        for read, source in self.candidate.sources.items() if family.forwarding else ():
            own = [w for w in range(read) if (w, read) in self.of(Step.PO_LOC) and self._writes(w)]
            if own[-1:] == [source] and not self._writes(read):
                pairs.remove((source, read))
            elif own:
                pairs.add((own[-1], read))
        return set() if family.bare else {pair for pair in pairs if pair[0] >= 0}

    def _writes(self, event):
        return self.trace.kind[event] & WRITE

    def fits(self, form):
        return not self.loses_a_reservation(form) and all(
            is_acyclic(self.ruled(family) | self.communication(family)) for family in form.families
        )

    def loses_a_reservation(self, form):
        overwritten = self.of(path(Intersection(Step.FR, Step.EXT), Step.CO))
        return form.reserving and bool(self.of(Step.RMW) & overwritten)


def is_acyclic(pairs):
    sorter = TopologicalSorter()
    for earlier, later in pairs:
        sorter.add(later, earlier)
    try:
        sorter.prepare()
    except CycleError:
        return False
    return True


def shuffled_order(rng, events, pairs):
    """A random order of `events` that respects the acyclic `pairs`."""
    sorter = TopologicalSorter(dict.fromkeys(events, ()))
    for earlier, later in sorted(pairs):
        sorter.add(later, earlier)
    sorter.prepare()
    order, ready = [], []
    while sorter.is_active():
        ready += sorter.get_ready()
        order.append(ready.pop(rng.randrange(len(ready))))
        sorter.done(order[-1])
    return order


def valueless_trace(model, text):
    """As `model` takes it, with 0 for each value, so that any source will do. None if refused."""
    trace = parse(re.sub(r"(?<=[:=]= )\d+", "0", text))
    if refusal(trace, model):
        return None
    prepared = prepare(trace, model.architecture.ignored, model.architecture.splits)
    return prepared.trace if prepared else trace

"""Whether a witness is valid, read off docs/models.md with no thought for speed."""

from functools import cache, lru_cache
from itertools import product

from mmsat import kinds
from mmsat.kinds import INITIAL, NO_SOURCE, READ, WRITE
from mmsat.model.relations import At, Closure, Path, Step, Union


def is_valid(trace, model, sources, orders, omitted):
    if len(set(omitted)) < len(omitted) or len(sources) != trace.size:
        return False
    if not all(0 <= e < trace.size and trace.kind[e] & kinds.UNCERTAIN for e in omitted):
        return False
    run = _run(trace, tuple(sources), tuple(omitted))
    views = model.views(trace.thread_count)
    if len(orders) != len(views) or not all(map(run.has_a_fit_source, range(trace.size))):
        return False
    if not all(run.serializes(*view, order) for view, order in zip(views, orders, strict=True)):
        return False
    write_orders = {
        tuple(tuple(run.writes(order, x)) for x in range(trace.location_count)) for order in orders
    }
    return len(write_orders) == 1 or not model.agreeing


class _Run:
    """The initial write of location `x` is the node `("init", x)`."""

    def __init__(self, trace, sources, omitted):
        self.trace = trace
        self.sources = sources
        self.events = [e for e in range(trace.size) if e not in omitted]
        self.reads = [e for e in self.events if trace.kind[e] & READ]
        self.pairs = cache(self.pairs)
        self.initials = [("init", x) for x in range(trace.location_count)]

    def writes(self, events, x):
        return [e for e in events if self.trace.kind[e] & WRITE and self.trace.location[e] == x]

    def source(self, read):
        source = self.sources[read]
        return ("init", self.trace.location[read]) if source == INITIAL else source

    def value(self, write):
        return self.trace.initial[write[1]] if write in self.initials else self.trace.stored[write]

    def has_a_fit_source(self, event):
        trace = self.trace
        if event not in self.reads:
            return self.sources[event] == NO_SOURCE
        x, source = trace.location[event], self.source(event)
        if source == event or source not in [("init", x), *self.writes(self.events, x)]:
            return False
        if len(trace.pin) and trace.pin[event] not in (NO_SOURCE, self.sources[event]):
            return False
        equal = self.value(source) == trace.loaded[event]
        return not equal if trace.kind[event] & kinds.DIFFERS else equal

    def members(self, events, thread):
        trace = self.trace
        return [e for e in self.events if events.has(trace.sort[e], trace.thread[e] == thread)]

    def pairs(self, relation, thread):
        match relation:
            case At(events):
                return {(e, e) for e in self.members(events, thread)}
            case Union(branches):
                return set().union(*(self.pairs(branch, thread) for branch in branches))
            case Path((first, *rest)):
                second = Path(tuple(rest)) if len(rest) > 1 else rest[0]
                return _compose(self.pairs(first, thread), self.pairs(second, thread))
            case Closure(body):
                pairs = self.pairs(body, thread)
                while not (longer := _compose(pairs, pairs)) <= pairs:
                    pairs = pairs | longer
                return pairs
            case Step.RF:
                return {(self.source(read), read) for read in self.reads}
            case Step.SUPERSEDED:
                return {
                    (o, self.source(read))
                    for o, read in self.pairs(Step.PO_LOC, thread)
                    if read in self.reads
                    if self.source(read) != (o if self.trace.kind[o] & WRITE else self.source(o))
                }
        return {pair for pair in product(self.events, repeat=2) if self.holds(relation, *pair)}

    def holds(self, step, a, b):
        trace = self.trace
        if step is Step.RT:
            return len(trace.begin) > 0 and trace.end[a] < trace.begin[b]
        if a >= b or trace.thread[a] != trace.thread[b]:
            return False
        if step is Step.PO_LOC:
            accesses = trace.kind[a] & kinds.ACCESS and trace.kind[b] & kinds.ACCESS
            return accesses and trace.location[a] == trace.location[b]
        if step is Step.PO_RT:
            between = [e for e in self.events if e <= b and self.holds(Step.PO, a, e)]
            return any(self.holds(Step.RT, a, e) for e in between)
        return True

    def serializes(self, family, thread, order):
        trace = self.trace
        if sorted(order) != self.members(family.members, thread):
            return False
        for rule in family.rules:
            for a, b in self.pairs(rule.relation, thread):
                if a in order and b in self.initials:
                    return False
                if a in order and b in order and order.index(a) >= order.index(b):  # noqa: SIM102
                    if not family.per_location or trace.location[a] == trace.location[b]:
                        return False
        reads = [read for read in order if read in self.reads]
        return (
            all(self.returned(order, r, family.forwarding) == self.source(r) for r in reads)
            and all(self.value(self.latest(order, x)) == value for x, value, _ in trace.finals)
            and self.keeps_queues(order)
        )

    def latest(self, order, x):
        return [("init", x), *self.writes(order, x)][-1]

    def returned(self, order, read, forwarding):
        x, past = self.trace.location[read], order[: order.index(read)]
        own = self.writes([e for e in self.events if self.holds(Step.PO, e, read)], x)
        if forwarding and own and own[-1] not in past:
            return None if self.trace.kind[read] & WRITE else own[-1]
        return self.latest(past, x)

    def keeps_queues(self, order):
        trace, queued, woken = self.trace, [], []
        sleepers = [e for e in order if trace.kind[e] & kinds.WOKEN]
        for event in order:
            if any(self.holds(Step.PO, wait, event) and wait not in woken for wait in sleepers):
                return False
            if trace.kind[event] & (kinds.WOKEN | kinds.BLOCKED):
                queued.append(event)
            if trace.kind[event] & kinds.NOTIFY:
                x = trace.location[event]
                queue = [e for e in queued if trace.location[e] == x and e not in woken]
                count = min(trace.stored[event] % 2**64, len(queue))
                if count != trace.loaded[event]:
                    return False
                woken += queue[:count]
        return sorted(woken) == sorted(sleepers)


_run = lru_cache(maxsize=4)(_Run)


def _compose(left, right):
    return {(a, d) for a, b in left for c, d in right if b == c}

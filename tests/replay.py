"""Replays a proof, as the JSON has it, against the model. Shares no code with the prover.

Possible sources, earlier writes and queues are taken from the whole trace, so a proof that
passes holds of the trace and not only of its core.
"""

from itertools import pairwise
from types import SimpleNamespace

from mmsat import kinds
from mmsat.model.relations import At, Closure, Path, Union

INIT = "init"


class FlawedProofError(AssertionError):
    pass


def need(condition, what):
    if not condition:
        raise FlawedProofError(what)


def nodes(data):
    if isinstance(data, dict):
        yield data
        data = list(data.values())
    if isinstance(data, list):
        for item in data:
            yield from nodes(item)


def values_of(key, records):
    return {node[key] for node in nodes(records) if key in node}


def replay(trace, model, record):
    Replay(trace, model, record).proof(record["proof"], {})


class Replay:
    """`assumed` maps ("source", read), ("last", view, final), ("waker", wait) and
    ("first", view, one, other) to the answers of the cases that enclose a step."""

    def __init__(self, trace, model, record):
        self.trace, self.model, self.core = trace, model, set(record["core"])
        self.events = {trace.line[i]: self.describe(i, record) for i in range(trace.size)}
        self.finals = {final.line: final for final in trace.finals if final.line in self.core}

    def describe(self, index, record):
        trace, kind = self.trace, self.trace.kind[index]
        if trace.line[index] in record.get("relaxed", ()):
            kind &= ~kinds.READ
        pin = None
        if trace.pin_lines.get(index) in self.core:
            pin = INIT if trace.pin[index] == kinds.INITIAL else trace.line[trace.pin[index]]
        return SimpleNamespace(
            index=index,
            kind=kind,
            reads=kind & kinds.READ,
            writes=kind & kinds.WRITE,
            thread=trace.thread[index],
            location=trace.location[index],
            loaded=trace.loaded[index],
            stored=trace.stored[index],
            begin=trace.begin[index] if len(trace.begin) else kinds.NO_BEGIN,
            end=trace.end[index] if len(trace.end) else kinds.NO_END,
            pin=pin,
        )

    # What the trace says

    def event(self, line):
        need(line in self.core and line in self.events, f"{line} is no event of the core")
        return self.events[line]

    def where(self, location, test):
        return [line for line, e in self.events.items() if e.location == location and test(e)]

    def writers(self, location, fits):
        stated = self.trace.initial_lines.get(location)
        kept = not stated or stated in self.core
        initial = self.trace.initial[location] if kept else 0
        return [INIT] * fits(initial) + self.where(location, lambda e: e.writes and fits(e.stored))

    def sources(self, line):
        read = self.event(line)
        need(read.reads, f"{line} is no read")
        differs = bool(read.kind & kinds.DIFFERS)
        found = self.writers(read.location, lambda value: (value == read.loaded) != differs)
        return [source for source in found if source != line and read.pin in (None, source)]

    def endings(self, line):
        return self.writers(self.finals[line].location, self.finals[line].value.__eq__)

    def source(self, line, assumed):
        options = self.sources(line)
        need(("source", line) in assumed or len(options) == 1, f"the source of {line} is open")
        return assumed.get(("source", line)) or options[0]

    def waker(self, line, assumed):
        need(("waker", line) in assumed, f"the waker of {line} is open")
        return assumed["waker", line]

    def happened(self, line, assumed, seen=()):
        if not self.event(line).kind & kinds.UNCERTAIN or line in assumed.values():
            return True
        reads = [r for r in self.core if r in self.events and self.events[r].reads]
        return any(self.endings(final) == [line] for final in self.finals) or any(
            self.sources(read) == [line] and self.happened(read, assumed, (*seen, line))
            for read in reads
            if read not in seen
        )

    def in_order(self, first, second):
        first, second = self.event(first), self.event(second)
        return first.thread == second.thread and first.index < second.index

    def on_one_location(self, first, second):
        first, second = self.event(first), self.event(second)
        return first.location == second.location and all(
            e.reads or e.writes for e in (first, second)
        )

    def view(self, name):
        for number, family in enumerate(self.model.families, 1):
            for thread in range(self.trace.thread_count) if family.per_thread else [None]:
                for location in range(self.trace.location_count) if family.per_location else [None]:
                    scope = [f"thread {self.trace.threads[thread]}"] if family.per_thread else []
                    if family.per_location:
                        scope.append(f"location {self.trace.locations[location]}")
                    sorts = {"reads": kinds.READ, "writes": kinds.WRITE, "fences": kinds.FENCE}
                    held = [sort for sort, kind in sorts.items() if family.members.has(kind, False)]
                    base = ", ".join(scope) or ("all" if len(held) == 3 else " and ".join(held))
                    if name in (base, f"{base} (family {number})"):
                        return SimpleNamespace(
                            name=name, family=family, thread=thread, location=location
                        )
        raise FlawedProofError(f"there is no view {name}")

    def member(self, view, line, assumed):
        if line != INIT:
            event = self.event(line)
            need(
                view.family.members.has(event.kind & kinds.SORT, event.thread == view.thread),
                "no member",
            )
            here = event.location == view.location and (event.reads or event.writes)
            need(view.location is None or here, f"{line} is off the view's location")
            need(self.happened(line, assumed), f"{line} may not have happened")

    # Proofs

    def proof(self, proof, assumed):
        getattr(self, proof["kind"].replace("-", "_"))(proof, assumed)

    def unwritten(self, proof, assumed):
        if "final" in proof:
            need(not self.endings(proof["final"]), "the final value was written")
        else:
            need(self.happened(proof["read"], assumed), "the read may not have happened")
            need(not self.sources(proof["read"]), "the read has a source")

    def lost_update(self, proof, assumed):
        updates = [self.event(line) for line in set(proof["updates"])]
        need(all(e.kind == kinds.ACCESS for e in updates), "not all are certain updates")
        sources = {source for line in proof["updates"] for source in self.sources(line)}
        need(sources <= set(proof["writes"]), "a write is missing")
        need(len(updates) > len(proof["writes"]), "there are writes enough")

    def wake_count(self, proof, assumed):
        location = self.event((proof["notifies"] + proof["waits"])[0]).location
        notifies = self.where(location, lambda e: e.kind & kinds.NOTIFY and e.loaded)
        waits = self.where(location, lambda e: e.kind & kinds.WOKEN)
        need({*proof["notifies"]} <= {*notifies} and {*proof["waits"]} <= {*waits}, "strangers")
        woke = sum(self.event(line).loaded for line in {*proof["notifies"]})
        too_few = notifies == proof["notifies"] and woke < len({*proof["waits"]})
        need(too_few or (waits == proof["waits"] and woke > len(waits)), "the counts may agree")

    def woke_too_many(self, proof, assumed):
        notify = self.event(proof["notify"])
        need(notify.kind & kinds.NOTIFY and notify.loaded % 2**64 > notify.stored % 2**64, "no")

    def cases(self, proof, assumed):
        if proof["on"] == "source":
            need(self.happened(proof["read"], assumed), "the read may not have happened")
            key, answers = ("source", proof["read"]), self.sources(proof["read"])
        elif proof["on"] == "last":
            key, answers = ("last", proof["view"], proof["final"]), self.endings(proof["final"])
        elif proof["on"] == "waker":
            wait = self.event(proof["wait"])
            need(wait.kind & kinds.WOKEN, "the wait was not woken")
            used = [answer for key, answer in assumed.items() if key[0] == "waker"]
            notifies = self.where(wait.location, lambda e: e.kind & kinds.NOTIFY and e.loaded)
            answers = [line for line in notifies if used.count(line) < self.event(line).loaded]
            key = ("waker", proof["wait"])
        else:
            key, answers = ("first", proof["view"], *proof["events"]), proof["events"]
            need(len(set(answers)) == 2, "one event has no order")
            for line in answers:
                self.member(self.view(proof["view"]), line, assumed)
        need(key not in assumed, "asked twice")
        need(set(answers) == {case["if"] for case in proof["cases"]}, "a case is missing")
        for case in proof["cases"]:
            self.proof(case["proof"], {**assumed, key: case["if"]})

    def cycle(self, proof, assumed):
        start = proof["edges"][0]["from"]
        self.chain(proof, start, start, assumed)

    def chain(self, chain, start, end, assumed):
        view, edges = self.view(chain["view"]), chain["edges"]
        need((edges[0]["from"], edges[-1]["to"]) == (start, end), "the chain has other ends")
        need(all(one["to"] == other["from"] for one, other in pairwise(edges)), "a broken chain")
        for edge in edges:
            self.member(view, edge["from"], assumed)
            self.member(view, edge["to"], assumed)
            reason = getattr(self, "by_" + edge["reason"].replace("-", "_"))
            need(reason(view, edge["from"], edge["to"], edge, assumed), f"unfounded: {edge}")

    def lemma(self, view, edge, start, end, assumed):
        need("because" in edge and edge["because"]["view"] == view.name, "no lemma in this view")
        self.chain(edge["because"], start, end, assumed)
        return True

    # Reasons

    def by_initial(self, view, before, after, edge, assumed):
        return before == INIT != after

    def by_assumed(self, view, before, after, edge, assumed):
        keys = [("first", view.name, before, after), ("first", view.name, after, before)]
        return before in map(assumed.get, keys)

    def own_write(self, view, line):
        """The write that a read may be forwarded from, in the core."""
        read = self.event(line)
        earlier = self.where(
            read.location, lambda e: e.writes and e.thread == read.thread and e.index < read.index
        )
        kept = [write for write in earlier if write in self.core]
        return kept[-1] if kept and view.family.forwarding else None

    def by_source(self, view, before, after, edge, assumed):
        forwarded = self.own_write(view, after) == before and not self.event(after).writes
        return self.source(after, assumed) == before and not forwarded

    def by_unforwarded(self, view, before, after, edge, assumed):
        return self.own_write(view, after) == before != self.source(after, assumed)

    def is_rival(self, write, read, source):
        beside = self.event(write).writes and self.on_one_location(write, read)
        return beside and write not in (read, source)

    def by_overwritten(self, view, before, after, edge, assumed):
        source = self.source(before, assumed)
        earlier = source == INIT or self.lemma(view, edge, source, after, assumed)
        return edge["about"] == source and self.is_rival(after, before, source) and earlier

    def by_older(self, view, before, after, edge, assumed):
        read = edge["about"]
        fits = self.source(read, assumed) == after and self.is_rival(before, read, after)
        return fits and self.lemma(view, edge, before, read, assumed)

    def by_final(self, view, before, after, edge, assumed):
        chosen = assumed.get(("last", view.name, edge["about"]))
        write = self.event(before)
        beside = write.writes and write.location == self.finals[edge["about"]].location
        last = chosen == after or self.endings(edge["about"]) == [after]
        return beside and last and before != after

    def by_agreeing(self, view, before, after, edge, assumed):
        need("because" in edge, "an edge lacks its argument")
        self.chain(edge["because"], before, after, assumed)
        writes = self.event(before).writes and self.event(after).writes
        return self.model.agreeing and writes and self.on_one_location(before, after)

    def by_woken(self, view, before, after, edge, assumed):
        return self.waker(before, assumed) == after

    def by_resumed(self, view, before, after, edge, assumed):
        return self.waker(edge["about"], assumed) == before and self.in_order(edge["about"], after)

    def empties(self, line, wait):
        notify = self.event(line)
        short = notify.loaded % 2**64 < notify.stored % 2**64
        return notify.kind & kinds.NOTIFY and short and notify.location == self.event(wait).location

    def by_missed(self, view, before, after, edge, assumed):
        never = self.event(after).kind & kinds.BLOCKED
        return self.empties(before, after) and (
            never or self.lemma(view, edge, before, self.waker(after, assumed), assumed)
        )

    def by_left(self, view, before, after, edge, assumed):
        wait = edge["about"]
        fits = self.waker(wait, assumed) == before != after and self.empties(after, wait)
        return fits and self.lemma(view, edge, wait, after, assumed)

    def by_queued_first(self, view, before, after, edge, assumed):
        first, second = self.event(before), self.event(after)
        need(first.kind & kinds.WOKEN and first.location == second.location, "another queue")
        return second.kind & kinds.BLOCKED or self.lemma(
            view, edge, self.waker(before, assumed), self.waker(after, assumed), assumed
        )

    def by_woken_first(self, view, before, after, edge, assumed):
        first, second = edge["because"]["edges"][0]["from"], edge["because"]["edges"][-1]["to"]
        wakers = self.waker(first, assumed), self.waker(second, assumed)
        one_queue = self.event(first).location == self.event(second).location
        fits = wakers == (before, after) and before != after and one_queue
        return fits and self.lemma(view, edge, first, second, assumed)

    def by_rule(self, view, before, after, edge, assumed):
        stops = [before, *(hop["to"] for hop in edge["path"])]
        for start, hop in zip(stops, edge["path"], strict=False):
            need(self.is_step(start, hop, assumed), f"no step from {start}: {hop}")
            need(hop["to"] == INIT or self.happened(hop["to"], assumed), "may not have happened")
        steps = [hop["step"] for hop in edge["path"]]
        return stops[-1] == after and any(
            rule.label == edge["label"]
            and len(steps) in self.ends(rule.relation, {0}, view, stops, steps)
            for rule in view.family.rules
        )

    def is_step(self, start, hop, assumed):
        step, end, through = hop["step"], hop["to"], hop.get("through")
        if step == "rf":
            return self.source(end, assumed) == start
        if step == "rt":
            return self.event(start).end < self.event(end).begin
        if step == "superseded":
            saw = start if self.event(start).writes else self.source(start, assumed)
            follows = self.in_order(start, through) and self.on_one_location(start, through)
            return follows and self.source(through, assumed) == end != saw
        if step == "po-rt":
            between = self.in_order(start, through) and (
                through == end or self.in_order(through, end)
            )
            return between and self.event(start).end < self.event(through).begin
        return self.in_order(start, end) and (step == "po" or self.on_one_location(start, end))

    def ends(self, relation, starts, view, stops, steps):
        """How far along the path the relation can match, from any of `starts`."""
        match relation:
            case At(events):
                real = ((at, self.event(stops[at])) for at in starts if stops[at] != INIT)
                return {
                    at for at, e in real if events.has(e.kind & kinds.SORT, e.thread == view.thread)
                }
            case Union(branches):
                return {at for b in branches for at in self.ends(b, starts, view, stops, steps)}
            case Path(parts):
                for part in parts:
                    starts = self.ends(part, starts, view, stops, steps)
                return starts
            case Closure(body):
                reached = set()
                while starts := self.ends(body, starts, view, stops, steps) - reached:
                    reached |= starts
                return reached
        return {at + 1 for at in starts if steps[at : at + 1] == [relation]}

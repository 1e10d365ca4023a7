"""Checks the lock lemma: a refutation may speak of a few of a lock's sections as if they were all.

An acquire is an update from the free value to another. A release is any other write of the free
value than an update that is known to have found it. Suppose that all else that writes there is an
update, each release has an acquire of its own, earlier in its thread, and every view keeps the two
in order. Then, by induction along a view's writes, no section is open while the lock is free, and
at most one otherwise. So the sections take turns.

Each acquire's source is the release before it, or an update that passed that on, and views share
their sources. So the turns are the same in every view. Among any few sections, then, each acquire
directly follows the release before it, or comes first, just as if that were its source. Only a
rule can tell the difference, for the real path is `rf ; (po ; rf)*`.
"""

from collections.abc import Container
from dataclasses import replace

from mmsat import buffers
from mmsat.evidence import Count, Cycle, Lemma, Reason, Tally
from mmsat.kinds import ACCESS, DIFFERS, INITIAL, NO_SOURCE, READ, SORT, UNCERTAIN, WRITE
from mmsat.model.relations import Closure, Step, branches, union
from mmsat.model.syntax import Family, Model, Rule, View
from mmsat.trace import Trace, parts
from mmsat.verify.choices import Choices
from mmsat.verify.cycles import CycleCheck
from mmsat.verify.flaw import FlawError
from mmsat.verify.matching import OWN, PO, PO_LOC, Extra, follows_a_rule

_CHAIN = Rule(Closure(union(Step.PO, Step.RF)), "a chain of sections")


def contracted(trace: Trace, model: Model, lemmas: list[Lemma]) -> Trace:
    """The trace with only the sections that the lemmas count. Other events there have no kind."""
    counted = [n.events for n in lemmas if isinstance(n, Count) and n.tally is Tally.LOCK]
    cycles = [lemma for lemma in lemmas if isinstance(lemma, Cycle)]
    choices = Choices(trace, [])
    acquires = {choices.event(choices.event(e, READ), WRITE) for each in counted for e in each}
    locks = {trace.location[acquire]: trace.loaded[acquire] for acquire in acquires}
    if model.axioms or trace.transactional:
        raise FlawError("it counts the sections of a lock where there are no views of accesses")
    result = parts.subset(trace, buffers.ints_of(range(trace.size)), ())
    result.finals = tuple(final for final in trace.finals if final.location not in locks)
    result.initial = parts.longs_at(trace.initial, buffers.ints_of(range(trace.location_count)))
    for location, free in locks.items():
        here = [e for e, at in enumerate(buffers.to_list(trace.location)) if at == location]
        releases = _releases(trace, here, free)
        _check_in_order(trace, model, releases)
        own = {acquire for acquire in acquires if trace.location[acquire] == location}
        if not own <= releases.keys():
            raise FlawError("it counts an event that acquires no lock")
        result.initial[location] = free
        for event in here:
            result.kind[event] = 0
        for acquire in own:
            result.kind[releases[acquire]] = WRITE
            result.kind[acquire] = ACCESS
    for cycle in cycles:
        _check_paths(choices, model, cycle, acquires, locks.keys())
    return result


def _releases(trace: Trace, here: list[int], free: int) -> dict[int, int]:
    """For each acquire its release, or itself if it has none."""
    releases: dict[int, int] = {}
    held: dict[int, int] = {}
    for event in here:
        kind, thread = trace.kind[event], trace.thread[event]
        is_pinned = len(trace.pin) and trace.pin[event] != NO_SOURCE
        if not kind & WRITE:
            continue
        if kind & UNCERTAIN or is_pinned:
            raise FlawError("a lock that it counts has a write that is uncertain, or pinned")
        takes = kind & (READ | DIFFERS) == READ and trace.loaded[event] == free
        gives = trace.stored[event] == free
        if takes and not gives:
            held[thread] = releases[event] = event
        elif gives and not takes:
            if thread not in held:
                raise FlawError(f"line {trace.line[event]} frees a lock that it does not hold")
            releases[held.pop(thread)] = event
        elif not kind & READ:
            raise FlawError(f"line {trace.line[event]} takes a lock without an update")
    return releases


def _check_in_order(trace: Trace, model: Model, releases: dict[int, int]) -> None:
    """By what all sections have in common: program order on one location, between two sorts."""
    sorts = {(trace.sort[a], trace.sort[r]) for a, r in releases.items() if a != r}
    extras = (Extra(frozenset(), 0),) * 2

    def keeps(family: Family) -> bool:
        viewers = (0, OWN) if family.per_thread else (0,)
        words = ((a | own, r | own | PO | PO_LOC) for a, r in sorts for own in viewers)
        return all(follows_a_rule(family, word, extras) for word in words)

    kept = [keeps(family) for family in model.families if not family.bare]
    if not (any(kept) if model.agreeing else kept and all(kept)):
        raise FlawError("the model lets a release pass its acquire")


def _check_paths(
    choices: Choices, model: Model, cycle: Cycle, acquires: set[int], locks: Container[int]
) -> None:
    """A rule's path over a lock must hold in the real trace, which has other events between.

    It may rest on the source of an acquire only if it holds of a longer chain too.
    """
    family, thread = cycle.view
    sources = {read: source for read, source in cycle.sources.items() if read not in acquires}
    checks = [CycleCheck(choices, model, cycle._replace(sources=sources))]
    closures = (rule.relation for rule in family.rules if isinstance(rule.relation, Closure))
    if any({Step.PO, Step.RF} <= {*branches(closure.body)} for closure in closures):
        chain = View(replace(family, rules=(_CHAIN,)), thread)
        checks.append(CycleCheck(choices, model, cycle._replace(view=chain)))
    for path in (path for reason, path in cycle.edges if reason is Reason.RULE):
        events = [choices.event(event, SORT) for event in path if event != INITIAL]
        is_over_a_lock = any(choices.trace.location[event] in locks for event in events)
        if is_over_a_lock and not any(check.follows_a_rule(path) for check in checks):
            raise FlawError("a rule's path holds only without the rest of a lock's events")

"""Finds the few choices of source that a conflict rests on."""

from mmsat import buffers
from mmsat.backends.lazy.sources import subsets
from mmsat.backends.lazy.sources.problem import Problem
from mmsat.buffers import Ints
from mmsat.evidence import Conflict
from mmsat.kinds import NO_SOURCE, NONE
from mmsat.trace.parts import select


def with_causes(
    problem: Problem, events: list[int], sources: Ints, reasons: dict[int, int]
) -> list[int]:
    """These events, their sources, the reads that made them happen, and so on; ascending."""
    found = set(events)
    unseen = list(found)
    while unseen:
        event = unseen.pop()
        for cause in (sources[event], reasons.get(event, NONE), *problem.own_writes([event])):
            if cause >= 0 and cause not in found:
                found.add(cause)
                unseen.append(cause)
    return sorted(found)


def needed_reads(
    problem: Problem, events: list[int], sources: Ints, reads: list[int]
) -> list[int] | None:
    """Those of `reads` without whose sources `events` would not conflict; None if they never do."""
    kept = buffers.ints_of(events)
    part = subsets.without_unused_locations(select(problem.trace, events))
    place = {event: index for index, event in enumerate(events)}
    within = subsets.sources_within(sources, kept, part)

    def conflicts_without(dropped: list[int]) -> bool:
        fewer = buffers.copy(within)
        for read in dropped:
            fewer[place[read]] = NO_SOURCE
        problem.budget.tick()
        answer = problem.order_part(part, fewer)
        return isinstance(answer, Conflict)

    if not conflicts_without([]):
        return None
    dropped: list[int] = []
    needed = []
    groups = [reads] if reads else []
    while groups:
        group = groups.pop()
        if conflicts_without(dropped + group):
            dropped += group
        elif len(group) == 1:
            needed += group
        else:
            groups += [group[: len(group) // 2], group[len(group) // 2 :]]
    return needed

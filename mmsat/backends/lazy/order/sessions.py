"""A stricter problem that is often easier: transactions that also keep their sessions' order.

Without it, a wrong order of writes may show only much later. Most stores keep sessions, whatever
they promise, and an order for the stricter problem serves the real one.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import NO_SOURCE
from mmsat.model.relations import Path, Relation, Step, Union, path, union
from mmsat.model.syntax import Family, Rule
from mmsat.relations.sparse.links import Links


@lru_cache(maxsize=64)
def with_sessions(family: Family) -> Family:
    """Itself, unless it is an order of all events that takes a search and ignores `po`."""
    if not family.is_of_all or family.visibility or Step.PO in family.steps:
        return family
    rules = [Rule(_widened(rule.relation), rule.label) for rule in family.rules]
    return replace(family, rules=(*rules, *[Rule(Step.PO, "sessions")] * (not family.bare)))


def _widened(relation: Relation) -> Relation:
    """With `po` wherever it has `rf`."""
    match relation:
        case Step.RF:
            return union(Step.PO, Step.RF)
        case Union(options):
            return union(*map(_widened, options))
        case Path(chain):
            return path(*map(_widened, chain))
    return relation


def sources_around(suspects: Iterable[int], links: Links, sources: Ints) -> Ints:
    """Only those of the suspects' groups. A conflict with these is one with all."""
    kept, seen = buffers.ints(len(sources), NO_SOURCE), set()
    for event in suspects:
        while event not in seen:
            seen.add(event)
            kept[event] = sources[event]
            event = links.around[event]
    return kept

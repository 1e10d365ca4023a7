"""What `init ?` asks: those who see a location's initial value agree on it."""

from collections import defaultdict
from functools import cache

from mmsat.backends.formula.sources import Sources
from mmsat.kinds import DIFFERS, FENCE, INITIAL
from mmsat.relations.dense.masks import bits


def state_unknown_memory(sources: Sources) -> None:
    """Where no variable of a location holds, it starts with a value that nobody names."""
    trace, clauses = sources.trace, sources.clauses
    values: dict[int, list[int]] = defaultdict(list)

    @cache
    def starts_with(location: int, value: int) -> int:
        values[location].append(clauses.variable(f"location {location} starts with {value}"))
        return values[location][-1]

    for read, choices in sources.of.items():
        location, value, kind = trace.location[read], trace.loaded[read], trace.kind[read]
        if INITIAL not in choices or not trace.unknown_initial[location]:
            continue
        if not kind & DIFFERS:
            clauses.require(-choices[INITIAL], starts_with(location, value))
        elif kind & FENCE:  # a wait that answered not-equal; a `?` says nothing
            clauses.require(-choices[INITIAL], -starts_with(location, value))
    for location, value, _ in trace.finals:
        if trace.unknown_initial[location]:
            written = (sources.happened[write] for write in bits(sources.writes.get(location, 0)))
            clauses.require(starts_with(location, value), *written)
    for literals in values.values():
        clauses.at_most(1, literals)

"""Checks the lemmas that an axiom fails, and states what holds of every candidate execution.

Say that the lemmas cover all candidates: those in which each read has a possible source, and each
location's writes have an order that suits pins and final values. Then the clauses contradict. For
an assignment that satisfied them would yield a candidate: keep one true source for each read,
extend the pairs of writes, which have no cycle, and put the other writes where no pin or final is
in the way. The lemma that covers it assumes only what is true, so its clause would be false.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from mmsat.budget import Budget
from mmsat.evidence import TRUE, Failure
from mmsat.kinds import INITIAL, READ, SORT, UNCERTAIN, WRITE
from mmsat.model.syntax import Model
from mmsat.verify.axioms.bounds import Bounds
from mmsat.verify.axioms.program import program_of
from mmsat.verify.choices import Choices
from mmsat.verify.flaw import FlawError

_CO = "agreed"


def state(choices: Choices, model: Model, failures: list[Failure], budget: Budget) -> None:
    """Add the clauses, or raise `FlawError`. `choices` knows the sources of every read."""
    if any(failure.axiom not in model.axioms for failure in failures):
        raise FlawError("it has the failure of an axiom that the model does not have")
    trace = choices.trace
    possible = {e: choices.possible_sources(e) for e in range(trace.size) if trace.kind[e] & READ}
    for axiom in model.axioms:
        if of_axiom := [failure for failure in failures if failure.axiom == axiom]:
            bounds = Bounds(trace, program_of(axiom), budget)
            for failure in of_axiom:
                budget.tick()
                assumed = _assumptions(choices, failure)
                _check(choices, bounds, possible, failure)
                choices.forbid(assumed)
    for read, sources in possible.items():
        # With a source that is sure to be there, the read's choice rules nothing out.
        if len(trace.unknown_initial) or all(choices.happened(w) != TRUE for w in sources):
            choices.sources(read)
    pairs = {pair for failure in failures for pair in failure.orders if pair[0] != INITIAL}
    pairs |= _state_pins(choices, {write for pair in pairs for write in pair})
    pairs |= _state_finals(choices, {write for pair in pairs for write in pair})
    _state_transitivity(choices, pairs, budget)


def _assumptions(choices: Choices, failure: Failure) -> list[int]:
    """Their literals, once all that the lemma names is known to exist."""
    _, sources, orders, present, omitted = failure
    location = choices.trace.location
    for earlier, later in orders:
        choices.event(later, WRITE)
        if earlier != INITIAL and location[choices.event(earlier, WRITE)] != location[later]:
            raise FlawError("it orders two writes to different locations")
    for event in (*present, *omitted):
        choices.event(event, UNCERTAIN)
    return [
        *(choices.sources(choices.event(r, READ)).get(w, -TRUE) for r, w in sources.items()),
        *(choices.precedes(_CO, earlier, later) for earlier, later in orders),
        *(choices.happened(choices.event(event, SORT)) for event in _happened(failure)),
        *(-choices.happened(event) for event in omitted),
    ]


def _happened(failure: Failure) -> set[int]:
    """To assume a source or an order is to assume its events."""
    _, sources, orders, present, _ = failure
    return {*present, *sources, *sources.values()}.union(*orders) - {INITIAL}


def _whole_groups(choices: Choices, events: Iterable[int]) -> tuple[int, ...]:
    """The uncertain events that share the fate of one of these."""
    trace = choices.trace
    groups = {choices.group_of(event) for event in events if trace.kind[event] & UNCERTAIN}
    return tuple(e for e in range(trace.size if groups else 0) if choices.group_of(e) in groups)


def _check(
    choices: Choices, bounds: Bounds, possible: dict[int, list[int]], failure: Failure
) -> None:
    axiom, assumed, orders, _, omitted = failure
    omitted = _whole_groups(choices, omitted)
    bounds.begin(_whole_groups(choices, _happened(failure)), omitted)
    for read, sources in possible.items():
        left = [assumed[read]] if read in assumed else [w for w in sources if w not in omitted]
        for source in left:
            bounds.add_source(source, read, len(left) == 1)
    for earlier, later in orders:
        if earlier != INITIAL:
            bounds.add_order(earlier, later)
    bounds.run()
    if not bounds.fails(0):
        raise FlawError(f"the axiom '{axiom.name}' need not fail under what a lemma assumes")


def _state_pins(choices: Choices, ordered: set[int]) -> set[tuple[int, int]]:
    """A pinned write follows its pin, and none of `ordered` comes between. Returns those pairs.

    Any other write can come last, unless there is a final value.
    """
    trace, pairs = choices.trace, set()
    writes = [event for event in range(len(trace.pin)) if trace.kind[event] & WRITE]
    pinned = [w for w in writes if not trace.kind[w] & READ and choices.has_source(w)]
    ending = {final.location for final in trace.finals}
    rivals = {*ordered, *pinned, *(trace.pin[write] for write in pinned)}
    here = defaultdict(list)
    for write in writes:
        if write in rivals or trace.location[write] in ending:
            here[trace.location[write]].append(write)
    for write in pinned:
        ((pin, happened),) = choices.sources(write).items()
        choices.forbid([happened, choices.precedes(_CO, write, pin)])
        for rival in here[trace.location[write]]:
            between = choices.precedes(_CO, pin, rival), choices.precedes(_CO, rival, write)
            choices.forbid([happened, choices.happened(rival), *between])
            pairs |= {(rival, write), (write if pin == INITIAL else pin, rival)}
    return pairs


def _state_finals(choices: Choices, ordered: set[int]) -> set[tuple[int, int]]:
    """The last write follows the others. Returns the pairs of `ordered` that this is said of."""
    trace, pairs = choices.trace, set()
    writes: dict[int, list[int]] = {final.location: [] for final in trace.finals}
    for event in range(trace.size):
        if trace.kind[event] & WRITE and trace.location[event] in writes:
            writes[trace.location[event]].append(event)
    for location, here in writes.items():
        for last, is_last in choices.last_writes(_CO, location).items():
            if last == INITIAL:
                for write in here:
                    choices.forbid([is_last, choices.happened(write)])
            elif last in ordered:
                for write in ordered.intersection(here) - {last}:
                    later = choices.precedes(_CO, last, write)
                    choices.forbid([is_last, choices.happened(write), later])
                    pairs.add((write, last))
    return pairs


def _state_transitivity(choices: Choices, pairs: set[tuple[int, int]], budget: Budget) -> None:
    """Rule out every cycle among `pairs`, in either direction, by far fewer than all triples.

    Take the writes away one by one, and join the neighbours of each. A cycle through that write has
    a shorter one through the new pair, or else breaks a clause here (Bryant and Velev's method).
    """
    neighbours: dict[int, set[int]] = defaultdict(set)
    for first, second in pairs:
        if first != second:
            neighbours[first].add(second)
            neighbours[second].add(first)
    for write in sorted(neighbours, key=lambda write: len(neighbours[write])):
        budget.tick()
        around = neighbours.pop(write)
        for other in around:
            neighbours[other] = (neighbours[other] | around) - {other, write}
        for a, b in combinations(around, 2):
            cycle = [choices.precedes(_CO, *pair) for pair in ((a, write), (write, b), (b, a))]
            choices.forbid(cycle)
            choices.forbid([-literal for literal in cycle])

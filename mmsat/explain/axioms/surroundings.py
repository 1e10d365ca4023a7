"""Whether the proof of a core also holds of the whole trace.

Axioms need not be monotone. Leaving a write out puts a pair in `po-loc \\ (po-loc ; [W] ; po-loc)`,
and relaxing an update moves it to other sets. So the proof's routes are tried again among all the
events that could undo them. Only a subtracted term or a negated axiom can be undone by more events,
and real models subtract only what stays near a pair, so this seldom takes the whole trace.
"""

from collections.abc import Sequence
from functools import lru_cache

from mmsat.budget import Budget
from mmsat.explain.axioms.case import under
from mmsat.explain.axioms.routes import holds, links_in
from mmsat.explain.piece import branches, stand_ins, with_sources
from mmsat.explain.proof import Choice, Proof, Violation, violations_in
from mmsat.explain.taken import Taken, as_taken
from mmsat.kinds import ACCESS, NONE, READ, WRITE
from mmsat.model.relations import (
    At,
    Closure,
    Difference,
    Domain,
    Fixpoint,
    Inverse,
    Named,
    Path,
    Relation,
    Step,
    Union,
    Unknown,
    children,
)
from mmsat.model.syntax import Model
from mmsat.relations.dense.bounds import Bounds
from mmsat.relations.dense.execution import Nodes, PartialExecution
from mmsat.trace import Trace
from mmsat.trace.parts import select

MAX_EVENTS = 2000


def holds_of_whole(proof: Proof, core: Taken, whole: Trace, model: Model, budget: Budget) -> bool:
    """False also where that would take more than `MAX_EVENTS` to tell."""
    violations = list(violations_in(proof))
    if not violations:
        return True
    events = _surroundings(violations, core, whole)
    if len(events) > MAX_EVENTS:
        return False
    wider = as_taken(model, select(whole, events), events)
    execution = PartialExecution(wider.trace, model).matching_values()
    bounds = Bounds(model, execution, budget)
    places = _places(core, Nodes(core.trace, model), wider, execution.nodes)
    if NONE in places:
        return False

    def moved(node: int) -> int:
        return places[node] if node >= 0 else node

    for axiom, _, _, _, choices, route in violations:
        budget.tick()
        there = (Choice(topic, moved(subject), moved(answer)) for topic, subject, answer in choices)
        if not holds(under(bounds, there), axiom, route, moved):
            return False
    return True


def _surroundings(violations: list[Violation], core: Taken, whole: Trace) -> "list[int] | range":
    subtracted = {
        (link.term.right, link.before, link.after)
        for violation in violations
        for link in links_in(violation.route)
        if isinstance(link.term, Difference)
    }
    is_negated = any(violation.axiom.negated for violation in violations)
    if is_negated or not all(_is_near(term) for term, _, _ in subtracted):
        return range(whole.size)
    events = {*core.events, *branches(whole, core.events)}
    if subtracted:
        events.update(with_sources(whole, core.events, frozenset()).items)
    for before, after in {(a, b) for _, a, b in subtracted if max(a, b) < core.trace.size}:
        events.update(stand_ins(whole, *sorted((core.events[before], core.events[after]))))
    return sorted(events)


@lru_cache(maxsize=4096)
def _is_near(term: Relation) -> bool:
    """Whether two events, their sources and branches, and one event between them decide it."""
    if isinstance(term, Path):
        steps = [part for part in term.parts if not isinstance(part, At)]
        if steps == [Inverse(Step.RF), Step.RF]:
            return True
        return all(map(_is_near, steps)) if len(steps) < 2 else _are_two_strides(steps)
    is_far = isinstance(term, Closure | Domain | Fixpoint | Unknown)
    return not is_far and all(map(_is_near, children(term)))


def _are_two_strides(steps: Sequence[Relation]) -> bool:
    return len(steps) == 2 and all(map(_is_a_stride, steps))


@lru_cache(maxsize=4096)
def _is_a_stride(term: Relation) -> bool:
    if isinstance(term, Named | Union):
        return all(map(_is_a_stride, children(term)))
    return isinstance(term, At) or term in (Step.PO, Step.PO_LOC)


def _places(core: Taken, nodes: Nodes, wider: Taken, wider_nodes: Nodes) -> list[int]:
    """Where each node of the core is, or `NONE` if its transaction hides it there."""
    found = {}
    for node, event in enumerate(wider.events):
        for half in (READ, WRITE):
            if wider.trace.kind[node] & half or not wider.trace.kind[node] & ACCESS:
                found[event, half] = node
    places = [
        found.get((event, core.trace.kind[node] & WRITE or READ), NONE)
        for node, event in enumerate(core.events)
    ]
    initial = {wider_nodes.location[at]: at for at in range(wider.trace.size, wider_nodes.size)}
    return places + [
        initial.get(nodes.location[at], NONE) for at in range(core.trace.size, nodes.size)
    ]

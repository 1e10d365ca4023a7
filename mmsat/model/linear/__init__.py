"""Axioms as views that agree, which the scheduler decides on graphs of linear size.

`acyclic r | rf | co | fr` says that one order of all events respects `r`, with each read after its
source and before the next write: that is a view. Any other acyclic relation has an order too, and
becomes a bare family. Where `si` spreads an axiom over groups, each takes one place in that order.
"""

from dataclasses import replace

from mmsat.model.linear.axioms import NonlinearError, Shapes, shapes_of
from mmsat.model.linear.factoring import Factoring
from mmsat.model.linear.groups import Grouping, Lifting
from mmsat.model.regular import (
    ON_WRITE_ORDER,
    WITHIN_CAUSAL_ORDER,
    keeps_location_order,
    leaves_location,
    trimmed,
)
from mmsat.model.relations import (
    EVERY_EVENT,
    NOTHING,
    Along,
    Closure,
    Events,
    Relation,
    Runs,
    Step,
    at,
    branches,
    path,
    steps,
    union,
)
from mmsat.model.spelling import spelled
from mmsat.model.syntax import Family, Model, Rule
from mmsat.sorts import ACCESSES, INITIAL_WRITE, READS, UPDATES, WRITES

_CAUSAL_ORDERS = [
    Closure(path(union(*pair), Step.SI)) for pair in ((Step.PO, Step.RF), (Step.RF, Step.PO))
]


def form_for(model: Model, sorts: int, grouping: Grouping = Grouping.NONE) -> Model | str:
    """For the traces that have these sorts and such groups; or else what is in the way."""
    try:
        shapes = shapes_of(model.axioms, sorts, grouping)
    except NonlinearError as error:
        axiom, term, name = error.args
        where = f"{name}, in the axiom {axiom.name}" if name else f"the axiom {axiom.name}"
        return f"the term {spelled(term)} of {where} ({axiom.place})"
    if not shapes.atomic:
        return "a read-modify-write that the axioms don't make atomic"
    commits = _commit_order(shapes, sorts) if grouping is Grouping.TRANSACTIONS else None
    families = [commits] if commits else _families(shapes, sorts, grouping)
    lifting = Lifting(sorts | 1 << INITIAL_WRITE)
    return replace(
        model,
        families=tuple(families),
        agreeing=len(families) > 1,
        axioms=(),
        reserving=shapes.reserving,
        updating=any(lifting.forbids_lost_updates(rule.relation) for rule in shapes.bare),
    )


def _commit_order(shapes: Shapes, sorts: int) -> Family | None:
    """One family, where `acyclic rule | co` is all but for what reads must have seen.

    That forces pairs of writes whatever the others' order is, so it takes no search (Biswas and
    Enea). Program order, sources and causal order have graphs for it; see `sparse/visibility`.
    """
    others = shapes.views or shapes.local or shapes.coherent or sorts & UPDATES
    if others or len(shapes.bare) != 1 or len(shapes.visible) != len(shapes.observed):
        return None
    options, label = branches(shapes.bare[0].relation), shapes.bare[0].label
    rule = union(*(option for option in options if option is not Step.CO))
    seen = union(*(each.relation for each in shapes.visible))
    is_causal = seen in _CAUSAL_ORDERS
    direct = {Step.PO, Step.RF} if is_causal else set(branches(seen)) - {NOTHING}
    if Step.CO not in options or steps(rule) & ON_WRITE_ORDER:
        return None
    if not direct <= {Step.PO, Step.RF}.intersection(options):
        return None
    labels = " and ".join(dict.fromkeys(each.label for each in shapes.visible))
    visibility = Rule(seen if seen is NOTHING else path(Step.SI, seen, Step.SI), labels)
    family = _of_all(Rule(rule, label), Factoring(sorts | 1 << INITIAL_WRITE), False)
    return replace(family, bare=True, visibility=visibility)


def _families(shapes: Shapes, sorts: int, grouping: Grouping) -> list[Family]:
    factoring = Factoring(sorts | 1 << INITIAL_WRITE)
    # A view with nothing but `po-loc` is coherence, which is added below. With groups it is more.
    is_added = shapes.coherent and grouping is Grouping.NONE
    views = [
        (rule, forwarding)
        for rule, forwarding in shapes.views
        if not (is_added and steps(rule.relation) <= {Step.PO_LOC, Step.RMW})
    ]
    bare = [rule for rule in dict.fromkeys(shapes.bare) if not _follows(rule, shapes.bare)]
    needs_spine = any(steps(rule.relation) & ON_WRITE_ORDER for rule in bare)
    families = []
    if needs_spine or shapes.observed or shapes.local or not views:
        families.append(_spine(shapes, factoring))
    elif shapes.coherent:
        (rule, forwarding), *others = views
        views = [(_with_coherence(rule, forwarding, sorts), forwarding), *others]
    families += [_by_location([rule]) for rule in shapes.local[1:]]
    families += [_of_all(rule, factoring, forwarding) for rule, forwarding in views]
    families += [replace(_of_all(rule, factoring, False), bare=True) for rule in bare]
    return families


def _spine(shapes: Shapes, factoring: Factoring) -> Family:
    """The first family, where others take the order of writes from: a view for each location."""
    rules = [Rule(factoring.factored(rule.relation), rule.label) for rule in shapes.local[:1]]
    if shapes.coherent and not any(
        keeps_location_order(r.relation, ACCESSES, ACCESSES) for r in rules
    ):
        rules.append(Rule(Step.PO_LOC, "coherence"))
    for rule in shapes.observed:
        opened = factoring.by_opening(rule.relation) if leaves_location(rule.relation) else None
        rules += [Rule(relation, rule.label) for relation in opened or [rule.relation]]
    return _by_location(rules)


def _by_location(rules: list[Rule]) -> Family:
    return Family(False, True, Events(ACCESSES, ACCESSES), tuple(rules), False)


def _of_all(rule: Rule, factoring: Factoring, forwarding: bool) -> Family:
    rules = (Rule(factoring.factored(rule.relation), rule.label),) * (rule.relation is not NOTHING)
    return Family(False, False, EVERY_EVENT, rules, forwarding)


def _with_coherence(rule: Rule, forwarding: bool, sorts: int) -> Rule:
    """A view is coherent just if it also respects these, each of which coherence puts in `eco`.

    With forwarding, a read already answers to its thread's latest write. Two reads with no write
    between them and different sources are `fr ; rfe` apart.
    """
    reads, writes = sorts & READS, sorts & WRITES
    rereads = Along(Step.PO_LOC, (sorts | 1 << INITIAL_WRITE) & ~writes, Runs.SOURCE)
    needs: list[tuple[int, Relation, int]] = [
        (reads | writes, Step.PO_LOC, writes),
        (reads & ~writes, rereads, reads),
        (0 if forwarding else writes, Step.PO_LOC, reads),
    ]
    missing = [
        path(at(starts), step, at(ends))
        for starts, step, ends in needs
        if ends and not keeps_location_order(rule.relation, starts, ends)
    ]
    every = sorts | 1 << INITIAL_WRITE
    return Rule(trimmed(union(rule.relation, *missing), every, every, every), rule.label)


def _follows(rule: Rule, rules: list[Rule]) -> bool:
    """Whether `acyclic po | rf` is another of the rules, and says all that this one does."""
    plain = (each for each in rules if {Step.PO, Step.RF} == set(branches(each.relation)))
    return steps(rule.relation) <= WITHIN_CAUSAL_ORDER and next(plain, rule) is not rule

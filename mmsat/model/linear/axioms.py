"""Sorts a model's axioms into the few shapes that the scheduler knows; docs/cat.md lists them."""

from dataclasses import dataclass, field

from mmsat.model.linear.groups import FR_ELSEWHERE, Grouping, Lifting, leaves_group
from mmsat.model.linear.rewriting import COE, ECO, FRE, Rewriter, irregular_term
from mmsat.model.regular import (
    ON_WRITE_ORDER,
    WITHIN_A_THREAD,
    keeps_location_order,
    staying,
    trimmed,
)
from mmsat.model.relations import (
    NOTHING,
    Along,
    At,
    Closure,
    Here,
    Intersection,
    Path,
    Relation,
    Step,
    Union,
    at,
    branches,
    parts,
    path,
    steps,
    terms,
    union,
)
from mmsat.model.syntax import Axiom, Rule, Test
from mmsat.sorts import READS, RESERVED, UPDATES, WRITES

_ONE_LOCATION = {Step.PO_LOC, Step.RMW}


class NonlinearError(Exception):
    """`term` of `axiom` has no graph of linear size."""

    def __init__(self, axiom: Axiom, term: Relation, name: str | None) -> None:
        super().__init__(axiom, term, name)


@dataclass
class Shapes:
    """What the axioms come to. Together these allow just the executions that the axioms do.

    Attributes:
        coherent: `irreflexive po-loc ; eco`, where `eco` is `(rf | co | fr)+`.
        atomic: `irreflexive eco`: a read-modify-write directly follows its source in `co`.
        reserving: `empty rmw & (fre ; coe)`.
        views: `acyclic rule | rf | co | fr`, or with `rfe` and so forwarding.
        local: `irreflexive rule ; eco`, for a transitive and irreflexive rule.
        observed: `irreflexive rule ; fr`.
        bare: `acyclic rule`.
        visible: of the `observed`, those that are `si ; rule ; si`.
        ordered: the branches of the widest axiom that puts groups in an order.
    """

    coherent: bool = False
    atomic: bool = False
    reserving: bool = False
    views: list[tuple[Rule, bool]] = field(default_factory=list)
    local: list[Rule] = field(default_factory=list)
    observed: list[Rule] = field(default_factory=list)
    bare: list[Rule] = field(default_factory=list)
    visible: list[Rule] = field(default_factory=list)
    ordered: set[Relation] = field(default_factory=set)


def shapes_of(axioms: tuple[Axiom, ...], sorts: int, grouping: Grouping) -> Shapes:
    """Raises `NonlinearError`. The first pass assumes nothing, so no argument is circular."""
    first = _Sorter(sorts, grouping, Shapes(atomic=not sorts & UPDATES), assuming=False)
    for axiom in axioms:
        first.take(axiom)
    found = Shapes(first.shapes.coherent, first.shapes.atomic, ordered=first.shapes.ordered)
    second = _Sorter(sorts, grouping, found, assuming=True)
    for axiom in axioms:
        if (term := second.take(axiom)) is not None:
            named = (second.rewriter.names.get(each) for each in _around(term, second.relation))
            raise NonlinearError(axiom, term, next(filter(None, named), None))
    # Its rule is `po-loc`, which has no graph among transactions. What implied it is still there.
    second.shapes.coherent &= grouping is not Grouping.TRANSACTIONS
    return second.shapes


def _around(term: Relation, whole: Relation) -> list[Relation]:
    return [each for each in terms(whole) if term in terms(each)]


class _Sorter:
    """Each method returns the term that is in its way, if one is."""

    def __init__(self, sorts: int, grouping: Grouping, shapes: Shapes, assuming: bool) -> None:
        self.grouping = grouping
        self.shapes = shapes
        self.coherent = assuming and shapes.coherent and grouping is not Grouping.TRANSACTIONS
        self.atomic = assuming and shapes.atomic
        self.rewriter = Rewriter(sorts, self.coherent, grouping)
        self.sorts = self.rewriter.sorts
        self.lifting = Lifting(self.sorts)
        self.reads, self.writes = sorts & READS, sorts & WRITES

    def take(self, axiom: Axiom) -> Relation | None:
        self.name = axiom.name
        self.relation = self.rewriter.rewritten(axiom.relation)
        relation = self._trimmed(self.relation)
        if axiom.negated:
            return relation
        if obstacle := next(filter(self._enters_groups, terms(relation)), None):
            return obstacle
        if axiom.test is Test.ACYCLIC:
            return self._acyclic(relation)
        take_one = self._empty if axiom.test is Test.EMPTY else self._irreflexive
        obstacles = [take_one(branch) for branch in branches(relation) if branch is not NOTHING]
        return next(filter(None, obstacles), None)

    def _enters_groups(self, term: Relation) -> bool:
        """Whether its graph would relate a group's events by program order, which `po` does not."""
        if term is Step.PO_LOC:
            return self.grouping is Grouping.TRANSACTIONS
        along_po = isinstance(term, Here) or (isinstance(term, Along) and term.step is Step.PO)
        return along_po and self.grouping is not Grouping.NONE

    def _trimmed(self, relation: Relation) -> Relation:
        return trimmed(relation, self.sorts, self.sorts, self.sorts)

    def _empty(self, relation: Relation) -> Relation | None:
        sides = {relation.left, relation.right} if isinstance(relation, Intersection) else set()
        overwritten = path(Step.FR, Step.CO)
        # Between the halves of an update, its own thread has no write.
        same = [path(FRE, COE), *[overwritten] * (not self.sorts & RESERVED)]
        if self.coherent and any(sides == {Step.RMW, each} for each in same):
            self.shapes.reserving = True
            return None
        if overwritten in sides and isinstance(updates := (sides - {overwritten}).pop(), At):
            # No update precedes its source, by an axiom that every model has.
            self.shapes.atomic |= not self.sorts & UPDATES & ~updates.events.own
            return None if self.atomic else relation
        return relation

    def _irreflexive(self, relation: Relation) -> Relation | None:
        if isinstance(relation, Closure):
            return self._acyclic(relation)
        if self._is_forwards(relation):
            return None
        if self.grouping is not Grouping.NONE and self._takes_visibility(relation):
            return None
        chain = parts(relation)
        if chain[0] is Step.FR:
            chain = (*chain[1:], chain[0])
        rule, last = path(*chain[:-1]), chain[-1]
        if steps(relation) <= {Step.RF, *ON_WRITE_ORDER} and not irregular_term(relation):
            self.shapes.atomic |= last is ECO and not self.sorts & UPDATES & ~staying(rule)
            return None if self.atomic and not staying(relation) else relation
        if obstacle := irregular_term(rule) or _first_of(rule, ON_WRITE_ORDER):
            return obstacle
        perhaps = set(branches(last)) == {self.rewriter.identity, ECO}
        accesses = self.reads | self.writes
        if last is ECO or perhaps:
            self.shapes.coherent |= keeps_location_order(rule, accesses, accesses)
            if steps(rule) <= _ONE_LOCATION and not staying(rule):
                return None if self.coherent else relation
        if not self.atomic:
            return relation
        if perhaps and isinstance(rule, Closure) and self.grouping is Grouping.NONE:
            self.shapes.local.append(Rule(rule, self.name))
            return self._acyclic(rule)
        # A view would also forbid a rule from an update to itself, which `fr` leaves out.
        if last is Step.FR and not self.sorts & UPDATES:
            self._observe(rule)
            return None
        return relation

    def _observe(self, rule: Relation) -> bool:
        """Whether that demands anything."""
        ends = self._trimmed(path(at(self.writes), rule, at(self.reads)))
        self.shapes.observed += [Rule(ends, self.name)] * (ends is not NOTHING)
        return ends is not NOTHING

    def _takes_visibility(self, relation: Relation) -> bool:
        r"""`rule ; fr` between groups. `fr \ si` will do if no group has the rule to itself."""
        match parts(self.lifting.lifted(relation) or NOTHING):
            case (*before, Step.SI, last) if last in (Step.FR, FR_ELSEWHERE):
                rule = path(*before)
            case _:
                return False
        if self.sorts & UPDATES or irregular_term(rule) or _first_of(rule, ON_WRITE_ORDER):
            return False
        taken = steps(rule) - {Step.SI}
        is_ordered = leaves_group(rule) and (taken == {Step.PO} or taken <= self.shapes.ordered)
        if last is FR_ELSEWHERE and not is_ordered:
            return False
        if self._observe(path(Step.SI, rule, Step.SI)):
            self.shapes.visible.append(Rule(rule, self.name))
        return True

    def _acyclic(self, relation: Relation) -> Relation | None:
        options = _options(relation)
        lifted = None if self.grouping is Grouping.NONE else self.lifting.lifted(union(*options))
        if lifted is not None:
            options = _options(self._trimmed(lifted))
            # Two axioms may each order groups, and yet have a cycle between them.
            self.shapes.ordered = max(self.shapes.ordered, set(options), key=len)
        # In a view, a transaction may read a location and then write it.
        fr = FR_ELSEWHERE if self.grouping is Grouping.TRANSACTIONS else Step.FR
        for outside, inside, starts in ((COE, Step.CO, self.writes), (FRE, Step.FR, self.reads)):
            # By coherence, the pairs within a thread are in program order.
            if self.coherent and keeps_location_order(union(*options), starts, self.writes):
                options = [inside if option is outside else option for option in options]
        forwards = Step.RF not in options
        has_sources = not forwards or (self.coherent and Step.RFE in options) or not self.reads
        is_view = has_sources and Step.CO in options and (fr in options or not self.reads)
        given = {Step.RF, Step.RFE, Step.CO, fr} if is_view else set()
        rule = self._without_eco(union(*(option for option in options if option not in given)))
        if is_view:
            accesses = self.reads | self.writes
            self.shapes.atomic |= not forwards or not self.reads
            self.shapes.coherent |= keeps_location_order(rule, accesses, accesses)
        if not steps(rule).isdisjoint(ON_WRITE_ORDER):
            is_view, rule = False, self._without_eco(union(*options))
        if obstacle := irregular_term(rule) or _looping_on_writes(rule):
            return obstacle
        if staying(rule) or not (self.atomic or is_view or steps(rule).isdisjoint(ON_WRITE_ORDER)):
            return relation
        if self.grouping is not Grouping.NONE and lifted is None:
            # An order of all events keeps groups whole, which this axiom does not ask for.
            is_coherence = is_view and self.coherent and steps(rule) <= _ONE_LOCATION
            is_void = not is_view and (rule is NOTHING or self._is_forwards(rule))
            return None if is_coherence or is_void else relation
        if is_view:
            self.shapes.views.append((Rule(rule, self.name), forwards and bool(self.reads)))
        elif not (rule is NOTHING or self._is_forwards(rule)):
            self.shapes.bare.append(Rule(rule, self.name))
        return None

    def _is_forwards(self, relation: Relation) -> bool:
        within = steps(relation) <= WITHIN_A_THREAD
        return within and not staying(relation) and not irregular_term(relation)

    def _without_eco(self, relation: Relation) -> Relation:
        """With atomic updates, `eco` is `rf | (co | fr) ; rf?`."""
        if relation is ECO and self.atomic:
            perhaps = union(self.rewriter.identity, Step.RF)
            return union(Step.RF, path(union(Step.CO, Step.FR), perhaps))
        match relation:
            case Path(chain):
                return path(*map(self._without_eco, chain))
            case Union(options):
                return union(*map(self._without_eco, options))
        return relation


def _options(relation: Relation) -> list[Relation]:
    """Branches that have the same cycles."""
    return [
        option
        for branch in branches(relation)
        for option in branches(branch.body if isinstance(branch, Closure) else branch)
    ]


def _first_of(relation: Relation, wanted: frozenset[Step]) -> Relation | None:
    return min(steps(relation) & wanted, default=None)


def _looping_on_writes(relation: Relation) -> Relation | None:
    """A closure with `co` or `fr` in it, below the top of an axiom."""
    closures = (term for term in terms(relation) if isinstance(term, Closure))
    return next((term for term in closures if _first_of(term, ON_WRITE_ORDER)), None)

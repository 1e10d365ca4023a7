r"""Rewrites intersections, differences and the like into regular expressions over steps.

Every rule is an equality. One that holds only in coherent executions, where each location alone is
sequentially consistent, is used only if the model's axioms demand that. What no rule fits is left.
"""

from functools import reduce

from mmsat.model.linear.groups import FR_ELSEWHERE, Grouping
from mmsat.model.regular import (
    ON_WRITE_ORDER,
    WITHIN_A_THREAD,
    image,
    leaves_location,
    moving,
    staying,
)
from mmsat.model.relations import (
    NOTHING,
    Along,
    At,
    Closure,
    Difference,
    Domain,
    Fixpoint,
    Here,
    Intersection,
    Inverse,
    Named,
    Path,
    Product,
    Relation,
    Runs,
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
from mmsat.sorts import (
    ACCESSES,
    HALVES,
    INITIAL_WRITE,
    READS,
    SORTS,
    WRITES,
    sorts_where,
)

COE, FRE = Intersection(Step.CO, Step.EXT), Intersection(Step.FR, Step.EXT)
ECO = Closure(union(Step.RF, Step.CO, Step.FR))

_ELSEWHERE = Difference(Step.PO, Step.LOC)
_ONE_SOURCE = path(Inverse(Step.RF), Step.RF)
_OTHER_SIDE = {Step.INT: Step.EXT, Step.EXT: Step.INT}
_IRREGULAR = (Intersection, Difference, Product, Inverse, Domain, Fixpoint)


def irregular_term(relation: Relation) -> Relation | None:
    """The first that is no part of a regular expression, if there is one."""
    for term in terms(relation):
        if isinstance(term, _IRREGULAR):
            return term
    return next((step for step in (Step.LOC, Step.INT, Step.EXT) if step in steps(relation)), None)


class Rewriter:
    """For executions whose events have these `sorts`.

    Attributes:
        names: for what a `let` became, its name.
    """

    def __init__(self, sorts: int, coherent: bool, grouping: Grouping = Grouping.NONE) -> None:
        self.grouping = grouping
        self.sorts = sorts | 1 << INITIAL_WRITE
        self.coherent = coherent
        self.identity = at(self.sorts)
        self.names: dict[Relation, str] = {}
        self._known: dict[Relation, Relation] = {}

    def rewritten(self, term: Relation) -> Relation:
        if term not in self._known:
            self._known[term] = self._rewritten(term)
        return self._known[term]

    def _rewritten(self, term: Relation) -> Relation:
        match term:
            case Named(name, _, body):
                self.names.setdefault(self.rewritten(body), name)
                return self.rewritten(body)
            case At(events):
                return self.only(events.own)
            case Step.SI if self.grouping is Grouping.NONE:
                return self.only(ACCESSES | 1 << INITIAL_WRITE)
            case Step.CTRL:
                return self.then(Step.BRANCH, union(self.identity, Step.PO))
            case Step():
                return self.then(term)
            case Path(chain):
                return self.then(*map(self.rewritten, chain))
            case Union(options):
                return self.either(*map(self.rewritten, options))
            case Closure(body):
                return self._closure(self.rewritten(body))
            case Intersection(left, right):
                return self._both(self.rewritten(left), self.rewritten(right))
            case Difference(left, right):
                return self._minus(self.rewritten(left), self.rewritten(right))
            case Product(left, right):
                sets = self.rewritten(left), self.rewritten(right)
                return NOTHING if NOTHING in sets else Product(*sets)
            case Inverse(body):
                return _inverse(self.rewritten(body))
            case Domain(body):
                return self._domain(self.rewritten(body))
        return term

    def only(self, sorts: int) -> Relation:
        return at(sorts & self.sorts)

    def then(self, *relations: Relation) -> Relation:
        chain = [part for part in parts(path(*relations)) if part is not self.identity]
        for index, part in enumerate(chain):
            # Beside a closure that has `po`, the rest of the way past another location is free.
            beside = chain[max(index - 1, 0) : index + 2]
            if part is _ELSEWHERE and any(map(_closes_program_order, beside)):
                chain[index] = Along(Step.PO, self.sorts, Runs.LOCATION)
        joined = path(*chain) if chain else self.identity
        reached = reduce(lambda sorts, part: image(part, sorts) & self.sorts, chain, self.sorts)
        return joined if reached else NOTHING

    def either(self, *relations: Relation) -> Relation:
        options = branches(union(*relations))
        sets = [option.events.own for option in options if isinstance(option, At)]
        others = [option for option in options if not isinstance(option, At)]
        for whole in (Step.RF, Step.CO, Step.FR):
            sides = [self._on_side(whole, side) for side in _OTHER_SIDE]
            if all(side in others for side in sides) and not (self.coherent and whole != Step.RF):
                others = [whole, *(other for other in others if other not in sides)]
        return union(at(reduce(int.__or__, sets, 0)), *others)

    def _closure(self, body: Relation) -> Relation:
        flat = (part.body if isinstance(part, Closure) else part for part in branches(moving(body)))
        step = self.either(*flat)
        if set(branches(step)) == set(branches(ECO.body)):
            step = ECO.body
        return self.either(at(staying(body)), NOTHING if step is NOTHING else Closure(step))

    def _domain(self, body: Relation) -> Relation:
        """The halves of an update have one mark, so the sort of one tells that of the other."""
        backwards = isinstance(body, Inverse)
        starts, middle, ends = self._with_ends(body.body if isinstance(body, Inverse) else body)
        if body is NOTHING or isinstance(body, At):
            return body
        reads, writes = starts & READS & self.sorts, ends & WRITES & self.sorts
        if middle is not Step.RMW or image(Step.RMW, writes, True) & reads & ~HALVES:
            return Domain(body)
        marks = _marks(reads & HALVES) & _marks(writes & HALVES)
        paired = sorts_where(lambda sort: sort.mark in marks) & HALVES
        return self.only(paired & (WRITES if backwards else READS))

    def _with_ends(self, relation: Relation) -> tuple[int, Relation, int]:
        """As `[starts] ; middle ; [ends]`."""
        chain, starts, ends = list(parts(relation)), self.sorts, self.sorts
        if isinstance(first := chain[0], At) and chain[1:]:
            starts, chain = first.events.own, chain[1:]
        if isinstance(last := chain[-1], At) and chain[1:]:
            ends, chain = last.events.own, chain[:-1]
        return starts, path(*chain), ends

    def _both(self, left: Relation, right: Relation) -> Relation:
        if left is right or NOTHING in (left, right):
            return left if left is right else NOTHING
        return self._within(left, right) or self._within(right, left) or Intersection(left, right)

    def _within(self, relation: Relation, bound: Relation) -> Relation | None:
        match bound:
            case Product(At() as tails, At() as heads):
                return self.then(tails, relation, heads)
            case Union(options):
                return self.either(*(self._both(relation, option) for option in options))
            case Difference(kept, dropped):
                return self._minus(self._both(relation, kept), dropped)
            case At() if isinstance(relation, At):
                return self.then(relation, bound)
            case At() if _is_irreflexive(relation):
                return NOTHING
            case Step.LOC | Step.INT | Step.EXT if not isinstance(relation, Union):
                starts, middle, ends = self._with_ends(relation)
                inner = (
                    self._on_side(middle, bound) if bound in _OTHER_SIDE else self._local(middle)
                )
                return inner and self.then(at(starts), inner, at(ends))
        if self.coherent and relation is Step.PO_LOC:
            # A later read of another thread's write: by coherence, that write is the newer.
            if bound is path(FRE, Step.RFE):
                newer = Along(Step.PO_LOC, self.sorts, Runs.SOURCE)
                return self.then(self.only(READS), newer, self.only(READS), Step.FOREIGN)
            if bound is path(COE, Step.RFE):
                return self.then(self.only(WRITES), Step.PO_LOC, self.only(READS), Step.FOREIGN)
        return None

    def _local(self, relation: Relation) -> Relation | None:
        if relation is Step.PO:
            return Step.PO_LOC
        if isinstance(relation, Union):
            return self._both(relation, Step.LOC)
        if irregular_term(relation):
            return None
        if not leaves_location(relation):
            return self.then(self.only(ACCESSES | 1 << INITIAL_WRITE), relation)
        # Its pairs are worked out before any order of writes is.
        is_static = steps(relation).isdisjoint(ON_WRITE_ORDER)
        if isinstance(relation, Closure) and _closes_program_order(relation) and is_static:
            return Here(relation)
        return None

    def _on_side(self, relation: Relation, side: Relation) -> Relation | None:
        """`relation & int` or `relation & ext`."""
        inside = side is Step.INT
        if isinstance(relation, Union):
            return self._both(relation, side)
        if relation is Step.RF:
            return Step.RFI if inside else Step.RFE
        if relation in (Step.CO, Step.FR):
            if not (inside and self.coherent):
                return Intersection(relation, side)
            start = self.only(WRITES if relation is Step.CO else READS)
            return self.then(start, Step.PO_LOC, self.only(WRITES))
        if _is_forwards(relation):
            return relation if inside else NOTHING
        return None

    def _minus(self, relation: Relation, dropped: Relation) -> Relation:
        if relation is dropped or NOTHING in (relation, dropped):
            return NOTHING if relation is dropped else relation
        if isinstance(dropped, Union):
            return reduce(self._minus, dropped.branches, relation)
        if isinstance(relation, Union):
            return self.either(*(self._minus(option, dropped) for option in relation.branches))
        match dropped:
            case Product(At(starts) as kept, At(ends)):
                elsewhere = self.then(self.only(~starts.own), relation)
                return self.either(elsewhere, self.then(kept, relation, self.only(~ends.own)))
            case Step.INT | Step.EXT:
                return self._both(relation, _OTHER_SIDE[dropped])
            case Step.SI if (rest := self._between_groups(relation)) is not None:
                return rest
            case At(events) if isinstance(relation, At):
                return self.only(relation.events.own & ~events.own)
            case At() if _is_irreflexive(relation):
                return relation
            case At() if dropped is self.identity and relation is path(Inverse(Step.RF), Step.CO):
                return Step.FR
        for side, other in _OTHER_SIDE.items() if relation in (Step.RF, Step.CO, Step.FR) else ():
            if dropped is self._on_side(relation, side):
                return self._both(relation, other)
        return self._along(relation, dropped) or Difference(relation, dropped)

    def _between_groups(self, relation: Relation) -> Relation | None:
        r"""`relation \ si`. A group writes a location at most once."""
        chain = parts(relation)
        moves = [part for part in chain if part is not Step.SI]
        if len(moves) != 1:
            return None
        (move,) = moves
        if move in (Step.CO, Step.RT) or _is_forwards(move):
            return relation
        if self.grouping is Grouping.SIZES and move in (Step.RF, Step.FR):
            return relation
        if move is Step.FR:
            return path(*(FR_ELSEWHERE if part is move else part for part in chain))
        return None

    def _along(self, relation: Relation, dropped: Relation) -> Relation | None:
        starts, middle, ends = self._with_ends(relation)
        first, same, last = self._with_ends(dropped)
        if same is middle:
            elsewhere = self.then(self.only(~first), relation)
            return self.either(elsewhere, self.then(at(first), relation, self.only(~last)))
        line = Along(Step.PO_LOC, self.sorts, Runs.NONE) if middle is Step.PO_LOC else middle
        if not isinstance(line, Along) or line.runs is not Runs.NONE:
            return None
        match parts(dropped):
            case (before, At(events), after) if after is line.step and line is not middle:
                line = Along(line.step, self.sorts & ~events.own, Runs.NONE)
                if before is after:
                    return self.then(at(starts), line, at(ends))
                if set(branches(before)) == {self.identity, after}:
                    return self.then(at(starts & ~events.own), line, at(ends))
        # In a coherent execution, a thread's reads of one source are next to each other.
        if self.coherent and not (starts | ends) & ~READS and dropped is _ONE_SOURCE:
            return self.then(at(starts), Along(line.step, line.through, Runs.SOURCE), at(ends))
        return None


def _inverse(relation: Relation) -> Relation:
    match relation:
        case At():
            return relation
        case Inverse(body):
            return body
        case Product(left, right):
            return Product(right, left)
    return Inverse(relation)


def _marks(sorts: int) -> set[int]:
    return {sort.mark for number, sort in enumerate(SORTS) if sorts >> number & 1}


def _closes_program_order(relation: Relation) -> bool:
    return isinstance(relation, Closure) and Step.PO in branches(relation.body)


def _is_forwards(relation: Relation) -> bool:
    """Whether it leads only to later events of the same thread."""
    regular = not irregular_term(relation) and not staying(relation)
    return regular and steps(relation) <= WITHIN_A_THREAD


def _is_irreflexive(relation: Relation) -> bool:
    return relation in (Step.RF, Step.RFE, Step.RFI, Step.CO, Step.FR) or _is_forwards(relation)

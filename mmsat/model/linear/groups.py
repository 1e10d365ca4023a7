"""Turns a relation on events, where `si` spreads it over whole groups, into one between groups.

An order in which each group takes one place respects `r` just if it respects `si ; r ; si`. So at
the ends of a rule `si` can go, and only the joints inside it have to stay.
"""

from enum import Enum, auto

from mmsat.model.relations import (
    At,
    Closure,
    Difference,
    Path,
    Relation,
    Step,
    Union,
    at,
    branches,
    parts,
    path,
    steps,
    union,
)
from mmsat.sorts import ACCESSES, EVENTS

FR_ELSEWHERE = Difference(Step.FR, Step.SI)

# A group's events are next to each other in program order, and have the same stamps.
_ON_WHOLE_GROUPS = (Step.SI, Step.PO, Step.RT)
_FIRST, _LAST = 0, -1


class Grouping(Enum):
    """What a trace's groups are. Only a transaction may have two accesses to one location."""

    NONE = auto()
    SIZES = auto()
    TRANSACTIONS = auto()


class Lifting:
    """For events of these `sorts`."""

    def __init__(self, sorts: int) -> None:
        self.identity = at(sorts)
        self.accesses = at(sorts & ACCESSES) if sorts & EVENTS & ~ACCESSES else self.identity

    def lifted(self, relation: Relation) -> Relation | None:
        """A rule whose cycles of groups are just the relation's cycles of events, if it has one."""
        if self._spreads(relation, _FIRST) or self._spreads(relation, _LAST):
            return self._bare(relation)
        return None

    def forbids_lost_updates(self, rule: Relation) -> bool:
        """Whether a group's write must directly follow what the group read there.

        An earlier place closes a cycle of `co` and `rf`, and a write between one of `co ; si ; fr`.
        """
        words = self._short_words(rule)
        steps_alone = ({(step,), (step, Step.SI)} & words for step in (Step.RF, Step.CO))
        return all(steps_alone) and (Step.CO, Step.SI, Step.FR) in words

    def _short_words(self, relation: Relation) -> set[tuple[Step, ...]]:
        """Some paths of at most three steps, whose every pair it has."""
        match relation:
            case Step():
                return {(relation,)}
            case Union(options):
                return set().union(*map(self._short_words, options))
            case Path((first, *others)):
                rests = self._short_words(path(*others))
                return {a + b for a in self._short_words(first) for b in rests if len(a + b) <= 3}
        return {()} if relation is self.identity else set()

    def _is_si(self, relation: Relation) -> bool:
        return relation is Step.SI or set(branches(relation)) == {self.identity, Step.SI}

    def _spreads(self, relation: Relation, end: int) -> bool:
        """Whether, with a pair, it has all those that differ from it at this end within a group."""
        match relation:
            case _ if self._is_si(relation):
                return True
            case Union(options):
                return all(self._spreads(option, end) for option in options)
            case Closure(body):
                return self._spreads(body, end)
            case Path(chain):
                outer, *inner = chain if end == _FIRST else chain[::-1]
                rest = path(*(inner if end == _FIRST else inner[::-1]))
                return self._is_si(outer) or all(
                    self._spreads(rest if option is self.identity else option, end)
                    for option in branches(outer)
                )
        return relation in _ON_WHOLE_GROUPS

    def _bare(self, relation: Relation) -> Relation:
        """The same between groups, with no `si` that this makes needless."""
        match relation:
            case _ if Step.SI not in steps(relation):
                return relation
            case _ if self._is_si(relation):
                return self.accesses if relation is Step.SI else self.identity
            case Union(options):
                return self._either([b for option in options for b in branches(self._bare(option))])
            case Closure(body) if (lifted := self.lifted(body)) is not None:
                return Closure(path(lifted, self._joint()))
            case Path(chain):
                for cut in range(1, len(chain)):
                    before, after = path(*chain[:cut]), path(*chain[cut:])
                    if self._spreads(before, _LAST) or self._spreads(after, _FIRST):
                        return self._joined(self._bare(before), self._bare(after))
        return relation

    def _joint(self) -> Relation:
        return Step.SI if self.accesses is self.identity else union(self.identity, Step.SI)

    def _joined(self, before: Relation, after: Relation) -> Relation:
        if self.identity in (before, after):
            return after if before is self.identity else before
        # A group is all accesses or one fence, so this set holds on either side of the joint.
        if self.accesses in (before, after):
            return path(before, after)
        return path(before, self._joint(), after)

    def _either(self, options: list[Relation]) -> Relation:
        """Beside `p`, `p ; si ; fr` may as well stay in its group: that is `p` again."""
        known = set(options)

        def widened(option: Relation) -> Relation:
            match parts(option):
                case (last,) if last is FR_ELSEWHERE and self.identity in known:
                    return Step.FR
                case (*before, Step.SI, last) if last is FR_ELSEWHERE:
                    is_known = known.issuperset(branches(path(*before)))
                    return path(*before, Step.SI, Step.FR) if is_known else option
            return option

        return union(*map(widened, options))


def leaves_group(relation: Relation) -> bool:
    """Whether each of its paths takes a step other than `si`."""
    match relation:
        case Path(chain):
            return any(map(leaves_group, chain))
        case Union(options):
            return all(map(leaves_group, options))
        case Closure(body):
            return leaves_group(body)
    return not isinstance(relation, At) and relation is not Step.SI

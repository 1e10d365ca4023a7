"""Draws out what the branches of a union share, so that its graph has fewer edges."""

from collections import defaultdict

from mmsat.kinds import READ, WRITE
from mmsat.model.regular import either, moving, staying, trimmed
from mmsat.model.relations import (
    NOTHING,
    At,
    Closure,
    Here,
    Path,
    Relation,
    Step,
    Union,
    at,
    parts,
    path,
    union,
)
from mmsat.sorts import ACCESSES

_PLAIN = 1 << READ | 1 << WRITE
_Ending = tuple[Relation, int]  # the last step, and the sorts that it may lead to


class Factoring:
    def __init__(self, sorts: int) -> None:
        self.sorts = sorts
        self.identity = at(sorts)

    def factored(self, relation: Relation) -> Relation:
        match relation:
            case Path(chain):
                return path(*map(self.factored, chain))
            case Closure(body):
                return Closure(self.factored(body))
            case Here(closure):
                return Here(Closure(self.factored(closure.body)))
            case Union(options):
                return self._by_ending(self._by_beginning(options))
        return relation

    def by_opening(self, relation: Relation) -> list[Relation]:
        """As a few branches that each open with program order, if it can be; see `opening`."""
        rests: dict[Relation, list[Relation]] = defaultdict(list)
        pending: list[tuple[Relation, Relation]] = [(self.identity, relation)]
        while pending:
            lead, rest = pending.pop()
            first, *others = parts(rest)
            if first is Step.PO:
                rests[lead].append(self._then(*others))
            elif isinstance(first, Union):
                pending += [(lead, self._then(option, *others)) for option in first.branches]
            elif others and (isinstance(first, At) or first in (Step.RF, Step.RFE)):
                pending.append((path(lead, first), path(*others)))
            else:
                return [self.factored(relation)]
            if len(pending) > 64 or len(parts(lead)) > 3:
                return [self.factored(relation)]
        merged: dict[Relation, list[Relation]] = defaultdict(list)
        for lead, found in rests.items():
            merged[self._narrowest(lead)] += found
        merged.pop(NOTHING, None)
        return [
            self._then(lead, Step.PO, self.factored(union(*each))) for lead, each in merged.items()
        ]

    def _narrowest(self, lead: Relation) -> Relation:
        return trimmed(lead, self.sorts, self.sorts, self.sorts)

    def _by_beginning(self, options: tuple[Relation, ...]) -> list[Relation]:
        """`a* ; b | a* ; c` has one copy of the closure as `a* ; (b | c)`."""
        rests: dict[Relation, list[Relation]] = defaultdict(list)
        for option in options:
            chain = parts(option)
            costly = (at for at, part in enumerate(chain, 1) if isinstance(part, Union | Closure))
            cut = next(costly, len(chain))
            rests[path(*chain[:cut])].append(self._then(*chain[cut:]))
        return [self._then(beginning, union(*each)) for beginning, each in rests.items()]

    def _by_ending(self, options: list[Relation]) -> Relation:
        """`a ; po ; [W] | b ; po ; [W]` has one chain along the thread as `(a | b) ; po ; [W]`."""
        kept: list[Relation] = []
        sets = 0
        befores: dict[_Ending, list[Relation]] = defaultdict(list)
        for option in options:
            *before, last = parts(option)
            ends = self.sorts
            if isinstance(last, At) and before:
                ends, (*before, last) = last.events.own, before
            if isinstance(last, At):
                sets |= last.events.own
            elif _is_its_own_chain(before, last, ends):
                kept.append(self.factored(option))
            else:
                befores[last, ends].append(self._then(*before))
        joined: dict[tuple[Relation, Relation], int] = defaultdict(int)
        for (last, ends), found in _split_endings(befores).items():
            joined[self.factored(union(*found)), last] |= ends
        paths = (
            self._then(*way[:1], self.factored(way[1]), at(ends)) for way, ends in joined.items()
        )
        return union(at(sets), *kept, *paths)

    def _then(self, *relations: Relation) -> Relation:
        chain = [
            part for part in parts(path(self.identity, *relations)) if part is not self.identity
        ]
        return path(*chain) if chain else self.identity


def _is_its_own_chain(before: list[Relation], last: Relation, ends: int) -> bool:
    """Where most events both end and start it, they need no relays; merged, they would."""
    starts = either(map(staying, before)) if before else ACCESSES
    is_simple = len(before) <= 1 and all(moving(part) is NOTHING for part in before)
    return is_simple and last in (Step.PO, Step.PO_LOC) and bool(starts & ends & _PLAIN)


def _split_endings(befores: dict[_Ending, list[Relation]]) -> dict[_Ending, list[Relation]]:
    """`po ; [M]` joins `po ; [R]` and `po ; [W]`, where there are both."""
    for last, ends in sorted(befores, key=lambda ending: -ending[1].bit_count()):
        smaller = [
            other for step, other in befores if step is last and other != ends and not other & ~ends
        ]
        largest = [one for one in smaller if not any(one != o and not one & ~o for o in smaller)]
        if last is Step.PO and either(largest) == ends:
            for other in largest:
                befores[last, other] += befores[last, ends]
            del befores[last, ends]
    return befores

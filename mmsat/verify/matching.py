"""Whether a path of events is in a relation: a regular expression, matched against a word.

The word has a letter for each event: its sort, whether it is in the view's thread, and the basic
relations that lead to it from the event before.
"""

from functools import lru_cache
from typing import NamedTuple

from mmsat.model.relations import Along, At, Closure, Here, Path, Relation, Step, Union, terms
from mmsat.model.syntax import Family
from mmsat.sorts import ACCESSES

# The bits of a letter, above those of its sort. With ENDED, the event before ended before it began.
# With LATER, that is an earlier event of its thread, though perhaps of its group.
OWN, PO, PO_LOC, RF, SUPERSEDED, ENDED, LATER, SI = (64 << bit for bit in range(8))

_BITS: dict[Relation, int] = {
    Step.PO: PO,
    Step.PO_LOC: PO_LOC,
    Step.RF: RF,
    Step.SUPERSEDED: SUPERSEDED,
    Step.RT: ENDED,
}
_SHORT = 16  # letters


class Extra(NamedTuple):
    """The rest of a letter, for the families that need it. A fence's location is None."""

    steps: frozenset[Relation]
    location: int | None


Word = tuple[int, ...]
Extras = tuple[Extra, ...]


@lru_cache(maxsize=256)
def further_terms(family: Family) -> list[Relation]:
    """Those of its rules that take an `Extra` to match."""
    found = terms(*(rule.relation for rule in family.rules))
    basic = {*_BITS, Step.PO_RT, Step.SI}
    return [term for term in found if isinstance(term, Step | Along | Here) and term not in basic]


def follows_a_rule(family: Family, word: Word, extras: Extras) -> bool:
    return (_remembered if len(word) <= _SHORT else _follows_a_rule)(family, word, extras)


def _follows_a_rule(family: Family, word: Word, extras: Extras) -> bool:
    matcher = _Matcher(word, extras)
    return any(matcher.matches(rule.relation) for rule in family.rules)


def is_visible(family: Family, word: Word) -> bool:
    return family.visibility is not None and _Matcher(word, ()).matches(family.visibility.relation)


_remembered = lru_cache(maxsize=4096)(_follows_a_rule)


class _Matcher(NamedTuple):
    word: Word
    extras: Extras

    def matches(self, relation: Relation) -> bool:
        return bool(self.word) and len(self.word) - 1 in self.reach(relation, {0})

    def reach(self, relation: Relation, places: set[int]) -> set[int]:
        """The places in the word that `relation` leads to from any of `places`."""
        word, extras = self
        match relation:
            case _ if not places:
                return places
            case At(events):
                return {at for at in places if events.has(word[at] % OWN, bool(word[at] & OWN))}
            case Union(branches):
                return {at for branch in branches for at in self.reach(branch, places)}
            case Path(parts):
                for part in parts:
                    places = self.reach(part, places)
                return places
            case Closure(body):
                reached: set[int] = set()
                while places := self.reach(body, places) - reached:
                    reached |= places
                return reached
            case Here(closure):
                locations = {extras[at].location for at in places} - {None}
                return {at for each in locations for at in self._within(each, closure, places)}
            case Step.PO_RT:
                begun = self._step(PO | ENDED, places)
                return begun | self._step(LATER, begun)
            case Step.SI:
                return self._step(SI, places) | {
                    at for at in places if ACCESSES >> word[at] % OWN & 1
                }
            case Step.FOREIGN:
                return {at for at in places if relation in extras[at].steps}
            case _ if relation in _BITS:
                return self._step(_BITS[relation], places)
        return {at for at in self._step(0, places) if relation in extras[at].steps}

    def _within(self, location: int | None, relation: Relation, places: set[int]) -> set[int]:
        here = {at for at, extra in enumerate(self.extras) if extra.location == location}
        return self.reach(relation, places & here) & here

    def _step(self, bits: int, places: set[int]) -> set[int]:
        word = self.word
        return {at + 1 for at in places if at + 1 < len(word) and word[at + 1] & bits == bits}

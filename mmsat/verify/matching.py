"""Whether a path of events is in a relation: a regular expression, matched against a word.

The word has a letter for each event: its sort, whether it is in the view's thread, and the basic
relations that lead to it from the event before.
"""

from functools import lru_cache

from mmsat.model.relations import At, Closure, Path, Relation, Step, Union
from mmsat.model.syntax import Family

# The bits of a letter, above those of its sort. With ENDED, the event before ended before it began.
OWN, PO, PO_LOC, RF, SUPERSEDED, ENDED = (64 << bit for bit in range(6))

_LETTERS = {
    Step.PO: PO,
    Step.PO_LOC: PO_LOC,
    Step.RF: RF,
    Step.SUPERSEDED: SUPERSEDED,
    Step.RT: ENDED,
}
_SHORT = 16  # letters

Word = tuple[int, ...]


def follows_a_rule(family: Family, word: Word) -> bool:
    return (_remembered if len(word) <= _SHORT else _follows_a_rule)(family, word)


def _follows_a_rule(family: Family, word: Word) -> bool:
    return any(len(word) - 1 in _reach(rule.relation, word, {0}) for rule in family.rules)


_remembered = lru_cache(maxsize=4096)(_follows_a_rule)


def _reach(relation: Relation, word: Word, places: set[int]) -> set[int]:
    """The places in the word that `relation` leads to from any of `places`."""
    match relation:
        case At(events):
            return {at for at in places if events.has(word[at] % OWN, bool(word[at] & OWN))}
        case Union(branches):
            return {at for branch in branches for at in _reach(branch, word, places)}
        case Path(parts):
            for part in parts:
                places = _reach(part, word, places)
            return places
        case Closure(body):
            reached: set[int] = set()
            while places := _reach(body, word, places) - reached:
                reached |= places
            return reached
        case Step.PO_RT:
            begun = _step(PO | ENDED, word, places)
            return begun | _step(PO, word, begun)
        case Step():
            return _step(_LETTERS[relation], word, places)
    raise AssertionError(relation)


def _step(bits: int, word: Word, places: set[int]) -> set[int]:
    return {at + 1 for at in places if at + 1 < len(word) and word[at + 1] & bits == bits}

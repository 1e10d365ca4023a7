"""EDN values, each with its place in the text.

`edn_format` reads the tokens. Its parser is not used: it gives no positions, builds its tables on
every call, and refuses the tags that Jepsen puts on records and exceptions.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from edn_format import edn_lex
from ply import lex

from mmsat.formats.limits import MAX_NESTING, too_many
from mmsat.formats.source import CUT_OFF, quote

_CLOSERS = {"VECTOR_START": "]", "LIST_START": ")", "MAP_START": "}", "SET_START": "}"}
_ENDS = frozenset(["VECTOR_END", "LIST_END", "MAP_OR_SET_END"])
_SEQUENCES = frozenset(["VECTOR_START", "LIST_START"])
_TAGS = frozenset(["TAG", "MAP_NAMESPACE_TAG"])
_DISCARDS = frozenset(["DISCARD_TAG", "CARET"])


class FormError(Exception):
    """Malformed EDN, at an offset into the text."""

    def __init__(self, reason: str, offset: int) -> None:
        super().__init__(reason, offset)
        self.reason = reason
        self.offset = offset


@dataclass(slots=True)
class Collection:
    """A map or a set, with its keys and values in a row; or any collection that is still open."""

    opener: str
    offset: int = field(repr=False)
    items: list[Any] = field(default_factory=list)
    discards: int = field(default=0, repr=False)


def forms(text: str, unwrap: bool = False) -> Iterator[tuple[int, Any]]:
    """The outermost values, or with `unwrap` the items of those that are sequences.

    A vector or list is a `list`. Tags are dropped.
    """
    top = Collection("", 0)
    open_ones = [top]
    value: Any
    for token in _tokens(text):
        kind, offset = token.type, token.lexpos
        if kind in _CLOSERS:
            open_ones.append(Collection(kind, offset))
            if len(open_ones) > MAX_NESTING + 1:
                raise FormError(too_many("levels of nesting", MAX_NESTING, None).reason, offset)
            continue
        elif kind in _ENDS:
            closed = open_ones.pop()
            if token.value != _CLOSERS.get(closed.opener):
                expected = quote(_CLOSERS[closed.opener]) if closed.opener else "a value"
                raise FormError(f"found {quote(token.value)}, expected {expected}", offset)
            value = closed.items if closed.opener in _SEQUENCES else closed
            offset = closed.offset
        elif kind in _TAGS or kind in _DISCARDS:
            open_ones[-1].discards += kind in _DISCARDS
            continue
        else:
            value = None if kind == "SYMBOL" and str(token.value).lower() == "nil" else token.value
        parent = open_ones[-1]
        if parent.discards:
            parent.discards -= 1
        elif parent is top:
            if not (unwrap and isinstance(value, list)):
                yield offset, value
        elif unwrap and len(open_ones) == 2 and parent.opener in _SEQUENCES and not top.discards:
            yield offset, value
        else:
            parent.items.append(value)
    if len(open_ones) > 1:
        closer = quote(_CLOSERS[open_ones[-1].opener])
        reason = f"found the end, expected {closer}: {CUT_OFF}"
        raise FormError(reason, len(text.rstrip()))


def _tokens(text: str) -> Iterator[Any]:
    lexer = _lexer().clone()
    lexer.input(text)
    try:
        yield from iter(lexer.token, None)
    except (ValueError, ArithmeticError):
        offset = min(lexer.lexpos, len(text.rstrip()))
        found = text[offset:].partition("\n")[0]
        reason = f"found {quote(found)}, expected EDN"
        if found.startswith('"') or offset + len(found) >= len(text.rstrip()):
            reason += f": {CUT_OFF}"
        raise FormError(reason, offset) from None


@cache
def _lexer() -> Any:
    return lex.lex(module=edn_lex, reflags=0)

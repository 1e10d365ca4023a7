"""What a token of EDN or JSON stands for, by the libraries' word.

A scalar is an integer of 64 bits, `None` for nil, or else the one spelling that all equal values
get. Each function raises `ValueError` for a token that is no scalar.
"""

import json
import re
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from threading import Lock
from typing import Any

Scalar = int | bytes | None

_REMEMBERED = 1024
_PLAIN_FLOAT = re.compile(rb"-?[0-9]+\.[0-9]+")
_LEXING = Lock()  # a lexer of one's own would cost more than the token


@lru_cache(_REMEMBERED)
def of_json(token: bytes) -> Scalar:
    value = json.loads(token, strict=False)
    # JSON has one type of number.
    return _scalar(int(value) if isinstance(value, float) and value.is_integer() else value)


@lru_cache(_REMEMBERED)
def of_edn(token: bytes) -> Scalar:
    if _PLAIN_FLOAT.fullmatch(token):
        return str(float(token)).encode()
    try:
        with _LEXING:
            lexer = _lexer()
            lexer.input(token.decode())
            *tags, last = iter(lexer.token, None)
        is_letter = last.type in ("CHAR", "WHITESPACE")
        scalar = f"\\{last.value}".encode() if is_letter else _scalar(last.value)
    except ArithmeticError as error:
        raise ValueError from error
    if any(tag.type != "TAG" for tag in tags) or last.type == "TAG":
        raise ValueError
    if not tags:
        return scalar
    spelling = scalar if isinstance(scalar, bytes) else str(scalar).encode()
    return "".join(f"#{tag.value} " for tag in tags).encode() + spelling


def _scalar(value: Any) -> Scalar:
    if isinstance(value, Fraction) and value.denominator == 1:
        value = value.numerator
    if value is None or (type(value) is int and -(2**63) <= value < 2**63):
        return value
    if isinstance(value, str):
        # Java spells a character beyond U+FFFF as two escapes.
        value = value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")
    return (f"{value.normalize()}M" if isinstance(value, Decimal) else str(value)).encode()


@cache
def _lexer() -> Any:
    """`edn_format.loads` would build its tables on every call."""
    from edn_format import edn_lex
    from ply import lex

    return lex.lex(module=edn_lex, reflags=0)

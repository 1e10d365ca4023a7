"""x86's moves, locked instructions and `mfence`: in AT&T's syntax for X86_64, Intel's for X86."""

from collections.abc import Callable
from functools import partial
from operator import and_, or_, xor
from typing import NamedTuple

from mmsat.kinds import Mark
from mmsat.litmus import terms
from mmsat.litmus.architectures.assembly import (
    Assembly,
    branch_on_flags,
    fence,
    jump,
    nothing,
    set_flags,
)
from mmsat.litmus.architectures.language import Register
from mmsat.litmus.executor import ZERO, StuckError, Thread, Word, compute, narrowed
from mmsat.litmus.scanner import NAME, NUMBER, number
from mmsat.litmus.terms import Function


class _Name(NamedTuple):
    """A register, as wide as an operand names it."""

    number: int
    size: int


class _Memory(NamedTuple):
    """`base` is a register that holds an address, or a location."""

    base: _Name | str
    offset: int = 0


_Operand = _Name | _Memory | Word

_LEGACY = ("ax", "bx", "cx", "dx", "si", "di", "bp", "sp")
_QUADS = [*(f"r{name}" for name in _LEGACY), *(f"r{n}" for n in range(8, 16))]
_LONGS = [*(f"e{name}" for name in _LEGACY), *(f"r{n}d" for n in range(8, 16))]
_NAMES = {
    name: _Name(n, size)
    for names, size in ((_QUADS, 8), (_LONGS, 4))
    for n, name in enumerate(names)
}


def _name(text: str) -> _Name:
    return _NAMES[text.lower().lstrip("%")]


def _immediate(text: str) -> Word:
    return Word(number(text.lstrip("$")))


def _in_parentheses(text: str) -> _Memory:
    offset, _, base = text[:-1].partition("(")
    return _Memory(_name(base) if base[0] == "%" else base, number(offset or "0"))


def _in_brackets(text: str) -> _Memory:
    return _Memory(_NAMES.get(text[1:-1].lower(), text[1:-1]))


ATT = Assembly(
    "tso",
    {name: Register(n, _QUADS[n]) for name, (n, _) in _NAMES.items()},
    {
        "r": (r"%\w+", _name),
        "k": (rf"\${NUMBER}", _immediate),
        "m": (rf"(?:{NUMBER})?\(%?{NAME}\)", _in_parentheses),
    },
)
INTEL = Assembly(
    "tso",
    {name: Register(n, name.upper()) for n, name in enumerate(_LONGS[: len(_LEGACY)])},
    {
        "r": (r"e\w\w", _name),
        "k": (rf"\$?{NUMBER}", _immediate),
        "m": (rf"\[{NAME}\]", _in_brackets),
    },
)


def _address(thread: Thread, memory: _Memory) -> Word:
    base = memory.base
    start = Word(thread.memory.address(base)) if isinstance(base, str) else thread.get(base.number)
    return compute(terms.add, start, Word(memory.offset))


def _get(thread: Thread, operand: _Operand, size: int) -> Word:
    if isinstance(operand, _Memory):
        return thread.load(_address(thread, operand), size)
    return thread.get(operand.number) if isinstance(operand, _Name) else operand


def _set(thread: Thread, operand: _Name | _Memory, size: int, word: Word) -> None:
    if isinstance(operand, _Memory):
        thread.store(_address(thread, operand), size, word)
    else:
        thread.set(operand.number, narrowed(word, 8 * size, False))


def _move(thread: Thread, size: int, into: _Name | _Memory, source: _Operand) -> None:
    _set(thread, into, size, _get(thread, source, size))


def _modify(
    thread: Thread, size: int, into: _Name | _Memory, word: Word, function: Function, lock: bool
) -> Word:
    """Returns the old value."""
    if lock and isinstance(into, _Memory):
        return thread.update(_address(thread, into), size, function, word, Mark.NONE)
    old = _get(thread, into, size)
    _set(thread, into, size, compute(function, old, word))
    return old


def _compute(
    thread: Thread,
    size: int,
    into: _Name | _Memory,
    source: _Operand = Word(1),  # noqa: B008
    *,
    function: Function,
    lock: bool,
) -> None:
    word = _get(thread, source, size)
    old = _modify(thread, size, into, word, function, lock)
    set_flags(thread, compute(function, old, word), ZERO, 8 * size)


def _exchange(thread: Thread, size: int, left: _Name | _Memory, right: _Name | _Memory) -> None:
    memory, register = (right, left) if isinstance(right, _Memory) else (left, right)
    word = _get(thread, register, size)
    _set(thread, register, size, _modify(thread, size, memory, word, terms.second, True))


def _exchange_and_add(thread: Thread, size: int, into: _Memory, source: _Name, lock: bool) -> None:
    word = _get(thread, source, size)
    old = _modify(thread, size, into, word, terms.add, lock)
    _set(thread, source, size, old)
    set_flags(thread, compute(terms.add, old, word), ZERO, 8 * size)


def _compare_and_exchange(thread: Thread, size: int, into: _Memory, source: _Name) -> None:
    """A failure writes the old value back, so it orders as much as a success."""
    expected, new = thread.get(0), _get(thread, source, size)
    swapped, old = thread.compare_exchange(
        _address(thread, into), size, expected, new, (Mark.NONE, Mark.NONE), writes_back=True
    )
    set_flags(thread, expected, old, 8 * size)
    if not swapped:
        _set(thread, _Name(0, size), size, old)


def _compare(thread: Thread, size: int, left: _Operand, right: _Operand) -> None:
    set_flags(thread, _get(thread, left, size), _get(thread, right, size), 8 * size)


def _sized(meaning: Callable[..., None], size: int, thread: Thread, *operands: _Operand) -> None:
    """Takes AT&T's order. Without a suffix, the size is that of the registers."""
    sizes = {size, *[each.size for each in operands if isinstance(each, _Name)]} - {0}
    if len(sizes) != 1:
        raise StuckError("whose operands do not have one size")
    meaning(thread, sizes.pop(), *reversed(operands))


def _define(mnemonic: str, forms: str, meaning: Callable[..., None], **fixed: object) -> None:
    """`forms` are in Intel's order, with the destination first."""
    meaning = partial(meaning, **fixed)
    INTEL.define(mnemonic, forms, lambda thread, *operands: meaning(thread, 4, *operands))
    for suffix, size in ("", 0), ("l", 4), ("q", 8):
        ATT.define(mnemonic + suffix, forms[::-1], partial(_sized, meaning, size))


_BINARY = "r,r|r,k|r,m|m,r|m,k"
_ARITHMETIC: dict[str, tuple[str, Function]] = {
    **{"add": (_BINARY, terms.add), "sub": (_BINARY, terms.subtract)},
    **{"and": (_BINARY, and_), "or": (_BINARY, or_), "xor": (_BINARY, xor)},
    **{"inc": ("r|m", terms.add), "dec": ("r|m", terms.subtract)},
}


def _define_all() -> None:
    _define("mov", _BINARY, _move)
    _define("cmp", _BINARY, _compare)
    _define("lock cmpxchg", "m,r", _compare_and_exchange)
    for prefix in ("", "lock "):
        _define(f"{prefix}xchg", "r,r|r,m|m,r", _exchange)
        _define(f"{prefix}xadd", "m,r", _exchange_and_add, lock=bool(prefix))
        for name, (forms, function) in _ARITHMETIC.items():
            _define(prefix + name, forms, _compute, function=function, lock=bool(prefix))
    for syntax in (ATT, INTEL):
        syntax.define("nop", "", nothing)
        syntax.define("mfence", "", fence, mark=Mark.NONE)
        syntax.define("jmp", "L", jump)
        for names, relation in (("je", "jz"), terms.equal), (("jne", "jnz"), terms.unequal):
            for name in names:
                syntax.define(name, "L", branch_on_flags, relation=relation)


_define_all()

"""POWER's integer accesses, reservations and barriers, with one field of the condition register."""

from operator import and_, or_, xor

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
from mmsat.litmus.executor import ZERO, Thread, Word, compute, narrowed
from mmsat.litmus.scanner import NUMBER, number
from mmsat.litmus.terms import Function

_NUMBERS = {f"r{n}": n for n in range(32)}
_UNORDERED = Word(0)  # in the flags after a failed store-conditional: no bit is set

_Operand = int | Word
"""A register, or an immediate."""


def _register(name: str) -> int:
    return _NUMBERS[name.lower()]


POWER = Assembly(
    "power",
    {name: Register(n, name) for name, n in _NUMBERS.items()},
    {
        "r": (r"r\d+", _register),
        "b": (r"r\d+|0", lambda name: (name != "0" and _register(name)) or ZERO),  # r0 means 0 here
        "k": (NUMBER, lambda text: Word(number(text))),
    },
)


def _get(thread: Thread, operand: _Operand) -> Word:
    return operand if isinstance(operand, Word) else thread.get(operand)


def _move(thread: Thread, into: int, source: _Operand) -> None:
    thread.set(into, _get(thread, source))


def _compute(
    thread: Thread, into: int, left: _Operand, right: _Operand, function: Function, record: bool
) -> None:
    thread.set(into, compute(function, _get(thread, left), _get(thread, right)))
    if record:
        set_flags(thread, thread.get(into), ZERO)


def _compare(thread: Thread, left: int, right: _Operand, bits: int, sign: bool) -> None:
    set_flags(thread, thread.get(left), _get(thread, right), bits, sign)


def _address(thread: Thread, left: _Operand, right: _Operand) -> Word:
    return compute(terms.add, _get(thread, left), _get(thread, right))


def _load(thread: Thread, into: int, *address: _Operand, size: int, reserve: bool = False) -> None:
    word = thread.load(_address(thread, *address), size, Mark.NONE, reserve)
    thread.set(into, narrowed(word, 8 * size, False))


def _store(thread: Thread, source: int, *address: _Operand, size: int) -> None:
    thread.store(_address(thread, *address), size, thread.get(source))


def _store_conditional(thread: Thread, source: int, *address: _Operand, size: int) -> None:
    """Nothing depends on the store through the flags."""
    place = _address(thread, *address)
    succeeded = thread.store_conditional(place, size, thread.get(source), Mark.NONE)
    set_flags(thread, ZERO, ZERO)
    if not succeeded:
        thread.set("left", _UNORDERED)


def _branch(thread: Thread, relation: Function, negated: bool) -> Word:
    """It tests one bit of three."""
    holds = ZERO if thread.get("left") is _UNORDERED else branch_on_flags(thread, relation)
    return compute(xor, holds, Word(int(negated)))


_ARITHMETIC: dict[str, Function] = {
    **{"add": terms.add, "sub": terms.subtract, "and": and_, "or": or_, "xor": xor},
    **{"subf": lambda left, right: terms.subtract(right, left), "mulld": terms.multiply},
    "mullw": lambda left, right: terms.signed(left, 32) * terms.signed(right, 32),
}
_IMMEDIATE: dict[str, Function] = {"ori": or_, "xori": xor, "andi.": and_, "mulli": terms.multiply}
_BITS = {terms.equal: ("beq", "bne"), terms.less: ("blt", "bge"), terms.greater: ("bgt", "ble")}
_BARRIERS = {
    **{"sync": Mark.NONE, "hwsync": Mark.NONE, "lwsync": Mark.TSO},
    **{"eieio": Mark.W_W, "isync": Mark.INSTRUCTION},
}


def _define_computing() -> None:
    define = POWER.define
    define("nop", "", nothing)
    define("li", "r,k", _move)
    define("mr", "r,r", _move)
    define("addi", "r,b,k", _compute, function=terms.add, record=False)
    for name, function in _ARITHMETIC.items():
        define(name, "r,r,r", _compute, function=function, record=False)
        define(f"{name}.", "r,r,r", _compute, function=function, record=True)
    for name, function in _IMMEDIATE.items():
        define(name, "r,r,k", _compute, function=function, record=name.endswith("."))
    for name, bits, sign in ("cmpw", 32, True), ("cmpd", 64, True), ("cmplw", 32, False):
        define(name, "r,r", _compare, bits=bits, sign=sign)
        define(f"{name}i", "r,k", _compare, bits=bits, sign=sign)
    define("b", "L", jump)
    for relation, (if_set, if_clear) in _BITS.items():
        define(if_set, "L", _branch, relation=relation, negated=False)
        define(if_clear, "L", _branch, relation=relation, negated=True)
    for name, mark in _BARRIERS.items():
        define(name, "", fence, mark=mark)


def _define_accesses(letter: str, size: int) -> None:
    load = "ld" if size == 8 else f"l{letter}z"
    for name, meaning in (load, _load), (f"st{letter}", _store):
        POWER.define(name, "r,k(b)|r,k,b", meaning, size=size)
        POWER.define(f"{name}x", "r,b,r", meaning, size=size)
    POWER.define(f"l{letter}arx", "r,b,r", _load, size=size, reserve=True)
    POWER.define(f"st{letter}cx.", "r,b,r", _store_conditional, size=size)


_define_computing()
for _place, _letter in enumerate("bhwd"):
    _define_accesses(_letter, 1 << _place)

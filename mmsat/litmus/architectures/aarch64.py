"""A64's integer accesses, exclusives, atomics and barriers, on ordinary memory."""

from collections.abc import Callable
from operator import and_, or_, xor
from typing import NamedTuple

from mmsat.kinds import Mark
from mmsat.litmus import terms
from mmsat.litmus.architectures import arm_rules
from mmsat.litmus.architectures.assembly import Assembly, branch_on_flags, jump, nothing, set_flags
from mmsat.litmus.architectures.language import Register
from mmsat.litmus.executor import ZERO, StuckError, Thread, Word, compute, narrowed
from mmsat.litmus.scanner import NUMBER, number
from mmsat.litmus.terms import Function

_ZR = 31
_UNRETURNED = "an atomic has discarded its value"  # a key among the registers


class _Name(NamedTuple):
    """A register as an operand names it: as `W` or as `X`."""

    number: int
    bits: int


_Source = Callable[[Thread], Word]

_NAMES = {
    f"{letter}{'zr' if n == _ZR else n}": _Name(n, bits)
    for letter, bits in (("w", 32), ("x", 64))
    for n in range(32)
}


def _get(thread: Thread, name: _Name) -> Word:
    """The upper half of a `W` is left to whoever it would affect."""
    return thread.get(name.number)


def _set(thread: Thread, name: _Name, word: Word) -> None:
    if name.number != _ZR:
        thread.set(name.number, narrowed(word, name.bits, False))


def _source(text: str) -> _Source:
    """An immediate, or a register with any extension or shift: `#1`, `X2`, `W2,SXTW #2`."""
    first, _, rest = text.lower().partition(",")
    how, _, amount = rest.replace(" ", "#").partition("#")
    bits, sign = {"": (64, True), "lsl": (64, True), "sxtw": (32, True), "uxtw": (32, False)}[how]
    places = Word(number(amount or "0"))
    if first not in _NAMES:
        constant = compute(terms.shift_left, Word(number(first.lstrip("#"))), places)
        return lambda thread: constant
    name = _NAMES[first]
    return lambda thread: compute(
        terms.shift_left, narrowed(_get(thread, name), bits, sign), places
    )


def _address(text: str) -> _Source:
    first, _, rest = text[1:-1].partition(",")
    base, offset = _NAMES[first.lower()], _source(rest or "0")
    return lambda thread: compute(terms.add, _get(thread, base), offset(thread))


_SOURCE = rf"(?:#?{NUMBER}|[wx]\w+)(?:,(?:lsl|[su]xtw)(?:[# ]\d\d?)?)?"
_BARRIERS = {
    f"{domain}{kind}" or "sy": mark
    for domain in ("", "ish", "osh")
    for kind, mark in (("", Mark.NONE), ("ld", Mark.R_RW), ("st", Mark.W_W))
}

_FULL_OR_LOADS = {option: mark for option, mark in _BARRIERS.items() if mark is not Mark.W_W}


AARCH64 = Assembly(
    "armv8",
    {f"{letter}{n}": Register(n, f"X{n}") for letter in "wx" for n in range(_ZR)},
    {
        "r": (r"\w+", lambda name: _NAMES[name.lower()]),
        "s": (_SOURCE, _source),
        "a": (rf"\[x\d+(?:,{_SOURCE})?\]", _address),
        "b": (r"\w+", lambda option: _BARRIERS[option.lower()]),
        "d": (r"\w+", lambda option: _FULL_OR_LOADS[option.lower()]),
    },
    arm_rules.audit,
)


def _set_loaded(thread: Thread, into: _Name, word: Word, bits: int) -> None:
    word = Word(word.value, word.reads | arm_rules.feeding_updates(thread.actions))
    _set(thread, into, narrowed(word, bits, False))


def _move(thread: Thread, into: _Name, source: _Source) -> None:
    _set(thread, into, source(thread))


def _extend(thread: Thread, into: _Name, source: _Name) -> None:
    _set(thread, into, narrowed(_get(thread, source), 32))


def _compute(thread: Thread, into: _Name, left: _Name, right: _Source, function: Function) -> None:
    _set(thread, into, compute(function, _get(thread, left), right(thread)))


def _shift(thread: Thread, into: _Name, left: _Name, right: _Source, function: Function) -> None:
    value = narrowed(_get(thread, left), left.bits, function is terms.shift_signed)
    _set(thread, into, compute(function, value, compute(and_, right(thread), Word(left.bits - 1))))


def _compare(thread: Thread, left: _Name, right: _Source) -> None:
    set_flags(thread, _get(thread, left), right(thread), left.bits)


def _subtract_comparing(thread: Thread, into: _Name, left: _Name, right: _Source) -> None:
    _compare(thread, left, right)
    _compute(thread, into, left, right, terms.subtract)


def _test(thread: Thread, name: _Name, relation: Function) -> Word:
    return compute(relation, narrowed(_get(thread, name), name.bits), ZERO)


def _barrier(thread: Thread, mark: Mark) -> None:
    if mark is Mark.R_RW and _UNRETURNED in thread.registers:
        raise StuckError("after an atomic that returns no value, which is not modelled")
    thread.fence(mark)


def _load(
    thread: Thread, into: _Name, address: _Source, size: int, mark: Mark, reserve: bool = False
) -> None:
    size = size or into.bits // 8
    _set_loaded(thread, into, thread.load(address(thread), size, mark, reserve), 8 * size)


def _load_signed(thread: Thread, into: _Name, address: _Source, size: int) -> None:
    _set_loaded(thread, into, thread.load(address(thread), size), 64)


def _store(thread: Thread, source: _Name, address: _Source, size: int, mark: Mark) -> None:
    thread.store(address(thread), size or source.bits // 8, _get(thread, source), mark)


def _store_exclusive(
    thread: Thread, status: _Name, source: _Name, address: _Source, size: int, mark: Mark
) -> None:
    """Nothing depends on the store through its status."""
    size = size or source.bits // 8
    succeeded = thread.store_conditional(address(thread), size, _get(thread, source), mark)
    _set(thread, status, Word(0 if succeeded else 1))


def _update(
    thread: Thread,
    source: _Name,
    into: _Name,
    address: _Source,
    function: Function,
    size: int,
    mark: Mark,
) -> None:
    size = size or source.bits // 8
    old = thread.update(
        address(thread), size, function, _get(thread, source), _heeded(thread, into, mark)
    )
    _set_loaded(thread, into, old, 8 * size)


def _update_blindly(
    thread: Thread, source: _Name, address: _Source, function: Function, size: int, mark: Mark
) -> None:
    _update(thread, source, _NAMES["xzr"], address, function, size, mark)


def _compare_and_swap(
    thread: Thread, expected: _Name, new: _Name, address: _Source, size: int, mark: Mark
) -> None:
    size, mark = size or new.bits // 8, _heeded(thread, expected, mark)
    marks = mark, Mark.ACQUIRE if mark in (Mark.ACQUIRE, Mark.ACQ_REL) else Mark.NONE
    wanted = _get(thread, expected)
    _, old = thread.compare_exchange(address(thread), size, wanted, _get(thread, new), marks)
    if not all(arm_rules.is_reread(thread.actions, read) for read in wanted.reads):
        raise StuckError("with a pick dependency on a read, which is not modelled")
    _set_loaded(thread, expected, old, 8 * size)


def _heeded(thread: Thread, into: _Name, mark: Mark) -> Mark:
    """An atomic that reads into the zero register does not acquire, nor does `DMB LD` order it."""
    if into.number != _ZR:
        return mark
    thread.set(_UNRETURNED, ZERO)
    return Mark.RELEASE if mark in (Mark.RELEASE, Mark.ACQ_REL) else Mark.NONE


_ARITHMETIC: dict[str, Function] = {
    **{"add": terms.add, "sub": terms.subtract, "mul": terms.multiply},
    **{"and": and_, "orr": or_, "eor": xor, "bic": terms.clear},
}
_SHIFTS = {"lsl": terms.shift_left, "lsr": terms.shift_right, "asr": terms.shift_signed}
_CONDITIONS = {
    **{"eq": terms.equal, "ne": terms.unequal, "lt": terms.less, "ge": terms.at_least},
    **{"gt": terms.greater, "le": terms.at_most, "hi": terms.above, "ls": terms.not_above},
    **{"lo": terms.below, "cc": terms.below, "hs": terms.not_below, "cs": terms.not_below},
}
_ATOMICS: dict[str, Function] = {
    **{"add": terms.add, "eor": xor, "set": or_, "clr": terms.clear, "smin": min, "smax": max},
    **{"umin": terms.unsigned_min, "umax": terms.unsigned_max},
}
_ORDERINGS = {"": Mark.NONE, "a": Mark.ACQUIRE, "l": Mark.RELEASE, "al": Mark.ACQ_REL}


def _define_computing() -> None:
    define = AARCH64.define
    define("nop", "", nothing)
    define("mov", "r,s", _move)
    define("movz", "r,s", _move)
    define("sxtw", "r,r", _extend)
    for name, function in _ARITHMETIC.items():
        define(name, "r,r,s", _compute, function=function)
    for name, function in _SHIFTS.items():
        define(name, "r,r,s", _shift, function=function)
    define("cmp", "r,s", _compare)
    define("subs", "r,r,s", _subtract_comparing)
    define("b", "L", jump)
    define("cbz", "r,L", _test, relation=terms.equal)
    define("cbnz", "r,L", _test, relation=terms.unequal)
    for name, relation in _CONDITIONS.items():
        define(f"b.{name}", "L", branch_on_flags, relation=relation)
    define("dmb", "b", _barrier)
    define("dsb", "d", _barrier)  # `DSB ST` is stronger than `DMB ST`
    define("isb", "", _barrier, mark=Mark.INSTRUCTION)


def _define_accesses(letter: str, size: int) -> None:
    """A size of 0 is that of the register."""

    def define(mnemonic: str, form: str, meaning: Callable[..., None], **fixed: object) -> None:
        AARCH64.define(mnemonic + letter, form, meaning, size=size, **fixed)

    define("ldr", "r,a", _load, mark=Mark.NONE)
    define("ldur", "r,a", _load, mark=Mark.NONE)
    define("ldar", "r,a", _load, mark=Mark.ACQUIRE)
    define("ldapr", "r,a", _load, mark=Mark.ACQUIRE_PC)
    define("ldxr", "r,a", _load, mark=Mark.NONE, reserve=True)
    define("ldaxr", "r,a", _load, mark=Mark.ACQUIRE, reserve=True)
    define("str", "r,a", _store, mark=Mark.NONE)
    define("stur", "r,a", _store, mark=Mark.NONE)
    define("stlr", "r,a", _store, mark=Mark.RELEASE)
    define("stxr", "r,r,a", _store_exclusive, mark=Mark.NONE)
    define("stlxr", "r,r,a", _store_exclusive, mark=Mark.RELEASE)
    AARCH64.define(f"ldrs{letter or 'w'}", "r,a", _load_signed, size=size or 4)
    for ordering, mark in _ORDERINGS.items():
        define(f"cas{ordering}", "r,r,a", _compare_and_swap, mark=mark)
        define(f"swp{ordering}", "r,r,a", _update, function=terms.second, mark=mark)
        for name, function in _ATOMICS.items():
            define(f"ld{name}{ordering}", "r,r,a", _update, function=function, mark=mark)
            if "a" not in ordering:
                define(f"st{name}{ordering}", "r,a", _update_blindly, function=function, mark=mark)


_define_computing()
_define_accesses("", 0)
_define_accesses("b", 1)
_define_accesses("h", 2)

"""What a faulty runtime might run in place of each family of opcodes.

Threads meet inside the first broken operation, so that the fault shows on a busy machine too.
"""

from typing import NamedTuple

from mmsat.workloads.recorder.opcodes import OPERATORS, Opcode


class Fault(NamedTuple):
    """A broken family, and a workload and accesses that are sure to expose it."""

    description: str
    workload: str
    accesses: str | None = None


_TORN = "made of a load and a store"

FAULTS = {
    "load": Fault("that loses its top bit", "random", "atomic"),
    "store": Fault("without its barrier", "store-buffering", "atomic"),
    "fence": Fault("that is dropped", "store-buffering", "fence-after-stores"),
    "add": Fault(_TORN, "add-sub"),
    "sub": Fault(_TORN, "add-sub"),
    "and": Fault(_TORN, "and-or"),
    "or": Fault(_TORN, "and-or"),
    "xor": Fault(_TORN, "xor"),
    "xchg": Fault(_TORN, "xchg"),
    "cmpxchg": Fault(_TORN, "lock"),
    "wait": Fault("that returns though nobody woke it", "lock"),
    "notify": Fault("that wakes nobody", "lock"),
}

# With no barrier between them, a store may sink below the next load. Hardware does that only on
# idle cores, so here the store is held back by hand.
HELD_STORE = "(global $held_at (mut i32) (i32.const 0)) (global $held (mut i64) (i64.const 0))"
_HOLD = "(global.set $held_at (local.get $at)) (global.set $held (local.get $a))"

_OLD, _A, _B = "(local.get $result)", "(local.get $a)", "(local.get $b)"


def code_of(opcode: Opcode, broken: str | None) -> str:
    """What runs for `opcode` when the family `broken` is."""
    family = opcode.family
    if broken in ("fence", "store"):
        return _without_barriers(opcode)
    if family != broken:
        return opcode.code()
    if family == "load":
        return f"(i64.and {opcode.code()} (i64.const {2 ** (opcode.size.width - 1) - 1}))"
    if family in (*OPERATORS, "cmpxchg"):
        return _torn(opcode)
    return "(i64.const 0)"  # from a wait, `ok`; from a notify, nobody


def _torn(opcode: Opcode) -> str:
    store = Opcode("plain_store", opcode.size)
    if opcode.family == "cmpxchg":
        write = f"(if (i64.eq {_OLD} {_A}) (then {store.code(_B)}))"
    else:
        write = store.code(_A if opcode.family == "xchg" else f"(i64.{opcode.family} {_OLD} {_A})")
    return _load_then(Opcode("plain_load", opcode.size), write)


def _without_barriers(opcode: Opcode) -> str:
    if opcode.family in ("store", "plain_store"):
        return _HOLD
    if opcode.family == "fence":
        return "(nop)"
    store = Opcode("plain_store", opcode.size).code("(global.get $held)")
    return _load_then(opcode, store.replace("(local.get $at)", "(global.get $held_at)"))


def _load_then(load: Opcode, write: str) -> str:
    return f"""(block (result i64)
    (call $meet (global.get $before_load))
    (local.set $result {load.code()})
    (call $meet (global.get $after_load))
    {write}
    {_OLD})"""

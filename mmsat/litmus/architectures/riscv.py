"""RV64I with the A extension, and the loads and stores that herd7 lets acquire and release."""

from collections.abc import Iterator
from functools import lru_cache
from operator import and_, or_, xor
from typing import Any

from mmsat.kinds import Mark
from mmsat.litmus import terms
from mmsat.litmus.architectures.assembly import Assembly, Meaning, jump, nothing
from mmsat.litmus.architectures.language import Register
from mmsat.litmus.executor import Thread, Word, compute, narrowed
from mmsat.litmus.terms import Function, apply, extended
from mmsat.riscv import OPCODES, REGISTERS, Instruction, Opcode, Role, access_mark, fence_mark, flow

_INTEGER = {name: number for name, number in REGISTERS.items() if number < 32}

RISC_V = Assembly(
    "rvwmo",
    {name: Register(number, f"x{number}") for name, number in _INTEGER.items()},
    {"r": (r"\w+", lambda name: _INTEGER[name.lower()]), "s": (r"(?=\w)i?o?r?w?", str.lower)},
)

_SHIFTS = {"sll": terms.shift_left, "srl": terms.shift_right, "sra": terms.shift_signed}
_ARITHMETIC: dict[str, Function] = {
    **{"add": terms.add, "sub": terms.subtract, "mul": terms.multiply, **_SHIFTS},
    **{"and": and_, "or": or_, "xor": xor, "slt": terms.less, "sltu": terms.below},
}
_BRANCHES = {
    **{"beq": terms.equal, "bne": terms.unequal, "blt": terms.less, "bge": terms.at_least},
    **{"bltu": terms.below, "bgeu": terms.not_below},
}
_AMOS: dict[str, Function] = {
    **{name: _ARITHMETIC[name] for name in ("add", "and", "or", "xor")},
    **{"swap": terms.second, "min": min, "max": max},
    **{"minu": terms.unsigned_min, "maxu": terms.unsigned_max},
}
_SUFFIXES = {"": (0, 0), ".aq": (1, 0), ".rl": (0, 1), ".aq.rl": (1, 1), ".aqrl": (1, 1)}
# By role: the forms of the operands, and the fields that they fill.
_ACCESSES = {
    Role.LOAD: ("r,i(r)", "rd immediate rs1"),
    Role.STORE: ("r,i(r)", "rs2 immediate rs1"),
    Role.LR: ("r,i(r)", "rd immediate rs1"),
    Role.SC: ("r,r,i(r)", "rd rs2 immediate rs1"),
    Role.AMO: ("r,r,i(r)", "rd rs2 immediate rs1"),
}

_flow = lru_cache(maxsize=4096)(flow)


def _get(thread: Thread, register: int) -> Word:
    return thread.get(register) if register else Word(0)


def _compute(thread: Thread, instruction: Instruction, function: Function, bits: int) -> None:
    left = _get(thread, instruction.rs1).value
    right = _get(thread, instruction.rs2).value if instruction.rs2 else instruction.immediate
    if bits == 32 and function in _SHIFTS.values():
        left, right = extended(left, 32, function is terms.shift_signed), apply(and_, right, 31)
    value = extended(apply(function, left, right), bits)
    for destination, sources in _flow(instruction).carried:
        reads = frozenset[int]().union(*[thread.get(source).reads for source in sources])
        thread.set(destination, Word(value, reads))


def _branch(thread: Thread, instruction: Instruction, relation: Function) -> Word:
    holds = apply(
        relation, _get(thread, instruction.rs1).value, _get(thread, instruction.rs2).value
    )
    sources = _flow(instruction).control
    return Word(holds, frozenset[int]().union(*[thread.get(source).reads for source in sources]))


def _access(thread: Thread, instruction: Instruction) -> None:
    opcode, mark, ports = instruction.opcode, access_mark(instruction), _flow(instruction)
    address = compute(terms.add, _get(thread, ports.address), Word(instruction.immediate))
    data = _get(thread, ports.data)
    if opcode.role is Role.STORE:
        return thread.store(address, opcode.size, data, mark)
    if opcode.role is Role.SC:
        result = thread.store_conditional(address, opcode.size, data, mark) or Word(1)
    elif opcode.role is Role.AMO:
        function = _AMOS[opcode.name[len("amo") : -len(".w")]]
        result = thread.update(address, opcode.size, function, data, mark)
    else:
        result = thread.load(address, opcode.size, mark, opcode.role is Role.LR)
    if ports.result:
        thread.set(ports.result, narrowed(result, 8 * opcode.size, opcode.signed))
    return None


def _fence(thread: Thread, instruction: Instruction) -> None:
    if (mark := fence_mark(instruction)) is not None:
        thread.fence(Mark.NONE if mark is Mark.RW_RW else mark)  # the one that every model has


def _define(
    mnemonic: str, form: str, fields: str, base: Instruction, meaning: Meaning, *more: Any
) -> None:
    """The operands of `form` fill those fields of `base`."""

    @lru_cache(maxsize=1024)
    def filled(*operands: Any) -> Instruction:
        return base._replace(**dict(zip(fields.split(), operands, strict=True)))

    RISC_V.define(mnemonic, form, lambda thread, *given: meaning(thread, filled(*given), *more))


def _variants(name: str) -> Iterator[tuple[Opcode, bool, int]]:
    """The opcodes for one function, with whether each takes an immediate, and its width."""
    for immediate in ("", "i"):
        spelled = "sltiu" if (name, immediate) == ("sltu", "i") else name + immediate
        for suffix, bits in ("", 64), ("w", 32):
            if opcode := OPCODES.get(spelled + suffix):
                yield opcode, bool(immediate), bits


def _define_computing() -> None:
    for name, function in _ARITHMETIC.items():
        for opcode, immediate, bits in _variants(name):
            form, last = ("r,r,i", "immediate") if immediate else ("r,r,r", "rs2")
            base = Instruction(opcode)
            _define(opcode.name, form, f"rd rs1 {last}", base, _compute, function, bits)
    addi = Instruction(OPCODES["addi"])
    _define("li", "r,i", "rd immediate", addi, _compute, terms.add, 64)
    _define("lui", "r,i", "rd immediate", addi, _compute, lambda _, upper: upper << 12, 32)
    _define("mv", "r,r", "rd rs1", addi, _compute, terms.add, 64)
    _define("sext.w", "r,r", "rd rs1", addi, _compute, terms.add, 32)
    RISC_V.define("nop", "", nothing)


def _define_control() -> None:
    for name, relation in _BRANCHES.items():
        _define(name, "r,r,L", "rs1 rs2", Instruction(OPCODES[name]), _branch, relation)
        if not name.endswith("u"):
            _define(f"{name}z", "r,L", "rs1", Instruction(OPCODES[name]), _branch, relation)
    RISC_V.define("j", "L", jump)
    for name in ("fence", "fence.tso", "fence.i"):
        _define(name, "", "", Instruction(OPCODES[name], before="rw", after="rw"), _fence)
    _define("fence", "s,s", "before after", Instruction(OPCODES["fence"]), _fence)


def _define_accesses() -> None:
    for opcode in OPCODES.values():
        if opcode.size and not opcode.name.startswith("f"):
            form, fields = _ACCESSES[opcode.role]
            bare_form, bare_fields = form.replace("i", ""), fields.replace("immediate", "")
            for suffix, (aq, rl) in _SUFFIXES.items():
                base = Instruction(opcode, aq=bool(aq), rl=bool(rl))
                _define(opcode.name + suffix, form, fields, base, _access)
                _define(opcode.name + suffix, bare_form, bare_fields, base, _access)


_define_computing()
_define_control()
_define_accesses()

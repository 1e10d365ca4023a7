"""The C extension and Zcb's accesses, as the instructions that they expand to.

The manual gives a compressed instruction the dependencies of its expansion.
"""

from typing import NamedTuple

from mmsat.riscv.fields import gather, signed
from mmsat.riscv.opcodes import OPCODES, Instruction
from mmsat.riscv.registers import F0, REGISTERS


class _Form(NamedTuple):
    """`registers` are `rd`, `rs1` and `rs2`: each a register's name, or the field that holds one.

    The field `7` is bits 11:7, and `7'` is bits 9:7, which count from x8. `f` makes it a float.
    A `layout` that starts with `-` is signed.
    """

    match: int
    mask: int
    name: str
    registers: str
    layout: str = ""
    xlens: tuple[int, ...] = (32, 64)


_F3, _RV32, _RV64 = 0xE003, (32,), (64,)
_WORD, _DOUBLE = "12=5:3 6=2|6", "12=5:3 6=7:6"
_SIX, _JUMP, _BRANCH = "12=5 6=4:0", "-12=11|4|9:8|10|6|7|3:1|5", "-12=8|4:3 6=7:6|2:1|5"
_POP_WORD, _POP_DOUBLE = "12=5 6=4:2|7:6", "12=5 6=4:3|8:6"
_PUSH_WORD, _PUSH_DOUBLE = "12=5:2|7:6", "12=5:3|8:6"

_FORMS = (
    _Form(0x0000, _F3, "addi", "2' sp", "12=5:4|9:6|2|3"),
    _Form(0x2000, _F3, "fld", "f2' 7'", _DOUBLE),
    _Form(0x4000, _F3, "lw", "2' 7'", _WORD),
    _Form(0x6000, _F3, "flw", "f2' 7'", _WORD, _RV32),
    _Form(0x6000, _F3, "ld", "2' 7'", _DOUBLE, _RV64),
    _Form(0x8000, 0xFC03, "lbu", "2' 7'", "6=0|1"),
    _Form(0x8400, 0xFC43, "lhu", "2' 7'", "5=1"),
    _Form(0x8440, 0xFC43, "lh", "2' 7'", "5=1"),
    _Form(0x8800, 0xFC03, "sb", "zero 7' 2'", "6=0|1"),
    _Form(0x8C00, 0xFC43, "sh", "zero 7' 2'", "5=1"),
    _Form(0xA000, _F3, "fsd", "zero 7' f2'", _DOUBLE),
    _Form(0xC000, _F3, "sw", "zero 7' 2'", _WORD),
    _Form(0xE000, _F3, "fsw", "zero 7' f2'", _WORD, _RV32),
    _Form(0xE000, _F3, "sd", "zero 7' 2'", _DOUBLE, _RV64),
    _Form(0x0001, _F3, "addi", "7 7", f"-{_SIX}"),
    _Form(0x2001, _F3, "jal", "ra", _JUMP, _RV32),
    _Form(0x2001, _F3, "addiw", "7 7", f"-{_SIX}", _RV64),
    _Form(0x4001, _F3, "addi", "7", f"-{_SIX}"),
    _Form(0x6101, 0xEF83, "addi", "sp sp", "-12=9 6=4|6|8:7|5"),
    _Form(0x6001, _F3, "lui", "7", f"-{_SIX}"),
    _Form(0x8001, 0xEC03, "srli", "7' 7'", _SIX),
    _Form(0x8401, 0xEC03, "srai", "7' 7'", _SIX),
    _Form(0x8801, 0xEC03, "andi", "7' 7'", f"-{_SIX}"),
    _Form(0x8C01, 0xFC63, "sub", "7' 7' 2'"),
    _Form(0x8C21, 0xFC63, "xor", "7' 7' 2'"),
    _Form(0x8C41, 0xFC63, "or", "7' 7' 2'"),
    _Form(0x8C61, 0xFC63, "and", "7' 7' 2'"),
    _Form(0x9C01, 0xFC63, "subw", "7' 7' 2'", xlens=_RV64),
    _Form(0x9C21, 0xFC63, "addw", "7' 7' 2'", xlens=_RV64),
    _Form(0xA001, _F3, "jal", "zero", _JUMP),
    _Form(0xC001, _F3, "beq", "zero 7'", _BRANCH),
    _Form(0xE001, _F3, "bne", "zero 7'", _BRANCH),
    _Form(0x0002, _F3, "slli", "7 7", _SIX),
    _Form(0x2002, _F3, "fld", "f7 sp", _POP_DOUBLE),
    _Form(0x4002, _F3, "lw", "7 sp", _POP_WORD),
    _Form(0x6002, _F3, "flw", "f7 sp", _POP_WORD, _RV32),
    _Form(0x6002, _F3, "ld", "7 sp", _POP_DOUBLE, _RV64),
    _Form(0x8002, 0xF07F, "jalr", "zero 7"),
    _Form(0x8002, 0xF003, "add", "7 zero 2"),
    _Form(0x9002, 0xFFFF, "ebreak", ""),
    _Form(0x9002, 0xF07F, "jalr", "ra 7"),
    _Form(0x9002, 0xF003, "add", "7 7 2"),
    _Form(0xA002, _F3, "fsd", "zero sp f2", _PUSH_DOUBLE),
    _Form(0xC002, _F3, "sw", "zero sp 2", _PUSH_WORD),
    _Form(0xE002, _F3, "fsw", "zero sp f2", _PUSH_WORD, _RV32),
    _Form(0xE002, _F3, "sd", "zero sp 2", _PUSH_DOUBLE, _RV64),
)
"""The first that matches wins."""


def expand(word: int, xlen: int) -> Instruction | None:
    for match, mask, name, registers, layout, xlens in _FORMS:
        if word & mask == match and xlen in xlens:
            rd, rs1, rs2, *_ = [*(_register(word, each) for each in registers.split()), 0, 0, 0]
            return Instruction(OPCODES[name], rd, rs1, rs2, immediate=_immediate(word, layout))
    return None


def _register(word: int, place: str) -> int:
    if place.isalpha():
        return REGISTERS[place]
    field = word >> int(place.strip("f'"))
    return F0 * place.startswith("f") + (8 + (field & 7) if place.endswith("'") else field & 31)


def _immediate(word: int, layout: str) -> int:
    value = gather(word, layout.removeprefix("-"))
    negative = layout.startswith("-") and word >> 12 & 1  # bit 12 is always the sign
    return signed(value, value.bit_length()) if negative else value

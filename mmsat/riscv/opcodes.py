"""The instructions of RV32G and RV64G by mnemonic: what each does, and how it is encoded."""

from collections.abc import Iterator
from enum import IntEnum
from typing import Any, NamedTuple

from mmsat.riscv.registers import DZ, NV, NX, OF, UF

DYNAMIC = 7  # the rounding mode that reads `frm`


class Role(IntEnum):
    COMPUTE = 0  # touches registers alone, or nothing
    BRANCH = 1
    JUMP = 2
    CSR = 3
    FENCE = 4
    LOAD = 5
    STORE = 6
    LR = 7
    SC = 8
    AMO = 9


class Opcode(NamedTuple):
    """A row of `OPCODES`.

    Attributes:
        operands: as an assembler has them. `fd` and `fs1` to `fs3` are floating-point registers.
        match, mask: a word is this instruction if `word & mask == match`.
        size: how many bytes it accesses.
        signed: whether it extends the sign of what it loads.
        flags: the floating-point exceptions that it accumulates.
        xlen: the narrowest registers that have it.
    """

    name: str
    role: Role
    operands: str
    match: int
    mask: int
    size: int = 0
    signed: bool = False
    flags: tuple[int, ...] = ()
    xlen: int = 32


class Instruction(NamedTuple):
    """An opcode with its operands. Registers are numbered as in `REGISTERS`; an absent one is x0.

    Attributes:
        immediate: also a shift, or the offset of an address or a jump.
        rounding: `DYNAMIC`, or another mode.
        before, after: a fence's sets, of the letters `iorw`.
    """

    opcode: Opcode
    rd: int = 0
    rs1: int = 0
    rs2: int = 0
    rs3: int = 0
    immediate: int = 0
    csr: int = 0
    rounding: int = 0
    aq: bool = False
    rl: bool = False
    before: str = ""
    after: str = ""


# Masks: the major opcode, then with funct3, funct6, funct7 and so on.
_MAJOR, _F3, _F6, _F7, _WHOLE = 0x7F, 0x707F, 0xFC00707F, 0xFE00707F, 0xFFFFFFFF
_F5, _RS2, _ROUNDS = 0xF800707F, 0x01F00000, 0xFE00007F

_REGISTERS, _IMMEDIATE, _SHIFT = "rd, rs1, rs2", "rd, rs1, imm", "rd, rs1, shamt"
_AMOS = {"add": 0, "swap": 1, "xor": 4, "or": 8, "and": 12}
_AMOS |= {"min": 16, "max": 20, "minu": 24, "maxu": 28}


def _rows(
    names: str, operands: str, match: int, mask: int, role: Role = Role.COMPUTE, **more: Any
) -> Iterator[Opcode]:
    """The names count up through funct3, and `-` skips one."""
    for funct3, name in enumerate(names.split()):
        if name != "-":
            yield Opcode(name, role, operands, match + (funct3 << 12), mask, **more)


def _integer() -> Iterator[Opcode]:
    yield from _rows("lui", "rd, upper", 0x37, _MAJOR)
    yield from _rows("auipc", "rd, upper", 0x17, _MAJOR)
    yield from _rows("addi - slti sltiu xori - ori andi", _IMMEDIATE, 0x13, _F3)
    yield from _rows("- slli - - - srli", _SHIFT, 0x13, _F6)
    yield from _rows("- - - - - srai", _SHIFT, 0x40000013, _F6)
    yield from _rows("add sll slt sltu xor srl or and", _REGISTERS, 0x33, _F7)
    yield from _rows("sub - - - - sra", _REGISTERS, 0x40000033, _F7)
    yield from _rows("mul mulh mulhsu mulhu div divu rem remu", _REGISTERS, 0x02000033, _F7)
    yield from _rows("addiw", _IMMEDIATE, 0x1B, _F3, xlen=64)
    yield from _rows("- slliw - - - srliw", _SHIFT, 0x1B, _F7, xlen=64)
    yield from _rows("- - - - - sraiw", _SHIFT, 0x4000001B, _F7, xlen=64)
    yield from _rows("addw sllw - - - srlw", _REGISTERS, 0x3B, _F7, xlen=64)
    yield from _rows("subw - - - - sraw", _REGISTERS, 0x4000003B, _F7, xlen=64)
    yield from _rows("mulw - - - divw divuw remw remuw", _REGISTERS, 0x0200003B, _F7, xlen=64)


def _control() -> Iterator[Opcode]:
    yield from _rows("beq bne - - blt bge bltu bgeu", "rs1, rs2, branch", 0x63, _F3, Role.BRANCH)
    yield from _rows("jal", "rd, jump", 0x6F, _MAJOR, Role.JUMP)
    yield from _rows("jalr", "rd, imm(rs1)", 0x67, _F3, Role.JUMP)
    yield from _rows("- csrrw csrrs csrrc", "rd, csr, rs1", 0x73, _F3, Role.CSR)
    yield from _rows("csrrwi csrrsi csrrci", "rd, csr, uimm", 0x5073, _F3, Role.CSR)
    yield from _rows("fence.tso", "", 0x8330000F, 0xFFF0707F, Role.FENCE)
    yield from _rows("fence", "before, after", 0x0F, _F3, Role.FENCE)
    yield from _rows("fence.i", "", 0x100F, _F3, Role.FENCE)
    yield from _rows("sfence.vma", "rs1, rs2", 0x12000073, 0xFE007FFF)
    system = {"ecall": 0, "ebreak": 1, "sret": 0x102, "wfi": 0x105, "mret": 0x302, "dret": 0x7B2}
    for name, funct12 in system.items():
        yield from _rows(name, "", funct12 << 20 | 0x73, _WHOLE)


def _memory() -> Iterator[Opcode]:
    for width, letter in enumerate("bhwd"):
        size, funct3, xlen = 1 << width, width << 12, 64 if letter == "d" else 32
        rows = [
            (f"l{letter}", Role.LOAD, "rd, imm(rs1)", 0x03, _F3),
            (f"s{letter}", Role.STORE, "rs2, offset(rs1)", 0x23, _F3),
        ]
        for name, funct5 in _AMOS.items():  # those of bytes and halves are Zabha's
            rows += [(f"amo{name}.{letter}", Role.AMO, "rd, rs2, (rs1)", funct5 << 27 | 0x2F, _F5)]
        if size >= 4:
            rows += [(f"lr.{letter}", Role.LR, "rd, (rs1)", 0x1000002F, _F5 | _RS2)]
            rows += [(f"sc.{letter}", Role.SC, "rd, rs2, (rs1)", 0x1800002F, _F5)]
            yield Opcode(f"fl{letter}", Role.LOAD, "fd, imm(rs1)", 0x07 | funct3, _F3, size)
            yield Opcode(f"fs{letter}", Role.STORE, "fs2, offset(rs1)", 0x27 | funct3, _F3, size)
        for name, role, operands, match, mask in rows:
            yield Opcode(name, role, operands, match | funct3, mask, size, True, xlen=xlen)
        if size < 8:
            match, xlen = 0x4003 | funct3, 64 if letter == "w" else 32
            yield Opcode(f"l{letter}u", Role.LOAD, "rd, imm(rs1)", match, _F3, size, xlen=xlen)


def _floating(letter: str) -> Iterator[Opcode]:
    double = letter == "d"

    def rows(
        names: str, operands: str, funct5: int, *flags: int, rs2: int = -1, xlen: int = 32
    ) -> Iterator[Opcode]:
        match = funct5 << 27 | double << 25 | max(rs2, 0) << 20 | 0x53
        rounds = operands.endswith("rm") or names.startswith("fcvt")
        mask = (_ROUNDS if rounds else _F7) | (_RS2 if rs2 >= 0 else 0)
        return _rows(names.replace("*", letter), operands, match, mask, flags=flags, xlen=xlen)

    for number, name in enumerate(("fmadd", "fmsub", "fnmsub", "fnmadd")):
        match, operands = double << 25 | 0x43 + 4 * number, "fd, fs1, fs2, fs3, rm"
        yield from _rows(f"{name}.{letter}", operands, match, 0x0600007F, flags=(NV, OF, UF, NX))
    yield from rows("fadd.*", "fd, fs1, fs2, rm", 0, NV, OF, NX)
    yield from rows("fsub.*", "fd, fs1, fs2, rm", 1, NV, OF, NX)
    yield from rows("fmul.*", "fd, fs1, fs2, rm", 2, NV, OF, UF, NX)
    yield from rows("fdiv.*", "fd, fs1, fs2, rm", 3, NV, DZ, OF, UF, NX)
    yield from rows("fsqrt.*", "fd, fs1, rm", 11, NV, NX, rs2=0)
    yield from rows("fsgnj.* fsgnjn.* fsgnjx.*", "fd, fs1, fs2", 4)
    yield from rows("fmin.* fmax.*", "fd, fs1, fs2", 5, NV)
    yield from rows("fle.* flt.* feq.*", "rd, fs1, fs2", 20, NV)
    yield from rows("- fclass.*", "rd, fs1", 28, rs2=0)
    bits, xlen = ("d", 64) if double else ("w", 32)
    yield from rows(f"fmv.x.{bits}", "rd, fs1", 28, rs2=0, xlen=xlen)
    yield from rows(f"fmv.{bits}.x", "fd, rs1", 30, rs2=0, xlen=xlen)
    # A conversion that is always exact takes no rounding mode, whatever its field holds.
    if double:
        yield from rows("fcvt.d.s", "fd, fs1", 8, NV, rs2=0)
    else:
        yield from rows("fcvt.s.d", "fd, fs1, rm", 8, NV, OF, UF, NX, rs2=1)
    for rs2, integer in enumerate(("w", "wu", "l", "lu")):
        xlen = 64 if "l" in integer else 32
        yield from rows(f"fcvt.{integer}.*", "rd, fs1, rm", 24, NV, NX, rs2=rs2, xlen=xlen)
        if double and xlen == 32:
            yield from rows(f"fcvt.d.{integer}", "fd, rs1", 26, rs2=rs2)
        else:
            yield from rows(f"fcvt.*.{integer}", "fd, rs1, rm", 26, NX, rs2=rs2, xlen=xlen)


OPCODES = {
    opcode.name: opcode
    for rows in (_integer(), _control(), _memory(), _floating("s"), _floating("d"))
    for opcode in rows
}
"""Without `.aq` and `.rl`, pseudo-instructions or compressed forms. The first that matches wins."""

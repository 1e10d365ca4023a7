"""From an instruction's bits to its opcode and operands."""

from collections.abc import Callable
from functools import cache
from typing import Any

from mmsat.riscv.compressed import expand
from mmsat.riscv.fields import gather, signed
from mmsat.riscv.opcodes import OPCODES, Instruction, Opcode, Role
from mmsat.riscv.registers import F0

_MAJOR = 0x7F
_LOAD_FP, _MISC_MEM, _STORE_FP, _AMO, _SYSTEM = 0x07, 0x0F, 0x27, 0x2F, 0x73

# Whatever an extension adds under these major opcodes, as B and Zicond do, computes `rd` from its
# operands. That is all that a dependency asks, so they need no rows of their own.
_ARITHMETIC = [
    Opcode("", Role.COMPUTE, operands, major, _MAJOR)
    for operands, majors in (("rd, rs1", (0x13, 0x1B)), ("rd, rs1, rs2", (0x33, 0x3B)))
    for major in majors
]


def _accesses(bits: int) -> str:
    return "".join(letter for at, letter in enumerate("iorw") if bits & 8 >> at)


_OPERANDS: dict[str, tuple[str, Callable[[int], Any]]] = {
    "rd": ("rd", lambda word: word >> 7 & 31),
    "rs1": ("rs1", lambda word: word >> 15 & 31),
    "rs2": ("rs2", lambda word: word >> 20 & 31),
    "fd": ("rd", lambda word: F0 + (word >> 7 & 31)),
    "fs1": ("rs1", lambda word: F0 + (word >> 15 & 31)),
    "fs2": ("rs2", lambda word: F0 + (word >> 20 & 31)),
    "fs3": ("rs3", lambda word: F0 + (word >> 27)),
    "imm": ("immediate", lambda word: signed(word >> 20, 12)),
    "uimm": ("immediate", lambda word: word >> 15 & 31),
    "shamt": ("immediate", lambda word: word >> 20 & 63),
    "upper": ("immediate", lambda word: word >> 12),
    "offset": ("immediate", lambda word: signed(gather(word, "31=11:5 11=4:0"), 12)),
    "branch": ("immediate", lambda word: signed(gather(word, "31=12|10:5 11=4:1|11"), 13)),
    "jump": ("immediate", lambda word: signed(gather(word, "31=20|10:1|11|19:12"), 21)),
    "csr": ("csr", lambda word: word >> 20),
    "rm": ("rounding", lambda word: word >> 12 & 7),
    "before": ("before", lambda word: _accesses(word >> 24)),
    "after": ("after", lambda word: _accesses(word >> 20)),
}
"""By an operand's name, its field of `Instruction` and how a word holds it."""


def decode(word: int, xlen: int) -> Instruction | None:
    """None for what `OPCODES` lacks. A compressed instruction gives what it expands to."""
    if word & 3 != 3:
        return expand(word, xlen)
    for opcode, operands in _candidates(word & 0x707F, xlen):
        if word & opcode.mask == opcode.match:
            fields = {field: take(word) for field, take in operands}
            if word & _MAJOR == _AMO:
                fields |= {"aq": bool(word >> 26 & 1), "rl": bool(word >> 25 & 1)}
            return Instruction(opcode, **fields)
    return None


@cache
def _candidates(key: int, xlen: int) -> list[tuple[Opcode, list[tuple[str, Callable[[int], Any]]]]]:
    """The opcodes that agree with a major opcode and funct3, each with its operands."""
    return [
        (opcode, [_OPERANDS[name] for name in opcode.operands.translate(_BARE).split()])
        for opcode in (*OPCODES.values(), *_ARITHMETIC)
        if not (key ^ opcode.match) & opcode.mask & 0x707F and opcode.xlen <= xlen
    ]


_BARE = str.maketrans("(),", "   ")


def other_access(word: int) -> str | None:
    """The name and extension of an instruction that `decode` lacks, if it touches memory."""
    major, funct3, funct5 = word & _MAJOR, word >> 12 & 7, word >> 27
    if major in (_LOAD_FP, _STORE_FP):
        verb = "l" if major == _LOAD_FP else "s"
        if funct3 in (1, 4):
            return f"f{verb}h (Zfh)" if funct3 == 1 else f"f{verb}q (Q)"
        return f"{_vector_access(word, verb)} (vectors)"
    if major == _MISC_MEM and funct3 == 2:
        action = {0: "inval", 1: "clean", 2: "flush", 4: "zero"}.get(word >> 20, "*")
        return f"cbo.{action} (cache blocks)"
    if major == _AMO and funct3 <= 4:
        names = {5: "amocas.* (Zacas)", 6: "l*.aq (Zalasr)", 7: "s*.rl (Zalasr)"}
        names |= {9: "ssamoswap.* (Zicfiss)"}
        return names[funct5].replace("*", "bhwdq"[funct3]) if funct5 in names else None
    if major == _SYSTEM and funct3 == 4 and word >> 28 == 6:
        return f"{'hsv' if word >> 25 & 1 else 'hlv'}.{'bhwd'[word >> 26 & 3]} (H)"
    return None


def _vector_access(word: int, verb: str) -> str:
    width, addressing, fields = word >> 12 & 7, word >> 26 & 3, (word >> 29) + 1
    bits, variant = 8 << max(width - 4, 0), 0 if addressing else word >> 20 & 31
    if variant == 8:
        return f"vl{fields}re{bits}.v" if verb == "l" else f"vs{fields}r.v"
    if variant == 11:
        return f"v{verb}m.v"
    mode, segments = ("", "ux", "s", "ox")[addressing], f"seg{fields}" * (fields > 1)
    return f"v{verb}{mode}{segments}e{'i' * (addressing & 1)}{bits}{'ff' * (variant == 16)}.v"

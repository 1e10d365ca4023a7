"""Instructions as an assembler takes them."""

import re

from mmsat.riscv.decoding import decode
from mmsat.riscv.opcodes import Instruction
from mmsat.riscv.registers import NAMES

_CSRS = {1: "fflags", 2: "frm", 3: "fcsr"}


def disassemble(word: int, xlen: int, pc: int) -> str:
    """Without rounding modes and pseudo-instructions; a compressed one shows as its expansion."""
    instruction = decode(word, xlen)
    if instruction is None or not instruction.opcode.name:
        return f".insn {word:#x}"
    ordering = "aq" * instruction.aq + "rl" * instruction.rl
    name = f"{instruction.opcode.name}.{ordering}".rstrip(".")
    operands = instruction.opcode.operands.removesuffix(", rm")
    spelled = re.sub(r"\w+", lambda match: _operand(instruction, match[0], xlen, pc), operands)
    return f"{name} {spelled}".rstrip()


def _operand(instruction: Instruction, name: str, xlen: int, pc: int) -> str:
    match name:
        case "rd" | "rs1" | "rs2" | "fd" | "fs1" | "fs2" | "fs3":
            register: int = getattr(instruction, f"r{name[1:]}")
            return NAMES[register]
        case "before" | "after":
            return getattr(instruction, name) or "0"
        case "branch" | "jump":
            return hex((pc + instruction.immediate) % 2**xlen)
        case "upper":
            return hex(instruction.immediate % 2**20)
        case "csr":
            return _CSRS.get(instruction.csr, hex(instruction.csr))
    return str(instruction.immediate)

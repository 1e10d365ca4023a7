"""RISC-V instructions, as far as memory ordering can tell them apart."""

from mmsat.riscv.opcodes import OPCODES, Instruction, Opcode, Role
from mmsat.riscv.ordering import Flow, access_mark, fence_mark, flow
from mmsat.riscv.registers import NAMES, REGISTERS

__all__ = [
    "NAMES",
    "OPCODES",
    "REGISTERS",
    "Flow",
    "Instruction",
    "Opcode",
    "Role",
    "access_mark",
    "fence_mark",
    "flow",
]
